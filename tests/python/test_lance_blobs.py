"""Blob columns, as the places and sizes that pylance gives."""

import errno

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from helpers import read

ROWS, PER_FILE = 6000, 1500
FORMATS = ["2.0", "2.1", "2.2"]
BLOB = pa.field("b", pa.large_binary(), metadata={"lance-encoding:blob": "true", "lost": "too"})


def blobs(keys):
    """Those of the second file have no nulls, and those of the third nothing else."""
    nulls = [k // PER_FILE == 2 or (k // PER_FILE != 1 and k % 7 == 0) for k in keys]
    return [None if null else b"x" * (k % 5) for k, null in zip(keys, nulls, strict=True)]


def nested(field, array, format):
    n = len(array)
    mask = None if format == "2.0" else pa.array([k % 11 == 0 for k in range(n)])
    parent = pa.StructArray.from_arrays([array], fields=[field], mask=mask)
    table = pa.table({"k": range(n), "s": parent}).append_column(field, [array])
    if format == "2.1":
        return table
    offsets = [k - k % 3 for k in range(n)] + [n]
    return table.append_column("l", [pa.ListArray.from_arrays(offsets, array, pa.list_(field))])


def check(path, expected):
    assert read(tamis.scan(path)).equals(expected, check_metadata=True)
    assert read(tamis.scan(path, offset=2, limit=PER_FILE)) == expected[2 : 2 + PER_FILE]
    size, inner = pc.field("b", "size"), pc.field("s", "b", "size")
    for where, test in {
        "k IN (0, 1, 1499, 2900, 5999)": pc.field("k").isin([0, 1, 1499, 2900, 5999]),
        "b.size > 2": size > 2,
        "k > 2 AND s.b.size = 0": (pc.field("k") > 2) & (inner == 0),
        "b IS NULL": pc.field("b").is_null(),
        "s.b IS NOT NULL AND b.position > 64": pc.field("s", "b").is_valid()
        & (pc.field("b", "position") > 64),
    }.items():
        assert read(tamis.scan(path, where)) == expected.filter(test), where


@pytest.mark.parametrize("format", FORMATS)
def test_with_nulls_deletions_and_many_pages(tmp_path, format):
    table = nested(BLOB, pa.array(blobs(range(ROWS)), BLOB.type), format)
    batches = [pa.concat_batches([batch]) for batch in table.to_batches(500)]
    dataset = lance.write_dataset(
        batches, tmp_path, table.schema, data_storage_version=format, max_rows_per_file=ROWS - 500
    )
    check(tmp_path, dataset.to_table())
    dataset.delete("k % 13 = 1")
    check(tmp_path, dataset.to_table())

    tamis.store_zonemap(tmp_path, ["b.size"], rows_per_zone=500)
    scan = tamis.scan(tmp_path, "b.size > 4")
    assert scan.count() == 0
    assert scan.stats["rows_skipped"] > 0


@pytest.mark.parametrize("format", ["2.0", "2.1"])
def test_an_append_in_2_2_changes_the_type_of_the_older_files(tmp_path, format):
    table = nested(BLOB, pa.array(blobs(range(ROWS)), BLOB.type), format).select(["k", "s", "b"])
    lance.write_dataset(table, tmp_path, data_storage_version=format, max_rows_per_file=PER_FILE)
    dataset = lance.write_dataset(table[:9], tmp_path, data_storage_version="2.2", mode="append")
    expected = dataset.to_table()
    assert expected["b"].type.names == ["kind", "position", "size", "blob_id", "blob_uri"]
    check(tmp_path, expected)
    assert tamis.scan(tmp_path, "b.blob_uri = ''").count() == len(expected["b"].drop_null())


def test_each_kind_of_the_second_version(tmp_path):
    outside = tmp_path / "outside.bin"
    outside.write_bytes(b"0123456789")
    values = [b"inline", None, b"", b"p" * 100_000, b"d" * 5_000_000, outside.as_uri()]
    table = nested(lance.blob_field("b"), lance.blob_array(values), "2.2")
    dataset = lance.write_dataset(
        table, tmp_path / "t", data_storage_version="2.2", allow_external_blob_outside_bases=True
    )
    expected = dataset.to_table()
    assert len(pc.unique(pc.struct_field(expected["b"], "kind").drop_null())) == 4

    # Their bytes are not needed.
    for file in [outside, *(tmp_path / "t/data").glob("*/*")]:
        file.unlink()
    check(tmp_path / "t", expected)
    assert tamis.scan(tmp_path / "t", "b.blob_uri LIKE '%outside.bin'").count() == 1


@pytest.mark.parametrize("format", FORMATS)
def test_a_column_that_a_fragment_lacks(tmp_path, format):
    dataset = lance.write_dataset(pa.table({"k": [1]}), tmp_path, data_storage_version=format)
    dataset.add_columns(BLOB)
    dataset.insert(pa.table({"k": [2]}).append_column(BLOB, [pa.array([b"abc"], BLOB.type)]))
    assert read(tamis.scan(tmp_path)).equals(dataset.to_table(), check_metadata=True)


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_through_pylance_and_through_a_descriptor(tmp_path, format):
    table = pa.table({"k": range(9)}).append_column(BLOB, [pa.array(blobs(range(9)), BLOB.type)])
    stored = lance.write_dataset(table, tmp_path, data_storage_version=format)
    in_memory = lance.write_dataset(table, "memory://", data_storage_version=format)
    expected = stored.to_table().filter(pc.field("b", "size") > 2)
    for source in stored, in_memory:
        assert read(tamis.scan(source, "b.size > 2")).to_pylist() == expected.to_pylist()
    descriptor = tamis.plan(tmp_path, "b.size > 2")
    assert read(tamis.run(descriptor)).to_pylist() == expected.to_pylist()


def test_lists_of_blobs_in_2_1_are_refused(tmp_path):
    """pylance writes them, but cannot read them."""
    table = pa.table({"l": pa.array([[b"a", b"b"], [b"c"]], pa.list_(BLOB))})
    lance.write_dataset(table, tmp_path, data_storage_version="2.1")
    with pytest.raises(tamis.Error, match="blob layout within a list") as caught:
        read(tamis.scan(tmp_path))
    assert caught.value.errno == errno.ENOTSUP
