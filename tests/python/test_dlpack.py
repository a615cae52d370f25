"""A decoded matrix through DLPack, with NumPy as the consumer."""

import gc
import sys

import numpy as np
import pyarrow as pa
import pytest
import tamis

VALUES = np.arange(12, dtype="float32").reshape(4, 3)


def column():
    return pa.FixedSizeListArray.from_arrays(pa.array(VALUES.ravel().tolist(), pa.float32()), 3)


class Legacy:
    """Has NumPy ask in the way of DLPack before 1.0."""

    def __init__(self, matrix):
        self.matrix = matrix

    def __dlpack__(self, stream=None):
        return self.matrix.__dlpack__(stream=stream)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("wrap", [lambda matrix: matrix, Legacy])
@pytest.mark.parametrize("rows", [0, 1, 4])
def test_the_tensor_outlives_the_matrix(dtype, wrap, rows):
    tensor = np.from_dlpack(wrap(tamis.decode_vectors(column().slice(4 - rows), dtype)))
    gc.collect()
    np.testing.assert_array_equal(tensor, VALUES[4 - rows :].astype(dtype), strict=True)


def test_memory_is_shared_unless_a_copy_is_asked_for():
    matrix = tamis.decode_vectors(column(), "float64")
    assert matrix.__dlpack_device__() == VALUES.__dlpack_device__()
    np.from_dlpack(matrix, device="cpu", copy=False)[0, 0] = 7
    np.from_dlpack(matrix, copy=True)[0, 1] = 7
    assert np.asarray(matrix)[0].tolist() == [7, 1, 2]
    assert np.shares_memory(np.from_dlpack(Legacy(matrix)), matrix)


def test_arrows_memory_cannot_be_written():
    vectors = column()
    matrix, stored = tamis.decode_vectors(vectors), vectors.values.to_numpy()
    tensor = np.from_dlpack(matrix)
    assert np.shares_memory(tensor, stored)
    assert not tensor.flags.writeable
    assert not np.shares_memory(np.from_dlpack(Legacy(matrix)), stored)
    with pytest.raises(BufferError, match="read-only"):
        matrix.__dlpack__(copy=False)


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_the_matrix_is_let_go(version):
    matrix = tamis.decode_vectors(column(), "float64")
    before = sys.getrefcount(matrix)
    unused, tensor = matrix.__dlpack__(max_version=version), np.from_dlpack(matrix)
    assert sys.getrefcount(matrix) == before + 2
    del unused, tensor
    assert sys.getrefcount(matrix) == before


@pytest.mark.parametrize("options", [{"dl_device": (2, 0)}, {"stream": 1}])
def test_other_devices_are_refused(options):
    with pytest.raises(BufferError, match="CPU"):
        tamis.decode_vectors(column()).__dlpack__(**options)
