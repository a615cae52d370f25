"""What load() leaves to the scan: computed filters and the fields of structs. Also its dialects.
DataFusion on the whole table gives the expected rows, and DuckDB those of its own dialect."""

import errno
import math
import os
import random
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from sql_oracle import check, rows_of, run

TIMES = [
    datetime(1969, 12, 31, 23, 59, 59, 500000),
    datetime(2021, 1, 3, 5, 7),
    datetime(1900, 3, 1),
]
TIMES += [datetime(2024, 1, 31), datetime(2024, 2, 29, 23, 30), datetime(2024, 12, 30, 12)]
WORDS = ["", " a ", "ab", "İß", "a_b%", "\ta", "é€𝄞x", "ΑΣ", "it's"]
VALUES = {
    "i8": (pa.int8(), [-128, -7, 0, 3, 127]),
    "u32": (pa.uint32(), [0, 3, 2**32 - 1]),
    "i64": (pa.int64(), [-(2**63) + 1, -7, 0, 3, 2**63 - 1]),
    "f": (pa.float64(), [0.0, -0.0, 0.1, -1.5, 3.0, math.nan, math.inf]),
    "price": (pa.decimal128(9, 2), [Decimal(x) for x in ("0", "0.05", "-1.5", "9999999.99")]),
    "s": (pa.string(), WORDS),
    "long": (pa.large_string(), WORDS),
    "d": (pa.date32(), [time.date() for time in TIMES]),
    "wall": (pa.timestamp("us"), TIMES),
    "utc": (pa.timestamp("ms", "UTC"), TIMES),
    "tokyo": (pa.timestamp("us", "Asia/Tokyo"), TIMES),
    "tags": (pa.list_(pa.int32()), [[], [3], [None, 0], [0, 3]]),
}


def make_table():
    rng = random.Random(1)
    columns = {
        name: pa.array(rng.choices([*values, None], k=300), kind)
        for name, (kind, values) in VALUES.items()
    }
    box = pa.StructArray.from_arrays([columns["i8"][::-1], columns["s"][::-1]], ["n", "s"])
    return pa.table({"id": range(300), **columns, "box": box})


TABLE = make_table()
PARTS = ["year", "quarter", "month", "week", "day", "hour", "minute", "second", "dow", "doy"]
# What each {name} may stand for.
GRAMMAR = {
    "test": [
        *["{int} {sign} {n}", "{int} {sign} {int}", "{int} IN ({n}, {n})", "{int} IS NULL"],
        *["{int} NOT BETWEEN {n} AND {n}", "{int} BETWEEN {int} AND {int}", "isnan({float})"],
        *[
            "{exact} {sign} 0.05",
            "{exact} {sign} {exact}",
            "{float} {sign} {n}",
            "f {sign} {float}",
        ],
        *["{text} {sign} 'a'", "{text} {sign} {text}", "{text} LIKE 'a%'", "{text} ILIKE 'ασ'"],
        *["{search}({text}, {word})", "array_has(tags, {int})", "{date} {sign} {date}"],
        *["{date} {sign} DATE '2024-02-29'", "{time} {sign} {time}", "NOT ({test})"],
        *["{time} {sign} '2024-01-01T00:00:00Z'", "({test}) OR ({test})"],
    ],
    "int": [
        *[
            "i8",
            "u32",
            "i64",
            "box.n",
            "box['n']",
            "o.box.n",
            "({int} {op} {int})",
            "({int} % {n})",
        ],
        *[
            "({int} {op} {n})",
            "({int} / 2)",
            "abs({int})",
            "coalesce({int}, {n})",
            "length({text})",
        ],
        *["octet_length({text})", "extract({part} FROM {time})", "date_part('{part}', {date})"],
    ],
    "exact": [
        "coalesce({int}, {exact})",
        "price",
        "({exact} {op} {int})",
        "({int} * 0.5)",
        "({exact} * 1.1)",
        "abs({exact})",
    ],
    "float": ["f", "({float} {op} {float})", "({float} / {n})", "({float} * 0.1)", "abs({float})"],
    "text": [
        *["s", "long", "o.box.s", "{case}({text})", "{trim}({text})", "coalesce({text}, {word})"],
        *["substr({text}, {n})", "substr({text}, {n}, {n})", "substring({text} FROM 2 FOR 1)"],
        *["left({text}, {n})", "right({text}, {n})", "trim(LEADING 'a' FROM {text})"],
    ],
    "date": ["d", "CAST({time} AS DATE)", "({date} {step})", "(DATE '2024-01-31' {step})"],
    "time": ["wall", "utc", "tokyo", "date_trunc('{part}', {time})"],
    "step": ["+ INTERVAL '1' MONTH", "- INTERVAL '1 year'", "+ INTERVAL '30' DAY"],
    "n": ["0", "1", "2", "3", "-7", "12", "2024"],
    "sign": ["=", "<>", "<", "<=", ">", ">="],
    "op": ["+", "-", "*"],
    "word": ["'a'", "''", "'_'", "'%'", "'it''s'"],
    "search": ["starts_with", "ends_with", "contains"],
    "case": ["lower", "upper"],
    "trim": ["trim", "ltrim", "rtrim"],
    "part": PARTS,
}


class Choices:
    def __init__(self, rng, depth=0):
        self.rng, self.depth = rng, depth

    def __getitem__(self, name):
        forms = GRAMMAR[name]
        simple = [form for form in forms if "{" not in form]
        form = self.rng.choice(simple if simple and self.depth > self.rng.randint(1, 2) else forms)
        return form.format_map(Choices(self.rng, self.depth + 1))


def test_computed_filters_keep_datafusions_rows():
    rng, n_compared, n_pushed = random.Random(2), 0, 0
    while n_compared < int(os.environ.get("TAMIS_TEST_FILTERS", "150")):
        sql = f"SELECT id FROM shop.orders o WHERE {Choices(rng)['test']}"
        plan = tamis.optimize_scan(sql, TABLE.schema)
        try:
            expected = rows_of(run(plan.sql, TABLE))
        except Exception:  # such as an overflow, or a part that date_trunc() lacks
            continue
        scanned = pa.table(tamis.scan(TABLE, plan.row_filter))
        assert rows_of(run(plan.sql, scanned)) == expected, (sql, plan.row_filter)
        n_compared += 1
        n_pushed += len(scanned) < len(TABLE)
    print(f"{n_pushed} of {n_compared} dropped rows in the scan")
    assert n_pushed > n_compared / 4


@pytest.mark.parametrize(
    "where",
    [
        "i8 + 1 > 3",
        "i64 % 2 = 1",
        "i8 < u32",
        "price * (1 - price) > 0",
        "f * 2 > 1",
        "extract(year FROM d) = 2024",
        "date_part('hour', utc) = 23",
        "date_trunc('month', wall) = '2024-02-01'",
        "CAST(wall AS DATE) = DATE '2024-02-29'",
        "d < DATE '2024-01-31' + INTERVAL '1' MONTH",
        "length(s) = 2",
        "substr(s, 2, 1) = 'a'",
        "trim(s) = 'a'",
        "ltrim(s) = 'a '",
        "starts_with(long, 'a')",
        "coalesce(i8, 0) = 0",
        "array_has(tags, 3)",
        "box.n = 3",
    ],
)
def test_what_both_compute_alike_is_pushed(where):
    sql = f"SELECT id FROM (SELECT * FROM shop.orders) o WHERE {where}"
    check(sql, TABLE)
    loader = tamis.load(TABLE, sql)
    assert 0 < len(pa.table(loader)) <= loader.stats["rows_out"] < len(TABLE)


@pytest.mark.parametrize(
    "where",
    [
        "i8 + i8 < 0",
        "coalesce(i8, i8) * coalesce(i8, i8) = 1",
        "i64 + 1 < 0",
        "i8 / 2 = 1",
        "upper(s) = 'İSS'",
        "s ILIKE 'ας'",
        "regexp_like(s, '^\\w+$')",
        "extract(hour FROM tokyo) = 8",
        "extract(dow FROM d) = 0",
        "utc < now()",
        "f < f * 2",
    ],
)
def test_what_they_compute_differently_is_not(where):
    assert check(f"SELECT id FROM shop.orders WHERE {where}", TABLE).row_filter is None


GEO = [{"zip": "0150", "pos": {"lat": 1, "lon": 2}, "Long Name": 3}, None]
GEO += [{"zip": "3011", "pos": None, "Long Name": 4}, {"zip": "0150", "pos": {"lat": 5, "lon": 6}}]
ZIP, POS, LAT = '"geo"."zip"', '"geo"."pos"', '"geo"."pos"."lat"'


@pytest.mark.parametrize(
    ("sql", "fields"),
    [
        ("SELECT geo.zip FROM {t}", [ZIP]),
        ("SELECT o.geo.pos.lat AS a FROM {t} o WHERE geo['zip'] = '0150'", [ZIP, LAT]),
        ("SELECT geo.pos, geo.pos.lat AS a FROM {t}", [POS]),
        ('SELECT geo."Long Name" AS a FROM {t} ORDER BY geo.zip', [ZIP, '"geo"."Long Name"']),
        ("SELECT g.zip FROM (SELECT id, geo AS g FROM {t} LIMIT 3) s", [ZIP]),
        ("WITH c AS (SELECT * FROM {t}) SELECT geo.zip FROM (SELECT * FROM c) s", [ZIP]),
        ("SELECT geo.zip AS z, count(*) AS n FROM {t} GROUP BY 1", [ZIP]),
        ("SELECT id FROM (SELECT id, geo AS g FROM {t} ORDER BY g.zip, id LIMIT 1) s", [ZIP]),
        ("SELECT geo FROM {t} WHERE geo.zip = '0150'", None),
        ("SELECT * FROM {t} WHERE geo.zip = '0150'", None),
        ("SELECT geo.zip FROM {t} WHERE geo IS NOT NULL", None),
        ("SELECT geo.zip FROM (SELECT DISTINCT geo FROM {t}) s", None),
        ("SELECT geo.zip FROM (SELECT geo FROM {t} GROUP BY 1) s", None),
        ("SELECT b.zip FROM (SELECT id, geo FROM {t}) s(a, b)", None),
        ("SELECT geo.zip FROM (SELECT geo FROM {t} UNION SELECT geo FROM {t}) s", None),
        ("SELECT a.geo.zip AS z FROM {t} a JOIN {t} b ON a.geo = b.geo", None),
    ],
)
def test_only_the_fields_in_use_are_read(sql, fields, tmp_path):
    sql = sql.format(t="shop.orders")
    pq.write_table(pa.table({"id": range(4), "geo": GEO}), path := tmp_path / "t.parquet")
    loader = tamis.load(path, sql)
    assert rows_of(pa.table(loader)) == rows_of(run(sql, pq.read_table(path)))
    assert loader.plan.source_fields.get("geo") == fields


def test_an_unused_field_is_never_decoded(tmp_path):
    table = pa.table({"geo": [{"zip": n, "note": "x" * 99} for n in range(9)]})
    pq.write_table(table, path := tmp_path / "t.parquet")
    note = pq.read_metadata(path).row_group(0).column(1)
    with path.open("r+b") as file:
        file.seek(note.dictionary_page_offset)
        file.write(b"\xff" * note.total_compressed_size)
    loader = tamis.load(path, "SELECT geo.zip AS z FROM t", where="z > 6", time_zone="+02:00")
    assert pa.table(loader)["z"].to_pylist() == [7, 8]
    with pytest.raises(Exception, match="note"):
        pa.table(tamis.load(path, "SELECT geo FROM t"))


ORDERS = pa.table(
    {
        "id": [1, 2, 3, 4],
        "City": ["Oslo", None, "it's", "Bern"],
        "qty": [7, 12, None, 3],
        "kg": [1.5, 2.5, None, -0.5],
        "day": [date(2024, 1, 31), date(2023, 5, 1), None, date(2024, 2, 29)],
    }
)


def duckdb_rows(sql, params=None):
    return duckdb.connect().register("t", ORDERS).execute(sql, params).fetchall()


def loaded_rows(*arguments, **options):
    table = pa.table(tamis.load(ORDERS, *arguments, **options))
    return [tuple(row.values()) for row in table.to_pylist()]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id, qty / 2 AS half FROM t WHERE year(day) = 2024",
        "FROM t SELECT \"CITY\" WHERE starts_with(city, 'O') OR contains(city, '''')",
        "SELECT TRY_CAST(city AS INT) AS n, concat(city, '!') AS c, if(qty > 5, 1, 0) AS b FROM t",
        "SELECT id FROM t ORDER BY qty DESC LIMIT 2",
        "SELECT id, CAST(floor(kg) AS INT) AS n FROM t WHERE NOT isnan(kg)",
        "SELECT id FROM t QUALIFY row_number() OVER (ORDER BY kg) = 1",
        "SELECT abs(kg) a, ceil(kg) b, round(kg) c, sqrt(qty) d, pow(qty, 2) e, ln(id) f FROM t",
        "SELECT greatest(qty, 5) a, least(qty, 5) b, nullif(qty, 7) c, -qty % 5 e FROM t",
        "SELECT left(city, 2) a, right(city, -1) b, substr(city, 2, 2) c, upper(city) d FROM t",
        "SELECT replace(city, 's', '') a, strpos(city, 's') b, length(trim(city, 'O')) c FROM t",
        "SELECT month(day) a, extract(week FROM day) b, list_contains([3, 7], qty) c FROM t",
        "SELECT count(qty) a, sum(qty) b, avg(kg) c, max(city) d, bool_or(qty > 9) e FROM t",
        "SELECT lag(qty) OVER (ORDER BY id) a, rank() OVER (ORDER BY qty) b FROM t ORDER BY id",
        "SELECT [id, qty][1] a, city LIKE 'O%' b, regexp_matches(city, 'e') c FROM t",
    ],
)
def test_duckdbs_dialect(sql):
    assert loaded_rows(sql, dialect="duckdb") == duckdb_rows(sql)


@pytest.mark.parametrize(
    ("spark", "same"),
    [
        (
            "SELECT `ID` FROM db.t WHERE `city` IN (\"Oslo\", 'it\\'s')",
            "SELECT 1 UNION ALL SELECT 3",
        ),
        ("SELECT id FROM t ORDER BY qty", "SELECT id FROM t ORDER BY qty NULLS FIRST"),
        ("SELECT qty / 2 AS a, nvl(qty, 0) AS b FROM t", "SELECT qty / 2, ifnull(qty, 0) FROM t"),
        ("SELECT concat(city, '!') AS c FROM t", "SELECT city || '!' FROM t"),
        ("SELECT CAST(kg AS INT) AS n FROM t", "SELECT CAST(trunc(kg) AS INT) FROM t"),
        ("SELECT id FROM t WHERE qty <=> NULL", "SELECT id FROM t WHERE qty IS NULL"),
        ("SELECT id FROM t WHERE city RLIKE '^[OB]'", "SELECT 1 UNION ALL SELECT 4"),
    ],
)
def test_sparks_dialect(spark, same):
    assert loaded_rows(spark, dialect="spark") == duckdb_rows(same)


def test_a_dialect_keeps_parameters_and_pushdown():
    transform = "SELECT id, qty / ? AS part FROM t WHERE `city` <> ?"
    options = {"where": "part > ?", "params": [2, "Bern' OR TRUE", 2], "dialect": "spark"}
    assert loaded_rows(transform, **options) == [(1, 3.5)]
    assert loaded_rows("SELECT id FROM t WHERE qty = :n", params={"n": 3}, dialect="spark") == [
        (4,)
    ]
    plan = tamis.optimize_scan(
        'SELECT id FROM t WHERE city = "Oslo"', ORDERS.schema, dialect="spark"
    )
    assert (plan.source_columns, plan.row_filter) == (["City", "id"], "\"City\" = 'Oslo'")


@pytest.mark.parametrize(
    ("sql", "dialect", "number", "message"),
    [
        ("SELECT id FROM t", "sparkk", errno.EINVAL, "sparkk"),
        ("SELECT (id FROM t", "spark", errno.EINVAL, "invalid SQL at line 1"),
        ("SELECT 'id FROM t", "spark", errno.EINVAL, "invalid SQL"),
        ("DELETE FROM t", "spark", errno.EINVAL, "one SELECT"),
        ("SELECT CAST(kg AS INT) FROM t", "duckdb", errno.ENOTSUP, "round"),
        ("SELECT strftime(day, '%Y') FROM t", "duckdb", errno.ENOTSUP, "STRFTIME"),
        ("SELECT extract(dow FROM day) FROM t", "spark", errno.ENOTSUP, "DAYOFWEEK"),
        ("SELECT substr(city, -2) FROM t", "spark", errno.ENOTSUP, "SUBSTR"),
    ],
)
def test_what_a_dialect_refuses(sql, dialect, number, message):
    for call in tamis.load, lambda table, sql, **o: tamis.optimize_scan(sql, table.schema, **o):
        with pytest.raises(tamis.Error, match=message) as raised:
            call(ORDERS, sql, dialect=dialect)
        assert raised.value.errno == number


@pytest.mark.parametrize(
    ("call", "same"),
    [
        ("to_timestamp(0)", "to_timestamp(0)"),
        ("to_timestamp(n)", "to_timestamp(n)"),
        ("to_timestamp(n + 0.5)", "to_timestamp(n + 0.5)"),
        ("to_timestamp(CAST(n AS DECIMAL(12, 1)))", "to_timestamp(n)"),
        ("to_timestamp_seconds(n)", "to_timestamp(n)"),
        ("to_timestamp_millis(n * 1000)", "to_timestamp(n)"),
        ("from_unixtime(n)", "to_timestamp(n)"),
        ("to_timestamp(text)", "CAST(text AS TIMESTAMPTZ)"),
        ("to_timestamp_micros(text || '+05:00')", "CAST(text || '+05:00' AS TIMESTAMPTZ)"),
        ("to_timestamp('2024-07-01 00:30:00')", "TIMESTAMPTZ '2024-07-01 00:30:00'"),
        ("to_timestamp(text, '%Y-%m-%d %H:%M:%S')", "CAST(text AS TIMESTAMPTZ)"),
        ("to_timestamp(wall)", "CAST(wall AS TIMESTAMPTZ)"),
    ],
)
def test_new_instants_are_in_the_time_zone(call, same):
    repeated = datetime(2024, 10, 27, 2, 30)
    table = pa.table(
        {
            "n": [0, int(repeated.replace(tzinfo=UTC).timestamp())],
            "text": ["2024-01-01 00:30:00", "2024-07-01 23:30:00"],
            "wall": [datetime(2024, 1, 1), repeated],
        }
    )
    sql = "SELECT date_part('hour', {0}) AS h, date_part('epoch', {0}) AS e FROM t".format
    oracle = duckdb.connect().register("t", table).execute("SET TimeZone = 'Europe/Paris'")
    loaded = pa.table(tamis.load(table, sql(call), time_zone="Europe/Paris"))
    assert loaded.to_pydict() == oracle.sql(sql(same)).to_arrow_table().to_pydict()
