"""Files are read in ranges: the right rows, only the bytes needed, and nothing that points back."""

import concurrent.futures
import contextlib
import errno
import mmap
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read
from marked import SHAPES, lance_shapes, marked_table
from open_files import open_paths, unopened_copy

KINDS = ["file", "stream", "2.0", "2.1", "2.2"]


def write(kind, table, folder, batch_rows=None, **options):
    path = folder / "data"
    if kind in ("file", "stream"):
        new = pa.ipc.new_file if kind == "file" else pa.ipc.new_stream
        with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
            writer.write_table(table, max_chunksize=batch_rows)
    else:
        lance.write_dataset(table, path, data_storage_version=kind)
    return path


def data_files(path):
    return list(path.glob("data/*")) if path.is_dir() else [path]


def bytes_read(action):
    def so_far():
        return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])

    before = so_far()
    action()
    return so_far() - before


@pytest.fixture(scope="module")
def every_layout():
    return marked_table(SHAPES, 150)[0]


@pytest.mark.parametrize("memory_map", [False, True])
@pytest.mark.parametrize("options", [{}, {"compression": "zstd"}])
@pytest.mark.slow
def test_ranges_of_every_layout(every_layout, tmp_path, memory_map, options):
    path = write("file", every_layout, tmp_path, **options)
    expected = every_layout.to_pylist()
    for where, rows in [(None, range(150)), ("row IN (3, 64, 65, 149)", [3, 64, 65, 149])]:
        for offset, limit in [(0, 150), (1, 2), (8, 100), (67, 83)]:
            scan = tamis.scan(path, where, offset=offset, limit=limit, memory_map=memory_map)
            assert read(scan).to_pylist() == [expected[row] for row in rows[offset:][:limit]]


@pytest.fixture(scope="module")
def wide():
    """Random values, which no encoding shrinks. The columns after `k` take 8 to 512 bytes a row."""
    random, n = np.random.default_rng(1), 100_000
    codes = random.integers(33, 127, n * 40, np.uint8)
    text = pa.array(np.frombuffer(codes, "S40").astype(object), pa.binary()).cast(pa.string())
    vectors = pa.FixedSizeListArray.from_arrays(random.random(n * 128, np.float32), 128)
    columns = {"x": random.random(n), "text": text, "vector": vectors}
    return pa.table({"k": random.permutation(n), **columns})


@pytest.fixture(scope="module", params=[*KINDS, "views"])
def wide_source(request, wide, tmp_path_factory):
    kind, table = request.param, wide
    if kind == "views":
        kind, table = "file", wide.set_column(2, "text", wide["text"].cast(pa.string_view()))
    return write(kind, table, tmp_path_factory.mktemp("wide"))


def test_other_columns_are_not_read(wide_source, wide):
    assert bytes_read(tamis.scan(wide_source, "x < 0.5").count) < 1.1 * wide["x"].nbytes
    assert bytes_read(tamis.scan(wide_source).count) < 20_000


@pytest.mark.parametrize("column", ["x", "text", "vector"])
def test_only_the_rows_that_pass_are_read(wide_source, wide, column):
    scan = tamis.scan(wide_source, "k < 5", [column])
    assert read(scan).to_pydict() == wide.filter(pc.field("k") < 5).select([column]).to_pydict()
    keys = bytes_read(tamis.scan(wide_source, "k < 5").count)
    # Strings need their offsets.
    assert bytes_read(lambda: read(scan)) - keys < wide[column].nbytes / 4


def test_a_later_conjunct_reads_only_the_rows_that_are_left(wide_source, wide):
    scan = tamis.scan(wide_source, "k < 5 AND text LIKE '%a%'", batch_size=16384)
    passing = wide.filter((pc.field("k") < 5) & pc.match_substring(pc.field("text"), "a"))
    assert scan.count() == len(passing)
    assert bytes_read(scan.count) < wide["k"].nbytes + wide["text"].nbytes / 2


def test_a_limit_reads_only_its_rows(wide_source, wide):
    scan = tamis.scan(wide_source, offset=70_001, limit=3)
    assert read(scan).to_pydict() == wide.slice(70_001, 3).to_pydict()
    assert bytes_read(lambda: read(scan)) < 100_000


def test_small_batches_share_their_reads(wide, tmp_path):
    def calls():
        return int(re.search(r"syscr: (\d+)", Path("/proc/self/io").read_text())[1])

    scan = tamis.scan(write("stream", wide.select(["k", "x"]), tmp_path, batch_rows=50), "k < 9")
    before = calls()
    assert read(scan) == wide.select(["k", "x"]).filter(pc.field("k") < 9)
    assert calls() - before < 2000 / 20


def test_scattered_views_are_read_once(tmp_path):
    n = 300_000
    text = pa.array([f"a string of number {i}" for i in range(n)]).cast(pa.string_view())
    order = np.random.default_rng(1).permutation(n)
    validity, views, *data = text.buffers()
    views = pa.py_buffer(np.frombuffer(views, "V16")[order].tobytes())
    table = pa.table({"s": pa.Array.from_buffers(text.type, n, [validity, views, *data])})
    path = write("file", table, tmp_path)
    assert read(tamis.scan(path)) == table
    assert bytes_read(tamis.scan(path, "s LIKE '%77'").count) < 1.1 * path.stat().st_size


@pytest.mark.parametrize("kind", KINDS[2:])
def test_metadata_is_read_once_for_a_source(kind, tmp_path):
    table = pa.table({f"c{i}": np.random.default_rng(i).random(2000) for i in range(300)})
    scan = tamis.scan(write(kind, table, tmp_path), limit=1, columns=["c7"])
    first = bytes_read(lambda: read(scan))
    assert bytes_read(lambda: read(scan)) < first - (16 << 10)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_results_outlive_their_files(kind, tmp_path):
    shapes = SHAPES[::5] if kind in ("file", "stream") else lance_shapes(kind)
    table = marked_table(shapes, 1500)[0]
    path = write(kind, pa.table(tamis.scan(table)), tmp_path)  # pylance fails on nested slices
    path = unopened_copy(path)
    results = [pa.table(tamis.scan(path)), pa.table(tamis.scan(path, "row >= 700"))]
    assert str(path) not in Path("/proc/self/maps").read_text() + " ".join(open_paths())
    for file in data_files(path):
        assert file.stat().st_size > 64 << 10
        file.write_bytes(b"")
    assert [result.to_pylist() for result in results] == [
        table.to_pylist(),
        table[700:].to_pylist(),
    ]


def test_memory_map_spares_the_copy(wide_source, wide):
    scan = tamis.scan(wide_source, columns=["vector"], memory_map=True)
    assert read(scan) == wide.select(["vector"])
    assert bytes_read(lambda: read(scan)) < 20_000


def test_memory_map_in_other_calls(wide_source):
    plan = tamis.plan(wide_source, "x < 2", ["x"])
    for memory_map, is_copied in [(False, True), (True, False), (False, True)]:
        for action in [
            lambda m=memory_map: tamis.run(plan, memory_map=m).count(),
            lambda m=memory_map: tamis.build_zonemap(wide_source, ["x"], memory_map=m),
            lambda m=memory_map: pa.table(tamis.load(wide_source, where="x < 2", memory_map=m)),
        ]:
            assert (bytes_read(action) > 500_000) == is_copied


@pytest.mark.parametrize("rows", [10, 100_000])
@pytest.mark.parametrize("memory_map", [False, True])
def test_an_idle_scan_holds_no_file_and_notices_a_change(tmp_path, rows, memory_map):
    path = write("file", pa.table({"a": range(rows)}), tmp_path)
    scan = tamis.scan(path, "a < 5", memory_map=memory_map)
    assert scan.count() == 5
    assert str(path) not in open_paths()
    write("file", pa.table({"a": range(1, rows + 1)}), tmp_path)
    with pytest.raises(tamis.Error, match="changed") as failure:
        scan.count()
    assert failure.value.errno == errno.ESTALE


def ipc_bytes(value, rows):
    sink, table = pa.BufferOutputStream(), pa.table({"a": np.full(rows, value)})
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table, 65536)
    return sink.getvalue().to_pybytes()


def test_a_write_that_is_under_way_gives_no_mixed_rows(tmp_path):
    rows, path = 8_000_000, tmp_path / "data"
    path.write_bytes(ipc_bytes(1, rows))
    with path.open("r+b", 0) as file, concurrent.futures.ThreadPoolExecutor() as pool:
        written = pool.submit(os.pwrite, file.fileno(), ipc_bytes(2, rows), 0)
        while os.pread(file.fileno(), 8, 1024)[0] != 2:
            assert not written.done() or written.result()
        # The last rows are the last to be written.
        assert tamis.scan(path, "a = 2", offset=rows - 10).count() == 10


@pytest.fixture(params=["disk", "tmpfs"])
def ones(request, tmp_path):
    """A file with 500,000 rows of a = 1."""
    with tempfile.TemporaryDirectory(
        dir="/dev/shm" if request.param == "tmpfs" else tmp_path
    ) as at:
        path = Path(at) / "data"
        path.write_bytes(ipc_bytes(1, 500_000))
        yield path


@contextlib.contextmanager
def mapped(path):
    """Reads each page first, after which tmpfs lets stores through without a fault."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as mapping:
        assert mapping[:] == path.read_bytes()
        yield mapping


def store_twos(path):
    with mapped(path) as mapping:
        mapping[:] = ipc_bytes(2, 500_000)


def test_stores_through_a_writers_mapping_are_noticed(ones):
    with mapped(ones) as mapping:
        mapping[:] = ipc_bytes(1, 500_000)
        assert tamis.scan(ones, "a = 1").count() == 500_000
        batches = iter(tamis.scan(ones, threads=1))
        next(batches)
        mapping[:] = ipc_bytes(2, 500_000)
        with pytest.raises(tamis.Error, match="changed"):
            next(batches)


@pytest.mark.parametrize("in_folder", [False, True])
def test_a_mapping_that_came_and_went_is_noticed(ones, in_folder):
    scan = tamis.scan(ones.parent if in_folder else ones, "a = 1", threads=1)
    batches = iter(scan)
    next(batches)
    store_twos(ones)
    for action in lambda: next(batches), scan.count:
        with pytest.raises(tamis.Error, match="changed"):
            action()


SCAN_FOR_A_WHILE = """
import contextlib, sys, time, tamis
end = time.monotonic() + 4
while time.monotonic() < end:
    with contextlib.suppress(tamis.Error):
        list(tamis.scan(sys.argv[1], threads=4))
"""


def test_a_writer_on_tmpfs_sends_no_signal_to_a_scan_on_several_threads():
    with tempfile.TemporaryDirectory(dir="/dev/shm") as at:
        path = Path(at) / "data"
        pq.write_table(pa.table({name: range(8000) for name in "abcd"}), path, row_group_size=200)
        with subprocess.Popen([sys.executable, "-c", SCAN_FOR_A_WHILE, path]) as reader:
            while reader.poll() is None:
                path.open("r+b").close()
                time.sleep(0.0005)
        assert reader.returncode == 0


def test_a_removed_file_gives_its_old_rows(ones):
    batches = iter(tamis.scan(ones, threads=1))
    first = next(batches)
    ones.unlink()
    assert sum(len(pa.record_batch(batch)) for batch in [first, *batches]) == 500_000


@pytest.mark.parametrize("opened", [Path, lambda path: ds.dataset(path, format="ipc")])
def test_stores_through_a_mapping_outdate_a_zonemap(ones, opened):
    zonemap = tamis.build_zonemap(opened(ones), ["a"])
    scan = tamis.scan(opened(ones), "a = 2", zonemap=zonemap)
    assert (scan.count(), scan.stats["rows_skipped"]) == (0, 500_000)
    store_twos(ones)
    assert tamis.scan(opened(ones), "a = 2", zonemap=zonemap).count() == 500_000


def test_stores_through_a_mapping_outdate_a_descriptor(ones):
    plan = tamis.plan(ones, "a = 1")
    assert tamis.run(plan).count() == 500_000
    store_twos(ones)
    with pytest.raises(tamis.Error, match="changed"):
        tamis.run(plan).count()


def test_many_runs_leave_the_process_descriptors(tmp_path):
    table = pa.table({"a": range(20_000)})
    path = write("file", table, tmp_path, batch_rows=10_000)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    limit = 2 * len(open_paths()) + 64
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    try:
        runs = [pa.RecordBatchReader.from_stream(tamis.scan(path)) for _ in range(limit)]
        firsts = [run.read_next_batch() for run in runs]
        for first, run in zip(firsts, runs, strict=True):
            assert pa.Table.from_batches([first, *run]) == table
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_a_column_of_small_batches_keeps_no_other_alive(wide, tmp_path):
    path = write("file", wide[:320], tmp_path, batch_rows=32)
    kept = read(tamis.scan(path, columns=["k", "x"], threads=1))
    assert kept == wide[:320].select(["k", "x"])
    # In the file, and so in a read that results shared, each `x` lies right after its `k`.
    ends = [chunk.buffers()[1].address + chunk.nbytes for chunk in kept["k"].chunks]
    assert not set(ends) & {chunk.buffers()[1].address for chunk in kept["x"].chunks}


def test_long_strings_that_rows_share_are_not_read_for_each(tmp_path):
    text = pa.array([f"{i}" * 20_000 for i in range(100)]).cast(pa.string_view())
    order = np.random.default_rng(1).integers(0, 100, 20_000)
    validity, views, *data = text.buffers()
    views = pa.py_buffer(np.frombuffer(views, "V16")[order].tobytes())
    table = pa.table({"s": pa.Array.from_buffers(text.type, len(order), [validity, views, *data])})
    scan = tamis.scan(path := write("file", table, tmp_path), "s LIKE '%17'", threads=1)
    assert scan.count() == np.count_nonzero(order == 17)
    assert bytes_read(scan.count) < 3.5 * path.stat().st_size
