"""A scan has the bytes of its next morsels fetched ahead, unless they are in the page cache."""

import random
from itertools import pairwise

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from conftest import preload

ROWS = 600_000
WHERE = "a < 1000000000000000000"


@pytest.fixture(scope="module")
def table():
    """Random columns, which no encoding makes smaller, and a sorted one."""
    draw = random.Random(1)
    buffers = {name: [None, pa.py_buffer(draw.randbytes(8 * ROWS))] for name in "ab"}
    columns = {name: pa.Array.from_buffers(pa.int64(), ROWS, b) for name, b in buffers.items()}
    return pa.table(columns | {"id": pa.array(range(ROWS))})


@pytest.fixture(scope="module", params=["ipc", "ipc-lz4", "2.0", "2.1"])
def path(request, table, tamis, tmp_path_factory):
    """A source of one data file, with a zonemap on `id`."""
    path = tmp_path_factory.mktemp("prefetch") / "data"
    if request.param.startswith("ipc"):
        options = pa.ipc.IpcWriteOptions(compression=request.param[4:] or None)
        with pa.ipc.new_file(path, table.schema, options=options) as writer:
            writer.write_table(table, max_chunksize=100_000)
    else:
        lance.write_dataset(table, path, data_storage_version=request.param)
    tamis.run("zonemap", "build", path, "--column", "id", "--rows-per-zone", 10_000)
    return path


@pytest.fixture
def calls(tamis, path, tmp_path):
    """Scans on one thread, and returns the rows and a list of (call, start, end)."""

    def calls(*arguments, uncached=True):
        log = tmp_path / "log"
        log.write_text("")
        env = preload(tamis, "hints") | {"HINT_LOG": str(log)}
        env |= {"HINT_UNCACHED": "1"} if uncached else {}
        rows = tamis.table(path, "--threads", 1, *arguments, env=env)
        lines = map(str.split, log.read_text().splitlines())
        return rows, [(call, int(start), int(start) + int(size)) for call, start, size in lines]

    return calls


def ranges(log, kind):
    return sorted((start, end) for call, start, end in log if call == kind)


def size(parts):
    return sum(end - start for start, end in parts)


def pages(parts):
    return {page for start, end in parts for page in range(start // 4096, (end + 4095) // 4096)}


def test_the_filters_column_is_hinted_once_and_before_it_is_read(calls, table):
    rows, log = calls("--where", WHERE, "--columns", "b")
    assert rows["b"] == table.filter(pc.field("a") < 10**18)["b"]
    hints = ranges(log, "hint")
    assert 0.8 * 8 * ROWS < size(hints) < 1.05 * 8 * ROWS
    assert all(end <= start for (_, end), (start, _) in pairwise(hints))
    ahead = set()
    for i, (call, start, end) in enumerate(log):
        if call == "hint":
            ahead |= pages([(start, end)]) & pages(ranges(log[i:], "read"))
    assert len(ahead) > 0.85 * len(pages(hints))


def test_cached_files_get_no_hint_and_few_other_calls(calls):
    _, log = calls("--where", WHERE, "--columns", "b", uncached=False)
    assert not ranges(log, "hint")
    assert 1 <= len(ranges(log, "probe")) <= 6


def test_what_a_zonemap_rules_out_is_not_hinted(calls):
    rows, log = calls("--where", "id >= 200000 AND id < 400000", "--columns", "b")
    assert rows.num_rows == 200_000
    hints = ranges(log, "hint")
    assert 8 * 100_000 <= size(hints) < 1.05 * 8 * 200_000
    assert len(pages(hints) - pages(ranges(log, "read"))) <= 4


def test_what_a_limit_rules_out_is_not_hinted(calls):
    rows, log = calls("--where", WHERE, "--limit", 10)
    assert rows.num_rows == 10
    assert not ranges(log, "hint") + ranges(log, "probe")


def test_a_mapped_file_gets_no_call(calls):
    _, log = calls("--where", WHERE, "--memory-map")
    assert not ranges(log, "hint") + ranges(log, "probe")
