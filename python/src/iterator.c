/* Wraps a Python iterator of batches as an ArrowArrayStream, which any thread may read. Unlike
 * pyarrow's wrapper, it keeps the errno of an exception, and lets Ctrl-C through. */
#include "binding.h"

#include <stdlib.h>

struct iteration {
    PyObject *schema, *iterator;
    tamis_error error;
};

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    struct iteration *it = stream->private_data;
    const PyGILState_STATE state = PyGILState_Ensure();
    const int status = import_schema(it->schema, out) ? 0 : take_exception(&it->error);

    PyGILState_Release(state);
    return status;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct iteration *it = stream->private_data;
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *batch = PyIter_Next(it->iterator);
    struct ArrowSchema schema;

    out->release = NULL;
    if (batch && import_array(batch, &schema, out))
        schema.release(&schema);

    const int status = PyErr_Occurred() ? take_exception(&it->error) : 0;

    Py_XDECREF(batch);
    PyGILState_Release(state);
    return status;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    return ((struct iteration *)stream->private_data)->error.message;
}

/* A consumer may let go of it after Python has ended. */
static void release(struct ArrowArrayStream *stream)
{
    struct iteration *it = stream->private_data;

    if (Py_IsInitialized()) {
        const PyGILState_STATE state = PyGILState_Ensure();

        Py_DECREF(it->iterator);
        Py_DECREF(it->schema);
        PyGILState_Release(state);
    }
    free(it);
    stream->release = NULL;
}

PyObject *stream_of_iterator(PyObject *module, PyObject *args)
{
    PyObject *schema, *batches, *iterator;

    if (!PyArg_ParseTuple(args, "OO", &schema, &batches) || !(iterator = PyObject_GetIter(batches)))
        return NULL;

    struct iteration *it = malloc(sizeof *it);

    if (!it) {
        Py_DECREF(iterator);
        return PyErr_NoMemory();
    }
    *it = (struct iteration){.schema = Py_NewRef(schema), .iterator = iterator};
    return new_stream(
        &(struct ArrowArrayStream){get_schema, get_next, get_last_error, release, it});
}
