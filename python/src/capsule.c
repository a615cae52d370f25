/* Imports and exports Arrow structs through the Arrow PyCapsule interface. */
#include "binding.h"

#include <stdlib.h>

static const char schema_name[] = "arrow_schema", array_name[] = "arrow_array",
                  stream_name[] = "arrow_array_stream";

/* Releases a struct, of the kind that its capsule's name tells, unless it was moved out. */
static void release(void *arrow, const char *name)
{
    struct ArrowSchema *schema = arrow;
    struct ArrowArray *array = arrow;
    struct ArrowArrayStream *stream = arrow;

    if (name == schema_name && schema->release)
        schema->release(schema);
    else if (name == array_name && array->release)
        array->release(array);
    else if (name == stream_name && stream->release)
        release_without_gil(stream);
}

static void destroy_capsule(PyObject *capsule)
{
    const char *name = PyCapsule_GetName(capsule);
    void *arrow = PyCapsule_GetPointer(capsule, name);

    release(arrow, name);
    free(arrow);
}

static PyObject *new_capsule(void *arrow, size_t size, const char *name)
{
    void *moved = malloc(size);
    PyObject *capsule =
        moved ? PyCapsule_New(memcpy(moved, arrow, size), name, destroy_capsule) : PyErr_NoMemory();

    if (!capsule) {
        release(arrow, name);
        free(moved);
    }
    memset(arrow, 0, size);
    return capsule;
}

PyObject *schema_capsule(struct ArrowSchema *schema)
{
    return new_capsule(schema, sizeof *schema, schema_name);
}

PyObject *array_capsule(struct ArrowArray *array)
{
    return new_capsule(array, sizeof *array, array_name);
}

PyObject *stream_capsule(struct ArrowArrayStream *stream)
{
    return new_capsule(stream, sizeof *stream, stream_name);
}

bool check_request(const struct ArrowSchema *schema, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"requested_schema", NULL};
    PyObject *capsule = Py_None;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O", names, &capsule))
        return false;
    if (capsule == Py_None)
        return true;

    const struct ArrowSchema *requested = PyCapsule_GetPointer(capsule, schema_name);

    if (!requested)
        return false;
    if (!requested->release)
        return fail(EINVAL, "the requested schema has been consumed already");
    if (strcmp(schema->format, "+s") != 0 || strcmp(requested->format, "+s") != 0 ||
        requested->n_children == schema->n_children)
        return true;
    fail_with(EINVAL, "the data has %lld columns, but the requested schema has %lld",
              (long long)schema->n_children, (long long)requested->n_children);
    return false;
}

static PyObject *call_export(PyObject *object, const char *method, const char *expected)
{
    PyObject *bound = PyObject_GetAttrString(object, method);

    if (!bound) {
        if (PyErr_ExceptionMatches(PyExc_AttributeError))
            PyErr_Format(PyExc_TypeError, "expected %s, with %s, not %R", expected, method,
                         (PyObject *)Py_TYPE(object));
        return NULL;
    }

    PyObject *result = PyObject_CallNoArgs(bound);

    Py_DECREF(bound);
    return result;
}

/* `release_at` is where the struct has its release callback. */
static bool move_out(PyObject *capsule, const char *name, void *out, size_t size, size_t release_at)
{
    static const char null[sizeof(void (*)(void))];
    char *arrow = capsule ? PyCapsule_GetPointer(capsule, name) : NULL;

    if (!arrow)
        return false;
    if (!memcmp(arrow + release_at, null, sizeof null))
        return fail(EINVAL, "the Arrow data has been consumed already");
    memcpy(out, arrow, size);
    memcpy(arrow + release_at, null, sizeof null);
    return true;
}

static bool move_schema(PyObject *capsule, struct ArrowSchema *out)
{
    return move_out(capsule, schema_name, out, sizeof *out, offsetof(struct ArrowSchema, release));
}

bool import_schema(PyObject *object, struct ArrowSchema *schema)
{
    PyObject *capsule = call_export(object, "__arrow_c_schema__", "an Arrow schema");
    const bool moved = move_schema(capsule, schema);

    Py_XDECREF(capsule);
    return moved;
}

bool import_stream(PyObject *object, struct ArrowArrayStream *stream)
{
    PyObject *capsule = call_export(object, "__arrow_c_stream__", "Arrow data");
    const bool moved = move_out(capsule, stream_name, stream, sizeof *stream,
                                offsetof(struct ArrowArrayStream, release));

    if (moved)
        unwrap_stream(stream);
    Py_XDECREF(capsule);
    return moved;
}

void release_without_gil(struct ArrowArrayStream *stream)
{
    PyObject *type, *value, *traceback;

    /* It may run Python code, which must not find an exception set. */
    PyErr_Fetch(&type, &value, &traceback);

    PyThreadState *thread = PyEval_SaveThread();

    stream->release(stream);
    PyEval_RestoreThread(thread);
    PyErr_Restore(type, value, traceback);
}

void *fail_stream(struct ArrowArrayStream *stream, int status)
{
    const tamis_error *error = tamis_stream_error(stream);

    if (error) {
        raise_library_error(status, error);
        return NULL;
    }

    const char *message = stream->get_last_error(stream);

    return fail(status, message ? message : "the stream failed");
}

/* Passes over batches without rows. */
static int next_rows(struct ArrowArrayStream *stream, struct ArrowArray *array)
{
    int status;

    while (!(status = stream->get_next(stream, array)) && array->release && !array->length)
        array->release(array);
    return status;
}

static bool read_only_batch(struct ArrowArrayStream *stream, struct ArrowSchema *schema,
                            struct ArrowArray *array)
{
    struct ArrowArray second = {0};
    PyThreadState *thread = PyEval_SaveThread();
    int status = stream->get_schema(stream, schema);

    if (!status)
        status = next_rows(stream, array);
    if (!status && array->release)
        status = next_rows(stream, &second);
    PyEval_RestoreThread(thread);

    const bool has_more = second.release;

    release(&second, array_name);
    if (status)
        return fail_stream(stream, status);
    if (has_more)
        return fail(EINVAL,
                    "the data is in several batches: use tamis.scan(), or pass them one at a time");
    return array->release || make_empty(schema, array) || PyErr_NoMemory();
}

/* Tables and data frames offer only a stream, even when they hold one batch. */
static bool import_only_batch(PyObject *object, struct ArrowSchema *schema,
                              struct ArrowArray *array)
{
    struct ArrowArrayStream stream;

    if (!import_stream(object, &stream))
        return false;

    const bool was_read = read_only_batch(&stream, schema, array);

    release_without_gil(&stream);
    return was_read;
}

static bool import_pair(PyObject *object, struct ArrowSchema *schema, struct ArrowArray *array)
{
    PyObject *pair = call_export(object, "__arrow_c_array__", "an Arrow batch");
    const bool moved = pair && move_schema(PyTuple_GetItem(pair, 0), schema) &&
                       move_out(PyTuple_GetItem(pair, 1), array_name, array, sizeof *array,
                                offsetof(struct ArrowArray, release));

    Py_XDECREF(pair);
    return moved;
}

bool import_array(PyObject *object, struct ArrowSchema *schema, struct ArrowArray *array)
{
    const bool is_stream = !PyObject_HasAttrString(object, "__arrow_c_array__") &&
                           PyObject_HasAttrString(object, "__arrow_c_stream__");

    schema->release = NULL;
    array->release = NULL;
    if ((is_stream ? import_only_batch : import_pair)(object, schema, array))
        return true;
    release(schema, schema_name);
    release(array, array_name);
    return false;
}
