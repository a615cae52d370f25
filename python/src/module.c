/* The extension module tamis._core: its table of functions, and the creation of its types. */
#include "binding.h"

PyTypeObject *schema_type, *array_type, *filter_type, *source_type, *scan_type, *stream_type,
    *zonemap_type, *matrix_type, *descriptor_type;

void *new_object(PyTypeObject *type)
{
    return PyType_GenericAlloc(type, 0);
}

void free_object(void *object)
{
    PyTypeObject *type = Py_TYPE((PyObject *)object);

    PyObject_Free(object);
    Py_DECREF(type);
}

static PyObject *isa(PyObject *module, PyObject *unused)
{
    tamis_isa tier;
    tamis_error error;

    if (!succeeded(tamis_isa_select(TAMIS_ISA_BEST, &tier, &error), &error))
        return NULL;
    return PyUnicode_FromString(tamis_isa_name(tier));
}

static PyMethodDef functions[] = {
    METHOD("isa", isa, METH_NOARGS,
           "isa()\n--\n\nReturns the instruction set in use, such as 'avx2'. The environment "
           "variable TAMIS_ISA can lower it."),
    METHOD(
        "widen_schema", widen_schema, METH_VARARGS,
        "widen_schema(table, requested, /)\n--\n\n"
        "Returns the schema `requested`, with each struct given all the fields it has in `table`."),
    METHOD("split_filter", split_filter, METH_VARARGS, NULL),
    METHOD("new_storage", new_storage, METH_VARARGS, NULL),
    METHOD("stop_storages", stop_storages, METH_NOARGS, NULL),
    METHOD("open_source", open_source, METH_VARARGS, NULL),
    METHOD("source_of_batches", source_of_batches, METH_VARARGS, NULL),
    METHOD("source_of_snapshot", source_of_snapshot, METH_VARARGS, NULL),
    METHOD("source_of_stream", source_of_stream, METH_VARARGS, NULL),
    METHOD("stream_of_iterator", stream_of_iterator, METH_VARARGS, NULL),
    METHOD("pack_addresses", pack_addresses, METH_O, NULL),
    METHOD("build_set", build_set, METH_O, NULL),
    METHOD("plan_scan", plan_scan, WITH_KEYWORDS, NULL),
    METHOD("plan_descriptor", plan_descriptor, WITH_KEYWORDS, NULL),
    METHOD("build_zonemap", build_zonemap, METH_VARARGS, NULL),
    METHOD("store_build", store_build, METH_VARARGS, NULL),
    METHOD("store_list", store_list, METH_VARARGS, NULL),
    METHOD("store_load", store_load, METH_VARARGS, NULL),
    METHOD("store_drop", store_drop, METH_VARARGS, NULL),
    METHOD("store_write_segment", store_write_segment, METH_VARARGS, NULL),
    METHOD("store_change", store_change, METH_VARARGS, NULL),
    METHOD("parse_vector", parse_vector, METH_VARARGS, NULL),
    METHOD("print_vector", print_vector, METH_VARARGS, NULL),
    METHOD("prepare_vectors", prepare_vectors, METH_VARARGS, NULL),
    METHOD("restore_vectors", restore_vectors, METH_O, NULL),
    METHOD("convert_vectors", convert_vectors, METH_VARARGS, NULL),
    METHOD("decode_vectors", decode_vectors, METH_VARARGS, NULL),
    {0},
};

static bool add_types(PyObject *module)
{
    static const struct {
        PyTypeObject **type;
        PyType_Spec *spec;
    } types[] = {
        {&schema_type, &schema_spec},
        {&array_type, &array_spec},
        {&filter_type, &filter_spec},
        {&source_type, &source_spec},
        {&scan_type, &scan_spec},
        {&stream_type, &stream_spec},
        {&zonemap_type, &zonemap_spec},
        {&matrix_type, &matrix_spec},
        {&descriptor_type, &descriptor_spec},
    };

    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        *types[i].type = (PyTypeObject *)PyType_FromSpec(types[i].spec);
        if (!*types[i].type || PyModule_AddType(module, *types[i].type))
            return false;
    }
    return true;
}

/* Jansson seeds its hashes at its first use, under a spin lock that a fork could leave taken. */
static void seed_jansson(void)
{
    tamis_descriptor *none;

    if (!tamis_descriptor_from_json("{}", 2, &none, NULL))
        tamis_descriptor_free(none);
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tamis._core", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);

    seed_jansson();
    if (module && (!add_error_types(module) || !add_types(module) ||
                   PyModule_AddStringConstant(module, "version", tamis_version())))
        Py_CLEAR(module);
    return module;
}
