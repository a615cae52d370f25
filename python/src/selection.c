/* Converts a boolean for each row between Arrow arrays, NumPy's bytes and a bitmap. */
#include "binding.h"

static bool bit_at(const void *bits, int64_t i)
{
    return ((const uint8_t *)bits)[i / 8] >> (i % 8) & 1;
}

/* A null selects nothing. */
static void append_bits(uint8_t *bitmap, int64_t at, const struct ArrowArray *array)
{
    const void *validity = array->null_count ? array->buffers[0] : NULL;
    const bool is_aligned = !validity && at % 8 == 0 && array->offset % 8 == 0;
    const int64_t bytes = is_aligned ? array->length / 8 : 0;

    if (bytes)
        memcpy(bitmap + at / 8, (const uint8_t *)array->buffers[1] + array->offset / 8,
               (size_t)bytes);
    for (int64_t i = 8 * bytes; i < array->length; i++)
        bitmap[(at + i) / 8] |= (bit_at(array->buffers[1], array->offset + i) &&
                                 (!validity || bit_at(validity, array->offset + i)))
                                << (at + i) % 8;
}

static bool refuse_type(void)
{
    PyErr_SetString(PyExc_TypeError, "a selection has a boolean for each row");
    return false;
}

static bool check_length(int64_t length, int64_t rows)
{
    return length == rows ||
           fail_with(EINVAL, "the selection has %lld rows, but the column has %lld",
                     (long long)length, (long long)rows);
}

static bool from_arrays(uint8_t *bitmap, PyObject *tuple, int64_t rows)
{
    int64_t length = 0;

    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        const struct array *array = (struct array *)PyTuple_GetItem(tuple, i);

        if (!Py_IS_TYPE((PyObject *)array, array_type) ||
            strcmp(array->schema->arrow.format, "b") != 0)
            return refuse_type();
        if (length + array->arrow->length <= rows)
            append_bits(bitmap, length, array->arrow);
        length += array->arrow->length;
    }
    return check_length(length, rows);
}

static void pack_bools(uint8_t *bitmap, const Py_buffer *view)
{
    const uint8_t *bools = view->buf;
    const Py_ssize_t n = view->shape[0], stride = view->strides[0];
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    Py_ssize_t i = 0;

    /* The top bit of each byte that is not zero, gathered by a multiplication. */
    for (uint64_t word; stride == 1 && i + 8 <= n; i += 8) {
        memcpy(&word, bools + i, 8);
        word = (((word & low_bits) + low_bits) | word) & ~low_bits;
        bitmap[i / 8] = (uint8_t)(word * 0x0002040810204081 >> 56);
    }
    for (; i < n; i++)
        bitmap[i / 8] |= (bools[i * stride] != 0) << i % 8;
}

void unpack_bools(bool *bools, const struct ArrowArray *array)
{
    const uint8_t *bits = array->buffers[1];
    int64_t i = 0;

    /* Each byte of the word keeps one bit of a copy, which an addition carries to its top. */
    for (; array->offset % 8 == 0 && i + 8 <= array->length; i += 8) {
        uint64_t word = bits[(array->offset + i) / 8] * UINT64_C(0x0101010101010101);

        word = ((word & 0x8040201008040201) + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
        memcpy(bools + i, &word, 8);
    }
    for (; i < array->length; i++)
        bools[i] = bit_at(bits, array->offset + i);
}

static bool from_buffer(uint8_t *bitmap, PyObject *object, int64_t rows)
{
    Py_buffer view;

    if (!PyObject_CheckBuffer(object))
        return refuse_type();
    if (PyObject_GetBuffer(object, &view, PyBUF_RECORDS_RO))
        return false;

    const bool fits = view.ndim == 1 && !strcmp(view.format, "?")
                          ? check_length(view.shape[0], rows)
                          : refuse_type();

    if (fits)
        pack_bools(bitmap, &view);
    PyBuffer_Release(&view);
    return fits;
}

PyObject *selection_bitmap(PyObject *object, int64_t rows)
{
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, rows / 8 + 1);

    if (!bytes)
        return NULL;

    uint8_t *bitmap = memset(PyBytes_AsString(bytes), 0, (size_t)rows / 8 + 1);

    if (!(PyTuple_Check(object) ? from_arrays : from_buffer)(bitmap, object, rows))
        Py_CLEAR(bytes);
    return bytes;
}
