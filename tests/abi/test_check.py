"""The verdicts of check.py, on a small library that is changed in one way at a time."""

import subprocess
import sys
from pathlib import Path

import pytest

HEADER = """
#include <stddef.h>
typedef struct handle handle;
typedef struct other other;
typedef enum color { RED, GREEN, BLUE } color;
typedef struct point { long x; } point;
typedef struct options { size_t size; long limit, offset; point *at; color tint; } options;
"""
SOURCE = """
#include "include/tamis/small.h"
struct handle { int secret; };
int tamis_open(const options *o, handle **out) { return 0; }
void tamis_close(handle *h) {}
"""
APPENDED = ("color tint;", "color tint; long more;")


def verdict(folder, *flags, edits=(), soname="libsmall.so.0"):
    (folder / "include/tamis").mkdir(parents=True, exist_ok=True)
    for name, text in [("include/tamis/small.h", HEADER), ("small.c", SOURCE)]:
        for old, new in edits:
            text = text.replace(old, new)
        (folder / name).write_text(text)
    (folder / "small.map").write_text("tamis_0 { tamis_*; }; tamis_release_0.1.0 { tam_*; };")
    link = ["-shared", f"-Wl,-soname,{soname},--version-script=small.map", "-o", "libsmall.so"]
    subprocess.run(["gcc", "-g", "-fPIC", "small.c", *link], cwd=folder, check=True)

    command = [sys.executable, Path(__file__).with_name("check.py"), *flags, ".", "libsmall.so"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stderr == ""
    if done.returncode == 0:
        return "passes"
    return "breaks" if "this breaks programs" in done.stdout else "needs renewing"


@pytest.fixture
def recorded(tmp_path):
    assert verdict(tmp_path, "--renew") == "passes"
    return tmp_path


BREAKS = {
    "removed function": [("void tamis_close(handle *h) {}", "")],
    "added parameter": [("(handle *h)", "(handle *h, int how)")],
    "removed handle": [(", handle **out", "")],
    "handle for a pointer to one": [("handle **out", "handle *out")],
    "another handle": [("close(handle *h)", "close(other *h)")],
    "pointer for a handle": [("(handle *h)", "(void *h)")],
    "result": [("int tamis_open", "long tamis_open")],
    "enum value": [("GREEN, BLUE", "BLUE, GREEN")],
    "removed enum value": [(", BLUE", "")],
    "moved member": [("limit, offset", "offset, limit")],
    "inserted member": [("limit, offset", "limit, more, offset")],
    "member's type": [("long limit, offset", "double limit, offset")],
    "member in padding": [("color tint;", "color tint; int more;")],
    "appended without a size": [("long x;", "long x, y;")],
    "appended and moved": [APPENDED, ("limit, offset", "offset, limit")],
    "appended, and an enum value": [APPENDED, ("RED,", "RED = 1,")],
}
ADDITIONS = {
    "function": [("void tamis_close", "void tamis_flush(void) {}\nvoid tamis_close")],
    "enum value": [("BLUE", "BLUE, BLACK")],
    "member": [APPENDED],
}


@pytest.mark.parametrize("edits", BREAKS.values(), ids=BREAKS)
def test_a_break_cannot_be_recorded(recorded, edits):
    before = (recorded / "libsmall.xml").read_text()
    assert verdict(recorded, "--renew", edits=edits) == "breaks"
    assert (recorded / "libsmall.xml").read_text() == before


@pytest.mark.parametrize("edits", ADDITIONS.values(), ids=ADDITIONS)
def test_an_addition_passes_once_recorded(recorded, edits):
    assert verdict(recorded, edits=edits) == "needs renewing"
    assert verdict(recorded, "--renew", edits=edits) == "passes"
    assert verdict(recorded, edits=edits) == "passes"
    assert verdict(recorded) == "breaks"


def test_a_new_soname_may_break(recorded):
    changed = {"edits": BREAKS["result"], "soname": "libsmall.so.1"}
    assert verdict(recorded, **changed) == "needs renewing"
    assert verdict(recorded, "--renew", **changed) == "passes"


def test_private_types_are_not_recorded(recorded):
    record = (recorded / "libsmall.xml").read_text()
    assert "secret" not in record
    assert str(recorded) not in record
    assert verdict(recorded, edits=[("int secret;", "double other[9];")]) == "passes"


def test_private_symbols_are_not_recorded(recorded):
    private = [("void tamis_close", "int tam_table[4];\nvoid tam_help(void) {}\nvoid tamis_close")]
    assert verdict(recorded, edits=private) == "passes"
    assert verdict(recorded, "--renew", edits=private) == "passes"
    assert "tam_" not in (recorded / "libsmall.xml").read_text()
