/* Makes a source of a table's snapshot, which Python describes in tuples. */
#include "binding.h"

#include <stdlib.h>

/* The state of the snapshot's callbacks. */
struct deletions {
    PyObject *read; /* gives the deleted positions of a file, as a buffer of int64 */
    int64_t rows[]; /* of each file */
};

static bool mark_positions(PyObject *positions, int64_t rows, uint64_t *bitmap)
{
    Py_buffer view;
    bool are_valid = true;

    if (PyObject_GetBuffer(positions, &view, PyBUF_SIMPLE))
        return false;
    for (size_t i = 0; are_valid && i < (size_t)view.len / sizeof(int64_t); i++) {
        int64_t row;

        memcpy(&row, (const char *)view.buf + i * sizeof row, sizeof row);
        if ((are_valid = row >= 0 && row < rows))
            bitmap[row / 64] |= UINT64_C(1) << row % 64;
        else
            fail_with(EINVAL, "a delete file names row %lld, but it has %lld rows", (long long)row,
                      (long long)rows);
    }
    PyBuffer_Release(&view);
    return are_valid;
}

static int mark_deleted(void *state, size_t file, uint64_t *bitmap, tamis_error *error)
{
    const struct deletions *deletions = state;
    const PyGILState_STATE gil = PyGILState_Ensure();
    PyObject *positions = PyObject_CallFunction(deletions->read, "n", (Py_ssize_t)file);
    const int status = positions && mark_positions(positions, deletions->rows[file], bitmap)
                           ? 0
                           : take_exception(error);

    Py_XDECREF(positions);
    PyGILState_Release(gil);
    return status;
}

/* A consumer of a stream may let go of it after Python has ended. */
static void close_deletions(void *state)
{
    struct deletions *deletions = state;

    if (Py_IsInitialized()) {
        const PyGILState_STATE gil = PyGILState_Ensure();

        Py_DECREF(deletions->read);
        PyGILState_Release(gil);
    }
    free(deletions);
}

/* None or bytes. */
static int to_value(PyObject *object, void *out)
{
    tamis_value_bytes *value = out;
    Py_ssize_t size;
    const bool parsed = PyArg_Parse(object, "z#", &value->data, &size);

    value->size = parsed ? (size_t)size : 0;
    return parsed;
}

static bool parse_field(PyObject *tuple, tamis_file_field *out)
{
    int no_nulls, no_nans, only_nulls;

    if (!PyArg_ParseTuple(tuple, "iO&O&O&pppII", &out->id, to_value, &out->constant, to_value,
                          &out->min, to_value, &out->max, &no_nulls, &no_nans, &only_nulls,
                          &out->bucket, &out->n_buckets))
        return false;
    out->has_no_nulls = no_nulls;
    out->has_no_nans = no_nans;
    out->has_only_nulls = only_nulls;
    return true;
}

/* The caller frees out->fields with PyMem_Free(), even after a failure. */
static bool parse_file(PyObject *tuple, tamis_snapshot_file *out)
{
    PyObject *items;
    long long rows;
    int has_deletions;

    if (!PyArg_ParseTuple(tuple, "yLpO!", &out->path, &rows, &has_deletions, &PyTuple_Type, &items))
        return false;

    const Py_ssize_t count = PyTuple_Size(items);
    tamis_file_field *fields = PyMem_Calloc((size_t)count, sizeof *fields);

    *out = (tamis_snapshot_file){out->path, rows, has_deletions, fields, (size_t)count};
    if (!fields) {
        PyErr_NoMemory();
        return false;
    }
    for (Py_ssize_t i = 0; i < count; i++)
        if (!parse_field(PyTuple_GetItem(items, i), &fields[i]))
            return false;
    return true;
}

static PyObject *open_snapshot(tamis_snapshot *snapshot, PyObject *read,
                               const tamis_open_options *options)
{
    struct deletions *deletions = malloc(sizeof *deletions + snapshot->n_files * sizeof(int64_t));
    tamis_source *handle;
    tamis_error error;

    if (!deletions)
        return PyErr_NoMemory();
    deletions->read = Py_NewRef(read);
    for (size_t i = 0; i < snapshot->n_files; i++)
        deletions->rows[i] = snapshot->files[i].rows;
    snapshot->mark_deleted = mark_deleted;
    snapshot->state = deletions;
    snapshot->close = close_deletions;

    const int status = tamis_source_from_snapshot(snapshot, options, &handle, &error);

    return new_handle(source_type, status, handle, &error);
}

PyObject *source_of_snapshot(PyObject *module, PyObject *args)
{
    PyObject *file_items, *name_items, *read, *self = NULL;
    struct schema *schema;
    unsigned long long version;
    long long max_buffer_size;
    int memory_map;
    tamis_storage *storage = NULL;

    if (!PyArg_ParseTuple(args, "O!O!O!OKO&Lp", schema_type, &schema, &PyTuple_Type, &file_items,
                          &PyTuple_Type, &name_items, &read, &version, to_storage, &storage,
                          &max_buffer_size, &memory_map))
        return NULL;

    const Py_ssize_t n_files = PyTuple_Size(file_items), n_names = PyTuple_Size(name_items);
    tamis_snapshot_file *files = PyMem_Calloc((size_t)n_files, sizeof *files);
    tamis_field_name *names = PyMem_Calloc((size_t)n_names, sizeof *names);
    const tamis_open_options options = {sizeof options, .max_buffer_size = max_buffer_size,
                                        .memory_map = memory_map, .storage = storage};
    tamis_snapshot snapshot = {sizeof snapshot, &schema->arrow,    files, (size_t)n_files, names,
                               (size_t)n_names, .version = version};
    bool parsed = files && names;

    if (!parsed)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; parsed && i < n_files; i++)
        parsed = parse_file(PyTuple_GetItem(file_items, i), &files[i]);
    for (Py_ssize_t i = 0; parsed && i < n_names; i++)
        parsed =
            PyArg_ParseTuple(PyTuple_GetItem(name_items, i), "is", &names[i].id, &names[i].name);
    if (parsed)
        self = open_snapshot(&snapshot, read, &options);
    for (Py_ssize_t i = 0; files && i < n_files; i++)
        PyMem_Free((void *)files[i].fields);
    PyMem_Free(files);
    PyMem_Free(names);
    return self;
}
