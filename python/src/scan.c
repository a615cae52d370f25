/* _core.Plan: the binding of tamis_scan, which tamis.Scan wraps. */
#include "binding.h"

static int to_limit(PyObject *object, void *out)
{
    tamis_scan_options *options = out;

    options->has_limit = object != Py_None;
    options->limit = options->has_limit ? PyLong_AsLongLong(object) : 0;
    return !PyErr_Occurred();
}

static int to_vectors(PyObject *object, void *out)
{
    tamis_scan_options *options = out;

    options->vectors_as_lists = object != Py_None;
    return to_element(object, &options->vector_element);
}

/* Copies packed items, which bytes do not promise to align. None leaves *out NULL. */
static bool copy_items(PyObject *bytes, size_t item_size, void **out, size_t *count)
{
    Py_ssize_t size;
    char *data;

    if (bytes == Py_None)
        return true;
    if (PyBytes_AsStringAndSize(bytes, &data, &size))
        return false;
    *count = (size_t)size / item_size;
    if (!(*out = PyMem_Calloc(*count + 1, item_size)))
        return PyErr_NoMemory();
    memcpy(*out, data, *count * item_size);
    return true;
}

bool parse_query(PyObject *keywords, struct query *out)
{
    static char *names[] = {"where",
                            "columns",
                            "limit",
                            "offset",
                            "zonemap",
                            "batch_size",
                            "threads",
                            "float_order",
                            "widen_structs",
                            "vectors",
                            "fragments",
                            "ignore_stored",
                            "ignore_statistics",
                            "row_ranges",
                            "row_addresses",
                            "time_zone",
                            "params",
                            "now",
                            "full_batches",
                            NULL};
    tamis_scan_options *options = &out->options;
    PyObject *nothing = PyTuple_New(0), *ranges = Py_None, *addresses = Py_None;
    PyObject *time_zone = Py_None, *params = Py_None;
    long long offset = 0, batch_size = 0, now = 0;
    int widen_structs = false, ignore_stored = false, ignore_statistics = false,
        full_batches = false;

    *out = (struct query){.options = {.size = sizeof *options, .interrupted = poll_signals}};

    const bool parsed =
        nothing &&
        PyArg_ParseTupleAndKeywords(
            nothing, keywords, "|$O&O&O&LO&LiO&pO&O&ppOOOOLp:scan", names, to_text, &options->where,
            to_names, &out->columns, to_limit, options, &offset, to_zonemap, &options->zonemap,
            &batch_size, &options->threads, to_float_order, &options->float_order, &widen_structs,
            to_vectors, options, to_ids, &out->fragments, &ignore_stored, &ignore_statistics,
            &ranges, &addresses, &time_zone, &params, &now, &full_batches) &&
        make_session(time_zone, params, now, &out->session) &&
        copy_items(ranges, sizeof(tamis_row_range), &out->row_ranges, &options->n_row_ranges) &&
        copy_items(addresses, sizeof(uint64_t), &out->row_addresses, &options->n_row_addresses);

    options->columns = out->columns.texts;
    options->n_columns = out->columns.count;
    options->fragment_ids = out->fragments.items;
    options->n_fragment_ids = out->fragments.count;
    options->row_ranges = out->row_ranges;
    options->row_addresses = out->row_addresses;
    options->ignore_stored_zonemaps = ignore_stored;
    options->ignore_statistics = ignore_statistics;
    options->session = &out->session.session;
    options->offset = offset;
    options->batch_size = batch_size;
    options->full_batches = full_batches;
    options->widen_structs = widen_structs;
    Py_XDECREF(nothing);
    return parsed;
}

void free_query(struct query *query)
{
    free_names(&query->columns);
    free_session(&query->session);
    PyMem_Free(query->fragments.items);
    PyMem_Free(query->row_ranges);
    PyMem_Free(query->row_addresses);
}

PyObject *plan_scan(PyObject *module, PyObject *args, PyObject *keywords)
{
    struct handle *source;
    struct query query;
    PyObject *self = NULL;

    if (!PyArg_ParseTuple(args, "O!", source_type, &source))
        return NULL;
    if (parse_query(keywords, &query)) {
        tamis_scan *handle;
        tamis_error error;
        PyThreadState *thread = PyEval_SaveThread();
        const int status = tamis_scan_new(source->source, &query.options, &handle, &error);

        PyEval_RestoreThread(thread);
        self = new_handle(scan_type, status, handle, &error);
    }
    free_query(&query);
    return self;
}

static PyObject *schema(struct handle *self, PyObject *unused)
{
    struct ArrowSchema arrow;
    tamis_error error;

    if (!succeeded(tamis_scan_schema(self->scan, &arrow, &error), &error))
        return NULL;
    return (PyObject *)new_schema(&arrow);
}

static PyObject *reads_column(struct handle *self, PyObject *args)
{
    long long column;

    if (!PyArg_ParseTuple(args, "L", &column))
        return NULL;
    return PyBool_FromLong(tamis_scan_reads_column(self->scan, column));
}

static PyObject *stream(struct handle *self, PyObject *unused)
{
    struct ArrowArrayStream arrow;
    tamis_error error;
    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_scan_stream(self->scan, &arrow, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? new_stream(&arrow) : NULL;
}

static PyObject *count(struct handle *self, PyObject *unused)
{
    int64_t rows;
    tamis_error error;
    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_scan_count(self->scan, &rows, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? PyLong_FromLongLong(rows) : NULL;
}

static PyObject *stats(struct handle *self, PyObject *unused)
{
    tamis_scan_stats s = {.size = sizeof s};

    tamis_scan_get_stats(self->scan, &s, NULL);
    return Py_BuildValue("{sLsLsLsLsLsL}", "fragments_total", (long long)s.fragments_total,
                         "fragments_read", (long long)s.fragments_read, "rows_read",
                         (long long)s.rows_read, "rows_skipped", (long long)s.rows_skipped,
                         "rows_accepted", (long long)s.rows_accepted, "rows_out",
                         (long long)s.rows_out);
}

static PyObject *explain(struct handle *self, PyObject *unused)
{
    char *text;
    tamis_error error;
    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_scan_explain(self->scan, &text, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? from_text(text) : NULL;
}

static PyObject *warning(struct handle *self, PyObject *index)
{
    const size_t i = PyLong_AsSize_t(index);

    return PyErr_Occurred() ? NULL : Py_BuildValue("z", tamis_scan_warning(self->scan, i));
}

static PyMethodDef methods[] = {
    METHOD("warning", warning, METH_O, NULL),
    METHOD("schema", schema, METH_NOARGS, NULL),
    METHOD("reads_column", reads_column, METH_VARARGS, NULL),
    METHOD("stream", stream, METH_NOARGS, NULL),
    METHOD("count", count, METH_NOARGS, NULL),
    METHOD("stats", stats, METH_NOARGS, NULL),
    METHOD("explain", explain, METH_NOARGS, NULL),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_methods, methods},
    SLOT(Py_tp_dealloc, destroy_handle),
    {0},
};

PyType_Spec scan_spec = {"tamis._core.Plan", sizeof(struct handle), 0, NO_CONSTRUCTOR, slots};
