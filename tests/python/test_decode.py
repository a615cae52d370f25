"""Vector columns as matrices, against NumPy."""

import errno
import gc

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
import tamis

ROWS, DIM = 150, 5
BFLOAT16 = pa.field("item", pa.binary(2), metadata={"ARROW:extension:name": "lance.bfloat16"})
HUDI_NAMES = {"float32": "FLOAT", "float64": "DOUBLE", "int8": "INT8"}


def numbers(element, rows=ROWS):
    """Arrow elements after three that are sliced off, and the same as a matrix."""
    values = np.random.default_rng(1).normal(0, 40, 3 + rows * DIM)
    if element != "bfloat16":
        values = values.astype(element)
        return pa.array(values)[3:], values[3:].reshape(rows, DIM)
    halves = (values.astype("float32").view("uint32") >> 16).astype("uint16")
    exact = (halves.astype("uint32") << 16).view("float32")
    items = pa.Array.from_buffers(pa.binary(2), len(halves), [None, pa.py_buffer(halves)])
    return items[3:], exact[3:].reshape(rows, DIM)


def stored(layout, element, nulls=None):
    """A batch with the vectors as its column `v`, and the matrix."""
    items, matrix = numbers(element)
    item = BFLOAT16 if element == "bfloat16" else pa.field("item", items.type)
    nulls = np.zeros(ROWS, bool) if nulls is None else nulls
    validity, metadata = pa.array(~nulls).buffers()[1], None
    if layout == "fixed":
        array = pa.Array.from_buffers(pa.list_(item, DIM), ROWS, [validity], children=[items])
    elif layout == "binary":
        if element not in HUDI_NAMES:
            pytest.skip("no descriptor names it")
        unaligned = pa.py_buffer(b"?" + matrix.tobytes())[1:]
        array = pa.Array.from_buffers(pa.binary(matrix[0].nbytes), ROWS, [validity, unaligned])
        metadata = {"hudi_type": f"VECTOR({DIM}, {HUDI_NAMES[element]})"}
    elif layout == "view":
        order = np.arange(ROWS, dtype="int32")[::-1]
        buffers = [validity, pa.py_buffer(order * DIM), pa.py_buffer(np.full(ROWS, DIM, "int32"))]
        array = pa.Array.from_buffers(pa.list_view(item), ROWS, buffers, children=[items])
        matrix = matrix[order]
    else:
        kind, width = {"list": (pa.list_, "int32"), "large": (pa.large_list, "int64")}[layout]
        offsets = np.cumsum([0, *np.where(nulls, 0, DIM)]).astype(width)
        array = pa.Array.from_buffers(
            kind(item), ROWS, [validity, pa.py_buffer(offsets)], children=[items]
        )
        matrix = matrix[np.minimum(offsets[:-1] // DIM, ROWS - 1)]
    schema = pa.schema([pa.field("v", array.type, metadata=metadata)])
    return pa.record_batch([array], schema=schema), matrix


each_layout = pytest.mark.parametrize("layout", ["fixed", "list", "large", "view", "binary"])
each_element = pytest.mark.parametrize(
    "element", ["float16", "bfloat16", "float32", "float64", "int8"]
)
SELECTIONS = [None, np.arange(ROWS) % 3 == 1, np.arange(ROWS) >= 70, np.zeros(ROWS, bool)]


def assert_same(matrix, expected):
    found = np.asarray(matrix)
    assert (found.dtype, found.shape, matrix.shape) == (
        expected.dtype,
        expected.shape,
        expected.shape,
    )
    assert found.tobytes() == expected.tobytes()


@each_layout
@each_element
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_every_form_gives_the_matrix(layout, element, dtype, tier):
    batch, matrix = stored(layout, element)
    for selection in SELECTIONS:
        kept = np.ones(ROWS, bool) if selection is None else selection
        for start in [0, 11]:
            chosen = None if selection is None else selection[start:]
            table = pa.Table.from_batches([batch[start:77], batch[77:77], batch[77:]])
            for data in batch[start:], table:
                decoded = tamis.decode_vectors(data, dtype, selection=chosen)
                assert_same(decoded, matrix[start:][kept[start:]].astype(dtype))
                assert decoded.validity is decoded.element_validity is None


@each_layout
@each_element
def test_null_vectors_fail_or_are_filled(layout, element):
    nulls = np.arange(ROWS) % 7 == 4
    batch, matrix = stored(layout, element, nulls)
    with pytest.raises(tamis.Error, match=r"^column 'v', row 2: the vector is null"):
        tamis.decode_vectors(batch[2:])
    assert_same(tamis.decode_vectors(batch, selection=~nulls), matrix[~nulls].astype("float32"))

    kept = SELECTIONS[1]
    table = pa.Table.from_batches([batch[:9], batch[9:]])
    decoded = tamis.decode_vectors(table, "float64", selection=kept, fill=-1.5)
    assert_same(decoded, np.where(nulls[:, None], -1.5, matrix.astype("float64"))[kept])
    assert pa.array(decoded.validity).to_pylist() == list(~nulls[kept])


@pytest.mark.parametrize("kind", [pa.list_(pa.float32()), pa.list_(pa.float32(), 2)])
def test_null_elements_fail_or_are_filled(kind):
    array = pa.array([[0, 0], [1, 2], None, [None, 4]], kind)[1:]
    with pytest.raises(tamis.Error, match=r"^row 2: the vector has a null element"):
        tamis.decode_vectors(array, selection=[True, False, True])
    decoded = tamis.decode_vectors(array, fill=9)
    assert np.asarray(decoded).tolist() == [[1, 2], [9, 9], [9, 4]]
    assert pa.array(decoded.validity).to_pylist() == [True, False, True]
    assert pa.array(decoded.element_validity).to_pylist() == [True] * 4 + [False, True]


def test_a_null_struct_makes_its_vector_null():
    inner = pa.array([[1.0, 2.0], [], [3.0, 4.0]])
    struct = pa.StructArray.from_arrays([inner], ["v"], mask=pa.array([False, True, False]))
    table = pa.table({"k": [1, 2, 3], "s": struct})
    assert np.asarray(tamis.decode_vectors(table[1:], column="s.v", fill=0)).tolist() == [
        [0, 0],
        [3, 4],
    ]
    with pytest.raises(tamis.Error, match=r"^column 's\.v', row 1: the vector is null"):
        tamis.decode_vectors(table, column="s.v")


@pytest.mark.parametrize("layout", ["fixed", "list"])
def test_no_copy_where_none_is_needed(layout):
    batch, matrix = stored(layout, "float32")
    found = np.asarray(tamis.decode_vectors(batch[10:], selection=SELECTIONS[2][10:]))
    assert np.shares_memory(found, batch["v"].values.to_numpy())
    assert not found.flags.writeable
    expected = matrix[70:].copy()
    del batch, matrix
    gc.collect()
    assert np.array_equal(found, expected)


def test_numpy_takes_the_result_without_a_copy():
    decoded = tamis.decode_vectors(stored("fixed", "float16")[0])
    np.asarray(decoded)[0, 0] = 123
    assert np.asarray(decoded)[0, 0] == 123


def test_a_callers_buffer():
    batch, matrix = stored("fixed", "float64")
    out = np.full((ROWS, DIM), 7, "float64")
    decoded = tamis.decode_vectors(batch, np.float64, out, selection=SELECTIONS[1])
    assert np.shares_memory(np.asarray(decoded), out)
    assert np.array_equal(out[:50], matrix[SELECTIONS[1]])
    assert (out[50:] == 7).all()

    for wrong, message in [
        (np.zeros((ROWS - 1, DIM), "float32"), "need 3000 bytes, but the buffer has 2980"),
        (np.zeros((ROWS, DIM + 1), "float32"), "its dimension is 5, not 6"),
        (np.zeros((ROWS, DIM), "float64"), "does not hold float32"),
    ]:
        with pytest.raises(tamis.Error, match=message):
            tamis.decode_vectors(batch, out=wrong)
        assert not wrong.any()


@pytest.mark.parametrize("kind", [pa.list_(pa.float32(), 4), pa.list_(pa.float32())])
def test_a_buffer_that_holds_the_column_is_refused(kind):
    memory = np.arange(96, dtype="float32")
    column = pa.FixedSizeListArray.from_arrays(pa.array(memory[:32]), 4).cast(kind)
    for out in [memory, memory[31:], memory.view("float64")]:
        with pytest.raises(tamis.Error, match="overwrite the vectors"):
            tamis.decode_vectors(column, out.dtype, out)
    assert memory.tolist() == list(range(96))
    tamis.decode_vectors(column, out=memory[32:])
    assert memory[:64].tolist() == list(range(32)) * 2


def test_every_kind_of_selection():
    batch, matrix = stored("fixed", "float32")
    kept = SELECTIONS[1]
    flags = pa.array([False] * 3 + [True if keep else None for keep in kept])[3:]
    numbers = pa.record_batch({"n": np.arange(ROWS) % 3})
    for selection in [
        flags,
        pa.chunked_array([flags[:13], flags[13:]]),
        tamis.Filter("n = 1", numbers.schema).mask(numbers),
        np.repeat(kept, 2)[::2],
        kept.tolist(),
        list(kept),
        flags.to_pylist(),
        pl.Series(kept),
    ]:
        assert_same(tamis.decode_vectors(batch, selection=selection), matrix[kept])
    for indices in [np.arange(ROWS), pa.array(range(ROWS)), [1] * ROWS, range(ROWS), "n = 1"]:
        with pytest.raises(TypeError, match="boolean"):
            tamis.decode_vectors(batch, selection=indices)
    for short in [kept[1:], flags[1:]]:
        with pytest.raises(tamis.Error, match="149 rows, but the column has 150"):
            tamis.decode_vectors(batch, selection=short)


def test_polars_columns():
    series = pl.Series([[1.0, 2.0], [3.0, 4.0]])
    for column in series, series.list.to_array(2):
        assert np.asarray(tamis.decode_vectors(column, pa.float32())).tolist() == [[1, 2], [3, 4]]


def test_no_rows():
    assert tamis.decode_vectors(pa.array([], pa.list_(pa.float32(), 3))).shape == (0, 3)
    assert np.asarray(tamis.decode_vectors(pa.chunked_array([], pa.list_(pa.int8())))).size == 0


def described(array, descriptor):
    schema = pa.schema([pa.field("v", array.type, metadata={"hudi_type": descriptor})])
    return pa.record_batch([array], schema=schema)


FLOATS = pa.list_(pa.float32())
BYTES = pa.array([bytes(12)], pa.binary(12))


@pytest.mark.parametrize(
    ("data", "number", "message"),
    [
        (
            pa.table({"v": [[1.0, 2.0], [3.0, 4.0], [5.0]]}),
            errno.EINVAL,
            ", row 2: .* 1 elements, not 2",
        ),
        (
            described(pa.array([[1.0]], FLOATS), "VECTOR(2)"),
            errno.EINVAL,
            ", row 0: .* 1 elements, not 2",
        ),
        (
            described(BYTES, "VECTOR(4)"),
            errno.EINVAL,
            r": its values have 12 bytes, but VECTOR\(4\) has 16",
        ),
        (
            described(BYTES, "VECTOR(3"),
            errno.EINVAL,
            r": the descriptor 'VECTOR\(3' is not of the form",
        ),
        (described(BYTES, "VECTOR(0)"), errno.EINVAL, ": .* dimension zero"),
        (described(BYTES, "VECTOR(4611686018427387907)"), errno.EOVERFLOW, ": .* limit of 1048576"),
        (
            described(pa.array([[1.0]]), "VECTOR(1)"),
            errno.EINVAL,
            ": its elements are float64, but",
        ),
        (
            described(pa.array(["x"]), "VECTOR(1)"),
            errno.EINVAL,
            ": it is string, which cannot hold",
        ),
        (pa.table({"v": pa.array([[]], FLOATS)}), errno.EINVAL, ", row 0: .* dimension zero"),
        (
            pa.table({"v": pa.array([[]], pa.list_(pa.float32(), 0))}),
            errno.EINVAL,
            ": .* dimension zero",
        ),
        (pa.table({"v": pa.array([None], FLOATS)}), errno.EINVAL, ": no row tells the dimension"),
        (pa.table({"v": BYTES}), errno.EINVAL, r": .* needs a descriptor, such as VECTOR\(3\)"),
        (pa.table({"v": [[1, 2]]}), errno.EINVAL, ": list<int64> is no vector"),
    ],
)
def test_bad_columns(data, number, message):
    with pytest.raises(tamis.Error, match="^column 'v'" + message) as caught:
        tamis.decode_vectors(data, fill=0)
    assert caught.value.errno == number


def test_an_unselected_row_may_have_any_length():
    array = pa.array([[9.0], [1.0, 2.0], [], [3.0, 4.0]])
    decoded = tamis.decode_vectors(array, selection=[False, True, False, True])
    assert np.asarray(decoded).tolist() == [[1, 2], [3, 4]]


def test_a_descriptor_can_be_given():
    assert tamis.decode_vectors(BYTES, descriptor="VECTOR(3)").shape == (1, 3)
    assert tamis.decode_vectors(BYTES, descriptor=tamis.VectorType(12, "int8")).shape == (1, 12)


@pytest.mark.parametrize("dtype", ["float16", "int32"])
def test_other_dtypes_are_refused(dtype):
    with pytest.raises(tamis.Error, match=dtype):
        tamis.decode_vectors(pa.array([[1.0]]), dtype)
