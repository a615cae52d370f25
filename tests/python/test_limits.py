"""Each limit through each way in: at it the right rows, and past it a refusal."""

import errno
import functools
import json

import lance
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tamis
from caps import GIB, MIB, capped, save, tool

pytestmark = pytest.mark.slow

BATCH = pa.record_batch({"a": [0, 1, 2, None], "b": [1, 1, 0, 1], "s": ["x", "y", "z", None]})


def refusal(words):
    return pytest.raises(tamis.Error, match=words, check=lambda e: e.errno == errno.EOVERFLOW)


def passing(where, batch=BATCH):
    return pa.array(tamis.Filter(where, batch.schema).indices(batch)).to_pylist()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return save(tmp_path_factory.mktemp("limits") / "data.arrow", BATCH)


def descriptor(path, **changes):
    return json.dumps(json.loads(tamis.plan(path).to_json()) | changes)


def parentheses(count):
    return "a=2 OR b=1 AND (" * count + "s='y'" + ")" * count


def in_list(count):
    return "a IN (1" + ",2" * (count - 1) + ")"


def long_text(size):
    return f"a>0 AND s<>'{'x' * (size - 13)}'"


@pytest.mark.parametrize(
    ("make", "limit", "words"),
    [
        (parentheses, 1000, "1000 levels"),
        (in_list, 1_000_000, "the limit is 1000000"),
        (long_text, 64 * MIB, "64 MiB"),
    ],
)
@capped(GIB)
def test_a_filter(path, make, limit, words):
    at, past = make(limit), make(limit + 1)
    assert passing(at) == [1, 2]
    assert tamis.split_filter(at, BATCH.schema).pushed == at
    for way in (passing, lambda where: tamis.split_filter(where, BATCH.schema)):
        with refusal(words):
            way(past)
    with refusal(words):
        tamis.plan(path, past)
    if make is not long_text:  # which leaves no room for the rest of a descriptor
        assert tool("run", "-", "--count", input=descriptor(path, pushedFilterSql=at)) == "2\n"
        assert words in tool("run", "-", input=descriptor(path, pushedFilterSql=past), status=3)
    if make is parentheses:  # the others outgrow a command line
        assert tool("scan", path, "--count", "--where", at) == "2\n"
        assert words in tool("scan", path, "--where", past, status=1)


def chain(term, word, size=MIB):
    count = size // len(f"{term.format(100_000)} {word} ")
    return f" {word} ".join(term.format(number) for number in range(2, count))


SHAPES = {
    "equalities": (lambda: chain("a={}", "OR"), [2]),
    "inequalities": (lambda: chain("a<>{}", "AND"), [0, 1]),
    "terms that do not merge": (lambda: chain("a={} AND b=0", "OR"), [2]),
    "patterns": (lambda: chain("s NOT LIKE '%{}%'", "AND"), [0, 1, 2]),
    "strings up to the limit": (lambda: chain("s>'" + "y" * 999 + "{}'", "OR", 64 * MIB), [2]),
    "one pattern": (lambda: f"s NOT LIKE '{'%x_' * 5 * MIB}'", [0, 1, 2]),
    "one number": (lambda: f"a<1.{'0' * 16 * MIB}1", [0, 1]),
}


@pytest.mark.parametrize("shape", SHAPES)
@capped(GIB // 2)
def test_long_filters(shape):
    make, rows = SHAPES[shape]
    assert passing(make()) == rows


@capped(GIB // 4, seconds=5)
def test_many_parameters():
    where = f"a IN ({','.join('?' * 200_000)})"
    assert tamis.scan(BATCH, where, params=range(2, 200_002)).count() == 1


@capped(GIB // 4, seconds=5)
def test_a_long_parameter_that_is_used_often():
    where = " OR ".join(f"a + b * {number} IN $keys" for number in range(401))
    with refusal("over 4000000 values"):
        tamis.scan(BATCH, where, params={"keys": range(10_000)})
    assert tamis.scan(BATCH, where, params={"keys": pa.array(range(3, 10_000))}).count() == 2


def wrapped(pattern, levels):
    return functools.reduce(lambda inner, _: pattern.format(inner), range(levels), "a")


def branches(count):
    return f"CASE {' '.join(f'WHEN a = {n} THEN {n % 5}' for n in range(count))} END"


CHOICES = {
    "a sum": (lambda n: "+".join(["coalesce(a, b)"] * n) + f" - {n - 1}", 8, [1, 3]),
    "coalesce": (lambda n: wrapped("coalesce({}, b)", n), 5, [1, 3]),
    "nullif": (lambda n: wrapped("nullif({}, 7)", n), 5, [1]),
    "conditions": (lambda n: wrapped("CASE WHEN {} > 0 THEN b ELSE a END", n), 5, [1]),
    "branches": (branches, 500, [1]),
}


@pytest.mark.parametrize("shape", CHOICES)
@capped(GIB // 4, seconds=3)
def test_choices_that_multiply(shape):
    make, usual, rows = CHOICES[shape]
    assert passing(f"{make(usual)} = 1") == rows
    with refusal("too complex"):
        passing(f"{make(12 * usual)} = 1")


@capped(GIB // 4)
def test_two_long_literals_are_left_to_the_engine():
    slow = f"'{'a' * 2 * MIB}' LIKE '%{'a' * MIB}b%'"
    assert tamis.split_filter(slow, BATCH.schema).residual == slow
    assert passing(f"'{'a' * MIB}b' LIKE '%{'a' * 254}b'") == [0, 1, 2, 3]


@capped(GIB)
def test_the_size_of_a_descriptor(path):
    """tests/cli/test_plan.py runs one at the limit."""
    with refusal("longer than 64 MiB"):
        tamis.run(descriptor(path).ljust(64 * MIB + 1))
    with refusal("64 MiB"):
        tamis.plan(path, long_text(64 * MIB)).to_json()


@capped(GIB // 2)
def test_many_splits(path):
    splits = [{"splitIndex": -n, "fragmentIds": []} for n in range(1, 100_000)]
    text = descriptor(path, limit=3, splits=[*splits, {"splitIndex": 0, "fragmentIds": [0]}])
    assert tamis.run(text).count() == 3


NAMES = [f"c{number}" for number in range(100_000)]
ALL_ARE_ONE = " AND ".join(f"{name}=1" for name in NAMES)


@pytest.fixture(scope="module")
def wide():
    return pa.record_batch([pa.array([2, 1])] * len(NAMES), NAMES)


@capped(GIB, seconds=12)
def test_a_filter_on_many_columns(wide):
    kept = tamis.Filter(ALL_ARE_ONE, wide.schema, columns=NAMES[::-1]).apply(wide)
    assert pa.record_batch(kept).equals(wide.select(range(len(NAMES))[::-1]).slice(1))
    unknown = ALL_ARE_ONE.replace("c", "d")
    split = tamis.split_filter(f"{unknown} AND {ALL_ARE_ONE}", wide.schema)
    assert (split.pushed, split.pushed_columns) == (ALL_ARE_ONE, NAMES)


@capped(GIB, seconds=12)
def test_many_fields_of_a_struct(wide):
    batch = pa.record_batch({"m": wide.to_struct_array()})
    (kept,) = tamis.scan(batch, "m.c9=1", [f"m.{name}" for name in NAMES + NAMES[:9]])
    assert pa.record_batch(kept).equals(batch.slice(1))
    pruned = pa.schema({"m": pa.struct(list(wide.schema)[:0:-1])})
    assert pa.schema(tamis._core.widen_schema(batch.schema, pruned)) == batch.schema


@capped(GIB)
def test_a_zonemap_of_many_columns(wide):
    zonemap = tamis.Zonemap.from_bytes(tamis.build_zonemap(wide, NAMES).to_bytes())
    zonemap = tamis.Zonemap.merge([zonemap, zonemap])
    assert pa.table(zonemap.zones(NAMES[-1]))["max"].to_pylist() == [2]


@capped(GIB)
def test_many_columns_in_a_file_and_a_descriptor(wide, tmp_path):
    names = NAMES[:30_000]
    text = tamis.plan(save(tmp_path / "wide.arrow", wide.select(names)), "c9=1").to_json()
    assert json.loads(tool("run", "-", input=text)) == dict.fromkeys(names, 1)


def nested(depth):
    array = pa.array([1, 2])
    for _ in range(depth - 1):
        array = pa.StructArray.from_arrays([array], ["f"])
    return pa.record_batch({"f": array})


@capped(GIB // 4)
def test_nested_types(tmp_path):
    leaf = ".".join("f" * 64)
    at, past = nested(64), nested(65)
    file, too_deep = save(tmp_path / "at.arrow", at), tmp_path / "past.arrows"
    too_deep.write_bytes(past.schema.serialize())  # pyarrow writes no batch of it
    assert passing(f"{leaf}=2", at) == [1]
    assert tamis.split_filter(f"{leaf}=2", at.schema).residual is None
    assert tamis.scan(at, f"{leaf}=3", zonemap=tamis.build_zonemap(at, [leaf])).count() == 0
    text = tamis.plan(file, f"{leaf}=2").to_json()
    assert json.loads(tool("run", "-", input=text)) == at.to_pylist()[1]
    for way in (
        lambda: passing("TRUE", past),
        lambda: tamis.split_filter("TRUE", past.schema),
        lambda: tamis.scan(past),
        lambda: tamis.scan(too_deep),
    ):
        with refusal("more than 64"):
            way()
    schema = json.loads(json.loads(text)["projectedReadSchemaJson"])
    deeper = json.dumps({"type": "struct", "fields": [{"name": "f", "type": schema}]})
    with pytest.raises(tamis.Error, match="more than 64"):
        tamis.run(descriptor(file, projectedReadSchemaJson=deeper))


@capped(GIB // 4)
def test_nested_types_in_parquet(tmp_path):
    for depth in 64, 65:
        pq.write_table(
            pa.table([nested(depth)[0]], ["f"]), tmp_path / str(depth), store_schema=False
        )
    rows = tool("scan", tmp_path / "64", "--where", ".".join("f" * 64) + "=2")
    assert json.loads(rows) == nested(64).to_pylist()[1]
    with refusal("more than 64"):
        tamis.scan(tmp_path / "65").count()


@pytest.fixture(params=["2.0", "2.1"])
def nested_lance(request, tmp_path):
    paths = {depth: tmp_path / f"{depth}.lance" for depth in (64, 65)}
    for depth, path in paths.items():
        lance.write_dataset(nested(depth), path, data_storage_version=request.param)
    return paths


@capped(GIB // 4)
def test_nested_types_in_lance(nested_lance):
    rows = tool("scan", nested_lance[64], "--where", ".".join("f" * 64) + "=2")
    assert json.loads(rows) == nested(64).to_pylist()[1]
    with refusal("more than 64"):
        tamis.scan(nested_lance[65]).count()


def vectors(dimension):
    values = np.arange(2 * dimension, dtype="f4")
    return pa.record_batch({"v": pa.FixedSizeListArray.from_arrays(values, dimension)})


@pytest.fixture
def stored_vectors(tmp_path):
    """By dimension, the same as a batch, an IPC file and a Lance dataset."""
    found = {}
    for dimension in (MIB, MIB + 1):
        batch, stem = vectors(dimension), tmp_path / str(dimension)
        lance.write_dataset(batch, stem)
        found[dimension] = [batch, save(stem.with_suffix(".arrow"), batch), stem]
    return found


@capped(GIB // 2)
def test_the_dimension_of_vectors(stored_vectors):
    expected = np.arange(2 * MIB).reshape(2, MIB)
    assert tamis.VectorType.parse("VECTOR(1048576)").dimension == MIB
    with refusal("1048576"):
        tamis.VectorType.parse("VECTOR(1048577)")
    for source in stored_vectors[MIB]:
        matrix = tamis.decode_vectors(tamis.scan(source, vectors="float64"), column="v")
        assert np.array_equal(matrix, expected)
    for source in stored_vectors[MIB + 1]:
        with refusal("1048576"):
            tamis.decode_vectors(tamis.scan(source), column="v")


@pytest.mark.parametrize("compression", ["lz4", "zstd"])
@capped(GIB // 4)
def test_the_option_for_the_size_of_a_buffer(tmp_path, compression):
    batch = pa.record_batch({"n": np.arange(1000) // 100})
    path = save(tmp_path / "data.arrow", batch, compression=compression)
    plan = tamis.plan(path, "n=9").to_json()
    for command in (["scan", path, "--where=n=9"], ["run", "-"]):
        assert tool(*command, "--count", "--max-buffer-size=8000", input=plan) == "100\n"
        message = tool(*command, "--count", "--max-buffer-size=7999", input=plan, status=1)
        assert "decompresses to 8000 bytes" in message
    for work in [
        lambda most: tamis.scan(path, "n=9", max_buffer_size=most).count(),
        lambda most: tamis.run(plan, max_buffer_size=most).count(),
        lambda most: tamis.build_zonemap(path, "n", max_buffer_size=most),
        lambda most: tamis.store_zonemap(path, "n", max_buffer_size=most),
    ]:
        with refusal("decompresses to 8000 bytes"):
            work(7999)
        assert work(8000)
