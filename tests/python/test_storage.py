"""Scans through file systems of pyarrow and fsspec, sound and faulty."""

import contextlib
import errno
import io
import os
import shutil
import signal
import subprocess
import sys
import threading
import traceback

import fsspec
import lance
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
import tamis
from fsspec.implementations.local import LocalFileSystem
from fsspec.registry import _registry

ROWS = 120_000
RANDOM = np.random.default_rng(1)
TABLE = pa.table(
    {
        "id": np.arange(ROWS),
        "price": RANDOM.random(ROWS),
        "name": [None if n % 7 == 0 else f"customer {n}" for n in RANDOM.integers(0, 10**9, ROWS)],
        "tags": [[n] * (n % 3) for n in range(ROWS)],
    }
)
SOURCES = ["t.parquet", "folder", "t.arrow", "packed.arrow", "t.lance", "old.lance"]


class Watched(LocalFileSystem):
    """Logs its reads, and passes the bytes of each through `on_read`."""

    cachable = False

    def __init__(self, on_read=lambda path, start, data: data, **options):
        super().__init__(**options)
        self.on_read, self.reads = on_read, []

    def cat_file(self, path, start, end):
        self.reads.append((path, start, end))
        return self.on_read(path, start, super().cat_file(path, start, end))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    pq.write_table(TABLE, folder / "t.parquet", row_group_size=25_000, write_page_index=True)
    for i in range(12):
        (path := folder / "folder" / f"{i // 4}").mkdir(parents=True, exist_ok=True)
        pq.write_table(TABLE.slice(i * 10_000, 10_000), path / f"{i:02}.parquet")
    for name, codec in [("t.arrow", None), ("packed.arrow", "zstd")]:
        options = pa.ipc.IpcWriteOptions(compression=codec)
        with pa.ipc.new_file(folder / name, TABLE.schema, options=options) as writer:
            writer.write_table(TABLE, 30_000)
    lance.write_dataset(TABLE, folder / "t.lance", max_rows_per_file=50_000)
    lance.write_dataset(TABLE, folder / "old.lance", data_storage_version="2.0")
    return folder


def failure(number, pattern, action):
    with pytest.raises(tamis.Error, match=pattern) as caught:
        action()
    assert caught.value.errno == number


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("limits", [{}, {"max_bytes": 100_000, "max_requests": 2}])
@pytest.mark.parametrize("library", ["pyarrow", "fsspec"])
def test_every_format_gives_its_rows(data, name, limits, library):
    if library == "pyarrow":
        filesystem, path = (
            pyarrow.fs.SubTreeFileSystem(str(data), pyarrow.fs.LocalFileSystem()),
            name,
        )
    else:
        filesystem, path = Watched(), data / name
    storage = tamis.Storage(filesystem, **limits)
    for threads in (1, 3):
        options = {"filesystem": storage, "threads": threads}
        assert pa.table(tamis.scan(path, **options)) == TABLE
        found = pa.table(tamis.scan(path, "price < 0.01 AND id > 30000", **options))
        assert found == TABLE.filter((pc.field("price") < 0.01) & (pc.field("id") > 30000))
        assert pa.table(tamis.scan(path, limit=5, offset=70_000, **options)) == TABLE[70_000:70_005]
    assert tamis.scan(path, "name IS NULL", **options).count() == TABLE["name"].null_count
    assert pa.table(tamis.take(path, [9, 2], **options)) == TABLE.take([9, 2])


@pytest.mark.parametrize("name", SOURCES)
def test_no_byte_is_fetched_twice_and_ranges_are_merged(data, name):
    filesystem = Watched()
    pa.table(tamis.scan(data / name, filesystem=filesystem))
    paths = {path for path, *_ in filesystem.reads}
    fetched = sum(end - start for _, start, end in filesystem.reads)
    assert fetched <= sum(map(os.path.getsize, paths))
    assert len(filesystem.reads) <= (16 if name.endswith("arrow") else 3 * len(paths))


def test_a_page_index_spares_most_of_a_large_column(tmp_path):
    table = pa.table({"id": np.arange(10**6), "price": RANDOM.random(10**6)})
    options = {"compression": "none", "write_page_index": True, "use_dictionary": False}
    pq.write_table(table, path := tmp_path / "t.parquet", **options)
    filesystem = Watched()
    assert pa.table(tamis.scan(path, "id = 654321", filesystem=filesystem)) == table[654321:654322]
    assert sum(end - start for _, start, end in filesystem.reads) < path.stat().st_size / 5


@pytest.mark.parametrize("name", ["folder", "t.lance"])
def test_files_are_fetched_side_by_side(data, name):
    """The reads of data from two files wait for each other, so one at a time would never end."""
    under_way, met = set(), threading.Event()

    def meet(path, start, content):
        if start < 100 and len(content) > 50_000:
            under_way.add(path)
            if len(under_way) > 1:
                met.set()
            assert met.wait(30)
        return content

    assert pa.table(tamis.scan(data / name, threads=1, filesystem=Watched(meet))) == TABLE
    assert met.is_set()


def test_what_is_fetched_ahead_stays_within_the_bound(data):
    filesystem = Watched()
    storage = tamis.Storage(filesystem, max_bytes=1 << 19, max_requests=1)
    rows = iter(tamis.scan(data / "t.parquet", batch_size=1000, threads=1, filesystem=storage))
    next(rows)
    fetched = sum(end - start for _, start, end in filesystem.reads)
    assert fetched < (data / "t.parquet").stat().st_size / 2


def test_a_uri_finds_its_file_system_in_fsspec(data):
    fsspec.filesystem("memory").pipe("/lake/a?b.parquet", (data / "t.parquet").read_bytes())
    for source in ("memory://lake/a?b.parquet", "memory://lake", "memory://lake/*.parquet"):
        assert pa.table(tamis.scan(source)) == TABLE
    descriptor = tamis.plan("memory://lake", "id < 10", ["id"]).to_json()
    assert pa.table(tamis.run(descriptor)) == TABLE.select(["id"])[:10]


def test_the_doors_of_engines_take_a_file_system(data):
    path, expected = data / "folder", TABLE.select(["id"])[:10]
    filesystem = pyarrow.fs.SubTreeFileSystem(str(data), pyarrow.fs.LocalFileSystem())
    remote = {"source": path.name, "filesystem": filesystem}
    assert pa.table(tamis.load(transform="SELECT id FROM t", where="id < 10", **remote)) == expected
    assert tamis.dataset(**remote).to_table(["id"], pc.field("id") < 10) == expected
    assert pa.table(tamis.scan(where=pc.field("id") < 10, columns=["id"], **remote)) == expected
    frame = tamis.scan_polars(**remote).filter(pl.col("id") < 10).select("id")
    assert frame.collect().to_arrow() == expected


def test_a_consumer_that_holds_the_gil(data):
    storage = tamis.Storage(Watched(), timeout=30)
    assert pl.DataFrame(tamis.scan(data / "folder", filesystem=storage)).equals(pl.DataFrame(TABLE))


@pytest.mark.parametrize("name", ["folder", "t.lance"])
@pytest.mark.parametrize("layout", ["consolidated", "segments"])
def test_zonemaps_are_built_locally_and_read_from_the_storage(data, tmp_path, name, layout):
    path, index = shutil.copytree(data / name, tmp_path / name), tmp_path / "index"
    for file in path.rglob("*"):
        os.utime(file, (10**9, 10**9))
    remote = {"filesystem": Watched()}
    failure(errno.ENOTSUP, "only reads", lambda: tamis.store_zonemap(path, ["id"], **remote))
    tamis.store_zonemap(path, ["id"], rows_per_zone=100, layout=layout, index=index, **remote)
    shutil.copytree(index, path / "_tamis" / "zonemaps")
    for folder in (index, True):
        planned = tamis.scan(path, "id = 77777", index=folder, statistics=False, **remote)
        assert pa.table(planned) == TABLE[77777:77778]
        assert planned.stats["rows_read"] == 100
    assert pa.table(tamis.list_zonemaps(path, **remote))["name"].to_pylist() == ["id"]


@pytest.mark.parametrize("name", SOURCES)
def test_a_read_that_fails_or_is_short_names_its_file(data, name):
    def refuse(path, start, content):
        raise PermissionError("the key hunter2 has expired")

    for fault, number, words in [
        (refuse, errno.EACCES, r"the key \*\*\* has expired"),
        (lambda path, start, content: content[:-1], errno.EIO, r"gave \d+ of the \d+ bytes"),
        (lambda path, start, content: content + b"x", errno.EIO, r"gave \d+ of the \d+ bytes"),
    ]:
        filesystem = Watched(secret_key="hunter2")
        planned = tamis.scan(data / name, threads=1, filesystem=filesystem)
        assert pa.table(planned) == TABLE
        filesystem.on_read = fault
        failure(number, f"{name}.*{words}", lambda planned=planned: list(planned))


def test_a_file_without_a_size_is_refused():
    class Sizeless(Objects):
        def info(self, path):
            return super().info(path) | {"size": None}

    filesystem = Sizeless({"t": parquet_of(0)}, mtime=10**9)
    failure(errno.EIO, "t: .*the file's size", lambda: tamis.scan("t", filesystem=filesystem))


def test_a_read_that_never_ends_times_out(data):
    filesystem, released = Watched(), threading.Event()
    planned = tamis.scan(data / "t.parquet", filesystem=tamis.Storage(filesystem, timeout=2))
    filesystem.on_read = lambda *_: released.wait()
    try:
        failure(errno.ETIMEDOUT, r"t\.parquet.*no answer within 2 seconds", lambda: list(planned))
    finally:
        released.set()


def test_a_check_of_the_version_that_never_ends_holds_up_no_later_run(data):
    filesystem, released = Watched(), threading.Event()
    planned = tamis.scan(data / "t.parquet", filesystem=tamis.Storage(filesystem, timeout=1))

    def hang_once(path):
        del filesystem.info
        released.wait()
        return filesystem.info(path)

    filesystem.info = hang_once
    try:
        with contextlib.suppress(tamis.Error):
            list(planned)
        assert pa.table(planned) == TABLE
    finally:
        released.set()


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize(
    ("change", "number"),
    [
        (os.remove, errno.ENOENT),
        (lambda path: os.truncate(path, 10), errno.ESTALE),
        (lambda path: os.utime(path, (10**9, 10**9)), errno.ESTALE),
    ],
)
def test_a_file_that_changes_during_a_read(data, tmp_path, name, change, number):
    copy = shutil.copytree if (data / name).is_dir() else shutil.copy
    path, once = copy(data / name, tmp_path / name), threading.Lock()

    def interfere(file, start, content):
        if len(content) > 100_000 and once.acquire(blocking=False):
            change(file)
        return content

    failure(number, name, lambda: list(tamis.scan(path, filesystem=Watched(interfere))))


INTERRUPTED = """
import os, signal, sys, threading, tamis
from fsspec.implementations.local import LocalFileSystem

class Stuck(LocalFileSystem):
    def cat_file(self, path, start, end):
        if end - start > int(sys.argv[2]) and once.acquire(blocking=False):
            os.kill(os.getpid(), signal.SIGINT)
            threading.Event().wait()
        return super().cat_file(path, start, end)

once = threading.Lock()
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    list(tamis.scan(sys.argv[1], threads=int(sys.argv[3]), filesystem=Stuck()))
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize(("least_bytes", "threads"), [(0, 1), (100_000, 1), (100_000, 4)])
def test_ctrl_c_while_a_read_waits(data, least_bytes, threads):
    command = [sys.executable, "-c", INTERRUPTED, data / "folder", str(least_bytes), str(threads)]
    done = subprocess.run(command, capture_output=True, timeout=100, check=True)
    assert (done.stdout, done.stderr) == (b"interrupted\n", b"")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_of_fork_uses_an_idle_storage(data):
    planned = tamis.scan(data / "t.parquet", "id < 7", threads=1, filesystem=Watched())
    if not (child := os.fork()):
        signal.alarm(60)
        try:
            os._exit(planned.count())
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_the_folders_of_other_table_formats_are_refused(data, tmp_path):
    shutil.copytree(data / "folder", tmp_path / "table")
    (tmp_path / "table" / "_delta_log").mkdir()
    (tmp_path / "table" / "_delta_log" / "0.json").write_text("{}")
    for path in (tmp_path / "table", tmp_path / "table" / "1"):
        failure(
            errno.EINVAL, "Delta table", lambda path=path: tamis.scan(path, filesystem=Watched())
        )


class Flaky(Watched):
    """One of its methods fails for the paths that end so."""

    def __init__(self, method, ending, error=None):
        super().__init__()
        sound = getattr(self, method)

        def call(path, *arguments, **options):
            if str(path).endswith(ending):
                raise error or OSError("slow down")
            return sound(path, *arguments, **options)

        setattr(self, method, call)


def test_a_folder_that_cannot_be_listed_is_not_left_out(data):
    path, files = data / "folder", Flaky("ls", "folder/1")
    failure(errno.EIO, "folder/1.*slow down", lambda: tamis.scan(path, filesystem=files))


@pytest.mark.parametrize("mark", ["_delta_log", ".hoodie"])
def test_a_table_is_not_missed_because_a_request_failed(data, tmp_path, mark):
    shutil.copytree(data / "folder", tmp_path / "table")
    (tmp_path / "table" / mark).mkdir()
    part, files = tmp_path / "table" / "1", Flaky("info", f"table/{mark}")
    message = f"table/1: cannot tell whether it is part of a table.*{mark}.*slow down"
    failure(errno.EIO, message, lambda: tamis.scan(part, filesystem=files))
    assert tamis.scan(sorted(part.iterdir()), filesystem=files).count() == 40_000


@pytest.mark.parametrize(
    "denial",
    [
        PermissionError("Access Denied"),  # s3fs
        OSError("Forbidden: b/bucket/o"),  # gcsfs
        Exception("This request is not authorized.\nErrorCode:AuthorizationPermissionMismatch"),
    ],
)
def test_a_folder_is_read_without_access_above_it(data, denial):
    files = Flaky("info", "_delta_log", denial)
    assert tamis.scan(data / "folder", filesystem=files).count() == len(TABLE)
    files = Flaky("info", "folder", denial)
    failure(errno.EACCES, "folder", lambda: tamis.scan(data / "folder", filesystem=files))


def test_fsspec_under_pyarrows_wrappers(data):
    def wrapped(files):
        inner = pyarrow.fs.PyFileSystem(pyarrow.fs.FSSpecHandler(files))
        outer = pyarrow.fs.SubTreeFileSystem(str(data.parent), inner)
        return pyarrow.fs.SubTreeFileSystem(data.name, outer)

    assert tamis.scan("folder", filesystem=wrapped(Watched())).count() == len(TABLE)
    flaky = wrapped(Flaky("ls", "folder/1"))
    failure(errno.EIO, "folder/1.*slow down", lambda: tamis.scan("folder", filesystem=flaky))


def test_a_table_is_not_read_as_a_folder_when_its_log_cannot_be_reached(data, tmp_path):
    shutil.copytree(data / "folder", tmp_path / "table")
    (tmp_path / "table" / "_delta_log").mkdir()
    (tmp_path / "table" / "_delta_log" / "0.json").write_text("{}")
    files = Flaky("info", "_delta_log")
    failure(errno.EIO, "_delta_log", lambda: tamis.scan(tmp_path / "table", filesystem=files))


def test_wrong_arguments(data):
    failure(errno.EINVAL, "is for paths", lambda: tamis.scan(TABLE, filesystem=Watched()))
    failure(errno.EINVAL, "timeout", lambda: tamis.Storage(Watched(), timeout=0))
    failure(errno.EINVAL, "not both", lambda: tamis.scan([data / "folder", "memory://lake"]))
    failure(errno.ENOENT, "absent", lambda: tamis.scan(data / "absent", filesystem=Watched()))
    with pytest.raises(TypeError, match="file system of pyarrow or fsspec"):
        tamis.scan(data / "folder", filesystem="s3")


def parquet_of(first, rows=10):
    """Files of as many rows have the same size."""
    table, out = pa.table({"n": np.arange(first, first + rows)}), io.BytesIO()
    pq.write_table(table, out, compression="none", use_dictionary=False)
    return out.getvalue()


class Objects(fsspec.AbstractFileSystem):
    """Bytes under names that are taken as they stand. All have the same time, or none."""

    cachable = False

    def __init__(self, objects, mtime=None):
        super().__init__()
        self.objects, self.mtime = objects, mtime

    def info(self, path):
        if path not in self.objects:
            raise FileNotFoundError(path)
        return {"name": path, "type": "file", "size": len(self.objects[path]), "mtime": self.mtime}

    def ls(self, path, detail):
        raise FileNotFoundError(path)

    def cat_file(self, path, start, end):
        return self.objects[path][start:end]


def serve_scheme(monkeypatch, scheme, objects):
    """Has fsspec find these objects, and no network, for each URI of a scheme."""

    class Served(Objects):
        protocol = scheme

        def __init__(self):
            super().__init__(objects)

    monkeypatch.setitem(_registry, scheme, Served)


def numbers(planned):
    return pa.table(planned)["n"].to_pylist()


def test_bytes_of_a_file_without_a_version_serve_no_later_scan():
    objects = {"t": parquet_of(0)}
    storage = tamis.Storage(Objects(objects))
    under_way = iter(tamis.scan("t", batch_size=1, threads=1, filesystem=storage))
    next(under_way)
    objects["t"] = parquet_of(7)
    assert numbers(tamis.scan("t", filesystem=storage)) == list(range(7, 17))


def test_a_zonemap_does_not_cover_another_file_of_the_same_name_size_and_second():
    objects = {"a/t": parquet_of(0), "b/t": parquet_of(100)}
    remote = {"filesystem": Objects(objects, mtime=10**9)}
    zonemap = tamis.build_zonemap("a/t", ["n"], **remote)
    remote |= {"where": "n = 105", "zonemap": zonemap, "statistics": False}
    assert numbers(tamis.scan("b/t", **remote)) == [105]
    assert numbers(covered := tamis.scan("a/t", **remote)) == []
    assert covered.stats["rows_read"] == 0


def test_a_run_does_not_get_the_stat_that_a_failed_scan_asked_for():
    objects, was_asked = {"t": parquet_of(0)}, threading.Event()

    class Ordered(Objects):
        def info(self, path):
            if path == "absent":
                assert was_asked.wait(30)
            facts = super().info(path)
            was_asked.set()
            return facts

    filesystem = Ordered(objects, mtime=10**9)
    storage = tamis.Storage(filesystem)
    descriptor = tamis.plan("t", filesystem=storage)
    was_asked.clear()
    failure(errno.ENOENT, "absent", lambda: tamis.scan(["absent", "t"], filesystem=storage))
    objects["t"], filesystem.mtime = parquet_of(7), 10**9 + 5
    failure(errno.ESTALE, "changed", lambda: list(tamis.run(descriptor, filesystem=storage)))


def test_the_failures_of_an_outage_end_with_it(data):
    refused = threading.Semaphore(0)

    def refuse(path, start, content):
        if path.endswith(("00.parquet", "11.parquet")):
            return content
        refused.release()
        raise ConnectionError("no route")

    filesystem = Watched(refuse)
    remote = {"source": data / "folder", "filesystem": tamis.Storage(filesystem, max_requests=1)}
    failure(errno.EIO, "no route", lambda: list(tamis.scan(**remote)))
    assert all(refused.acquire(timeout=30) for _ in range(3))
    filesystem.on_read = lambda path, start, content: content
    # With one request at a time, this scan comes after any failure that was still under way.
    assert pa.table(tamis.scan(**remote)) == TABLE


def test_a_file_system_of_fsspec_inside_one_of_pyarrow(data, monkeypatch):
    monkeypatch.chdir(data)
    wrapped = pyarrow.fs.PyFileSystem(pyarrow.fs.FSSpecHandler(Watched()))
    assert pa.table(tamis.scan("folder", filesystem=wrapped)) == TABLE


def test_the_marker_of_an_empty_folder_is_no_file(data):
    class Marked(Watched):
        def find(self, folder, detail):
            marker = {"name": f"{data}/folder/empty/", "type": "file", "size": 0}
            return {**super().find(folder, detail=True), marker["name"]: marker}

    assert pa.table(tamis.scan(data / "folder", filesystem=Marked())) == TABLE


def test_an_at_sign_after_a_port_is_no_login():
    uri = "hdfs://node:8020/home/ann@corp/t"
    assert numbers(tamis.scan(uri, filesystem=Objects({uri: parquet_of(0, 2)}))) == [0, 1]


def test_fsspec_gets_the_login_and_the_query_of_each_uri(monkeypatch):
    uris = [f"https://hunter2@host/{i}?signed{i}" for i in range(2)]
    objects = {uri: parquet_of(i, 1) for i, uri in enumerate(uris)}
    serve_scheme(monkeypatch, "https", {"https://host/0": parquet_of(9, 1), **objects})
    assert numbers(tamis.scan(uris)) == [0, 1]
    failure(errno.EINVAL, "differ", lambda: tamis.scan([uris[0], "https://hunter2@host/0?other"]))


@pytest.mark.parametrize(
    "uri",
    [
        "lake://ann:hunter2@host/t",
        "lake://ann:a/hunter2@host/t",
        "lake://ann:a@hunter2@host/t",
        "lake://ann:%2Fhunter2%@host/t",
        "lake://host/t?token=hunter2",
        "lake://host?proxy=a:1&token=a@hunter2",
        "https://hunter2@host/t",
        "https://host/t?hunter2",
        "simplecache::lake://ann:hunter2@host/t",
        "zip://t::lake://ann:hunter2@host/t.zip",
    ],
)
def test_no_error_shows_the_credentials_in_a_uri(data, monkeypatch, uri):
    for scheme in ("lake", "https"):
        serve_scheme(monkeypatch, scheme, {})
    actions = [lambda: tamis.scan(uri), lambda: tamis.plan([uri, uri])]
    if "::" not in uri:
        actions += [lambda f=f: f(data / "folder", index=uri) for f in (tamis.scan, tamis.plan)]
    for action in actions:
        with pytest.raises(tamis.Error) as caught:
            action()
        assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_each_of_many_small_files_is_fetched_once(tmp_path):
    for i in range(300):
        (path := tmp_path / f"{i:03}.parquet").write_bytes(parquet_of(i, 1))
        os.utime(path, (10**9, 10**9))
    filesystem = Watched()
    assert numbers(tamis.scan(tmp_path, filesystem=filesystem)) == list(range(300))
    assert len(filesystem.reads) == 300
