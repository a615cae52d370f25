/* tamis.Filter: a compiled predicate that tests batches in memory. */
#include "binding.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* Filtering fewer rows than this takes less time than releasing the GIL. */
#define ROWS_WORTH_THE_GIL 4096

struct filter {
    PyObject_HEAD tamis_filter *handle;
    pthread_mutex_t lock;  /* the handle serves one thread at a time */
    unsigned long n_forks; /* its value when the handle was last known to be usable */
    char *where;
    struct names columns;
    struct session session;
    tamis_filter_options options;
    struct schema *input, *output, *mask_type, *indices_type;
    PyObject *checked; /* the last schema that was found to match */
};

static int out_of_memory(tamis_error *error)
{
    (void)snprintf(error->message, sizeof error->message, "out of memory");
    return ENOMEM;
}

static int find_mask(tamis_filter *filter, struct ArrowArray *batch, struct ArrowArray *out,
                     tamis_error *error)
{
    struct flat *flat = malloc(sizeof *flat + ((size_t)batch->length + 63) / 64 * 8);
    const int status =
        flat ? tamis_filter_mask(filter, batch, flat->values, error) : out_of_memory(error);

    if (status)
        free(flat);
    else
        make_flat(flat, batch->length, out);
    return status;
}

static int find_indices(tamis_filter *filter, struct ArrowArray *batch, struct ArrowArray *out,
                        tamis_error *error)
{
    /* A batch that the library refuses needs no room. */
    const size_t room = batch->length > INT64_C(1) << 32 ? 0 : (size_t)batch->length;
    struct flat *flat = malloc(sizeof *flat + room * sizeof(uint32_t));
    int64_t count;
    const int status =
        flat ? tamis_filter_indices(filter, batch, NULL, (uint32_t *)flat->values, &count, error)
             : out_of_memory(error);

    if (status) {
        free(flat);
        return status;
    }

    struct flat *smaller = realloc(flat, sizeof *flat + (size_t)count * sizeof(uint32_t));

    make_flat(smaller ? smaller : flat, count, out);
    return 0;
}

static int keep_rows(tamis_filter *filter, struct ArrowArray *batch, struct ArrowArray *out,
                     tamis_error *error)
{
    return tamis_filter_consume(filter, batch, NULL, out, error);
}

static bool accepts(struct filter *self, struct schema *schema)
{
    tamis_error error;

    if (self->checked == (PyObject *)schema)
        return true;

    const int status = tamis_schema_check(&self->input->arrow, &schema->arrow, &error);

    if (status)
        return fail_with(status, "the batch does not match the filter's schema: %s", error.message);

    PyObject *before = self->checked;

    self->checked = Py_NewRef((PyObject *)schema);
    Py_XDECREF(before);
    return true;
}

typedef int operation(tamis_filter *filter, struct ArrowArray *batch, struct ArrowArray *out,
                      tamis_error *error);

/* A thread that ran the filter during a fork has left it locked and half changed, so it is made
 * anew. The GIL keeps other threads off meanwhile. */
static bool recover_from_fork(struct filter *self)
{
    tamis_filter *handle;
    tamis_error error;

    if (self->n_forks == n_forks)
        return true;
    if (!pthread_mutex_trylock(&self->lock)) {
        pthread_mutex_unlock(&self->lock);
    } else if (succeeded(tamis_filter_compile(&self->input->arrow, self->where, &self->options,
                                              &handle, &error),
                         &error)) {
        self->handle = handle;
        pthread_mutex_init(&self->lock, NULL);
    } else {
        return false;
    }
    self->n_forks = n_forks;
    return true;
}

static bool run_locked(struct filter *self, operation *run, struct ArrowArray *batch,
                       struct ArrowArray *out)
{
    PyThreadState *thread = NULL;
    tamis_error error;

    if (batch->length >= ROWS_WORTH_THE_GIL || pthread_mutex_trylock(&self->lock)) {
        thread = PyEval_SaveThread();
        pthread_mutex_lock(&self->lock);
    }

    const int status = run(self->handle, batch, out, &error);

    pthread_mutex_unlock(&self->lock);
    if (thread)
        PyEval_RestoreThread(thread);
    return succeeded(status, &error);
}

static PyObject *run_on(struct filter *self, PyObject *object, operation *run, struct schema *type)
{
    struct array *array = as_array(object);

    if (!array)
        return NULL;

    /* Only keep_rows() takes the batch, and so needs a struct of its own. */
    struct ArrowArray batch = *array->arrow, out;
    const bool ran = accepts(self, array->schema) && recover_from_fork(self) &&
                     (run != keep_rows || share_array(array, &batch)) &&
                     run_locked(self, run, &batch, &out);

    Py_DECREF(array);
    return ran ? new_array(type, &out) : NULL;
}

static PyObject *mask(struct filter *self, PyObject *batch)
{
    return run_on(self, batch, find_mask, self->mask_type);
}

static PyObject *indices(struct filter *self, PyObject *batch)
{
    return run_on(self, batch, find_indices, self->indices_type);
}

static PyObject *apply(struct filter *self, PyObject *batch)
{
    return run_on(self, batch, keep_rows, self->output);
}

static bool compile(struct filter *self, const char *where)
{
    if (!(self->where = strdup(where)))
        return PyErr_NoMemory();

    struct ArrowSchema output;
    tamis_error error;
    PyThreadState *thread = PyEval_SaveThread();
    int status =
        tamis_filter_compile(&self->input->arrow, where, &self->options, &self->handle, &error);

    if (!status)
        status = tamis_filter_schema(self->handle, &output, &error);
    PyEval_RestoreThread(thread);
    return succeeded(status, &error) && (self->output = new_schema(&output)) &&
           (self->mask_type = plain_schema("b")) && (self->indices_type = plain_schema("I"));
}

/* In microseconds since 1970. */
static long long read_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (long long)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static PyObject *create(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    static char *names[] = {"where",     "schema", "float_order", "columns", "validate",
                            "time_zone", "params", "now",         NULL};
    tamis_filter_options options = {.size = sizeof options};
    struct filter *self = NULL;
    struct names columns = {0};
    const char *where = NULL;
    PyObject *schema, *time_zone = Py_None, *params = Py_None;
    long long now = 0;
    int validate = 0;

    if (PyArg_ParseTupleAndKeywords(args, keywords, "O&O|O&$O&pOOL:Filter", names, to_required_text,
                                    &where, &schema, to_float_order, &options.float_order, to_names,
                                    &columns, &validate, &time_zone, &params, &now) &&
        (self = new_object(type))) {
        pthread_mutex_init(&self->lock, NULL);
        options.validate = validate;
        options.columns = columns.texts;
        options.n_columns = columns.count;
        options.session = &self->session.session;
        self->options = options;
        self->columns = columns;
        columns = (struct names){0};
        self->n_forks = n_forks;
        if (!make_session(time_zone, params, now ? now : read_clock(), &self->session) ||
            !(self->input = as_schema(schema)) || !compile(self, where))
            Py_CLEAR(self);
    }
    free_names(&columns);
    return (PyObject *)self;
}

static void destroy(struct filter *self)
{
    tamis_filter_free(self->handle);
    pthread_mutex_destroy(&self->lock);
    free(self->where);
    free_names(&self->columns);
    free_session(&self->session);
    Py_XDECREF((PyObject *)self->input);
    Py_XDECREF((PyObject *)self->output);
    Py_XDECREF((PyObject *)self->mask_type);
    Py_XDECREF((PyObject *)self->indices_type);
    Py_XDECREF(self->checked);
    free_object(self);
}

/* For pickle, which compiles the filter again. */
static PyObject *get_arguments(struct filter *self, PyObject *unused)
{
    const struct session *session = &self->session;

    return Py_BuildValue("(sOs){sOsOsOsOsL}", self->where, self->input,
                         self->options.float_order == TAMIS_FLOAT_IEEE ? "ieee" : "sql", "columns",
                         self->columns.owner ? self->columns.owner : Py_None, "validate",
                         self->options.validate ? Py_True : Py_False, "time_zone", session->zone,
                         "params", session->encoded ? session->encoded : Py_None, "now",
                         (long long)session->session.now);
}

static PyMethodDef methods[] = {
    METHOD("__getnewargs_ex__", get_arguments, METH_NOARGS, NULL),
    METHOD("mask", mask, METH_O,
           "mask($self, batch, /)\n--\n\nReturns a boolean for each row: true if it passes, never "
           "null."),
    METHOD(
        "indices", indices, METH_O,
        "indices($self, batch, /)\n--\n\nReturns the positions of the rows that pass, as uint32."),
    METHOD("apply", apply, METH_O,
           "apply($self, batch, /)\n--\n\nReturns a batch of the rows that pass."),
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc,
     "Filter(where, schema, float_order='sql', *, columns=None, validate=False, "
     "time_zone=None, params=None, now=0)\n--\n\n"
     "A SQL predicate, compiled for batches of one schema.\n\n"
     "`columns` chooses the columns that apply() returns. `validate` checks the offsets,\n"
     "views and dictionary codes of each batch, which are otherwise trusted.\n"
     "`float_order`, `time_zone` and `params` are as for scan(). `now` is what now() gives,\n"
     "in microseconds since 1970; with 0, the time of this call.\n"
     "Threads that share a filter take turns."},
    {Py_tp_methods, methods},
    SLOT(Py_tp_new, create),
    SLOT(Py_tp_dealloc, destroy),
    {0},
};

PyType_Spec filter_spec = {"tamis.Filter", sizeof(struct filter), 0, Py_TPFLAGS_DEFAULT, slots};
