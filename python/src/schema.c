/* tamis.Schema: an Arrow schema that can be exported any number of times. */
#include "binding.h"

struct schema *new_schema(struct ArrowSchema *arrow)
{
    struct schema *self = new_object(schema_type);

    if (self)
        self->arrow = *arrow;
    else
        arrow->release(arrow);
    return self;
}

static void release_static(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

struct schema *plain_schema(const char *format)
{
    return new_schema(
        &(struct ArrowSchema){.format = format, .name = "", .release = release_static});
}

struct schema *as_schema(PyObject *object)
{
    struct ArrowSchema arrow;

    if (Py_IS_TYPE(object, schema_type))
        return (struct schema *)Py_NewRef(object);
    return import_schema(object, &arrow) ? new_schema(&arrow) : NULL;
}

PyObject *export_schema(const struct schema *schema)
{
    struct ArrowSchema copy;
    tamis_error error;

    if (!succeeded(tamis_schema_copy(&schema->arrow, &copy, &error), &error))
        return NULL;
    return schema_capsule(&copy);
}

PyObject *widen_schema(PyObject *module, PyObject *args)
{
    PyObject *first, *second;
    struct ArrowSchema widened;
    tamis_error error;

    if (!PyArg_ParseTuple(args, "OO:widen_schema", &first, &second))
        return NULL;

    struct schema *table = as_schema(first), *requested = table ? as_schema(second) : NULL;
    const bool made =
        requested &&
        succeeded(tamis_schema_widen(&table->arrow, &requested->arrow, &widened, &error), &error);

    Py_XDECREF((PyObject *)table);
    Py_XDECREF((PyObject *)requested);
    return made ? (PyObject *)new_schema(&widened) : NULL;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"schema", NULL};
    PyObject *object;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:Schema", names, &object))
        return NULL;
    return (PyObject *)as_schema(object);
}

static void destroy(struct schema *self)
{
    self->arrow.release(&self->arrow);
    free_object(self);
}

static PyObject *describe(struct schema *self)
{
    char *text;

    if (tamis_schema_describe(&self->arrow, &text, NULL))
        return PyUnicode_FromFormat("<tamis.Schema of the format %s>", self->arrow.format);
    return from_text(text);
}

static PyObject *arrow_c_schema(struct schema *self, PyObject *unused)
{
    return export_schema(self);
}

static PyObject *get_names(struct schema *self, void *unused)
{
    PyObject *list = PyList_New((Py_ssize_t)self->arrow.n_children);

    for (int64_t i = 0; list && i < self->arrow.n_children; i++) {
        const char *text = self->arrow.children[i]->name;
        PyObject *name = PyUnicode_FromString(text ? text : "");

        if (!name || PyList_SetItem(list, (Py_ssize_t)i, name))
            Py_CLEAR(list);
    }
    return list;
}

static PyGetSetDef properties[] = {
    {.name = "names", .get = (getter)get_names, .doc = "The names of the top-level fields."},
    {0},
};

static PyMethodDef methods[] = {
    METHOD("__arrow_c_schema__", arrow_c_schema, METH_NOARGS, NULL),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Schema(schema)\n--\n\nAn Arrow schema, for pyarrow.schema() and the like."},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    SLOT(Py_tp_new, create),
    SLOT(Py_tp_dealloc, destroy),
    SLOT(Py_tp_repr, describe),
    {0},
};

PyType_Spec schema_spec = {"tamis.Schema", sizeof(struct schema), 0, Py_TPFLAGS_DEFAULT, slots};
