/* tamis.Array: an Arrow array that can be exported any number of times. Each export shares the
 * buffers, which are reference-counted. */
#include "binding.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Consumers release what they were given on any thread, without the GIL. */
struct shared_array {
    atomic_size_t count;
    struct ArrowArray arrow;
};

/* The private data of one exported ArrowArray. The pointers to its children follow the children
 * themselves. An empty array has no `shared`. */
struct node {
    struct shared_array *shared;
    struct ArrowArray dictionary, children[];
};

static void drop(struct shared_array *shared)
{
    if (atomic_fetch_sub(&shared->count, 1) > 1)
        return;
    shared->arrow.release(&shared->arrow);
    free(shared);
}

static void release_node(struct ArrowArray *array)
{
    struct node *node = array->private_data;

    for (int64_t i = 0; i < array->n_children; i++)
        if (node->children[i].release)
            node->children[i].release(&node->children[i]);
    if (node->dictionary.release)
        node->dictionary.release(&node->dictionary);
    if (node->shared)
        drop(node->shared);
    free(node);
    array->release = NULL;
}

/* Gives `out` a node of its own, with children and a dictionary that are yet to be filled in. */
static bool add_node(struct shared_array *shared, bool has_dictionary, struct ArrowArray *out)
{
    const size_t n = (size_t)out->n_children;
    struct node *node = calloc(1, sizeof *node + n * (sizeof *out + sizeof(void *)));

    out->release = node ? release_node : NULL;
    if (!node)
        return false;
    if ((node->shared = shared))
        atomic_fetch_add(&shared->count, 1);
    out->children = (struct ArrowArray **)(node->children + n);
    out->dictionary = has_dictionary ? &node->dictionary : NULL;
    out->private_data = node;
    for (size_t i = 0; i < n; i++)
        out->children[i] = &node->children[i];
    return true;
}

static bool copy_nodes(struct shared_array *shared, const struct ArrowArray *from,
                       struct ArrowArray *out)
{
    *out = *from;

    bool copied = add_node(shared, from->dictionary, out);

    for (int64_t i = 0; copied && i < from->n_children; i++)
        copied = copy_nodes(shared, from->children[i], out->children[i]);
    if (copied && from->dictionary)
        copied = copy_nodes(shared, from->dictionary, out->dictionary);
    if (!copied && out->release)
        release_node(out);
    return copied;
}

static int64_t count_buffers(const char *format)
{
    static const struct {
        const char *prefix;
        int64_t count;
    } layouts[] = {{"n", 0}, {"+r", 0}, {"+s", 1}, {"+w", 1}, {"+us", 1}, {"u", 3},
                   {"U", 3}, {"z", 3},  {"Z", 3},  {"v", 3},  {"+v", 3}};

    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (!strncmp(format, layouts[i].prefix, strlen(layouts[i].prefix)))
            return layouts[i].count;
    return 2;
}

bool make_empty(const struct ArrowSchema *type, struct ArrowArray *out)
{
    static const _Alignas(64) int64_t zero;
    static const void *buffers[] = {NULL, &zero, &zero};

    *out = (struct ArrowArray){.n_buffers = count_buffers(type->format),
                               .buffers = buffers,
                               .n_children = type->n_children};

    bool made = add_node(NULL, type->dictionary, out);

    for (int64_t i = 0; made && i < type->n_children; i++)
        made = make_empty(type->children[i], out->children[i]);
    if (made && type->dictionary)
        made = make_empty(type->dictionary, out->dictionary);
    if (!made && out->release)
        release_node(out);
    return made;
}

bool share_array(const struct array *array, struct ArrowArray *out)
{
    return copy_nodes(array->shared, array->arrow, out) || PyErr_NoMemory();
}

static void release_flat(struct ArrowArray *array)
{
    free(array->private_data);
    array->release = NULL;
}

void make_flat(struct flat *flat, int64_t length, struct ArrowArray *out)
{
    flat->buffers[0] = NULL;
    flat->buffers[1] = flat->values;
    *out = (struct ArrowArray){.length = length,
                               .n_buffers = 2,
                               .buffers = flat->buffers,
                               .release = release_flat,
                               .private_data = flat};
}

PyObject *new_array(struct schema *schema, struct ArrowArray *arrow)
{
    struct shared_array *shared = malloc(sizeof *shared);
    struct array *self = shared ? new_object(array_type) : NULL;

    if (!self) {
        arrow->release(arrow);
        free(shared);
        return PyErr_NoMemory();
    }
    atomic_init(&shared->count, 1);
    shared->arrow = *arrow;
    self->schema = (struct schema *)Py_NewRef((PyObject *)schema);
    self->shared = shared;
    self->arrow = &shared->arrow;
    return (PyObject *)self;
}

struct array *as_array(PyObject *object)
{
    struct ArrowSchema type;
    struct ArrowArray arrow;

    if (Py_IS_TYPE(object, array_type))
        return (struct array *)Py_NewRef(object);
    if (!import_array(object, &type, &arrow))
        return NULL;

    struct schema *schema = new_schema(&type);

    if (!schema) {
        arrow.release(&arrow);
        return NULL;
    }

    PyObject *self = new_array(schema, &arrow);

    Py_DECREF(schema);
    return (struct array *)self;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"data", NULL};
    PyObject *object;

    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:Array", names, &object))
        return NULL;
    return (PyObject *)as_array(object);
}

static void destroy(struct array *self)
{
    drop(self->shared);
    Py_DECREF(self->schema);
    free_object(self);
}

static Py_ssize_t length(struct array *self)
{
    return self->arrow->length;
}

static PyObject *describe(struct array *self)
{
    return PyUnicode_FromFormat("<tamis.Array of %zd rows>", length(self));
}

static PyObject *arrow_c_schema(struct array *self, PyObject *unused)
{
    return export_schema(self->schema);
}

static PyObject *get_schema(struct array *self, void *unused)
{
    return Py_NewRef((PyObject *)self->schema);
}

static PyObject *arrow_c_array(struct array *self, PyObject *args, PyObject *keywords)
{
    struct ArrowArray copy;

    if (!check_request(&self->schema->arrow, args, keywords) || !share_array(self, &copy))
        return NULL;

    PyObject *data = array_capsule(&copy), *type = data ? export_schema(self->schema) : NULL;
    PyObject *pair = type ? PyTuple_Pack(2, type, data) : NULL;

    Py_XDECREF(type);
    Py_XDECREF(data);
    return pair;
}

/* The memory behind a Py_buffer. Arrow's bits are unpacked to bytes. */
struct view_memory {
    Py_ssize_t length;
    bool flags[];
};

/* The buffer protocol, by which NumPy reads masks and indices. */
static int get_buffer(struct array *self, Py_buffer *view, int flags)
{
    const struct ArrowArray *arrow = self->arrow;
    const char *format = self->schema->arrow.format;
    const bool is_mask = !strcmp(format, "b");
    const Py_ssize_t width = is_mask ? sizeof(bool) : sizeof(uint32_t);

    view->obj = NULL;
    if ((!is_mask && strcmp(format, "I") != 0) || arrow->dictionary ||
        (arrow->null_count && arrow->buffers[0])) {
        PyErr_SetString(PyExc_BufferError, "only booleans and uint32 without nulls are a buffer");
        return -1;
    }

    struct view_memory *memory =
        PyMem_Malloc(sizeof *memory + (is_mask ? (size_t)arrow->length : 0));

    if (!memory) {
        PyErr_NoMemory();
        return -1;
    }
    memory->length = arrow->length;
    if (is_mask)
        unpack_bools(memory->flags, arrow);

    void *values = is_mask || !arrow->length ? (void *)memory->flags
                                             : (uint32_t *)arrow->buffers[1] + arrow->offset;

    if (PyBuffer_FillInfo(view, (PyObject *)self, values, arrow->length * width, true, flags)) {
        PyMem_Free(memory);
        return -1;
    }
    view->internal = memory;
    if ((flags & PyBUF_ND) && (flags & PyBUF_FORMAT)) {
        view->format = is_mask ? "?" : "I";
        view->itemsize = width;
        view->shape = &memory->length;
    }
    return 0;
}

static void release_buffer(struct array *self, Py_buffer *view)
{
    PyMem_Free(view->internal);
}

static PyMethodDef methods[] = {
    METHOD("__arrow_c_schema__", arrow_c_schema, METH_NOARGS, NULL),
    METHOD("__arrow_c_array__", arrow_c_array, WITH_KEYWORDS,
           "__arrow_c_array__($self, /, requested_schema=None)\n--\n\n"),
    {0},
};

static PyGetSetDef properties[] = {
    {.name = "schema",
     .get = (getter)get_schema,
     .doc = "The array's type, or the batch's schema."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Array(data)\n--\n\n"
     "An Arrow array or batch, for pyarrow.array(), pyarrow.record_batch() and the like.\n"
     "numpy.asarray() also accepts the results of Filter.mask() and Filter.indices().\n"
     "Wrapping a batch that is filtered many times saves exporting it each time."},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    SLOT(Py_tp_new, create),
    SLOT(Py_tp_dealloc, destroy),
    SLOT(Py_tp_repr, describe),
    SLOT(Py_mp_length, length),
    SLOT(Py_bf_getbuffer, get_buffer),
    SLOT(Py_bf_releasebuffer, release_buffer),
    {0},
};

PyType_Spec array_spec = {"tamis.Array", sizeof(struct array), 0, Py_TPFLAGS_DEFAULT, slots};
