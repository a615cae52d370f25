"""What a run checks before its first row, and what it keeps for the runs of other splits."""

import ctypes
import errno
import json
import multiprocessing
import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import lance
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from helpers import read

DAY = 86_400_000


def numbers(start, stop):
    return pa.table({"id": range(start, stop)})


def write_lance(path, table, rows=10):
    lance.write_dataset(table, path, max_rows_per_file=rows, data_storage_version="2.2")
    return path


def write_old_lance(path, table, rows=10):
    lance.write_dataset(table, path, max_rows_per_file=rows, data_storage_version="2.0")
    return path


def write_file(path, table, rows=10, new=pa.ipc.new_file):
    with new(path, table.schema) as writer:
        writer.write_table(table, rows)
    return path


def write_stream(path, table, rows=10):
    return write_file(path, table, rows, pa.ipc.new_stream)


def write_folder(path, table, rows=10):
    path.mkdir()
    for start in range(0, len(table), rows):
        write_file(path / f"{start:04}.arrow", table.slice(start, rows))
    return path


each_source = pytest.mark.parametrize(
    "write", [write_lance, write_old_lance, write_file, write_stream, write_folder]
)
each_split_source = pytest.mark.parametrize("write", [write_lance, write_folder])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def edited(descriptor, **fields):
    return json.dumps(json.loads(descriptor.to_json()) | fields)


def read_as(descriptor, kind, **metadata):
    field = {"name": "x", "type": kind, "metadata": metadata}
    return edited(descriptor, projectedReadSchemaJson={"type": "struct", "fields": [field]})


def assert_stale(descriptor, split=None):
    with pytest.raises(tamis.Error, match="plan it again") as caught:
        tamis.run(descriptor, split)
    assert caught.value.errno == errno.ESTALE


@pytest.mark.parametrize("ran_before", [False, True])
def test_a_dataset_made_anew_is_stale(path, ran_before):
    planned = tamis.plan(write_lance(path, numbers(0, 30)), "id >= 0")
    forms = [planned, planned.to_json(), planned.extract_split(1)]
    for descriptor in forms if ran_before else []:
        assert read(tamis.run(descriptor, 1)) == numbers(10, 20)
    shutil.rmtree(path)
    with pytest.raises(tamis.Error) as caught:
        tamis.run(planned)
    assert caught.value.errno == errno.ENOENT

    write_lance(path, numbers(100, 130))
    for descriptor in forms:
        assert_stale(descriptor, 1)
    assert_stale(edited(planned, splits=[]))
    assert read(tamis.run(tamis.plan(path).to_json())) == numbers(100, 130)
    assert_stale(planned.to_json())


def test_a_descriptor_without_the_pin_reads_what_is_there(path):
    text = edited(tamis.plan(write_lance(path, numbers(0, 30))), datasetIdentity=None)
    assert read(tamis.run(text)) == numbers(0, 30)
    shutil.rmtree(path)
    write_lance(path, numbers(100, 130))
    assert read(tamis.run(text)) == numbers(100, 130)


def test_a_copy_is_the_same_dataset_until_their_histories_part(path, tmp_path):
    copy = shutil.copytree(write_lance(path, numbers(0, 30)), tmp_path / "copy")
    lance.dataset(path).delete("id < 5")
    lance.dataset(copy).delete("id >= 25")
    (tmp_path / "mount").symlink_to(copy)
    for place in [copy, tmp_path / "mount"]:
        shared = edited(tamis.plan(path, version=1), datasetUri=str(place))
        assert read(tamis.run(shared)) == numbers(0, 30)
        assert_stale(edited(tamis.plan(path), datasetUri=str(place)))


def test_a_version_that_was_cleaned_up_is_gone(path):
    descriptor = tamis.plan(write_lance(path, numbers(0, 30)))
    assert tamis.run(descriptor).count() == 30
    dataset = lance.dataset(path)
    dataset.delete("id = 1")
    dataset.cleanup_old_versions(retain_versions=1)
    with pytest.raises(tamis.Error, match="no version 1"):
        tamis.run(descriptor)


def test_a_relative_path_follows_the_working_directory(tmp_path, monkeypatch):
    for start in [0, 100]:
        monkeypatch.chdir(write_lance(tmp_path / f"{start}/t", numbers(start, start + 9)).parent)
        text = edited(tamis.plan("t"), datasetUri="t", datasetIdentity=None, scanId=None)
        assert read(tamis.run(text)) == numbers(start, start + 9)


@each_source
@pytest.mark.parametrize(
    ("stored", "output", "ticks"),
    [
        (pa.timestamp("ns", "UTC"), pa.timestamp("us", "UTC"), 1000),
        (pa.duration("ns"), pa.duration("us"), 1000),
        (pa.date64(), pa.date32(), DAY),
    ],
)
def test_times_are_rounded_down(path, write, stored, output, ticks):
    """lance-spark's accessors use Math.floorDiv(), which is Python's //."""
    values = [0, 1, -1, ticks - 1, ticks, -ticks, -ticks - 1, None, 2**56 + 7, -(2**56) - 7] * 2
    if ticks != DAY:
        values += [2**63 - 1, -(2**63)]
    column = pa.array(values, pa.int64()).view(stored)
    expected = pa.array([value and value // ticks for value in values], output)

    def nested(array):
        lists = pa.ListArray.from_arrays(range(len(array) + 1), array)
        return pa.table({"x": array, "s": pa.StructArray.from_arrays([lists], ["l"])})

    assert read(tamis.run(tamis.plan(write(path, nested(column))))) == nested(expected)


def array_of(element):
    return {"type": "array", "elementType": element}


VECTOR = {"arrow.fixed-size-list.size": 2}
UNFIT = [
    (pa.timestamp("s"), 1, 2**62, "timestamp_ntz", {}),
    (pa.timestamp("ms", "UTC"), 1, -(2**63), "timestamp", {}),
    (pa.duration("s"), 1, 2**63 - 1, "interval day to second", {}),
    (pa.date64(), DAY, DAY << 31, "date", {}),
    (pa.uint64(), 2**63 - 1, 2**63, "long", {}),
    (pa.list_(pa.uint64()), [1], [1, 2**64 - 1], array_of("long"), {}),
    (pa.list_(pa.float32()), [1, 2], [1, 2, 3], array_of("float"), VECTOR),
]


@each_source
@pytest.mark.parametrize(("kind", "fit", "unfit", "spark", "metadata"), UNFIT, ids=str)
def test_a_value_that_spark_lacks_falls_back_before_the_first_row(
    path, write, kind, fit, unfit, spark, metadata
):
    write(path, pa.table({"id": range(30), "x": pa.array([fit] * 29 + [unfit], kind)}))
    with pytest.raises(tamis.Fallback, match=r"^UNSUPPORTED_TYPE: .*column 'x.*, row 2?9: "):
        tamis.run(read_as(tamis.plan(path), spark, **metadata))
    assert len(read(tamis.run(read_as(tamis.plan(path, "id < 29"), spark, **metadata)))) == 29


@pytest.mark.parametrize("encode", [pc.dictionary_encode, pc.run_end_encode])
def test_an_encoded_value_that_spark_lacks(path, encode):
    column = encode(pa.array([1] * 29 + [2**62], pa.timestamp("s")))
    write_file(path, pa.table({"id": range(30), "x": column}))
    with pytest.raises(tamis.Fallback, match=r"^UNSUPPORTED_TYPE: .*row 29"):
        tamis.run(tamis.plan(path))
    expected = pa.array([10**6] * 29, pa.timestamp("us"))
    assert read(tamis.run(tamis.plan(path, "id < 29")))["x"] == pa.chunked_array([expected])


@each_source
def test_a_vector_in_bytes_of_another_length(path, write):
    field = pa.field("x", pa.binary(), metadata={"hudi_type": "VECTOR(2)"})
    schema = pa.schema([("id", pa.int64()), field])
    write(path, pa.table([range(30), [bytes(8)] * 29 + [bytes(12)]], schema=schema))
    with pytest.raises(tamis.Fallback, match=r"^UNSUPPORTED_TYPE: .*column 'x', row 2?9: "):
        tamis.run(tamis.plan(path, vectors="stored"))
    fitting = tamis.run(tamis.plan(path, "id < 29", vectors="stored"))
    assert read(fitting)["x"].to_pylist() == [[0, 0]] * 29


@each_split_source
def test_only_the_split_with_such_a_value_falls_back(path, write):
    times = pa.array([1] * 29 + [2**62], pa.timestamp("s"))
    descriptor = tamis.plan(write(path, pa.table({"x": times})))
    assert len(read(tamis.run(descriptor, 1))) == 10
    with pytest.raises(tamis.Fallback):
        tamis.run(descriptor, 2)


def test_damage_in_a_column_that_is_read_ahead_is_no_fallback(path):
    lists = pa.array([[1] * 77, [2]], pa.list_(pa.timestamp("s")))
    content = write_file(path, pa.table({"x": lists})).read_bytes()
    offsets = lists.offsets.buffers()[1].to_pybytes()
    path.write_bytes(content.replace(offsets, offsets[:4] + b"\xff" * 4 + offsets[8:]))
    with pytest.raises(tamis.Error, match="corrupt Arrow data") as caught:
        tamis.run(tamis.plan(path))
    assert caught.value.errno == errno.EINVAL


def test_each_file_of_a_folder_is_examined_before_the_first_row(path):
    write_folder(path, numbers(0, 30))
    first = tamis.plan(path, fragments=[0])
    write_file(path / "0020.arrow", pa.table({"id": ["a"]}))
    with pytest.raises(tamis.Error, match=r"0020\.arrow: the schema differs"):
        tamis.plan(path)

    # Another planner may not have looked.
    (last,) = json.loads(tamis.plan(path / "0020.arrow").to_json())["files"]
    files = [*json.loads(first.to_json())["files"], last | {"fragmentId": 2}]
    with pytest.raises(tamis.Error, match=r"0020\.arrow: the schema differs"):
        tamis.run(edited(first, files=files, splits=[{"fragmentIds": [0, 2]}]))


@each_split_source
def test_an_extracted_split_does_not_grow_with_the_plan(tmp_path, write):
    sizes = []
    for name, rows in [("a", 30), ("b", 400)]:
        whole = tamis.plan(write(tmp_path / name, numbers(0, rows)), "id <> 21", limit=500)
        part = pickle.loads(pickle.dumps(whole.extract_split(2)))
        assert (part.split_indexes, part.splits) == ([2], [[2]])
        assert read(tamis.run(part))["id"].to_pylist() == [20, *range(22, 30)]
        sizes.append(len(part.to_json()))
    assert sizes[0] == sizes[1]
    with pytest.raises(tamis.Error, match="no split 40"):
        whole.extract_split(40)


def runs_that_open(files, runs):
    """How many of the runs open any of the files, as the kernel tells."""
    libc, in_open, count = ctypes.CDLL(None), 0x20, 0
    with os.fdopen(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        for file in files:
            assert libc.inotify_add_watch(events.fileno(), os.fsencode(file), in_open) >= 0
        for _ in runs:
            count += bool(events.read(1 << 16))
    return count


FORMS = {
    "object": lambda descriptor, split: descriptor,
    "text": lambda descriptor, split: descriptor.to_json(),
    "extracted": lambda descriptor, split: descriptor.extract_split(split).to_json().encode(),
}


@each_split_source
@pytest.mark.parametrize("form", FORMS)
def test_only_the_first_split_reads_what_all_share(path, write, form):
    tamis.store_zonemap(write(path, numbers(0, 120)), "id", rows_per_zone=5)
    descriptor = tamis.plan(path, f"id NOT IN ({', '.join(map(str, range(0, 120, 10)))})")
    shared = [*path.rglob("*.manifest"), *path.rglob("*.zonemap")]

    def runs():
        for split in range(12):
            scan = tamis.run(FORMS[form](descriptor, split), split)
            assert read(scan) == numbers(10 * split + 1, 10 * split + 10)
            assert scan.stats["rows_accepted"] == 5
            yield

    assert runs_that_open(shared, runs()) == 1


def test_only_the_first_split_reads_an_index_of_lance(path):
    lance.dataset(write_lance(path, numbers(0, 60))).create_scalar_index("id", "ZONEMAP")
    descriptor = tamis.plan(path, "id >= 1")

    def runs():
        for split in range(1, 6):
            scan = tamis.run(descriptor, split)
            assert (scan.count(), scan.stats["rows_accepted"]) == (10, 10)
            yield

    assert runs_that_open([*path.rglob("*.manifest"), *path.rglob("zonemap.lance")], runs()) == 1


def test_one_text_is_parsed_once(path, monkeypatch):
    text, parsed = tamis.plan(write_lance(path, numbers(0, 50))).to_json(), []
    parse = tamis._core.Descriptor
    monkeypatch.setattr(tamis._core, "Descriptor", lambda text: parsed.append(text) or parse(text))
    assert sum(tamis.run(text, split).count() for split in range(5)) == 50
    assert len(parsed) == 1


@each_split_source
@pytest.mark.filterwarnings("ignore:lance is not fork-safe")
def test_threads_and_children_share_more_datasets_than_are_kept(tmp_path, write):
    texts = [tamis.plan(write(tmp_path / str(i), numbers(i, i + 40))).to_json() for i in range(3)]

    def check(turn):
        i, split = turn % 3, turn % 4
        assert read(tamis.run(texts[i], split)) == numbers(i + 10 * split, i + 10 * split + 10)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, range(200)))
    child = multiprocessing.get_context("fork").Process(target=lambda: [*map(check, range(12))])
    child.start()
    child.join()
    assert child.exitcode == 0
