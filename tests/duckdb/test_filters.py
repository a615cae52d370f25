"""Which filters reach the scan, and the places where pushing one could change the answer."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from extension import rows_delivered, scan

ROWS = 600
TEXTS = ["a", "A", "ab", "a_b", "a\\b", "a%", "é", "É", "e", "", None]
REALS = [0.0, -0.0, 0.1, 1.5, float("nan"), float("inf"), -2.0, None]
START = datetime(2024, 3, 30, 20)


def cycle(values, type=None):
    return pa.array([values[row % len(values)] for row in range(ROWS)], type)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    hours = [START + timedelta(hours=n) for n in range(31)]
    table = {
        "id": pa.array(range(ROWS)),
        "qty": cycle([*range(20), None, 7, 11], pa.int32()),
        "tiny": cycle([-128, -1, 0, 5, 127], pa.int8()),
        "big": cycle([0, 2**53 + 1, 2**53, 2**64 - 1], pa.uint64()),
        "price": cycle([Decimal(n) / 4 for n in range(-3, 14)], pa.decimal128(15, 2)),
        "f": cycle(REALS, pa.float32()),
        "d": cycle([*REALS, 1.0]),
        "s": cycle(TEXTS),
        "pattern": cycle(["a%", "a\\b", "_"]),
        "coded": cycle(TEXTS).dictionary_encode(),
        "bytes": cycle([b"", b"\xff", b"a\0"]),
        "uuid": cycle([UUID(int=n << 125).bytes for n in range(8)], pa.uuid()),
        "flag": cycle([True, False, None]),
        "day": cycle([date(2024, 3, n) for n in range(25, 32)]),
        "clock": cycle([time(n) for n in range(24)]),
        "wall": cycle(hours),
        "nanos": cycle([0, 1, 999, 1000, -1], pa.timestamp("ns")),
        "instant": cycle([h.replace(tzinfo=UTC) for h in hours], pa.timestamp("us", "Asia/Tokyo")),
        "m": cycle([{"x": 1, "in": {"y": "a"}}, {"x": None, "in": None}, None, {"x": 4}]),
        "items": cycle([[1], [], None]),
    }
    path = tmp_path_factory.mktemp("filters") / "table.parquet"
    pq.write_table(pa.table(table), path, row_group_size=100)
    return path


def answer(database, path, sql):
    """The rows of a query on `{t}`, once they are known to be those of DuckDB's own table."""
    database.execute(f"CREATE TABLE IF NOT EXISTS own AS FROM read_parquet('{path}')")
    expected = database.execute(sql.replace("{t}", "own")).fetchall()
    assert database.execute(sql.replace("{t}", scan(path))).fetchall() == expected
    return expected


def passing(database, path, where):
    return len(answer(database, path, f"SELECT id FROM {{t}} WHERE {where}"))


PUSHED = """
qty = 7
qty <> 7 AND id >= 100
qty BETWEEN 3 AND 5
qty NOT BETWEEN 3 AND 5
qty IN (1, 5, 9, 11, 13, 17, 19, NULL)
qty NOT IN (1, 5, 9, 11, 13, 17, 19)
qty IS NULL OR s = 'a'
qty IS DISTINCT FROM 7
qty IS NOT DISTINCT FROM tiny
qty < id AND tiny > 0
qty > 2.5
big > 9007199254740992
price <= 0.125
price > qty
f > 1
f = 'NaN'::FLOAT
f = 0
f = 0.1
f > 0.1::DOUBLE
f < d
isnan(d)
NOT (d <= 1)
s > 'a'
s LIKE 'a%'
s LIKE '%b'
s LIKE '%a%'
s LIKE 'a_b'
s LIKE '_'
s LIKE 'a\\_'
s NOT LIKE 'a\\%b'
s LIKE 'a!_%' ESCAPE '!'
s NOT LIKE '_!%' ESCAPE '!'
s LIKE pattern
starts_with(s, 'a') AND NOT ends_with(s, 'b')
coded IN ('a', 'é')
bytes > 'a'::BLOB
uuid >= '60000000-0000-0000-0000-000000000000'
flag
NOT flag
flag IS NOT TRUE
day < '2024-03-28'
clock >= '12:00'
wall > '2024-03-31 01:00'
nanos > '1970-01-01 00:00:00.000000001'::TIMESTAMP_NS
instant < '2024-03-31 03:30'
m.x = 4
M.X = 1
m.in.y IS NULL
m IS NULL
items IS NOT NULL
"""


@pytest.mark.parametrize("where", PUSHED.strip().splitlines())
def test_the_scan_delivers_only_the_rows_that_pass(where, database, path):
    database.execute("SET TimeZone = 'Europe/Paris'")
    assert 0 < passing(database, path, where) == rows_delivered(database) < ROWS


KEPT = """
s COLLATE NOCASE = 'a'
s COLLATE NOACCENT IN ('e', 'b')
s COLLATE de < 'b'
s COLLATE NOCASE LIKE 'A%'
s ILIKE 'A'
big::DOUBLE = 9007199254740992
price::INTEGER = 1
price::DECIMAL(9, 1) = 0.3
d::FLOAT = 0.1::FLOAT
TRY_CAST(id AS TINYINT) IS NULL
wall < instant - INTERVAL 61 MINUTE OR wall::TIMESTAMPTZ + INTERVAL 2 HOUR = instant
instant::DATE = '2024-03-31'
nanos::TIMESTAMP = '1970-01-01'
NOT isnan(d)
contains(items, 1)
items = [1]
NOT (qty = 7 AND id % 2 = 0)
"""


@pytest.mark.parametrize("where", KEPT.strip().splitlines())
def test_what_duckdb_defines_for_itself_keeps_its_meaning(where, database, path):
    database.execute("SET TimeZone = 'Europe/Paris'")
    assert 0 < passing(database, path, where) < ROWS


@pytest.mark.parametrize("where", ["s = 'a'", "s IN ('a', 'é', 'x')", "s > 'B'", "s LIKE 'A%'"])
def test_a_default_collation(where, database, path):
    bytewise = passing(database, path, where)
    database.execute("SET default_collation = 'nocase'")
    assert passing(database, path, where) != bytewise


def test_the_known_part_of_a_filter_is_pushed(database, path):
    known = passing(database, path, "qty = 7 OR s = 'a'")
    assert 0 < passing(database, path, "(qty = 7 AND id % 2 = 0) OR s = 'a'") < known
    assert rows_delivered(database) == known


def test_open_bounds_that_arrive_as_between(database, path):
    closed = passing(database, path, "qty >= 10 AND qty <= 12")
    assert 0 < passing(database, path, "qty > 10 AND qty < 12") < closed
    assert rows_delivered(database) == closed


def test_scans_with_different_filters_are_not_merged(database, path):
    sums = [f"(SELECT sum(id) FROM {{t}} WHERE qty = {n})" for n in (3, 4)]
    [(first, second)] = answer(database, path, f"SELECT {', '.join(sums)}")
    assert first != second


def test_a_positional_path_is_refused(database, path):
    with pytest.raises(duckdb.BinderException, match="path"):
        database.execute(f"FROM tamis_scan('{path}')")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id, count(*) OVER (PARTITION BY tiny) FROM {t} WHERE qty = 7 ORDER BY id",
        "WITH c AS (FROM {t} WHERE qty = 7) SELECT id FROM c UNION ALL SELECT id FROM c LIMIT 999",
        "WITH c AS NOT MATERIALIZED (FROM {t}) "
        "SELECT (SELECT sum(id) FROM c WHERE qty = 3), (SELECT sum(id) FROM c WHERE qty = 4)",
        "WITH c AS MATERIALIZED (FROM {t} WHERE id > 50) "
        "SELECT (SELECT sum(id) FROM c WHERE qty = 3), (SELECT sum(id) FROM c WHERE qty = 4)",
        "SELECT count(*) FROM {t} a JOIN {t} b USING (tiny) WHERE a.qty = 3 AND b.s = 'a'",
        "SELECT id, n FROM (SELECT *, row_number() OVER () AS n FROM {t}) WHERE qty = 7",
    ],
)
def test_plans_that_duckdb_copies_or_shares(sql, database, path):
    assert answer(database, path, sql)


def test_join_and_top_n_filters_stay_in_duckdb(database, path):
    assert answer(database, path, "SELECT id FROM {t} SEMI JOIN range(5, 8) r(id) USING (id)")
    assert answer(database, path, "SELECT id FROM {t} ORDER BY id DESC LIMIT 2") == [(599,), (598,)]


def test_each_execution_has_its_own_parameters(database, path):
    database.execute(f"PREPARE q AS SELECT id FROM {scan(path)} WHERE id = $1")
    for value in [5, 300, 5]:
        assert database.execute(f"EXECUTE q({value})").fetchall() == [(value,)]


def test_a_filter_too_deep_to_translate(database, path):
    where = "qty = 7"
    for n in range(60):
        where = f"(id = {n} OR (tiny <> 5 AND {where}))" if n % 2 else f"(id = {n} OR NOT {where})"
    assert 0 < passing(database, path, where) < ROWS


def test_values_that_duckdb_changes_on_import(database, tmp_path):
    table = pa.table(
        {
            "span": pa.array([1000, 1001, 2000], pa.duration("ns")),
            "other": pa.array([1001, 1000, 0], pa.duration("ns")),
            "day": pa.array([5, 86_400_000, 0], pa.int64()).view(pa.date64()),
            "flag": pa.array([2, 1, 0], pa.int8()).cast(pa.bool8()),
        }
    )
    with pa.ipc.new_file(str(tmp_path / "t"), table.schema) as writer:
        writer.write_table(table)
    for where in ["span = other", "day = '1970-01-01'", "flag = true"]:
        sql = f"SELECT count(*) FROM {scan(tmp_path / 't')} WHERE {where}"
        assert database.execute(sql).fetchall() == [(2,)], where


@pytest.mark.parametrize(("length", "delivered"), [(2047, ROWS // 3), (2048, ROWS)])
def test_long_lists(length, delivered, database, path):
    assert passing(database, path, f"id IN {tuple(range(0, 3 * length, 3))}") == ROWS // 3
    assert rows_delivered(database) == delivered


def test_names_that_differ_only_in_case(database, tmp_path):
    table = pa.table({"a": [1, 2], "A": [2, 1], "m": [{"x": 1, "X": 2}, {"x": 2, "X": 1}]})
    pq.write_table(table, tmp_path / "t")
    database.register("arrow", table)
    for where in ["a = 1", "A_1 = 1", "m.x = 1", 'm."X" = 1']:
        sql = f"SELECT a FROM {{}} WHERE {where}"
        expected = database.execute(sql.format("(FROM arrow OFFSET 0)")).fetchall()
        assert database.execute(sql.format(scan(tmp_path / "t"))).fetchall() == expected != []
