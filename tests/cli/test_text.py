"""How values are spelled in JSON lines and in the table. Python and NumPy spell them too."""

import json
import math
import unicodedata
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest


@pytest.fixture
def spell(tamis, save):
    """The JSON text of each value of an array."""

    def spell(array):
        lines = tamis.text("scan", save(pa.table({"v": array}))).split("\n")[:-1]
        return [line.removeprefix('{"v":').removesuffix("}") for line in lines]

    return spell


@pytest.fixture
def draw(tamis, save):
    """The lines of a table."""
    return lambda columns: tamis.text("scan", save(pa.table(columns)), "--format=table").split("\n")


def random_bits(kind, count=5000):
    return np.frombuffer(np.random.default_rng(1).bytes(count * np.dtype(kind).itemsize), kind)


@pytest.mark.parametrize("kind", [sign + str(size) for sign in "iu" for size in (1, 2, 4, 8)])
def test_integers(spell, kind):
    values = [np.iinfo(kind).min, np.iinfo(kind).max, 0, *random_bits(kind, 100).tolist()]
    assert spell(np.array(values, kind)) == [str(value) for value in values]


def test_doubles_are_spelled_as_python_does(spell):
    edges = [0.0, -0.0, 0.1, 1e-4, 1e-5, 1e15, 1e16, 1e23, 5e-324, 1.7976931348623157e308]
    powers = [2.0**power for power in range(-1074, 1024)]
    values = edges + powers + [x for x in random_bits("f8").tolist() if math.isfinite(x)]
    assert spell(values) == [repr(value) for value in values]


@pytest.mark.parametrize(
    "values", [np.arange(2**16, dtype="u2").view("f2"), random_bits("f4")], ids=["16", "32"]
)
def test_narrow_floats_have_the_fewest_digits(spell, values):
    values = values[np.isfinite(values)]
    expected = [Decimal(np.format_float_scientific(value, unique=True)) for value in values]
    assert [Decimal(text) for text in spell(values)] == expected


@pytest.mark.parametrize(
    "kind", [pa.decimal32(9, 2), pa.decimal64(18, 0), pa.decimal128(38, 38), pa.decimal256(76, 9)]
)
def test_decimals_are_exact(spell, kind):
    most = 10**kind.precision - 1
    values = [Decimal(f"{units}e-{kind.scale}") for units in (0, 1, -1, 1000, most, -most)]
    assert spell(pa.array(values, kind)) == [f"{value:f}" for value in values]


def test_every_day_of_four_centuries(spell):
    days = np.arange("1799-01-01", "2201-01-01", dtype="M8[D]")
    assert spell(days) == [f'"{day}"' for day in days.astype(str)]


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_timestamps(spell, unit):
    year = np.timedelta64(365, "D") // np.timedelta64(1, unit)
    times = ((random_bits("i8", 500) % (200 * year) - 100 * year) | 1).astype(f"M8[{unit}]")
    assert spell(times) == [f'"{time}"' for time in times.astype(str)]


def test_any_text_survives_json_and_cannot_steer_a_terminal(spell):
    values = ["", 'say "\\"', "\u2028\u202e\U0001f600", *map(chr, range(0x300))]
    lines = spell(values)
    assert [json.loads(line) for line in lines] == values
    assert not any(unicodedata.category(c) == "Cc" for c in "".join(lines))


LONG = "longer than twelve bytes"
MEMBERS = [pa.array([1, 2]), pa.array(["a", "b"])]
CODES = pa.array([0, 1], pa.int8())

# An array, and the JSON text of its values.
SPELLINGS = [
    (pa.nulls(1), ["null"]),
    (pa.array([True, False, None]), ["true", "false", "null"]),
    (pa.array([math.nan, math.inf, -math.inf]), ['"NaN"', '"Infinity"', '"-Infinity"']),
    (pa.array([Decimal("12e3")], pa.decimal128(5, -3)), ["12e+03"]),
    (pa.array([-719529, 2932897], pa.date32()), ['"-000001-12-31"', '"+010000-01-01"']),
    (pa.array([-86_400_000], pa.date64()), ['"1969-12-31"']),
    (pa.array([86_399], pa.time32("s")), ['"23:59:59"']),
    (pa.array([1, 10**9], pa.time64("ns")), ['"00:00:00.000000001"', '"00:00:01"']),
    (pa.array([-1], pa.timestamp("ms", "Asia/Tokyo")), ['"1969-12-31T23:59:59.999Z"']),
    (pa.array([90_000, -1500], pa.duration("ms")), ['"PT90S"', '"PT-1.500S"']),
    (pa.array([(1, -2, 3)], pa.month_day_nano_interval()), ['"P1M-2DT0.000000003S"']),
    *[
        (pa.array(["é", LONG, None], kind), ['"é"', f'"{LONG}"', "null"])
        for kind in (pa.string(), pa.large_string(), pa.string_view())
    ],
    *[
        (pa.array([b"\0\xff", None], kind), ['"00ff"', "null"])
        for kind in (pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2))
    ],
    *[
        (pa.array([[1, None], None, []], kind(pa.int8())), ["[1,null]", "null", "[]"])
        for kind in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)
    ],
    (pa.array([None, [0.5, 2]], pa.list_(pa.float32(), 2)), ["null", "[0.5,2.0]"]),
    (pa.array([{"a": 1, 'b"': ["x"]}, None]), ['{"a":1,"b\\"":["x"]}', "null"]),
    (pa.array([[(1, "a"), (1, None)]], pa.map_(pa.int8(), pa.utf8())), ['[[1,"a"],[1,null]]']),
    (pa.DictionaryArray.from_arrays([1, None, 0], [None, "up"]), ['"up"', "null", "null"]),
    (pa.RunEndEncodedArray.from_arrays([2, 3], [5, None]), ["5", "5", "null"]),
    (pa.UnionArray.from_sparse(CODES, MEMBERS), ["1", '"b"']),
    (pa.UnionArray.from_dense(CODES, pa.array([1, 0], pa.int32()), MEMBERS), ["2", '"a"']),
]


@pytest.mark.parametrize(("array", "texts"), SPELLINGS, ids=[str(a.type) for a, _ in SPELLINGS])
def test_each_type(spell, draw, array, texts):
    assert spell(array) == texts
    assert [line.strip() for line in draw({"v": array})[2:-2]] == [t.strip('"') for t in texts]


def test_numbers_stand_to_the_right_and_text_to_the_left(draw):
    assert draw({"name": ["日本語", "e\u0301", None], "n": [1, None, -250], "z": list("abc")}) == [
        "name       n  z",
        "------  ----  -",
        "日本語     1  a",
        "e\u0301       null  b",
        "null    -250  c",
        "(3 rows)",
        "",
    ]


def test_a_table_without_rows_has_its_heading(draw):
    assert draw({"name": pa.array([], pa.string())}) == ["name", "----", "(0 rows)", ""]


def test_a_table_shows_control_characters(draw):
    heading, _, row, *_ = draw({"a\tb": ["\x1b[2J\n"]})
    assert (heading, row) == ("a\\tb", "\\x1b[2J\\n")


def test_no_command_lets_a_name_or_a_value_steer_the_terminal(tamis, save):
    text = "x\x1b[2J\x07\r\x9b\u202e"
    time = pa.array([1], pa.timestamp("s", text))
    path = save(
        pa.table({text: [text], "m": [{text: 1}], "t": time}), f"{text}/{text}.arrow"
    ).parent
    where = ["--where", f"\"{text}\" = '{text}'"]
    commands = [
        (0, ["zonemap", "build", "--column", text]),
        (0, ["zonemap", "show"]),
        (0, ["schema"]),
        (0, ["explain", *where]),
        (0, ["plan", *where]),
        (3, ["explain", "--where", f"reverse(\"{text}\") = '{text}'"]),
        (1, ["scan", "--where", "x = 1"]),
        (1, ["zonemap", "drop", "--name", text + "?"]),
        (2, ["scan", "--limit", text]),
        *[
            (0, [*command, "--format", name])
            for command in (["scan"], ["zonemap", "list"], ["zonemap", "show"])
            for name in ("table", "jsonl")
        ],
    ]
    for status, command in commands:
        done = tamis.run(*command, path, status=status)
        shown = (done.stdout + done.stderr).decode()
        assert shown.replace("\n", "").isprintable(), command
    for stored in path.glob("_tamis/zonemaps/*"):
        stored.write_text("damaged")
    warning = tamis.run("scan", path, *where).stderr.decode()
    assert warning.startswith("tamis: warning: ")
    assert warning[:-1].isprintable()


def test_long_cells_are_cut_short(draw):
    rows = draw({"v": ["x" * 100, "x" * 101, "語" * 5000]})[2:5]
    assert rows == ["x" * 100, "x" * 99 + "…", "語" * 49 + "…"]
    assert draw({"v": [[0] * 100_000]})[2] == "[" + "0," * 49 + "…"


def test_the_heading_returns_when_a_column_must_grow(draw):
    lines = draw({"n": [1] * 4096 + [1000]})
    assert lines[:4098] == ["n", "-"] + ["1"] * 4096
    assert lines[4098:] == ["", "   n", "----", "1000", "(4097 rows)", ""]
