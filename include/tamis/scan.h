/* Scans. A scan applies a filter, a projection, an offset and a limit to a source, and yields the
 * result as a stream of batches in row order. A tamis_scan is only the plan. Each stream or count
 * made from it is one execution, called a run.
 *
 * All functions are thread-safe, but only one thread at a time may use a given stream. Batches may
 * be released from any thread, even after the stream, the scan and the source are gone. A batch may
 * share buffers with the arrays that the source returned, and then keeps those arrays alive. */
#ifndef TAMIS_SCAN_H
#define TAMIS_SCAN_H

#include <tamis/vector.h>
#include <tamis/zonemap.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_scan tamis_scan;

#define TAMIS_DEFAULT_BATCH_SIZE 65536

/* A group of fragments that are scanned together, typically by one task of a cluster. */
typedef struct tamis_split {
    int64_t index; /* identifies the split in a descriptor; a scan ignores it */
    const int64_t *fragment_ids;
    size_t n_fragment_ids;
} tamis_split;

/* The rows of a fragment from `start` up to, but not including, `end`. They count from 0, and
 * deleted rows count too. `end` may lie past the fragment's end. */
typedef struct tamis_row_range {
    int64_t fragment_id;
    int64_t start, end;
} tamis_row_range;

typedef struct tamis_scan_options {
    size_t size;

    /* The filter: either SQL text in `where`, or `expr` with the `builder` that made it. With
     * neither, every row passes. */
    const char *where;
    const tamis_builder *builder;
    const tamis_expr *expr;
    tamis_float_order float_order;

    /* The output columns, in order, or NULL for all. Each entry is the exact name of a column, or
     * else a path such as `m.b` or `"unit cost".net`. A path keeps only that field of its struct,
     * and may lead through lists and maps.
     *
     * This list, `output_schema` and the filter may also name two uint64 columns that are not among
     * "all", unless the source has a column of that name. `_rowaddr` is a row's address: the id of
     * its fragment << 32 | its number in the fragment. It is EINVAL if either needs more than 32
     * bits. `_rowid`, on a Lance dataset, is Lance's id of the row. */
    const char *const *columns;
    size_t n_columns;
    /* When a path leads into a struct, keeps all the struct's children, in the source's order. This
     * is for engines that find children by position. See tamis_schema_widen(). */
    bool widen_structs;
    /* Outputs each column of embedding vectors as a fixed-size list, however it is stored. The
     * elements are converted to `vector_element`, which is float32 or float64. By default they keep
     * their type. */
    bool vectors_as_lists;
    tamis_element vector_element;
    /* The output schema that the engine wants. Use it instead of `columns`, `widen_structs`,
     * `vectors_as_lists` and `vector_element`.
     * - Columns and the children of structs are matched by exact name, and come in the order of
     *   this schema.
     * - Numbers are widened and times change their unit to match it. Vectors become its fixed-size
     *   lists, and are rounded if those hold float32.
     * - Any other difference in type gives ENOTSUP. A value that the new type cannot represent ends
     *   the run with EINVAL.
     * - A nullable field stays nullable. A field that is not converted keeps its layout (offsets,
     *   views, dictionary or run-end encoding), time zone and metadata. */
    const struct ArrowSchema *output_schema;

    /* The ids of the fragments to scan, or NULL for all. Each fragment is scanned once, in the
     * source's order, whatever the order of this list. It is EINVAL if an id is unknown, or if the
     * source is one-pass or does not know its number of fragments. The ids in a descriptor's splits
     * may also stand for some row groups of a Parquet file. */
    const int64_t *fragment_ids;
    size_t n_fragment_ids;
    /* An alternative to `fragment_ids`: splits to scan one after another. The offset and the limit
     * restart at each split. */
    const tamis_split *splits;
    size_t n_splits;

    /* Skips the first `offset` rows that pass, and then yields at most `limit` rows. `limit`
     * applies only if `has_limit` is set, so that 0 can be a limit. */
    bool has_limit;
    int64_t limit;
    int64_t offset;

    int64_t batch_size; /* the most rows in a batch; 0: up to TAMIS_DEFAULT_BATCH_SIZE */
    /* The number of threads that work on a run, including the one that pulls the stream. So 1
     * starts no thread. 0 means one for each CPU that the process may use, and at least 16 for
     * Lance on a host's storage, where they mostly wait. At most 256 are used. Each run starts its
     * own threads when it needs them. A run that has started any fails with EINVAL in the child of
     * a fork(). */
    int threads;
    tamis_isa isa;
    const tamis_zonemap *zonemap; /* optional; do not add to it while the scan exists */
    bool ignore_stored_zonemaps;  /* by default, the source's stored zonemaps are used too */
    const tamis_allocator *allocator;

    /* Optional. Polled on the thread that creates or pulls a stream, or that counts, even while no
     * row passes. Returning true ends the run with ECANCELED. `context` is its argument, and must
     * outlive the scan and its streams. */
    bool (*interrupted)(void *context);
    void *context;

    /* Reads rows that a file's own statistics, page indexes or Bloom filters rule out. This is for
     * files whose writer got those wrong. */
    bool ignore_statistics;

    /* Ends the run with EINVAL if an output string is not UTF-8, for engines that assume so. */
    bool validate_utf8;

    /* Gives every batch of a stream but the last exactly `batch_size` rows, which may be up to
     * 2^30. The run ends with EOVERFLOW if one array cannot hold a batch's rows, as when its
     * offsets or codes are too narrow, or its rows have different ordered dictionaries. A failure
     * also drops the rows of the batch that was being filled. */
    bool full_batches;

    /* An alternative to `fragment_ids` and `splits`, with the same errors: the only rows to scan.
     * Each row is scanned once, in the source's order, however the ranges are listed or overlap. */
    const tamis_row_range *row_ranges;
    size_t n_row_ranges;
    /* Another alternative, which allows no filter, offset or limit: takes the rows that have these
     * values of `_rowaddr`, in this order and with any repeats. A run reads them all before its
     * first batch. An address without a row, or with a deleted one, gives EINVAL, when the scan is
     * planned or else before that batch. A dictionary that is not ordered is cut down to the values
     * that its batch uses. */
    const uint64_t *row_addresses;
    size_t n_row_addresses;

    const tamis_session *session; /* the filter's time zone, parameters and further functions */
} tamis_scan_options;

typedef struct tamis_scan_stats {
    size_t size;
    int64_t fragments_total; /* of the source; if that is a stream, those seen so far */
    int64_t fragments_read;  /* fragments that were opened */
    int64_t rows_read;       /* rows for which at least one column was read */
    int64_t rows_skipped;    /* rows that a zonemap or the format's statistics ruled out */
    int64_t rows_accepted;   /* rows that such statistics showed to pass, without a test */
    int64_t rows_out;
    /* About how much of the run is done, from 0 to 1, for a progress bar. Negative if that cannot
     * be told, as for a stream without a limit, or before any run. */
    double progress;
} tamis_scan_stats;

/* Plans a scan of `source`, without reading any rows. The scan holds its own references to the
 * source and the zonemap, so the caller may free both. Fails as tamis_filter_compile() does, or
 * with the error of the source's `describe` callback. A scan of several files also reads the
 * schemas of some or all of them, as docs/formats.md describes. */
TAMIS_API int tamis_scan_new(tamis_source *source, const tamis_scan_options *options,
                             tamis_scan **out, tamis_error *error);

/* Frees a scan. Streams made from it stay valid. */
TAMIS_API void tamis_scan_free(tamis_scan *scan);

/* Returns the planning warning at `index`, counting from 0, or NULL after the last one. A warning
 * is a problem that does not change the result, such as a damaged stored zonemap. The text is valid
 * as long as the scan. */
TAMIS_API const char *tamis_scan_warning(const tamis_scan *scan, size_t index);

/* Sets *out to the schema of the scan's batches. The caller releases it. */
TAMIS_API int tamis_scan_schema(const tamis_scan *scan, struct ArrowSchema *out,
                                tamis_error *error);

/* Returns whether a run may read the column at position `column` of the source's schema, for either
 * the filter or the output. Returns false if there is no such column. For a source of several
 * files, call tamis_source_schema() before planning the scan, so that both have the same columns.
 */
TAMIS_API bool tamis_scan_reads_column(const tamis_scan *scan, int64_t column);

/* Creates a stream of the scan's rows. The run starts at the first get_next(), and never yields an
 * empty batch. The caller may release the stream at any time, which stops its threads.
 *
 * Returns ENOTSUP if the source can tell in advance that the run would meet something that it
 * cannot read. Once get_next() has failed, it keeps returning the same status. get_last_error()
 * then has the message, and tamis_stream_error() the whole error with its reason. A second run of a
 * one-pass source fails in get_next() with EINVAL. */
TAMIS_API int tamis_scan_stream(tamis_scan *scan, struct ArrowArrayStream *out, tamis_error *error);

/* Divides a scan among a host's own threads. Sets *ranges to pieces of work in row order, and
 * *n_ranges to their number. Together they hold every row that may pass. The caller frees *ranges
 * with tamis_free(), and gives each to tamis_scan_stream_range(), usually with `threads` set to 1.
 *
 * A range has about `rows` rows, or a default number if that is 0. It is larger where cutting it
 * would repeat work, as within a Parquet row group, and it never spans fragments. A source that can
 * only be read in order gives one range, whose `fragment_id` is TAMIS_UNKNOWN.
 *
 * Returns EINVAL if the scan has an offset or a limit, or chooses fragments or rows itself. */
TAMIS_API int tamis_scan_divide(tamis_scan *scan, int64_t rows, tamis_row_range **ranges,
                                size_t *n_ranges, tamis_error *error);

/* Like tamis_scan_stream(), but for the rows of one range of a scan that can be divided. The
 * streams of a scan share its plan, and may run at the same time. */
TAMIS_API int tamis_scan_stream_range(tamis_scan *scan, const tamis_row_range *range,
                                      struct ArrowArrayStream *out, tamis_error *error);

/* Sets *count to the number of rows that a stream would yield. This is a run, but it reads only
 * what the filter needs. */
TAMIS_API int tamis_scan_count(tamis_scan *scan, int64_t *count, tamis_error *error);

/* Copies the statistics of the run that most recently made progress to *stats. The caller first
 * sets stats->size, as for an options struct, and no more than that many bytes are written. Fails
 * only if that size is wrong. */
TAMIS_API int tamis_scan_get_stats(tamis_scan *scan, tamis_scan_stats *stats, tamis_error *error);

/* Describes the plan in text for people to read. The wording may change between releases. The
 * caller frees *text with tamis_free(). */
TAMIS_API int tamis_scan_explain(const tamis_scan *scan, char **text, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
