/* Sources: the data that a scan reads. A source is a schema and a list of fragments, such as files.
 * A fragment is a sequence of chunks, such as record batches. A scan reads a range of rows of one
 * column of one chunk at a time. To scan its own storage, an engine fills in
 * tamis_source_callbacks.
 *
 * All functions are thread-safe. Any number of scans may share a source, unless it is one-pass (its
 * data can be read only once). */
#ifndef TAMIS_SOURCE_H
#define TAMIS_SOURCE_H

#include <tamis/arrow.h>
#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_source tamis_source;

/* Stands for a number of rows or fragments that is not known until the data is read. */
#define TAMIS_UNKNOWN (-1)

/* What is known about a fragment before it is opened. Tamis initializes the struct, to zero unless
 * a comment gives another value, and the `describe` callback fills in what it knows. Each fragment
 * of a source must have a different id. */
typedef struct tamis_fragment_info {
    size_t size;
    int64_t id;   /* preset to the fragment's index */
    int64_t rows; /* preset to TAMIS_UNKNOWN */
    /* A version of the fragment's content: it must change whenever the rows may have changed. A
     * scan uses a zonemap for the fragment only if the id, the number of rows and this identity all
     * match. Leaving it zero promises that the rows do not change while the source exists. Only
     * zonemaps built from this same tamis_source are then used. */
    uint64_t identity[2];
    /* Set this if no different rows, in any fragment or source, can have the same identity, as when
     * it is a hash. The fragment's zones are then still used after its id changes. */
    bool identity_is_unique;
    const char *name; /* for error messages; NULL, or valid as long as the source */
    /* The number of deleted rows. It is preset to TAMIS_UNKNOWN if the source has a `live_rows`
     * callback, which tells which rows they are. Setting it to 0 avoids those calls. Deleted rows
     * keep their positions, in zonemaps too, so a deletion does not change the identity. */
    int64_t deleted_rows;
    /* Optional, in addition to `identity`. Gives a version for one top-level column, so that its
     * zonemap stays valid when other columns change. It receives `context`, and may be called from
     * any thread for as long as the source exists. */
    void (*identify_column)(const void *context, const char *column, uint64_t identity[2]);
    const void *context;
    /* The approximate size of the fragment's rows in bytes, or 0 if unknown. A scan uses it to read
     * fewer rows at a time when rows are large. */
    int64_t bytes;
    const void *internal; /* reserved for Tamis: do not change it */
} tamis_fragment_info;

/* The rows that the `read` callback is asked for. The request and all that it points to are valid
 * only during the call. In its bitmaps, as in that of `live_rows`, row `start + i` is bit i % 64 of
 * word i / 64. */
typedef struct tamis_read_request {
    size_t size;
    int64_t column; /* the column's position in the schema */
    int64_t start;  /* the first row, counted from the start of the chunk */
    int64_t rows;
    /* One flag for the column, and one for each field nested in it, in depth-first order. The
     * values of a dictionary have no flags. The scan never looks at the array of a field whose flag
     * is 0. */
    const uint8_t *wanted;
    /* If set, the source may return a dictionary array instead of plain values: uint32 codes into a
     * dictionary of the column's type. This avoids expanding a column that is stored that way. The
     * code of a null row, or of a row that is not needed, may have any value. */
    bool accepts_codes;
    /* NULL, or a bitmap of the requested rows in which `selected` bits are set. The source may then
     * return either all `rows` rows or only the selected ones, whichever is cheaper. */
    const uint64_t *selection;
    int64_t selected;
    /* NULL, or a bitmap of the only rows that the scan will look at. It is never set together with
     * `selection`. The source must still return all `rows` rows, but the others may hold any valid
     * value. */
    const uint64_t *needed;
    /* The approximate memory limit for the returned array, or 0 for none. A source that needs more
     * may return EOVERFLOW. Whatever the cause of an EOVERFLOW, the scan then asks for fewer
     * rows. */
    int64_t max_bytes;
} tamis_read_request;

/* The functions through which a scan reads an engine's own storage.
 *
 * A callback that fails returns an errno value and writes a message to `error`, which is never
 * NULL. Tamis passes both on to its caller, with the reason if the error came from a call to Tamis.
 * Tamis does not close or release anything that the failed callback stored in its outputs. Arrays
 * from `read` are trusted like any other array from the host.
 *
 * `read` and `live_rows` may be called from any thread, and concurrently, even for the same chunk.
 * The other callbacks run on a thread of the host that is inside a call to Tamis: one that plans,
 * explains, counts, builds a zonemap, or creates, pulls or releases a stream. Several such threads
 * may call them concurrently, but each open fragment belongs to a single run. `close_source` runs
 * on the thread that drops the last reference to the source. */
typedef struct tamis_source_callbacks {
    size_t size;
    /* Set this if the data can be read only once and may be slow to arrive, as from a pipe. A scan
     * then delivers each chunk before it asks for the next, and a second run is refused. */
    bool one_pass;
    /* Set this if `read` decodes its data. The scan then asks for fewer rows at a time, so that
     * they are still in the CPU's cache when it tests them. */
    bool decodes;

    /* Optional. Fills in what is known about the fragment at `index`, without opening it. It may be
     * called many times for one fragment. If the number of fragments is unknown, it may also be
     * called for the index after the last. */
    int (*describe)(void *source, int64_t index, tamis_fragment_info *info, tamis_error *error);
    /* Optional. Returns an error, such as ENOTSUP, if `read` would refuse a wanted field of the
     * fragment at `index`. wanted[0] stands for the schema itself, and is followed by a flag for
     * each field in depth-first order.
     *
     * Before a scan creates a stream, it calls this for each fragment that it may open, unless the
     * source is one-pass or the number of fragments is unknown. Counts and zonemap builds do not
     * call it. */
    int (*check)(void *source, int64_t index, const uint8_t *wanted, tamis_error *error);
    /* Opens the fragment at `index`, and sets *fragment to a handle for it, or to NULL if there is
     * no such fragment. NULL marks the end of a source whose number of fragments is unknown. In any
     * other source, it makes the run fail with EINVAL. */
    int (*open_fragment)(void *source, int64_t index, void **fragment, tamis_error *error);
    /* Sets *chunk to a handle for the fragment's next chunk, and *rows to its number of rows. Sets
     * *chunk to NULL after the last chunk. This should be cheap, as a chunk may be closed without
     * being read. */
    int (*next_chunk)(void *fragment, void **chunk, int64_t *rows, tamis_error *error);
    /* Sets *out to the requested rows of one column. The scan releases the array from any thread,
     * possibly after the source has been closed. */
    int (*read)(void *chunk, const tamis_read_request *request, struct ArrowArray *out,
                tamis_error *error);
    /* Optional. Clears the bits of deleted rows in `bitmap`, which covers `rows` rows of the chunk
     * from row `start`. */
    int (*live_rows)(void *chunk, int64_t start, int64_t rows, uint64_t *bitmap,
                     tamis_error *error);
    /* Each of these is optional. A fragment is closed after all its chunks, and the source after
     * all its fragments. */
    void (*close_chunk)(void *chunk);
    void (*close_fragment)(void *fragment);
    void (*close_source)(void *source);
} tamis_source_callbacks;

/* Creates a source that reads through `callbacks`, which are copied. `n_fragments` may be
 * TAMIS_UNKNOWN. `state` is passed to the callbacks as their `source` argument. The source takes
 * ownership of `state` even on failure, in which case `close_source` is called before this function
 * returns. */
TAMIS_API int tamis_source_new(const struct ArrowSchema *schema, int64_t n_fragments,
                               const tamis_source_callbacks *callbacks, void *state,
                               tamis_source **out, tamis_error *error);

typedef struct tamis_batches_options {
    size_t size;
    /* Checks each batch once, as tamis_array_validate() does. A list of batches is checked when the
     * source is created, and the batches of a stream as they are pulled. */
    bool validate;
    /* Optional. The identity of every fragment (see tamis_fragment_info), which must change
     * whenever the batches may have changed. If it is zero, batches are recognized by the addresses
     * of their buffers. A zonemap built from a list of batches then keeps them alive, and one built
     * from a stream is never used by a scan. */
    uint64_t identity[2];
} tamis_batches_options;

/* Creates a source with one fragment for each batch. Takes ownership of the batches, even on
 * failure, but not of the C array that holds them. The shape of a batch is checked when a run reads
 * it. */
TAMIS_API int tamis_source_from_batches(const struct ArrowSchema *schema,
                                        struct ArrowArray *batches, size_t n_batches,
                                        const tamis_batches_options *options, tamis_source **out,
                                        tamis_error *error);

/* Creates a one-pass source with one fragment for each batch of `stream`. Takes ownership of the
 * stream, even on failure. No batch is pulled until a run needs it. */
TAMIS_API int tamis_source_from_stream(struct ArrowArrayStream *stream,
                                       const tamis_batches_options *options, tamis_source **out,
                                       tamis_error *error);

/* Sets *out to the source's schema. The caller releases it. For a source of several files, the
 * first call reads the schema of each, and scans that are planned afterwards have the same types.
 */
TAMIS_API int tamis_source_schema(const tamis_source *source, struct ArrowSchema *out,
                                  tamis_error *error);

/* Sets *ids to the ids of all fragments, in order and including empty ones, and *n_ids to their
 * number. Returns EINVAL if the number of fragments is unknown. The caller frees *ids with
 * tamis_free(). */
TAMIS_API int tamis_source_fragment_ids(const tamis_source *source, int64_t **ids, size_t *n_ids,
                                        tamis_error *error);

/* Sets *rows to about the number of rows, for a query planner, or to TAMIS_UNKNOWN for a source
 * that can only be read in order. It reads no rows. Where fragments must be opened to learn their
 * size, it opens only a few, and takes the others to be like them. */
TAMIS_API int tamis_source_estimate_rows(const tamis_source *source, int64_t *rows,
                                         tamis_error *error);

/* Frees a source. Scans and store changes that use it stay valid, as they hold their own
 * references. */
TAMIS_API void tamis_source_free(tamis_source *source);

#ifdef __cplusplus
}
#endif

#endif
