"""A filter means in load() what it does in a scan, and so do the literals of a transform."""

import math
import os
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import lance
import pyarrow as pa
import pyarrow.dataset
import pytest
import tamis
from filter_cases import CASES
from helpers import numbered, passing
from random_tables import Table
from sql_oracle import run

pytestmark = pytest.mark.slow

TABLES = int(os.environ.get("TAMIS_TEST_LOAD_TABLES", 6))
# No filter passes a LIMIT, so what comes after one cannot be left to the scan.
BARRIER = "SELECT * FROM shop.orders LIMIT 1000000"


def loaded(source, transform=None, where=None):
    return pa.table(tamis.load(source, transform, ["#"], where))["#"].to_pylist()


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_filter_cases(case):
    table = numbered(case["table"]())
    for transform in (None, BARRIER):
        assert loaded(table, transform, case["where"]) == case["rows"]
    # In a transform, it is DataFusion that compares two columns.
    if len(tamis.split_filter(case["where"], table.schema, portable=False).pushed_columns) == 1:
        assert loaded(table, f"SELECT * FROM ({BARRIER}) WHERE {case['where']}") == case["rows"]


@pytest.mark.parametrize("seed", range(TABLES))
def test_random_predicates_agree_with_duckdb(seed):
    table = Table(random.Random(seed))
    database = duckdb.connect(config={"threads": 1})
    database.execute("PRAGMA disable_optimizer")
    database.from_arrow(numbered(table.oracle)).create("t")
    names = table.arrow[0].schema.names[:-1]
    # Each column comes out under the name of the next.
    moved = dict(zip(names[1:] + names[:1], names, strict=True))
    source = pa.Table.from_batches(table.arrow).rename_columns([*moved, "#"])
    renaming = f"""SELECT {", ".join(map(" AS ".join, moved.items()))}, "#" FROM t"""
    for ours, theirs in (table.predicate() for _ in range(8)):
        rows = database.sql(f'SELECT "#" FROM t WHERE {theirs} ORDER BY 1').fetchall()
        expected = [row for (row,) in rows]
        assert loaded(table.arrow, None, ours) == expected, ours
        assert loaded(table.arrow, BARRIER, ours) == expected, ours
        assert loaded(source, renaming, ours) == expected, ours
        assert tamis.load(source, renaming, where=ours).plan.row_filter is not None, ours


MIDNIGHT = datetime(2024, 1, 20)
HOURS = [MIDNIGHT + timedelta(hours=n) for n in (-2, 0, 2, 5, 9)]
PRICES = ["1234567.89", "19.99", "33078.94", "0.10", "104949.50"]
TABLE = numbered(
    pa.table(
        {
            "price": pa.array([*map(Decimal, PRICES), None], pa.decimal128(15, 2)),
            "qty": [3, 1, 7, 2**53 + 1, 2**53, None],
            "narrow": pa.array([0.1, -0.0, -math.nan, 1.1, 16777216, None], pa.float32()),
            "wide": [0.1, 0.30000000000000004, math.nan, 0.3, 1e300, None],
            "ny": pa.array([*HOURS, None], pa.timestamp("us", "America/New_York")),
            "secs": pa.array([*HOURS, None], pa.timestamp("s")),
            "day": [date(2024, 1, n) for n in range(18, 23)] + [None],
            "wait": pa.array([0, 3600, 86400, 90000, 1, None], pa.duration("s")),
            "Path": ["C:\\temp", "a%", "a\\%", "ab", "", None],
            "key": [b"\x00\xff", b"a", b"", b"\x00", b"\xff", None],
            "case": [True, False, True, False, True, None],
        }
    )
)

# What DataFusion alone reads otherwise, with the rows that docs/filters.md gives it.
LITERALS = [
    ("price = 1234567.89", [0]),
    ("price IN (33078.94, 104949.50, 7)", [2, 4]),
    ("price BETWEEN 33078.94 AND 1234567.89", [0, 2, 4]),
    ("123456789e-2 <= price", [0]),
    ("price = CAST(1234567.89 AS DECIMAL(30, 15))", [0]),
    ("qty = 9007199254740993.0", [3]),
    ("qty IN (9007199254740993, 0.5)", [3]),
    ("narrow = 0.1 OR narrow IN (1.1, 7)", [0, 3]),
    ("wide = 0.30000000000000004 OR wide = 1e300", [1, 4]),
    ("ny >= '2024-01-20'", [1, 2, 3, 4]),
    ("ny < TIMESTAMP '2024-01-20 02:00:00'", [0, 1]),
    ("ny = TIMESTAMP '2024-01-20 04:00:00+02:00'", [2]),
    ("ny IN ('2024-01-20 02:00', TIMESTAMPTZ '2024-01-20 00:00:00-05:00')", [2, 3]),
    ("ny BETWEEN DATE '2024-01-20' AND '2024-01-20T02:00:00'", [1, 2]),
    ("ny < '9999-12-31 00:00:00'", [0, 1, 2, 3, 4]),
    ("ny = secs", [0, 1, 2, 3, 4]),
    ("day < '2024-01-19 12:00:00'", [0, 1]),
    ("key = X'00ff'", [0]),
    ("qty IS DISTINCT FROM 1 AND qty < 5", [0]),
]
OPERATORS = [
    ("secs < '2024-01-20 00:00:00.5'", [0, 1]),
    ("narrow > 1", [2, 3, 4]),
    ("narrow IN (0, 2, 3, 4, 5)", [1]),
    ("qty NOT IN (1, 2) OR qty NOT IN (3, 4)", [0, 1, 2, 3, 4]),
    ("NOT (qty IN (1, 2) AND qty IN (3, 4))", [0, 1, 2, 3, 4]),
    ("wait > INTERVAL '1 day'", [3]),
    ("path LIKE 'a!%' ESCAPE '!'", [1]),
    ("path NOT LIKE 'a\\%'", [0, 2, 3, 4]),
]
SPELLINGS = [
    ("narrow IS NAN OR wide = NaN", [2]),
    ("qty NOT IN () AND qty <=> NULL", [5]),
    ("case = TRUE AND startswith(PATH, 'a') AND `day` == date '20240120'", [2]),
    ("wait >= 'PT1H' AND wait < INTERVAL 1 DAY 1 HOUR", [1, 2]),
    ("/* a /* nested */ comment */ qty = 3 -- and another", [0]),
    ("(" * 500 + "qty = 3" + ")" * 500, [0]),
    ("1 = 2", []),
]


@pytest.mark.parametrize(("where", "rows"), LITERALS + OPERATORS + SPELLINGS, ids=lambda x: x[:60])
def test_where(where, rows):
    assert passing(TABLE, where) == rows
    assert loaded(TABLE, None, where) == rows
    assert loaded(TABLE, BARRIER, where) == rows
    assert loaded(TABLE, "SELECT * FROM t UNION ALL SELECT * FROM t", where) == rows * 2
    assert tamis.load(TABLE, "SELECT * FROM t", where=where).plan.row_filter is not None


@pytest.mark.parametrize(("test", "rows"), LITERALS + OPERATORS)
def test_a_test_in_a_transform(test, rows):
    assert loaded(TABLE, f"SELECT * FROM t WHERE {test}") == rows
    assert loaded(TABLE, f"WITH c AS ({BARRIER}) SELECT * FROM c WHERE {test}") == rows
    assert loaded(TABLE, f'SELECT "#", CASE WHEN {test} THEN 1 END AS k FROM t', "k = 1") == rows
    assert loaded(TABLE, None, f'{test} OR abs("#") < 0') == rows


@pytest.mark.parametrize(("test", "rows"), LITERALS)
def test_a_plan_has_that_meaning_in_plain_datafusion(test, rows):
    for source in ("shop.orders", f"({BARRIER})"):
        plan = tamis.optimize_scan(f'SELECT "#" FROM {source} WHERE {test}', TABLE.schema)
        scanned = pa.table(tamis.scan(TABLE, plan.row_filter, plan.source_columns))
        assert run(plan.sql, scanned)["#"].to_pylist() == rows, plan


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT price * 1.1, price + 0.01, -0.5 * price, qty % 10 * 0.1, 0.1 + 0.2, 19.99 FROM t",
        "SELECT coalesce(price, 33078.94), CASE WHEN qty = 3 THEN 0.1 ELSE price END FROM t",
        "SELECT sum(price * (1 - 0.05)), max(round(price * 0.5, 1)) FROM t",
        "SELECT wide * 1.1, coalesce(wide, 0.5), 1.0 / 3.0, sqrt(2.0) FROM t",
        "SELECT 100.0 * (qty % 9) / 7, price / 3.0 > 1 FROM t",
        "SELECT CASE WHEN qty < 5 THEN qty * 0.5 ELSE wide END, wide > qty % 2 * 0.1 FROM t",
        "SELECT coalesce(narrow, 0.1), CASE narrow WHEN 0.1 THEN 1 END FROM t",
        "SELECT qty FROM t WHERE price + 0.01 = 1234567.90 OR qty * 0.1 = 0.7",
        "SELECT qty FROM t WHERE price IN (SELECT 1234567.89 UNION ALL SELECT 33078.94)",
        "SELECT qty FROM t JOIN (VALUES (1234567.89), (33078.94)) v(p) ON price = p",
        "SELECT price FROM t UNION ALL SELECT 1234567.89",
        "SELECT wide FROM t UNION ALL SELECT 0.30000000000000004",
        "SELECT * FROM (SELECT wide FROM t) UNION ALL SELECT 0.1",
        "SELECT * FROM (SELECT price FROM t) UNION ALL SELECT 1234567.89",
        "SELECT *, 0.1 FROM (SELECT qty FROM t) UNION ALL SELECT qty, wide FROM t",
        "SELECT wide, price FROM t UNION ALL BY NAME SELECT 33078.94 AS price, 0.1 AS wide",
        "SELECT qty FROM t WHERE (wide, price) = (0.1, 1234567.89) AND array_has([0.1], wide)",
        "SELECT qty, sum(price) AS total FROM t GROUP BY qty HAVING total = 1234567.89",
        "SELECT qty FROM t GROUP BY qty HAVING qty + sum(price) = 1234570.89",
        "SELECT sqrt(qty % 2 * 0.5), price > 20.5 FROM t GROUP BY qty % 2 * 0.5, price > 20.5",
        "SELECT count(*) FILTER (WHERE price >= 1234567.89) FROM t",
        "SELECT 1 FROM t a WHERE EXISTS (SELECT 1 FROM t WHERE qty = a.qty AND a.price = 33078.94)",
        "SELECT qty FROM t QUALIFY max(price) OVER (PARTITION BY qty) = 33078.94",
        "WITH RECURSIVE r AS (SELECT price AS p FROM t WHERE qty = 7 UNION ALL "
        "SELECT CAST(p + 0.01 AS DECIMAL(15, 2)) FROM r WHERE p <= 33078.94) SELECT * FROM r",
        "SELECT qty FROM t WHERE ny + INTERVAL '2 hours' = '2024-01-20'",
        "SELECT qty FROM t WHERE ny = TIMESTAMP '2024-01-20' + INTERVAL '2 hours'",
        "SELECT qty FROM t WHERE coalesce(ny, TIMESTAMP '2024-01-20') = TIMESTAMP '2024-01-20'",
        "SELECT qty FROM t JOIN (VALUES ('2024-01-20 02:00:00')) v(moment) ON ny = moment",
        "SELECT price + .5, .5 + price, wide + .5, price * +.25 - .25 FROM t",
        "SELECT qty FROM t WHERE ny < current_timestamp AND +qty::DOUBLE PRECISION > 1 IS NOT NULL",
        "WITH c(a, b) AS (SELECT NULL, TRUE), d AS (SELECT t.* EXCLUDE (ny) FROM t, c) "
        "SELECT qty FROM d LEFT JOIN c ON TRUE WHERE price + 0.01 = 33078.95",
        "SELECT ny - TIMESTAMP '2024-01-20' FROM t",
    ],
)
def test_the_literals_of_a_transform_mean_what_they_do_in_duckdb(sql):
    def values(rows):
        exact = lambda x: x.normalize() if isinstance(x, Decimal) else x  # noqa: E731
        return sorted(repr([exact(value) for value in row]) for row in rows)

    database = duckdb.connect(config={"threads": 1})
    database.execute("SET TimeZone = 'UTC'")
    database.from_arrow(TABLE).create("t")
    columns = pa.table(tamis.load(TABLE, sql)).columns
    if "ny -" in sql:
        columns = [columns[0].cast(pa.duration("us"))]
    found = zip(*(column.to_pylist() for column in columns), strict=True)
    assert values(found) == values(database.sql(sql).fetchall())


def test_a_field_of_a_null_struct_is_null():
    fields = [pa.field("x", pa.int64(), nullable=False)]
    inner = pa.StructArray.from_arrays([pa.array([1, 2, 3])], fields=fields)
    outer = pa.StructArray.from_arrays([inner], ["b"], mask=pa.array([False, True, False]))
    table = pa.table({"a": outer})
    assert pa.table(tamis.load(table, "SELECT a.b.x AS x FROM t"))["x"].to_pylist() == [1, None, 3]
    assert pa.table(tamis.load(table)) == table


def test_an_item_hides_a_column_from_order_by():
    sql = "SELECT qty % 4 / 2.0 AS qty FROM t WHERE qty < 9 ORDER BY qty < 1.5, qty"
    assert pa.table(tamis.load(TABLE, sql))["qty"].to_pylist() == [1.5, 1.5, 0.5]


def test_items_keep_the_names_that_datafusion_makes_up():
    sql = "SELECT sum(price * 1.1), count(*) FILTER (WHERE qty > 1), 0.5 FROM shop.orders"
    assert tamis.load(TABLE, sql).schema.names == run(sql, TABLE).column_names


def test_each_conjunct_is_tested_as_early_as_it_can_be():
    transform = """SELECT "#", qty AS n, -qty AS qty, ny AS "At", day AS date FROM t"""
    where = "n < 9 /* ' */ AND qty < -1 AND at >= '2024-01-20' AND abs(n) > 0"
    loader = tamis.load(TABLE, transform, ["#"], where)
    assert pa.table(loader)["#"].to_pylist() == [2]
    assert passing(TABLE, loader.plan.row_filter) == [1, 2]
    assert loaded(TABLE, transform, "date = CAST('2024-01-19' AS date)") == [1]


def test_a_filter_does_not_pass_what_changes_its_meaning():
    assert loaded(TABLE, 'SELECT count(*) AS "#" FROM t', "FALSE") == []
    table = numbered(pa.table({"x": [math.nan, 1.0], "nan": [0.0, 1.0]}))
    assert loaded(table, 'SELECT "#", x FROM t', "x = NaN") == [0]


def test_on_every_source_and_with_zones_skipped(tmp_path):
    table = numbered(pa.table({"ny": pa.array(range(40_000), pa.timestamp("s", "Asia/Tokyo"))}))
    where = "ny < '1970-01-01 00:00:03'"
    with pa.ipc.new_file(tmp_path / "file.arrow", table.schema) as writer:
        writer.write(table)
    lance.write_dataset(table, tmp_path / "lance")
    others = [table.to_reader(), pyarrow.dataset.dataset(table), tmp_path / "file.arrow"]
    for source in [*others, tmp_path / "lance"]:
        assert loaded(source, "SELECT * FROM t", where) == [0, 1, 2]
    assert pa.table(tamis.load(tmp_path / "file.arrow", where=where, memory_map=True)) == table[:3]
    zonemap = tamis.build_zonemap(tmp_path / "lance", ["ny"])
    for arguments in ({"where": where}, {"transform": f"SELECT * FROM t WHERE {where}"}):
        loader = tamis.load(tmp_path / "lance", zonemap=zonemap, **arguments)
        assert (pa.table(loader).num_rows, loader.stats["rows_read"]) == (3, 8192)
    zonemap = tamis.build_zonemap(table.to_reader(), ["ny"], identity="rows")
    loader = tamis.load(table.to_reader(), where=where, zonemap=zonemap, identity="rows")
    assert (pa.table(loader).num_rows, loader.stats["rows_read"]) == (3, 8192)
