"""Nested projection, metadata, and zonemaps of every type, against pyarrow."""

import math
import random

import pyarrow as pa
import pytest
import tamis
from helpers import read
from random_tables import KINDS, Table

PAIR = pa.struct([("first", pa.int32()), ("second", pa.int32())])
ONLY_SECOND = pa.struct([("second", pa.int32())])
PAIRS = [{"first": 1, "second": 2}, None, {"first": 3, "second": None}]
SHAPES = {
    "struct": (lambda t: t, lambda pairs: pairs),
    "inner": (lambda t: pa.struct([("in", t)]), lambda pairs: [{"in": pair} for pair in pairs]),
    "list": (pa.list_, lambda pairs: [pairs, None, pairs[2:]]),
    "large_list": (pa.large_list, lambda pairs: [[], pairs, None]),
    "list_view": (pa.list_view, lambda pairs: [pairs[:1], pairs, None]),
    "fixed_list": (lambda t: pa.list_(t, 2), lambda pairs: [None, pairs[:2], pairs[1:]]),
    "map": (lambda t: pa.map_(pa.int8(), t), lambda pairs: [None, [], list(enumerate(pairs))]),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("where", "rows"), [(None, [0, 1, 2]), ("k <> 0", [1, 2]), ("k <> 1", [0, 2])]
)
@pytest.mark.parametrize("batch_size", [1, 100])
def test_a_path_keeps_the_child_that_it_names(shape, where, rows, batch_size):
    wrap, fill = SHAPES[shape]
    table = pa.table({"k": [0, 1, 2], "m": pa.array(fill(PAIRS), wrap(PAIR))})
    path = "m.in.second" if shape == "inner" else "m.second"
    seconds = fill([pair and {"second": pair["second"]} for pair in PAIRS])

    pruned = read(tamis.scan(table, where, [path], batch_size=batch_size))
    assert pruned.schema == pa.schema([("m", wrap(ONLY_SECOND))])
    assert pruned["m"].to_pylist() == [seconds[row] for row in rows]

    widened = read(tamis.scan(table, where, [path], batch_size=batch_size, widen_structs=True))
    assert widened == table.select(["m"]).take(rows)
    assert pa.schema(tamis.widen_schema(table.schema, pruned.schema)) == widened.schema


def test_the_filter_and_the_output_may_need_different_children():
    table = pa.table({"m": pa.array(PAIRS, PAIR)})
    assert read(tamis.scan(table, "m.first = 1", ["m.second"])).to_pylist() == [
        {"m": {"second": 2}}
    ]


def test_widening_leaves_alone_what_it_cannot_match():
    table = pa.schema([("a", pa.int8()), ("m", PAIR), ("n", pa.struct([("x", PAIR), ("y", PAIR)]))])
    odd = pa.struct([("x", ONLY_SECOND), ("absent", pa.int8())])
    permuted = pa.struct([("second", pa.int32()), ("first", pa.int32())])
    requested = pa.schema([("n", odd), ("new", ONLY_SECOND), ("m", permuted)])
    assert pa.schema(tamis.widen_schema(table, requested)) == requested.set(2, pa.field("m", PAIR))


def test_widening_keeps_children_of_one_name_apart():
    table = pa.schema([("m", pa.struct([("a", pa.int32()), ("a", pa.string()), ("b", pa.int8())]))])
    assert pa.schema(tamis.widen_schema(table, table)) == table


def test_metadata_survives():
    child = pa.field("x", pa.int8(), nullable=False, metadata={"unit": "kg"})
    fields = [pa.field("m", pa.struct([child]), metadata={b"\0": b"\xff"}), ("id", pa.uuid())]
    schema = pa.schema(fields, metadata={"origin": "test"})
    batch = pa.record_batch([[{"x": 1}, {"x": 2}], [bytes(16), b"\1" * 16]], schema=schema)
    where = "id = '01010101-0101-0101-0101-010101010101'"
    for result in tamis.scan(batch, where), tamis.Filter(where, schema).apply(batch):
        assert read(result).equals(pa.table(batch[1:]), check_metadata=True)


def test_null_tests_work_on_types_without_an_order():
    codes = pa.array([0, 1, 1], pa.int8())
    table = pa.table(
        {
            "nothing": pa.nulls(3),
            "list": [[None], None, []],
            "map": pa.array([[], None, [(1, None)]], pa.map_(pa.int8(), pa.int8())),
            "interval": pa.array([(1, 2, 3), None, (0, 0, 0)], pa.month_day_nano_interval()),
            "union": pa.UnionArray.from_sparse(
                codes, [pa.array([1, 2, None]), pa.array([None, None, "x"])]
            ),
        }
    )
    for name in table.column_names:
        nulls = table[name].to_pylist().count(None)
        assert tamis.scan(table, f'"{name}" IS NULL').count() == nulls > 0
        assert tamis.scan(table, f'"{name}" IS NOT NULL').count() == 3 - nulls


def encoded(value):
    return value.encode() if isinstance(value, str) else value


@pytest.mark.parametrize(
    "kind", {str(k.type): k for k in KINDS}.values(), ids=lambda k: str(k.type)
)
def test_zones_hold_the_extremes(kind, tier):
    maker = Table.__new__(Table)
    for seed in range(6):
        maker.draw = random.Random(seed)
        array, values, path = maker.encoded(kind, 700, depth=seed % 3, may_run=True)
        size = [5, 300][seed % 2]
        zones = read(
            tamis.build_zonemap(pa.table({"c": array}), "c" + path, size).zones("c" + path)
        )
        assert zones["zone_start"].to_pylist() == list(range(0, 700, size))
        for zone in zones.to_pylist():
            rows = values[zone["zone_start"] :][: zone["zone_length"]]
            nans = [value for value in rows if isinstance(value, float) and math.isnan(value)]
            others = [encoded(value) for value in rows if value is not None and value == value]
            assert (zone["null_count"], zone["nan_count"]) == (rows.count(None), len(nans))
            low, high = min(others, default=None), max(others, default=None)
            if isinstance(low, bytes) and len(low) >= 64:
                assert low.startswith(encoded(zone["min"]))
            else:
                assert encoded(zone["min"]) == low
            if isinstance(high, bytes) and len(high) >= 64:
                assert zone["max"] is None or encoded(zone["max"]) > high
            else:
                assert encoded(zone["max"]) == high
