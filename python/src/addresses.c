/* Converts Arrow arrays of row addresses to the bytes of uint64 values. */
#include "binding.h"

static bool has_null(const struct ArrowArray *array, int64_t row)
{
    const uint8_t *validity = array->null_count ? array->buffers[0] : NULL;
    const int64_t slot = array->offset + row;

    return validity && !(validity[slot / 8] >> slot % 8 & 1);
}

/* `array` is the column, or a batch that has only that. */
static bool copy_addresses(const struct ArrowArray *array, bool is_signed, char *out)
{
    const struct ArrowArray *column = array->n_children ? array->children[0] : array;
    const int64_t first = array->n_children ? array->offset : 0;

    for (int64_t row = 0; row < array->length; row++) {
        int64_t value;

        if (has_null(array, row) || has_null(column, first + row))
            return fail(EINVAL, "a row address is null");
        memcpy(&value, (const char *)column->buffers[1] + 8 * (column->offset + first + row), 8);
        if (is_signed && value < 0)
            return fail_with(EINVAL, "no row has the address %lld", (long long)value);
        memcpy(out + 8 * row, &value, 8);
    }
    return true;
}

PyObject *pack_addresses(PyObject *module, PyObject *object)
{
    struct array *array = as_array(object);
    PyObject *bytes = NULL;

    if (!array)
        return NULL;

    const struct ArrowSchema *type = &array->schema->arrow;

    if (!strcmp(type->format, "+s") && type->n_children == 1)
        type = type->children[0];
    if (type->dictionary || (strcmp(type->format, "L") != 0 && strcmp(type->format, "l") != 0))
        PyErr_SetString(PyExc_TypeError, "Arrow row addresses are one column of uint64 or int64");
    else
        bytes = PyBytes_FromStringAndSize(NULL, 8 * array->arrow->length);
    if (bytes && !copy_addresses(array->arrow, *type->format == 'l', PyBytes_AsString(bytes)))
        Py_CLEAR(bytes);
    Py_DECREF((PyObject *)array);
    return bytes;
}
