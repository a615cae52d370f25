"""Without --format, --output keeps the format of the file that it replaces."""

import gzip
import json
import os

import lance.file
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest

TABLE = pa.table({"n": [7, 100], "word": ["a", "bc"]})
NAMES = ["part-00000", "out.arrow", "out.arrows", "out.jsonl", "out.txt"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("options", "read"),
    [
        ({}, pa.ipc.open_file),
        ({"stream": True}, pa.ipc.open_stream),
        ({"stream": True, "use_legacy_format": True}, pa.ipc.open_stream),
    ],
    ids=["file", "stream", "legacy stream"],
)
def test_arrow_data_filtered_in_place(tamis, save, name, options, read):
    path = save(TABLE, name, **options)
    assert tamis.text("scan", path, "--where", "n > 7", "--output", path) == ""
    assert read(path.read_bytes()).read_all() == TABLE[1:]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"a": "%s"}\r\n{"a": ""}' % ("x" * 9000), '{"n":7,"word":"a"}\n'),
        ("a\n-\n1\n2\n(2 rows)\n", "n  word\n-  ----\n7  a\n(1 row)\n"),
        ("a\n-\n1\n(1 row)\n", "n  word\n-  ----\n7  a\n(1 row)\n"),
    ],
    ids=["jsonl", "table", "table of one row"],
)
def test_text_that_tamis_writes(tamis, save, tmp_path, name, old, new):
    (tmp_path / name).write_text(old)
    tamis.run("scan", save(TABLE), "--limit", 1, "--output", tmp_path / name)
    assert (tmp_path / name).read_text() == new


def write_lance(path):
    with lance.file.LanceFileWriter(str(path)) as writer:
        writer.write_batch(pa.table({"n": [-1, -1]}))


FOREIGN = {
    "parquet": (lambda path: pyarrow.parquet.write_table(TABLE, path), "Parquet"),
    "lance": (write_lance, "Lance"),
    "csv": (lambda path: pyarrow.csv.write_csv(TABLE, path), "CSV"),
    "csv of one column": (lambda path: path.write_text("n\n1\n"), "CSV"),
    "csv of no rows": (lambda path: path.write_text("n,word\n"), "CSV"),
    "json": (lambda path: path.write_text(json.dumps({"n": 1}, indent=2)), "other text"),
    "gzip": (lambda path: path.write_bytes(gzip.compress(b'{"n":1}\n')), "unknown format"),
}


@pytest.mark.parametrize("name", ["part-00000", "out.arrow", "out.txt"])
@pytest.mark.parametrize("kind", FOREIGN)
def test_another_format_is_replaced_only_on_request(tamis, save, tmp_path, name, kind):
    path, (write, called) = tmp_path / name, FOREIGN[kind]
    write(path)
    old = path.read_bytes()
    message = tamis.error("scan", save(TABLE), "--output", path, status=2)
    assert message.startswith(f"{path} holds ")
    assert called in message
    assert "--format" in message
    assert path.read_bytes() == old

    tamis.run("scan", save(TABLE), "--output", path, "--format", "arrow")
    assert pa.ipc.open_file(path).read_all() == TABLE


@pytest.mark.parametrize("old", ["", "\n", "to be done\n"])
def test_a_file_in_no_format_goes_by_its_name(tamis, save, tmp_path, old):
    (tmp_path / "out.arrow").write_text(old)
    tamis.run("scan", save(TABLE), "--output", tmp_path / "out.arrow")
    assert pa.ipc.open_file(tmp_path / "out.arrow").read_all() == TABLE


def test_through_a_link_and_from_a_descriptor(tamis, save, tmp_path):
    target, link, plan = save(TABLE, "target", stream=True), tmp_path / "link", tmp_path / "plan"
    link.symlink_to(target)
    plan.write_text(tamis.text("plan", save(TABLE), "--where", "n > 7"))
    tamis.run("run", plan, "--output", link)
    assert pa.ipc.open_stream(target).read_all() == TABLE[1:]


def test_standard_output_is_appended_to_whatever_it_holds(tamis, save, tmp_path):
    (tmp_path / "log").write_text("a, b\n")
    with open(tmp_path / "log", "a") as log:
        tamis.run("scan", save(TABLE), "--limit", 1, "--output", "/dev/stdout", stdout=log)
    assert (tmp_path / "log").read_text() == 'a, b\n{"n":7,"word":"a"}\n'


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads every file")
def test_a_file_that_cannot_be_read_is_not_guessed_at(tamis, save):
    path = save(TABLE, "out")
    path.chmod(0o200)
    assert "cannot read it" in tamis.error("scan", save(TABLE), "--output", path)
