"""What older releases of pylance wrote otherwise than today's.

Running this file with one of those releases writes any that stored/older-writers lacks.
"""

from pathlib import Path

import lance
import pyarrow as pa
import pytest
import tamis
from helpers import read

STORED = Path(__file__).parent / "stored/older-writers"
ROWS = 8


def nested_json():
    """pylance 4.0.2 leaves it as text, and turns only the top-level column into JSONB."""
    texts = ['{"b":  1, "a":[1.50]}', None, '"é"', " 12", "[1]", "null", "  [1]", " {}  "]
    json = pa.array(texts, pa.json_())
    return pa.table(
        {
            "k": range(ROWS),
            "top": pa.array(["[1]"] * ROWS, pa.json_()),
            "struct": pa.StructArray.from_arrays([json], ["j"]),
            "constant": pa.StructArray.from_arrays([json.take([0] * ROWS)], ["j"]),
            "list": pa.ListArray.from_arrays([0, 2, 2, 3, 3, 3, 7, 7, 8], json),
        }
    )


def null_items():
    """pylance 9.0.1 leaves the innermost list out of the encoding if all its items are null."""
    vector, blank = pa.list_(pa.float32(), 3), [None] * 3
    return pa.table(
        {
            "k": range(ROWS),
            "plain": pa.array([blank] * ROWS, vector),
            "nullable": pa.array([blank, None] * (ROWS // 2), vector),
            "struct": pa.array([{"v": blank}] * ROWS, pa.struct({"v": vector})),
            "list": pa.array([[blank, blank], [], None, [blank]] * 2, pa.list_(vector)),
            "matrix": pa.array([[blank, blank]] * ROWS, pa.list_(vector, 2)),
        }
    )


def blobs():
    """pylance 4.0.2 gives their nulls a layer of levels too many."""
    values = lance.blob_array([b"abc", None, b"", b"de"] * (ROWS // 4))
    return pa.table({"k": range(ROWS)}).append_column(lance.blob_field("b"), [values])


def check(path, expected):
    names, rows = expected.column_names, expected.to_pylist()
    assert read(tamis.scan(path, columns=names)).schema.types == expected.schema.types
    assert read(tamis.scan(path, columns=names)).to_pylist() == rows
    assert read(tamis.scan(path, "k IN (0, 1, 5)", names)).to_pylist() == [*rows[:2], rows[5]]
    assert read(tamis.scan(path, columns=names, offset=3, limit=4)).to_pylist() == rows[3:7]
    return lambda where: tamis.scan(path, where).count()


@pytest.mark.parametrize("format", ["2.0", "2.1", "2.2"])
def test_nested_json_that_is_text(format):
    path = STORED / f"json-{format}"
    if format == "2.0":  # Today's pylance fails on the others.
        assert lance.dataset(path).to_table().to_pylist() == nested_json().to_pylist()
    count = check(path, nested_json())
    assert count("struct.j = ' 12'") == 1


@pytest.mark.parametrize("format", ["2.1", "2.2"])
def test_vectors_whose_items_are_all_null(format):
    path = STORED / f"null-items-{format}"
    expected = lance.dataset(path).to_table(["k", "plain", "nullable", "struct", "list"])
    count = check(path, expected)
    for name in "plain", "nullable":
        assert count(f"{name} IS NULL") == expected[name].null_count
    check(path, null_items().select(["k", "matrix"]))  # Today's pylance fails on it.


def test_early_blobs_of_version_2():
    path = STORED / "blobs-2.2"
    count = check(path, lance.dataset(path).to_table())
    assert count("b.size = 3") == ROWS // 4


if __name__ == "__main__":
    for release, name, make, formats in [
        ("4.0.2", "json", nested_json, ["2.0", "2.1", "2.2"]),
        ("4.0.2", "blobs", blobs, ["2.2"]),
        ("9.0.1", "null-items", null_items, ["2.1", "2.2"]),
    ]:
        for format in formats:
            path = STORED / f"{name}-{format}"
            if release == lance.__version__ and not path.exists():
                lance.write_dataset(make(), path, data_storage_version=format)
