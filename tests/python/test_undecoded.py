"""Bit-packed and FSST blocks, tested without decoding, give pyarrow's rows for less work."""

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import tamis
from caps import instructions, needs_valgrind
from helpers import read
from test_blocks import COLUMNS

pytestmark = pytest.mark.slow

ROWS = 40_000
RANDOM = np.random.default_rng(11)
x = pc.field("x")


def store(path, values, **hints):
    metadata = {f"lance-encoding:{k.replace('_', '-')}": v for k, v in hints.items()}
    schema = pa.schema([("row", pa.int64()), pa.field("x", values.type, metadata=metadata)])
    table = pa.table([range(len(values)), values], schema)
    lance.write_dataset(table, path, data_storage_version="2.1", max_rows_per_file=25_000)
    return table


def check(path, table, where, expression):
    """Batches of 10,001 rows start within blocks. An output column is read in another way."""
    rows = table.filter(expression)
    assert read(tamis.scan(path, where, ["row"], batch_size=10_001))["row"] == rows["row"], where
    assert read(tamis.scan(path, where)) == rows, where
    sparse = table.filter(expression & (pc.bit_wise_and(pc.field("row"), 63) == 1))
    some_rows = ", ".join(map(str, range(1, len(table), 64)))
    assert tamis.scan(path, f"row IN ({some_rows}) AND {where}").count() == len(sparse), where


def with_nulls(values):
    return pc.if_else(RANDOM.random(len(values)) < 0.05, pa.scalar(None, values.type), values)


@pytest.mark.parametrize("dtype", [f"{u}int{bits}" for u in ["", "u"] for bits in [8, 16, 32, 64]])
def test_packed_integers_of_any_number_of_bits(tmp_path, dtype):
    """Each block of 1,024 has its own number of bits, and the widest have negative values."""
    info = np.iinfo(dtype)
    bits = np.repeat(RANDOM.integers(0, info.bits + 1, ROWS // 1024 + 1), 1024)[:ROWS]
    bits[: ROWS // 2] %= 9
    words = RANDOM.integers(0, 2**64, ROWS, np.uint64) >> (64 - bits).astype(np.uint64)
    values = words.astype(dtype)
    table = store(tmp_path, with_nulls(pa.array(values)), dict_divisor="100000")
    bounds = [0, 1, 7, 8, 100, info.min, info.max, info.max // 2, *map(int, values[-3000::1000])]
    bounds += [-1, -100] if info.min else []

    def typed(value):
        return pa.scalar(value, table["x"].type)

    for a, b in zip(bounds, bounds[3:] + bounds[:3], strict=True):
        lo, hi = sorted([a, b])
        between = (x >= typed(lo)) & (x <= typed(hi))
        check(tmp_path, table, f"x BETWEEN {lo} AND {hi}", between)
        check(tmp_path, table, f"x NOT BETWEEN {lo} AND {hi}", ~between)
        check(tmp_path, table, f"x > {a}", x > typed(a))
        listed = (x == typed(a)) | (x == typed(b)) | (x == typed(3)) | (x == typed(127))
        check(tmp_path, table, f"x IN ({a}, {b}, 3, 127)", listed)


@pytest.mark.parametrize("size", [2, 7, 16, 17, 200, 256, 257])
def test_packed_codes(tmp_path, size):
    names = pa.array([f"name {i}" for i in range(size)])
    table = store(tmp_path, with_nulls(names.take(RANDOM.integers(0, size, ROWS))))
    check(tmp_path, table, "x LIKE '%1%'", pc.match_substring(x, "1"))
    check(tmp_path, table, f"x <> 'name {size - 1}'", x != f"name {size - 1}")
    check(tmp_path, table, "x = 'absent'", x == "absent")


WORDS = "the slyly final special requests deposits above across ironic é ü 0 42 x"


def sentences(prefix):
    """Some are empty, and some have rare characters, which FSST escapes."""
    words = [f"{word} " for word in WORDS.split()] * 200 + [chr(c) for c in range(0x410, 0x450)]
    picks = np.array(words, object)[RANDOM.integers(0, len(words), (ROWS, 9))]
    lengths = RANDOM.integers(0, 10, ROWS)
    return [prefix + "".join(row[:n]) if n else "" for row, n in zip(picks, lengths, strict=True)]


@pytest.fixture(scope="module", params=["", "https://example.org/"])
def text(request, tmp_path_factory):
    path, values = tmp_path_factory.mktemp("fsst"), sentences(request.param)
    kind = pa.large_string() if request.param else pa.string()
    table = store(path, with_nulls(pa.array(values, kind)), compression="fsst")
    stored = sum(file.stat().st_size for file in path.glob("data/*"))
    assert stored < 0.7 * table["x"].nbytes, "the strings are not compressed"
    rare = [value for value in values if value and max(value) > "Ѐ"]
    return path, table, ["", *values[:6], *rare[:4]]


def test_fsst_equality_and_order(text):
    path, table, samples = text
    for value in samples:
        for constant in {value, value[:-1], value + "x", value[: len(value) // 2]}:
            check(path, table, f"x = '{constant}'", x == constant)
        check(path, table, f"x <> '{value}'", x != value)
        check(path, table, f"x >= '{value}'", x >= value)
    check(path, table, f"x IN {tuple(samples)}", x.isin(samples))


def test_fsst_patterns(text):
    path, table, samples = text
    patterns = ["%special%requests%", "%_", "%x%", "%Ж%", "%not there%", "_%e"]
    for value in filter(None, samples):
        start, size = RANDOM.integers(0, len(value)), RANDOM.integers(1, 14)
        part = value[start : start + size]
        patterns += [f"{value[: start + 1]}%", f"%{part}%", f"%{value[start:]}", f"{value[:25]}%e_"]
    for pattern in patterns:
        check(path, table, f"x LIKE '{pattern}'", pc.match_like(x, pattern))
        check(path, table, f"x NOT LIKE '{pattern}'", ~pc.match_like(x, pattern))


@needs_valgrind
@pytest.mark.parametrize("where", ["x = 'the final x '", "x LIKE 'ironic 4%'", "x LIKE '%q z%'"])
def test_fsst_is_tested_for_less_than_decoding_it(tmp_path, where):
    """No code can settle the second test, so it decodes every row."""
    store(tmp_path, pa.array(sentences("") * 4), compression="fsst")
    count = ["scan", tmp_path, "--count", "--threads=1"]
    fixed = instructions(*count)
    tested = instructions(*count, "--where", where) - fixed
    assert tested < 0.5 * (instructions(*count, "--where", "x LIKE '% '") - fixed)


@pytest.mark.parametrize("order", ["random", "rising", "falling", "dense start"])
def test_a_key_that_is_compacted_as_it_is_tested(order):
    """The room for it is judged by the first rows, which may mislead."""
    rows = 300_000
    share = {
        "random": np.full(rows, 0.3),
        "rising": np.linspace(0.01, 0.99, rows),
        "falling": np.linspace(0.99, 0.01, rows) ** 4,
        "dense start": np.where(np.arange(rows) < 20_000, 0.99, 1.0),
    }[order]
    keys = np.where(RANDOM.random(rows) < share, 1, -1) * np.arange(1, rows + 1)
    key = with_nulls(pa.array(keys))
    columns = {"x": key, "twin": key, "narrow": key.cast(pa.int32()), "box": pc.make_struct(key)}
    batch = pa.record_batch(columns).slice(13)
    found = tamis.Filter("x > 0 AND narrow <> 5", batch.schema).apply(batch)
    assert pa.record_batch(found) == batch.filter((x > 0) & (pc.field("narrow") != 5))


@pytest.mark.parametrize("version", ["2.1", "2.2"])
@pytest.mark.parametrize("share", [0.0005, 0.02, 0.08])
def test_few_rows_are_picked_from_each_kind_of_block(tmp_path, version, share):
    columns = {name: values for name, (values, _) in COLUMNS.items()}
    fields = [
        pa.field(name, values.type, metadata={f"lance-encoding:{k}": v for k, v in hints.items()})
        for name, (values, hints) in COLUMNS.items()
    ]
    extra = {
        "narrow": pc.bit_wise_and(columns["packed"], 31).cast(pa.int8()),
        "wide": columns["packed"].cast(pa.decimal256(50, 2)),
        "binary": pa.array(
            [b"%03d" % (i % 997) for i in range(len(columns["flat"]))], pa.binary(3)
        ),
        "encoded": columns["codes"].dictionary_encode(),
        "lot": pa.array(RANDOM.random(len(columns["flat"]))),
    }
    schema = pa.schema(fields + [pa.field(name, values.type) for name, values in extra.items()])
    table = pa.table(columns | extra, schema)
    lance.write_dataset(table, tmp_path, data_storage_version=version)
    found = read(tamis.scan(tmp_path, f"lot < {share:e}", batch_size=10_001))
    assert found.to_pylist() == table.filter(pc.field("lot") < share).to_pylist()
