/* The bindings that build, list, load and drop the zonemaps stored on disk. */
#include "binding.h"

PyObject *store_build(PyObject *module, PyObject *args)
{
    tamis_zonemap_options options = {.size = sizeof options, .interrupted = poll_signals};
    tamis_store_report report = {.size = sizeof report};
    struct names columns = {0};
    struct handle *source;
    const char *name = NULL;
    long long rows_per_zone;
    int segments;
    tamis_error error;
    bool built =
        PyArg_ParseTuple(args, "O!O&O&pLi:store_zonemap", source_type, &source, to_text, &name,
                         to_names, &columns, &segments, &rows_per_zone, &options.threads);

    if (built) {
        options.rows_per_zone = rows_per_zone;

        PyThreadState *thread = PyEval_SaveThread();
        const int status = tamis_store_build(
            source->source, name, columns.texts, columns.count,
            segments ? TAMIS_STORE_SEGMENTS : TAMIS_STORE_CONSOLIDATED, &options, &report, &error);

        PyEval_RestoreThread(thread);
        built = succeeded(status, &error);
    }
    free_names(&columns);
    if (!built)
        return NULL;
    return Py_BuildValue("{sLsLsLsL}", "fragments", (long long)report.fragments, "fragments_reused",
                         (long long)report.fragments_reused, "rows_read",
                         (long long)report.rows_read, "bytes", (long long)report.bytes);
}

PyObject *store_list(PyObject *module, PyObject *args)
{
    struct handle *source;
    struct ArrowArrayStream stream;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O!", source_type, &source))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_store_list(source->source, &stream, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? new_stream(&stream) : NULL;
}

PyObject *store_load(PyObject *module, PyObject *args)
{
    struct handle *source;
    const char *name = NULL;
    tamis_zonemap *handle;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O!O&", source_type, &source, to_text, &name))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_store_load(source->source, name, &handle, &error);

    PyEval_RestoreThread(thread);
    return new_handle(zonemap_type, status, handle, &error);
}

PyObject *store_drop(PyObject *module, PyObject *args)
{
    struct handle *source;
    const char *name = NULL;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O!O&", source_type, &source, to_text, &name))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_store_drop(source->source, name, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? Py_NewRef(Py_None) : NULL;
}

PyObject *store_write_segment(PyObject *module, PyObject *args)
{
    struct handle *source;
    struct handle *zonemap;
    char name[TAMIS_SEGMENT_NAME_SIZE];
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O!O!", source_type, &source, zonemap_type, &zonemap))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_store_write_segment(source->source, zonemap->zonemap, name, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? PyUnicode_FromString(name) : NULL;
}

static bool commit(tamis_store_change *change, PyObject *result)
{
    const tamis_zonemap *zonemap = NULL;
    struct names segments = {0};
    tamis_error error;
    bool done = Py_IS_TYPE(result, zonemap_type) ? to_zonemap(result, (void *)&zonemap)
                                                 : to_names(result, &segments);

    if (done) {
        PyThreadState *thread = PyEval_SaveThread();
        const int status =
            zonemap ? tamis_store_commit(change, &zonemap, 1, &error)
                    : tamis_store_commit_segments(change, segments.texts, segments.count, &error);

        PyEval_RestoreThread(thread);
        done = succeeded(status, &error);
    }
    free_names(&segments);
    return done;
}

/* Calls work() within a change, and commits what it returns: a zonemap, or names of segments. */
PyObject *store_change(PyObject *module, PyObject *args)
{
    struct handle *source;
    const char *name = NULL;
    PyObject *work;
    tamis_store_change *change;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O!O&O", source_type, &source, to_text, &name, &work))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_store_begin(source->source, name, &change, &error);

    PyEval_RestoreThread(thread);

    PyObject *result = succeeded(status, &error) ? PyObject_CallNoArgs(work) : NULL;
    const bool committed = result && commit(change, result);

    Py_XDECREF(result);
    thread = PyEval_SaveThread();
    tamis_store_change_free(change);
    PyEval_RestoreThread(thread);
    return committed ? Py_NewRef(Py_None) : NULL;
}
