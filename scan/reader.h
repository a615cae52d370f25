/* The reader: the table of functions through which a scan gets the rows of a source. Each native
 * format implements it, and callbacks.c implements it on a host's tamis_source_callbacks.
 *
 * A source is a list of fragments (files, say), and a fragment is a sequence of chunks (record
 * batches or row groups). A scan reads ranges of rows from single columns of a chunk.
 *
 * The scan trusts a reader and checks none of its answers, so a reader must validate whatever it
 * takes from a file or a host. A function that fails returns an errno value, with a message that
 * names the fragment. `error` may be NULL. */
#ifndef TAMIS_SCAN_READER_H
#define TAMIS_SCAN_READER_H

#include <tamis/source.h>

#include "arrow/array.h"
#include "arrow/view.h"

struct tam_block_request;
struct tam_column;
struct tam_format;
struct tam_zone_list;
struct tam_zonemap_list;

/* Each task of a descriptor parses all the metadata of its file, so their number needs a bound. */
#define TAM_MOST_PARTS 256

/* How many remote files are asked for ahead of the one that is needed. */
#define TAM_FRAGMENTS_AHEAD 64

/* `_rowaddr` and `_rowid`; see scan/address.h. */
#define TAM_MOST_VIRTUAL_COLUMNS 2

/* The type of both. It is nullable because it is in Lance. */
static inline struct tam_field tam_row_id_field(const char *name)
{
    return (struct tam_field){.name = name,
                              .format = "L",
                              .flags = ARROW_FLAG_NULLABLE,
                              .type = TAM_TYPE_UINT,
                              .layout = TAM_LAYOUT_FIXED,
                              .width = sizeof(uint64_t),
                              .n_ids = 1};
}

/* An open fragment. The scan allocates it, and closes it when the last reference goes. */
struct tam_fragment {
    struct tam_ref ref;
    const tamis_source *source;
    int64_t position; /* in the source's list */
    tamis_fragment_info info;
    void *state; /* the reader's */
};

/* An open chunk, which holds a reference to its fragment. */
struct tam_chunk {
    struct tam_ref ref;
    struct tam_fragment *fragment;
    int64_t first_row; /* in the fragment */
    void *state;       /* the reader's */
    int64_t rows;
    atomic_uchar load_state[]; /* the scan's: see tam_chunk_claim() */
};

/* What a reader did about rows that it was told will be read. */
enum tam_prefetch_outcome {
    TAM_PREFETCH_STARTED, /* some of their bytes are being fetched */
    TAM_PREFETCH_AT_HAND, /* the storage has them all at hand, as in the page cache */
    TAM_PREFETCH_COVERED, /* they come with earlier rows, so the storage was not asked */
};

/* Some of the fragments that a scan may read. */
struct tam_sample {
    const int64_t *positions;
    size_t count;
    bool has_all;        /* the scan reads no other */
    const uint8_t *used; /* by field id: what it reads of them */
};

/* The `read` functions and `live_rows` are called from any thread, several at once, also on one
 * chunk. The other functions are called by the thread that drives a run. Runs may be concurrent,
 * but each opens its own fragments. A parameter named `source` is the state given to
 * tam_source_new(). */
struct tam_source_reader {
    /* The row of the table of formats that this reader belongs to, or NULL. No scan looks at it. */
    const struct tam_format *format;

    /* The data can be read only once and may be slow to come, as from a pipe. */
    bool one_pass;
    /* `read` copies bytes into new buffers, so its answers count against a morsel's memory. */
    bool copies;
    /* `read` decodes. Its answers count too, and morsels are small enough to stay in the cache. */
    bool decodes;
    /* No request is for more rows than the scan's batch size. A host that decodes may ignore
     * `max_bytes`, which leaves callers no other bound on its memory. */
    bool batch_size_bounds_reads;
    /* The rows may change while the source lives, as a file's do. A fragment that `describe` gives
     * no identity then has none, and no zonemap covers it. */
    bool rows_may_change;
    /* Each read waits for a round trip. So a run looks far ahead, and tells `prefetch` of every
     * morsel and its output columns too. */
    bool is_remote;
    /* `read` fetches only the bytes of the selected rows. If it is remote, long values are
     * therefore left until rows pass, and by default more threads share the waiting for them. */
    bool fetches_rows;
    /* `listed_zones` gives statistics, which a scan may be told to distrust. */
    bool lists_statistics;
    /* Scans may name `_rowid`. It is the row's address, unless the reader has `read_row_ids`. */
    bool has_row_ids;

    /* Optional. Fills in what is known of a fragment without opening it. `info` is preset as
     * tamis_fragment_info says. */
    int (*describe)(void *source, int64_t position, tamis_fragment_info *info, tamis_error *error);
    /* Optional, for a source whose schema is only that of its first fragment. Sets *out to a source
     * of the same fragments that has no `unify`, and whose schema suits them all. Given a sample,
     * the schema need suit only what the scan uses, and *out stays NULL if this one does. */
    int (*unify)(void *source, const struct tam_sample *sample, tamis_source **out,
                 tamis_error *error);
    /* Optional. While a scan is planned, adds the zonemaps that the format itself keeps. */
    int (*find_zonemaps)(void *source, struct tam_zonemap_list *list, tamis_error *error);
    /* Optional. Before a run, notes the versions of the files of a fragment that it may open, so
     * that a file which is replaced meanwhile gives ESTALE. */
    int (*pin)(void *source, int64_t position, tamis_error *error);
    /* Optional. Before a stream exists, fails if `read` would refuse a field of the fragment.
     * `wanted` has a flag for each field id. */
    int (*check)(void *source, int64_t position, const tamis_fragment_info *info,
                 const uint8_t *wanted, tamis_error *error);

    /* Optional, and only called if it is remote. Says that a fragment may soon be checked or
     * opened. */
    void (*foresee)(void *source, int64_t position);
    /* Sets fragment->state. Leaves it NULL past the last fragment, if their number is unknown.
     * If `describe` did not tell the number of rows, it may set fragment->info.rows. */
    int (*open_fragment)(void *source, struct tam_fragment *fragment, tamis_error *error);
    /* Sets the state and the rows of the next chunk of chunk->fragment. Leaves the state NULL after
     * the last. It should be cheap, as a chunk may be closed unread. */
    int (*next_chunk)(struct tam_chunk *chunk, tamis_error *error);
    /* Optional. Divides a fragment into at most TAM_MOST_PARTS parts, each of whole chunks, which
     * tasks may scan apart. Sets *out to the rows of one. Returns false past the last. */
    bool (*find_part)(const struct tam_fragment *fragment, size_t part, struct tam_span *out);
    /* Answers a request as tamis_read_request describes. `field` is the column, with only the
     * fields that the request wants. If that is a struct, `accepts_codes` is for each of its
     * leaves. *out starts zeroed, and holds nothing after a failure. */
    int (*read)(const struct tam_chunk *chunk, const struct tam_field *field,
                const tamis_read_request *request, struct ArrowArray *out, tamis_error *error);
    /* Optional. Hands the filter the encoded blocks of one leaf of the column that hold a row of
     * `request->needed`, as encoding/block.h describes. If it declines, `read` is called. A format
     * that stores Arrow's own layout has no use for it. */
    int (*read_blocks)(const struct tam_chunk *chunk, const tamis_read_request *request,
                       struct tam_block_request *blocks, tamis_error *error);
    /* Optional. As `read`, for the column `_rowid`. */
    int (*read_row_ids)(const struct tam_chunk *chunk, const tamis_read_request *request,
                        struct ArrowArray *out, tamis_error *error);
    /* Optional. Clears the bits of deleted rows, in a mask over `rows` rows from `start`. */
    int (*live_rows)(const struct tam_chunk *chunk, int64_t start, size_t rows, uint64_t *mask,
                     tamis_error *error);

    /* Optional, each. They give the statistics that the format stores of a column of the filter, by
     * appending to an empty list with tam_zone_append(). The scan judges these zones together with
     * those of zonemaps. It asks for a fragment's once that is open, and for a chunk's finer ones
     * only if some rows of the chunk are still undecided.
     *
     * Zones are in row order, count rows from the start of the fragment, and leave a gap where
     * nothing is known. Bounds may be wider than the values, and a count of nulls or NaNs need only
     * be above 0 if there may be any. A zone without bounds has only nulls and NaNs. */
    int (*fragment_zones)(const struct tam_fragment *fragment, const struct tam_column *column,
                          struct tam_zone_list *out, tamis_error *error);
    int (*chunk_zones)(const struct tam_chunk *chunk, const struct tam_column *column,
                       struct tam_zone_list *out, tamis_error *error);
    /* Optional, with `fragment_zones`. Gives what is known without opening the fragment, as from
     * the name of its partition. A zone of length INT64_MAX is of all its rows. */
    int (*listed_zones)(void *source, int64_t position, const struct tam_column *column,
                        struct tam_zone_list *out, tamis_error *error);
    /* With `read_row_ids`. Gives the zones of the ids that are known without opening the fragment.
     */
    int (*row_id_zones)(void *source, int64_t position, struct tam_zone_list *out,
                        tamis_error *error);
    /* Optional, with `chunk_zones`. Sets *out to false if the column has none of n values in this
     * chunk, as a Bloom filter can tell. The values are as Arrow stores them. */
    int (*may_hold)(const struct tam_chunk *chunk, const struct tam_column *column,
                    const struct tam_bytes *values, size_t n, bool *out, tamis_error *error);
    /* Optional, with `listed_zones`. As `may_hold`, for a fragment that is not open. */
    bool (*listed_may_hold)(void *source, int64_t position, const struct tam_column *column,
                            const struct tam_bytes *values, size_t n);
    /* Optional. Says that `rows` rows from `start` of a chunk will soon be read, in the fields
     * whose ids are flagged in `wanted`. It starts to fetch their bytes without waiting. Ranges
     * come in row order, and reads of earlier ones may be under way. Not every read is announced.
     */
    enum tam_prefetch_outcome (*prefetch)(const struct tam_chunk *chunk, int64_t start, size_t rows,
                                          const uint8_t *wanted);
    /* Optional. Says that no row of a chunk before `end` will be read again. */
    void (*retire)(const struct tam_chunk *chunk, int64_t end);

    /* Optional, each. A fragment is closed after its chunks, and the source after its fragments. */
    void (*close_chunk)(void *chunk_state);
    void (*close_fragment)(void *fragment_state);
    void (*close_source)(void *source);
};

/* Makes a source of `n_fragments` fragments, or TAMIS_UNKNOWN. Copies `reader`. Takes `state`, even
 * on failure. */
TAM_MUST_USE int tam_source_new(const struct ArrowSchema *schema, int64_t n_fragments,
                                const struct tam_source_reader *reader, void *state,
                                tamis_source **out, tamis_error *error);

/* Puts the name of a fragment in front of a message. */
void tam_fragment_blame(const tamis_fragment_info *info, tamis_error *error);

#endif
