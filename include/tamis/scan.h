/* Scans: a filter, a projection and a row window over a source, as a stream of batches in row
 * order. A tamis_scan is the plan; each stream or count is one run of it.
 *
 * All functions are thread-safe. One thread at a time may use a given stream. Its batches may be
 * released from any thread, also after the stream, the scan and the source. They may share buffers
 * with the arrays that the source gave, which then last as long. */
#ifndef TAMIS_SCAN_H
#define TAMIS_SCAN_H

#include <tamis/vector.h>
#include <tamis/zonemap.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_scan tamis_scan;

#define TAMIS_DEFAULT_BATCH_SIZE 65536

/* Fragments that are scanned together, such as by one task of a cluster. */
typedef struct tamis_split {
    int64_t index; /* names it in a descriptor; a scan ignores it */
    const int64_t *fragment_ids;
    size_t n_fragment_ids;
} tamis_split;

typedef struct tamis_scan_options {
    size_t size;

    /* The filter, as SQL text or as an expression with its builder; with neither, every row
     * passes. */
    const char *where;
    const tamis_builder *builder;
    const tamis_expr *expr;
    tamis_float_order float_order;

    /* The output columns, in order; NULL for all. Each is a column's exact name, or else a path
     * such as `m.b` or `"unit cost".net`, which keeps only that field of its struct. Paths reach
     * through lists and maps. */
    const char *const *columns;
    size_t n_columns;
    /* Gives a struct that a path enters all its children in the source's order, for engines that
     * find them by position. See tamis_schema_widen(). */
    bool widen_structs;
    /* Presents each vector column as a fixed-size list, however it is stored. Its elements become
     * `vector_element`, float32 or float64, or by default stay as they are. */
    bool vectors_as_lists;
    tamis_element vector_element;
    /* In place of `columns` and the three options after it, the output as an engine's own schema
     * has it. Columns and the children of structs are found by exact name, and come in its order. A
     * number is widened to its type, a time changes its unit, and a vector becomes its fixed-size
     * list, rounded if that is of float32. Any other difference of type is ENOTSUP; a value that
     * the new type lacks ends the run with EINVAL. A nullable field stays so, and one that is not
     * converted keeps its layout (offsets, views, a dictionary, runs), time zone and metadata. */
    const struct ArrowSchema *output_schema;

    /* The fragments to scan, in the source's order whatever theirs, and each once; NULL for all.
     * EINVAL for an unknown id, or if the source is one-pass or cannot count its fragments. */
    const int64_t *fragment_ids;
    size_t n_fragment_ids;
    /* In place of those: splits to scan in turn, each with the whole offset and limit. */
    const tamis_split *splits;
    size_t n_splits;

    /* Of the rows that pass, skips `offset`, then keeps `limit`. A limit, even of 0, needs
     * `has_limit`. */
    bool has_limit;
    int64_t limit;
    int64_t offset;

    int64_t batch_size; /* the most rows in a batch; 0: up to TAMIS_DEFAULT_BATCH_SIZE */
    /* Threads at work, the one that pulls the stream included, so 1 starts none. 0: one for each
     * CPU that the process may use. At most 256 are used. Each run starts its own as it needs them;
     * once it has, it fails with EINVAL in the child of a fork. */
    int threads;
    tamis_isa isa;
    const tamis_zonemap *zonemap; /* not to be added to while the scan lives */
    bool ignore_stored_zonemaps;  /* which the scan otherwise loads, and uses as well */
    const tamis_allocator *allocator;

    /* Polled by the thread that makes or pulls a stream, or counts, also while no row passes.
     * Returning true ends the run with ECANCELED. `context` must outlast the scan and its
     * streams. */
    bool (*interrupted)(void *context);
    void *context;
} tamis_scan_options;

typedef struct tamis_scan_stats {
    size_t size;
    int64_t fragments_total; /* for a stream, those met so far */
    int64_t fragments_read;  /* opened */
    int64_t rows_read;       /* rows of which a column was read */
    int64_t rows_skipped;    /* rows in zones whose verdict was "none" */
    int64_t rows_accepted;   /* rows in zones whose verdict was "all" */
    int64_t rows_out;
} tamis_scan_stats;

/* Plans a scan; reads no rows. It keeps the source and the zonemap alive, so the caller may free
 * them. Fails as tamis_filter_compile() does, or as the source's `describe`. */
TAMIS_API int tamis_scan_new(tamis_source *source, const tamis_scan_options *options,
                             tamis_scan **out, tamis_error *error);

/* Its streams keep the scan alive for as long as they need it. */
TAMIS_API void tamis_scan_free(tamis_scan *scan);

/* The index-th thing that went wrong in planning without changing the rows, such as a stored
 * zonemap that is damaged; NULL past the last. The text lasts as long as the scan. */
TAMIS_API const char *tamis_scan_warning(const tamis_scan *scan, size_t index);

/* The schema of the output. The caller releases it. */
TAMIS_API int tamis_scan_schema(const tamis_scan *scan, struct ArrowSchema *out,
                                tamis_error *error);

/* Whether a run may read the source's column at this position, for the filter or the output. False
 * if there is no such column. */
TAMIS_API bool tamis_scan_reads_column(const tamis_scan *scan, int64_t column);

/* A run, which starts at the stream's first get_next and yields no empty batch. The caller releases
 * the stream, at any time: that stops its threads. ENOTSUP if the source can tell that it would
 * meet something that it cannot read. Once get_next has failed it repeats that value, and
 * get_last_error has the message. The second run of a one-pass source fails there with EINVAL. */
TAMIS_API int tamis_scan_stream(tamis_scan *scan, struct ArrowArrayStream *out, tamis_error *error);

/* The number of rows that a stream would yield. It is a run, which reads only what the filter
 * needs. */
TAMIS_API int tamis_scan_count(tamis_scan *scan, int64_t *count, tamis_error *error);

/* The figures of the run that last made progress. The caller sets stats->size as for options, and
 * no more than that is written. Fails only for a wrong size. */
TAMIS_API int tamis_scan_get_stats(tamis_scan *scan, tamis_scan_stats *stats, tamis_error *error);

/* The plan in words, for people: its lines may change between releases. The caller frees *text
 * with tamis_free(). */
TAMIS_API int tamis_scan_explain(const tamis_scan *scan, char **text, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
