/* Converts Python arguments to the C library's types, and its text and ids back to Python. */
#include "binding.h"

static const char *text_of(PyObject *object)
{
    Py_ssize_t size;

    if (!PyUnicode_Check(object))
        return (const char *)PyErr_Format(PyExc_TypeError, "expected a str, not %R",
                                          (PyObject *)Py_TYPE(object));

    const char *text = PyUnicode_AsUTF8AndSize(object, &size);

    if (text && strlen(text) < (size_t)size)
        return fail_with(EINVAL, "the text has a NUL character at byte %zu", strlen(text) + 1);
    return text;
}

int to_required_text(PyObject *object, void *text)
{
    return (*(const char **)text = text_of(object)) != NULL;
}

int to_text(PyObject *object, void *text)
{
    return object == Py_None || to_required_text(object, text);
}

int to_float_order(PyObject *object, void *order)
{
    const char *name = "sql";

    if (!to_text(object, (void *)&name))
        return false;
    if (strcmp(name, "sql") != 0 && strcmp(name, "ieee") != 0) {
        fail(EINVAL, "float_order is neither 'sql' nor 'ieee'");
        return false;
    }
    *(tamis_float_order *)order = strcmp(name, "sql") != 0 ? TAMIS_FLOAT_IEEE : TAMIS_FLOAT_SQL;
    return true;
}

static const char *const element_names[] = {
    [TAMIS_ELEMENT_DEFAULT] = "stored",    [TAMIS_ELEMENT_FLOAT32] = "float32",
    [TAMIS_ELEMENT_FLOAT64] = "float64",   [TAMIS_ELEMENT_FLOAT16] = "float16",
    [TAMIS_ELEMENT_BFLOAT16] = "bfloat16", [TAMIS_ELEMENT_INT8] = "int8"};

const char *element_name(tamis_element element)
{
    return element_names[element];
}

int to_element(PyObject *object, void *element)
{
    const char *name = *element_names;

    if (!to_text(object, (void *)&name))
        return false;
    for (size_t i = 0; i < sizeof element_names / sizeof *element_names; i++) {
        if (!strcmp(name, element_names[i])) {
            *(tamis_element *)element = (tamis_element)i;
            return true;
        }
    }
    fail_with(EINVAL, "'%.40s' is not a type of vector element, such as float32", name);
    return false;
}

/* The caller ends with free_names(), even after a failure. One str is one name. */
int to_names(PyObject *object, void *out)
{
    struct names *names = out;

    if (object == Py_None)
        return true;
    names->owner = PyUnicode_Check(object) ? PyTuple_Pack(1, object) : PySequence_Tuple(object);
    if (!names->owner)
        return false;
    names->count = (size_t)PyTuple_Size(names->owner);
    if (!(names->texts = PyMem_Calloc(names->count + 1, sizeof(void *)))) {
        PyErr_NoMemory();
        return false;
    }
    for (size_t i = 0; i < names->count; i++)
        if (!(names->texts[i] = text_of(PyTuple_GetItem(names->owner, (Py_ssize_t)i))))
            return false;
    return true;
}

void free_names(struct names *names)
{
    PyMem_Free((void *)names->texts);
    Py_XDECREF(names->owner);
}

int to_zonemap(PyObject *object, void *out)
{
    if (Py_IS_TYPE(object, zonemap_type))
        *(const tamis_zonemap **)out = ((struct handle *)object)->zonemap;
    else if (object != Py_None)
        PyErr_Format(PyExc_TypeError, "expected a tamis.Zonemap, not %R",
                     (PyObject *)Py_TYPE(object));
    return !PyErr_Occurred();
}

int to_ids(PyObject *object, void *out)
{
    struct ids *ids = out;
    PyObject *tuple = object == Py_None ? NULL : PySequence_Tuple(object);

    if (!tuple)
        return object == Py_None;
    ids->count = (size_t)PyTuple_Size(tuple);
    if (!(ids->items = PyMem_Calloc(ids->count + 1, sizeof *ids->items)))
        PyErr_NoMemory();
    for (size_t i = 0; ids->items && !PyErr_Occurred() && i < ids->count; i++)
        ids->items[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, (Py_ssize_t)i));
    Py_DECREF(tuple);
    return !PyErr_Occurred();
}

PyObject *from_text(char *text)
{
    PyObject *object = PyUnicode_FromString(text);

    tamis_free(text);
    return object;
}

PyObject *from_ids(const int64_t *ids, size_t count)
{
    PyObject *list = PyList_New((Py_ssize_t)count);

    for (size_t i = 0; list && i < count; i++) {
        PyObject *id = PyLong_FromLongLong(ids[i]);

        if (!id || PyList_SetItem(list, (Py_ssize_t)i, id))
            Py_CLEAR(list);
    }
    return list;
}
