/* Decodes a vector column to a tamis.Matrix, which NumPy reads through the buffer protocol or
 * DLPack. */
#include "binding.h"

#include <stdlib.h>

struct matrix {
    PyObject_HEAD tamis_matrix *handle;
    tamis_element element;
    PyObject *arrays; /* the input arrays, if the matrix shares their memory */
    Py_buffer out;    /* the caller's buffer, if the matrix was written there */
    Py_ssize_t shape[2], strides[2];
};

static const char *format_of(tamis_element element)
{
    return element == TAMIS_ELEMENT_FLOAT64 ? "d" : "f";
}

static bool use_buffer(struct matrix *self, PyObject *out, tamis_vector_options *options)
{
    if (PyObject_GetBuffer(out, &self->out, PyBUF_WRITABLE | PyBUF_FORMAT | PyBUF_C_CONTIGUOUS))
        return false;

    const char *format = self->out.format + strspn(self->out.format, "@=<");

    if (strcmp(format, format_of(self->element)) != 0)
        return fail_with(EINVAL, "`out` does not hold %s, which is the dtype",
                         element_name(self->element));
    options->buffer = self->out.buf;
    options->buffer_size = (size_t)self->out.len;
    /* A flat buffer takes rows of any width. */
    options->dimension = self->out.ndim > 1 ? self->out.shape[self->out.ndim - 1] : 0;
    return true;
}

/* Borrows the structs, for as long as the tuple lives. */
static struct ArrowArray *list_arrays(PyObject *tuple, int64_t *rows)
{
    struct ArrowArray *arrays = PyMem_Calloc((size_t)PyTuple_Size(tuple) + 1, sizeof *arrays);

    *rows = 0;
    for (Py_ssize_t i = 0; arrays && i < PyTuple_Size(tuple); i++) {
        PyObject *item = PyTuple_GetItem(tuple, i);

        if (Py_IS_TYPE(item, array_type))
            arrays[i] = *((struct array *)item)->arrow;
        *rows += arrays[i].length;
    }
    return arrays ? arrays : (void *)PyErr_NoMemory();
}

static bool decode(struct matrix *self, const struct schema *schema, PyObject *tuple,
                   PyObject *selection, tamis_vector_options *options)
{
    const size_t n_arrays = (size_t)PyTuple_Size(tuple);
    int64_t rows;
    struct ArrowArray *arrays = list_arrays(tuple, &rows);
    PyObject *bitmap = NULL;
    tamis_error error;

    if (arrays && (selection == Py_None || (bitmap = selection_bitmap(selection, rows)))) {
        options->selection = bitmap ? (const uint8_t *)PyBytes_AsString(bitmap) : NULL;

        PyThreadState *thread = PyEval_SaveThread();
        const int status =
            tamis_vector_decode(&schema->arrow, arrays, n_arrays, options, &self->handle, &error);

        PyEval_RestoreThread(thread);
        succeeded(status, &error);
    }
    Py_XDECREF(bitmap);
    PyMem_Free(arrays);
    if (!self->handle)
        return false;

    self->arrays = self->handle->is_borrowed ? Py_NewRef(tuple) : NULL;
    self->shape[0] = self->handle->rows;
    self->shape[1] = self->handle->dimension;
    self->strides[1] = self->element == TAMIS_ELEMENT_FLOAT64 ? 8 : 4;
    self->strides[0] = self->strides[1] * self->shape[1];
    return true;
}

static int to_fill(PyObject *object, void *out)
{
    tamis_vector_options *options = out;

    options->fill_nulls = object != Py_None;
    options->fill = options->fill_nulls ? PyFloat_AsDouble(object) : 0;
    return !PyErr_Occurred();
}

PyObject *decode_vectors(PyObject *module, PyObject *args)
{
    tamis_vector_options options = {.size = sizeof options};
    struct schema *schema;
    struct matrix *self;
    PyObject *tuple, *out, *selection;

    if (!PyArg_ParseTuple(args, "O!O!O&OOO&O&O&", schema_type, &schema, &PyTuple_Type, &tuple,
                          to_element, &options.element, &out, &selection, to_text, &options.column,
                          to_text, &options.descriptor, to_fill, &options) ||
        !(self = new_object(matrix_type)))
        return NULL;
    self->element = options.element;
    if ((out != Py_None && !use_buffer(self, out, &options)) ||
        !decode(self, schema, tuple, selection, &options))
        Py_CLEAR(self);
    return (PyObject *)self;
}

static void destroy(struct matrix *self)
{
    tamis_free(self->handle);
    Py_XDECREF(self->arrays);
    PyBuffer_Release(&self->out);
    free_object(self);
}

static int get_buffer(struct matrix *self, Py_buffer *view, int flags)
{
    const bool wants_columns = (flags & PyBUF_F_CONTIGUOUS) == PyBUF_F_CONTIGUOUS;

    if (wants_columns && self->shape[0] > 1 && self->shape[1] > 1) {
        PyErr_SetString(PyExc_BufferError, "the matrix is stored row after row");
        view->obj = NULL;
        return -1;
    }
    if (PyBuffer_FillInfo(view, (PyObject *)self, (void *)self->handle->values,
                          self->shape[0] * self->strides[0], self->handle->is_borrowed, flags))
        return -1;
    if ((flags & PyBUF_ND) && (flags & PyBUF_FORMAT)) {
        view->format = (char *)format_of(self->element);
        view->itemsize = self->strides[1];
        view->ndim = 2;
        view->shape = self->shape;
        view->strides = view->strides ? self->strides : NULL;
    }
    return 0;
}

static PyObject *copy_bitmap(const uint8_t *bitmap, int64_t length)
{
    const size_t size = ((size_t)length + 7) / 8;
    struct ArrowArray arrow;

    if (!bitmap)
        Py_RETURN_NONE;

    struct schema *type = plain_schema("b");
    struct flat *flat = type ? malloc(sizeof *flat + size) : NULL;
    PyObject *array = NULL;

    if (flat) {
        memcpy(flat->values, bitmap, size);
        make_flat(flat, length, &arrow);
        array = new_array(type, &arrow);
    }
    Py_XDECREF((PyObject *)type);
    return array ? array : PyErr_NoMemory();
}

static PyObject *get_validity(struct matrix *self, void *unused)
{
    return copy_bitmap(self->handle->validity, self->shape[0]);
}

static PyObject *get_element_validity(struct matrix *self, void *unused)
{
    return copy_bitmap(self->handle->element_validity, self->shape[0] * self->shape[1]);
}

static PyObject *get_shape(struct matrix *self, void *unused)
{
    return Py_BuildValue("nn", self->shape[0], self->shape[1]);
}

static Py_ssize_t length(struct matrix *self)
{
    return self->shape[0];
}

static PyObject *describe(struct matrix *self)
{
    return PyUnicode_FromFormat("<tamis.Matrix of %zd by %zd>", self->shape[0], self->shape[1]);
}

static PyGetSetDef properties[] = {
    {.name = "shape", .get = (getter)get_shape, .doc = "The number of rows, and the dimension."},
    {.name = "validity",
     .get = (getter)get_validity,
     .doc = "An Arrow boolean for each row, false if it was null. None if no row was."},
    {.name = "element_validity",
     .get = (getter)get_element_validity,
     .doc = "Like `validity`, for each element of the rows that were not null, in order."},
    {0},
};

static PyMethodDef methods[] = {
    METHOD("__dlpack__", export_dlpack, WITH_KEYWORDS,
           "__dlpack__($self, /, *, stream=None, max_version=None, dl_device=None, copy=None)\n"
           "--\n\nExports the matrix, as for numpy.from_dlpack() or torch.from_dlpack()."),
    METHOD("__dlpack_device__", dlpack_device, METH_NOARGS,
           "__dlpack_device__($self, /)\n--\n\nReturns DLPack's name for the CPU."),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Decoded vectors, for numpy.asarray(). Read-only if it shares Arrow's memory."},
    {Py_tp_getset, properties},
    {Py_tp_methods, methods},
    SLOT(Py_bf_getbuffer, get_buffer),
    SLOT(Py_mp_length, length),
    SLOT(Py_tp_dealloc, destroy),
    SLOT(Py_tp_repr, describe),
    {0},
};

PyType_Spec matrix_spec = {"tamis.Matrix", sizeof(struct matrix), 0, NO_CONSTRUCTOR, slots};
