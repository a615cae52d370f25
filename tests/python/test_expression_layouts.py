"""Functions give the same rows however their columns are stored, and parameters keep their values.
The expected rows come from plain Python."""

import datetime
import random
import zoneinfo
from decimal import Decimal, localcontext

import duckdb
import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import numbered, passing

ROWS = 2600  # more than one strip
WORDS = ["", "Oak", "oak", " ÉCOLE ", "12", "A Name Too Long To Inline", "straße"]
PARIS = zoneinfo.ZoneInfo("Europe/Paris")
CHANGE = datetime.datetime(2024, 10, 27, 1, tzinfo=datetime.UTC)
HOUR = datetime.timedelta(hours=1)


def sliced(array):
    return pa.concat_arrays([array[:5], array])[5:]


def coded(array):
    """Rotated, so that no row's index is its number."""
    codes = pa.array(np.roll(np.arange(len(array), dtype=np.uint16), 7))
    values = pa.concat_arrays([array[7:], array[:7]])
    return pa.DictionaryArray.from_arrays(sliced(codes), sliced(values))


def in_runs(array):
    ends = pa.array(range(3, len(array) + 4), pa.int32())
    return pa.RunEndEncodedArray.from_arrays(ends, pa.concat_arrays([array[:1], array]))[3:]


def in_struct(array):
    return sliced(pa.StructArray.from_arrays([sliced(array)], ["f"], mask=array.is_null()))


def as_item(array):
    return pa.ListArray.from_arrays(range(len(array) + 1), array)


def as_value(array):
    keys = sliced(pa.array(["k"] * len(array)))
    return pa.MapArray.from_arrays(range(len(array) + 1), keys, array)


def in_chunks(array):
    return pa.chunked_array([array[:0], array[:1], array[1:70], array[:0], array[70:]])


# How to store some values, and how a filter names them then.
WRAPPERS = {
    "plain": (lambda x: x, "c"),
    "sliced": (sliced, "c"),
    "chunks": (in_chunks, "c"),
    "dictionary": (coded, "c"),
    "runs": (in_runs, "c"),
    "field": (in_struct, "c.f"),
    "coded struct": (lambda x: coded(in_struct(x)), "c.f"),
    "runs of structs": (lambda x: in_runs(in_struct(x)), "c['f']"),
    "item": (lambda x: sliced(as_item(x)), "c[1]"),
    "coded item": (lambda x: as_item(coded(x)), "c[-1]"),
    "item in runs": (lambda x: as_item(in_runs(x)), "c[1]"),
    "fixed item": (lambda x: sliced(pa.FixedSizeListArray.from_arrays(x, 1)), "c[1]"),
    "field of an item": (lambda x: as_item(in_struct(x)), "c[1].f"),
    "map value": (lambda x: as_value(sliced(x)), "c['k']"),
    "coded map": (lambda x: coded(as_value(x)), "c['k']"),
}


def hundreds(rng):
    return Decimal(rng.randint(-9, 9)).scaleb(2)


def huge(rng):
    return Decimal(rng.choice([10**50, -(10**50), 2**63, 0]) + rng.randint(-3, 3))


def instant(rng):
    return CHANGE + rng.randint(-9, 9) * rng.choice([HOUR / 2, HOUR * 24, HOUR * 60_000])


def items(make, size=None):
    def make_list(rng):
        return [make(rng) if rng.random() < 0.9 else None for _ in range(size or rng.randrange(5))]

    return make_list


def digit(rng):
    return rng.randrange(7)


def word(rng):
    return rng.choice(WORDS)


NUMBER_TESTS = {
    "{c} * 2 + 1 > 3": lambda x: x * 2 + 1 > 3,
    "{c} * 3 - {c} < abs({c})": lambda x: x < 0,
    "{c} % 3 = 0": lambda x: x % 3 == 0,
    "CAST({c} AS DOUBLE) / 2 >= 1": lambda x: x >= 2,
    "nullif({c}, 0) IS NULL AND {c} IS NOT NULL": lambda x: x == 0,
}
TEXT_TESTS = {
    "lower({c}) = 'oak'": lambda x: x.lower() == "oak",
    "{c} ILIKE '%éco%'": lambda x: "éco" in x.lower(),
    "length(trim({c})) IN (0, 5)": lambda x: len(x.strip()) in (0, 5),
    "regexp_matches({c}, 'To+ L|^o')": lambda x: "Too L" in x or x.startswith("o"),
    "right({c}, 2) < left({c}, 2)": lambda x: x[-2:] < x[:2],
    "CAST({c} AS INT) + 1 = 13": lambda x: x == "12",
    "lower({c}) <> {c}": lambda x: x.lower() != x,
}
DATE_TESTS = {
    "year({c}) < 1970": lambda x: x.year < 1970,
    "isodow({c}) = 7": lambda x: x.isoweekday() == 7,
    "{c} + 1 > DATE '2024-10-27'": lambda x: x >= CHANGE.date(),
    "date_trunc('month', {c}) = DATE '2024-10-01'": lambda x: (x.year, x.month) == (2024, 10),
}
INSTANT_TESTS = {
    "hour({c}) = 2": lambda x: x.astimezone(PARIS).hour == 2,
    "date({c}) = '2024-10-27'": lambda x: x.astimezone(PARIS).date() == CHANGE.date(),
    "{c} >= '2024-10-27 03:00'": lambda x: x >= CHANGE + HOUR,
    "{c} + INTERVAL '1' HOUR > TIMESTAMPTZ '2024-10-27 01:00Z'": lambda x: x + HOUR > CHANGE,
    "minute({c} AT TIME ZONE 'Etc/GMT-3') = 30": lambda x: x.minute == 30,
}
LIST_TESTS = {
    "list_contains({c}, 3)": lambda x: 3 in x,
    "NOT list_contains({c}, 3)": lambda x: 3 not in x,
    "array_has_all({c}, [1, 2])": lambda x: {1, 2} <= set(x),
    "array_has_any({c}, [0, 6, 900])": lambda x: {0, 6} & set(x),
    "len({c}) = 2": lambda x: len(x) == 2,
    "{c}[-2] = 4": lambda x: x[-2:-1] == [4],
}
WORD_LIST_TESTS = {
    "list_contains({c}, 'oak')": lambda x: "oak" in x,
    "array_has_all({c}, ['', 'A Name Too Long To Inline'])": lambda x: {"", WORDS[5]} <= set(x),
    "upper({c}[2]) = 'OAK'": lambda x: x[1:2] in (["oak"], ["Oak"]),
}
KINDS = [
    (pa.uint8(), digit, NUMBER_TESTS),
    (pa.int64(), lambda rng: rng.choice([-(2**63), 2**63 - 1, 0, 1, 2, 3]), NUMBER_TESTS),
    (pa.float16(), lambda rng: rng.randint(-8, 8) / 2, NUMBER_TESTS),
    (pa.decimal32(5, 1), lambda rng: Decimal(rng.randint(-8, 8)) / 2, NUMBER_TESTS),
    (pa.decimal128(5, -2), hundreds, NUMBER_TESTS),
    (pa.decimal256(60, 3), huge, NUMBER_TESTS),
    *((kind, word, TEXT_TESTS) for kind in [pa.string(), pa.large_string(), pa.string_view()]),
    *((kind, lambda rng: instant(rng).date(), DATE_TESTS) for kind in [pa.date32(), pa.date64()]),
    *((pa.timestamp(unit, "Asia/Tokyo"), instant, INSTANT_TESTS) for unit in ["s", "ns"]),
    *(
        (kind(pa.int16()), items(digit), LIST_TESTS)
        for kind in [pa.list_, pa.large_list, pa.list_view, pa.large_list_view]
    ),
    (pa.list_(pa.float16(), 2), items(lambda rng: float(digit(rng)), 2), LIST_TESTS),
    (pa.list_(pa.decimal256(40, 1)), items(digit), LIST_TESTS),
    (pa.list_(pa.string_view()), items(word), WORD_LIST_TESTS),
    (pa.list_(pa.dictionary(pa.int8(), pa.string())), items(word), WORD_LIST_TESTS),
]


def draw(make, rows=ROWS):
    rng = random.Random(1)
    return [make(rng) if rng.random() < 0.9 else None for _ in range(rows)]


def check(source, values, tests, column="c"):
    for where, test in tests.items():
        with localcontext(prec=80):
            expected = [i for i, x in enumerate(values) if x is not None and test(x)]
        where = where.format(c=column)
        assert passing(source, where, time_zone="Europe/Paris") == expected, where
        sparse = passing(source, f'"#" % 37 = 0 AND ({where})', time_zone="Europe/Paris")
        assert sparse == [i for i in expected if i % 37 == 0], where


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize(("kind", "make", "tests"), KINDS, ids=[str(kind[0]) for kind in KINDS])
def test_layouts(kind, make, tests, wrapper):
    values, (wrap, column) = draw(make), WRAPPERS[wrapper]
    table = numbered(pa.table({"c": wrap(pa.array(values, kind))}))
    check(table, values, tests, column)


@pytest.mark.parametrize("values", [[], [None] * 70, [[], None] * 35], ids=len)
@pytest.mark.parametrize("kind", [pa.list_, pa.list_view])
def test_lists_without_items(kind, values):
    for item, tests in [(pa.int32(), LIST_TESTS), (pa.string(), WORD_LIST_TESTS)]:
        array = pa.array(values, kind(item))
        check(numbered(pa.table({"c": array})), values, tests)


def test_list_views_that_overlap_and_long_lists():
    child = pa.array(draw(lambda rng: rng.randrange(900), 9000), pa.int32())
    starts, sizes = [5000, 0, 8999, 0, 17, 9000], [4000, 9000, 1, 0, 30, 0]
    for lists in [
        pa.ListViewArray.from_arrays(starts, sizes, child),
        pa.ListArray.from_arrays([3, 3, 4100, 4101, 4101, 9000], in_runs(child)),
    ]:
        check(numbered(pa.table({"c": lists})), lists.to_pylist(), LIST_TESTS)


@pytest.mark.parametrize("format", ["parquet", "2.0", "2.1", "2.2"])
@pytest.mark.parametrize(
    ("kind", "make", "tests"),
    [
        (pa.string(), word, TEXT_TESTS),
        (pa.string(), lambda rng: word(rng) + rng.choice(["", f" n° {rng.random()}"]), TEXT_TESTS),
        (pa.dictionary(pa.int8(), pa.string()), word, TEXT_TESTS),
        (pa.int32(), digit, NUMBER_TESTS),
        (pa.int32(), lambda _: 3, NUMBER_TESTS),
        (pa.decimal256(60, 3), huge, NUMBER_TESTS),
        (pa.date64(), lambda rng: instant(rng).date(), DATE_TESTS),
        (pa.timestamp("s", "UTC"), instant, INSTANT_TESTS),
        (pa.list_(pa.int16()), items(digit), LIST_TESTS),
        (pa.list_(pa.string()), items(word), WORD_LIST_TESTS),
    ],
)
def test_files(tmp_path, kind, make, tests, format):
    values, path = draw(make, 12_000), tmp_path / "data"
    values[3000:6000] = [None] * 3000
    array = pa.array(values, kind)
    table = numbered(pa.table({"c": array, "s": pa.StructArray.from_arrays([array], ["f"])}))
    if format == "parquet":
        pq.write_table(table, path, row_group_size=3000, max_rows_per_page=700)
    else:
        lance.write_dataset(table, path, max_rows_per_file=7000, data_storage_version=format)
    check(path, values, tests)
    check(path, values, tests, "s.f")


@pytest.mark.parametrize(
    ("kinds", "make", "tests"),
    [
        ([pa.int8(), pa.int64(), pa.int16()], digit, NUMBER_TESTS),
        ([pa.float32(), pa.float64()], digit, NUMBER_TESTS),
        ([pa.string(), pa.large_string()], word, TEXT_TESTS),
        ([pa.list_(pa.int8()), pa.list_(pa.int32())], items(digit), LIST_TESTS),
    ],
)
def test_a_folder_whose_files_differ_in_width(tmp_path, kinds, make, tests):
    values = draw(make, 300 * len(kinds))
    for i, kind in enumerate(kinds):
        rows = range(300 * i, 300 * i + 300)
        part = pa.table({"c": pa.array([values[row] for row in rows], kind), "#": rows})
        pq.write_table(part, tmp_path / f"{i}.parquet")
    check(tmp_path, values, tests)


def nanoseconds(kind, count):
    return pa.scalar(count, kind("ns"))


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        (np.int8(-3), -3),
        (np.uint64(2**64 - 1), pa.scalar(2**64 - 1, pa.uint64())),
        (np.float32(0.1), pa.scalar(0.1, pa.float32())),
        (np.longdouble(1.5), 1.5),
        (np.bool_(True), True),
        (np.array(7), 7),
        (np.str_("é"), "é"),
        (b"\0\xff", b"\0\xff"),
        ("a\0b", "a\0b"),
        (-(10**40), Decimal(-(10**40))),
        (Decimal("1E+3"), 1000),
        (Decimal("-1.25E-30"), Decimal("-1.25E-30")),
        (Decimal("-Infinity"), float("-inf")),
        (datetime.date(1, 1, 1), datetime.date(1, 1, 1)),
        (datetime.time(1, 2, 3, 4), datetime.time(1, 2, 3, 4)),
        (CHANGE.astimezone(PARIS), CHANGE),
        ((CHANGE - HOUR).astimezone(PARIS), CHANGE - HOUR),
        (CHANGE.replace(year=1900).astimezone(PARIS), CHANGE.replace(year=1900)),
        (datetime.timedelta(microseconds=-1), datetime.timedelta(microseconds=-1)),
        (-HOUR * 49.5, -HOUR * 49.5),
        (np.datetime64("2024"), datetime.date(2024, 1, 1)),
        (np.datetime64("2024-03"), datetime.date(2024, 3, 1)),
        (np.datetime64("2024-03-01T05"), datetime.datetime(2024, 3, 1, 5)),
        (np.datetime64("2024-03-01T05:06"), datetime.datetime(2024, 3, 1, 5, 6)),
        (np.datetime64(-1, "ns"), nanoseconds(pa.timestamp, -1)),
        (np.timedelta64(-1, "ns"), nanoseconds(pa.duration, -1)),
        (np.timedelta64(2, "W"), HOUR * 336),
        (np.timedelta64(3, "15m"), HOUR * 0.75),
        (nanoseconds(pa.timestamp, 1001), nanoseconds(pa.timestamp, 1001)),
        (nanoseconds(pa.duration, 1001), nanoseconds(pa.duration, 1001)),
        (nanoseconds(pa.time64, 1001), nanoseconds(pa.time64, 1001)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_parameter_equals_its_value(value, stored):
    table = numbered(pa.table({"c": [None, stored]}))
    for zone in [None, "America/New_York"]:
        assert passing(table, "c = ?", params=[value], time_zone=zone) == [1]
        assert passing(table, "c <> ?", params=[value], time_zone=zone) == []
        assert passing(table, "c IN $all", params={"all": [value]}, time_zone=zone) == [1]
        assert passing(table, "coalesce(c, $x) = $x", params={"x": value}, time_zone=zone) == [0, 1]


@pytest.mark.parametrize(
    "members",
    [
        {1, 3},
        range(1, 4, 2),
        np.array([1, 3]),
        np.ma.array([1, 0, 3], mask=[False, True, False]),
        pa.array([1, None, 3]),
        pa.chunked_array([[1], [3]]),
        pa.array([1, 3, 3]).dictionary_encode(),
        pc.run_end_encode(pa.array([1, 3, 3])),
        pa.scalar([1, 3]),
        np.array([1, 3, *range(9, 50_000)]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_parameter_with_members(members):
    table = numbered(pa.table({"c": range(5), "l": [[i] for i in range(5)]}))
    for where in ["c IN ?", "c * 1 IN ?", "coalesce(c, 0) IN ?", "array_has_any(l, ?)"]:
        assert passing(table, where, params=[members]) == [1, 3], where


@pytest.mark.parametrize("params", [np.array([0, 3]), pa.array([0, 3]), (0, 3)], ids=type)
def test_parameters_in_an_array(params):
    assert passing(numbered(pa.table({"c": range(5)})), "c > ? AND c < ?", params=params) == [1, 2]


@pytest.mark.parametrize("day", [HOUR * 24, np.timedelta64(1, "D"), pa.scalar(HOUR * 24)], ids=type)
def test_the_day_of_a_timedelta_has_24_hours(day):
    table = numbered(pa.table({"c": [CHANGE - HOUR * 12], "later": [CHANGE + HOUR * 12]}))
    assert passing(table, "c + ? = later", params=[day], time_zone="Europe/Paris") == [0]


@pytest.mark.parametrize(
    "where",
    [
        "lower('{long}') IN ({columns})",
        "trim(s, '{long}') IN ({columns})",
        "CASE {branches} END = lower(lower('{long}'))",
    ],
)
def test_a_long_literal_is_not_bound_without_limit(where):
    parts = {"long": "x" * 10**6, "columns": ", ".join(["upper(s)"] * 5000)}
    where = where.format(branches="WHEN s > 'a' THEN s " * 100, **parts)
    with pytest.raises(tamis.Error, match="too complex"):
        tamis.scan(pa.table({"s": ["a"]}), where)


@pytest.mark.parametrize(
    "where",
    [
        "coalesce(price, 1) / n = 0.5",
        "coalesce(n, price) / 2 = 0.5",
        "coalesce(price, '1') / n = 0.5",
        "epoch(coalesce(wall, instant)) = epoch(wall)",
        "epoch(if(n < 9, day, instant)) = epoch(instant)",
        "epoch(coalesce(instant, '2024-10-27')) = 1729980000",
        "epoch(coalesce(instant, DATE '2024-10-27')) = 1729980000",
        "coalesce(wall, instant) AT TIME ZONE 'UTC' = TIMESTAMP '2024-10-26 20:00'",
        "coalesce(day, '2024-10-27') + 1 = DATE '2024-10-28'",
        "coalesce(day, wall) - day = INTERVAL 0 DAY",
    ],
)
def test_the_values_of_a_choice_have_one_type(where):
    instants = pa.array([CHANGE - 3 * HOUR, CHANGE, None])
    columns = {"n": [0, 1, 2], "price": [Decimal("1.5"), Decimal("0.5"), None], "instant": instants}
    columns |= {"wall": instants.cast(pa.timestamp("us")), "day": [CHANGE.date()] * 2 + [None]}
    table = numbered(pa.table(columns))
    oracle = duckdb.connect()
    oracle.execute("SET TimeZone = 'Europe/Paris'; SET error_on_division_by_zero = false")
    oracle.register("t", table)
    expected = [row for (row,) in oracle.execute(f'SELECT "#" FROM t WHERE {where}').fetchall()]
    assert passing(table, where, time_zone="Europe/Paris") == expected
