"""Scans, filters and batches in other processes."""

import datetime as dt
import errno
import multiprocessing
import os
import pickle
import sys
import time

import fsspec
import lance
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
import tamis
from iceberg_tables import new_catalog
from marked import SHAPES, marked_table

TABLE = pa.table({"n": range(5000)})


def again(thing):
    return pickle.loads(pickle.dumps(thing))


def numbers(data):
    return pa.table(data)["n"].to_pylist()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, whose name must not be taken for a pattern."""
    path = tmp_path / "[a]"
    (path / "data").mkdir(parents=True)
    for part in 0, 1:
        pq.write_table(TABLE.slice(2500 * part, 2500), path / f"data/{part}.parquet")
    monkeypatch.chdir(path)
    return path


def test_a_new_process(folder):
    scan = tamis.scan("data", "n % 1000 = $rest", params={"rest": 7})
    small = tamis.Filter("n < 3", TABLE.schema)
    batch = tamis.Array(TABLE.to_batches()[0])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        batches = pool.apply(list, [scan])
        assert numbers(pa.record_batch(pool.apply(small.apply, [batch]))) == [0, 1, 2]
        (folder / "data").rename("gone")
        with pytest.raises(tamis.Error) as failure:
            pool.apply(list, [scan])
    assert numbers(pa.Table.from_batches(map(pa.record_batch, batches))) == [*range(7, 5000, 1000)]
    assert failure.value.errno == errno.ENOENT


@pytest.mark.parametrize(
    "source", ["data", b"data", "data/*.parquet", ["data/0.parquet", "data/1.parquet"]], ids=str
)
def test_relative_paths(folder, source):
    scan = tamis.scan(source, "n > 4997")
    os.chdir("/")
    assert numbers(again(again(scan))) == [4998, 4999]


@pytest.mark.parametrize("where", [pc.field("n") < 3, pl.col("n").sqrt() < 1.5])
def test_expressions(folder, where):
    assert numbers(again(tamis.scan("data", where))) == [0, 1, 2]


def test_options_that_are_read_once(folder):
    keys = [1, 2, 2600]
    scan = tamis.scan(
        "data",
        "n IN $few OR n IN $many",
        iter(["n"]),
        row_ranges=iter([(0, 2, 2500)]),
        params={"few": keys, "many": pa.array(range(2498, 5000))},
    )
    keys.clear()
    assert numbers(again(scan)) == [2, 2498, 2499]
    assert numbers(again(tamis.take("data", iter([1 << 32, 3]), iter(["n"])))) == [2500, 3]
    assert numbers(again(tamis.run(tamis.plan("data", "n % 2500 = 1"), 1))) == [2501]


def test_now_stays():
    before = time.time_ns() // 1000
    compiled = tamis.Filter("t <= now()", pa.schema({"t": pa.timestamp("us", "UTC")}))
    times = pa.array([before, time.time_ns() // 1000 + 1], pa.timestamp("us", "UTC"))
    batch = pa.record_batch({"t": times})
    time.sleep(1e-5)
    assert pa.array(again(compiled).mask(batch)).to_pylist() == [True, False]


def test_now_stays_in_a_scan(monkeypatch):
    table = pa.table({"t": [dt.datetime(2001, 1, 1), dt.datetime(2002, 1, 1)]})
    with monkeypatch.context() as clock:
        clock.setattr(time, "time_ns", lambda: 10**18)  # in September 2001
        scan = tamis.scan(table, "t < now()")
    assert again(scan).count() == 1


def test_the_options_of_a_filter():
    times = pa.array([0, 3600, 3600], pa.timestamp("s", "UTC"))
    batch = pa.record_batch({"t": times, "f": [2.0, float("nan"), 3.0], "n": [0, 1, 2]})
    options = {"columns": ["n"], "time_zone": "+02:00", "params": [1]}
    compiled = tamis.Filter("hour(t) = 3 AND f > ?", batch.schema, "ieee", **options)
    assert pa.record_batch(again(compiled).apply(batch)).to_pylist() == [{"n": 2}]
    assert pa.array(again(compiled.mask(batch))).to_pylist() == [False, False, True]


def test_data_in_memory_keeps_its_fragments():
    table, _ = marked_table(SHAPES, 60)
    batches = table.to_batches(25)
    scan = tamis.scan([batches[0].slice(0, 0), *batches], fragments=[2])
    assert pa.table(again(scan)).to_pylist() == batches[1].to_pylist()
    assert pa.schema(again(scan.schema)).equals(table.schema, check_metadata=True)


def test_slices_are_pickled_without_the_rest():
    assert len(pickle.dumps(tamis.scan(TABLE.to_batches(100)))) < 2 * TABLE.nbytes


def test_a_frame_is_pickled_as_it_was_scanned():
    frame = pd.DataFrame({"n": [1, 2]})
    scan = tamis.scan(frame)
    frame["n"] = [3, 4]
    assert numbers(again(scan)) == [1, 2]


def test_zonemaps(folder):
    for source, options in ("data", {}), (TABLE, {"identity": "v1"}):
        zonemap = tamis.build_zonemap(source, "n", 100, **options)
        copy = again(tamis.scan(source, "n = 7", zonemap=zonemap, statistics=False, **options))
        assert (copy.count(), copy.stats["rows_read"]) == (1, 100)


def test_file_systems(folder):
    below = pyarrow.fs.SubTreeFileSystem(str(folder / "data"), pyarrow.fs.LocalFileSystem())
    for path, filesystem in [
        ("1.parquet", below),
        ("1.parquet", tamis.Storage(below, max_requests=2)),
        (str(folder / "data/1.parquet"), fsspec.filesystem("file")),
    ]:
        assert numbers(again(tamis.scan(path, limit=1, filesystem=filesystem))) == [2500]


def test_datasets(folder):
    assert numbers(again(tamis.scan(ds.dataset(folder / "data"), "n < 2"))) == [0, 1]
    dataset = tamis.dataset("data", where="n < $n", params={"n": 9}).filter(pc.field("n") > 6)
    assert numbers(again(dataset).to_table()) == [7, 8]


def test_lance_stays_at_its_version(tmp_path):
    dataset = lance.write_dataset(TABLE, tmp_path)
    dataset.tags.create("best", 1)
    scans, tagged = (
        [tamis.scan(tmp_path), tamis.scan(dataset)],
        tamis.scan(tmp_path, version="best"),
    )
    table = tamis.dataset(tmp_path)
    dataset.delete("n > 9")
    assert [again(scan).count() for scan in [*scans, tagged]] == [5000] * 3
    assert again(table).count_rows() == 5000
    dataset.tags.update("best", 2)
    with pytest.raises(tamis.Error, match="pickled at version 1") as failure:
        again(tagged).count()
    assert failure.value.errno == errno.ESTALE


def test_iceberg_stays_at_its_snapshot(tmp_path):
    table = new_catalog(f"file://{tmp_path}").create_table("db.t", TABLE.schema)
    table.append(TABLE)
    scan = tamis.scan(table, "n < 2")
    table.append(TABLE)
    assert numbers(again(scan)) == [0, 1]


def test_what_cannot_be_pickled(folder, monkeypatch):
    reader, writer = os.pipe()
    with open(writer, "wb") as pipe, pa.ipc.new_stream(pipe, TABLE.schema):
        pass
    filtered = ds.dataset([ds.dataset("data")]).filter(pc.field("n") < 2)
    for source, words in [
        (TABLE.to_reader(), "RecordBatchReader cannot be pickled: a stream is read once"),
        (f"/dev/fd/{reader}", "only this process can read it"),
        (filtered, "a filter of its own"),
    ]:
        with pytest.raises(TypeError, match=words):
            pickle.dumps(tamis.scan(source))
    os.close(reader)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert again(tamis.scan("data")).count() == 5000
    with pytest.raises(TypeError, match="only with pyarrow"):
        pickle.dumps(tamis.Filter("n < 2", TABLE.schema))
