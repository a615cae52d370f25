/* Creates and destroys the Python objects that own a source, scan, zonemap or descriptor. */
#include "binding.h"

/* Freeing may release a host's batches or stream: see release_without_gil(). */
static void free_handle(const PyTypeObject *type, void *handle)
{
    PyObject *kind, *value, *traceback;

    PyErr_Fetch(&kind, &value, &traceback);
    if (type == descriptor_type) {
        tamis_descriptor_free(handle);
    } else {
        PyThreadState *thread = PyEval_SaveThread();

        if (type == scan_type)
            tamis_scan_free(handle);
        else if (type == zonemap_type)
            tamis_zonemap_free(handle);
        else
            tamis_source_free(handle);
        PyEval_RestoreThread(thread);
    }
    PyErr_Restore(kind, value, traceback);
}

PyObject *new_handle(PyTypeObject *type, int status, void *handle, const tamis_error *error)
{
    if (!succeeded(status, error))
        return NULL;

    struct handle *self = new_object(type);

    if (self)
        self->any = handle;
    else
        free_handle(type, handle);
    return (PyObject *)self;
}

void destroy_handle(struct handle *self)
{
    free_handle(Py_TYPE((PyObject *)self), self->any);
    free_object(self);
}
