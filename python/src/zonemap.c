/* tamis.Zonemap: builds, merges, prints and serializes a zonemap in memory. */
#include "binding.h"

PyObject *build_zonemap(PyObject *module, PyObject *args)
{
    tamis_zonemap_options options = {.size = sizeof options, .interrupted = poll_signals};
    struct names columns = {0};
    struct ids fragments = {0};
    struct handle *source;
    long long rows_per_zone;
    PyObject *self = NULL;

    if (PyArg_ParseTuple(args, "O!O&LiO&O&:build_zonemap", source_type, &source, to_names, &columns,
                         &rows_per_zone, &options.threads, to_ids, &fragments, to_zonemap,
                         &options.previous)) {
        tamis_zonemap *handle;
        tamis_error error;

        options.rows_per_zone = rows_per_zone;
        options.fragment_ids = fragments.items;
        options.n_fragment_ids = fragments.count;

        PyThreadState *thread = PyEval_SaveThread();
        const int status = tamis_zonemap_build(source->source, columns.texts, columns.count,
                                               &options, &handle, &error);

        PyEval_RestoreThread(thread);
        self = new_handle(zonemap_type, status, handle, &error);
    }
    free_names(&columns);
    PyMem_Free(fragments.items);
    return self;
}

static PyObject *zones(struct handle *self, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"column", NULL};
    struct ArrowArrayStream stream;
    const char *column = NULL;
    tamis_error error;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O&:zones", names, to_text, &column) ||
        !succeeded(tamis_zonemap_zones(self->zonemap, column, &stream, &error), &error))
        return NULL;
    return new_stream(&stream);
}

static PyObject *chart(struct handle *self, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"column", "sample", NULL};
    const char *column = NULL;
    Py_ssize_t sample = 40;
    tamis_error error;
    char *text;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O&$n:chart", names, to_text, &column,
                                     &sample))
        return NULL;
    if (sample < 0)
        return fail_with(EINVAL, "the sample is negative: %zd", sample);
    if (!succeeded(tamis_zonemap_chart(self->zonemap, column, (size_t)sample, &text, &error),
                   &error))
        return NULL;
    return from_text(text);
}

static PyObject *to_bytes(struct handle *self, PyObject *unused)
{
    tamis_error error;
    void *bytes;
    size_t size;
    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_zonemap_to_bytes(self->zonemap, &bytes, &size, &error);

    PyEval_RestoreThread(thread);
    if (!succeeded(status, &error))
        return NULL;

    PyObject *object = PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);

    tamis_free(bytes);
    return object;
}

static PyObject *from_bytes(PyObject *type, PyObject *object)
{
    tamis_zonemap *handle;
    tamis_error error;
    Py_buffer view;

    if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE))
        return NULL;

    const int status = tamis_zonemap_from_bytes(view.buf, (size_t)view.len, &handle, &error);

    PyBuffer_Release(&view);
    return new_handle(zonemap_type, status, handle, &error);
}

static PyObject *merge_tuple(PyObject *tuple, const tamis_zonemap **parts)
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    tamis_zonemap *handle;
    tamis_error error;

    for (Py_ssize_t i = 0; i < count; i++)
        if (!to_zonemap(PyTuple_GetItem(tuple, i), (void *)&parts[i]))
            return NULL;

    const int status = tamis_zonemap_merge(parts, (size_t)count, &handle, &error);

    return new_handle(zonemap_type, status, handle, &error);
}

static PyObject *merge(PyObject *type, PyObject *iterable)
{
    PyObject *tuple = PySequence_Tuple(iterable);

    if (!tuple)
        return NULL;

    const tamis_zonemap **parts = PyMem_Calloc((size_t)PyTuple_Size(tuple) + 1, sizeof(void *));
    PyObject *merged = parts ? merge_tuple(tuple, parts) : PyErr_NoMemory();

    PyMem_Free((void *)parts);
    Py_DECREF(tuple);
    return merged;
}

/* For pickle, by which schedulers send results. */
static PyObject *reduce(struct handle *self, PyObject *unused)
{
    return Py_BuildValue("N(N)", PyObject_GetAttrString((PyObject *)zonemap_type, "from_bytes"),
                         to_bytes(self, NULL));
}

static PyMethodDef methods[] = {
    METHOD("chart", chart, WITH_KEYWORDS,
           "chart($self, /, column=None, *, sample=40)\n--\n\n"
           "Draws the value range of `sample` evenly spaced zones as text bars; 0 draws all."),
    METHOD("to_bytes", to_bytes, METH_NOARGS,
           "to_bytes($self, /)\n--\n\nSerializes the zonemap, for from_bytes()."),
    METHOD("from_bytes", from_bytes, METH_O | METH_CLASS,
           "from_bytes($type, data, /)\n--\n\nLoads the result of to_bytes(), from this or an "
           "earlier release."),
    METHOD("merge", merge, METH_O | METH_CLASS,
           "merge($type, parts, /)\n--\n\nCombines the columns and fragments of zonemaps that have "
           "the same zone size."),
    METHOD("__reduce__", reduce, METH_NOARGS, NULL),
    METHOD("zones", zones, WITH_KEYWORDS,
           "zones($self, /, column=None)\n--\n\n"
           "Returns an Arrow stream with a row for each zone: fragment_id, zone_start,\n"
           "zone_length, min, max, null_count and nan_count."),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "The minimum and maximum of some columns in each zone of rows. See build_zonemap()."},
    {Py_tp_methods, methods},
    SLOT(Py_tp_dealloc, destroy_handle),
    {0},
};

PyType_Spec zonemap_spec = {"tamis.Zonemap", sizeof(struct handle), 0, NO_CONSTRUCTOR, slots};
