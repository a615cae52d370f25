"""load() with a time zone, parameters and the addresses of rows. DuckDB gives the expected rows."""

import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import lance
import pyarrow as pa
import pytest
import tamis
from helpers import numbered

# Around the changes of the clocks in Paris and in New York.
DAYS = [datetime(2024, 3, 30), datetime(2024, 10, 26), datetime(2024, 3, 9), datetime(2024, 11, 2)]
TIMES = [day + timedelta(minutes=30 * step) for day in DAYS for step in range(120)] + [None]
INSTANTS = pa.array(TIMES, pa.timestamp("us", "Asia/Tokyo"))
EVENTS = numbered(
    pa.table(
        {
            "ts": INSTANTS,
            "coded": INSTANTS.dictionary_encode(),
            "nested": pa.StructArray.from_arrays([INSTANTS], ["ts"]),
            "listed": pa.ListArray.from_arrays(range(len(TIMES) + 1), INSTANTS),
            "wall": pa.array(TIMES, pa.timestamp("us")),
            "d": [moment and moment.date() for moment in TIMES],
        }
    )
).slice(1)
TEXTS = ["D'Arcy", "x' OR TRUE --", "back\\", "$s ? :s", "é", None]
THINGS = numbered(
    pa.table(
        {
            "n": [1, 2, 3, -4, 5, None],
            "s": TEXTS,
            "b": [text and text.encode() for text in TEXTS],
            "f": [0.1, 1.5, math.inf, -2.0, 0.0, None],
            "price": [Decimal(text) for text in ["0.10", "1.25", "-3", "4", "5", "6"]],
            "d": [date(2024, 1, day) for day in range(1, 7)],
            "clock": [time(hour) for hour in range(6)],
            "wall": [datetime(2024, 1, 1, hour) for hour in range(6)],
            "ts": [datetime(2024, 1, 1, hour, tzinfo=UTC) for hour in range(6)],
        }
    )
)


def expected(table, sql, zone="UTC", params=None):
    database = duckdb.connect(config={"threads": 1})
    database.execute(f"SET TimeZone = '{zone}'")
    database.execute("PRAGMA disable_optimizer")
    database.from_arrow(table).create("t")
    return [row for (row,) in database.execute(sql, params).fetchall()]


def loaded(*arguments, **options):
    return pa.table(tamis.load(*arguments, **options)).column(0).to_pylist()


def check_everywhere(table, test, zone=None, params=None):
    """The test runs in the scan, after a transform, inside one, and as a value."""
    inside = f'SELECT "#" FROM t WHERE {test}'
    rows = expected(table, inside, zone or "UTC", params)
    assert 0 < len(rows) < len(table)
    options = {"time_zone": zone, "params": params}
    assert loaded(table, None, ["#"], test, **options) == rows
    assert loaded(table, "SELECT * FROM t LIMIT 9999", ["#"], test, **options) == rows
    assert loaded(table, inside, **options) == rows
    assert loaded(table, f'SELECT "#", {test} AS ok FROM t', ["#"], "ok", **options) == rows


@pytest.mark.parametrize("zone", ["Europe/Paris", "America/New_York"])
@pytest.mark.parametrize(
    "test",
    [
        "ts >= '2024-03-31 02:30:00'",
        "ts < TIMESTAMP '2024-10-27 02:30:00'",
        "ts < TIMESTAMP '2024-11-03 01:30:00'",
        "ts > TIMESTAMPTZ '2024-03-10 02:30:00'",
        "wall > TIMESTAMPTZ '2024-03-31 01:30:00+00'",
        "extract(hour FROM ts) = 2",
        "extract(hour FROM coded) = 1",
        "extract(hour FROM nested['ts']) = 3",
        "extract(hour FROM listed[1]) = 3",
        "sqrt(extract(hour FROM ts)) = 1",
        "CAST(ts AS DATE) = d",
        "extract(hour FROM wall AT TIME ZONE 'Asia/Tokyo') = 3",
        "(ts AT TIME ZONE 'Asia/Tokyo') < '2024-03-31 02:30:00'",
        "date_trunc('day', ts) = d",
        "ts - INTERVAL '2' HOUR = wall OR ts + INTERVAL '4' HOUR = wall OR ts < d",
        "CAST(ts AS TIMESTAMP) IN (wall + INTERVAL '2' HOUR, wall - INTERVAL '4' HOUR)",
        "CAST(wall AS TIMESTAMPTZ) IN (ts - INTERVAL '2' HOUR, ts + INTERVAL '4' HOUR)",
        "coalesce(ts, TIMESTAMP '2024-10-27 02:30:00') = TIMESTAMPTZ '2024-10-27 02:30:00'",
        "extract(hour FROM ts + INTERVAL '1' DAY) = 3",
        "ts - INTERVAL '1 day' = ts - INTERVAL '24 hours'",
        "extract(hour FROM TIMESTAMPTZ '2024-07-01 12:00:00+00') = extract(hour FROM ts)",
    ],
)
def test_the_scan_and_datafusion_have_one_zone(zone, test):
    check_everywhere(EVENTS, test, zone)


def test_a_zone_may_be_an_offset_and_must_exist():
    sql = """SELECT "#" FROM t WHERE extract(hour FROM ts) = 5 AND ts > d"""
    assert loaded(EVENTS, sql, time_zone="+02:00") == expected(EVENTS, sql, "Etc/GMT-2")
    assert loaded(EVENTS, sql, time_zone="Z") == expected(EVENTS, sql)
    with pytest.raises(tamis.Error, match="Mars/Olympus"):
        tamis.load(EVENTS, sql, time_zone="Mars/Olympus")


def test_only_a_given_zone_labels_the_output():
    assert tamis.load(EVENTS).schema.field("ts").type.tz == "Asia/Tokyo"
    output = pa.table(tamis.load(EVENTS, time_zone="Europe/Paris"))["ts"]
    assert output == EVENTS["ts"].cast(pa.timestamp("us", "Europe/Paris"))


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *(("s", text) for text in TEXTS[:-1]),
        ("b", TEXTS[4].encode()),
        ("n", -4),
        ("f", 0.1),
        ("f", math.inf),
        ("price", Decimal("1.25")),
        ("d", date(2024, 1, 2)),
        ("clock", time(2)),
        ("wall", datetime(2024, 1, 1, 2)),
        ("ts", datetime(2024, 1, 1, 2)),
        ("ts", datetime(2024, 1, 1, 2, tzinfo=UTC)),
    ],
)
def test_a_parameter_is_a_value(column, value):
    check_everywhere(THINGS, f"{column} = $v", "Europe/Paris", {"v": value})
    check_everywhere(
        THINGS, f"greatest({column}, ?) = {column} AND n < ?", "Europe/Paris", [value, 9]
    )


@pytest.mark.parametrize(
    ("test", "params"),
    [
        ("sqrt(abs(n)) > ? AND n < ? AND s <> '?' /* ? /* ' */ ? */ AND f >= ?", [1, 5, 1.5]),
        ("n IN ($a,$b) AND n-$a>0", {"a": -4, "b": 2}),
        ("n IN $n", {"n": [1, 5]}),
        ("sqrt(n * n) IN $n", {"n": [1, 4]}),
        ("wall + $span > '2024-01-02 02:00:00'", {"span": timedelta(days=1)}),
        ("coalesce($none, n) = 2 AND $yes", {"none": None, "yes": True}),
    ],
)
def test_parameters_keep_their_places(test, params):
    check_everywhere(THINGS, test, params=params)


def test_parameters_reach_the_scan():
    keys = pa.array(range(3, 5000))
    transform = 'SELECT "#", n AS m, [n, n][1:n] AS l FROM t WHERE n IN :n AND d > :d'
    params = {"n": keys, "d": date(2024, 1, 1), "m": 5}
    loader = tamis.load(THINGS, transform, ["#"], "m < :m", params=params)
    assert pa.table(loader)["#"].to_pylist() == [2]
    assert tamis.scan(THINGS, loader.plan.row_filter, params=params).count() == 1
    assert loaded(THINGS, "SELECT n + ? AS m FROM t", where="m > ?", params=[10, 13]) == [15]
    assert loaded(THINGS, "SELECT n FROM t WHERE n IN ?", params=[[]]) == []


@pytest.mark.parametrize("arguments", [{"where": "n = $x"}, {"transform": "SELECT $x AS x FROM t"}])
def test_a_parameter_without_a_value_is_named(arguments):
    with pytest.raises(tamis.Error, match='no value is given for "x"'):
        tamis.load(THINGS, params={"y": 1}, **arguments)


@pytest.mark.parametrize("name", ["_rowaddr", "_rowid"])
def test_the_position_of_a_row_is_a_column(tmp_path, name):
    dataset = lance.write_dataset(pa.table({"n": range(30)}), tmp_path, max_rows_per_file=10)
    dataset.delete("n % 7 = 0")
    rows = dataset.to_table(with_row_id=True, with_row_address=True)
    for test in [f"{name} > 4294967300", f"sqrt({name}) > 3 AND n < 25"]:
        sql = f"SELECT {name} FROM t WHERE {test}"
        assert loaded(tmp_path, sql) == loaded(tmp_path, None, [name], test) == expected(rows, sql)
        assert tamis.load(tmp_path, where=test).schema.names == ["n"]
        late = f"SELECT {name}, n FROM t LIMIT 99"
        assert loaded(tmp_path, late, where=test) == expected(rows, sql)
    with pytest.raises(tamis.Error, match="select it in the transform"):
        tamis.load(tmp_path, "SELECT * FROM t", where=f"{name} = 1")
    with pytest.raises(tamis.Error, match=name):
        tamis.load(tmp_path, f"SELECT n FROM t WHERE {name} > 3", where=f"{name} = 1")


def test_rows_in_memory_have_addresses():
    assert loaded(THINGS, "SELECT _rowaddr FROM t WHERE n > 2") == [2, 4]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) AS n FROM t",
        "SELECT k, max(geo.x) AS x FROM t GROUP BY k ORDER BY k",
        "SELECT k FROM t UNION SELECT geo.y FROM t ORDER BY k",
    ],
)
@pytest.mark.parametrize("time_zone", [None, "UTC"])
def test_a_schema_with_metadata(sql, time_zone):
    """As pandas, Spark and DuckDB write."""
    rows = pa.table({"k": [1, 2, 1], "geo": [{"x": x, "y": 0} for x in range(3)]})
    table = rows.replace_schema_metadata({"writer": "any"})
    table = table.cast(table.schema.set(0, table.schema.field(0).with_metadata({"unit": "m"})))
    expected = duckdb.connect().register("t", rows).sql(sql).to_arrow_table()
    assert pa.table(tamis.load(table, sql, time_zone=time_zone)).to_pylist() == expected.to_pylist()
