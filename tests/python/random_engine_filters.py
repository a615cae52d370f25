"""A table of awkward values, and random filters on it as SQL, for pyarrow and for Polars."""

import datetime as dt
import math
import operator
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

N_ROWS = 240
NUMBERS = [0.0, -0.0, 0.1, 0.5, -1.5, 3.0, 2.0**24 + 1, math.nan, math.inf, -math.inf]
WORDS = ["", "a", "ab", "aB", "b%", "a_b", "it's", "a\\b", "line\nend", "é€", "$v0", "x" * 20]
TIMES = [
    dt.datetime(1969, 12, 31, 23, 59, 59, 999000),
    dt.datetime(2024, 1, 1),
    dt.datetime(2024, 3, 31, 1, 30),
    dt.datetime(2024, 10, 27, 0, 30, 0, 1000),
    dt.datetime(2024, 10, 27, 1, 30),
    dt.datetime(2024, 12, 31, 23, 30),
]
FINER = [time + dt.timedelta(microseconds=1) for time in TIMES]
INSTANTS = [time.replace(tzinfo=dt.UTC) for time in TIMES]
SPANS = [dt.timedelta(0), dt.timedelta(days=-1, seconds=1), dt.timedelta(hours=25, milliseconds=1)]
CENTS = [Decimal(text) for text in ("0.00", "0.05", "-1.50", "3.00", "9999999.99")]

# The type of each column, its values, and further values to compare it with.
COLUMNS = {
    "i8": (pa.int8(), [-128, -1, 0, 1, 3, 127], [300, -129, 0.5]),
    "i64": (pa.int64(), [-(2**63), -1, 0, 3, 2**53, 2**53 + 1, 2**63 - 1], [2.0**53, 1.5]),
    "u64": (pa.uint64(), [0, 1, 3, 2**53 + 1, 2**63 - 1, 2**64 - 1], [-1]),
    "f32": (pa.float32(), NUMBERS, [3, 2**24 + 1, 1e300]),
    "f64": (pa.float64(), NUMBERS, [0, 3]),
    "dec": (pa.decimal128(9, 2), CENTS, [3, Decimal("0.051"), Decimal("-1.5"), 0.05]),
    "s": (pa.string(), WORDS, ["aa", "%"]),
    'odd "name".x': (pa.large_string(), WORDS, []),
    "coded": (pa.dictionary(pa.int32(), pa.string()), WORDS, ["aa"]),
    "bytes": (pa.binary(), [b"", b"\0", b"a", b"\xff\xfe"], [b"b"]),
    "flag": (pa.bool_(), [False, True], []),
    "day": (pa.date32(), [time.date() for time in TIMES], TIMES[1:3]),
    "clock": (pa.time64("us"), [time.time() for time in FINER], [dt.time(12)]),
    "wall": (pa.timestamp("ms"), TIMES, [*FINER, dt.date(2024, 1, 1)]),
    "nanos": (pa.timestamp("ns"), TIMES + FINER, []),
    "instant": (pa.timestamp("us", "Europe/Paris"), INSTANTS, []),
    "span": (pa.duration("ms"), SPANS, [dt.timedelta(microseconds=1)]),
    "box": (pa.struct({"n": pa.int32()}), [-1, 0, 3], [2]),
}
STRINGS = ["s", 'odd "name".x']
SIGNS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le}
SIGNS |= {">": operator.gt, ">=": operator.ge}


def make_table(rng):
    columns = {"id": pa.array(range(N_ROWS))}
    for name, (kind, values, _) in COLUMNS.items():
        drawn = [rng.choice([*values, None]) for _ in range(N_ROWS)]
        if name == "box":
            drawn = [rng.choice([{"n": value}, {"n": value}, None]) for value in drawn]
        columns[name] = pa.array(drawn, kind)
        if name == "nanos":
            extra = pa.array([rng.choice([0, 0, 1]) for _ in drawn], pa.duration("ns"))
            columns[name] = pc.add(columns[name], extra)
    return pa.table(columns)


def random_filter(rng, depth=2):
    """A tree of tuples, which each of the functions below spells for one library."""
    if depth and rng.random() < 0.55:
        word = rng.choice(["AND", "AND", "OR", "NOT"])
        return word, *(random_filter(rng, depth - 1) for _ in range(1 if word == "NOT" else 2))
    name = rng.choice(list(COLUMNS))
    _, values, others = COLUMNS[name]
    pool = values if rng.random() < 0.75 or not others else others
    value = rng.choice(pool)
    alike = [each for each in pool if type(each) is type(value)]
    members = rng.choices(alike, k=rng.choice([1, 2, 5])) + [None] * (rng.random() < 0.3)
    return rng.choice(
        [
            *[("compare", name, rng.choice(list(SIGNS)), value)] * 6,
            *[("in", name, members, rng.random() < 0.5)] * 3,
            ("between", name, value, rng.choice(alike)),
            ("null", name),
            ("nan", rng.choice(["f32", "f64"])),
            ("search", rng.choice(STRINGS), rng.randrange(4), rng.choice(WORDS)),
            ("columns", *rng.choice([("i8", "i64"), ("f32", "f64"), STRINGS, ("wall", "nanos")])),
            ("year", rng.choice(["day", "wall", "instant"]), rng.choice([1969, 2024, 2025])),
            ("cast", rng.choice(["i8", "f32", "f64"]), rng.choice(["int64", "float64", "float32"])),
            ("sum", rng.choice([0, 1, 4])),
            ("flag",),
        ]
    )


def _sql_value(value):
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, bytes):
        return f"decode('{value.hex()}', 'hex')"
    if isinstance(value, float):
        return f"CAST('{value}' AS DOUBLE)"
    if isinstance(value, dt.datetime):
        return f"{'TIMESTAMPTZ' if value.tzinfo else 'TIMESTAMP'} '{value}'"
    if isinstance(value, dt.date | dt.time):
        return f"{type(value).__name__} '{value}'"
    if isinstance(value, dt.timedelta):
        return f"INTERVAL '{value // dt.timedelta(microseconds=1)} microseconds'"
    return "NULL" if value is None else str(value)


def as_sql(node):
    def column(name):
        return "box.n" if name == "box" else '"' + name.replace('"', '""') + '"'

    match node:
        case "NOT", operand:
            return f"NOT ({as_sql(operand)})"
        case "AND" | "OR" as word, left, right:
            return f"({as_sql(left)}) {word} ({as_sql(right)})"
        case "compare", name, sign, value:
            return f"{column(name)} {sign} {_sql_value(value)}"
        case "in", name, members, _:
            return f"{column(name)} IN ({', '.join(map(_sql_value, members))})"
        case "between", name, low, high:
            return f"{column(name)} BETWEEN {_sql_value(low)} AND {_sql_value(high)}"
        case "null", name:
            return f"{column(name)} IS NULL"
        case "nan", name:
            return f"isnan({name})"
        case "search", name, how, word:
            return (
                f"{column(name)} LIKE {_sql_value(['{}%', '%{}', '%{}%', '{}_'][how].format(word))}"
            )
        case "columns", left, right:
            return f"{column(left)} < {column(right)}"
        case "year", name, year:
            return f'extract(year FROM "{name}") = {year}'
        case "cast", name, kind:
            kind = {"int64": "BIGINT", "float64": "DOUBLE", "float32": "FLOAT"}[kind]
            return f"TRY_CAST({name} AS {kind}) > 0.1"
        case "sum", total:
            return f"i8 % 3 + 1 > {total}"
    return "flag"


def _joined(node, spell):
    word, *operands = node
    return {"NOT": operator.inv, "AND": operator.and_, "OR": operator.or_}[word](
        *map(spell, operands)
    )


def as_pyarrow(node):
    def column(name):
        return pc.field("box", "n") if name == "box" else pc.field(name)

    match node:
        case "compare", name, sign, value:
            return SIGNS[sign](column(name), value)
        case "in", name, members, skips_nulls:
            return pc.is_in(column(name), pa.array(members), skip_nulls=skips_nulls)
        case "between", name, low, high:
            return pc.less_equal(pc.scalar(low), column(name)) & (column(name) <= high)
        case "null", name:
            return column(name).is_null(nan_is_null=name == "f32")
        case "nan", name:
            return column(name).is_nan()
        case "search", name, 3, word:
            return pc.match_like(column(name), f"{word}_%")
        case "search", name, how, word:
            return [pc.starts_with, pc.ends_with, pc.match_substring][how](column(name), word)
        case "columns", left, right:
            return column(left) < column(right)
        case "year", name, year:
            return pc.year(column(name)) == year
        case "cast", name, kind:
            return column(name).cast(kind, safe=False) > (0 if kind == "int64" else 0.1)
        case "sum", total:
            return pc.add(column("i8"), pa.scalar(1, pa.int8())) > total
        case ("flag",):
            return column("flag")
    return _joined(node, as_pyarrow)


def as_polars(node):
    def column(name):
        return pl.col("box").struct.field("n") if name == "box" else pl.col(name)

    def literal(value):
        is_instant = isinstance(value, dt.datetime) and value.tzinfo
        return pl.lit(value, pl.Datetime("us", "Europe/Paris") if is_instant else None)

    match node:
        case "compare", "i8" | "s" as name, "=" | "<>" as sign, value:
            return getattr(column(name), "eq_missing" if sign == "=" else "ne_missing")(value)
        case "compare", name, sign, value:
            return SIGNS[sign](column(name), literal(value))
        case "in", name, members, nulls_equal:
            values = pl.Series(members)
            if name == "instant":
                values = values.dt.convert_time_zone("Europe/Paris")
            return column(name).is_in(values.implode(), nulls_equal=nulls_equal)
        case "between", name, low, high:
            closed = ["both", "left", "right", "none"][len(name) % 4]
            return column(name).is_between(literal(low), literal(high), closed)
        case "null", name:
            return column(name).is_null()
        case "nan", name:
            return column(name).is_nan() if name == "f32" else column(name).is_not_nan()
        case "search", name, 2 | 3 as how, word:
            return column(name).str.contains(word, literal=how == 2)
        case "search", name, how, word:
            return [column(name).str.starts_with, column(name).str.ends_with][how](word)
        case "columns", left, right:
            return column(left) < column(right)
        case "year", name, year:
            return column(name).dt.year() == year
        case "cast", name, kind:
            kind = getattr(pl, kind.title())
            return column(name).cast(kind, strict=False) > (0 if kind == pl.Int64 else 0.1)
        case "sum", total:
            return column("i8") + 1 > total
        case ("flag",):
            return column("flag")
    return _joined(node, as_polars)
