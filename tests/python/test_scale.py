"""Past 2 GiB of strings, 2^32 rows, and more fragments than a process may have files open."""

import errno
import json

import lance
import numpy as np
import pyarrow as pa
import pytest
import tamis
from caps import GIB, MIB, capped, repeat_in_folder, repeat_in_lance, save, tool, zeros

pytestmark = pytest.mark.slow

ROWS = 2050  # of 1 MiB each, so that the last two start at 2 GiB and past it
MARK = b"needle"


def strings(kind):
    """All NUL, but for a mark at the end of the last."""
    size = ROWS * MIB
    data = zeros(size, {size - len(MARK): MARK})
    if kind == "large":
        offsets = pa.py_buffer(np.arange(ROWS + 1) * MIB)
        array = pa.Array.from_buffers(pa.large_string(), ROWS, [None, offsets, data])
    else:
        views = np.array([(MIB, 0, row // 1024, row % 1024 * MIB) for row in range(ROWS)], "i4")
        parts = [data[start : start + GIB] for start in range(0, size, GIB)]
        array = pa.Array.from_buffers(pa.string_view(), ROWS, [None, pa.py_buffer(views), *parts])
    return pa.record_batch({"i": np.arange(ROWS), "s": array})


def endings(batches):
    """The size and the last bytes of each string."""
    buffers = (s.as_buffer() for batch in batches for s in pa.record_batch(batch)["s"])
    return [(len(buffer), buffer[-len(MARK) :].to_pybytes()) for buffer in buffers]


def marked_last(rows):
    return [(MIB, bytes(len(MARK)))] * (rows - 1) + [(MIB, MARK)]


@pytest.mark.parametrize("kind", ["large", "view"])
@capped(5 * GIB, seconds=60)
def test_2_gib_of_strings_in_a_batch(kind, tmp_path):
    batch = strings(kind)
    for source in (batch, save(tmp_path / "data.arrow", batch)):
        assert endings(tamis.scan(source, "s LIKE '%needle' OR i = 7")) == marked_last(2)
    assert endings(tamis.scan(batch, "contains(s, 'eed')")) == marked_last(1)
    assert endings([tamis.Filter("i <> 7", batch.schema).apply(batch)]) == marked_last(ROWS - 1)


@capped(4 * GIB)
def test_2_gib_of_strings_in_several_batches():
    half = strings("large").slice(ROWS // 2)
    offsets = pa.py_buffer(np.arange(len(half) + 1, dtype="i4") * MIB)
    data = half["s"].buffers()[2][len(half) * MIB :]
    narrow = half.set_column(
        1, "s", pa.Array.from_buffers(pa.utf8(), len(half), [None, offsets, data])
    )
    table = pa.Table.from_batches([narrow] * 2)
    assert endings(tamis.scan(table, "i > 0")) == marked_last(len(half)) * 2
    assert tamis.scan(table, "ends_with(s, 'needle')").count() == 2


@capped(GIB // 4)
def test_a_dictionary_that_stands_for_2_gib(tmp_path):
    codes = np.arange(ROWS, dtype="i4") // (ROWS - 1)
    values = ["\0" * MIB, MARK.decode().rjust(MIB, "\0")]
    batch = pa.record_batch(
        {"i": np.arange(ROWS), "s": pa.DictionaryArray.from_arrays(codes, values)}
    )
    path = save(tmp_path / "data.arrow", batch)
    for scan in (tamis.scan(path, "i <> 7"), tamis.run(tamis.plan(path, "i <> 7"))):
        (column,) = pa.table(scan)["s"].chunks
        assert column.equals(pa.concat_arrays([batch["s"][:7], batch["s"][8:]]))


LONG = pa.record_batch({"s": ["x" * 132_000, "y" * 132_000] * 32})


@pytest.fixture
def repetitive_lance(tmp_path):
    """A small file, as the strings are compressed."""
    field = pa.field("s", pa.utf8(), metadata={"lance-encoding:compression": "zstd"})
    reader = pa.RecordBatchReader.from_batches(pa.schema([field]), [LONG] * 256)
    lance.write_dataset(reader, tmp_path, data_storage_version="2.1")
    return tmp_path


@capped(8 * GIB, seconds=60)  # of which under half is touched
def test_2_gib_of_strings_in_lance(repetitive_lance):
    batches = map(pa.record_batch, tamis.scan(repetitive_lance, batch_size=64, threads=1))
    same = [batch["s"].equals(LONG["s"]) for batch in batches]
    assert same == [True] * 256
    assert sum(map(len, tamis.scan(repetitive_lance, threads=1))) == 256 * 64


MANY = 2**32 + 100


def flags(rows, ones):
    marks = {row // 8: bytes([1 << row % 8]) for row in ones}
    return pa.record_batch(
        {"b": pa.Array.from_buffers(pa.bool_(), rows, [None, zeros(rows // 8 + 1, marks)])}
    )


@pytest.fixture(params=["batch", "batches", "file", "folder", "lance"])
def many_rows(request, tmp_path):
    """Only row 2^32 + 9 is true."""
    if request.param in ("batch", "file"):
        batch = flags(MANY, [2**32 + 9])
        return batch if request.param == "batch" else save(tmp_path / "data.arrow", batch)
    part, last = flags(2**24, []), flags(100, [9])
    if request.param == "batches":
        return [part] * 256 + [last]
    repeat = repeat_in_folder if request.param == "folder" else repeat_in_lance
    return repeat(tmp_path / "data", part, 256, last)


@capped(GIB // 4)
def test_more_than_2_to_the_32_rows(many_rows):
    def scan(where=None, **options):
        return tamis.scan(many_rows, where, threads=2, batch_size=2**22, **options)

    def values(**options):
        return pa.table(scan(**options))["b"].to_pylist()

    assert scan().count() == MANY
    assert scan(offset=7, limit=2**32 + 1).count() == 2**32 + 1
    assert values(offset=2**32 + 8, limit=3) == [False, True, False]
    unset = scan("NOT b")
    assert unset.count() == MANY - 1
    assert (unset.stats["rows_read"], unset.stats["rows_out"]) == (MANY, MANY - 1)

    zonemap = tamis.Zonemap.from_bytes(tamis.build_zonemap(many_rows, ["b"], 2**22, 2).to_bytes())
    pruned = scan("b", zonemap=zonemap)
    assert (pruned.count(), pruned.stats["rows_skipped"]) == (1, 2**32)
    assert values(where="NOT b", zonemap=zonemap, offset=2**32 + 97) == [False, False]
    if not isinstance(many_rows, pa.RecordBatch | list):
        assert tool("scan", many_rows, "--count") == f"{MANY}\n"
        plan = tool("plan", many_rows, "--offset", 2**32 + 9, "--limit", 1)
        assert tool("run", "-", input=plan) == '{"b":true}\n'


@capped(2 * GIB)
def test_a_filter_and_a_zone_of_more_than_2_to_the_32_rows():
    batch = flags(MANY, [1, 2**32 + 9])
    ones = tamis.Filter("b", batch.schema)
    mask = pa.array(ones.mask(batch))
    assert mask.equals(batch["b"])
    with pytest.raises(tamis.Error, match=f"cannot number {2**32 + 1} rows") as refusal:
        ones.indices(batch.slice(99))
    assert refusal.value.errno == errno.EOVERFLOW

    runs = pa.record_batch({"r": pa.RunEndEncodedArray.from_arrays([2**32 + 5, MANY], [None, 7])})
    zonemap = tamis.Zonemap.from_bytes(tamis.build_zonemap(runs, ["r"], 2**33, 2).to_bytes())
    (zone,) = pa.table(zonemap.zones("r")).to_pylist()
    assert (zone["zone_length"], zone["null_count"], zone["max"]) == (MANY, 2**32 + 5, 7)


@pytest.fixture(params=[repeat_in_folder, repeat_in_lance])
def many_fragments(request, tmp_path):
    """The files are too large to be read whole."""
    padding = [np.random.default_rng(1).bytes(70_000), b""]
    part, last = (pa.record_batch({"n": n, "padding": padding}) for n in ([1, 2], [3, 4]))
    return request.param(tmp_path / "data", part, 9999, last)


@capped(GIB, seconds=30, files=256)
def test_10000_fragments_with_256_files(many_fragments):
    kept = pa.table(tamis.scan(many_fragments, columns=["n"], threads=8))
    assert kept["n"].to_pylist() == [1, 2] * 9999 + [3, 4]
    plan = tool("plan", many_fragments, "--where", "n > 1", "--columns", "n")
    assert len(json.loads(plan)["splits"]) == 10_000
    assert tool("run", "-", "--count", "--threads=8", input=plan) == "10001\n"
    assert tool("run", "-", "--split=9999", input=plan) == '{"n":3}\n{"n":4}\n'
    tool("zonemap", "build", many_fragments, "--column=n", "--layout=segments", "--threads=8")
    pruned = tamis.scan(many_fragments, "n > 2")
    assert (pruned.count(), pruned.stats["rows_skipped"]) == (2, 2 * 9999)


# Here, as the tests of one file take turns, and so do not add up in memory.
@capped(5 * GIB, seconds=60)
def test_the_default_size_of_a_buffer(tmp_path):
    def bytes_in_a_file(rows):
        array = pa.Array.from_buffers(pa.int8(), rows, [None, zeros(rows, {rows - 1: b"\7"})])
        return save(tmp_path / f"{rows}.arrow", pa.record_batch({"n": array}), compression="zstd")

    assert tool("scan", bytes_in_a_file(2 * GIB), "--offset", 2 * GIB - 1) == '{"n":7}\n'
    with pytest.raises(tamis.Error, match="max_buffer_size is 2147483648") as refusal:
        tamis.scan(bytes_in_a_file(2 * GIB + 1), "n=7").count()
    assert refusal.value.errno == errno.EOVERFLOW
