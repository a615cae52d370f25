"""The check that includes point one way, on small trees."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "support/includes.py"


def check(root, source, header, spelling=None):
    for path in (root / header, root / source):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    spelling = spelling or f'"{header}"'
    (root / source).write_text(f"#include <stdio.h>\n#include {spelling}\n")
    done = subprocess.run(
        [sys.executable, SCRIPT, source], cwd=root, capture_output=True, text=True
    )
    assert bool(done.returncode) == bool(done.stderr)
    return done.stderr


@pytest.mark.parametrize(
    ("lower", "higher"),
    [
        ("base", "kernels/avx2"),
        ("vector", "encoding"),
        ("encoding", "filter/value"),
        ("filter/plan", "filter/eval"),
        ("filter/eval", "filter"),
        ("scan", "formats/io"),
        ("formats/io", "formats"),
        ("formats/ipc", "formats/lance/v21"),
        ("formats/store", "formats/descriptor"),
    ],
)
def test_only_the_higher_layer_may_include_the_other(tmp_path, lower, higher):
    assert check(tmp_path, f"{higher}/a.c", f"{lower}/b.h") == ""
    assert check(tmp_path, f"{lower}/a.c", f"{higher}/b.h").startswith(f"{lower}/a.c:2: ")


@pytest.mark.parametrize("face", ["cli", "python/src", "include/tamis"])
def test_a_face_sees_only_itself_and_the_public_headers(tmp_path, face):
    assert check(tmp_path, f"{face}/a.h", f"{face}/b.h", '"b.h"') == ""
    assert check(tmp_path, f"{face}/a.h", "include/tamis/scan.h", "<tamis/scan.h>") == ""
    relative = "../" * len(face.split("/")) + "base/bits.h"
    for spelling in ('"base/bits.h"', "<base/bits.h>", f'"{relative}"'):
        assert "may not include base/bits.h" in check(
            tmp_path, f"{face}/a.h", "base/bits.h", spelling
        )


def test_the_library_includes_no_face_or_test(tmp_path):
    assert "may not include" in check(tmp_path, "scan/a.c", "cli/cli.h")
    assert "may not include" in check(tmp_path, "scan/a.c", "tests/core/data.h")


def test_a_new_folder_needs_a_layer(tmp_path):
    assert "has no layer" in check(tmp_path, "extras/a.c", "base/bits.h")
