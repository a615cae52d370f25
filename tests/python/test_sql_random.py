"""Random queries give DataFusion's rows. TAMIS_SQL_QUERIES sets how many each test tries."""

import math
import os
import random
from datetime import date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pytest
from sql_oracle import check, run

QUERIES = int(os.environ.get("TAMIS_SQL_QUERIES", "40"))
FLOATS = [0.0, -0.0, 0.1, 2.5, -1.0, 2.0**24, 2.0**53, math.nan, -math.nan, math.inf, -math.inf]
DECIMALS = [Decimal(text) for text in ("0", "0.1", "19.9", "2.5", "-1", "4", "1234567.89")]
NOON = datetime(2024, 2, 29, 12)
INSTANTS = [NOON, NOON.replace(hour=0), NOON.replace(hour=11), NOON.replace(microsecond=250_000)]
STRINGS = ["", "a", "a%", "a_", "a\\", "a\\b", "ab", "a\n", "é", "aé", "it's", "4", "04"]

NUMBERS = """0 -0.0 0.0 0.1 2.5 -1 4 19.9 19.90 1234567.89 300 1e2 1e-50 1e300 16777217 '4'
    9007199254740993 9007199254740992.0 4.0000000000000000001 0.10000000000000002
    18446744073709551615 CAST('NaN'\tAS\tDOUBLE) CAST(0.1\tAS\tFLOAT)"""
NUMBERS = [word.strip() for word in NUMBERS.split(" ") if word]
TEXTS = ["'" + text.replace("'", "''") + "'" for text in STRINGS]
PATTERNS = [*TEXTS, "'%'", "'_'", r"'a\%'", r"'a\_'", r"'a\\'", r"'a\\%'", r"'%\%'", r"'%\\_'"]
MOMENTS = [
    f"{kind}'2024-02-29{rest}'"
    for kind in ("", "", "DATE ", "TIMESTAMP ")
    for rest in ("", " 12:00:00", "T12:00:00.25", "T12:00:00Z", "T12:00:00+01:00", " 12:00:00.0001")
]
CLOCKS = [f"{kind}'12:00:00{rest}'" for kind in ("", "TIME ") for rest in ("", ".25", ".0001")]

# The type of each column, its values, and literals for it.
COLUMNS = {
    "i8": (pa.int8(), [-128, -1, 0, 2, 3, 4, 100], NUMBERS),
    "i64": (pa.int64(), [-1, 0, 4, 2**24 + 1, 2**53, 2**53 + 1], NUMBERS),
    "u64": (pa.uint64(), [0, 4, 2**53 + 1, 2**64 - 2, 2**64 - 1], NUMBERS),
    "f32": (pa.float32(), FLOATS, NUMBERS),
    "f64": (pa.float64(), FLOATS, NUMBERS),
    "price": (pa.decimal128(15, 2), DECIMALS, NUMBERS),
    "wide": (pa.decimal128(38, 20), [*DECIMALS, Decimal("0.10000000000000000001")], NUMBERS),
    "txt": (pa.string(), STRINGS, [*TEXTS, "4"]),
    "strView": (pa.string_view(), STRINGS, TEXTS),
    "dict": (pa.dictionary(pa.int8(), pa.string()), STRINGS, TEXTS),
    "flag": (pa.bool_(), [True, False], ["TRUE", "FALSE", "'true'"]),
    "dt": (pa.date32(), [date(2024, 2, 28), date(2024, 2, 29), date(2024, 3, 1)], MOMENTS),
    "secs": (pa.timestamp("s"), INSTANTS[:3], MOMENTS),
    "millis": (pa.timestamp("ms", "UTC"), INSTANTS, MOMENTS),
    "paris": (pa.timestamp("us", "Europe/Paris"), INSTANTS, MOMENTS),
    "clock": (pa.time32("ms"), [time(11), time(12), time(12, 0, 0, 250_000)], CLOCKS),
}


def make_table(rng, rows=80):
    columns = {
        name: pa.array(rng.choices([*values, None], k=rows), kind)
        for name, (kind, values, _) in COLUMNS.items()
    }
    return pa.table({"id": range(rows), **columns})


def leaf(rng, name, literals):
    a, b = rng.choices(literals, k=2)
    no = rng.choice(["", "NOT "])
    operator = rng.choice(["=", "<>", "<", "<=", ">", ">="])
    forms = [
        f"{name} {operator} {a}",
        f"{name} {operator} {a}",
        f"{a} {operator} {name}",
        f"{name} {no}BETWEEN {a} AND {b}",
        f"{name} {no}IN ({', '.join(rng.choices(literals, k=rng.choice([1, 2, 5])))})",
        rng.choice([f"{name} IS {no}NULL", f"{name} IS {no}DISTINCT FROM {a}"]),
    ]
    if TEXTS[0] in literals:
        forms += [f"{name} {no}LIKE {rng.choice(PATTERNS)}"] * 3
    if "TRUE" in literals:
        forms += [name, f"{name} IS {no}{rng.choice(['TRUE', 'FALSE'])}"]
    return rng.choice(forms)


def predicate(rng, literals, depth=2):
    if depth == 0 or rng.random() < 0.5:
        name = rng.choice(list(literals))
        return rng.choice(["", "", "NOT "]) + leaf(rng, name, literals[name])
    few = dict(rng.choices(list(literals.items()), k=3))
    halves = [predicate(rng, few, depth - 1) for _ in range(2)]
    return rng.choice(["{}", "({})", "NOT ({})"]).format(rng.choice([" AND ", " OR "]).join(halves))


def random_filter(rng):
    literals = {name: column[2] for name, column in COLUMNS.items()}
    return f"SELECT id FROM shop.orders WHERE {predicate(rng, literals)}"


def select(rng, source, names):
    """A SELECT with a single answer, and the names of its columns."""
    a, b = rng.choices(names, k=2)
    order = ", ".join(dict.fromkeys([a, *rng.sample(names, len(names))]))
    out = rng.sample(["id", "i8", "i64", "Other"], rng.randint(1, 4))
    window = f"sum({b}) OVER (PARTITION BY {a})"
    values = [
        rng.choice([*names, *names, f"s.{a}", f"{a} % 3", f"abs({b})", "2", window]) for _ in out
    ]
    where = rng.choice(
        ["", " WHERE " + predicate(rng, dict.fromkeys(names, ("0", "2", "4", "30")), 1)]
    )
    head, tail = rng.choice(
        [("", "")] * 4
        + [
            ("DISTINCT ", ""),
            ("", f" QUALIFY rank() OVER (ORDER BY {a}) < 30"),
            ("", f" ORDER BY {order} LIMIT 20"),
            ("", f" ORDER BY {order} OFFSET 20"),
            (f"DISTINCT ON ({a}) ", f" ORDER BY {order}"),
        ]
    )
    if "ORDER BY" in tail and "QUALIFY" not in tail:  # No alias may hide a key.
        out, values = names, names
    items = ", ".join(f"{value} AS {name}" for value, name in zip(values, out, strict=True))
    if (kind := rng.random()) < 0.2:
        items, out = "*", names
    elif kind < 0.4:
        by = rng.choice([a, f"ROLLUP ({a})", "1", "ALL", f"{a} HAVING count(*) > 2"])
        head, items, tail, out = "", f"{a}, sum({b}) AS n{a}", f" GROUP BY {by}", [a, f"n{a}"]
    return f"SELECT {head}{items} FROM {source} s{where}{tail}", out


def random_nesting(rng):
    sql, names = "SELECT id, i8, i64 % 7 AS i64 FROM shop.orders", ["id", "i8", "i64"]
    for level in range(rng.randint(1, 3)):
        cte = f"WITH c{level} AS ({sql}) "
        once, twice = f"c{level}", f"(SELECT * FROM c{level} UNION ALL SELECT * FROM c{level})"
        prefix, source = rng.choice([("", f"({sql})")] * 4 + [(cte, once), (cte, twice)])
        sql, names = select(rng, source, names)
        sql = prefix + sql
    return sql


@pytest.mark.parametrize("make_query", [random_filter, random_nesting])
def test_random_queries(make_query):
    rng = random.Random(make_query.__name__)
    table = make_table(rng)
    pushed = 0
    for _ in range(QUERIES):
        sql = make_query(rng)
        try:
            expected = run(sql, table)
        except Exception:  # DataFusion refuses some, such as a number against a boolean.
            continue
        pushed += check(sql, table, expected).row_filter is not None
    assert pushed > QUERIES // 10
