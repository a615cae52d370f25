"""Vectors in binary columns of varying size, against NumPy."""

import lance
import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import tamis
from helpers import read

ROWS = 150
HUDI_NAMES = {"float32": "FLOAT", "float64": "DOUBLE", "int8": "INT8"}
KINDS = ["binary", "large_binary", "binary_view"]

each_kind = pytest.mark.parametrize("kind", KINDS)


def numbers(element="float32", dim=4):
    return np.random.default_rng(1).normal(0, 30, (ROWS, dim)).astype(element)


def packed(matrix, kind, changes=None):
    """A slice, whose values do not start at an aligned address."""
    values = [(changes or {}).get(i, row.tobytes()) for i, row in enumerate(matrix)]
    return pa.array([b"13 odd bytes.", *values], kind)[1:]


def described(column, key="hudi_type"):
    """A table with the descriptor of 4 floats in its field or in its schema."""
    table = pa.table({"v": column, "row": range(ROWS)})
    if key != "hudi_type":
        return table.replace_schema_metadata({key: "v:VECTOR(4)"})
    return table.cast(table.schema.set(0, table.field(0).with_metadata({key: "VECTOR(4)"})))


@each_kind
@pytest.mark.parametrize("element", HUDI_NAMES)
@pytest.mark.parametrize("dim", [1, 3, 70])
def test_decoding(kind, element, dim, tier):
    matrix, descriptor = numbers(element, dim), f"VECTOR({dim}, {HUDI_NAMES[element]})"
    column = packed(matrix, kind)
    for selection in np.ones(ROWS, bool), np.arange(ROWS) % 3 == 1, np.arange(ROWS) == 99:
        decoded = tamis.decode_vectors(
            column, "float64", selection=selection, descriptor=descriptor
        )
        assert np.array_equal(decoded, matrix[selection])


def test_a_shuffled_polars_frame_of_many_buffers():
    matrix = numbers(dim=300)
    order = np.random.default_rng(2).permutation(ROWS)
    frame = pl.DataFrame({"v": [row.tobytes() for row in matrix]})[order]
    assert np.array_equal(tamis.decode_vectors(frame, descriptor="VECTOR(300)"), matrix[order])


@each_kind
def test_vectors_that_lie_end_to_end_are_not_copied(kind):
    column = pa.array([row.tobytes() for row in numbers()], kind)
    decoded = np.asarray(tamis.decode_vectors(column, descriptor="VECTOR(4)"))
    assert decoded.ctypes.data == column.buffers()[2].address


@each_kind
def test_nulls(kind):
    matrix = numbers()
    column = packed(matrix, kind, {0: None, 77: None})
    with pytest.raises(tamis.Error, match="row 0: the vector is null"):
        tamis.decode_vectors(column, descriptor="VECTOR(4)")
    matrix[[0, 77]] = -1
    assert np.array_equal(tamis.decode_vectors(column, descriptor="VECTOR(4)", fill=-1), matrix)


@each_kind
@pytest.mark.parametrize("size", [0, 12, 17, 32])
def test_a_value_of_the_wrong_size_names_its_row(kind, size):
    table = described(packed(numbers(), kind, {101: bytes(size)}))
    wanted = tamis.prepare_vectors(table.schema, "lance")
    message = f"column 'v', row 101: the value has {size} bytes, but a vector of 4 float32 has 16"
    for run in (
        lambda: tamis.decode_vectors(table, column="v"),
        lambda: list(tamis.convert_vectors(table.to_reader(40), wanted)),
        lambda: list(tamis.scan(table, "row > 50", vectors="stored")),
    ):
        with pytest.raises(tamis.Error, match=message):
            run()
    assert read(tamis.scan(table, "row <> 101", vectors="stored")).num_rows == ROWS - 1


@each_kind
@pytest.mark.parametrize("key", ["hudi_type", "hoodie.vector.columns"])
@pytest.mark.parametrize("source", ["memory", "file"])
def test_scans(kind, key, source, tmp_path):
    rows = [None if i == 77 else row for i, row in enumerate(numbers().tolist())]
    table = described(packed(numbers(), kind, {77: None}), key)
    with pa.ipc.new_file(tmp_path / "file", table.schema) as writer:
        writer.write_table(table, max_chunksize=64)
    source = table if source == "memory" else tmp_path / "file"
    assert read(tamis.scan(source)) == table
    result = read(tamis.scan(source, "row <> 9", vectors="float64", offset=2))["v"]
    assert result.type == pa.list_(pa.float64(), 4)
    assert result.to_pylist() == rows[2:9] + rows[10:]


@pytest.mark.parametrize("version", ["2.0", "2.1"])
def test_a_scan_of_lance(version, tmp_path):
    table = described(packed(numbers(), "binary"), "hoodie.vector.columns")
    lance.write_dataset(table, tmp_path, data_storage_version=version)
    result = read(tamis.scan(tmp_path, "row > 9", vectors="stored"))
    assert result["v"].to_pylist() == numbers()[10:].tolist()


@each_kind
def test_conversion(kind):
    matrix = numbers()
    table = described(packed(matrix, kind))
    lists, fixed = (tamis.prepare_vectors(table.schema, to) for to in ("lance", "parquet"))
    assert read(tamis.convert_vectors(table, lists))["v"].to_pylist() == matrix.tolist()
    assert read(tamis.convert_vectors(table, fixed))["v"] == table["v"].cast(pa.binary(16))

    bare = pa.table({"v": table["v"], "row": table["row"]})
    assert read(tamis.convert_vectors(bare, lists))["v"].to_pylist() == matrix.tolist()


@each_kind
def test_bare_bytes_are_not_guessed_at(kind):
    column = packed(numbers(), kind)
    with pytest.raises(tamis.Error, match="needs a descriptor"):
        tamis.decode_vectors(column)
    with pytest.raises(tamis.Error, match="without a descriptor"):
        tamis.convert_vectors(column, pa.list_(pa.float32(), 4))
    assert read(tamis.scan(pa.table({"v": column}), vectors="float32"))["v"].type == column.type
