/* The bindings that parse vector descriptors, and convert the schemas and data of vector columns.
 */
#include "binding.h"

PyObject *parse_vector(PyObject *module, PyObject *args)
{
    const char *descriptor = NULL;
    int64_t dimension;
    tamis_element element;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "O&", to_text, &descriptor) ||
        !succeeded(tamis_vector_parse(descriptor, &dimension, &element, &error), &error))
        return NULL;
    return Py_BuildValue("Ls", (long long)dimension, element_name(element));
}

PyObject *print_vector(PyObject *module, PyObject *args)
{
    char descriptor[TAMIS_VECTOR_DESCRIPTOR_SIZE];
    long long dimension;
    tamis_element element;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "LO&", &dimension, to_element, &element) ||
        !succeeded(tamis_vector_print(dimension, element, descriptor, &error), &error))
        return NULL;
    return PyUnicode_FromString(descriptor);
}

PyObject *prepare_vectors(PyObject *module, PyObject *args)
{
    PyObject *object;
    int for_parquet;
    struct schema *schema;
    struct ArrowSchema out;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "Op", &object, &for_parquet) || !(schema = as_schema(object)))
        return NULL;

    const int status = tamis_vector_prepare_schema(
        &schema->arrow, for_parquet ? TAMIS_VECTOR_PARQUET : TAMIS_VECTOR_LANCE, &out, &error);

    Py_DECREF(schema);
    return succeeded(status, &error) ? (PyObject *)new_schema(&out) : NULL;
}

PyObject *restore_vectors(PyObject *module, PyObject *object)
{
    struct schema *schema = as_schema(object);
    struct ArrowSchema out;
    tamis_error error;

    if (!schema)
        return NULL;

    const int status = tamis_vector_restore_schema(&schema->arrow, &out, &error);

    Py_DECREF(schema);
    return succeeded(status, &error) ? (PyObject *)new_schema(&out) : NULL;
}

static PyObject *convert_array(const struct array *array, struct schema *to)
{
    struct ArrowArray taken, out;
    tamis_error error;

    if (!share_array(array, &taken))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status =
        tamis_vector_convert(&array->schema->arrow, &taken, &to->arrow, NULL, &out, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? new_array(to, &out) : NULL;
}

static PyObject *convert_stream(PyObject *object, const struct schema *to)
{
    struct ArrowArrayStream taken, out;
    tamis_error error;

    if (!import_stream(object, &taken))
        return NULL;

    PyThreadState *thread = PyEval_SaveThread();
    const int status = tamis_vector_convert_stream(&taken, &to->arrow, NULL, &out, &error);

    PyEval_RestoreThread(thread);
    return succeeded(status, &error) ? new_stream(&out) : NULL;
}

PyObject *convert_vectors(PyObject *module, PyObject *args)
{
    PyObject *data, *object;
    struct schema *to;

    if (!PyArg_ParseTuple(args, "OO", &data, &object) || !(to = as_schema(object)))
        return NULL;

    PyObject *result = Py_IS_TYPE(data, array_type) ? convert_array((struct array *)data, to)
                                                    : convert_stream(data, to);

    Py_DECREF(to);
    return result;
}
