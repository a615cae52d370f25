"""A table of awkward values, and random well-typed filters with functions over it.

A filter is a pair of texts, for Tamis and for DuckDB. They differ only where DuckDB would fail:
its integers are widened so that they do not overflow, its casts give NULL, and it gets its own
spelling of each function. Its variable `now` stands for the clock.
"""

import datetime
import decimal
import math
import random
import re

import pyarrow as pa

ZONES = ["UTC", "Europe/Paris", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"]
WORDS = [
    "",
    " ",
    "a",
    "Ab",
    " ab ",
    "ABC",
    "straße",
    "ÉCOLE",
    "école",
    "x_y%",
    "日本語",
    "12",
    "-7",
]
WORDS += ["The Quick Brown Fox jumps over the lazy dog", "xxaxx", "ǅ", "2024-02-29", "a\nb"]
NUMERALS = [
    "0",
    "-0",
    "7",
    "+7",
    " 12 ",
    "007",
    "-128",
    "128",
    "255",
    "256",
    "32768",
    "-1",
    "",
    "-",
]
NUMERALS += [str(2**bits + step) for bits in (31, 32, 63, 64) for step in (-1, 0)] + [str(-(2**63))]
NUMERALS += ["x", "1x", "1 2", "NaN", "inf", "-Infinity"]
FRACTIONS = ["1.5", "-2.25", "0.05", "0.1", ".5", "5.", "1e2", "25E-1", "99999999.95", "3e38", "."]
DAYS = ["2024-02-29", "2023-02-29", "2024-03-31", " 2024-10-27 ", "1969-12-31", "0001-01-01", ""]
DAYS += ["9999-12-31", "2024-13-01", "2024-3-1", "2024-03-31 23:30:00", "2024-03-31T01:00:00", "x"]
# Clocks change near these, in one of the zones.
CHANGES = ["2024-03-31 01:00", "2024-10-27 01:00", "2024-03-10 07:00", "2024-11-03 06:00"]
CHANGES += ["2024-04-06 15:00", "2024-10-05 15:30", "2023-12-31 23:00", "2024-02-29 00:00"]
EPOCH = datetime.datetime(1970, 1, 1)


def moment(rng):
    if rng.random() < 0.2:
        return EPOCH + datetime.timedelta(microseconds=rng.randint(-(10**15), 2 * 10**15))
    step = rng.choice([0, 1, 1800 * 10**6, 3600 * 10**6, 86400 * 10**6, 30 * 86400 * 10**6])
    near = datetime.datetime.fromisoformat(rng.choice(CHANGES))
    return near + datetime.timedelta(microseconds=step * rng.randint(-3, 3))


def make_table(rng, rows):
    def maybe(make):
        return None if rng.random() < 0.1 else make()

    def column(kind, make, ordered=False):
        values = pa.array([maybe(make) for _ in range(rows)], kind)
        return values.sort() if ordered else values

    def integer(bits):
        edge = 2 ** (bits - 1)
        return rng.choice([-edge, edge - 1, rng.randrange(-edge, edge), *range(-4, 9)])

    def real():
        return rng.choice([math.nan, math.inf, -math.inf, -0.0, 0.0, 0.1, 1.5, 2.0, -3.25, 1e30])

    def word():
        return rng.choice(WORDS)

    def items(make):
        return [maybe(make) for _ in range(rng.randrange(5))]

    def cents(most):
        return decimal.Decimal(rng.choice([most, -most, 0, 5, 100, 150, rng.randrange(999)])) / 100

    def entries():
        return [(key, maybe(lambda: integer(32))) for key in rng.sample(WORDS[:5], 2)]

    return pa.table(
        {
            "i8": column(pa.int8(), lambda: integer(8)),
            "i32": column(pa.int32(), lambda: integer(32), ordered=True),
            "i64": column(pa.int64(), lambda: integer(64)),
            "u64": column(pa.uint64(), lambda: integer(64) % 2**64),
            "price": column(pa.decimal128(9, 2), lambda: cents(10**9 - 1)),
            "total": column(pa.decimal128(15, 2), lambda: cents(10**15 - 1)),
            "f32": column(pa.float32(), real),
            "f64": column(pa.float64(), real),
            "s": column(pa.string(), word),
            "view": column(pa.string_view(), word),
            "coded": column(pa.string(), word).dictionary_encode(),
            "d": column(pa.date32(), lambda: moment(rng).date(), ordered=True),
            "wall": column(pa.timestamp("us"), lambda: moment(rng)),
            "instant": column(pa.timestamp("us", "UTC"), lambda: moment(rng), ordered=True),
            "ints": column(pa.list_(pa.int32()), lambda: items(lambda: integer(32))),
            "words": column(pa.large_list(pa.string()), lambda: items(word)),
            "m": column(pa.map_(pa.string(), pa.int32()), entries),
            "p": column(pa.struct({"x": pa.int32()}), lambda: {"x": maybe(lambda: integer(32))}),
            "numeral": column(pa.string(), lambda: rng.choice(NUMERALS)),
            "fraction": column(pa.string(), lambda: rng.choice(NUMERALS + FRACTIONS * 2)),
            "dated": column(pa.string(), lambda: rng.choice(DAYS)),
        }
    )


# Each kind of value is made by one of its patterns, in which {kind} stands for another value.
# "a => b" gives DuckDB the text b.
PARTS = ["year", "quarter", "month", "week", "day", "hour", "minute", "isoyear", "doy", "isodow"]
FUNCTIONS = [
    "year",
    "quarter",
    "month",
    "week",
    "day",
    "hour",
    "minute",
    "second",
    "isoyear",
    "dayofyear",
    "isodow",
]
UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"]
UNITS += ["microsecond"]
INTEGERS = ["TINYINT", "SMALLINT", "INT", "BIGINT", "HUGEINT"]
INTEGERS += ["UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT"]
OPERATORS = [("add", "+"), ("subtract", "-"), ("multiply", "*"), ("mod", "%"), ("div", "//")]
NOW = "getvariable('now')"
INTERVALS = ["'1' MONTH", "'-13' MONTH", "'1' YEAR", "'90' DAY", "'1' DAY", "'24' HOUR"]
MIXED_INTERVAL = "INTERVAL '1 month 1 day 90 minutes'"
# In the first of two hours that share a name, DuckDB's date_trunc() gives the start of the second.
START_OF_HOUR = """CREATE MACRO start_of_hour(t) AS
    t - to_microseconds(minute(t) * 60000000 + microsecond(t))"""
LEAVES = {
    "int": [f"{name} => {name}::HUGEINT" for name in ["i8", "i32", "i64", "u64", "p.x"]]
    + ["0", "1", "2", "7", "(-3)", "12", "2024", "9223372036854775807"],
    "decimal": ["price => price::DECIMAL(19, 2)", "total => total::DECIMAL(19, 2)", "1.5", "0.05"],
    "double": ["f64", "f64", "1e0", "25e-1", "CAST(f32 AS DOUBLE)"],
    "float": ["f32", "f32", "coalesce(f32, 0.1)"],
    "text": ["s", "view", "coded", "{word}"],
    "date": ["d", "d", "DATE '2024-03-31'", "DATE '2024-01-31'", "{today}"],
    "wall": ["wall", "wall", "TIMESTAMP '{stamp}'", f"localtimestamp => {NOW}::TIMESTAMP"],
    "instant": ["instant", "instant", "TIMESTAMPTZ '{stamp}+00'", "TIMESTAMPTZ '{stamp}'", "{now}"],
}
CLOCKS = {
    "now": [f"{ours} => {NOW}" for ours in ["now()", "current_timestamp"]],
    "today": [f"{ours} => {NOW}::DATE" for ours in ["today()", "current_date"]],
}
BRANCHES = {
    "int": [
        *(f"({{int}} {operator} {{int}})" for operator in ["+", "-", "*", "%", "//"]),
        *(f"{name}({{int}}, {{int}}) => ({{int}} {sign} {{int}})" for name, sign in OPERATORS),
        "({int} DIV {int}) => ({int} // {int})",
        "(- {int})",
        "abs({int})",
        "(i32 - {int})::INT => TRY_CAST(i32::HUGEINT - {int} AS INT)::HUGEINT",
        "CAST(s AS BIGINT) => TRY_CAST(s AS BIGINT)::HUGEINT",
        *["CAST(numeral AS {integer}) => TRY_CAST(numeral AS {integer})::HUGEINT"] * 2,
        "CAST(i8 + {int} AS {integer}) => TRY_CAST(i8::HUGEINT + {int} AS {integer})::HUGEINT",
        "date_part('{part}', {moment})",
        *(f"{name}({{moment}})" for name in FUNCTIONS),
        *(f"extract({part} FROM {{moment}})" for part in PARTS),
        "({date} - {date})",
        "length({text})",
        "strlen({text})",
        "octet_length({text}) => strlen({text})",
        "len(ints)",
        "cardinality(m)",
        "ints[{index}] => ints[{index}]::HUGEINT",
        "m[{word}] => m[{word}]::HUGEINT",
        "list_extract(ints, {index}) => ints[{index}]::HUGEINT",
        "element_at(m, {word}) => m[{word}]::HUGEINT",
        "struct_extract(p, 'x') => p.x::HUGEINT",
        "p['x'] => p['x']::HUGEINT",
    ],
    "decimal": [
        *(f"({{decimal}} {operator} {{decimal}})" for operator in "+-*"),
        "({decimal} * i8)",
        "abs({decimal})",
        "CAST(fraction AS DECIMAL(9, 1)) => TRY_CAST(fraction AS DECIMAL(9, 1))",
        "CAST(i8 + {int} AS DECIMAL(9, 1)) => TRY_CAST(i8::HUGEINT + {int} AS DECIMAL(9, 1))",
        "CAST({decimal} AS DECIMAL(9, 1)) => TRY_CAST({decimal} AS DECIMAL(9, 1))",
    ],
    "double": [
        *(f"({{double}} {operator} {{double}})" for operator in "+-*/"),
        "({double} % 2.5e0)",
        "({double} * i32)",
        "({double} + {float})",
        "(price / 4)",
        "abs({double})",
        "(- {double})",
        "CAST(i64 AS DOUBLE)",
        "CAST(price AS DOUBLE)",
        "CAST(fraction AS DOUBLE) => TRY_CAST(fraction AS DOUBLE)",
        "epoch({moment})",
        "extract(epoch FROM {moment})",
        "epoch({wall} - {wall})",
    ],
    "float": [
        "({float} * {float})",
        "({float} + i8)",
        "abs({float})",
        "({float} / 3)",
        "CAST(i32 AS FLOAT)",
        "CAST(fraction AS FLOAT) => TRY_CAST(fraction AS FLOAT)",
    ],
    "text": [
        *(f"{name}({{text}})" for name in ["lower", "upper", "trim", "ltrim", "rtrim"]),
        "substring({text}, {count}, {count})",
        "substring({text} FROM {count})",
        "substring({text} FROM {count} FOR {count})",
        "left({text}, {count})",
        "right({text}, {count})",
        "trim(BOTH 'xé' FROM {text})",
        "trim(LEADING FROM {text})",
        "trim(TRAILING 'xe' FROM {text})",
        *(f"{name}({{text}}, 'x é')" for name in ["trim", "ltrim", "rtrim"]),
        "CAST(i64 AS VARCHAR)",
        "words[{index}]",
    ],
    "date": [
        "({date} + {count})",
        "({date} - i8)",
        "CAST({moment} AS DATE)",
        "date({moment}) => CAST({moment} AS DATE)",
        "CAST(dated AS DATE) => TRY_CAST(dated AS DATE)",
    ],
    "wall": [
        "({wall} + INTERVAL {interval})",
        "({date} - INTERVAL {interval})",
        f"({{wall}} - {MIXED_INTERVAL})",
        *(f"date_trunc('{unit}', {{wall}})" for unit in UNITS),
        "CAST({instant} AS TIMESTAMP)",
        "CAST({date} AS TIMESTAMP)",
        "({instant} AT TIME ZONE '{zone}')",
        "timezone('{zone}', {instant})",
    ],
    "instant": [
        "({instant} + INTERVAL {interval})",
        "({instant} - INTERVAL {interval})",
        # With a zone, DuckDB subtracts an interval's parts in another order than it does without.
        f"({{instant}} + {MIXED_INTERVAL})",
        *(f"date_trunc('{unit}', {{instant}})" for unit in UNITS if unit != "hour"),
        "date_trunc('hour', {instant}) => start_of_hour({instant})",
        "CAST({wall} AS TIMESTAMPTZ)",
        "({wall} AT TIME ZONE '{zone}')",
    ],
}
CHOICES = [
    "coalesce({same}, {same})",
    "ifnull({same}, {same})",
    "if({test}, {same}, {same})",
    "nullif({same}, {same})",
    "(CASE WHEN {test} THEN {same} ELSE {same} END)",
    "(CASE {int} WHEN 1 THEN {same} WHEN 2 THEN {same} END)",
]
TESTS = [
    *(f"{{same}} {operator} {{same}}" for operator in ["=", "<>", "<", "<=", ">", ">="] * 3),
    "{same} BETWEEN {same} AND {same}",
    "{same} IN ({same}, {same})",
    "{same} IS NULL",
    "{same} IS DISTINCT FROM {same}",
    "{moment} < {moment}",
    "{int} IN (1, 2, 3, 12, 2024)",
    "i32 > '3'",
    "{int} <= {decimal}",
    "{text} ILIKE {pattern}",
    "{text} NOT LIKE {pattern}",
    "contains({text}, {text})",
    "regexp_matches({text}, {regex})",
    "starts_with({text}, {text})",
    "ends_with({text}, {word})",
    "ilike({text}, {pattern}) => {text} ILIKE {pattern}",
    "{text} RLIKE {regex} => regexp_matches({text}, {regex})",
    "{text} NOT REGEXP {regex} => NOT regexp_matches({text}, {regex})",
    "regexp_matches({text}, {regex}, 'i')",
    "regexp_full_match({text}, {regex})",
    "isnan({double})",
    "list_contains(ints, {count})",
    "list_contains(words, {word})",
    "array_has_any(ints, [1, {count}, NULL])",
    "array_has_all(words, [{word}, {word}])",
    # DuckDB compares rows as structs, in which NULLs are equal.
    "(i8, s) IN ((1, 'a'), (2, {word})) => (i8 = 1 AND s = 'a' OR i8 = 2 AND s = {word})",
    "(i8, s) = (1, {word}) => (i8 = 1 AND s = {word})",
    "NOT ({test})",
    "({test}) AND ({test})",
    "({test}) OR ({test})",
    "({test}) IS NULL",
]
CONSTANTS = {
    "word": [f"'{word}'" for word in WORDS],
    "count": ["1", "2", "3", "5"],
    "index": ["1", "2", "4", "-1", "-3", "i8"],
    "interval": INTERVALS,
    "integer": INTEGERS,
    "part": PARTS,
    "zone": ZONES,
    "pattern": ["'%a%'", "'a_'", "'%QUICK%fox%'", "'É%'", "'%e'", "'ab'", "'%'"],
    "regex": ["'a'", "'^[A-Z]+$'", "'(?i)quick.*FOX'", "'^.{3}$'", "'\\d+'", "'é|b$'", "'.*'"],
}
# Tamis gets any of these names in place of the first, which DuckDB keeps.
SYNONYMS = {
    names.split()[0]: names.split()
    for names in [
        "if iff",
        "ifnull nvl",
        "now current_timestamp get_current_timestamp",
        "today current_date curdate",
        "date to_date",
        "date_trunc datetrunc",
        "date_part datepart",
        "week weekofyear",
        "day dayofmonth",
        "lower lcase",
        "upper ucase",
        "length len char_length character_length",
        "len length array_length array_size cardinality size",
        "substring substr",
        "trim btrim",
        "starts_with startswith",
        "ends_with endswith",
        "regexp_matches regexp_like rlike regexp",
        "list_extract element_at list_element array_extract array_element",
        "struct_extract get_field",
        "list_contains array_contains list_has array_has",
        "array_has_any list_has_any",
        "array_has_all list_has_all",
    ]
}


def respell(rng, pattern):
    if " FROM " in pattern:  # SQL's own forms have one name each.
        return pattern
    return re.sub(r"\w+(?=\()", lambda name: rng.choice(SYNONYMS.get(name[0], [name[0]])), pattern)


def expand(rng, pattern, depth, same):
    ours, _, theirs = pattern.partition(" => ")
    texts = [respell(rng, ours), theirs or ours]
    pieces = [text.replace("}", "{").split("{") for text in texts]
    for i in range(1, len(pieces[0]), 2):
        kind = pieces[0][i]
        pieces[0][i], pieces[1][i] = value(rng, same if kind == "same" else kind, depth)
    return tuple("".join(parts) for parts in pieces)


def value(rng, kind, depth):
    if kind in CONSTANTS:
        return (rng.choice(CONSTANTS[kind]),) * 2
    if kind in CLOCKS:
        return expand(rng, rng.choice(CLOCKS[kind]), 0, kind)
    if kind == "stamp":
        return (str(moment(rng)),) * 2
    if kind == "test":
        return random_filter(rng, depth - 1)
    if kind == "moment":
        kind = rng.choice(["date", "wall", "instant"])
    if depth <= 0 or rng.random() < 0.3:
        return expand(rng, rng.choice(LEAVES[kind]), 0, kind)
    if rng.random() < 0.1:
        # DuckDB rounds the values of a choice among decimals of 38 digits.
        return expand(rng, rng.choice(CHOICES), 0 if kind == "decimal" else depth - 1, kind)
    return expand(rng, rng.choice(BRANCHES[kind]), depth - 1, kind)


def random_filter(rng: random.Random, depth=2):
    tests = TESTS if depth > 0 else [test for test in TESTS if "{test}" not in test]
    return expand(rng, rng.choice(tests), depth, rng.choice([*LEAVES, "int", "int"]))
