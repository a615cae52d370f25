"""Vectors in schemas, and their way through Lance and Parquet files."""

import errno

import lance
import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import tamis
from helpers import read
from lance.file import LanceFileReader

FOOTER = b"hoodie.vector.columns"
FLOATS, DOUBLES = pa.list_(pa.float32()), pa.list_(pa.float64())


@pytest.mark.parametrize(
    ("text", "dimension", "element", "canonical"),
    [
        ("VECTOR(96)", 96, "float32", "VECTOR(96)"),
        ("vector(96,float)", 96, "float32", "VECTOR(96)"),
        (" Vector ( 8 , Double )", 8, "float64", "VECTOR(8, DOUBLE)"),
        ("VECTOR(+16,INT8,fixed_bytes)", 16, "int8", "VECTOR(16, INT8)"),
        ("VECTOR(4,)", 4, "float32", "VECTOR(4)"),
        ("VECTOR(1048576)", 1048576, "float32", "VECTOR(1048576)"),
    ],
)
def test_descriptors(text, dimension, element, canonical):
    assert tamis.VectorType.parse(text) == (dimension, element)
    assert str(tamis.VectorType(dimension, element)) == canonical


@pytest.mark.parametrize(
    "text",
    [
        *["", "VECTOR", "VECTOR()", "VECTOR(0)", "VECTOR(-4)", "VECTOR(4.0)", "VECTOR(4 4)"],
        *["VECTOR(1048577)", "VECTOR(4, HALF)", "VECTOR(4, FLOATS)", "VECTOR(4, FIXED_BYTES)"],
        *["VECTOR(4, FLOAT, LIST)", "VECTOR(4, FLOAT, FIXED_BYTES, X)", "VECTOR(4)x", "ARRAY(4)"],
    ],
)
def test_malformed_descriptors(text):
    with pytest.raises(tamis.Error):
        tamis.VectorType.parse(text)


def vector(name, kind, descriptor, nullable=True):
    return pa.field(name, kind, nullable, {"hudi_type": descriptor, "comment": name})


def any_bits(rows, dimension, dtype):
    """Floats of every kind: NaNs with payloads, denormals and both zeros among them."""
    size = (rows * dimension + 2) * np.dtype(dtype).itemsize
    values = np.frombuffer(np.random.default_rng(dimension).bytes(size), dtype).copy()
    values[4:8] = [-0.0, np.inf, np.finfo(dtype).smallest_subnormal, -np.nan]
    return pa.array(values)[2:]


def lists(rows, dimension, dtype, nulls=None):
    offsets = pa.array(range(0, (rows + 1) * dimension, dimension), pa.int32())
    return pa.ListArray.from_arrays(offsets, any_bits(rows, dimension, dtype), mask=nulls)


@pytest.fixture
def table():
    """As an engine has it: plain lists with descriptors, sliced, with an offset in the items."""
    rows = 300
    every = lambda step: pa.array(np.arange(rows) % step == 1)  # noqa: E731
    inner = vector("inner", FLOATS, "VECTOR(2)")
    fields = [
        pa.field("k", pa.int32()),
        vector("image", FLOATS, "VECTOR(96)", nullable=False),
        vector("text", DOUBLES, "VECTOR(8, DOUBLE)"),
        pa.field("plain", FLOATS),
        vector("maybe", FLOATS, "VECTOR(3)"),
        pa.field("box", pa.struct([inner])),
    ]
    columns = [
        pa.array(range(rows), pa.int32()),
        lists(rows, 96, "float32"),
        lists(rows, 8, "float64"),
        pa.array([[0.5] * (row % 3) for row in range(rows)], FLOATS),
        lists(rows, 3, "float32", every(4)),
        pa.StructArray.from_arrays(
            [lists(rows, 2, "float32", every(7))], fields=[inner], mask=every(5)
        ),
    ]
    return pa.table(columns, schema=pa.schema(fields, {"owner": "test"}))[5:]


def bits(column):
    """Each vector's bytes, or None."""
    return [row.values.to_numpy().tobytes() if row.is_valid else None for row in column]


def write_lance(table, path):
    schema = tamis.prepare_vectors(table.schema, "lance")
    lance.write_dataset(pa.table(tamis.convert_vectors(table, schema)), path, max_rows_per_file=200)
    for file in path.glob("data/*.lance"):
        written = LanceFileReader(str(file)).metadata().schema
        assert written.field("image").type == pa.list_(pa.float32(), 96)
        assert written.field("text").type == pa.list_(pa.float64(), 8)
    return lance.dataset(path)


def write_parquet(table, path):
    """Only the footer says what the columns are, as in Hudi's files."""
    stored = pa.table(tamis.convert_vectors(table, tamis.prepare_vectors(table.schema, "parquet")))
    pq.write_table(stored, path)
    column = pq.read_metadata(path).schema.column(2)
    assert (column.physical_type, column.length) == ("FIXED_LEN_BYTE_ARRAY", 64)
    assert pq.read_table(path)["text"].to_pylist() == bits(table["text"])
    return ds.dataset(path)


@pytest.mark.parametrize("write", [write_lance, write_parquet])
def test_round_trip(table, write, tmp_path, tier):
    dataset = write(table, tmp_path / "data")
    assert (
        dataset.schema.metadata[FOOTER]
        == b"image:VECTOR(96),text:VECTOR(8, DOUBLE),maybe:VECTOR(3)"
    )

    back = read(tamis.scan(dataset, vectors="stored"))
    assert back.schema.metadata[b"owner"] == b"test"
    assert back.select(["k", "plain"]).to_pylist() == table.select(["k", "plain"]).to_pylist()
    for path in ["image", "text", "maybe", "box.inner"]:
        before, after = table.flatten(), back.flatten()
        assert bits(after[path]) == bits(before[path])
        assert pa.types.is_fixed_size_list(after[path].type)
        assert before.field(path).metadata.items() <= after.field(path).metadata.items()
    assert back["box"].is_null() == table["box"].is_null()
    assert not back.field("image").nullable

    alone = read(tamis.scan(dataset, "k >= 100 AND k <> 150", ["maybe"], vectors="stored"))
    assert bits(alone["maybe"]) == bits(table["maybe"][95:145]) + bits(table["maybe"][146:])
    assert alone.schema.metadata[FOOTER] == b"maybe:VECTOR(3)"


def test_a_file_with_only_a_footer(tmp_path):
    """How Hudi's Parquet files arrive."""
    values = np.arange(-4, 4, dtype="int8")
    columns = {
        "q": pa.array([values.tobytes(), None], pa.binary(8)),
        "f": pa.array([values.astype("<f4")[:2].tobytes()] * 2, pa.binary(8)),
        "id": pa.array([bytes(8)] * 2, pa.binary(8)),
    }
    footer = "junk, q :VECTOR(8, INT8),gone:VECTOR(9),:VECTOR(1),f:VECTOR(2)"
    with pq.ParquetWriter(
        tmp_path / "hudi", pa.table(columns).schema, store_schema=False
    ) as writer:
        writer.write_table(pa.table(columns))
        writer.add_key_value_metadata({FOOTER: footer})
    stored = pq.read_table(tmp_path / "hudi")

    restored = pa.schema(tamis.restore_vectors(stored.schema))
    assert restored == stored.schema
    assert [field.metadata for field in restored] == [
        {b"hudi_type": b"VECTOR(8, INT8)"},
        {b"hudi_type": b"VECTOR(2)"},
        None,
    ]
    assert np.asarray(tamis.decode_vectors(stored, column="f")).tolist() == [[-4, -3]] * 2
    for source in tmp_path / "hudi", tmp_path / "hu*":
        native = read(tamis.scan(source, columns=["q", "f"], vectors="float32"))
        assert native.to_pydict() == {"q": [values.tolist(), None], "f": [[-4, -3]] * 2}

    doubles = read(tamis.scan(stored, vectors="float64"))
    assert doubles.to_pydict() == {
        "q": [values.tolist(), None],
        "f": [[-4, -3]] * 2,
        "id": [bytes(8)] * 2,
    }
    assert doubles.field("q").type == pa.list_(pa.float64(), 8)
    assert doubles.field("q").metadata == {b"hudi_type": b"VECTOR(8, DOUBLE)"}
    assert doubles.schema.metadata[FOOTER] == b"q:VECTOR(8, DOUBLE),f:VECTOR(2, DOUBLE)"


def test_the_arrow_type_and_sparks_key_each_make_a_vector():
    schema = pa.schema(
        [
            pa.field("a", pa.list_(pa.float64(), 2)),
            pa.field("b", FLOATS, metadata={"arrow.fixed-size-list.size": "7"}),
            pa.field("ints", pa.list_(pa.int32(), 2)),
            pa.field("blob", pa.binary(4), metadata={"hudi_type": "BLOB"}),
        ]
    )
    prepared = pa.schema(tamis.prepare_vectors(schema, "lance"))
    assert prepared.metadata == {FOOTER: b"a:VECTOR(2, DOUBLE),b:VECTOR(7)"}
    assert prepared.field("a").metadata[b"arrow.fixed-size-list.size"] == b"2"
    assert prepared.field("b").type == pa.list_(pa.float32(), 7)
    assert pa.schema(list(prepared)[2:]).equals(pa.schema(list(schema)[2:]), check_metadata=True)

    assert pa.schema(tamis.restore_vectors(schema)).field("a").metadata == {
        b"hudi_type": b"VECTOR(2, DOUBLE)"
    }
    named_otherwise = schema.with_metadata({FOOTER: "b:VECTOR(7)"})
    assert pa.schema(tamis.restore_vectors(named_otherwise)).field("a").metadata is None
    assert pa.schema(tamis.prepare_vectors(schema.remove(0).remove(0), "parquet")).metadata is None


@pytest.mark.parametrize(
    ("field", "target", "number", "message"),
    [
        (vector("v", pa.list_(pa.int8()), "VECTOR(4, INT8)"), "lance", errno.ENOTSUP, "are int8"),
        (pa.field("v", pa.list_(pa.float16(), 4)), "lance", errno.ENOTSUP, "are float16"),
        (pa.field("v", pa.list_(pa.float16(), 4)), "parquet", errno.ENOTSUP, "float16"),
        (pa.field("v:w", pa.list_(pa.float32(), 4)), "parquet", errno.ENOTSUP, "colon"),
        (
            vector("v", pa.list_(pa.float32(), 4), "VECTOR(5)"),
            "lance",
            errno.EINVAL,
            "dimension is 4",
        ),
        (
            pa.field("v", FLOATS, metadata={"arrow.fixed-size-list.size": "x"}),
            "lance",
            errno.EINVAL,
            "'x'",
        ),
    ],
)
def test_what_cannot_be_written_fails_before_any_row(field, target, number, message):
    with pytest.raises(tamis.Error, match=f"^column '{field.name}': .*{message}") as caught:
        tamis.prepare_vectors(pa.schema([field]), target)
    assert caught.value.errno == number


def test_the_way_back():
    plain = pa.array([[9, 9], [1, 2], None, [3, 4]], FLOATS)[1:]
    fixed = pa.array(tamis.convert_vectors(plain, pa.list_(pa.float32(), 2)))
    assert fixed == pa.array([[1, 2], None, [3, 4]], pa.list_(pa.float32(), 2))
    for array in plain, fixed:
        assert pa.array(tamis.convert_vectors(array, pa.binary(8))).to_pylist() == bits(plain)
    halves = pa.array(np.array([1.5, 2.5], "float16"))
    chunks = pa.chunked_array([pa.ListArray.from_arrays([0, 2], halves)] * 2)
    for kind in pa.float16(), pa.float64():
        converted = pa.chunked_array(tamis.convert_vectors(chunks, pa.list_(kind, 2)))
        assert converted.to_pylist() == [[1.5, 2.5]] * 2


def test_a_conversion_shares_what_it_can():
    plain = pa.array([[1, 2], [3, 4]], FLOATS)
    converted = pa.array(tamis.convert_vectors(plain, pa.binary(8)))
    assert converted.buffers()[1].address == plain.values.buffers()[1].address


@pytest.mark.parametrize(
    ("rows", "kind", "message"),
    [
        ([[1, 2], [3]], pa.list_(pa.float32(), 2), "row 1: the vector has 1 elements, not 2"),
        ([[1, 2], [3, None]], pa.binary(8), "row 1: binary cannot hold a null element"),
        ([[1, 2]], pa.binary(7), "no whole number of elements"),
        ([[1, 2]], pa.list_(pa.int8(), 2), "but not int8"),
        ([[1, 2]], pa.string(), "cannot become string"),
    ],
)
def test_bad_conversions(rows, kind, message):
    with pytest.raises(tamis.Error, match=message):
        tamis.convert_vectors(pa.array(rows, FLOATS), kind)


def test_a_conversion_does_not_rename_columns():
    batch = pa.record_batch({"a": [1], "b": [2]})
    with pytest.raises(tamis.Error, match="column 'a': the new schema has 'b'"):
        tamis.convert_vectors(batch, batch.select(["b", "a"]).schema)


def test_a_conversion_ignores_what_a_map_calls_its_entries():
    kind = pa.map_(pa.field("keys", pa.string(), False), pa.field("values", pa.int8()))
    batch = pa.record_batch({"m": pa.array([[("oak", 1)]], kind)})
    usual = pa.schema([("m", pa.map_(pa.string(), pa.int8()))])
    assert read(tamis.convert_vectors(batch, usual)).to_pylist() == batch.to_pylist()


def test_a_scan_converts_vectors_inside_lists():
    item = vector("item", DOUBLES, "VECTOR(2, DOUBLE)")
    rows = [[[0, 0]], [[1, 2], None, [3, None]], None, [[5, 6]], [[7, 8], [9]]]
    table = pa.table({"k": range(5), "many": pa.array(rows, pa.list_(item))})
    for where, kept in [("k > 0", rows[1:4]), ("k <> 2", [*rows[:2], rows[3]]), (None, rows[:4])]:
        found = read(tamis.scan(table[:4], where, ["many"], vectors="float32"))["many"]
        assert (found.type, found.to_pylist()) == (pa.list_(pa.list_(pa.float32(), 2)), kept)
    with pytest.raises(tamis.Error, match=r"^fragment 0: column 'many\.item', row 4: .* not 2"):
        list(tamis.scan(table, "k IN (1, 4)", vectors="float32"))


@pytest.mark.parametrize("kind", ["fixed", "list", "view", "map", "struct of list"])
@pytest.mark.parametrize("where", [None, "id <> 2"])
def test_what_lies_under_a_null_list_is_no_vector(kind, where):
    item = pa.field("v", pa.list_(pa.float32()), metadata={"hudi_type": "VECTOR(2)"})
    items = pa.array([[1, 2], [], [3, 4], [9, None, 9], [5, 6]], item.type)
    offsets, nulls = pa.array(range(6), pa.int32()), pa.array([False, True, False, True, False])
    if kind == "fixed":
        column = pa.FixedSizeListArray.from_arrays(items, type=pa.list_(item, 1), mask=nulls)
    elif kind == "list":
        column = pa.ListArray.from_arrays(offsets, items, pa.list_(item), mask=nulls)
    elif kind == "view":
        column = pa.ListViewArray.from_arrays(
            offsets[:5], [1] * 5, items, pa.list_view(item), mask=nulls
        )
    elif kind == "map":
        keys = pa.array(range(5))
        column = pa.MapArray.from_arrays(offsets, keys, items, pa.map_(keys.type, item), mask=nulls)
    else:
        lists = pa.ListArray.from_arrays(offsets, items, pa.list_(item))
        column = pa.StructArray.from_arrays([lists], ["l"], mask=nulls)
    batch = pa.record_batch({"id": range(5), "c": column})[1:]

    found = read(tamis.scan(batch, where, vectors="float64"))
    assert "double>[2]" in str(found["c"].type)
    assert found.to_pylist() == [row for row in batch.to_pylist() if not where or row["id"] != 2]
