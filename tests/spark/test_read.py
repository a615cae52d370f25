"""Reads equal Spark's own of the same rows in Parquet."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from pathlib import Path

import lance
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from frames import (
    NOON,
    ROWS,
    TABLE,
    as_parquet,
    assert_same,
    cycle,
    load,
    passing,
    passing_at_once,
    plan_of,
    rows,
    setting,
    write_ipc,
    write_lance,
)
from pyspark.errors import PySparkException
from pyspark.sql import functions as f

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
    "id < 3 OR small = 3",
    "NOT (id < 80 AND (flag OR s = 'Oslo'))",
    "small > id",
    "year(day) = 1969",
    f"wide = {10**35 + 1}",
    "s = CAST(X'ff' AS STRING) OR s = '\ufffd'",
]
LEFT_TO_SPARK = [
    "id + 1 < 5",
    "f IN (0F, 0.1F)",
    "hour(at) = 17",
    "CAST(at AS DATE) = day",
    "id % 7 = 0 AND id > 50",
    "day = DATE '1582-10-10'",
    "day < DATE '+10000-01-01'",
    "s COLLATE UTF8_LCASE = 'oslo'",
]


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
    return as_parquet(spark, path.parent, TABLE)


def test_all_rows_on_two_executors(spark, ours, theirs):
    assert_same(ours, theirs)
    assert ours.schema["vector"].metadata == {"arrow.fixed-size-list.size": 3}
    assert ours.count() == ROWS
    executors = spark._jsc.sc().statusTracker().getExecutorInfos()
    assert len(executors) == 2 + 1  # with the driver


def test_a_partitioned_parquet_folder_is_split_by_row_groups(spark, tmp_path):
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
    schema = "geo struct<pos: struct<lon: double, lat: double>>, small long not null"
    ours = spark.read.format("tamis").schema(schema).load(str(path))
    expected = spark.read.schema(schema).parquet(*theirs.inputFiles())
    assert_same(ours.where("small < 300"), expected.where("small < 300"))
    assert_same(ours, expected)


def test_layouts_that_spark_lacks(spark, tmp_path):
    words = cycle(pa.string(), "ash", "ash", "a name of over twelve bytes")
    lists = cycle(pa.list_(pa.string()), ["a", None], [])
    spans = cycle(pa.duration("s"), 1, 90)
    places = pa.array([{"x": 0.5, "tags": [True]}, None, {"x": None, "tags": None}])
    codes = cycle(pa.uint8(), 2, 0, 1)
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
        "views": (lists, pa.array(lists.to_pylist(), pa.large_list_view(pa.string_view()))),
        "narrow": [cycle(kind(9, 2), 3, -4) for kind in (pa.decimal128, pa.decimal32)],
        "places": (places.take(codes), pa.DictionaryArray.from_arrays(codes, places)),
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


def test_a_task_is_sent_only_its_split(spark, tmp_path):
    def sent_to_last_task(path, count):
        path.mkdir()
        for i in range(count):
            write_ipc(path / f"{i:02}.arrow", TABLE.select(["id"])[i : i + 1])
        with setting(spark, "spark.sql.files.minPartitionNum", count):
            scan = load(spark, path)._jdf.queryExecution().sparkPlan().collectLeaves().head()
        return scan.batch().planInputPartitions()[count - 1].toString()

    few, many = sent_to_last_task(tmp_path / "a", 11), sent_to_last_task(tmp_path / "b", 60)
    assert len(few) == len(many)


def test_vectors_keep_their_descriptors(spark, tmp_path):
    vectors = TABLE.select(["id", "vector"])
    field = vectors.schema.field("vector").with_metadata({"hudi_type": "VECTOR(3)"})
    schema = tamis.prepare_vectors(vectors.schema.set(1, field), "parquet")
    stored = pa.table(tamis.convert_vectors(vectors.cast(vectors.schema.set(1, field)), schema))
    pq.write_table(stored, tmp_path / "hudi.parquet")
    assert stored["vector"].type == pa.binary(12)

    ours = load(spark, tmp_path / "hudi.parquet", vectors="stored").select("vector")
    assert ours.schema["vector"].metadata["hudi_type"] == "VECTOR(3)"
    theirs = as_parquet(spark, tmp_path, vectors).select("vector")
    assert_same(ours, theirs)
    again = spark.read.format("tamis").schema(ours.schema).load(str(tmp_path / "hudi.parquet"))
    assert_same(again, theirs)


def test_where_is_in_the_zone_of_the_session(spark, path, theirs):
    where = "at = TIMESTAMP '2024-02-29 17:45:00'"
    assert_same(load(spark, path, where=where), theirs.where(where))
    where = "at = TIMESTAMP '2024-02-29 04:00:00'"
    other = spark.newSession()
    for zone in "PST", "GMT-8", "-8:00":
        other.conf.set("spark.sql.session.timeZone", zone)
        spark._jvm.org.apache.spark.sql.SparkSession.setActiveSession(spark._jsparkSession)
        assert load(other, path, where=where).count() == ROWS // 3


def spark_writes(spark, path, calendar, kind, *times):
    values = ", ".join(f"(DATE '{time}', TIMESTAMP '{time} 12:00:00', 7)" for time in times)
    with (
        setting(spark, "spark.sql.parquet.datetimeRebaseModeInWrite", calendar),
        setting(spark, "spark.sql.parquet.int96RebaseModeInWrite", calendar),
        setting(spark, "spark.sql.parquet.outputTimestampType", kind),
    ):
        spark.sql(f"FROM VALUES {values} AS t(day, at, n)").coalesce(1).write.parquet(str(path))
    return path


@pytest.mark.parametrize("kind", ["INT96", "TIMESTAMP_MICROS"])
def test_times_that_spark_wrote(spark, tmp_path, kind):
    where = "at = TIMESTAMP '2024-02-29 12:00:00' OR day < DATE '2000-01-01'"
    for calendar, early in ("CORRECTED", "1000-01-01"), ("LEGACY", "1950-01-01"):
        path = spark_writes(
            spark, tmp_path / calendar, calendar, kind, early, "2024-02-29", "2025-01-01"
        )
        assert_same(load(spark, path).where(where), spark.read.parquet(str(path)).where(where))

    path = spark_writes(spark, tmp_path / "moved", "LEGACY", kind, "1000-01-01")
    assert rows(load(spark, path, columns="n")) == ["Row(n=7)"]
    for column in "day", "at":
        with pytest.raises(Exception, match=f"column .{column}.* Spark's old calendar"):
            load(spark, path, columns=column).collect()


def test_a_fallback_is_known_at_planning(spark, path):
    frame = spark.read.format("tamis").schema("id string").load(str(path))
    with pytest.raises(PySparkException, match=r"UNSUPPORTED_TYPE.*'id'"):
        frame._jdf.queryExecution().optimizedPlan()


def test_damage_fails_the_query_and_no_executor(spark, tmp_path):
    file = tmp_path / "damaged.parquet"
    pq.write_table(TABLE.select(["id"]), file)
    file.write_bytes(b"PAR1" + b"\xff" * 40 + file.read_bytes()[44:])
    before = {info.port() for info in spark._jsc.sc().statusTracker().getExecutorInfos()}
    with pytest.raises(Exception, match=r"TamisException: .*damaged\.parquet.*column .id."):
        load(spark, file).collect()
    assert {info.port() for info in spark._jsc.sc().statusTracker().getExecutorInfos()} == before


def test_a_value_that_spark_cannot_hold_fails_its_task(spark, tmp_path):
    times = pa.table({"at": pa.array([0, 2**62], pa.timestamp("ms"))})
    with pytest.raises(Exception, match=r"TamisException: .*\bat\b"):
        load(spark, write_ipc(tmp_path / "rows.arrow", times)).collect()


def test_a_frame_keeps_its_version(spark, tmp_path):
    path = write_lance(tmp_path, TABLE.select(["id"]), fragments=1)
    first = load(spark, path)
    lance.write_dataset(TABLE.select(["id"]), path, mode="append").delete("id < 10")
    assert first.where("id < 20").count() == 20
    assert load(spark, path, version=2).where("id < 20").count() == 40


def test_the_options_version_index_and_vectors(spark, tmp_path, theirs):
    path = write_lance(tmp_path / "data", TABLE.select(["id", "vector"]))
    tamis.store_zonemap(path, "id", index=tmp_path / "zones")
    for tag in "first", "2025":
        lance.dataset(path).tags.create(tag, 1)
    lance.dataset(path).delete("id >= 80")
    assert [load(spark, path, version=v).count() for v in ("first", "tag:2025")] == [ROWS] * 2

    def tasks(**options):
        return load(spark, path, **options).where("id < 3").rdd.getNumPartitions()

    assert (tasks(), tasks(index=tmp_path / "zones")) == (2, 1)
    tamis.store_zonemap(path, "id")
    assert (tasks(), tasks(index=False)) == (1, 2)

    wide = theirs.selectExpr("id", "CAST(vector AS ARRAY<DOUBLE>) AS vector")
    assert_same(load(spark, path, version=1, vectors="float64"), wide)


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
    assert 'PushedFilters: ["id" IS NOT NULL, "id" = 7]' in plan_of(session.sql(query))
    session.conf.set("spark.sql.python.filterPushdown.enabled", False)
    assert "PushedFilters: []" in plan_of(session.sql(query))
    assert rows(session.sql(query)) == ["Row(id=7)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colums": "id"}, "there is no option 'colums'"),
        ({"columns": "idd"}, "'idd'"),
        ({"batchSize": "0"}, "batchSize must be a number from 1"),
        ({"where": "id / 3 > 2"}, "UNSUPPORTED_FILTER"),
        ({"version": "9"}, "version 9"),
        ({"version": "0"}, "version 0"),
        ({"version": "tag:7"}, "tag '7'"),
        ({"vectors": "int4"}, "the option vectors is 'int4'"),
        ({"where": "id < 3\0 AND flag"}, "there is a NUL"),
        ({"threads": "many"}, "threads must be a number"),
    ],
)
def test_wrong_options(spark, path, options, message):
    with pytest.raises(PySparkException, match=message):
        load(spark, path, **options)


def test_the_docs(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/spark.md").read_text()
    examples = re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    exec("\n".join(code for kind, code in examples if kind == "python"), scope := {})
    assert scope["days"].count() == 30_000
