/* Exports a matrix through DLPack, by which PyTorch, JAX and NumPy share tensors. The structs have
 * the layout of DLPack 1.0. */
#include "binding.h"

#include <stdlib.h>

enum { CPU_DEVICE = 1, FLOAT_CODE = 2 };
enum { READ_ONLY_FLAG = 1, COPIED_FLAG = 2 };

/* A consumer renames the capsule when it takes the tensor. */
#define LEGACY_NAME    "dltensor"
#define VERSIONED_NAME "dltensor_versioned"

struct tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t n_dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct legacy_tensor {
    struct tensor tensor;
    void *context;
    void (*deleter)(struct legacy_tensor *self);
};

struct versioned_tensor {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct versioned_tensor *self);
    uint64_t flags;
    struct tensor tensor;
};

struct export
{
    struct legacy_tensor legacy;
    struct versioned_tensor versioned;
    int64_t shape[2], strides[2];
    PyObject *owner; /* of the values, or NULL if they are in `copy` */
    _Alignas(16) uint8_t copy[];
};

/* A consumer may get here on any thread, and after Python has ended. */
static void free_export(struct export *export)
{
    if (export->owner && Py_IsInitialized()) {
        const PyGILState_STATE state = PyGILState_Ensure();

        Py_DECREF(export->owner);
        PyGILState_Release(state);
    }
    free(export);
}

static void delete_legacy(struct legacy_tensor *self)
{
    free_export(self->context);
}

static void delete_versioned(struct versioned_tensor *self)
{
    free_export(self->context);
}

static void destroy_capsule(PyObject *capsule)
{
    if (PyCapsule_IsValid(capsule, LEGACY_NAME))
        delete_legacy(PyCapsule_GetPointer(capsule, LEGACY_NAME));
    else if (PyCapsule_IsValid(capsule, VERSIONED_NAME))
        delete_versioned(PyCapsule_GetPointer(capsule, VERSIONED_NAME));
}

static PyObject *new_capsule(const Py_buffer *view, bool is_versioned, bool copies)
{
    struct export *export = malloc(sizeof *export + (copies ? (size_t)view->len : 0));

    if (!export)
        return PyErr_NoMemory();

    const struct tensor tensor = {.data = copies ? export->copy : view->buf,
                                  .device_type = CPU_DEVICE,
                                  .n_dimensions = 2,
                                  .code = FLOAT_CODE,
                                  .bits = (uint8_t)(8 * view->itemsize),
                                  .lanes = 1,
                                  .shape = export->shape,
                                  .strides = export->strides};
    const uint64_t flags = copies ? COPIED_FLAG : view->readonly ? READ_ONLY_FLAG : 0;

    *export = (struct export){.legacy = {tensor, export, delete_legacy},
                              .versioned = {1, 0, export, delete_versioned, flags, tensor},
                              .shape = {view->shape[0], view->shape[1]},
                              .strides = {view->shape[1], 1},
                              .owner = copies ? NULL : Py_NewRef(view->obj)};
    if (copies && view->len)
        memcpy(export->copy, view->buf, (size_t)view->len);

    PyObject *capsule = is_versioned
                            ? PyCapsule_New(&export->versioned, VERSIONED_NAME, destroy_capsule)
                            : PyCapsule_New(&export->legacy, LEGACY_NAME, destroy_capsule);

    if (!capsule)
        free_export(export);
    return capsule;
}

/* Reads a tuple of two integers. None leaves the default. */
static int to_pair(PyObject *object, void *out)
{
    int *pair = out;

    if (object == Py_None)
        return true;
    if (PyTuple_Check(object))
        return PyArg_ParseTuple(object, "ii:__dlpack__", pair, pair + 1);
    PyErr_SetString(PyExc_TypeError, "max_version and dl_device are tuples of two integers");
    return false;
}

PyObject *export_dlpack(PyObject *matrix, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    PyObject *stream = Py_None, *copy = Py_None, *capsule = NULL;
    int version[2] = {0}, device[2] = {CPU_DEVICE, 0}, must_copy;
    Py_buffer view;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OO&O&O:__dlpack__", names, &stream, to_pair,
                                     version, to_pair, device, &copy) ||
        (must_copy = PyObject_IsTrue(copy)) < 0)
        return NULL;
    if (stream != Py_None || device[0] != CPU_DEVICE || device[1])
        return PyErr_Format(PyExc_BufferError, "the matrix is on the CPU, which has no streams");
    if (PyObject_GetBuffer(matrix, &view, PyBUF_RECORDS_RO))
        return NULL;

    const bool is_versioned = version[0] >= 1;
    /* The consumer would be free to write into Arrow's memory. */
    const bool cannot_share = view.readonly && !is_versioned;

    if (cannot_share && !must_copy && copy != Py_None)
        PyErr_SetString(
            PyExc_BufferError,
            "the matrix is read-only, which DLPack before 1.0 cannot say: allow a copy");
    else
        capsule = new_capsule(&view, is_versioned, must_copy || cannot_share);
    PyBuffer_Release(&view);
    return capsule;
}

PyObject *dlpack_device(PyObject *matrix, PyObject *unused)
{
    return Py_BuildValue("ii", CPU_DEVICE, 0);
}
