/* Makes the tamis_session of a filter or a scan from its `time_zone` and `params`. */
#include "binding.h"

static tamis_expr *to_expr(tamis_builder *builder, PyObject *value);

static tamis_expr *to_list(tamis_builder *builder, PyObject *list)
{
    const Py_ssize_t n = PyList_Size(list);
    tamis_expr **members = PyMem_Calloc((size_t)n + 1, sizeof(void *));

    if (!members) {
        PyErr_NoMemory();
        return NULL;
    }
    for (Py_ssize_t i = 0; i < n && !PyErr_Occurred(); i++)
        members[i] = to_expr(builder, PyList_GetItem(list, i));

    tamis_expr *expr = tamis_expr_call(builder, "list", members, (size_t)n);

    PyMem_Free(members);
    return expr;
}

#define SET_CAPSULE "tamis_set"

static void free_set(PyObject *capsule)
{
    tamis_set_free(PyCapsule_GetPointer(capsule, SET_CAPSULE));
}

PyObject *build_set(PyObject *module, PyObject *keys)
{
    struct array *array = as_array(keys);
    tamis_set *set;
    tamis_error error;

    if (!array)
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_set_new(&array->schema->arrow, array->arrow, &set, &error);

    PyEval_RestoreThread(thread);
    Py_DECREF(array);
    if (status == ENOTSUP)
        Py_RETURN_NONE;

    PyObject *capsule =
        succeeded(status, &error) ? PyCapsule_New(set, SET_CAPSULE, free_set) : NULL;

    if (!capsule)
        tamis_set_free(set);
    return capsule;
}

static tamis_expr *to_set(tamis_builder *builder, PyObject *keys)
{
    PyObject *capsule = PyObject_GetAttrString(keys, "capsule");
    tamis_set *set = capsule ? PyCapsule_GetPointer(capsule, SET_CAPSULE) : NULL;
    tamis_expr *expr = set ? tamis_expr_set(builder, set) : NULL;

    Py_XDECREF(capsule);
    return expr;
}

/* Takes the forms that tamis._parameters gives. */
static tamis_expr *to_expr(tamis_builder *builder, PyObject *value)
{
    const char *text, *type;
    Py_ssize_t size;

    if (value == Py_None)
        return tamis_expr_null(builder);
    if (PyBool_Check(value))
        return tamis_expr_bool(builder, value == Py_True);
    if (PyLong_Check(value))
        return tamis_expr_int(builder, PyLong_AsLongLong(value));
    if (PyFloat_Check(value))
        return tamis_expr_double(builder, PyFloat_AsDouble(value));
    if (PyList_Check(value))
        return to_list(builder, value);
    if (!PyTuple_Check(value))
        return to_set(builder, value);
    if (!PyArg_ParseTuple(value, "s#z", &text, &size, &type))
        return NULL;

    tamis_expr *string = tamis_expr_string(builder, text, (size_t)size);

    return type ? tamis_expr_cast(builder, string, type) : string;
}

static bool add_parameters(struct session *self, PyObject *params)
{
    PyObject *module = PyImport_ImportModule("tamis._parameters");
    tamis_error error;

    self->encoded = module ? PyObject_CallMethod(module, "encode", "(O)", params) : NULL;
    Py_XDECREF(module);
    if (!self->encoded || !succeeded(tamis_builder_new(&self->builder, &error), &error))
        return false;

    const Py_ssize_t n = PyList_Size(self->encoded);

    if (!(self->session.parameters = self->parameters =
              PyMem_Calloc((size_t)n + 1, sizeof *self->parameters)))
        return PyErr_NoMemory();
    self->session.n_parameters = (size_t)n;
    for (Py_ssize_t i = 0; i < n; i++) {
        tamis_parameter *parameter = &self->parameters[i];
        PyObject *value;

        if (!PyArg_ParseTuple(PyList_GetItem(self->encoded, i), "sO", &parameter->name, &value))
            return false;
        parameter->value = to_expr(self->builder, value);
        if (PyErr_Occurred())
            return false;
        if (!parameter->value && tamis_builder_recover(self->builder) == ENOMEM)
            return PyErr_NoMemory();
        if (!parameter->value)
            return fail_with(EINVAL, "the parameter \"%s\" has no value in SQL", parameter->name);
    }
    return true;
}

bool make_session(PyObject *time_zone, PyObject *params, long long now, struct session *out)
{
    *out = (struct session){{sizeof out->session, .now = now, .catalog = tamis_standard_catalog()},
                            .zone = Py_NewRef(time_zone)};
    return to_text(time_zone, &out->session.time_zone) &&
           (params == Py_None || add_parameters(out, params));
}

void free_session(struct session *self)
{
    tamis_builder_free(self->builder);
    PyMem_Free(self->parameters);
    Py_XDECREF(self->encoded);
    Py_XDECREF(self->zone);
}
