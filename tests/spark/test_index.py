"""Zonemaps that a cluster builds are those of a local build."""

import errno
import os

import lance
import pyarrow as pa
import pytest
import tamis
from lance.file import LanceFileReader
from pyspark import TaskContext
from tamis.spark import _index, create_index

ROWS, FRAGMENTS, ZONE = 1500, 5, 128
TABLE = pa.table(
    {
        "n": [None if i % 97 == 0 else i for i in range(ROWS)],
        "s": [f"{i * 7 % 1000:03}" for i in range(ROWS)],
        "list": [[i] for i in range(ROWS)],
    }
)
PLACE = [("fragment_id", "ascending"), ("zone_start", "ascending")]

layouts = pytest.mark.parametrize("layout", ["consolidated", "segments"])
targets = pytest.mark.parametrize("target", ["tamis", "lance"])


@pytest.fixture
def path(tmp_path):
    lance.write_dataset(TABLE, tmp_path / "data", max_rows_per_file=ROWS // FRAGMENTS)
    return tmp_path / "data"


def zones(zonemap, column="n"):
    return pa.table(zonemap.zones(column)).sort_by(PLACE)


def lance_segments(path):
    (index,) = lance.dataset(path).describe_indices()
    files = [path / "_indices" / segment.uuid / "zonemap.lance" for segment in index.segments]
    return [LanceFileReader(str(file)).read_all().to_table() for file in files]


def stored_files(path):
    return {file: file.read_bytes() for file in path.glob("_*/**/*") if file.is_file()}


def after_each_task(monkeypatch, action):
    """Calls action(fragments) on the executor, when a task has done all its work."""

    class Build(_index._Build):
        def run_task(self, fragments, finish):
            result = super().run_task(fragments, finish)
            action(fragments)
            return result

    monkeypatch.setattr(_index, "_Build", Build)


@layouts
@targets
@pytest.mark.parametrize("fails_once", [False, True])
def test_the_zones_of_a_local_build(spark, path, monkeypatch, layout, target, fails_once):
    log = path.parent / "attempts"

    def attempt(fragments):
        number = TaskContext.get().attemptNumber()
        with log.open("a") as file:
            print(number, file=file)
        if fails_once and 2 in fragments and number == 0:
            raise OSError("the result was lost")

    after_each_task(monkeypatch, attempt)
    create_index(spark, path, "n", rows_per_zone=ZONE, layout=layout, target=target, tasks=3)
    assert sorted(log.read_text().split()) == ["0"] * 3 + ["1"] * fails_once

    if target == "tamis":
        assert zones(tamis.load_zonemap(path, "n")) == zones(tamis.build_zonemap(path, "n", ZONE))
        assert pa.table(tamis.list_zonemaps(path))["layout"].to_pylist() == [layout]
        files = [
            file for file in path.glob("_tamis/**/*") if file.is_file() and file.stat().st_size
        ]
        assert len(files) == (4 if layout == "segments" else 1)
    else:
        dataset, segments = lance.dataset(path), lance_segments(path)
        assert (dataset.version, len(segments)) == (2, 3 if layout == "segments" else 1)
        assert "ScalarIndexQuery" in dataset.scanner(filter="n = 700").explain_plan()
        assert dataset.to_table(["n"], filter="n = 700")["n"].to_pylist() == [700]
        tamis.lance.create_index(path, "n", rows_per_zone=ZONE)
        assert [pa.concat_tables(segments).sort_by(PLACE)] == lance_segments(path)
    assert tamis.scan(path, "n = 700").count() == 1


@layouts
@targets
def test_a_failed_task_names_its_fragment_and_commits_nothing(spark, path, layout, target):
    tamis.store_zonemap(path, "s", name="kept")
    before = stored_files(path)
    (file,) = lance.dataset(path).get_fragment(3).data_files()
    (path / "data" / file.path).unlink()

    with pytest.raises(tamis.Error, match=f"^cannot index fragment 3: .*{file.path}") as failure:
        create_index(spark, path, "n", "kept", layout=layout, target=target, tasks=2)
    assert failure.value.errno == errno.ENOENT
    assert stored_files(path) == before


def test_a_failed_task_keeps_its_reason_whatever_its_path(spark, tmp_path):
    folder = tmp_path / 'tamis.Error: cannot index "é" [errno 2]'
    lance.write_dataset(TABLE, folder)
    (file,) = (folder / "data").iterdir()
    file.write_bytes(file.read_bytes()[:-9])

    with pytest.raises(tamis.Error) as failure:
        create_index(spark, folder, "n")
    assert str(failure.value).startswith(f"cannot index fragment 0: {file}: ")
    assert (failure.value.errno, failure.value.reason) == (errno.EINVAL, "CORRUPT_DATA")


def test_a_task_that_dies_names_its_fragments(spark, path, monkeypatch):
    after_each_task(monkeypatch, lambda fragments: 4 in fragments and os._exit(1))
    with pytest.raises(tamis.Error, match=r"^cannot index fragments 2 to 4: "):
        create_index(spark, path, "n", tasks=2)
    assert not pa.table(tamis.list_zonemaps(path))


@layouts
@targets
def test_the_driver_checks_coverage(spark, path, monkeypatch, layout, target):
    def run_here(spark, build, _, finish):
        return [build.run_task(share, finish) for share in ([0, 1], [3, 4])]

    monkeypatch.setattr(_index, "_run_tasks", run_here)
    with pytest.raises(tamis.Error, match="fragment 2"):
        create_index(spark, path, "n", layout=layout, target=target)
    assert not pa.table(tamis.list_zonemaps(path))
    assert lance.dataset(path).version == 1


def test_files_by_a_relative_path(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("files")
    for i, rows in enumerate([TABLE[:700], TABLE[:0], TABLE[700:]]):
        with pa.ipc.new_file(f"files/{i}.arrow", TABLE.schema) as writer:
            writer.write(rows)

    create_index(spark, "files", ["n", "s"], rows_per_zone=ZONE, layout="segments", index="zones")
    built, local = (
        tamis.load_zonemap("files", index="zones"),
        tamis.build_zonemap("files", ["n", "s"], ZONE),
    )
    assert [zones(built, name) for name in "ns"] == [zones(local, name) for name in "ns"]


@targets
def test_a_tag_in_a_branch(spark, path, target):
    branch = lance.dataset(path).create_branch("side")
    branch = lance.write_dataset(TABLE[:10], branch, mode="append")
    branch.tags.create("tip", ("side", branch.version))
    lance.write_dataset(TABLE[500:520], path, mode="append")

    create_index(spark, path, "n", version="tip", target=target, tasks=2)
    if target == "tamis":
        built = zones(tamis.load_zonemap(path, version="tip"))
    else:
        (built,) = lance_segments(path / "tree/side")
    assert built["max"].to_pylist() == [299, 599, 899, 1199, 1499, 9]


def test_a_dataset_without_rows(spark, tmp_path):
    lance.write_dataset(TABLE[:0], tmp_path)
    create_index(spark, tmp_path, "n", layout="segments")
    assert zones(tamis.load_zonemap(tmp_path, "n")).num_rows == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"column": "m"}, "column.* 'm'"),
        ({"column": "list"}, "list"),
        ({"layout": "flat"}, "the layout is 'flat'"),
        ({"target": "hudi"}, "the target is 'hudi'"),
        ({"tasks": 0}, "tasks must be at least 1"),
        ({"column": ["n", "s"], "target": "lance"}, "one column, not 2"),
        ({"index": "/zones", "target": "lance"}, "takes no `index`"),
    ],
)
def test_wrong_arguments_start_no_task(spark, path, monkeypatch, arguments, message):
    monkeypatch.delattr(_index, "_run_tasks")
    with pytest.raises(tamis.Error, match=message):
        create_index(spark, path, **{"column": "n"} | arguments)
