/* Declarations shared by the files of the extension module tamis._core, which binds the C library.
 * A function that fails sets a Python exception, and returns NULL or false. A function that "takes"
 * an argument becomes responsible for releasing it. */
#ifndef TAMIS_PYTHON_BINDING_H
#define TAMIS_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <tamis/descriptor.h>
#include <tamis/formats.h>
#include <tamis/tamis.h>

/* Python's tables store functions of several types in one field, so these macros cast them. */
#define SLOT(id, function)                                                                         \
    {                                                                                              \
        id, (void *)(uintptr_t)(function)                                                          \
    }
#define METHOD(name, function, flags, doc)                                                         \
    {                                                                                              \
        name, (PyCFunction)(void (*)(void))(function), flags, doc                                  \
    }
#define WITH_KEYWORDS (METH_VARARGS | METH_KEYWORDS)

/* The flags of a type that Python code cannot instantiate. */
#define NO_CONSTRUCTOR (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION)

/* module.c */

extern PyTypeObject *schema_type, *array_type, *filter_type, *source_type, *scan_type, *stream_type,
    *zonemap_type, *matrix_type, *descriptor_type;
extern PyType_Spec schema_spec, array_spec, filter_spec, source_spec, scan_spec, stream_spec,
    zonemap_spec, matrix_spec, descriptor_spec;

/* Allocates a zeroed object, and frees one as the last step of its destructor. */
void *new_object(PyTypeObject *type);
void free_object(void *object);

/* errors.c */

/* How many forks lie between this process and the one that imported the module. */
extern unsigned long n_forks;

bool add_error_types(PyObject *module);

/* Raises tamis.Error with this message and no reason. If a signal handler raised an exception while
 * Tamis worked, raises that one instead. */
void raise_error(int status, const char *message);

/* Like raise_error(), for a failure of the library: keeps its reason, and raises tamis.Fallback for
 * a fallback. */
void raise_library_error(int status, const tamis_error *error);

static inline void *fail(int status, const char *message)
{
    raise_error(status, message);
    return NULL;
}

__attribute__((format(printf, 2, 3))) void *fail_with(int status, const char *format, ...);

static inline bool succeeded(int status, const tamis_error *error)
{
    if (status)
        raise_library_error(status, error);
    return !status;
}

/* Clears the current exception, writes its message to `error`, and returns its errno. One that is
 * not an Exception, such as KeyboardInterrupt, gives ECANCELED and is kept for raise_error(). */
int take_exception(tamis_error *error);

/* The `interrupted` callback: runs Python's signal handlers now and then, on the main thread. */
bool poll_signals(void *unused);

/* Makes Python raise a signal handler's exception later, when another library reads our stream and
 * cannot pass it on. Needs no GIL. */
void raise_signal_later(void);

/* arguments.c: converters for the "O&" format. None leaves the default. */

struct names {
    PyObject *owner; /* of the texts */
    const char **texts;
    size_t count;
};

struct ids {
    int64_t *items;
    size_t count;
};

/* The caller ends with PyMem_Free(ids.items), even after a failure. */
int to_ids(PyObject *object, void *out);

int to_zonemap(PyObject *object, void *out);
int to_text(PyObject *object, void *text);
int to_required_text(PyObject *object, void *text); /* refuses None */
int to_float_order(PyObject *object, void *order);
int to_element(PyObject *object, void *element);
int to_names(PyObject *object, void *out);
void free_names(struct names *names);

const char *element_name(tamis_element element);

/* Converts text that the library returned to a str, and frees it. */
PyObject *from_text(char *text);

PyObject *from_ids(const int64_t *ids, size_t count);

/* session.c */

struct session {
    tamis_session session;
    tamis_builder *builder;
    tamis_parameter *parameters;
    PyObject *zone, *encoded; /* the owners of the texts */
};

/* `now` is in microseconds, or 0. The caller ends with free_session(), even after a failure. */
bool make_session(PyObject *time_zone, PyObject *params, long long now, struct session *out);
void free_session(struct session *self);

/* Returns a capsule with the tamis_set of an array, or None if its type suits none. */
PyObject *build_set(PyObject *module, PyObject *keys);

/* capsule.c: the Arrow PyCapsule interface. Making a capsule takes the struct, even on failure. */

PyObject *schema_capsule(struct ArrowSchema *schema);
PyObject *array_capsule(struct ArrowArray *array);
PyObject *stream_capsule(struct ArrowArrayStream *stream);

/* Reads the arguments of an export method. The protocol lets a producer ignore a request for other
 * types, but not one for another number of columns. */
bool check_request(const struct ArrowSchema *schema, PyObject *args, PyObject *keywords);

/* The caller releases what these fill in. */
bool import_schema(PyObject *object, struct ArrowSchema *schema);
bool import_array(PyObject *object, struct ArrowSchema *schema, struct ArrowArray *array);
bool import_stream(PyObject *object, struct ArrowArrayStream *stream);

/* Releases a stream without the GIL, since it may wait for threads that need the GIL. */
void release_without_gil(struct ArrowArrayStream *stream);

void *fail_stream(struct ArrowArrayStream *stream, int status);

/* schema.c */

struct schema {
    PyObject_HEAD struct ArrowSchema arrow;
};

/* Takes the struct, even on failure. */
struct schema *new_schema(struct ArrowSchema *arrow);

/* Returns a new reference to the object if it is a Schema, or else imports its schema. */
struct schema *as_schema(PyObject *object);

/* Makes the schema of a type without children. `format` must be a string literal. */
struct schema *plain_schema(const char *format);

PyObject *export_schema(const struct schema *schema);
PyObject *widen_schema(PyObject *module, PyObject *args);

/* array.c */

struct array {
    PyObject_HEAD struct schema *schema;
    struct shared_array *shared;
    const struct ArrowArray *arrow;
};

/* Takes the array, even on failure. */
PyObject *new_array(struct schema *schema, struct ArrowArray *arrow);

/* Returns a new reference to the object if it is an Array, or else imports its data. */
struct array *as_array(PyObject *object);

/* Exports the array without copying its buffers. The caller releases *out. */
bool share_array(const struct array *array, struct ArrowArray *out);

/* The memory of an array that has values, no nulls and no children. */
struct flat {
    const void *buffers[2];
    _Alignas(16) uint8_t values[];
};

/* Takes memory from malloc(). Needs no GIL. */
void make_flat(struct flat *flat, int64_t length, struct ArrowArray *out);

/* Makes an array of no rows. Returns false, and sets no exception, when out of memory. */
bool make_empty(const struct ArrowSchema *type, struct ArrowArray *out);

/* addresses.c */

PyObject *pack_addresses(PyObject *module, PyObject *object);

/* dlpack.c: the methods of an object whose buffer is a matrix of floats, row after row. */

PyObject *export_dlpack(PyObject *matrix, PyObject *args, PyObject *keywords);
PyObject *dlpack_device(PyObject *matrix, PyObject *unused);

/* iterator.c */

PyObject *stream_of_iterator(PyObject *module, PyObject *args);

/* pushdown.c */

PyObject *split_filter(PyObject *module, PyObject *args);

/* selection.c */

/* A bitmap of `rows` bits, as bytes, from a tuple of boolean Arrays or from a buffer of bools. */
PyObject *selection_bitmap(PyObject *object, int64_t rows);

/* Writes a byte for each row of a boolean array that has no nulls. */
void unpack_bools(bool *bools, const struct ArrowArray *array);

/* vector.c, matrix.c */

PyObject *parse_vector(PyObject *module, PyObject *args);
PyObject *print_vector(PyObject *module, PyObject *args);
PyObject *prepare_vectors(PyObject *module, PyObject *args);
PyObject *restore_vectors(PyObject *module, PyObject *object);
PyObject *convert_vectors(PyObject *module, PyObject *args);
PyObject *decode_vectors(PyObject *module, PyObject *args);

/* handle.c */

/* A source, a scan, a zonemap or a descriptor. */
struct handle {
    PyObject_HEAD union {
        void *any;
        tamis_source *source;
        tamis_scan *scan;
        tamis_zonemap *zonemap;
        tamis_descriptor *descriptor;
    };
};

/* Takes the handle that a call made, or raises that call's failure. */
PyObject *new_handle(PyTypeObject *type, int status, void *handle, const tamis_error *error);
void destroy_handle(struct handle *self);

/* storage.c */

PyObject *new_storage(PyObject *module, PyObject *args);
int to_storage(PyObject *object, void *out);

/* Runs at exit. It refuses further calls of storages, and waits briefly for those under way. */
PyObject *stop_storages(PyObject *module, PyObject *unused);

/* Whether a scan may need the GIL on other threads. Needs no GIL. */
bool has_storages(void);

/* source.c, zonemap.c */

struct opening {
    const char **paths; /* the caller frees the list with PyMem_Free(), even after a failure */
    tamis_open_options options;
};

/* Reads the arguments of open_source(). */
bool parse_open_arguments(PyObject *args, struct opening *out);

PyObject *open_source(PyObject *module, PyObject *args);
PyObject *source_of_batches(PyObject *module, PyObject *args);
PyObject *source_of_stream(PyObject *module, PyObject *args);
PyObject *build_zonemap(PyObject *module, PyObject *args);

/* scan.c, descriptor.c */

struct query {
    tamis_scan_options options;
    struct names columns;
    struct ids fragments;
    struct session session;
    void *row_ranges, *row_addresses; /* from PyMem_Calloc() */
};

/* The caller ends with free_query(), even after a failure. */
bool parse_query(PyObject *keywords, struct query *out);
void free_query(struct query *query);

PyObject *plan_scan(PyObject *module, PyObject *args, PyObject *keywords);
PyObject *plan_descriptor(PyObject *module, PyObject *args, PyObject *keywords);

/* snapshot.c */

PyObject *source_of_snapshot(PyObject *module, PyObject *args);

/* store.c */

PyObject *store_build(PyObject *module, PyObject *args);
PyObject *store_list(PyObject *module, PyObject *args);
PyObject *store_load(PyObject *module, PyObject *args);
PyObject *store_drop(PyObject *module, PyObject *args);
PyObject *store_write_segment(PyObject *module, PyObject *args);
PyObject *store_change(PyObject *module, PyObject *args);

/* stream.c */

/* Takes the stream, even on failure. */
PyObject *new_stream(struct ArrowArrayStream *arrow);

/* If this module exported the stream, removes its wrapper, so that its errors keep their reason. */
void unwrap_stream(struct ArrowArrayStream *stream);

#endif
