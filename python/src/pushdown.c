/* The binding behind tamis.split_filter(), which divides a filter between Tamis and an engine. */
#include "binding.h"

static PyObject *columns_of(const tamis_pushdown *pushdown, tamis_pushdown_part part)
{
    size_t n;
    const char *const *names = tamis_pushdown_columns(pushdown, part, &n);
    PyObject *list = PyList_New((Py_ssize_t)n);

    for (size_t i = 0; list && i < n; i++) {
        PyObject *name = PyUnicode_FromString(names[i]);

        if (!name || PyList_SetItem(list, (Py_ssize_t)i, name))
            Py_CLEAR(list);
    }
    return list;
}

PyObject *split_filter(PyObject *module, PyObject *args)
{
    struct session session;
    tamis_filter_options options = {.size = sizeof options, .session = &session.session};
    const char *where = NULL;
    int portable;
    PyObject *object, *params = Py_None;
    struct schema *schema;
    tamis_pushdown *pushdown;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O&OO&p|O:split_filter", to_required_text, &where, &object,
                          to_float_order, &options.float_order, &portable, &params) ||
        !(schema = as_schema(object)))
        return NULL;
    if (!make_session(Py_None, params, 0, &session)) {
        free_session(&session);
        Py_DECREF(schema);
        return NULL;
    }

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_pushdown_new_scoped(&schema->arrow, where, &options,
                                                 portable ? TAMIS_PUSH_PORTABLE : TAMIS_PUSH_ALL,
                                                 &pushdown, &error);

    PyEval_RestoreThread(thread);
    free_session(&session);
    Py_DECREF(schema);
    if (!succeeded(status, &error))
        return NULL;

    PyObject *pushed = columns_of(pushdown, TAMIS_PART_PUSHED);
    PyObject *residual = pushed ? columns_of(pushdown, TAMIS_PART_RESIDUAL) : NULL;
    PyObject *result =
        Py_BuildValue("zzNN", tamis_pushdown_sql(pushdown, TAMIS_PART_PUSHED),
                      tamis_pushdown_sql(pushdown, TAMIS_PART_RESIDUAL), pushed, residual);

    tamis_pushdown_free(pushdown);
    return result;
}
