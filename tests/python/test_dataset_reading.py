"""What a scan asks of a pyarrow dataset: how far ahead, which columns, and of which files."""

import errno
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset as ds
import pyarrow.fs
import pyarrow.orc
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read

MIB = 2**20
X = ds.field("x")


@pytest.fixture
def tasks(monkeypatch):
    """The futures of all that runs ask their threads to do."""
    futures = []

    class Pool(ThreadPoolExecutor):
        def submit(self, *call):
            futures.append(super().submit(*call))
            return futures[-1]

    monkeypatch.setattr("tamis._readahead.ThreadPoolExecutor", Pool)
    return futures


@pytest.fixture
def two_cpus():
    count = pa.cpu_count()
    pa.set_cpu_count(2)
    yield
    pa.set_cpu_count(count)


@pytest.mark.usefixtures("two_cpus")
@pytest.mark.parametrize(
    ("kind", "files"), [("parquet", 1), ("parquet", 16), ("ipc", 1), ("ipc", 16)]
)
def test_only_a_bounded_part_is_held(tmp_path, tasks, kind, files):
    """Of 256 MiB."""
    group = pa.table({"x": np.zeros(MIB // 8, np.int64)})
    path = tmp_path / "data"
    if kind == "parquet":
        writer = pq.ParquetWriter(path, group.schema)
    else:
        writer = pa.ipc.new_file(
            path, group.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")
        )
    with writer:
        for _ in range(256 // files):
            writer.write_table(group)
    before, rows, most = pa.total_allocated_bytes(), 0, 0
    for batch in tamis.scan(ds.dataset([str(path)] * files, format=kind), "x = 0"):
        rows += len(batch)
        wait(tasks)
        tasks.clear()
        most = max(most, pa.total_allocated_bytes() - before)
    assert rows == 256 * group.num_rows
    assert most < 100 * MIB


@pytest.mark.parametrize("kind", ["parquet", "ipc", "csv"])
def test_rows_keep_their_order_across_pieces(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("tamis._readahead._PIECE_BYTES", 2000)
    table = pa.table({"x": range(5000), "s": [f"s{i}" for i in range(5000)]})
    for number, (start, stop) in enumerate([(0, 3000), (3000, 3010), (3010, 5000)]):
        options = {"max_rows_per_group": 50 + 400 * number}
        ds.write_dataset(table[start:stop], tmp_path / f"{number}", format=kind, **options)
    files = ds.dataset(tmp_path, format=kind)
    union = ds.dataset([files.filter(X > 4000), ds.dataset(table.select(["x"])), files])
    for dataset in files, files.filter(X > 777), union, union.filter(X < 4500):
        assert read(tamis.scan(dataset, "x <> 5")) == dataset.to_table(filter=X != 5)


@pytest.mark.parametrize("kind", ["ipc", "csv", "json", "orc"])
def test_files_get_the_datasets_keys_columns_and_types(tmp_path, kind):
    tables = {
        "k=1": pa.table({"x": pa.array(range(140_000), pa.int32()), "s": ["a", "b"] * 70_000}),
        "k=2": pa.table({"extra": [1.5], "s": ["c"]}),
        "none": pa.table({"s": ["d", ""], "x": [7, None]}),
        "k=3": pa.table({"extra": [2.5]}),
    }
    schema = pa.schema({"x": pa.int64(), "s": pa.string(), "k": pa.int32()})

    def write(root, kind):
        for name, table in tables.items():
            (folder := root / name).mkdir(parents=True)
            if kind == "json":
                (folder / "0").write_text("\n".join(map(json.dumps, table.to_pylist())))
            elif kind == "orc":
                pa.orc.write_table(table, folder / "0")
            else:
                ds.write_dataset(
                    table, folder, format=kind, min_rows_per_group=200_000, preserve_order=True
                )
        whole = ds.dataset(root, schema, kind, partitioning="hive")
        return whole, whole.filter((X > 5) | (ds.field("k") == 2))

    # pyarrow's own scan of partitioned JSON loses the files' values, so Parquet is the reference.
    pairs = zip(write(tmp_path / "ours", kind), write(tmp_path / "theirs", "parquet"), strict=True)
    for dataset, reference in pairs:
        for columns in None, ["s"], ["s", "x"], ["k"]:
            assert read(tamis.scan(dataset, columns=columns)) == reference.to_table(columns)
        assert tamis.scan(dataset).count() == reference.count_rows()


def test_csv_options_and_compression_hold_and_a_fault_names_its_file(tmp_path):
    with pa.CompressedOutputStream(tmp_path / "a.csv.gz", "gzip") as file:
        file.write(b"junk\n1;none\n2;b\n")
    csv = ds.CsvFileFormat(
        pa.csv.ParseOptions(delimiter=";"),
        read_options=pa.csv.ReadOptions(skip_rows=1, column_names=["x", "s"]),
        convert_options=pa.csv.ConvertOptions(null_values=["none"], strings_can_be_null=True),
    )
    assert read(tamis.scan(ds.dataset(tmp_path, format=csv))).to_pydict() == {
        "x": [1, 2],
        "s": [None, "b"],
    }
    (tmp_path / "b.csv").write_text("junk\nthree;c\n")
    with pytest.raises(tamis.Error, match=r"b\.csv: .*three"):
        tamis.scan(ds.dataset(tmp_path, format=csv), "x > 0").count()


def test_files_without_rows_or_columns_are_read(tmp_path):
    with pq.ParquetWriter(tmp_path / "0.parquet", pa.schema({"x": pa.int64()})):
        pass
    pq.write_table(pa.table({"y": [1, 2]}), tmp_path / "1.parquet")
    dataset = ds.dataset(tmp_path)
    assert read(tamis.scan(dataset)) == dataset.to_table()
    assert tamis.scan(dataset).count() == tamis.scan(dataset, "x IS NULL").count() == 2


def test_a_count_reads_only_the_filters_columns(tmp_path):
    path = tmp_path / "data.parquet"
    pq.write_table(pa.table({"x": range(100), "s": ["text"] * 100}), path, use_dictionary=False)
    column = pq.read_metadata(path).row_group(0).column(1)
    with open(path, "r+b") as file:
        file.seek(column.data_page_offset)
        file.write(b"\xff" * column.total_compressed_size)
    scan = tamis.scan(ds.dataset(path), "x < 10")
    assert (scan.count(), tamis.scan(ds.dataset(path), offset=1).count()) == (10, 99)
    assert (pa.schema(scan).names, scan.stats["rows_out"]) == (["x", "s"], 10)
    with pytest.raises(tamis.Error):
        list(scan)


def test_a_bad_file_fails_the_run_only_at_its_turn(tmp_path):
    for name in "ab":
        pq.write_table(pa.table({"x": [1, 2]}), tmp_path / name)
    dataset = ds.dataset(tmp_path)
    (tmp_path / "b").unlink()
    assert read(tamis.scan(dataset, limit=2))["x"].to_pylist() == [1, 2]
    with pytest.raises(tamis.Error, match=f"{tmp_path}/b") as failure:
        tamis.scan(dataset).count()
    assert failure.value.errno == errno.ENOENT


def test_ctrl_c_comes_through(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("tamis._readahead._Piece.read_some", interrupt)
    with pytest.raises(KeyboardInterrupt):
        tamis.scan(ds.dataset(pa.table({"x": [1]})).filter(X > 0)).count()


class WholeSeconds(pa.fs.FSSpecHandler):
    """The local file system, but with times cut to the second, as an object store has them."""

    def __init__(self):
        self.local = pa.fs.LocalFileSystem()

    def __eq__(self, other):
        return self is other

    def get_type_name(self):
        return "whole seconds"

    def get_file_info(self, paths):
        return [
            pa.fs.FileInfo(info.path, info.type, size=info.size, mtime=info.mtime_ns // 10**9)
            for info in self.local.get_file_info(paths)
        ]

    def open_input_file(self, path):
        return self.local.open_input_file(path)


SECOND = 1_700_000_000


@pytest.fixture(params=["local", "subtree", "remote"])
def in_whole_seconds(request, tmp_path, monkeypatch):
    """Writes a file of one size within SECOND, and gives its dataset."""
    path = tmp_path / "data.parquet"
    filesystem, name = {
        "local": (pa.fs.LocalFileSystem(), str(path)),
        "subtree": (pa.fs.SubTreeFileSystem(str(tmp_path), pa.fs.LocalFileSystem()), path.name),
        "remote": (pa.fs.PyFileSystem(WholeSeconds()), str(path)),
    }[request.param]
    state_of = tamis._dataset.state_of
    monkeypatch.setattr(
        "tamis._dataset.state_of", lambda path: (*state_of(path)[:3], SECOND * 10**9)
    )

    def write(values):
        pq.write_table(pa.table({"x": values}), path, compression="none")
        os.utime(path, (SECOND, SECOND))
        return ds.dataset([name], filesystem=filesystem)

    return write


def test_a_file_too_new_for_its_times_is_not_covered(in_whole_seconds, monkeypatch):
    def skipped(dataset, zonemap):
        scan = tamis.scan(dataset, "x > 5", zonemap=zonemap)
        assert read(scan) == dataset.to_table(filter=X > 5)
        return scan.stats["rows_skipped"]

    monkeypatch.setattr("time.time_ns", lambda: SECOND * 10**9 + 900_000_000)
    early = tamis.build_zonemap(in_whole_seconds([1, 2]), "x")
    rewritten = in_whole_seconds([8, 9])
    assert skipped(rewritten, early) == 0
    monkeypatch.setattr("time.time_ns", lambda: (SECOND + 3) * 10**9)
    assert skipped(rewritten, early) == 0
    old = in_whole_seconds([1, 2])
    assert skipped(old, tamis.build_zonemap(old, "x")) == 2


def test_a_file_rewritten_under_a_run_with_zones_is_an_error(tmp_path):
    pq.write_table(pa.table({"x": [8, 9]}), tmp_path / "data", compression="none")
    dataset = ds.dataset(tmp_path)
    batches = iter(tamis.scan(dataset, "x > 5", zonemap=tamis.build_zonemap(dataset, "x")))
    pq.write_table(pa.table({"x": [1, 2]}), tmp_path / "data", compression="none")
    with pytest.raises(tamis.Error, match="changed while it was read") as failure:
        next(batches)
    assert failure.value.errno == errno.ESTALE


def test_files_in_buffers_are_told_by_their_bytes():
    def in_buffer(values):
        sink, parquet = pa.BufferOutputStream(), ds.ParquetFileFormat()
        pq.write_table(table := pa.table({"x": values}), sink)
        return ds.FileSystemDataset([parquet.make_fragment(sink.getvalue())], table.schema, parquet)

    zonemap = tamis.build_zonemap(in_buffer([1, 2]), "x")
    same, other = (tamis.scan(in_buffer(x), "x > 5", zonemap=zonemap) for x in ([1, 2], [8, 9]))
    assert (same.count(), same.stats["rows_skipped"], other.count()) == (0, 2, 2)


@pytest.mark.slow
def test_a_run_that_is_left_unfinished_hangs_neither_a_child_nor_the_exit(tmp_path):
    (tmp_path / "data").write_text("x\n1\n2\n")
    code = """if True:
        import os, sys, pyarrow.dataset as ds, tamis
        batches = iter(tamis.scan(ds.dataset([sys.argv[1]] * 100, format="csv"), threads=1))
        next(batches)
        if not os.fork():
            try:
                list(batches)
            except tamis.Error as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()
    """
    command = [sys.executable, "-W", "ignore", "-c", code, tmp_path / "data"]
    assert "before a fork" in subprocess.check_output(command, text=True, timeout=120)
