"""Filters on encoded blocks: every kind gives pyarrow's rows, and a dictionary is tested once."""

from decimal import Decimal

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from caps import instructions, needs_valgrind, save
from helpers import read

ROWS = 21_000
RANDOM = np.random.default_rng(7)
MODES = pa.array(["AIR", "RAIL", "SHIP", "REG AIR"])
WORDS = np.array(["slyly ", "final ", "deposits ", "above ", "requests ", "é "], object)


def runs(length):
    return np.repeat(RANDOM.integers(0, 2**40, ROWS // length + 1), length)[:ROWS]


def sentences(words):
    return pa.array(WORDS[RANDOM.integers(0, len(WORDS), (ROWS, words))].sum(axis=1))


# Values that lead Lance's writer to each kind of block, and any request to it that they need.
COLUMNS = {
    "flat": (pa.array(RANDOM.normal(size=ROWS)), {}),
    "booleans": (pa.array(RANDOM.random(ROWS) < 0.5), {}),
    "packed": (pa.array(RANDOM.integers(0, 50_000, ROWS, np.int32)), {}),
    "long_runs": (pa.array(runs(300)), {"dict-divisor": "100000"}),
    "short_runs": (pa.array(runs(5)), {"dict-divisor": "100000"}),
    "split": (pa.array(RANDOM.normal(size=ROWS)), {"compression": "lz4", "bss": "on"}),
    "constant": (pa.array(["AIR"] * ROWS), {}),
    "codes": (MODES.take(RANDOM.integers(0, 4, ROWS)), {}),
    "large_codes": (MODES.take(RANDOM.integers(0, 4, ROWS)).cast(pa.large_string()), {}),
    "runs_of_codes": (MODES.take(runs(300) % 4), {}),
    "decimal_codes": (pa.array([Decimal(int(x)) / 4 for x in RANDOM.integers(0, 9, ROWS)]), {}),
    "strings": (sentences(8), {"compression": "none"}),
    "fsst": (sentences(8), {}),
}


def sql(value):
    if isinstance(value, str):
        return f"'{value}'"
    return f"{value:.17e}" if isinstance(value, float) else str(value)


def with_nulls(values, share):
    return pc.if_else(RANDOM.random(ROWS) < share, pa.scalar(None, values.type), values)


@pytest.fixture(scope="module", params=["2.0", "2.1", "2.2"])
def stored(request, tmp_path_factory):
    """Each column without nulls at the top, and with them in a struct that has its own."""
    fields = [
        pa.field(name, values.type, metadata={f"lance-encoding:{k}": v for k, v in hints.items()})
        for name, (values, hints) in COLUMNS.items()
    ]
    plain = [values for values, _ in COLUMNS.values()]
    nulls = None if request.param == "2.0" else pa.array(RANDOM.random(ROWS) < 0.1)
    box = pa.StructArray.from_arrays([with_nulls(v, 0.1) for v in plain], fields=fields, mask=nulls)
    schema = pa.schema([("row", pa.int64()), ("box", box.type), *fields])
    table = pa.table([range(ROWS), box, *plain], schema)
    path = tmp_path_factory.mktemp("blocks")
    dataset = lance.write_dataset(table, path, data_storage_version=request.param)
    dataset.delete("row % 97 = 0")
    return path, table.filter(np.arange(ROWS) % 97 != 0)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("name", COLUMNS)
def test_every_kind_of_block(stored, name, is_nested):
    path, table = stored
    column, x = (f"box.{name}", pc.field("box", name)) if is_nested else (name, pc.field(name))
    value = COLUMNS[name][0][4321]
    text = sql(value.as_py())
    few = pc.bit_wise_and(pc.field("row"), 1023) == 5
    some_rows = f"row IN ({', '.join(map(str, range(5, ROWS, 1024)))})"
    cases = [
        (f"{column} = {text}", x == value),
        (f"{column} <> {text} OR {column} IS NULL", (x != value) | x.is_null()),
        (f"{column} IS NULL", x.is_null()),
        (f"{some_rows} AND {column} >= {text}", few & (x >= value)),
        (f"{some_rows} OR {column} < {text}", few | (x < value)),
    ]
    if isinstance(value.as_py(), str):
        has_a = pc.match_substring_regex(x, "A.R|above .*é")
        likes = f"{column} LIKE '%A_R%' OR {column} LIKE '%above %é%'"
        cases += [(f"{column} NOT LIKE '%R'", ~pc.ends_with(x, "R")), (likes, has_a)]
    for where, expression in cases:
        rows = table.filter(expression)
        # Batches of 10,000 rows start within blocks, and within the words of a mask.
        scan = tamis.scan(path, where, ["row"], batch_size=10_001)
        assert read(scan)["row"] == rows["row"], where
        assert tamis.scan(path, where).count() == len(rows), where
    both = read(tamis.scan(path, cases[1][0], [column])).flatten()
    assert both[0] == table.filter(cases[1][1]).flatten()[column]


def test_batches_with_dictionaries_of_their_own():
    """The memory of a dictionary that was freed soon holds the next."""

    def batches():
        for i in range(200):
            values = pa.array(["yes", "no!"] if i % 2 else ["no!", "yes"])
            yield pa.record_batch({"d": pa.DictionaryArray.from_arrays([0, 0, 1], values)})

    reader = pa.RecordBatchReader.from_batches(next(batches()).schema, batches())
    assert read(tamis.scan(reader, "d = 'yes'"))["d"].to_pylist() == ["yes"] * 300


def test_slices_of_one_dictionary_are_told_apart():
    values = pa.array(["a", "b", "a", "c"])
    parts = [values[0:2], values[1:3], values[1:4], values[0:2]]
    batches = [pa.record_batch({"d": pa.DictionaryArray.from_arrays([1, 1, 0], p)}) for p in parts]
    assert tamis.scan(pa.Table.from_batches(batches), "d = 'a'", threads=1).count() == 6


def cost(path, where, *options):
    """The instructions of a count, less those of one that reads no column."""
    count = ["scan", path, "--count", "--threads=1", *options]
    return instructions(*count, "--where", where) - instructions(*count)


@needs_valgrind
def test_a_dictionary_is_tested_once_for_all_batches(tmp_path):
    values = pa.array([f"customer number {i} of many" for i in range(20_000)])
    codes = RANDOM.integers(0, len(values), 200_000, np.int32)
    table = pa.table({"d": pa.DictionaryArray.from_arrays(codes, values)})
    save(tmp_path / "whole", table)
    with pa.ipc.new_file(tmp_path / "cut", table.schema) as writer:
        writer.write_table(table, 2000)
    where = "d LIKE '%number%77%'"
    assert cost(tmp_path / "cut", where) < 1.5 * cost(tmp_path / "whole", where)


@needs_valgrind
@pytest.mark.parametrize("version", ["2.0", "2.2"])
def test_a_field_of_a_struct_costs_what_a_column_does(tmp_path, version):
    modes = MODES.take(RANDOM.integers(0, 4, 500_000))
    table = pa.table({"mode": modes, "box": pa.StructArray.from_arrays([modes], ["mode"])})
    lance.write_dataset(table, tmp_path, data_storage_version=version)
    for where in ["{} = 'RAIL'", "{0} LIKE '%R%L' OR {0} LIKE '%H_P'"]:
        assert cost(tmp_path, where.format("box.mode")) < 1.2 * cost(tmp_path, where.format("mode"))
