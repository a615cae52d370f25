/* Zonemaps: the least and greatest value and the numbers of nulls and NaNs of some columns, for
 * each zone of consecutive rows in each fragment. They let a scan skip the zones in which no row
 * can pass, and hand on those in which all do.
 *
 * While no thread adds to a zonemap, any number may read it. */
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
    /* For tamis_zonemap_build(), as in tamis_scan_options. */
    int threads;
    bool (*interrupted)(void *context);
    void *context;
} tamis_zonemap_options;

/* An empty zonemap of some columns, named as in tamis_scan_options. EINVAL for an unknown column
 * or one whose type has no order. */
TAMIS_API int tamis_zonemap_new(const struct ArrowSchema *schema, const char *const *columns,
                                size_t n_columns, const tamis_zonemap_options *options,
                                tamis_zonemap **out, tamis_error *error);

/* Appends the rows of a batch of that schema to a fragment, new or not. After a failure the
 * zonemap no longer covers the fragment. */
TAMIS_API int tamis_zonemap_add(tamis_zonemap *zonemap, int64_t fragment_id,
                                const struct ArrowArray *batch, tamis_error *error);

/* The zonemap of a whole source, computed in parallel. */
TAMIS_API int tamis_zonemap_build(tamis_source *source, const char *const *columns,
                                  size_t n_columns, const tamis_zonemap_options *options,
                                  tamis_zonemap **out, tamis_error *error);

/* Scans that use the zonemap keep it alive for as long as they need it. */
TAMIS_API void tamis_zonemap_free(tamis_zonemap *zonemap);

/* The filter's verdict on each of the first `n_zones` zones of a fragment. What the zonemap does
 * not cover, be it a column, a fragment or a zone, tells nothing. */
TAMIS_API int tamis_zonemap_verdicts(const tamis_zonemap *zonemap, const tamis_filter *filter,
                                     int64_t fragment_id, tamis_verdict *verdicts, size_t n_zones,
                                     tamis_error *error);

/* A column's zones as rows of fragment_id, zone_start, zone_length, min, max, null_count and
 * nan_count. The bounds leave NaNs out, and are null in a zone without other values. Those of long
 * strings are cut short: they still enclose every value, and max is null if nothing short does.
 * The caller releases *out, which does not depend on the zonemap. */
TAMIS_API int tamis_zonemap_zones(const tamis_zonemap *zonemap, const char *column,
                                  struct ArrowArrayStream *out, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
