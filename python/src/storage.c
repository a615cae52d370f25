/* Makes a tamis_storage of a Python object with the methods stat, list and read; see _storage.py.
 * Python holds it as a capsule. */
#include "binding.h"

#include <poll.h>
#include <stdatomic.h>

enum { EXIT_PATIENCE_MS = 2000 };

static const char capsule_name[] = "tamis.storage";

static atomic_size_t n_storages, n_calls;
static atomic_bool is_exiting;

bool has_storages(void)
{
    return n_storages;
}

/* The library's threads must not enter an interpreter that is shutting down. */
static bool enter(PyGILState_STATE *state)
{
    n_calls++;
    if (is_exiting) {
        n_calls--;
        return false;
    }
    *state = PyGILState_Ensure();
    return true;
}

/* Takes the result of the call, and returns the status of the callback. */
static int leave(PyGILState_STATE state, PyObject *result, tamis_error *error)
{
    const int status = error && PyErr_Occurred() ? take_exception(error) : 0;

    Py_XDECREF(result);
    PyGILState_Release(state);
    n_calls--;
    return status;
}

PyObject *stop_storages(PyObject *module, PyObject *unused)
{
    PyThreadState *thread = PyEval_SaveThread();

    is_exiting = true;
    for (int waited = 0; n_calls && waited < EXIT_PATIENCE_MS; waited++)
        poll(NULL, 0, 1);
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

static int to_file_info(PyObject *object, void *out)
{
    unsigned long long bytes, tag;
    long long modified;
    int is_folder;

    if (!PyArg_Parse(object, "(pKKL)", &is_folder, &bytes, &tag, &modified))
        return false;
    *(tamis_file_info *)out =
        (tamis_file_info){sizeof(tamis_file_info), is_folder, bytes, tag, modified};
    return true;
}

static int stat_path(void *files, const char *path, tamis_file_info *info, tamis_error *error)
{
    PyGILState_STATE state;

    if (!enter(&state))
        return ECANCELED;

    PyObject *result = PyObject_CallMethod(files, "stat", "y", path);

    if (result)
        to_file_info(result, info);
    return leave(state, result, error);
}

static bool add_entry(tamis_file_list *list, PyObject *entry)
{
    tamis_file_info info;
    tamis_error error;
    const char *name;

    return PyArg_Parse(entry, "(yO&)", &name, to_file_info, &info) &&
           succeeded(tamis_file_list_add(list, name, &info, &error), &error);
}

static int list_folder(void *files, const char *folder, bool recursive, tamis_file_list *list,
                       tamis_error *error)
{
    PyGILState_STATE state;

    if (!enter(&state))
        return ECANCELED;

    PyObject *result = PyObject_CallMethod(files, "list", "yi", folder, recursive);

    for (Py_ssize_t i = 0; result && i < PyList_Size(result); i++)
        if (!add_entry(list, PyList_GetItem(result, i)))
            break;
    return leave(state, result, error);
}

static int read_range(void *files, const char *path, const tamis_file_info *info, uint64_t start,
                      size_t *size, void *out, tamis_error *error)
{
    PyGILState_STATE state;
    Py_buffer bytes;

    if (!enter(&state))
        return ECANCELED;

    PyObject *result =
        PyObject_CallMethod(files, "read", "y(KKL)KK", path, (unsigned long long)info->bytes,
                            (unsigned long long)info->tag, (long long)info->modified,
                            (unsigned long long)start, (unsigned long long)*size);

    if (result && !PyObject_GetBuffer(result, &bytes, PyBUF_SIMPLE)) {
        /* More than was asked for is no range of the file, so the library is told of that too. */
        if ((size_t)bytes.len == *size)
            memcpy(out, bytes.buf, *size);
        *size = (size_t)bytes.len;
        PyBuffer_Release(&bytes);
    }
    return leave(state, result, error);
}

static void close_storage(void *files)
{
    PyGILState_STATE state;

    n_storages--;
    if (enter(&state))
        leave(state, files, NULL);
}

static void free_capsule(PyObject *capsule)
{
    tamis_storage_free(PyCapsule_GetPointer(capsule, capsule_name));
}

PyObject *new_storage(PyObject *module, PyObject *args)
{
    tamis_storage_callbacks callbacks = {sizeof callbacks, stat_path,    list_folder,
                                         read_range,       poll_signals, .close = close_storage};
    long long max_bytes, timeout_ms;
    tamis_storage *storage;
    tamis_error error;
    PyObject *files;

    if (!PyArg_ParseTuple(args, "OiLL", &files, &callbacks.max_calls, &max_bytes, &timeout_ms))
        return NULL;
    callbacks.max_bytes = max_bytes;
    callbacks.timeout_ms = timeout_ms;
    n_storages++;
    if (!succeeded(tamis_storage_new(&callbacks, Py_NewRef(files), &storage, &error), &error))
        return NULL;

    PyObject *capsule = PyCapsule_New(storage, capsule_name, free_capsule);

    if (!capsule)
        tamis_storage_free(storage);
    return capsule;
}

int to_storage(PyObject *object, void *out)
{
    return object == Py_None ||
           (*(tamis_storage **)out = PyCapsule_GetPointer(object, capsule_name));
}
