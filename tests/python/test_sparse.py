"""Once a conjunct has left few rows, the next ones gather them. pyarrow gives the expected rows."""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis

ROWS = 40_000
WORDS = ["", "a", "ab", "twelve bytes", "more than twelve bytes", "more than that, by far"]
NUMBERS = [-3, 0, 1, 2, 5, 70, 1000]
x = pc.field("x")
NUMBER_TESTS = {
    "x BETWEEN 1 AND 70": (x >= 1) & (x <= 70),
    "x NOT IN (0, 5, 1000)": (x != 0) & (x != 5) & (x != 1000),
    "(x < 0 OR x IS NULL)": (x < 0) | x.is_null(),
}
STRING_TESTS = {
    "x IN ('a', 'more than twelve bytes')": x.isin(["a", "more than twelve bytes"]),
    "x > 'more than that'": x > "more than that",
    "x NOT LIKE '%twelve%'": ~pc.match_substring(x, "twelve"),
    "x LIKE 'm%b_tes'": pc.match_like(x, "m%b_tes"),
    "x IS NOT NULL": x.is_valid(),
}
COLUMNS = [
    *((NUMBERS, kind) for kind in [pa.int16(), pa.int32(), pa.float32(), pa.int64(), pa.float64()]),
    ([Decimal(n) for n in [*NUMBERS, 10**30]], pa.decimal128(38, 0)),
    *((WORDS, kind) for kind in [pa.string(), pa.large_string(), pa.string_view()]),
    (WORDS, pa.dictionary(pa.int32(), pa.string())),
]


@pytest.mark.parametrize(("values", "kind"), COLUMNS, ids=[str(kind) for _, kind in COLUMNS])
def test_a_test_of_few_rows(tier, values, kind):
    random = np.random.default_rng(0)
    plain = pa.array([*values, None]).take(random.integers(0, len(values) + 1, ROWS))
    key = random.integers(0, 100, ROWS, np.int8)
    oracle = plain.cast(pa.float64()) if pa.types.is_decimal(kind) else plain
    table = pa.table({"key": key, "x": oracle, "#": range(ROWS)}).slice(3)
    batch = pa.record_batch({"key": key, "x": plain.cast(kind)}).slice(3)
    for where, expression in (STRING_TESTS if values is WORDS else NUMBER_TESTS).items():
        for percent in [1, 4, 15, 30]:
            passing = table.filter((pc.field("key") < percent) & expression)["#"].to_numpy() - 3
            found = tamis.Filter(f"key < {percent} AND {where}", batch.schema).indices(batch)
            assert np.array_equal(found, passing), f"{percent}%: {where}"


@pytest.mark.parametrize("width", [4, 8, 16])
def test_few_rows_of_fixed_binary(tier, width):
    random = np.random.default_rng(0)
    key, letters = random.integers(0, 100, ROWS, np.int8), random.integers(97, 100, ROWS)
    column = pa.array([bytes([letter]) * width for letter in letters], pa.binary(width))
    batch = pa.record_batch({"key": key, "x": column})
    found = tamis.Filter(f"key < 2 AND x = '{'b' * width}'", batch.schema).indices(batch)
    assert np.array_equal(found, np.flatnonzero((key < 2) & (letters == 98)))


NESTED = [
    *(pa.list_(pa.int8(), size) for size in [4, 8, 16]),
    pa.list_(pa.int8()),
    pa.large_list(pa.int8()),
    pa.list_view(pa.int8()),
]


@pytest.mark.parametrize("kind", NESTED, ids=str)
def test_few_rows_without_values_of_their_own(kind):
    random = np.random.default_rng(0)
    key, is_null = random.integers(0, 100, ROWS, np.int8), random.random(ROWS) < 0.3
    row = [1] * getattr(kind, "list_size", 2)
    batch = pa.record_batch(
        {"key": key, "x": pa.array([None if n else row for n in is_null], kind)}
    )
    found = tamis.Filter("key < 1 AND x IS NOT NULL", batch.schema).indices(batch)
    assert np.array_equal(found, np.flatnonzero((key < 1) & ~is_null))


def test_few_rows_in_structs_runs_and_nested_junctions(tier):
    random = np.random.default_rng(0)
    key, numbers = random.integers(0, 100, ROWS, np.int8), random.integers(0, 9, (2, ROWS))
    is_null = random.random(ROWS) < 0.3
    batch = pa.record_batch(
        {
            "key": key,
            "s": pa.StructArray.from_arrays([numbers[0]], ["n"], mask=pa.array(is_null)),
            "r": pc.run_end_encode(pa.array(numbers[1])),
        }
    )
    where = "key < 3 AND (s.n < 2 OR (r > 3 AND s.n <> 5))"
    inner = (numbers[0] < 2) | ((numbers[1] > 3) & (numbers[0] != 5))
    found = tamis.Filter(where, batch.schema).indices(batch)
    assert np.array_equal(found, np.flatnonzero((key < 3) & ~is_null & inner))


def test_junk_views_under_nulls_are_not_followed(tier):
    random = np.random.default_rng(0)
    key, is_null = random.integers(0, 100, ROWS, np.int8), random.random(ROWS) < 0.5
    _, views, *data = pa.array([WORDS[-1]] * ROWS, pa.string_view()).buffers()
    junk = np.frombuffer(views, np.int32).reshape(-1, 4).copy()
    junk[is_null] = 2**31 - 1
    buffers = [pa.array(~is_null).buffers()[1], pa.py_buffer(junk), *data]
    batch = pa.record_batch(
        {"key": key, "x": pa.Array.from_buffers(pa.string_view(), ROWS, buffers)}
    )
    found = tamis.Filter("key < 5 AND x LIKE '%far%'", batch.schema).indices(batch)
    assert np.array_equal(found, np.flatnonzero((key < 5) & ~is_null))


def test_few_rows_of_a_long_batch_are_copied(tier):
    """Past the rows that one pass of picking covers."""
    numbers = np.arange(1_200_000)
    batch = pa.record_batch(
        {"n": numbers, "key": numbers % 1009, "s": pa.array(numbers).cast("string")}
    )
    found = pa.record_batch(tamis.Filter("key = 7", batch.schema).apply(batch))
    assert found == batch.filter(pc.field("key") == 7)
