"""Functions, parameters and time zones, as users write them. DuckDB or Python gives the rows."""

import errno
import json
import subprocess
import time
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from caps import TOOL
from helpers import numbered, passing

# Each conjunct of TPC-H's 22 queries that reads one table and is more than a plain comparison, and
# one of each form of the others.
TPCH = """
l_shipdate <= date '1998-12-01' - interval '90' day
p_size = 15
p_type like '%BRASS'
c_mktsegment = 'BUILDING'
o_orderdate < date '1995-03-15'
o_orderdate < date '1993-07-01' + interval '3' month
l_commitdate < l_receiptdate
o_orderdate < date '1994-01-01' + interval '1' year
l_discount between 0.06 - 0.01 and 0.06 + 0.01
l_quantity < 24
l_shipdate between date '1995-01-01' and date '1996-12-31'
extract(year from o_orderdate) = 1995
p_name like '%green%'
l_shipmode in ('MAIL', 'SHIP')
o_comment not like '%special%requests%'
l_shipdate < date '1995-09-01' + interval '1' month
p_brand <> 'Brand#45'
p_type not like 'MEDIUM POLISHED%'
p_size in (49, 14, 23, 45, 19, 3, 36, 9)
l_quantity >= 10 and l_quantity <= 10 + 10
p_size between 1 and 5
p_name like 'forest%'
substring(c_phone from 1 for 2) in ('13', '31', '23', '29', '30', '18', '17')
c_acctbal > 0.00
""".strip().splitlines()


@pytest.fixture(scope="module")
def tpch():
    random, rows = np.random.default_rng(0), 3000

    def one_of(values, kind=None):
        return pa.array([values[i] for i in random.integers(0, len(values), rows)], kind)

    days = [date(1992, 1, 1) + timedelta(n) for n in range(2550)]
    texts = ["BUILDING", "MAIL", "Brand#45", "forest green", "MEDIUM POLISHED BRASS"]
    texts += ["special, final requests", "13-761-547-5974", "25-989-741-2988"]
    money = pa.decimal128(15, 2)
    columns = {name: one_of(days) for name in ["l_shipdate", "l_commitdate", "l_receiptdate"]}
    for name in [
        "p_type",
        "c_mktsegment",
        "p_name",
        "l_shipmode",
        "o_comment",
        "p_brand",
        "c_phone",
    ]:
        columns[name] = one_of(texts)
    columns["o_orderdate"] = one_of(days)
    columns["p_size"] = one_of(range(1, 51))
    columns["l_quantity"] = columns["c_acctbal"] = one_of(range(-5, 51), money)
    columns["l_discount"] = one_of([Decimal(n) / 100 for n in range(11)], money)
    return numbered(pa.table(columns))


@pytest.mark.parametrize("where", TPCH)
def test_tpch_runs_as_written(tpch, where):
    expected = duckdb.from_arrow(tpch).filter(where).to_arrow_table()["#"].to_pylist()
    assert 0 < len(expected) < tpch.num_rows
    assert passing(tpch, where) == expected


@pytest.mark.parametrize(
    ("where", "meant"),
    [
        ("year(d) = 1994", "d BETWEEN '1994-01-01' AND '1994-12-31'"),
        ("date_trunc('month', d) = '1994-02-01'", "d BETWEEN '1994-02-01' AND '1994-02-28'"),
        ("d + 7 < DATE '1994-01-08'", "d < '1994-01-01'"),
        ("n * 2 + 1 BETWEEN 100 AND 10 * 20", "n BETWEEN 50 AND 99"),
        ("1000 - n > 990", "n < 10"),
    ],
)
def test_a_function_that_rises_or_falls_prunes_as_its_range(tmp_path, where, meant):
    days = [date(1992, 1, 1) + timedelta(n) for n in range(2000)]
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"d": days, "n": range(2000)}), path, row_group_size=100)
    ours, plain = tamis.scan(path, where, threads=1), tamis.scan(path, meant, threads=1)
    assert ours.explain() == plain.explain()
    assert pa.table(ours) == pa.table(plain)
    assert ours.stats == plain.stats


def test_exact_arithmetic_does_not_overflow():
    values = [2**63 - 1, -(2**63), 3]
    table = numbered(pa.table({"n": values}))
    for i, n in enumerate(values):
        assert passing(table, f"n * n * n - 1 = {n**3 - 1}") == [i]
        assert passing(table, f"abs(n) = {abs(n)}") == [i]


@pytest.mark.parametrize(
    ("where", "status", "message"),
    [
        ("lenght(s) = 1", errno.ENOTSUP, r"the function lenght\(\); did you mean length\(\)"),
        ("year(s) = 1", errno.EINVAL, r"year\(\) does not take \(string\)"),
        ("n + s > 1", errno.EINVAL, r"the operator \+ does not take \(integer, string\)"),
        ("lower(s) = 1", errno.EINVAL, "an expression of type string with a number"),
        ("n = 'seven'", errno.EINVAL, "column n .* 'seven'"),
        ("sqrt(n) > 2", errno.ENOTSUP, r"sqrt\(\).*; tamis.load\(\) takes more"),
        ("n / 2 = 1", errno.ENOTSUP, "/ between integers"),
        ("dayofweek(d) = 1", errno.ENOTSUP, "use isodow"),
        ("(n, s) = (1, 'a', 2)", errno.EINVAL, "a row of 2 values with one of 3"),
        ("regexp_matches(s, '(')", errno.EINVAL, r"regexp_matches\(\)"),
        ("n" + " + n" * 200 + " > 1", errno.ENOTSUP, "over 128 operators"),
        ("CASE WHEN n > 1 ELSE 2 END = 2", errno.EINVAL, "expected THEN"),
    ],
)
def test_a_refusal_names_its_cause(where, status, message):
    schema = pa.schema({"n": pa.int64(), "s": pa.string(), "d": pa.date32()})
    with pytest.raises(tamis.Error, match=message) as caught:
        tamis.Filter(where, schema)
    assert caught.value.errno == status


@pytest.mark.parametrize(
    "values",
    [
        [1, 2**63 - 1, -5],
        [0.1, float("inf"), 0.3],
        [Decimal("0.10"), Decimal("1E+2"), Decimal("-3")],
        ["' OR TRUE --", "a\0b", "$1"],
        [b"\xff", b"", b"\\"],
        [date(1, 1, 1), date(2024, 2, 29), date(9999, 1, 1)],
        [datetime(2024, 1, 1, n) for n in range(3)],
        [datetime(2024, 1, 1, n, tzinfo=UTC) for n in range(3)],
        [timedelta(-1, 5, 7), timedelta(400), timedelta(0)],
    ],
    ids=lambda values: type(values[0]).__name__,
)
def test_parameters_are_values(values):
    table = numbered(pa.table({"v": values}))
    for i, value in enumerate(values):
        assert passing(table, "v = ?", params=[value], time_zone="Asia/Tokyo") == [i]
    assert passing(table, "v = :a OR v = $B", params={"a": values[0], "b": values[2]}) == [0, 2]
    for some in values[1:], iter(values[1:]), pa.array(values[1:]):
        assert passing(table, "v IN $1", params=[some]) == [1, 2]
    assert passing(table, "v NOT IN (?) OR v = ?", params=[values[1:], None]) == [0]


def test_a_parameter_must_be_given():
    table = pa.table({"n": [1]})
    with pytest.raises(tamis.Error, match='position 14: no value is given for "2"'):
        tamis.scan(table, "n = ? OR n = ?", params=[1])
    with pytest.raises(TypeError, match="cannot be a dict"):
        tamis.scan(table, "n = ?", params=[{}])


def test_the_clock_is_read_once():
    now = datetime(2024, 12, 31, 23, 30, tzinfo=UTC)
    table = pa.table({"d": [date(2024, 12, 31), date(2025, 1, 1)]})
    for zone, expected in (None, [0]), ("Europe/Paris", [1]), ("-02:00", [0]):
        test = tamis.Filter(
            "d = current_date", table.schema, time_zone=zone, now=int(now.timestamp() * 1e6)
        )
        assert pa.array(test.indices(table)).to_pylist() == expected

    start = time.time_ns() // 1000
    times = pa.array(range(start, start + 10**6, 10), pa.timestamp("us", "UTC"))
    scan = tamis.scan(ds.dataset(pa.table({"at": times})), "at < now()")
    assert scan.count() == scan.count() == pa.table(scan).num_rows


@pytest.fixture
def new_year(tmp_path):
    times = [datetime(2024, 12, 31, hour, 30, tzinfo=UTC) for hour in (22, 23)]
    pq.write_table(pa.table({"n": [0, 1], "at": times}), tmp_path / "t.parquet")
    return tmp_path / "t.parquet"


@pytest.mark.parametrize(
    "where", ["year(at) = 2025", "at >= '2025-01-01'", "at > DATE '2025-01-01'"]
)
def test_the_zone_reaches_the_tool_and_descriptors(new_year, where):
    command = [TOOL, "scan", new_year, "--count", "--where", where, "--time-zone", "Europe/Paris"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1\n"
    planned = tamis.plan(new_year, where, time_zone="Europe/Paris").to_json()
    assert pa.table(tamis.run(planned))["n"].to_pylist() == [1]
    assert tamis.run(tamis.plan(new_year, where)).count() == 0


@pytest.mark.parametrize("days", [1, -1, 210, -210])
@pytest.mark.parametrize("change", ["2024-03-31 01:00Z", "2024-10-27 01:00Z"])
def test_days_added_across_a_change_of_the_clocks(change, days):
    """Both where the sum is computed, and where its test becomes ranges of the column."""
    zone, later = "Europe/Paris", f"t + INTERVAL '{days}' DAY"
    connection = duckdb.connect(config={"threads": 1})
    connection.execute(f"SET TimeZone = '{zone}'")
    table = connection.sql(
        f"SELECT t, {later} AS sum FROM (SELECT '{change}'::TIMESTAMPTZ"
        f" + to_minutes(30 * range - 1440 * {days}) AS t FROM range(-8, 8))"
    ).to_arrow_table()
    table, sums = numbered(table), table["sum"].to_pylist()
    assert passing(table, f"{later} = sum", time_zone=zone) == list(range(16))
    for bound in sums:
        expected = [i for i, value in enumerate(sums) if value.timestamp() < bound.timestamp()]
        assert passing(table, f"{later} < ?", params=[bound], time_zone=zone) == expected


@pytest.mark.parametrize("zone", ["UTC", "Europe/Paris"])
@pytest.mark.parametrize("sign", "+-")
@pytest.mark.parametrize(
    "interval", ["1 month 1 day", "1 month 1 hour", "-1 month 2 hours", "1 day 2 hours", "2 hours"]
)
def test_a_mixed_interval_is_refused_or_means_what_it_does_in_duckdb(zone, sign, interval):
    start = datetime(2023, 2, 25, 0, 30, tzinfo=UTC)
    times = pa.table({"t": [start + timedelta(hours=i) for i in range(24 * 40)]})
    moved = f"t {sign} INTERVAL '{interval}'"
    database = duckdb.connect()
    database.execute(f"SET TimeZone = '{zone}'")
    table = pa.table(database.from_arrow(times).select(f"t, {moved} AS moved"))

    def count():
        return tamis.scan(table, f"{moved} = moved", time_zone=zone).count()

    moves_the_date = "month" in interval or ("day" in interval and zone != "UTC")
    if moves_the_date and "hour" in interval and "-" in moved:
        with pytest.raises(tamis.Error, match="write two intervals") as caught:
            count()
        assert caught.value.errno == errno.ENOTSUP
    else:
        assert count() == len(table)


def test_an_unknown_zone_is_named(new_year):
    with pytest.raises(tamis.Error, match="Mars/Olympus"):
        tamis.scan(new_year, "n = 1", time_zone="Mars/Olympus")


@pytest.mark.parametrize(
    ("where", "field"), [("n + 1 = 2", "timeZone"), ("n = '1'", "timeZone"), ("at < now()", "now")]
)
def test_another_planner_s_functions_are_left_to_it(new_year, where, field):
    fields = json.loads(tamis.plan(new_year, where).to_json())
    assert tamis.run(json.dumps(fields)).count()
    del fields[field]
    with pytest.raises(tamis.Fallback, match=f'UNSUPPORTED_FILTER: .* no "{field}"'):
        tamis.run(json.dumps(fields))


def test_partitions_are_pruned_in_the_zone(tmp_path):
    days = [date(2024, 12, 31), date(2025, 1, 1)]
    partitioning = ds.partitioning(pa.schema({"day": pa.date32()}), flavor="hive")
    ds.write_dataset(
        pa.table({"n": [0, 1], "day": days}), tmp_path, format="ipc", partitioning=partitioning
    )
    dataset = ds.dataset(tmp_path, format="ipc", partitioning=partitioning)
    scan = tamis.scan(dataset, "day = TIMESTAMPTZ '2024-12-31 23:00Z'", time_zone="Europe/Paris")
    assert pa.table(scan)["n"].to_pylist() == [1]


@pytest.mark.parametrize(
    "where",
    ["n + 1 > 2", "n = '7'", "n > 2 * 3", "coalesce(n, 0) = 1", "(n, n) = (1, 2)", "s ILIKE 'a'"],
)
def test_functions_are_pushed_only_when_asked(where):
    schema = pa.schema({"n": pa.int64(), "s": pa.string()})
    assert tamis.split_filter(where, schema)[:2] == (None, where)
    split = tamis.split_filter(where, schema, portable=False)
    assert split[:3] == (where, None, ["s" if "ILIKE" in where else "n"])


@pytest.mark.parametrize("extent", [10**5, 2**62])
@pytest.mark.parametrize("n_keys", [1500, 20_000])
@pytest.mark.parametrize(
    "kind", [pa.int64(), pa.uint64(), pa.timestamp("ns"), pa.string()], ids=str
)
def test_a_long_array_is_a_set_of_keys(tier, kind, n_keys, extent):
    random = np.random.default_rng(0)
    numbers = random.integers(-extent, extent, n_keys + 3000)
    pool = pa.array(numbers).cast(kind) if kind == pa.string() else pa.array(numbers).view(kind)
    keys, values = pool[:n_keys], pool.take(random.integers(n_keys - 1000, len(pool), 5000))
    table = numbered(pa.table({"v": pa.concat_arrays([values, pa.nulls(1, kind)])}))
    found = pc.is_in(values, keys).to_numpy(zero_copy_only=False)
    assert passing(table, "v IN $1", params=[keys]) == np.flatnonzero(found).tolist()
    assert passing(table, "v NOT IN $1", params=[keys]) == np.flatnonzero(~found).tolist()
    assert not passing(table, "v NOT IN $1", params=[pa.chunked_array([keys, pa.nulls(1, kind)])])


def test_a_set_of_keys_prunes_by_its_range(tmp_path):
    pq.write_table(pa.table({"n": range(20_000)}), tmp_path / "t.parquet", row_group_size=5000)
    keys = pa.array(range(5000, 10_000, 2), pa.int32())
    scan = tamis.scan(tmp_path / "t.parquet", "n IN $keys", params={"keys": keys})
    assert (scan.count(), scan.stats["rows_skipped"]) == (2500, 15_000)
    with pytest.raises(tamis.Error, match="keys of type int32 need a value of their kind"):
        tamis.scan(tmp_path / "t.parquet", "CAST(n AS VARCHAR) IN $keys", params={"keys": keys})


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (pa.decimal32(2, 0), 100),
        (pa.decimal64(18, 0), -(2**63)),
        (pa.decimal128(5, 2), 2**62),
        (pa.decimal128(38, 0), -(10**38)),
        (pa.decimal256(40, 0), -(2**255)),
    ],
)
def test_computing_with_a_decimal_beyond_its_precision_is_an_error(kind, value):
    def table_of(value):
        data = pa.py_buffer(value.to_bytes(kind.byte_width, "little", signed=True))
        return pa.table({"a": pa.Array.from_buffers(kind, 1, [None, data])})

    with pytest.raises(tamis.Error, match="column a: a value has more digits than its type"):
        tamis.scan(table_of(value), "a + a % -1 < 0").count()
    assert tamis.scan(table_of(1 - 10**kind.precision), "a + a % -1 < 0").count() == 1


@pytest.mark.parametrize("large", [2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**62, -(2**63)])
@pytest.mark.parametrize("where", ["a * 3 - 1073741824 * b", "a * b", "b - a * -5 + a * b"])
def test_arithmetic_is_exact_when_one_value_among_small_ones_is_large(large, where):
    a, b = [3, -4] * 50, [7, 2] * 50
    a[77] = b[77] = large
    results = [eval(where, {"a": x, "b": y}) for x, y in zip(a, b, strict=True)]
    table = numbered(pa.table({"a": a, "b": b}))
    assert passing(table, f"{where} = {results[77]}") == [77]
    assert passing(table, f"{where} = {results[0]}") == list(range(0, 100, 2))


def test_a_plain_number_is_rounded_to_the_float_beside_it():
    table = numbered(pa.table({"f": pa.array([0.1, None, 0.2], pa.float32())}))
    assert passing(table, "coalesce(f, 0.1) = 0.1") == [0, 1]


def test_a_column_is_read_for_the_rows_where_another_is_null(tmp_path):
    columns = {"d": pa.nulls(4, pa.date32()), "n": pa.array([3, 1, None, 4], pa.int8())}
    table, path = numbered(pa.table(columns)), tmp_path / "t.parquet"
    pq.write_table(table, path)
    where = "(day(d) = n) IS NULL"
    assert passing(path, f"{where} AND (n IS NOT NULL OR d IS NOT NULL)") == [0, 1, 3]
    assert pa.table(tamis.scan(path, where)) == table


def test_a_quoted_number_in_a_query_is_left_to_its_engine():
    schema = pa.schema({"n": pa.int64(), "s": pa.string()})
    plan = tamis.optimize_scan("SELECT * FROM t WHERE n = '9.5' AND s = '9.5'", schema)
    assert plan.row_filter == "\"s\" = '9.5'"


@pytest.mark.parametrize("kind", ["DOUBLE", "FLOAT"])
def test_a_cast_keeps_the_sign_of_zero(kind):
    texts = ["-0", " -0.0", "0", "-1e-999", "1e-999"]
    negative = [i for i, text in enumerate(texts) if np.signbit(float(text))]
    assert passing(numbered(pa.table({"s": texts})), f"1e0 / CAST(s AS {kind}) < 0") == negative
