/* What a scan reads. A source is a schema and a list of fragments (files, say); a fragment is a
 * sequence of chunks (record batches, say); a scan reads row ranges of single columns of a chunk.
 * An engine brings its own storage by filling in tamis_source_callbacks.
 *
 * All functions are thread-safe, and any number of scans may share a source that is not
 * one-pass. */
#ifndef TAMIS_SOURCE_H
#define TAMIS_SOURCE_H

#include <tamis/arrow.h>
#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_source tamis_source;

/* A number of rows or fragments that only reading can tell. */
#define TAMIS_UNKNOWN (-1)

/* Tamis presets it, with zeros where nothing else is said, and `describe` fills in what it knows.
 * No two fragments may have one id. */
typedef struct tamis_fragment_info {
    size_t size;
    int64_t id;   /* preset to the fragment's index */
    int64_t rows; /* preset to TAMIS_UNKNOWN */
    /* Changes whenever the fragment's rows may, as a version does. Zones are used only if they have
     * the fragment's id, number of rows and identity. Left at zero, it says that the rows stay as
     * they are while the source lives: only zones built from that very source are then used. */
    uint64_t identity[2];
    /* Whether no other rows, of any fragment or source, have that identity, as with a hash. Zones
     * then follow the fragment when its id changes. */
    bool identity_is_unique;
    const char *name; /* for messages; NULL, or valid as long as the source */
    /* How many of the rows are deleted; preset to TAMIS_UNKNOWN if there is a `live_rows`, which
     * tells which, and is not called if this is 0. Deleted rows keep their place, also in zonemaps,
     * so deleting leaves the identity alone. */
    int64_t deleted_rows;
    /* Optional, beside `identity`, where columns change apart: that of one top-level column, which
     * zonemaps then go by. It may be called from any thread, as long as the source lives. */
    void (*identify_column)(const void *context, const char *column, uint64_t identity[2]);
    const void *context;
    /* Roughly what its rows take, or 0. Long rows are then read fewer at a time. */
    int64_t bytes;
    const void *internal; /* Tamis's own: leave it as it is */
} tamis_fragment_info;

/* A request and what it points to last for the call. In its bitmaps, and in that of `live_rows`,
 * the i-th row from `start` is bit i % 64 of word i / 64. */
typedef struct tamis_read_request {
    size_t size;
    int64_t column; /* its position in the schema */
    int64_t start;  /* the first row, counted from the start of the chunk */
    int64_t rows;
    /* A flag for the column and for each field below it, depth first, not entering dictionaries.
     * The scan never looks at the array of a field whose flag is 0. */
    const uint8_t *wanted;
    /* Whether the answer may be uint32 codes into a dictionary of the column's type, as where it is
     * stored so. A code under a null, or in a row that is not needed, may be anything. */
    bool accepts_codes;
    /* NULL, or a bitmap over the `rows` rows, of which `selected` are set. The source then answers
     * with all the rows or with just these, as suits it. */
    const uint64_t *selection;
    int64_t selected;
    /* NULL, or without a selection a bitmap of the only rows that will be looked at. The answer
     * has all the rows, but the others may hold any valid value. */
    const uint64_t *needed;
    /* 0, or about the most memory that the answer should take. A source that would need more may
     * fail with EOVERFLOW: after that failure, for any reason, the scan asks for fewer rows. */
    int64_t max_bytes;
} tamis_read_request;

/* A callback that fails returns an errno value and writes a message to `error`, which is never
 * NULL. Tamis passes both on, and neither closes nor releases what that call put out. Answers are
 * trusted as any array is.
 *
 * `read` and `live_rows` are called from any thread, several at once, also on one chunk. The others
 * are called from a thread that is in a call to Tamis: one that plans, explains, counts, builds a
 * zonemap, or makes, pulls or releases a stream. Several may be at once, but each open fragment
 * belongs to one run. `close_source` comes from the thread that lets go of the source last. */
typedef struct tamis_source_callbacks {
    size_t size;
    /* Whether the data can be read only once and may be slow to come, as from a pipe. A scan then
     * asks for no chunk before it has delivered the last one, and a second run is refused. */
    bool one_pass;
    /* Whether `read` decodes, so that it pays to ask for few rows at a time, while they stay in the
     * cache. */
    bool decodes;

    /* Optional. Tells what is known of a fragment without opening it. It may be asked many times,
     * and where the number of fragments is unknown, also of the one past the last. */
    int (*describe)(void *source, int64_t index, tamis_fragment_info *info, tamis_error *error);
    /* Optional. Fails, as with ENOTSUP, if `read` would refuse a field of this fragment. `wanted`
     * has a flag for each field, depth first, after one for the schema. Before a stream exists, a
     * scan calls it for each fragment that it may open, unless the source is one-pass or their
     * number is unknown. Counts and zonemap builds do not call it. */
    int (*check)(void *source, int64_t index, const uint8_t *wanted, tamis_error *error);
    /* Sets *fragment to NULL if there is no such fragment, which ends a source whose number of
     * fragments is unknown, and is EINVAL in any other. */
    int (*open_fragment)(void *source, int64_t index, void **fragment, tamis_error *error);
    /* Sets *chunk to NULL after the last. Should be cheap: a chunk may be closed unread. */
    int (*next_chunk)(void *fragment, void **chunk, int64_t *rows, tamis_error *error);
    /* The scan releases *out, from any thread, maybe after the source itself. */
    int (*read)(void *chunk, const tamis_read_request *request, struct ArrowArray *out,
                tamis_error *error);
    /* Optional. Clears, in a bitmap over `rows` rows from `start`, those that are deleted. */
    int (*live_rows)(void *chunk, int64_t start, int64_t rows, uint64_t *bitmap,
                     tamis_error *error);
    /* Optional, each. A fragment is closed after its chunks, and the source after its fragments. */
    void (*close_chunk)(void *chunk);
    void (*close_fragment)(void *fragment);
    void (*close_source)(void *source);
} tamis_source_callbacks;

/* Makes a source of `n_fragments` fragments, or TAMIS_UNKNOWN. Copies `callbacks`. Takes `state`,
 * the first argument of the source's callbacks, even on failure: `close_source` is then called
 * before it returns. */
TAMIS_API int tamis_source_new(const struct ArrowSchema *schema, int64_t n_fragments,
                               const tamis_source_callbacks *callbacks, void *state,
                               tamis_source **out, tamis_error *error);

typedef struct tamis_batches_options {
    size_t size;
    /* Checks each batch once, as tamis_array_validate() does: those of a list at once, and those of
     * a stream as they are pulled. */
    bool validate;
    /* Optional. That of every fragment, which must change whenever the batches may: see
     * tamis_fragment_info. Left at zero, batches are known by their buffers, so a zonemap built
     * from a list keeps its batches alive, and no scan uses one built from a stream. */
    uint64_t identity[2];
} tamis_batches_options;

/* A source with a fragment for each batch. Takes the batches, even on failure, but not the C array
 * that holds them. Their shape is checked when a run reads them. */
TAMIS_API int tamis_source_from_batches(const struct ArrowSchema *schema,
                                        struct ArrowArray *batches, size_t n_batches,
                                        const tamis_batches_options *options, tamis_source **out,
                                        tamis_error *error);

/* A one-pass source with a fragment for each batch. Takes the stream, even on failure, and pulls no
 * batch until a run does. */
TAMIS_API int tamis_source_from_stream(struct ArrowArrayStream *stream,
                                       const tamis_batches_options *options, tamis_source **out,
                                       tamis_error *error);

/* The caller releases *out. */
TAMIS_API int tamis_source_schema(const tamis_source *source, struct ArrowSchema *out,
                                  tamis_error *error);

/* The id of every fragment in order, even of one without rows. EINVAL if their number is unknown.
 * The caller frees *ids with tamis_free(). */
TAMIS_API int tamis_source_fragment_ids(const tamis_source *source, int64_t **ids, size_t *n_ids,
                                        tamis_error *error);

/* Scans and store changes keep the source alive for as long as they need it. */
TAMIS_API void tamis_source_free(tamis_source *source);

#ifdef __cplusplus
}
#endif

#endif
