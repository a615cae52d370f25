"""What Spark pushes into a scan gives the rows of its own Parquet reader, and spares reading."""

import math
import os
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from frames import (
    as_parquet,
    assert_same,
    load,
    passing,
    passing_at_once,
    plan_of,
    rows,
    scan_metrics,
    setting,
    write_lance,
)
from pyspark.sql import functions as f

FILTERS = int(os.environ.get("TAMIS_TEST_SPARK_FILTERS", "120"))
GROUPS, GROUP = 10, 2000
# New York's clocks show 01:30 twice on the first of these days, and skip 02:30 on the second.
CHANGES = [datetime(2023, 11, 5, 1, 30), datetime(2024, 3, 10, 2, 30)]
TIMES = [time + timedelta(hours=hours) for time in CHANGES for hours in (0, 4, 5)]
FLOATS = [0.0, -0.0, 0.1, -2.5, 16777216.0, math.nan, math.inf, -math.inf]
COLUMNS = {
    "small": (pa.int8(), [-128, -1, 0, 3, 127]),
    "long": (pa.int64(), [-(2**63), 0, 3, 16777217, 2**53 + 1, 2**63 - 1]),
    "f": (pa.float32(), FLOATS),
    "d": (pa.float64(), [*FLOATS, 2.0**53, 5e-324]),
    "price": (pa.decimal128(9, 2), [Decimal(text) for text in ("-0.05", "0", "3", "0.10")]),
    "wide": (pa.decimal128(38, 3), [Decimal(text) for text in ("3", "0.1", "-9e34", "1e25")]),
    "s": (pa.string(), ["", "a", "a ", "A", "ab'c", "a%", "a\\", "é", "\uffff", "😀"]),
    "day": (pa.date32(), [date(1500, 1, 1), date(9999, 12, 31), *(t.date() for t in CHANGES)]),
    "at": (pa.timestamp("us", "UTC"), TIMES),
    "local": (pa.timestamp("us"), TIMES),
    "flag": (pa.bool_(), [True, False]),
}
FAMILIES = [["small", "long", "f", "d", "price", "wide"], ["s"], ["day", "at", "local"], ["flag"]]


def literal(rng, column):
    value = rng.choice(COLUMNS[column][1])
    if rng.random() < 0.03:
        return "NULL"
    if column in ("f", "d"):
        return f"{'float' if column == 'f' else 'double'}('{value}')"
    if column in ("price", "wide"):
        return f"{value:f}BD"
    if column == "s":
        return f"CAST(X'{value.encode().hex()}' AS STRING)"
    prefix = {"day": "DATE", "at": "TIMESTAMP", "local": "TIMESTAMP_NTZ"}.get(column)
    return f"{prefix} '{value}'" if prefix else str(value)


def random_filter(rng, depth=0):
    if depth < 2 and rng.random() < 0.45:
        one, other = random_filter(rng, depth + 1), random_filter(rng, depth + 1)
        return f"{rng.choice(['', 'NOT '])}({one} {rng.choice(['AND', 'OR', 'OR'])} {other})"
    column = rng.choice(list(COLUMNS))
    family = next(names for names in FAMILIES if column in names)
    name = rng.choice(["", "nest."]) + column
    operator = rng.choice(["=", "<>", "<", "<=", ">", ">=", "<=>"])
    members = ", ".join(literal(rng, column) for _ in range(rng.choice([2, 30])))
    tests = [
        f"{name} {operator} {literal(rng, column)}",
        f"{literal(rng, column)} {operator} {name}",
        f"{name} {operator} {literal(rng, rng.choice(family))}",
        f"{name} {operator} nest.{rng.choice(family)}",
        f"{name} {rng.choice(['', 'NOT '])}IN ({members})",
        f"{name} IS {rng.choice(['', 'NOT '])}NULL",
    ]
    if column == "s":
        functions = ["startswith", "endswith", "contains"]
        tests += [f"{function}({name}, {literal(rng, column)})" for function in functions]
    if column == "day":
        tests += [f"{part}({name}) {operator} 3" for part in ("quarter", "month", "day")]
    return rng.choice(tests)


@pytest.mark.parametrize(("zone", "is_lance"), [("UTC", True), ("America/New_York", False)])
def test_random_filters(spark, tmp_path, zone, is_lance):
    rng, count = random.Random(zone), 200

    def columns():
        return {
            name: pa.array(rng.choices([*values, None], k=count), kind)
            for name, (kind, values) in COLUMNS.items()
        }

    absent = pa.array([i % 9 == 0 for i in range(count)])
    nest = pa.StructArray.from_arrays(columns().values(), list(COLUMNS), mask=absent)
    table = pa.table({"id": range(count), "nest": nest} | columns())
    theirs = as_parquet(spark, tmp_path, table)
    pq.write_table(table, tmp_path / "groups.parquet", row_group_size=4)
    path = write_lance(tmp_path / "lance", table, 1) if is_lance else tmp_path / "groups.parquet"

    # Each filter has a scan of its own, so compiling code for it would take most of the time.
    with (
        setting(spark, "spark.sql.session.timeZone", zone),
        setting(spark, "spark.sql.files.minPartitionNum", 1),
        setting(spark, "spark.sql.codegen.wholeStage", False),
    ):
        ours, left = load(spark, path), 0
        for _ in range(FILTERS // 30):
            filters = sorted({random_filter(rng) for _ in range(30)})
            pushed = passing(ours, filters)
            assert set(pushed.collect()) ^ set(passing_at_once(theirs, filters).collect()) == set()
            left += plan_of(pushed).count("- Filter ")
    assert left < FILTERS / 2


@pytest.fixture(scope="module")
def table():
    ids = range(GROUPS * GROUP)
    return pa.table({"id": ids, "group": [i // GROUP for i in ids], "s": [f"s{i}" for i in ids]})


@pytest.fixture(scope="module", params=["parquet", "lance"])
def facts(request, spark, table, tmp_path_factory):
    path = tmp_path_factory.mktemp("facts") / "data"
    if request.param == "parquet":
        pq.write_table(table, path, row_group_size=GROUP)
    else:
        tamis.store_zonemap(write_lance(path, table, GROUPS), ["id", "group"])
    return load(spark, path)


def test_an_or_skips_rows(facts):
    query = facts.where(f"id < 2 OR id = {7 * GROUP}").select("s")
    assert rows(query) == [f"Row(s='s{i}')" for i in (0, 1, 7 * GROUP)]
    metrics = scan_metrics(query)
    assert (metrics["rowsPruned"], metrics["numOutputRows"]) == (8 * GROUP, 3)
    assert metrics["rowsRead"] + metrics["rowsSkipped"] == 2 * GROUP


def test_tasks_report_the_zones_that_they_skip(spark, table, tmp_path):
    tamis.store_zonemap(write_lance(tmp_path, table, 1), "id", rows_per_zone=1024)
    query = load(spark, tmp_path).where("id = 5000")
    assert len(query.collect()) == 1
    metrics = scan_metrics(query)
    assert (metrics["rowsRead"], metrics["rowsSkipped"]) == (1024, len(table) - 1024)


def test_counts(facts):
    for where, expected in ("true", GROUPS * GROUP), ("s LIKE '%77'", 200), ("id < 0", 0):
        query = facts.where(where).select(f.count("*"), f.count(f.lit(1)))
        assert tuple(query.first()) == (expected, expected)
        assert "PushedAggregation: [COUNT(*)]" in plan_of(query)
    assert facts.where("id % 2 = 0").count() == GROUPS * GROUP / 2
    assert facts.limit(7).count() == 7
    assert facts.groupBy("group").count().distinct().where(f"count = {GROUP}").count() == GROUPS


def test_a_limit(facts):
    query = facts.limit(GROUP + 1)
    assert len(set(query.collect())) == GROUP + 1
    assert scan_metrics(query)["rowsPruned"] == (GROUPS - 2) * GROUP
    assert len(facts.where("s LIKE '%77'").limit(150).collect()) == 150
    assert len(facts.where("id % 100 = 0").limit(150).collect()) == 150
    assert [row.id for row in facts.offset(GROUP).limit(2).collect()] == [GROUP, GROUP + 1]


@pytest.mark.parametrize("keys", [0, 3, 12_000])
def test_a_join_filters_at_run_time(spark, facts, tmp_path, keys):
    wanted = pa.table({"key": range(GROUP, GROUP + 13_000), "rank": range(13_000)})
    others = as_parquet(spark, tmp_path, wanted).where(f"rank < {keys}")
    # Without adaptive execution, the scan stays in the plan even if there is no key.
    with setting(spark, "spark.sql.adaptive.enabled", keys > 0):
        query = facts.join(f.broadcast(others), f.col("id") == f.col("key")).select("s", "rank")
        assert set(query.collect()) == {(f"s{GROUP + i}", i) for i in range(keys)}
    metrics = scan_metrics(query)
    assert metrics["numOutputRows"] == keys
    assert metrics["rowsPruned"] == (GROUPS - math.ceil(keys / GROUP)) * GROUP


def test_the_keys_of_a_join_stay_in_its_own_scan(spark, facts):
    keys = facts.where("id < 3").select(f.col("id").alias("key"))
    joined = facts.join(f.broadcast(keys), f.col("id") == f.col("key")).select("id")
    assert len(joined.union(facts.select("id")).collect()) == GROUPS * GROUP + 3


def test_statistics_are_of_what_pruning_leaves(spark, facts):
    def estimate(frame):
        stats = frame._jdf.queryExecution().optimizedPlan().collectLeaves().head().stats()
        return int(str(stats.rowCount().get())), int(str(stats.sizeInBytes()))

    with setting(spark, "spark.sql.cbo.planStats.enabled", True):
        assert estimate(facts.select("id")) == (GROUPS * GROUP, 8 * GROUPS * GROUP)
        assert estimate(facts.where("group = 3").select("id")) == (GROUP, 8 * GROUP)


def test_splits_are_sized_by_bytes(spark, table, tmp_path):
    path = tmp_path / "rows.parquet"
    pq.write_table(table, path, row_group_size=len(table) // 20)
    assert load(spark, path).rdd.getNumPartitions() == 2  # one for each core
    with setting(spark, "spark.sql.files.maxPartitionBytes", path.stat().st_size // 3):
        frame = load(spark, path)
        tasks = frame.groupBy(f.spark_partition_id()).count().collect()
        assert [task["count"] for task in tasks] == [len(table) // 4] * 4
        assert_same(frame, spark.read.parquet(str(path)))
