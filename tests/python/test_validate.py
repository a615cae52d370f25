"""The `validate` option refuses just the arrays that pyarrow's full validation refuses."""

import random

import numpy as np
import pyarrow as pa
import pytest
import tamis
from helpers import read
from random_tables import Table

WORDS = ["oak", None, "", "longer than twelve bytes", "elm", "another string that is long"]
LISTS = [[1], None, [], [2, 3], [4], [5, 6]]
TAGS = pa.array([0, 1, 1, 0, 1, 0], pa.int8())
SIX = pa.array(range(6))
ZEROS = pa.array([0] * 6, pa.int32())

# An array, the type of the integers in one of its buffers, and that buffer's place in buffers().
LAYOUTS = {
    "offsets": (lambda: pa.array(WORDS, pa.binary()), "i4", 1),
    "large offsets": (lambda: pa.array(WORDS, pa.large_binary()), "i8", 1),
    "views": (lambda: pa.array(WORDS, pa.binary_view()), "i4", 1),
    "list": (lambda: pa.array(LISTS), "i4", 1),
    "list view offsets": (lambda: pa.array(LISTS, pa.list_view(pa.int8())), "i4", 1),
    "list view sizes": (lambda: pa.array(LISTS, pa.large_list_view(pa.int8())), "i8", 2),
    "codes": (lambda: pa.array(WORDS).dictionary_encode(), "i4", 1),
    "sparse tags": (lambda: pa.UnionArray.from_sparse(TAGS.take(SIX), [SIX, SIX]), "i1", 1),
    "dense tags": (lambda: pa.UnionArray.from_dense(TAGS.take(SIX), ZEROS, [SIX, SIX]), "i1", 1),
    "run ends": (lambda: pa.RunEndEncodedArray.from_arrays([1, 3, 4, 6], SIX[:4]), "i8", 2),
    "in a struct": (lambda: pa.StructArray.from_arrays([pa.array(LISTS)], ["inner"]), "i4", 2),
}


def outcome(validate, failure):
    try:
        validate()
    except failure:
        return "refused"
    return "valid"


def ways_in(batch):
    stream = pa.RecordBatchReader.from_batches(batch.schema, [batch])
    yield lambda: tamis.Filter("TRUE", batch.schema, validate=True).apply(batch)
    yield lambda: tamis.scan(batch, validate=True).count()
    yield lambda: tamis.scan(stream, validate=True).count()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("skipped", [0, 2])
def test_agrees_with_pyarrow_on_each_changed_integer(layout, skipped):
    make, dtype, place = LAYOUTS[layout]
    array = make()
    batch = pa.record_batch({"c": array[skipped:]})
    integers = np.frombuffer(array.buffers()[place], dtype)
    # The last offset of strings is what tells the size of their data.
    last = 6 if layout in ("offsets", "large offsets") else None
    seen = set()
    for i, original in enumerate(integers[:last].copy()):
        for value in [-1, 0, 1, 3, 5, 100]:
            integers[i] = value
            expected = outcome(lambda: batch.validate(full=True), pa.ArrowException)
            for way in ways_in(batch):
                assert outcome(way, tamis.Error) == expected, f"integer {i} is {value}"
            seen.add(expected)
        integers[i] = original
    assert seen == {"valid", "refused"}


@pytest.mark.parametrize("stated", [0, 2])
def test_a_wrong_null_count_is_refused(stated):
    array = pa.array([1, None, 3])
    batch = pa.record_batch({"c": array})
    np.frombuffer(array.buffers()[0], "u1")[0] = 0b111 if stated == 0 else 0b001
    with pytest.raises(tamis.Error, match=f"'c': {stated} rows are null, but the null count is 1"):
        tamis.scan(batch, validate=True)


def test_the_error_names_the_batch_the_column_and_the_row():
    codes = pa.array([0, 0, 1, 7], pa.int8())
    tag = pa.DictionaryArray.from_arrays(codes, ["a", "b"], safe=False)
    batch = pa.record_batch({"m": pa.StructArray.from_arrays([tag[1:]], ["tag"])})
    with pytest.raises(tamis.Error, match="batch 0: 'm': 'tag': row 2 has the code 7"):
        tamis.scan(batch, validate=True)
    with pytest.raises(tamis.Error, match="'m': 'tag': row 2 has the code 7"):
        tamis.Filter("m.tag = 'a'", batch.schema, validate=True).mask(batch)


def test_sound_arrays_of_every_encoding_pass():
    for seed in range(60):
        batches = Table(random.Random(seed)).arrow
        rows = read(tamis.scan(batches, validate=True)).num_rows
        assert rows == sum(batch.num_rows for batch in batches)
