/* _core.Source: opens a path, batches or a stream as a tamis_source. Users never see this type. */
#include "binding.h"

/* None, or the bytes of an identity. */
static int to_identity(PyObject *object, void *out)
{
    tamis_batches_options *options = out;

    if (object == Py_None)
        return true;
    if (!PyBytes_Check(object) || PyBytes_Size(object) != sizeof options->identity) {
        fail_with(EINVAL, "an identity has %zu bytes", sizeof options->identity);
        return false;
    }
    memcpy(options->identity, PyBytes_AsString(object), sizeof options->identity);
    return true;
}

/* The bytes of a path, or a tuple of them that is not empty. */
static int to_paths(PyObject *object, void *out)
{
    struct opening *opening = out;
    const bool is_list = PyTuple_Check(object) && PyTuple_Size(object);
    const Py_ssize_t count = is_list ? PyTuple_Size(object) : 1;

    if (!(opening->paths = PyMem_Calloc((size_t)count, sizeof(void *)))) {
        PyErr_NoMemory();
        return false;
    }
    opening->options.more_paths = is_list ? opening->paths + 1 : NULL;
    opening->options.n_more_paths = (size_t)count - 1;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!PyArg_Parse(is_list ? PyTuple_GetItem(object, i) : object, "y", &opening->paths[i]))
            return false;
    return true;
}

bool parse_open_arguments(PyObject *args, struct opening *out)
{
    tamis_open_options *options = &out->options;
    unsigned long long version = 0;
    long long max_buffer_size = 0;
    int memory_map = false;
    Py_ssize_t unused;

    *out = (struct opening){.options.size = sizeof *options};

    const bool parsed = PyArg_ParseTuple(
        args, "O&z#Kz#O&|Lp", to_paths, out, &options->index_folder, &unused, &version,
        &options->tag, &unused, to_storage, &options->storage, &max_buffer_size, &memory_map);

    options->version = version;
    options->max_buffer_size = max_buffer_size;
    options->memory_map = memory_map;
    return parsed;
}

PyObject *open_source(PyObject *module, PyObject *args)
{
    struct opening opening;
    PyObject *self = NULL;

    if (parse_open_arguments(args, &opening)) {
        tamis_source *handle;
        tamis_error error;
        PyThreadState *thread = PyEval_SaveThread();
        const int status = tamis_source_open(*opening.paths, &opening.options, &handle, &error);

        PyEval_RestoreThread(thread);
        self = new_handle(source_type, status, handle, &error);
    }
    PyMem_Free((void *)opening.paths);
    return self;
}

static bool take_batch(const struct schema *schema, PyObject *object, Py_ssize_t number,
                       struct ArrowArray *out)
{
    struct array *array = as_array(object);
    tamis_error error;
    int status = 0;

    if (array && array->schema != schema)
        status = tamis_schema_check(&schema->arrow, &array->schema->arrow, &error);
    if (status)
        fail_with(status, "batch %zd does not match the first: %s", number, error.message);

    const bool taken = array && !status && share_array(array, out);

    Py_XDECREF((PyObject *)array);
    return taken;
}

PyObject *source_of_batches(PyObject *module, PyObject *args)
{
    tamis_batches_options options = {.size = sizeof options};
    struct schema *schema;
    PyObject *tuple, *self = NULL;
    int validate = 0;

    if (!PyArg_ParseTuple(args, "O!O!|pO&", schema_type, &schema, &PyTuple_Type, &tuple, &validate,
                          to_identity, &options))
        return NULL;
    options.validate = validate;

    const Py_ssize_t count = PyTuple_Size(tuple);
    struct ArrowArray *batches = PyMem_Calloc((size_t)count + 1, sizeof *batches);
    Py_ssize_t taken = 0;

    if (!batches)
        return PyErr_NoMemory();
    while (taken < count &&
           take_batch(schema, PyTuple_GetItem(tuple, taken), taken, &batches[taken]))
        taken++;
    if (taken == count) {
        tamis_source *handle;
        tamis_error error;
        const int status = tamis_source_from_batches(&schema->arrow, batches, (size_t)count,
                                                     &options, &handle, &error);

        self = new_handle(source_type, status, handle, &error);
    }
    for (Py_ssize_t i = 0; i < taken; i++)
        if (batches[i].release)
            batches[i].release(&batches[i]);
    PyMem_Free(batches);
    return self;
}

PyObject *source_of_stream(PyObject *module, PyObject *args)
{
    tamis_batches_options options = {.size = sizeof options};
    struct ArrowArrayStream stream;
    tamis_source *handle;
    tamis_error error;
    PyObject *object;
    int validate = 0;

    if (!PyArg_ParseTuple(args, "O|pO&", &object, &validate, to_identity, &options) ||
        !import_stream(object, &stream))
        return NULL;
    options.validate = validate;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_source_from_stream(&stream, &options, &handle, &error);

    PyEval_RestoreThread(thread);
    return new_handle(source_type, status, handle, &error);
}

static PyObject *get_version(struct handle *self, PyObject *unused)
{
    return PyLong_FromUnsignedLongLong(tamis_source_version(self->source));
}

static PyObject *get_schema(struct handle *self, PyObject *unused)
{
    struct ArrowSchema arrow;
    tamis_error error;
    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_source_schema(self->source, &arrow, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? (PyObject *)new_schema(&arrow) : NULL;
}

static PyObject *is_stale(struct handle *self, PyObject *object)
{
    struct ids fragments = {0};
    PyObject *answer = NULL;

    if (to_ids(object, &fragments)) {
        PyThreadState *thread = PyEval_SaveThread();
        const bool stale = tamis_source_is_stale(self->source, fragments.items, fragments.count);

        PyEval_RestoreThread(thread);
        answer = PyBool_FromLong(stale);
    }
    PyMem_Free(fragments.items);
    return answer;
}

static PyObject *get_fragment_ids(struct handle *self, PyObject *unused)
{
    tamis_error error;
    int64_t *ids;
    size_t count;

    if (!succeeded(tamis_source_fragment_ids(self->source, &ids, &count, &error), &error))
        return NULL;

    PyObject *list = from_ids(ids, count);

    tamis_free(ids);
    return list;
}

static PyMethodDef methods[] = {
    METHOD("version", get_version, METH_NOARGS, NULL),
    METHOD("schema", get_schema, METH_NOARGS, NULL),
    METHOD("is_stale", is_stale, METH_O, NULL),
    METHOD("fragment_ids", get_fragment_ids, METH_NOARGS, NULL),
    {0},
};

static PyType_Slot slots[] = {SLOT(Py_tp_dealloc, destroy_handle), {Py_tp_methods, methods}, {0}};

PyType_Spec source_spec = {"tamis._core.Source", sizeof(struct handle), 0, NO_CONSTRUCTOR, slots};
