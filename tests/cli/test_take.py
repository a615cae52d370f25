"""`_rowaddr` and `tamis take`, against pylance."""

import json

import lance
import pyarrow as pa
import pytest


@pytest.fixture
def dataset(tmp_path):
    table = pa.table({"k": range(9), "s": list("abcdefghi")})
    made = lance.write_dataset(table, tmp_path, max_rows_per_file=3, enable_stable_row_ids=True)
    made.delete("k = 5")
    return made


def test_a_scan_gives_addresses_and_ids(tamis, dataset):
    columns = ["_rowid", "s", "_rowaddr"]
    found = tamis.table(dataset.uri, "--columns", ",".join(columns), "--where", "_rowid > 1")
    assert found == dataset.to_table(columns=columns).slice(2)


def test_rows_are_taken_in_order(tamis, dataset):
    expected = dataset.to_table(columns=["s", "_rowaddr"]).take([6, 0, 6, 3])
    rows = "{},{}\n{}, {}\n".format(*expected["_rowaddr"].to_pylist())
    lines = tamis.text("take", dataset.uri, "--rows", rows, "--columns", "s,_rowaddr")
    assert list(map(json.loads, lines.splitlines())) == expected.to_pylist()
    assert tamis.text("take", dataset.uri, "--rows", rows, "--count") == "4\n"
    assert tamis.text("take", dataset.uri, "--rows", "") == ""


def test_a_deleted_row(tamis, dataset):
    assert tamis.error("take", dataset.uri, "--rows", f"0,{2**32 + 2}").endswith(
        "no row has the address 4294967298 (fragment 1, row 2): the row is deleted"
    )


@pytest.mark.parametrize("rows", [(), ("--rows", "-1"), ("--rows", "1x"), ("--rows", 2**64)])
def test_wrong_usage(tamis, dataset, rows):
    assert "--rows" in tamis.error("take", dataset.uri, *rows, status=2)
