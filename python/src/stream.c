/* _core.Stream: an ArrowArrayStream that Python iterates over, or exports to another library. */
#include "binding.h"

#include <stdlib.h>

struct stream {
    PyObject_HEAD struct schema *schema;
    struct ArrowArrayStream arrow; /* released while a thread pulls it, and once handed on */
};

PyObject *new_stream(struct ArrowArrayStream *arrow)
{
    struct stream *self = new_object(stream_type);
    struct ArrowSchema schema;

    if (!self) {
        release_without_gil(arrow);
        return NULL;
    }
    self->arrow = *arrow;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = self->arrow.get_schema(&self->arrow, &schema);

    PyEval_RestoreThread(thread);
    self->schema = status ? fail_stream(&self->arrow, status) : new_schema(&schema);
    if (!self->schema)
        Py_CLEAR(self);
    return (PyObject *)self;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"data", NULL};
    struct ArrowArrayStream arrow;
    PyObject *object;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:Stream", names, &object) ||
        !import_stream(object, &arrow))
        return NULL;
    return new_stream(&arrow);
}

static void destroy(struct stream *self)
{
    if (self->arrow.release)
        release_without_gil(&self->arrow);
    Py_XDECREF((PyObject *)self->schema);
    free_object(self);
}

static bool take(struct stream *self, struct ArrowArrayStream *out)
{
    if (!self->arrow.release)
        return fail(EINVAL, "the stream has been handed on, or another thread is reading it");
    *out = self->arrow;
    self->arrow.release = NULL;
    return true;
}

static PyObject *next(struct stream *self)
{
    struct ArrowArrayStream arrow;
    struct ArrowArray batch = {0};

    if (!take(self, &arrow))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = arrow.get_next(&arrow, &batch);

    PyEval_RestoreThread(thread);
    self->arrow = arrow;
    if (status)
        return fail_stream(&self->arrow, status);
    return batch.release ? new_array(self->schema, &batch) : NULL;
}

/* The stream that is exported to another library. It forwards each call, and tells Python if Ctrl-C
 * stopped the scan. */

static int relay_schema(struct ArrowArrayStream *outer, struct ArrowSchema *out)
{
    struct ArrowArrayStream *inner = outer->private_data;

    return inner->get_schema(inner, out);
}

/* Some libraries pull a stream while they hold the GIL, which the threads of a storage need. */
static int next_without_gil(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    PyThreadState *thread = PyEval_SaveThread();
    const int status = stream->get_next(stream, out);

    PyEval_RestoreThread(thread);
    PyGILState_Release(state);
    return status;
}

static int relay_next(struct ArrowArrayStream *outer, struct ArrowArray *out)
{
    struct ArrowArrayStream *inner = outer->private_data;
    const int status = has_storages() && PyGILState_GetThisThreadState()
                           ? next_without_gil(inner, out)
                           : inner->get_next(inner, out);

    if (status)
        raise_signal_later();
    return status;
}

static const char *relay_error(struct ArrowArrayStream *outer)
{
    struct ArrowArrayStream *inner = outer->private_data;

    return inner->get_last_error(inner);
}

static void relay_release(struct ArrowArrayStream *outer)
{
    struct ArrowArrayStream *inner = outer->private_data;

    inner->release(inner);
    free(inner);
    outer->release = NULL;
}

void unwrap_stream(struct ArrowArrayStream *stream)
{
    if (stream->release != relay_release)
        return;

    struct ArrowArrayStream *inner = stream->private_data;

    *stream = *inner;
    free(inner);
}

static PyObject *arrow_c_stream(struct stream *self, PyObject *args, PyObject *keywords)
{
    if (!check_request(&self->schema->arrow, args, keywords))
        return NULL;

    struct ArrowArrayStream *inner = malloc(sizeof *inner);

    if (!inner)
        return PyErr_NoMemory();
    if (!take(self, inner)) {
        free(inner);
        return NULL;
    }
    return stream_capsule(
        &(struct ArrowArrayStream){relay_schema, relay_next, relay_error, relay_release, inner});
}

static PyObject *arrow_c_schema(struct stream *self, PyObject *unused)
{
    return export_schema(self->schema);
}

static PyObject *get_schema(struct stream *self, void *unused)
{
    return Py_NewRef((PyObject *)self->schema);
}

static PyObject *describe(struct stream *self)
{
    return PyUnicode_FromFormat(
        "<Arrow stream, to read once as with pyarrow.table(), of the columns\n%R>", self->schema);
}

static PyMethodDef methods[] = {
    METHOD("__arrow_c_schema__", arrow_c_schema, METH_NOARGS, NULL),
    METHOD("__arrow_c_stream__", arrow_c_stream, WITH_KEYWORDS,
           "__arrow_c_stream__($self, /, requested_schema=None)\n--\n\n"),
    {0},
};

static PyGetSetDef properties[] = {
    {.name = "schema", .get = (getter)get_schema, .doc = "The schema of every batch."}, {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Stream(data)\n--\n\nArrow batches that can be read once."},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    SLOT(Py_tp_new, create),
    SLOT(Py_tp_dealloc, destroy),
    SLOT(Py_tp_repr, describe),
    SLOT(Py_tp_iter, PyObject_SelfIter),
    SLOT(Py_tp_iternext, next),
    {0},
};

PyType_Spec stream_spec = {"tamis._core.Stream", sizeof(struct stream), 0, Py_TPFLAGS_DEFAULT,
                           slots};
