"""How batches are laid out: other libraries read them as pyarrow does, and write no other rows."""

import ctypes

import datafusion
import duckdb
import lance
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pytest
import tamis
from marked import MARK, SHAPES, lance_shapes, marked_table, marks_of

ROWS = 60
SOME = [row for row in range(ROWS) if row % 7 not in (2, 3)]
WHERE = f"row IN {tuple(SOME)}"


def without(*parts):
    return [shape for shape in SHAPES if not any(part in shape for part in parts)]


def datafusion_reads(data, folder):
    context = datafusion.SessionContext(datafusion.SessionConfig().with_target_partitions(1))
    return pa.Table.from_batches(context.from_arrow(data).collect())


def pylance_reads(data, folder):
    return lance.write_dataset(data, folder / "copy", data_storage_version="2.2").to_table()


def polars_reads(data, folder):
    return pl.DataFrame(data).to_arrow()


def duckdb_reads(data, folder):
    return pa.table(duckdb.connect().from_arrow(data))


# Each with the shapes that it supports. DuckDB also misreads pyarrow's own codes in fixed-size
# lists and in runs.
CONSUMERS = {
    datafusion_reads: SHAPES,
    pylance_reads: [
        *without("list_view", "union", "runs", "dictionary", "fixed_list"),
        *("fixed_list int", "fixed_list struct int", "struct dictionary string"),
    ],
    polars_reads: without("list_view", "union", "runs"),
    duckdb_reads: [
        *without("dense_union", "runs", "fixed_list dictionary"),
        *("runs int", "runs string", "struct runs view"),
    ],
}


def saved(table, path, new=pa.ipc.new_file):
    with new(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=37)
    return path


def as_stream(table):
    return pa.RecordBatchReader.from_batches(table.schema, table.to_batches(37))


def filtered(table, where):
    compiled = tamis.Filter(where, table.schema)
    batches = [pa.record_batch(compiled.apply(batch)) for batch in table.to_batches(37)]
    return pa.Table.from_batches(batches)


# How to get batches of a table, and which of its rows they have.
CUT = {"offset": 3, "limit": 30, "batch_size": 13}
WAYS = {
    "whole": (lambda t, _: tamis.scan(t), range(ROWS)),
    "cut": (lambda t, _: tamis.scan(t, **CUT), range(3, 33)),
    "filtered_and_cut": (lambda t, _: tamis.scan(t, WHERE, **CUT), SOME[3:33]),
    "stream": (lambda t, _: tamis.scan(as_stream(t), **CUT), range(3, 33)),
    "dataset": (lambda t, _: tamis.scan(pyarrow.dataset.dataset(t), **CUT), range(3, 33)),
    "file": (lambda t, folder: tamis.scan(saved(t, folder / "in"), **CUT), range(3, 33)),
    "filtered_file": (lambda t, folder: tamis.scan(saved(t, folder / "in"), WHERE), SOME),
    "filter": (lambda t, _: filtered(t, WHERE), SOME),
    "filter_passes_all": (lambda t, _: filtered(t, "TRUE"), range(ROWS)),
    "convert_vectors": (lambda t, _: tamis.convert_vectors(t, t.schema), range(ROWS)),
}


@pytest.fixture(scope="module", params=CONSUMERS, ids=lambda read: read.__name__)
def consumer(request):
    table, _ = marked_table(CONSUMERS[request.param], ROWS)
    return request.param, table, table.to_pydict()


def differing(actual, columns, rows):
    return [
        name
        for name, values in columns.items()
        if actual[name].to_pylist() != [values[row] for row in rows]
    ]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_others_read_what_pyarrow_does(consumer, way, tmp_path):
    read, table, columns = consumer
    batches, rows = WAYS[way]
    actual = read(pa.RecordBatchReader.from_stream(batches(table, tmp_path)), tmp_path)
    assert differing(actual, columns, rows) == []


@pytest.mark.parametrize("version", ["2.0", "2.1", "2.2"])
@pytest.mark.parametrize(("where", "rows"), [(None, range(3, 33)), (WHERE, SOME[3:33])])
def test_batches_of_lance(tmp_path, version, where, rows):
    table, _ = marked_table(lance_shapes(version), ROWS)
    table = pa.Table.from_pylist(table.to_pylist(), table.schema)
    stored = lance.write_dataset(table, tmp_path, data_storage_version=version).to_table()
    actual = datafusion_reads(tamis.scan(tmp_path, where, **CUT), None)
    assert differing(actual, stored.to_pydict(), rows) == []

    written = ipc_bytes(tamis.scan(tmp_path, where, **CUT))
    assert set(MARK.findall(written)) == marks_of(stored.take([*rows]).to_pylist())


class ArrowArray(ctypes.Structure):
    pass


ArrowArray._fields_ = [
    *((name, ctypes.c_int64) for name in ("length", "null_count", "offset", "n_buffers")),
    ("n_children", ctypes.c_int64),
    ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    ("children", ctypes.POINTER(ctypes.POINTER(ArrowArray))),
    ("dictionary", ctypes.POINTER(ArrowArray)),
]


def nodes_of(batch):
    """Yields each node as the C Data Interface shows it."""
    _, capsule = batch.__arrow_c_array__()
    signature = ctypes.PYFUNCTYPE(ctypes.POINTER(ArrowArray), ctypes.py_object, ctypes.c_char_p)
    pending = [signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"arrow_array")]
    while pending:
        node = pending.pop().contents
        pending += node.children[: node.n_children] + [node.dictionary] * bool(node.dictionary)
        yield node


@pytest.mark.parametrize("where", ["TRUE", "FALSE", WHERE])
def test_no_node_has_an_offset_or_an_unknown_null_count(where):
    table, _ = marked_table(SHAPES, ROWS)
    applied = tamis.Filter(where, table.schema).apply(table.to_batches()[0])
    for batch in [applied, *tamis.scan(table, where, **CUT)]:
        for node in nodes_of(batch):
            assert (node.offset, node.null_count >= 0) == (0, True)
            assert all(node.buffers[1 : node.n_buffers])


def misaligned(array):
    buffers = [buffer and pa.py_buffer(b"?" + bytes(buffer))[1:] for buffer in array.buffers()]
    return pa.Array.from_buffers(array.type, len(array), buffers)


@pytest.mark.parametrize(
    ("kind", "alignment"),
    [("int16", 2), ("float64", 8), (pa.decimal128(30), 16), ("string", 4), ("string_view", 16)],
    ids=str,
)
def test_values_are_aligned_though_the_input_is_not(kind, alignment):
    values = misaligned(pa.array(range(20)).cast(kind))
    table = pa.table({"v": values, "d": pa.DictionaryArray.from_arrays(range(20), values)})
    (batch,) = tamis.scan(table)
    plain, coded = pa.record_batch(batch).columns
    for array in plain, coded.dictionary:
        assert array.buffers()[1].address % alignment == 0
        assert array.to_pylist() == values.to_pylist()


def test_a_slice_points_into_its_input():
    texts = [f"a string that is not inline, {i}" for i in range(1000)]
    columns = {
        "number": pa.array(range(1000)),
        "string": pa.array(texts),
        "view": pa.array(texts, pa.string_view()),
        "struct": pa.array([{"a": {"b": i}} if i % 5 else None for i in range(1000)]),
        "list": pa.array([[i, i] for i in range(1000)]),
        "list_view": pa.array([[i, i] for i in range(1000)], pa.list_view(pa.int64())),
        "vector": pa.array([[i, i] for i in range(1000)], pa.list_(pa.float32(), 2)),
    }
    cut = pa.table(tamis.scan(pa.table(columns), offset=3, limit=100))
    for name, column in columns.items():
        whole, part = column.buffers()[-1], cut[name].chunk(0).buffers()[-1]
        assert whole.address < part.address < whole.address + whole.size, name


def test_a_filter_does_not_copy_the_strings_of_views():
    batch = pa.record_batch(
        {"k": range(99), "s": pa.array(["not inline at all"] * 99, "string_view")}
    )
    kept = pa.record_batch(tamis.Filter("k > 50", batch.schema).apply(batch))
    assert kept == batch[51:]
    assert kept["s"].buffers()[2].address == batch["s"].buffers()[2].address


def test_zones_and_vectors_reach_arrow_rs():
    vectors = pa.array([[i, -i] for i in range(ROWS)], pa.list_(pa.float32(), 2))
    inner = pa.StructArray.from_arrays([vectors], ["v"])
    nulls = pa.array([i % 5 == 0 for i in range(ROWS)])
    table = pa.table(
        {"s": pa.StructArray.from_arrays([inner], ["in"], mask=nulls), "e": [""] * ROWS}
    )
    scan = tamis.scan(table[5:], vectors="float64", **CUT)
    assert datafusion_reads(scan, None).to_pylist() == table[8:38].to_pylist()

    zones = datafusion_reads(tamis.build_zonemap(table, "e", 25).zones("e"), None)
    assert zones.select(["zone_length", "max"]).to_pydict() == {
        "zone_length": [25, 25, 10],
        "max": ["", "", ""],
    }


def ipc_bytes(data):
    """As pyarrow writes it."""
    reader, sink = pa.RecordBatchReader.from_stream(data), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, reader.schema) as writer:
        for batch in reader:
            writer.write_batch(batch)
    return sink.getvalue().to_pybytes()


def slot_marks(array, row):
    """The marks that a row holds, also under its nulls, but not in a dictionary."""
    kind, slot = array.type, array.offset + row
    if pa.types.is_dictionary(kind) or pa.types.is_null(kind) or pa.types.is_boolean(kind):
        return set()
    if pa.types.is_run_end_encoded(kind):
        return slot_marks(array.values, array[row:].find_physical_offset())
    if pa.types.is_union(kind) and kind.mode == "dense":
        tag = np.frombuffer(array.buffers()[1], "int8")[slot]
        return slot_marks(array.field(tag), np.frombuffer(array.buffers()[2], "int32")[slot])
    if pa.types.is_union(kind) or pa.types.is_struct(kind):
        return set().union(*(slot_marks(array.field(i), row) for i in range(kind.num_fields)))
    if not kind.num_fields:
        valid = pa.Array.from_buffers(kind, 1, [None, *array.buffers()[1:]], offset=slot)
        return marks_of(valid.to_pylist())
    if pa.types.is_fixed_size_list(kind):
        start, size = slot * kind.list_size, kind.list_size
    else:
        start = array.offsets[row].as_py()
        is_view = hasattr(array, "sizes")
        size = array.sizes[row].as_py() if is_view else array.offsets[row + 1].as_py() - start
    return set().union(*(slot_marks(array.values, start + i) for i in range(size)))


@pytest.mark.parametrize("way", ["cut", "filtered_and_cut", "filtered_file", "filter"])
def test_pyarrow_writes_no_dropped_rows(way, tmp_path):
    shapes = without("dictionary")
    if way == "filter":  # which shares the data of string views, as pyarrow's own does
        shapes = [shape for shape in shapes if not shape.endswith("view")]
    table, _ = marked_table(shapes, ROWS)
    batches, rows = WAYS[way]
    kept = set().union(*(slot_marks(column.chunk(0), row) for column in table for row in rows))
    written = set(MARK.findall(ipc_bytes(batches(table, tmp_path))))
    assert written
    assert written <= kept


@pytest.mark.parametrize("order", ["as stored", "shuffled"])
def test_polars_writes_no_dropped_rows(tmp_path, order):
    frame = pl.DataFrame({"row": range(500), "s": [f"#{i:06}; is not inline" for i in range(500)]})
    frame = frame.sample(fraction=1, shuffle=order == "shuffled", seed=1)
    pl.DataFrame(tamis.scan(frame, "row >= 10")).write_ipc(tmp_path / "out")
    expected = marks_of(frame.filter(pl.col("row") >= 10)["s"].to_list())
    assert set(MARK.findall((tmp_path / "out").read_bytes())) == expected


@pytest.mark.parametrize("shape", ["view", "shuffled_view", "list_view int", "dense_union view"])
@pytest.mark.parametrize("where", [None, "row <> 5"])
def test_what_pyarrow_writes_is_linear(shape, where):
    def bytes_a_row(rows):
        table, _ = marked_table([shape], rows)
        return len(ipc_bytes(tamis.scan(table, where, batch_size=50))) / rows

    assert bytes_a_row(4000) < 1.2 * bytes_a_row(500)


@pytest.mark.parametrize("constant", [b"#000007;", int.from_bytes(b"#000007;", "little")])
def test_the_nulls_of_a_constant_lance_page_do_not_hold_it(tmp_path, constant):
    values = [None if row % 3 else constant for row in range(10_000)]
    lance.write_dataset(pa.table({"v": values}), tmp_path, data_storage_version="2.2")
    assert pa.table(tamis.scan(tmp_path))["v"].to_pylist() == values
    assert not MARK.search(ipc_bytes(tamis.scan(tmp_path, "v IS NULL")))
    assert not MARK.search(ipc_bytes(tamis.scan(tmp_path, offset=1, limit=2)))
