"""full_batches: each batch but the last has exactly batch_size rows."""

import errno

import lance
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from marked import SHAPES, marked_table


def full(source, where=None, *, batch_size, **options):
    scan = tamis.scan(source, where, batch_size=batch_size, full_batches=True, **options)
    batches = [pa.record_batch(batch) for batch in scan]
    rows = sum(map(len, batches))
    assert list(map(len, batches)) == [min(batch_size, n) for n in range(rows, 0, -batch_size)]
    assert scan.stats["rows_out"] == rows
    table = pa.Table.from_batches(batches, pa.schema(scan.schema))
    table.validate(full=True)
    return table


@pytest.mark.parametrize(("chunk", "batch_size"), [(1, 40), (7, 13), (37, 5), (9, 100)])
def test_every_layout(chunk, batch_size):
    table, _ = marked_table(SHAPES, 60)
    rows = [row for row in table.to_pylist() if row["row"] % 7 != 3][2:]
    found = full(table.to_batches(chunk), "row % 7 <> 3", batch_size=batch_size, offset=2)
    assert found.to_pylist() == rows


def test_thousands_of_pieces():
    batches = pa.table({"n": range(9000)}).to_batches(1)
    assert full(batches, batch_size=4097)["n"].to_pylist() == list(range(9000))


NUMBERS = pa.table({"n": range(100_000), "s": [str(n) for n in range(100_000)]})


@pytest.mark.parametrize("kind", ["parquet", "lance", "dataset", "stream"])
@pytest.mark.parametrize("threads", [1, 3])
def test_sources(tmp_path, kind, threads):
    source = tmp_path / "data"
    if kind == "lance":
        lance.write_dataset(NUMBERS, source, max_rows_per_file=30_000)
    elif kind == "parquet":
        pq.write_table(NUMBERS, source, row_group_size=7000)
    else:
        batches = NUMBERS.to_batches(999)
        source = ds.dataset(batches) if kind == "dataset" else NUMBERS.to_reader(999)
    found = full(source, "n % 3 = 0", batch_size=1024, limit=30_000, threads=threads)
    assert found.equals(NUMBERS.take(list(range(0, 90_000, 3))))


def test_the_default_size(tmp_path):
    pq.write_table(NUMBERS, tmp_path / "data", row_group_size=7000)
    for scan in (
        tamis.scan(tmp_path / "data", full_batches=True),
        tamis.run(tamis.plan(tmp_path / "data"), full_batches=True),
    ):
        assert list(map(len, scan)) == [65_536, 34_464]


def test_an_expression_that_its_own_library_tests():
    expected = NUMBERS.filter(pc.match_substring(NUMBERS["s"], "77"))
    where = pl.col("s").str.reverse().str.contains("77")
    assert "own library" in tamis.scan(NUMBERS, where).explain()
    assert full(NUMBERS.to_batches(999), where, batch_size=100).equals(expected)


def coded(*dictionaries, ordered=False, kind="int8"):
    arrays = (
        pa.DictionaryArray.from_arrays(
            pa.array(range(1, len(values)), kind), values, ordered=ordered
        )
        for values in dictionaries
    )
    return [pa.record_batch({"d": array}) for array in arrays]


def test_codes_of_a_common_dictionary_keep_their_meaning():
    (column,) = full(coded(*[["a", "b", "c"]] * 20), batch_size=40)["d"].chunks
    assert column.dictionary.to_pylist() == ["a", "b", "c"]
    assert column.indices.to_pylist() == [1, 2] * 20


def test_different_dictionaries_are_merged():
    found = full(coded(["a", "b", "c"], ["x", "c", "d"]), batch_size=3)
    assert found["d"].to_pylist() == ["b", "c", "c", "d"]


@pytest.mark.parametrize(
    "batches",
    [
        coded(["a", "b"], ["b", "a"], ordered=True),
        coded(range(100), range(100, 200)),
        [pa.record_batch({"d": pa.RunEndEncodedArray.from_arrays(np.int16([30_000]), [1])})] * 2,
    ],
)
def test_rows_that_no_array_can_hold(batches):
    addresses = [n << 32 | row for n, batch in enumerate(batches) for row in range(len(batch))]
    assert len(list(tamis.take(batches, addresses))) > 1
    with pytest.raises(tamis.Error, match=r'cannot fill a batch of 50000 rows: .*"d"') as refusal:
        full(batches, batch_size=50_000)
    assert refusal.value.errno == errno.EOVERFLOW


def test_a_failure_does_not_pass_for_the_last_batch():
    def breaks_off():
        yield from NUMBERS.slice(0, 15).to_batches(5)
        raise OSError("the disk is gone")

    reader = pa.RecordBatchReader.from_batches(NUMBERS.schema, breaks_off())
    batches = iter(tamis.scan(reader, batch_size=10, full_batches=True))
    assert len(next(batches)) == 10
    with pytest.raises(tamis.Error, match="the disk is gone"):
        next(batches)


def test_the_largest_size():
    assert len(full(NUMBERS, batch_size=2**30)) == len(NUMBERS)
    with pytest.raises(tamis.Error, match=r"at most 2\^30 rows"):
        full(NUMBERS, batch_size=2**30 + 1)
