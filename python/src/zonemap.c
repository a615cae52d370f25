/* tamis.Zonemap */
#include "binding.h"

static PyObject *new_zonemap(int status, tamis_zonemap *handle, const tamis_error *error)
{
    struct zonemap *self = succeeded(status, error) ? new_object(zonemap_type) : NULL;

    if (self)
        self->handle = handle;
    else
        tamis_zonemap_free(handle);
    return (PyObject *)self;
}

PyObject *build_zonemap(PyObject *module, PyObject *args)
{
    tamis_zonemap_options options = {.size = sizeof options, .interrupted = poll_signals};
    struct names columns = {0};
    struct source *source;
    long long rows_per_zone;
    PyObject *self = NULL;

    if (PyArg_ParseTuple(args, "O!O&Li:build_zonemap", source_type, &source, to_names, &columns,
                         &rows_per_zone, &options.threads)) {
        tamis_zonemap *handle;
        tamis_error error;

        options.rows_per_zone = rows_per_zone;

        PyThreadState *thread = PyEval_SaveThread();
        const int status = tamis_zonemap_build(source->handle, columns.texts, columns.count,
                                               &options, &handle, &error);

        PyEval_RestoreThread(thread);
        self = new_zonemap(status, handle, &error);
    }
    free_names(&columns);
    return self;
}

static void destroy(struct zonemap *self)
{
    tamis_zonemap_free(self->handle);
    free_object(self);
}

static PyObject *zones(struct zonemap *self, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"column", NULL};
    struct ArrowArrayStream stream;
    const char *column = NULL;
    tamis_error error;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O&:zones", names, to_text, &column) ||
        !succeeded(tamis_zonemap_zones(self->handle, column, &stream, &error), &error))
        return NULL;
    return new_stream(&stream);
}

static PyMethodDef methods[] = {
    METHOD(
        "zones", zones, WITH_KEYWORDS,
        "zones($self, /, column)\n--\n\nAn Arrow stream of fragment_id, zone_start, zone_length, "
        "min, max,\nnull_count and nan_count."),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The bounds of some columns in each zone of rows. See build_zonemap()."},
    {Py_tp_methods, methods},
    SLOT(Py_tp_dealloc, destroy),
    {0},
};

PyType_Spec zonemap_spec = {"tamis.Zonemap", sizeof(struct zonemap), 0, MADE_BY_US, slots};
