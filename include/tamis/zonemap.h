/* Zonemaps: the least and greatest value and the numbers of nulls and NaNs of some columns, for
 * each zone of consecutive rows in each fragment. They let a scan skip the zones in which no row
 * can pass, and hand on those in which all do.
 *
 * A scan uses zones only for the rows that they are known to be of, by a fragment's identity or by
 * a batch's buffers, and tests all other rows. While no thread changes a zonemap, any number may
 * read it. */
#ifndef TAMIS_ZONEMAP_H
#define TAMIS_ZONEMAP_H

#include <tamis/filter.h>
#include <tamis/source.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_zonemap tamis_zonemap;

#define TAMIS_DEFAULT_ROWS_PER_ZONE 8192

typedef enum tamis_verdict {
    TAMIS_VERDICT_NONE, /* no row passes */
    TAMIS_VERDICT_SOME, /* only the rows can tell */
    TAMIS_VERDICT_ALL,  /* every row passes */
} tamis_verdict;

typedef struct tamis_zonemap_options {
    size_t size;
    int64_t rows_per_zone; /* 0: TAMIS_DEFAULT_ROWS_PER_ZONE */
    tamis_isa isa;

    /* The rest is for builds. The first four are as in tamis_scan_options. */
    int threads;
    const int64_t *fragment_ids;
    size_t n_fragment_ids;
    bool (*interrupted)(void *context);
    /* Called often, on the caller's thread. `fragments` may be TAMIS_UNKNOWN. */
    void (*progress)(void *context, int64_t fragments_done, int64_t fragments, int64_t rows_read);
    void *context;
    /* Fragments that it covers, with the same zone size and columns, are not read. */
    const tamis_zonemap *previous;
} tamis_zonemap_options;

/* An empty zonemap of some columns, named as in tamis_scan_options. EINVAL for an unknown column
 * or one whose type has no order. */
TAMIS_API int tamis_zonemap_new(const struct ArrowSchema *schema, const char *const *columns,
                                size_t n_columns, const tamis_zonemap_options *options,
                                tamis_zonemap **out, tamis_error *error);

/* Appends the rows of a batch of that schema to a fragment, new or not. After a failure the zonemap
 * no longer covers the fragment, and more batches of it are EINVAL. The fragment is left without an
 * identity: tamis_zonemap_verdicts() needs none, but a scan does. */
TAMIS_API int tamis_zonemap_add(tamis_zonemap *zonemap, int64_t fragment_id,
                                const struct ArrowArray *batch, tamis_error *error);

/* Says which rows a fragment's zones are of, after its last batch: `fragment` has the id and the
 * identity as your source's `describe` gives them. EINVAL if the zonemap lacks the fragment. */
TAMIS_API int tamis_zonemap_identify(tamis_zonemap *zonemap, const tamis_fragment_info *fragment,
                                     tamis_error *error);

/* The zonemap of a source, or of its `fragment_ids`, computed in parallel. It is a run, which uses
 * up a one-pass source. That of a list of batches without an identity keeps them alive, as does a
 * merge of it. Fails as tamis_zonemap_new() and the source do. */
TAMIS_API int tamis_zonemap_build(tamis_source *source, const char *const *columns,
                                  size_t n_columns, const tamis_zonemap_options *options,
                                  tamis_zonemap **out, tamis_error *error);

/* The zonemap in the format of docs/zonemap-format.md. Batches that it keeps alive are read, for a
 * hash of their values. The caller frees *bytes with tamis_free(). */
TAMIS_API int tamis_zonemap_to_bytes(const tamis_zonemap *zonemap, void **bytes, size_t *size,
                                     tamis_error *error);

/* The way back, from bytes that need not be trusted. EINVAL if they are damaged, and ENOTSUP if
 * their format is a later one. The result takes no batches. */
TAMIS_API int tamis_zonemap_from_bytes(const void *bytes, size_t size, tamis_zonemap **out,
                                       tamis_error *error);

/* All the columns and fragments of parts with one zone size. A fragment may come twice if its zones
 * are the same. Of two with one id but other identities, as of files that were indexed apart, the
 * later gets the next free id. So this replaces no zones: for that, build with `previous`. EINVAL
 * without parts, or if they differ in zone size, in a column's type or in a fragment's zones. The
 * result takes no batches. */
TAMIS_API int tamis_zonemap_merge(const tamis_zonemap *const *parts, size_t n_parts,
                                  tamis_zonemap **out, tamis_error *error);

/* Scans that use the zonemap keep it alive for as long as they need it. */
TAMIS_API void tamis_zonemap_free(tamis_zonemap *zonemap);

/* The filter's verdict on each of the first `n_zones` zones of a fragment. What the zonemap does
 * not cover, be it a column, a fragment or a zone, tells nothing, and is no failure. It goes by the
 * id alone: the verdicts are of the rows that were measured under that id. */
TAMIS_API int tamis_zonemap_verdicts(const tamis_zonemap *zonemap, const tamis_filter *filter,
                                     int64_t fragment_id, tamis_verdict *verdicts, size_t n_zones,
                                     tamis_error *error);

/* A column's zones as rows of fragment_id, zone_start, zone_length, min, max, null_count and
 * nan_count. The bounds leave NaNs out, and are null in a zone without other values. Those of long
 * strings are cut short: they still enclose every value, and max is null if nothing short does.
 * `column` may be NULL if there is only one; EINVAL if the zonemap lacks it. The caller releases
 * *out, which outlives the zonemap. */
TAMIS_API int tamis_zonemap_zones(const tamis_zonemap *zonemap, const char *column,
                                  struct ArrowArrayStream *out, tamis_error *error);

/* For people: a bar for the range of each zone of a column, or of every column if that is NULL.
 * Of more than `most_zones` zones, unless that is 0, it draws an even sample. The caller frees
 * *text with tamis_free(). */
TAMIS_API int tamis_zonemap_chart(const tamis_zonemap *zonemap, const char *column,
                                  size_t most_zones, char **text, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
