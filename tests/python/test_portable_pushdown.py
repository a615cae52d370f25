"""Pushing a conjunct never changes the answer that DuckDB or DataFusion would give alone."""

import math
import os
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import datafusion
import duckdb
import pyarrow as pa
import pytest
import tamis
from helpers import numbered, passing

TESTS = int(os.environ.get("TAMIS_TEST_CLAUSES", 400))
NOON = datetime(2024, 1, 20, 12)
INSTANTS = [NOON + timedelta(hours=n) for n in (-14, -12, -10, -7, -2, 0, 10)]
INSTANTS += [NOON.replace(microsecond=250_000)]
PRICES = ["0.1", "0.5", "1", "1.01", "19.99", "33078.94", "1234567.89", "16777217"]
FLOATS = [0.1, 0.5, 1.0, 19.99, 0.30000000000000004, 2.0**24, 2.0**53, 1e23, math.inf]
TEXTS = ["", "a", "ab", "a%", "a_", "a\\", "a\\b", "a\\%", "a!", "it's", "é"]

NUMBERS = [
    *PRICES,
    *("-1", "5e-1", "1e23", "1e-400", "0.30000000000000004", "1.0000000000000000001"),
    "9007199254740993",
    *("9007199254740992.0", "18446744073709551616", "CAST('Infinity' AS DOUBLE)"),
    *(
        f"CAST({number} AS {kind})"
        for number in ("0.1", "1.005", "16777216", "1234567.89", "'19.99'")
        for kind in ("FLOAT", "DOUBLE", "DECIMAL", "DECIMAL(12, 2)", "DECIMAL(30, 15)")
    ),
]
MOMENTS = [
    f"{kind}'2024-01-20{rest}'"
    for kind in ("", "", "DATE ", "TIMESTAMP ")
    for rest in ("", " 12:00:00", "T12:00:00.25", "T12:00:00Z", " 12:00:00+02", " 12:00:00.0000001")
]
CLOCKS = ["'12:00:00'", "'12:00:00.0001'", "TIME '12:00:00.0000001'", "'24:00:00'"]
SPANS = ["INTERVAL 1 DAY", "INTERVAL '90' MINUTE", "INTERVAL '1.5' HOUR", "INTERVAL '24 hours'"]
STRINGS = ["'" + text.replace("'", "''") + "'" for text in TEXTS]

COLUMNS = {
    "small": (pa.int32(), [-1, 0, 1, 2**24, 2**24 + 1], NUMBERS),
    "big": (pa.int64(), [0, 1, 2**24 + 1, 2**53, 2**53 + 1], NUMBERS),
    "unsigned": (pa.uint64(), [0, 1, 2**53 + 1, 2**64 - 1], NUMBERS),
    "narrow": (pa.float32(), FLOATS, NUMBERS),
    "wide": (pa.float64(), FLOATS, NUMBERS),
    "price": (pa.decimal128(15, 2), [*map(Decimal, PRICES)], NUMBERS),
    "fine": (pa.decimal128(38, 20), [*map(Decimal, [*PRICES, "0.10000000000000000001"])], NUMBERS),
    "day": (pa.date32(), [date(2024, 1, n) for n in (19, 20, 21)], MOMENTS),
    "naive": (pa.timestamp("us"), INSTANTS, MOMENTS),
    "secs": (pa.timestamp("s"), INSTANTS[:-1], MOMENTS),
    "utc": (pa.timestamp("us", "UTC"), INSTANTS, MOMENTS),
    "ny": (pa.timestamp("us", "America/New_York"), INSTANTS, MOMENTS),
    "clock": (pa.time32("ms"), [time(0), time(12)], CLOCKS),
    "wait": (pa.duration("us"), [timedelta(minutes=n) for n in (60, 90, 1440, 1500)], SPANS),
    "s": (pa.string(), TEXTS, STRINGS),
    "pattern": (pa.string(), ["a%", "a\\%", "a\\b"], STRINGS),
    "ok": (pa.bool_(), [True, False], ["TRUE", "NULL"]),
}
_draw = random.Random(0)
TABLE = numbered(
    pa.table(
        {
            name: pa.array(_draw.choices([*values, None], k=150), kind)
            for name, (kind, values, _) in COLUMNS.items()
        }
    )
)


def random_test(draw):
    name = draw.choice(list(COLUMNS))
    literals = COLUMNS[name][2]
    columns = [other for other, column in COLUMNS.items() if column[2] is literals]
    a, b = (draw.choice(literals if draw.random() < 0.85 else columns) for _ in range(2))
    no, operator = draw.choice(["", "NOT "]), draw.choice(["=", "<>", "<", "<=", ">", ">="])
    forms = [f"{name} {operator} {a}"] * 3 + [f"{a} {operator} {b}"]
    forms += [f"{name} {no}BETWEEN {a} AND {b}", f"{name} {no}IN ({a}, {b})"]
    if literals is STRINGS:
        forms += [f"{name} {no}LIKE {a}{end}" for end in ("", "", " ESCAPE '\\'", " ESCAPE '!'")]
    return draw.choice(forms)


def engines():
    for zone in ("UTC", "Asia/Tokyo"):
        database = duckdb.connect(config={"threads": 1})
        database.execute(f"SET TimeZone = '{zone}'")
        database.from_arrow(TABLE).create("t")
        yield lambda sql, database=database: [row for (row,) in database.sql(sql).fetchall()]
    context = datafusion.SessionContext(datafusion.SessionConfig().with_target_partitions(1))
    context.from_arrow(TABLE, "t")
    yield lambda sql: context.sql(sql).to_arrow_table()["#"].to_pylist()


@pytest.mark.slow
def test_engines_agree_on_what_is_pushed():
    draw, all_engines = random.Random(1), list(engines())
    agreed = disputed = 0
    for where in (random_test(draw) for _ in range(TESTS)):
        if tamis.split_filter(where, TABLE.schema, portable=False).residual:
            continue
        is_pushed = tamis.split_filter(where, TABLE.schema).residual is None
        ours = passing(TABLE, where)
        for engine in all_engines:
            try:
                theirs = sorted(engine(f'SELECT "#" FROM t WHERE {where}'))
            except Exception:  # An engine that refuses a spelling gives it no other meaning.
                continue
            assert theirs == ours or not is_pushed, where
            agreed += is_pushed
            disputed += theirs != ours
    assert agreed > TESTS
    assert disputed > TESTS // 10


@pytest.mark.parametrize(
    "where",
    [
        "small > 2.5 AND big IN (1, 9007199254740993) AND unsigned = 18446744073709551615",
        "price BETWEEN 0.05 AND 19.99 AND price < CAST(1234567.89 AS DECIMAL(9, 2))",
        "narrow > 0.5 AND narrow = CAST(0.1 AS FLOAT) AND wide = 0.1 AND wide < 1e23",
        "small < big AND small < price AND small < wide AND narrow < wide AND ny < utc",
        "day >= '2024-01-20' AND day < DATE '2024-02-01' AND day < naive AND clock < '12:00:00'",
        "naive >= '2024-01-20' AND naive < TIMESTAMP '2024-01-20 12:00:00.25'",
        "ny >= '2024-01-20T00:00:00-05:00' AND utc < TIMESTAMPTZ '2024-01-20 12:00:00+00'",
        "s LIKE 'a_%' AND s = 'it''s' AND \"s\" <> \"pattern\" AND wait < INTERVAL 90 MINUTE",
        r"s LIKE 'a\_%' ESCAPE '\' AND pattern LIKE 'b%' ESCAPE '\' AND s LIKE pattern ESCAPE '!'",
        "(isnan(wide) OR ok) AND ok = (small > 1) AND ny IS NOT NULL AND 1 = 1",
    ],
)
def test_what_all_read_alike_is_pushed(where):
    assert tamis.split_filter(where, TABLE.schema)[:2] == (where, None)


@pytest.mark.parametrize(
    "conjunct",
    [
        r"s LIKE 'a\%'",
        "s LIKE pattern",
        "ny >= '2024-01-20'",
        "utc >= DATE '2024-01-20'",
        "utc >= TIMESTAMP '2024-01-20 12:00:00+02:00'",
        "naive < ny",
        "narrow = 0.1",
        "price = 33078.94",
        "unsigned IN (big, 1.5)",
        "ok = ok IN (TRUE)",
        "small NOT IN ()",
        # These are read otherwise by Spark alone.
        r"s = 'a\b'",
        r"starts_with(s, 'a\\')",
        's = "pattern"',
        "NOT isnan(wide)",
        "narrow = 16777217",
        "naive >= TIMESTAMP '2024-01-20 12:00:00+02:00'",
        "price = CAST(19.99 AS DECIMAL)",
    ],
)
def test_what_some_read_otherwise_is_pushed_only_on_request(conjunct):
    where = f"{conjunct} AND small > 0"
    assert tamis.split_filter(where, TABLE.schema)[:2] == ("small > 0", conjunct)
    assert tamis.split_filter(where, TABLE.schema, portable=False)[:2] == (where, None)


def test_names_that_engines_resolve_otherwise():
    schema = pa.schema(dict.fromkeys(["a", "A", "userId", "current_date"], pa.int64()))
    split = tamis.split_filter(
        'A = 1 AND USERID = 1 AND current_date = 1 AND "current_date" = 1', schema
    )
    assert split.pushed == 'USERID = 1 AND "current_date" = 1'


def test_text_is_not_cut_where_spark_is_inside_a_string():
    where = r"s = 'a\' AND small = 1 AND s = '' -- '" + "\n"
    assert tamis.split_filter(where, TABLE.schema).pushed is None
    assert tamis.split_filter(where, TABLE.schema, portable=False).residual is None
