"""tamis.take(), against pyarrow's take."""

import random

import lance
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tamis
from addressed import DATASETS, FRAGMENT, KINDS, store
from helpers import read
from random_tables import Table

ALL = ["k", "s", "m", "_rowaddr"]


@pytest.fixture(scope="module", params=KINDS + DATASETS)
def stored(request, tmp_path_factory):
    return store(request.param, tmp_path_factory.mktemp("rows"))


@pytest.mark.parametrize("count", [0, 1, 30, 70_000])
def test_rows_come_in_the_order_asked(stored, count):
    picked = np.random.default_rng(count).integers(len(stored.rows), size=count)
    expected = stored.rows.take(picked)
    taken = tamis.take(stored.source, expected["_rowaddr"], ALL, threads=3)
    assert read(taken) == expected
    assert taken.stats["rows_out"] == taken.count() == count


def test_runs_of_rows_and_pruned_structs(stored):
    picked = [*range(29_000, 31_000), *range(8000, 20_000), 5, 5, 4]
    expected = stored.rows.take(picked)
    taken = tamis.take(stored.source, expected["_rowaddr"], ["m.b"], batch_size=5000)
    assert [len(batch) for batch in taken] == [5000, 5000, 4003]
    assert read(taken).flatten() == expected.flatten().select(["m.b"])
    assert read(tamis.take(stored.source, expected["_rowaddr"])) == expected.select(ALL[:-1])


@pytest.mark.parametrize("missing", [9 * FRAGMENT, 2 * FRAGMENT + 30_000, 2**64 - 1, FRAGMENT - 1])
def test_an_unknown_address_is_named(stored, missing):
    known = stored.rows["_rowaddr"].take([0, 40_000]).to_pylist()
    for run in list, tamis.Scan.count:
        with pytest.raises(tamis.Error, match=f"no row has the address {missing} "):
            run(tamis.take(stored.source, [*known, missing, *known]))


@pytest.mark.parametrize("rows", [[7], [7, 8], [6, 7], [6, 7, 8], [7, 30_000], [3, 50, 30_000, 7]])
def test_a_deleted_address_is_named(tmp_path, rows):
    lance.write_dataset(pa.table({"k": range(40_000)}), tmp_path).delete("k = 7")
    with pytest.raises(tamis.Error, match=r"address 7 \(fragment 0, row 7\): the row is deleted"):
        list(tamis.take(tmp_path, rows))
    assert read(tamis.take(tmp_path, rows, version=1))["k"].to_pylist() == rows


def test_the_forms_of_addresses():
    table = pa.table({"k": [10, 11, 12]})
    for addresses in (
        range(1, 3),
        iter([1, 2]),
        np.array([1, 2], np.int32),
        pa.array([0, 1, 2]).slice(1),
        pa.chunked_array([[1], [], [2]], pa.uint64()),
        tamis.scan(table, "k > 10", ["_rowaddr"]),
    ):
        assert read(tamis.take(table, addresses)) == table.slice(1)
    for addresses in [-1], pa.array([-1]), [2**64], pa.array([0, None]):
        with pytest.raises(tamis.Error, match="address"):
            tamis.take(table, addresses)
    for addresses in (
        [1.0],
        np.array([True]),
        b"\0",
        pa.array([1.0]),
        pa.table([[1], [1]], ["a", "b"]),
    ):
        with pytest.raises(TypeError):
            tamis.take(table, addresses)
    with pytest.raises(tamis.Error, match="stream cannot be taken"):
        tamis.take(table.to_reader(), [0])


def check_batches(batches, draw, count=60):
    """pyarrow cannot take from every layout, so the rows are compared one by one."""
    places = [(i, row) for i, batch in enumerate(batches) for row in range(len(batch))]
    starts = [draw.randrange(len(places)) for _ in range(count)]
    picked = [place for at in starts for place in places[at : at + draw.choice([1, 1, 4])]]
    taken = read(tamis.take(batches, [i * FRAGMENT + row for i, row in picked]))
    assert taken.schema == batches[0].schema
    expected = [batches[i].slice(row, 1).to_pylist()[0] for i, row in picked]
    assert repr(taken.to_pylist()) == repr(expected)
    return taken


@pytest.mark.parametrize("seed", range(40))
def test_random_tables(seed):
    draw = random.Random(seed)
    batches = list(Table(draw).arrow)
    if any(map(len, batches)):
        check_batches(batches, draw)


def layouts(salt):
    words = pa.array([f"a word of some length, {salt}", None, "elm", "elm", f"oak {salt}"])
    tags, offsets = pa.array([0, 1, 0, 1, 1], pa.int8()), [0, 2, 2, 3, 3, 5]
    numbers, coded = pa.array([salt, None, 3, 4, 5]), words.dictionary_encode()
    lists = [[salt], None, [], [1, None], [2]]
    columns = {
        "null": pa.nulls(5),
        "flags": [True, None, False, salt > 0, True],
        "views": words.cast(pa.string_view()),
        "sparse": pa.UnionArray.from_sparse(tags, [words, numbers]),
        "dense": pa.UnionArray.from_dense(
            tags, pa.array([0, 0, 4, 1, 3], pa.int32()), [coded, numbers]
        ),
        "list views": pa.array(lists, pa.list_view(pa.int8())),
        "large lists": pa.array(lists, pa.large_list(pa.int8())),
        "fixed": pa.array([[salt, 1], None, [2, None], [3, 4], [5, 6]], pa.list_(pa.int8(), 2)),
        "map": pa.array([{"a": salt}, None, {}, {"b": 1, "c": None}, {}], pa.map_(pa.utf8(), "i8")),
        "runs": pc.run_end_encode(words),
        "listed runs": pa.ListArray.from_arrays(offsets, pc.run_end_encode(words)),
        "listed codes": pa.ListArray.from_arrays(offsets, coded),
        "coded structs": pa.DictionaryArray.from_arrays(
            [4, 0, None, 1, 4], pa.StructArray.from_arrays([coded, numbers], ["w", "n"])
        ),
    }
    return pa.record_batch(columns)


@pytest.mark.parametrize("count", [1, 2, 60])
@pytest.mark.parametrize("seed", range(5))
def test_every_layout(seed, count):
    check_batches([layouts(0), layouts(1).slice(1), layouts(2)], random.Random(seed), count)


def test_batches_end_where_codes_or_run_ends_run_out():
    def batch(start):
        words = pa.array(map(str, range(start, start + 100)))
        return pa.record_batch(
            {"w": pa.DictionaryArray.from_arrays(np.arange(100, dtype="i1"), words)}
        )

    check_batches([batch(0), batch(100), batch(200)], random.Random(0), 400)
    runs = pa.table({"r": pc.run_end_encode(pa.array([1, 2]), run_end_type=pa.int16())})
    assert read(tamis.take(runs, [1, 0] * 20_000))["r"].to_pylist() == [2, 1] * 20_000


def test_an_ordered_dictionary_stays_whole():
    def batch(*words):
        return pa.record_batch({"w": pa.DictionaryArray.from_arrays([2, 0], words, ordered=True)})

    batches = [batch("low", "mid", "high"), batch("low", "mid", "high"), batch("s", "m", "l")]
    taken = read(tamis.take(batches, [FRAGMENT, 1, 2 * FRAGMENT]))["w"]
    assert taken.to_pylist() == ["high", "low", "l"]
    assert taken.chunk(0).dictionary == batches[0]["w"].dictionary
    assert taken.chunks[-1].dictionary == batches[2]["w"].dictionary
    assert read(tamis.take(batches, [FRAGMENT, 1] * 9))["w"].num_chunks == 1


def test_the_result_keeps_nothing_else_alive():
    before = pa.total_allocated_bytes()
    words = pc.cast(pa.array(range(200_000)), pa.string())
    table = pa.table({"w": words, "coded": words.dictionary_encode()})
    taken = read(tamis.take(table, [7, 150_000]))
    del words, table
    assert pa.total_allocated_bytes() - before < 10_000
    assert taken.get_total_buffer_size() < 100


def test_a_long_value_of_a_dictionary_is_not_expanded():
    table = pa.table({"w": pa.array(["x" * 2**20]).dictionary_encode()})
    taken = read(tamis.take(table, [0] * 5000))["w"]
    assert [chunk.dictionary for chunk in taken.chunks] == [table["w"].chunk(0).dictionary]


def test_other_pages_are_not_decompressed(tmp_path):
    path, table = tmp_path / "t.parquet", pa.table({"k": range(9000)})
    pq.write_table(table, path, compression="gzip", use_dictionary=False, max_rows_per_page=1000)
    first, *middle, last = path.read_bytes().split(b"\x1f\x8b\x08")
    assert len(middle) == 8
    path.write_bytes(first + b"\x1f\x8b\x08" + b"bad".join(middle) + b"\x1f\x8b\x08" + last)
    assert read(tamis.take(path, [8500, 3, 999])) == table.take([8500, 3, 999])
    with pytest.raises(tamis.Error):
        list(tamis.take(path, [1000]))
