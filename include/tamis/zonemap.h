/* Zonemaps. A zonemap divides each fragment into zones of consecutive rows. For each zone of some
 * columns, it holds the minimum, the maximum, and the numbers of nulls and NaNs. A scan skips the
 * zones in which no row can pass, and does not test the zones in which every row passes.
 *
 * A scan uses a zone only if it is known to describe the rows at hand, by the fragment's identity
 * or by the batch's buffers. All other rows are tested.
 *
 * Any number of threads may read a zonemap, as long as no thread changes it. */
#ifndef TAMIS_ZONEMAP_H
#define TAMIS_ZONEMAP_H

#include <tamis/filter.h>
#include <tamis/source.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_zonemap tamis_zonemap;

#define TAMIS_DEFAULT_ROWS_PER_ZONE 8192

/* What a zone's statistics tell about a filter. */
typedef enum tamis_verdict {
    TAMIS_VERDICT_NONE, /* no row passes */
    TAMIS_VERDICT_SOME, /* unknown: the rows must be tested */
    TAMIS_VERDICT_ALL,  /* every row passes */
} tamis_verdict;

typedef struct tamis_zonemap_options {
    size_t size;
    int64_t rows_per_zone; /* 0: TAMIS_DEFAULT_ROWS_PER_ZONE */
    tamis_isa isa;

    /* The remaining members apply only to builds from a source. The first four have the same
     * meaning as in tamis_scan_options. */
    int threads;
    const int64_t *fragment_ids;
    size_t n_fragment_ids;
    bool (*interrupted)(void *context);
    /* Optional. Called frequently, on the caller's thread. `fragments` is the total, and may be
     * TAMIS_UNKNOWN. */
    void (*progress)(void *context, int64_t fragments_done, int64_t fragments, int64_t rows_read);
    void *context;
    /* Optional. An earlier zonemap to reuse. Fragments that it covers, with the same zone size and
     * columns, are not read again. */
    const tamis_zonemap *previous;
} tamis_zonemap_options;

/* Creates an empty zonemap of `columns`, which are named as in tamis_scan_options. Returns EINVAL
 * for an unknown column, or one whose type has no order. */
TAMIS_API int tamis_zonemap_new(const struct ArrowSchema *schema, const char *const *columns,
                                size_t n_columns, const tamis_zonemap_options *options,
                                tamis_zonemap **out, tamis_error *error);

/* Appends the rows of `batch` to the fragment `fragment_id`, which is created if it is new. The
 * batch must have the schema given to tamis_zonemap_new(). After a failure the zonemap stops
 * covering that fragment, and adding more batches to it gives EINVAL.
 *
 * This leaves the fragment without an identity. tamis_zonemap_verdicts() does not need one, but a
 * scan does: see tamis_zonemap_identify(). */
TAMIS_API int tamis_zonemap_add(tamis_zonemap *zonemap, int64_t fragment_id,
                                const struct ArrowArray *batch, tamis_error *error);

/* Records the identity of a fragment, so that scans can use its zones. Call it after adding the
 * fragment's last batch. `fragment` must have the id and the identity that your source's `describe`
 * callback reports. Returns EINVAL if the zonemap has no such fragment. */
TAMIS_API int tamis_zonemap_identify(tamis_zonemap *zonemap, const tamis_fragment_info *fragment,
                                     tamis_error *error);

/* Builds a zonemap of `columns` by reading the source in parallel, or only the fragments in
 * options->fragment_ids. This counts as a run, so it uses up a one-pass source.
 *
 * If the source is a list of batches without an identity, the zonemap keeps those batches alive,
 * and so does any zonemap merged from it. Fails as tamis_zonemap_new() does, or with an error of
 * the source. */
TAMIS_API int tamis_zonemap_build(tamis_source *source, const char *const *columns,
                                  size_t n_columns, const tamis_zonemap_options *options,
                                  tamis_zonemap **out, tamis_error *error);

/* Serializes a zonemap in the format of docs/zonemap-format.md. If the zonemap keeps batches alive,
 * they are read to compute a hash of their values. The caller frees *bytes with tamis_free(). */
TAMIS_API int tamis_zonemap_to_bytes(const tamis_zonemap *zonemap, void **bytes, size_t *size,
                                     tamis_error *error);

/* Deserializes a zonemap. The bytes may be untrusted. Returns EINVAL if they are damaged, and
 * ENOTSUP if they are in a later version of the format. Batches cannot be added to the result. */
TAMIS_API int tamis_zonemap_from_bytes(const void *bytes, size_t size, tamis_zonemap **out,
                                       tamis_error *error);

/* Merges zonemaps of one zone size into a new one that has all their columns and fragments. Batches
 * cannot be added to the result.
 *
 * A fragment may appear in several parts if its zones are equal in them. If two fragments have the
 * same id but different identities, as with files that were indexed separately, the later one gets
 * the next free id. So merging never replaces zones: to do that, build with `previous`.
 *
 * Returns EINVAL if there are no parts, or if they disagree on the zone size, a column's type or a
 * fragment's zones. */
TAMIS_API int tamis_zonemap_merge(const tamis_zonemap *const *parts, size_t n_parts,
                                  tamis_zonemap **out, tamis_error *error);

/* Frees a zonemap. Scans that use it stay valid, as they hold their own references. */
TAMIS_API void tamis_zonemap_free(tamis_zonemap *zonemap);

/* Writes the filter's verdict on each of the first `n_zones` zones of a fragment to `verdicts`. It
 * is not an error if the zonemap lacks a column, the fragment or a zone: any values are then
 * assumed possible there. The fragment's identity is not checked, so the verdicts apply to the rows
 * that were added under `fragment_id`. */
TAMIS_API int tamis_zonemap_verdicts(const tamis_zonemap *zonemap, const tamis_filter *filter,
                                     int64_t fragment_id, tamis_verdict *verdicts, size_t n_zones,
                                     tamis_error *error);

/* What a host knows of one column in some rows. */
typedef struct tamis_statistics {
    const char *column; /* named as in tamis_scan_options */
    int64_t null_count; /* or TAMIS_UNKNOWN */
    /* Values as Arrow stores them, a boolean in one byte, that enclose all those which are neither
     * null nor NaN. NULL if unknown. The sizes are only for strings and binary. */
    const void *min, *max;
    size_t min_size, max_size;
    bool has_no_nans;
} tamis_statistics;

/* Sets *out to the filter's verdict on `rows` rows. A column without statistics may have any
 * values. Returns EINVAL for an unknown column, or for statistics that no rows could have. */
TAMIS_API int tamis_filter_verdict(const tamis_filter *filter, int64_t rows,
                                   const tamis_statistics *statistics, size_t n_statistics,
                                   tamis_verdict *out, tamis_error *error);

/* Lists the zones of one column as a stream with one row each. Its columns are fragment_id,
 * zone_start, zone_length, min, max, null_count and nan_count.
 *
 * min and max ignore NaNs, and are null if the zone has only nulls and NaNs. The bounds of long
 * strings are truncated, but still enclose every value. max is null if no truncated string is an
 * upper bound.
 *
 * `column` may be NULL if the zonemap has only one. Returns EINVAL if the zonemap lacks the column.
 * The caller releases *out, which may outlive the zonemap. */
TAMIS_API int tamis_zonemap_zones(const tamis_zonemap *zonemap, const char *column,
                                  struct ArrowArrayStream *out, tamis_error *error);

/* Draws a text chart for people to read, with a bar for each zone's range of values. It shows
 * `column`, or every column if that is NULL. If there are more than `most_zones` zones, it draws an
 * evenly spaced sample; 0 means no limit. The caller frees *text with tamis_free(). */
TAMIS_API int tamis_zonemap_chart(const tamis_zonemap *zonemap, const char *column,
                                  size_t most_zones, char **text, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
