"""A table of awkward values, and the means to read it in both ways and compare."""

import math
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import reduce

import lance
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import functions as f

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


def scan_metrics(frame):
    """Of the scan with the most rows, once the frame has been collected."""
    jvm = frame.sparkSession._jvm
    as_java = jvm.scala.jdk.javaapi.CollectionConverters.asJava

    def scans(node):
        if node.nodeName() == "AdaptiveSparkPlan":
            return scans(node.executedPlan())
        if node.nodeName().endswith("QueryStage"):
            return scans(node.plan())
        if node.nodeName().startswith("BatchScan"):
            return [{name: metric.value() for name, metric in as_java(node.metrics()).items()}]
        return [scan for child in as_java(node.children()) for scan in scans(child)]

    found = scans(frame._jdf.queryExecution().executedPlan())
    return max(found, key=lambda scan: scan["rowsRead"] + scan["rowsPruned"])


@contextmanager
def setting(spark, key, value):
    before = spark.conf.get(key, None)
    spark.conf.set(key, value)
    try:
        yield
    finally:
        spark.conf.unset(key) if before is None else spark.conf.set(key, before)
