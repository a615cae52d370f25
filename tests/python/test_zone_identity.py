"""Which rows in memory, or of a stream, a zonemap is used for."""

import gc
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pytest
import tamis
from helpers import read

ROWS, ZONE = 2000, 100
RISING = np.arange(ROWS)


def texts(numbers):
    return [f"a text of some length, {number:04}" for number in numbers]


def settled(source, zonemap, expected, where="x < 450", **options):
    """How many rows the zonemap decided, once the rows are seen to be the expected ones."""
    scan = tamis.scan(source, where, zonemap=zonemap, **options)
    assert read(scan).to_pylist() == expected.to_pylist()
    return scan.stats["rows_skipped"] + scan.stats["rows_accepted"]


def low(table):
    return table.filter(pc.field("x") < 450)


def sent(zonemap):
    return pickle.loads(pickle.dumps(zonemap))


LAYOUTS = {
    "integers": (pa.array, "x < 450"),
    "with nulls": (lambda n: pa.array(n, mask=n >= 450), "x IS NOT NULL"),
    "booleans": (lambda n: pa.array(n < 450), "x"),
    "strings": (lambda n: pa.array(texts(n)), f"x < '{texts([450])[0]}'"),
    "views": (lambda n: pa.array(texts(n), pa.string_view()), f"x < '{texts([450])[0]}'"),
    "codes": (lambda n: pa.DictionaryArray.from_arrays(n, RISING), "x < 450"),
    "dictionary": (lambda n: pa.DictionaryArray.from_arrays(RISING, n), "x < 450"),
    "large dictionary": (lambda n: pa.DictionaryArray.from_arrays(RISING, np.r_[n, n]), "x < 450"),
    "runs": (lambda n: pa.RunEndEncodedArray.from_arrays(RISING + 1, n), "x < 450"),
    "field": (lambda n: pa.StructArray.from_arrays([RISING, n], ["a", "b"]), "x.b < 450"),
    "null structs": (
        lambda n: pa.StructArray.from_arrays([RISING], ["b"], mask=pa.array(n >= 450)),
        "x.b >= 0",
    ),
}


@pytest.mark.parametrize("travel", [lambda zonemap: zonemap, sent])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_other_value_in_any_layout_is_seen(layout, travel):
    make, where = LAYOUTS[layout]
    changed = RISING.copy()
    changed[1234] = 7
    table, other = (pa.table({"x": make(n), "#": RISING}) for n in (RISING, changed))
    zonemap = travel(tamis.build_zonemap(table, "x.b" if "x.b" in where else "x", ZONE))

    def check(source, numbers):
        return settled(source, zonemap, pa.table({"#": numbers}), where, columns="#")

    assert check(table, range(450)) == ROWS - ZONE
    assert check(other, [*range(450), 1234]) == 0


def test_any_view_of_the_same_buffers_prunes():
    table = pa.table({"x": RISING, "y": RISING % 7})
    zonemap = tamis.build_zonemap(table, "x", ZONE)
    wider = table.append_column("z", pa.array(texts(RISING))).select(["z", "x"])
    for source in table.to_batches(), table.to_reader(), ds.dataset(table):
        assert settled(source, zonemap, low(table)) == ROWS - ZONE
    assert settled(wider, zonemap, low(wider)) == ROWS - ZONE
    grown = pa.concat_tables([table[500:700], table])
    assert settled(grown, zonemap, low(grown)) == ROWS - ZONE


def test_other_rows_of_the_same_buffers_are_scanned():
    table = pa.table({"x": RISING, "y": RISING[::-1]})
    zonemap = tamis.build_zonemap(table[:1000], "x", ZONE)
    swapped = table[:1000].rename_columns(["y", "x"])
    for other in table[1:1001], table[1000:], swapped:
        assert settled(other, zonemap, low(other)) == 0
    assert "not used" in tamis.scan(swapped, "x < 450", zonemap=zonemap).explain()


def test_a_zonemap_keeps_its_buffers_until_it_goes():
    gc.collect()
    before = pa.total_allocated_bytes()
    zonemap = tamis.build_zonemap(pa.table({"x": range(ROWS)}), "x")
    assert pa.total_allocated_bytes() - before >= 8 * ROWS
    zonemap = sent(zonemap)
    assert pa.total_allocated_bytes() == before


@pytest.mark.parametrize("change", [np.negative, np.flip, lambda values: values + 1])
def test_numpy_memory_that_is_filled_anew_is_scanned(change):
    values = RISING.copy()
    table = pa.table({"x": values})
    zonemap = tamis.build_zonemap(table, "x", ZONE)
    values[:] = change(RISING)
    assert table["x"].to_pylist() == values.tolist()
    assert settled(table, zonemap, low(table)) == settled(table, sent(zonemap), low(table)) == 0


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_is_pruned_until_a_cell_is_set(kind):
    frame = kind({"x": list(range(ROWS))})
    zonemap = tamis.build_zonemap(frame, "x", ZONE)
    assert settled(frame, zonemap, pa.table({"x": range(450)})) == ROWS - ZONE
    (frame.loc if kind is pd.DataFrame else frame)[1234, "x"] = 7
    assert settled(frame, zonemap, pa.table({"x": [*range(450), 7]})) == 0


@pytest.mark.parametrize("wrap", [lambda table: table, pa.Table.to_reader, ds.dataset])
def test_an_identity_stands_for_the_rows(wrap):
    table, copy = pa.table({"x": range(ROWS)}), pa.table({"x": range(ROWS)})
    zonemap = sent(tamis.build_zonemap(wrap(table), "x", ZONE, identity="days@1"))
    assert settled(wrap(copy), zonemap, low(table), identity=b"days@1") == ROWS - ZONE
    for identity, is_used in ("days@1", True), ("days@2", False):
        plan = tamis.scan(wrap(copy), "x < 450", zonemap=zonemap, identity=identity).explain()
        assert ("not used" not in plan) == is_used
    for identity in "days@2", None:
        assert settled(wrap(copy), zonemap, low(table), identity=identity) == 0


def test_an_identity_is_refused_for_files_or_of_another_type(tmp_path):
    with pytest.raises(tamis.Error, match="files have identities of their own"):
        tamis.scan(tmp_path, identity="a")
    with pytest.raises(TypeError, match="a str or bytes"):
        tamis.build_zonemap(pa.table({"x": [1]}), "x", identity=1)


def test_zones_of_a_stream_need_an_identity():
    table, falling = pa.table({"x": RISING}), pa.table({"x": RISING[::-1]})
    zonemap = tamis.build_zonemap(table.to_reader(), "x", ZONE)
    assert settled(falling.to_reader(), zonemap, low(falling)) == 0
    assert settled(falling, sent(zonemap), low(falling)) == 0
    assert "not used" in tamis.scan(table.to_reader(), "x < 9", zonemap=zonemap).explain()


def test_datasets_in_memory_are_told_apart():
    table, falling = pa.table({"x": RISING}), pa.table({"x": RISING[::-1]})
    zonemap = tamis.build_zonemap(ds.dataset(table), "x", ZONE)
    assert settled(ds.dataset(table), zonemap, low(table)) == ROWS - ZONE
    assert settled(ds.dataset(falling), zonemap, low(falling)) == 0
    zonemap = tamis.build_zonemap(ds.dataset([ds.dataset(table)]), "x", ZONE)
    assert settled(ds.dataset([ds.dataset(falling)]), zonemap, low(falling)) == 0


@pytest.mark.parametrize("travel", [lambda zonemap: zonemap, sent])
def test_parts_and_previous_zones_follow_their_batches(travel):
    batches = [pa.record_batch({"x": RISING[i : i + 1000]}) for i in (0, 1000)]
    parts = [travel(tamis.build_zonemap(batches, "x", ZONE, fragments=[i])) for i in (0, 1)]
    whole = tamis.Zonemap.merge(parts)
    assert settled(batches, whole, pa.table({"x": range(450)})) == ROWS - ZONE
    batches[1] = pa.record_batch({"x": RISING[1000:] * 0})
    expected = low(pa.Table.from_batches(batches))
    assert settled(batches, whole, expected) == 1000 - ZONE
    rebuilt = tamis.build_zonemap(batches, "x", ZONE, previous=whole)
    assert settled(batches, rebuilt, expected) == ROWS - ZONE
