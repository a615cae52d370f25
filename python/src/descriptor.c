/* _core.Descriptor: the binding of tamis_descriptor, which tamis.Descriptor wraps. */
#include "binding.h"

/* Two, so that the tasks of both sides of a join can alternate in one process. */
enum { SHARED_DATASETS = 2 };

PyObject *plan_descriptor(PyObject *module, PyObject *args, PyObject *keywords)
{
    struct opening opening;
    struct query query = {0};
    PyObject *self = NULL;

    if (parse_open_arguments(args, &opening) && parse_query(keywords, &query)) {
        tamis_descriptor *handle;
        tamis_error error;
        PyThreadState *thread = PyEval_SaveThread();
        const int status = tamis_descriptor_plan(*opening.paths, &opening.options, &query.options,
                                                 &handle, &error);

        PyEval_RestoreThread(thread);
        self = new_handle(descriptor_type, status, handle, &error);
    }
    free_query(&query);
    PyMem_Free((void *)opening.paths);
    return self;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"json", NULL};
    tamis_descriptor *handle;
    tamis_error error;
    const char *json;
    Py_ssize_t size;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "s#:Descriptor", names, &json, &size))
        return NULL;

    const int status = tamis_descriptor_from_json(json, (size_t)size, &handle, &error);

    return new_handle(descriptor_type, status, handle, &error);
}

static PyObject *to_json(struct handle *self, PyObject *unused)
{
    tamis_error error;
    char *json;

    return succeeded(tamis_descriptor_to_json(self->descriptor, &json, &error), &error)
               ? from_text(json)
               : NULL;
}

static PyObject *version(struct handle *self, PyObject *unused)
{
    return PyLong_FromUnsignedLongLong(tamis_descriptor_source_version(self->descriptor));
}

static PyObject *splits(struct handle *self, PyObject *unused)
{
    size_t count;
    const tamis_split *all = tamis_descriptor_splits(self->descriptor, &count);
    PyObject *list = PyList_New((Py_ssize_t)count);

    for (size_t i = 0; list && i < count; i++) {
        PyObject *split = Py_BuildValue("LN", (long long)all[i].index,
                                        from_ids(all[i].fragment_ids, all[i].n_fragment_ids));

        if (!split || PyList_SetItem(list, (Py_ssize_t)i, split))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *warning(struct handle *self, PyObject *index)
{
    const size_t i = PyLong_AsSize_t(index);

    return PyErr_Occurred() ? NULL
                            : Py_BuildValue("z", tamis_descriptor_warning(self->descriptor, i));
}

static PyObject *extract_split(struct handle *self, PyObject *index)
{
    const long long split = PyLong_AsLongLong(index);
    tamis_descriptor *handle;
    tamis_error error;

    if (PyErr_Occurred())
        return NULL;

    const int status = tamis_descriptor_extract_split(self->descriptor, split, &handle, &error);

    return new_handle(descriptor_type, status, handle, &error);
}

/* The cache of the process, which is made under the GIL and never freed. */
static bool find_shared_cache(tamis_dataset_cache **out)
{
    static tamis_dataset_cache *cache;
    tamis_error error;

    if (!cache && !succeeded(tamis_dataset_cache_new(SHARED_DATASETS, &cache, &error), &error))
        return false;
    *out = cache;
    return true;
}

static PyObject *scan(struct handle *self, PyObject *args)
{
    tamis_run_options options = {.size = sizeof options, .interrupted = poll_signals};
    PyObject *split;
    long long max_buffer_size;
    int memory_map, full_batches, shares_cache;
    tamis_scan *handle;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "OiLpppO&", &split, &options.threads, &max_buffer_size, &memory_map,
                          &full_batches, &shares_cache, to_storage, &options.storage) ||
        (shares_cache && !find_shared_cache(&options.cache)))
        return NULL;
    options.max_buffer_size = max_buffer_size;
    options.memory_map = memory_map;
    options.full_batches = full_batches;
    options.has_split = split != Py_None;
    options.split = options.has_split ? PyLong_AsLongLong(split) : 0;
    if (PyErr_Occurred())
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_descriptor_scan(self->descriptor, &options, &handle, &error);

    PyEval_RestoreThread(thread);
    return new_handle(scan_type, status, handle, &error);
}

static PyMethodDef methods[] = {
    METHOD("to_json", to_json, METH_NOARGS, NULL),
    METHOD("version", version, METH_NOARGS, NULL),
    METHOD("splits", splits, METH_NOARGS, NULL),
    METHOD("warning", warning, METH_O, NULL),
    METHOD("extract_split", extract_split, METH_O, NULL),
    METHOD("scan", scan, METH_VARARGS, NULL),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_methods, methods},
    SLOT(Py_tp_new, create),
    SLOT(Py_tp_dealloc, destroy_handle),
    {0},
};

PyType_Spec descriptor_spec = {"tamis._core.Descriptor", sizeof(struct handle), 0,
                               Py_TPFLAGS_DEFAULT, slots};
