"""The work of zonemaps grows no faster than their columns, or than the scans of a source."""

import shutil
import time

import lance
import pyarrow as pa
import pytest
import tamis
import tamis.lance
from caps import instructions, needs_valgrind, save
from helpers import read
from tamis import _core
from tamis._source import open_for_scans

pytestmark = pytest.mark.slow


@needs_valgrind
@pytest.mark.parametrize("is_nested", [False, True])
def test_work_is_linear_in_the_columns(tmp_path, is_nested):
    def costs(width):
        path, table = tmp_path / f"{width}", pa.table({f"c{i}": range(40) for i in range(width)})
        names = [f"s.{name}" if is_nested else name for name in table.column_names]
        table = pa.table({"s": table.to_struct_array()}) if is_nested else table
        lance.write_dataset(table, path, max_rows_per_file=20)
        tamis.store_zonemap(path, names[::-1], "all", rows_per_zone=2, layout="segments")
        columns = [word for name in names for word in ("--column", name)]
        where = " AND ".join(f"{name} >= 4" for name in names)
        return [
            instructions("zonemap", "build", path, "--name=all", "--rows-per-zone=2", *columns),
            instructions("scan", path, "--where", where, "--count", "--threads=1"),
        ]

    for narrow, wide in zip(costs(100), costs(800), strict=True):
        assert wide < 10 * narrow


def numbers(start):
    return pa.record_batch({"k": range(start, start + 10)})


def write_folder(path, start=0):
    (path / "b").mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(["a", "b/a", "c"]):
        save(path / name, numbers(start + 10 * number))


def write_lance(path, start=0):
    shutil.rmtree(path, ignore_errors=True)
    return lance.write_dataset(
        pa.table({"k": range(start, start + 30)}), path, max_rows_per_file=10
    )


def skipped(source):
    scan = tamis.scan(source, "k = 25")
    assert scan.count() == 1
    return scan.stats["rows_skipped"]


@pytest.mark.parametrize("write", [write_folder, write_lance])
def test_an_open_source_loads_a_zonemap_once_and_sees_changes(tmp_path, write):
    write(path := tmp_path / "d")
    source = open_for_scans(path, None, True)
    assert skipped(source) == 0
    tamis.store_zonemap(path, "k", layout="segments")
    assert skipped(source) == 20
    for segment in path.glob("_tamis/zonemaps/*.segment"):
        segment.unlink()
    assert skipped(source) == 20
    tamis.store_zonemap(path, "k", rows_per_zone=5)
    assert skipped(source) == 25
    tamis.drop_zonemap(path)
    assert skipped(source) == 0


def test_an_open_source_loads_a_lance_index_once(tmp_path):
    tamis.lance.create_index(write_lance(tmp_path), "k")
    source = open_for_scans(tmp_path, None, True)
    assert skipped(source) == 20
    shutil.rmtree(tmp_path / "_indices")
    assert skipped(source) == 20


@pytest.fixture
def opened(monkeypatch):
    """The paths that the library is asked to open."""
    paths, open_source = [], _core.open_source
    monkeypatch.setattr(
        _core, "open_source", lambda path, *rest: paths.append(path) or open_source(path, *rest)
    )
    return paths


def let_settle(path):
    """Until a further write would change the files' times."""
    states = [tamis._files.state_of(file) for file in [path, *path.rglob("*")]]
    while not all(map(tamis._files.is_settled, states)):
        time.sleep(0.01)


def first_rows(source, **options):
    scans = (tamis.scan(source, fragments=[i], **options) for i in range(3))
    return [read(scan)["k"][0].as_py() for scan in scans]


@pytest.mark.parametrize("kind", ["folder", "path", "tag", "handle", "version"])
def test_a_scan_for_each_fragment_opens_the_source_once(tmp_path, opened, kind):
    dataset = (write_folder if kind == "folder" else write_lance)(tmp_path)
    if kind == "tag":
        dataset.tags.create("v", 1)
    if kind == "version":
        dataset.delete("k = 0")
    let_settle(tmp_path)
    source = dataset if kind in ("handle", "version") else tmp_path
    version = {"tag": "v", "version": 1}.get(kind)
    assert (first_rows(source, version=version), len(opened)) == ([0, 10, 20], 1)


@pytest.mark.parametrize(
    ("write", "change", "expected"),
    [
        (write_folder, lambda path: write_folder(path, 100), [100, 110, 120]),
        (write_folder, lambda path: save(path / "c", numbers(70)), [0, 10, 70]),
        (write_folder, lambda path: save(path / "b/0", numbers(70)), [0, 70, 10]),
        (write_lance, lambda path: write_lance(path, 100), [100, 110, 120]),
        (write_lance, lambda path: lance.dataset(path).delete("k = 10"), [0, 11, 20]),
    ],
)
def test_a_scan_of_a_fragment_is_never_stale(tmp_path, write, change, expected):
    write(path := tmp_path / "d")
    tamis.store_zonemap(path, "k")
    let_settle(path)
    assert first_rows(path, where="k < 1000") == [0, 10, 20]
    change(path)
    assert tamis.scan(path, f"k = {expected[2]}", fragments=[2]).count() == 1
    assert first_rows(path) == expected


def test_a_moved_tag_and_another_directory_are_seen(tmp_path, monkeypatch):
    dataset = write_lance(tmp_path / "one/d")
    dataset.tags.create("v", 1)
    dataset.delete("k = 0")
    write_lance(tmp_path / "two/d", 100).tags.create("v", 1)
    let_settle(tmp_path)
    monkeypatch.chdir(tmp_path / "one")
    assert first_rows("d", version="v") == [0, 10, 20]
    dataset.tags.update("v", 2)
    assert first_rows("d", version="v") == [1, 10, 20]
    monkeypatch.chdir(tmp_path / "two")
    assert first_rows("d", version="v") == [100, 110, 120]


@pytest.mark.parametrize("kind", ["path", "handle", "descriptor"])
def test_a_new_scan_reads_files_that_were_restored(tmp_path, kind):
    dataset = write_lance(tmp_path)
    dataset.delete("k = 10")
    let_settle(tmp_path)
    descriptor = tamis.plan(tmp_path)
    start = {
        "path": lambda: tamis.scan(tmp_path, fragments=[1]),
        "handle": lambda: tamis.scan(dataset, fragments=[1]),
        "descriptor": lambda: tamis.run(descriptor, descriptor.splits.index([1])),
    }[kind]
    for folder in "data", "_deletions":
        assert read(start())["k"].to_pylist() == list(range(11, 20))
        for file in (tmp_path / folder).iterdir():
            file.write_bytes(file.read_bytes())
    assert read(start())["k"].to_pylist() == list(range(11, 20))
