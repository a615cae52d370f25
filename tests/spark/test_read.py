"""Reads equal Spark's own of the same rows in Parquet."""

import math
import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import reduce
from pathlib import Path

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from pyspark.errors import PySparkException
from pyspark.sql import functions as f
from tamis.spark._source import TamisSource

ROWS = 90
NOON = datetime(2024, 2, 29, 12)
POINT = pa.struct({"lat": pa.float64(), "name": pa.string(), "lon": pa.float64()})


def cycle(kind, *values):
    return pa.array([(*values, None)[i % (len(values) + 1)] for i in range(ROWS)], kind)


TABLE = pa.table(
    {
        "id": range(ROWS),
        "small": cycle(pa.int8(), -128, 0, 3, 127),
        "flag": cycle(pa.bool_(), True, False),
        "f": cycle(pa.float32(), 0.1, -0.0, 0.0, math.nan, math.inf, -2.5),
        "d": cycle(pa.float64(), 0.1, 1e300, math.nan, -math.inf),
        "price": cycle(pa.decimal128(9, 2), Decimal("19.90"), Decimal("-0.05"), 100),
        "wide": cycle(pa.decimal128(38, 0), 10**35, 10**35 + 1),
        "s": cycle(pa.string(), "D'Arcy", "", "50%", "a\\b", "é", "a\0b", "\ufffd", "Oslo"),
        'odd "name`': cycle(pa.int32(), 1, 2),
        "bytes": cycle(pa.binary(), b"\0\xff", b"", b"a"),
        "day": cycle(pa.date32(), NOON.date(), date(1969, 12, 31), date(1582, 10, 10)),
        "at": cycle(pa.timestamp("us", "UTC"), NOON, NOON + timedelta(microseconds=1)),
        "local": cycle(pa.timestamp("us"), NOON, NOON - timedelta(hours=3)),
        "geo": cycle(
            pa.struct({"zip": pa.string(), "pos": POINT}),
            {"zip": "0150", "pos": {"lat": 59.9, "name": "Oslo", "lon": 10.7}},
            {"zip": None, "pos": {"lat": 46.9, "name": None, "lon": 7.4}},
            {"zip": "8010", "pos": None},
        ),
        "stops": cycle(pa.list_(POINT), [{"lat": 1, "name": "a", "lon": 2}, None], []),
        "vector": cycle(pa.list_(pa.float32(), 3), [0.5, 1, 2], [3, -4, 5]),
    }
)

PUSHED = [
    "id >= 40 AND id < 43",
    "small IN (3, -128, NULL)",
    "small NOT IN (3, 0)",
    "NOT small <=> 3",
    "flag = false",
    "f = 0.1F",
    "f = 0F",
    "f > 1F",
    "d = double('NaN')",
    "d > double('-Infinity') AND d <= 1e300",
    "price <= 19.9",
    "s IN ('D\\'Arcy', 'a\\\\b', 'a\\u0000b')",
    "s > 'z'",
    "s LIKE 'O%' AND s LIKE '%o'",
    "contains(s, '%')",
    '`odd "name``` = 2',
    "bytes = X'00ff'",
    "day < DATE '2024-02-29'",
    "at > TIMESTAMP '2024-02-29 17:45:00'",
    "local = TIMESTAMP_NTZ '2024-02-29 09:00:00'",
    "geo.pos.lat < 50",
    "geo.pos IS NULL",
    "vector IS NULL",
]
LEFT_TO_SPARK = [
    "id < 3 OR small = 3",
    "id % 7 = 0 AND id > 50",
    f"wide = {10**35 + 1}",
    "day = DATE '1582-10-10'",
    "day < DATE '+10000-01-01'",
    "s = CAST(X'ff' AS STRING)",
    "s COLLATE UTF8_LCASE = 'oslo'",
]


def write_lance(path, table=TABLE, fragments=3):
    lance.write_dataset(
        table, path, max_rows_per_file=len(table) // fragments, data_storage_version="2.2"
    )
    return path


def write_ipc(path, table):
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write(table)
    return path


def as_parquet(spark, folder, table):
    pq.write_table(table, folder / "rows.parquet", store_schema=False)
    return spark.read.parquet(str(folder / "rows.parquet"))


def load(spark, path, **options):
    return spark.read.format("tamis").options(**options).load(str(path))


def rows(frame):
    """As text, in which a NaN equals itself and -0 is not 0."""
    return sorted(map(repr, frame.collect()))


def assert_same(ours, theirs):
    assert ours.dtypes == theirs.dtypes
    assert rows(ours) == rows(theirs) != []


def plan_of(frame):
    return frame._jdf.queryExecution().sparkPlan().toString()


def passing(frame, filters):
    """One query, with a scan for each filter."""
    scans = (frame.where(text).select(f.lit(text).alias("filter"), "id") for text in filters)
    return reduce(lambda a, b: a.union(b), scans)


def passing_at_once(frame, filters):
    """The rows of passing(), from one scan."""
    texts = f.array_compact(f.array(*(f.when(f.expr(text), text) for text in filters)))
    return frame.select(f.explode(texts).alias("filter"), "id")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = write_lance(tmp_path_factory.mktemp("read") / "data")
    tamis.store_zonemap(path, "id")
    return path


@pytest.fixture(scope="module")
def ours(spark, path):
    return load(spark, path)


@pytest.fixture(scope="module")
def theirs(spark, path):
    # Parquet's own pushdown loses the rows of NaN and of ancient dates.
    spark.conf.set("spark.sql.parquet.filterPushdown", False)
    return as_parquet(spark, path.parent, TABLE)


def test_all_rows_on_two_executors(spark, ours, theirs):
    assert_same(ours, theirs)
    assert ours.schema["vector"].metadata == {"arrow.fixed-size-list.size": 3}
    assert ours.count() == ROWS
    executors = spark._jsc.sc().statusTracker().getExecutorInfos()
    assert len(executors) == 2 + 1  # with the driver


def test_a_partitioned_parquet_folder_has_a_task_for_each_row_group(spark, tmp_path):
    for year, names in (2023, ["id"]), (2024, ["n", "id"]):
        (tmp_path / f"year={year}").mkdir()
        table = pa.table({name: range(300) for name in names})
        pq.write_table(table, tmp_path / f"year={year}/0.parquet", row_group_size=100)
    ours = load(spark, tmp_path)
    theirs = spark.read.option("mergeSchema", True).parquet(str(tmp_path))
    assert_same(ours, theirs)
    where = "year = 2024 AND id >= 150"
    assert_same(ours.where(where), theirs.where(where))
    assert ours.where(where).rdd.getNumPartitions() == 2


def test_filters(spark, theirs, tmp_path):
    ours = load(spark, write_lance(tmp_path, fragments=1))
    pushed, left = passing(ours, PUSHED), passing(ours, LEFT_TO_SPARK)
    assert_same(pushed, passing_at_once(theirs, PUSHED))
    assert_same(left, passing_at_once(theirs, LEFT_TO_SPARK))
    assert "- Filter " not in plan_of(pushed)
    assert plan_of(left).count("- Filter ") == len(LEFT_TO_SPARK)


def test_zonemaps_prune_tasks(ours):
    assert ours.where("id >= 30").rdd.getNumPartitions() == 2
    assert ours.where("id > 1000").collect() == []


def test_a_filter_stays_in_its_own_query(ours, theirs):
    def joined(frame):
        low, high = frame.where("id < 50").select("id"), frame.where("id > 40").select("id", "s")
        return low.join(high, "id").union(frame.select("id", "s"))

    assert ours.where("id < 5").count() == 5
    assert_same(joined(ours), joined(theirs))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda n: ours.where(f"id < {n}").count(), [7, 20])) == [7, 20]


def test_spark_prunes_columns_and_structs(ours, theirs):
    def query(frame):
        return frame.select("geo.pos.lon", "stops.name", "vector", "geo.pos.lat")

    pruned = query(ours)
    assert_same(pruned, query(theirs))
    scan = pruned._jdf.queryExecution().sparkPlan().collectLeaves().head()
    assert scan.schema().catalogString() == (
        "struct<geo:struct<pos:struct<lat:double,lon:double>>,"
        "stops:array<struct<name:string>>,vector:array<float>>"
    )


def test_the_options_columns_and_where(spark, path, theirs):
    columns, where = "vector, geo.pos.lon, geo.zip, id", "small = 3 OR flag -- a comment"
    ours = load(spark, path, columns=columns, where=where, batchSize=7)
    schema = "vector array<float>, geo struct<pos: struct<lon: double>, zip: string>, id long"
    expected = spark.read.schema(f"{schema}, small byte, flag boolean").parquet(
        *theirs.inputFiles()
    )
    assert_same(ours.where("id > 9"), expected.where(where).where("id > 9").drop("small", "flag"))


def test_a_schema_of_the_users(spark, path, theirs):
    schema = "geo struct<pos: struct<lon: double, lat: double>>, small long"
    ours = spark.read.format("tamis").schema(schema).load(str(path))
    expected = spark.read.schema(schema).parquet(*theirs.inputFiles())
    assert_same(ours.where("small < 300"), expected.where("small < 300"))


def test_layouts_that_spark_lacks(spark, tmp_path):
    words = cycle(pa.string(), "ash", "ash", "a name of over twelve bytes")
    lists = cycle(pa.list_(pa.string()), ["a", None], [])
    spans = cycle(pa.duration("s"), 1, 90)
    plain_and_stored = {
        "id": (TABLE["id"], TABLE["id"]),
        "view": (words, words.cast(pa.string_view())),
        "large": (words, words.cast(pa.large_string())),
        "codes": (words, words.dictionary_encode()),
        "runs": (words, pa.compute.run_end_encode(words)),
        "lists": (lists, lists.cast(pa.large_list(pa.large_string()))),
        "map": [
            cycle(pa.map_(kind, pa.int32()), [("a", 1)], []) for kind in ("string", "large_string")
        ],
        "fixed": [cycle(kind, b"ab", b"cd") for kind in (pa.binary(), pa.binary(2))],
        "unsigned": [cycle(kind, 0, 2**32 - 1) for kind in (pa.int64(), pa.uint32())],
        "half": [cycle(pa.float32(), 0.5, 2).cast(kind) for kind in (pa.float32(), pa.float16())],
        "at": [cycle(pa.timestamp(unit, "UTC"), NOON.replace(tzinfo=UTC)) for unit in ("us", "ns")],
        "span": (spans.cast(pa.int64()), spans),
    }
    plain, stored = (
        pa.table({name: pair[side] for name, pair in plain_and_stored.items()}) for side in (0, 1)
    )
    ours = load(spark, write_ipc(tmp_path / "rows.arrow", stored), batchSize=32)
    theirs = as_parquet(spark, tmp_path, plain).withColumn(
        "span", f.expr("span * INTERVAL 1 SECOND")
    )
    assert_same(ours, theirs)
    filters = ["runs = 'ash' AND codes < 'b'", "half > 0.5001F", "span > INTERVAL 1 MINUTE"]
    assert_same(passing(ours, filters), passing_at_once(theirs, filters))


def test_filters_see_times_rounded_down(spark, tmp_path):
    nanoseconds = [-1001, -1000, -1, 0, 1, 999, 1000, 1999, 2000]
    milliseconds = [value * 86_400 for value in nanoseconds]
    stored = {
        "at": cycle(pa.timestamp("ns", "UTC"), *nanoseconds),
        "day": cycle(pa.int64(), *milliseconds).view(pa.date64()),
    }
    floored = {
        "at": cycle(pa.timestamp("us", "UTC"), *(value // 1000 for value in nanoseconds)),
        "day": cycle(pa.date32(), *(value // 86_400_000 for value in milliseconds)),
    }
    ours = load(spark, write_ipc(tmp_path / "rows.arrow", pa.table(stored | {"id": TABLE["id"]})))
    theirs = as_parquet(spark, tmp_path, pa.table(floored | {"id": TABLE["id"]}))
    zero, one = "timestamp_micros(0)", "timestamp_micros(1)"
    filters = [f"at {operator} {zero}" for operator in ("=", "<", "<=", ">", ">=")]
    filters += [f"NOT at <=> {zero}", f"at NOT IN ({zero}, {one})", "day = DATE '1970-01-01'"]
    pushed = passing(ours, filters)
    assert_same(pushed, passing_at_once(theirs, filters))
    assert "- Filter " not in plan_of(pushed)


def test_a_frame_keeps_its_dataset(spark, tmp_path):
    ids = TABLE.select(["id"])
    frame = load(spark, write_lance(tmp_path / "data", ids, fragments=1))
    shutil.rmtree(tmp_path / "data")
    tamis.store_zonemap(write_lance(tmp_path / "data", ids[:3], fragments=1), "id")
    with pytest.raises(PySparkException, match="has been replaced"):
        frame.where("id = 50").count()


@pytest.mark.parametrize("is_lance", [True, False])
def test_a_task_is_sent_only_its_split(tmp_path, is_lance):
    def bytes_of_last_task(path, splits):
        path.mkdir()
        ids = TABLE.select(["id"])[:splits]
        if is_lance:
            write_lance(path, ids, splits)
        else:
            for i in range(splits):
                write_ipc(path / f"{i:02}.arrow", ids[i : i + 1])
        # The steps of Spark's workers, in their order.
        source = pickle.loads(pickle.dumps(TamisSource({"path": str(path)})))
        reader = source.reader(source.schema())
        sent = pickle.dumps((source, reader)), pickle.dumps(reader.partitions()[-1])
        batches = pickle.loads(sent[0])[1].read(pickle.loads(sent[1]))
        assert pa.Table.from_batches(batches) == ids[-1:]
        return sum(map(len, sent))

    assert bytes_of_last_task(tmp_path / "a", 2) == bytes_of_last_task(tmp_path / "b", 60)


def test_a_frame_keeps_its_version(spark, tmp_path):
    path = write_lance(tmp_path, TABLE.select(["id"]), fragments=1)
    first = load(spark, path)
    lance.write_dataset(TABLE.select(["id"]), path, mode="append").delete("id < 10")
    assert first.where("id < 20").count() == 20
    assert load(spark, path, version=2).where("id < 20").count() == 40


def test_a_frame_keeps_its_files(spark, tmp_path):
    ids = TABLE.select(["id"])
    write_ipc(tmp_path / "b.arrow", ids[:10])
    frame = load(spark, tmp_path)
    write_ipc(tmp_path / "c.arrow", ids[10:])
    assert frame.where("id > 4").count() == 5

    write_ipc(tmp_path / "b.arrow", ids[:3])
    tamis.store_zonemap(tmp_path, "id")
    with pytest.raises(PySparkException, match=r"b\.arrow.* changed"):
        frame.where("id = 4").count()


def test_a_second_session_and_a_view(spark, path):
    session = spark.newSession()
    tamis.spark.register(session)
    session.sql(f"CREATE TEMPORARY VIEW rows USING tamis OPTIONS (path '{path}')")
    query = "SELECT id FROM rows WHERE id = 7"
    assert "PushedFilters: [IsNotNull(id), EqualTo(id,7)]" in plan_of(session.sql(query))
    session.conf.set("spark.sql.python.filterPushdown.enabled", False)
    assert "PushedFilters: []" in plan_of(session.sql(query))
    assert rows(session.sql(query)) == ["Row(id=7)"]


def test_without_the_planner_spark_filters(spark, path, monkeypatch):
    class Unplanned(TamisSource):
        @classmethod
        def name(cls):
            return "unplanned"

    monkeypatch.setattr(spark, "version", "4.30.0")
    monkeypatch.setattr("tamis.spark._register.TamisSource", Unplanned)
    with pytest.warns(RuntimeWarning, match=r"neither filters nor columns.* 4\.30\.0"):
        tamis.spark.register(spark)

    spark.conf.set("spark.sql.python.filterPushdown.enabled", True)
    try:
        frame = spark.read.format("unplanned").option("where", "id < 20").load(str(path))
        assert (frame.where("id < 5").count(), frame.count()) == (5, 20)
    finally:
        spark.conf.unset("spark.sql.python.filterPushdown.enabled")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colums": "id"}, "there is no option 'colums'"),
        ({"columns": "idd"}, "'idd'"),
        ({"batchSize": "0"}, "batchSize must be a number from 1"),
        ({"where": "id / 3 > 2"}, "UNSUPPORTED_FILTER"),
        ({"version": "9"}, "version 9"),
    ],
)
def test_wrong_options(path, options, message):
    with pytest.raises(tamis.Error, match=message):
        TamisSource({"path": str(path)} | options)


def test_the_docs(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/spark.md").read_text()
    examples = re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert {kind for kind, _ in examples} == {"python"}
    exec("\n".join(code for _, code in examples), {})
