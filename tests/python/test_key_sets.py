"""Long arrays as the parameter of IN. Python's exact comparisons give the rows."""

import math
import pickle
from datetime import datetime, timedelta
from decimal import Context, Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from helpers import numbered, passing

EDGES = [
    0,
    -1,
    2**53,
    2**53 + 1,
    2**63 - 1,
    2**63,
    -(2**63),
    2**64 - 1,
    2**64 + 3,
    2**100,
    -(10**30),
]
NUMBERS = [*map(Decimal, [*EDGES, "0.1", "-0.125", "7.25", "1e60"]), Decimal.from_float(0.1)]
NUMBER_TYPES = [
    *(pa.int16(), pa.int64(), pa.uint64(), pa.float32(), pa.float64()),
    *(pa.decimal64(12, 1), pa.decimal128(38, 3), pa.decimal256(70, 5)),
]


def numbers_of(kind, numbers):
    """Those that the type can hold, or round to."""
    if pa.types.is_floating(kind):
        return pa.array([*map(float, numbers), -0.0, math.inf]).cast(kind)
    if pa.types.is_integer(kind):
        limits = np.iinfo(str(kind))
        return pa.array([int(n) for n in numbers if limits.min <= n <= limits.max], kind)
    held = (n for n in numbers if abs(n) < 10 ** (kind.precision - kind.scale))
    unit = Decimal(10) ** -kind.scale
    return pa.array([n.quantize(unit, context=Context(prec=99)) for n in held], kind)


def check(values, keys, form=lambda value: value, **options):
    table, members = numbered(pa.table({"v": values})), set(map(form, keys.to_pylist()))
    found = [form(value) in members for value in values.to_pylist()]
    assert 0 < sum(found) < len(found)
    for where, wanted in ("v IN $1", True), ("v NOT IN $1", False):
        expected = [i for i, is_key in enumerate(found) if is_key == wanted]
        assert passing(table, where, params=[keys], **options) == expected


@pytest.mark.parametrize("n_keys", [1100, 4200])
@pytest.mark.parametrize("key_type", NUMBER_TYPES, ids=str)
def test_numbers_of_any_two_types_compare_exactly(key_type, n_keys):
    keys = numbers_of(key_type, [*NUMBERS, *(Decimal(3 * i) / 2 for i in range(n_keys))])
    for kind in NUMBER_TYPES:
        check(numbers_of(kind, [*NUMBERS, *(Decimal(i) / 8 for i in range(-40, 200))]), keys)


MOMENT_TYPES = [pa.date32(), pa.date64(), pa.timestamp("s"), pa.timestamp("us", "UTC")]


def moments_of(kind, step, count):
    moments = pa.array([datetime(1969, 12, 1) + step * i for i in range(count)])
    return moments.cast(kind, safe=False)


def as_moment(value):
    return datetime.fromisoformat(value.isoformat()).replace(tzinfo=None)


@pytest.mark.parametrize("key_type", MOMENT_TYPES, ids=str)
@pytest.mark.parametrize("kind", MOMENT_TYPES, ids=str)
def test_dates_and_timestamps_compare_by_instant(key_type, kind):
    keys = moments_of(key_type, timedelta(hours=60), 1100)
    values = [moments_of(kind, timedelta(hours=6, microseconds=n), 400) for n in (0, 1)]
    check(pa.concat_arrays(values), keys, as_moment)


def test_the_zone_of_the_filter_converts_values_but_no_keys():
    walls = moments_of(pa.timestamp("s"), timedelta(hours=5), 1100)
    instants = pc.assume_timezone(walls, "Asia/Tokyo")
    table = numbered(pa.table({"wall": walls, "instant": instants}))
    options = {"time_zone": "Asia/Tokyo"}
    assert passing(table, "wall IN $1", params=[instants[7:]], **options) == [*range(7, 1100)]
    with pytest.raises(tamis.Error, match="type mismatch"):
        passing(table, "instant IN $1", params=[walls], **options)


@pytest.mark.parametrize(("order", "expected"), [("sql", [0, 1, 2]), ("ieee", [2])])
def test_nan_is_a_key_only_in_the_order_of_sql(order, expected):
    table = numbered(pa.table({"v": [math.nan, -math.nan, -0.0, 0.5]}))
    keys = pa.array([math.nan, *map(float, range(2000))])
    assert passing(table, "v IN $1", params=[keys], float_order=order) == expected


def test_strings_are_not_taken_for_the_bytes_of_uuids():
    table = numbered(pa.table({"v": pa.array([bytes(16)], pa.binary(16))}))
    keys = pa.array(["00000000-0000-0000-0000-000000000000"] * 2000)
    with pytest.raises(tamis.Error, match="type mismatch"):
        passing(table, "v IN $1", params=[keys])
    assert passing(table, "v IN $1", params=[pa.array([bytes(16)] * 2000, pa.uuid())]) == [0]


@pytest.mark.parametrize("kind", [pa.bool_(), pa.float32(), pa.decimal128(38, 19)], ids=str)
def test_more_keys_than_a_list_may_have(kind):
    check(pa.array([0, 1, 0]).cast(kind), pa.array(np.arange(1, 1_000_002)).cast(kind))


@pytest.mark.parametrize("encode", [pa.array, pc.dictionary_encode, pc.run_end_encode])
@pytest.mark.parametrize("kind", [pa.float16(), pa.decimal128(38, 19), pa.string()], ids=str)
def test_keys_in_a_slice_of_any_layout(kind, encode):
    numbers = pa.array(np.arange(6000) // 3).cast(kind)
    check(numbers[::5], encode(numbers)[100:5000])


def test_a_set_is_built_once(monkeypatch):
    built, build = [], tamis._core.build_set
    monkeypatch.setattr(tamis._core, "build_set", lambda keys: built.append(1) or build(keys))
    keys = pa.array(range(3, 2000))
    scan = tamis.scan(pa.table({"v": range(9)}), "v IN $1", params=[keys])
    assert (scan.count(), len(pa.table(scan)), scan.count(), len(built)) == (6, 6, 6, 1)

    ((_, copy),) = pickle.loads(pickle.dumps(tamis._parameters.encode([keys])))
    assert copy.capsule
