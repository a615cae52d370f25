/* The zonemap handle. A zonemap has an index (index.h) for each of its columns. */
#ifndef TAMIS_ZONEMAP_ZONEMAP_H
#define TAMIS_ZONEMAP_ZONEMAP_H

#include <tamis/zonemap.h>

#include "zonemap/columns.h"
#include "zonemap/index.h"
#include "zonemap/measure.h"

struct tamis_zonemap {
    struct tam_ref ref;
    struct tam_arena arena;
    const char *name; /* if it is stored */
    int64_t rows_per_zone;
    struct tam_index *indexes;
    size_t n_indexes;
    /* Both lead to a position in `indexes`: from an indexed column to its index, and from a
     * top-level column to the first index on it or on one of its fields. */
    struct tam_column_table columns, top_level_columns;
    bool is_of_source; /* made by the source that is scanned, so the ids of fragments decide */

    /* To measure batches with. One that was loaded or merged has no schema. */
    struct tam_field *schema;
    uint8_t *wanted;         /* by field id: what the indexes read */
    struct tam_field inputs; /* the schema's projection on that */
    /* Chains of the indexes that read one column. Each link is an index's position plus 1, or 0. */
    size_t *last_of_column, *next_of_index;
    struct tamis_kernels kernels;
};

/* Makes a zonemap without columns. */
TAM_MUST_USE int tam_zonemap_create(int64_t rows_per_zone, tamis_zonemap **out, tamis_error *error);

/* Sets *out to the zonemap if `status` is 0, and frees it otherwise. Returns `status`. */
int tam_zonemap_hand_over(int status, tamis_zonemap *zonemap, tamis_zonemap **out);

/* Adds an index for the column with this path and this Arrow format, which may move the others. */
TAM_MUST_USE int tam_zonemap_add_index(tamis_zonemap *zonemap, const char *const *names,
                                       size_t depth, const char *format, struct tam_index **out,
                                       tamis_error *error);

/* The index of the column with the same names, whatever its type; or NULL. */
const struct tam_index *tam_zonemap_find(const tamis_zonemap *zonemap,
                                         const struct tam_column *column);

/* The index that a name in a list of columns means. */
TAM_MUST_USE int tam_zonemap_index(const tamis_zonemap *zonemap, const char *name,
                                   const struct tam_index **out, tamis_error *error);

/* Appends its columns, parted by commas. */
void tam_zonemap_print_columns(struct tam_text *text, const tamis_zonemap *zonemap);

/* As tamis_zonemap_merge(). With `refuse_repeats`, a fragment that two parts cover is EINVAL. */
TAM_MUST_USE int tam_zonemap_merge(const tamis_zonemap *const *parts, size_t n_parts,
                                   bool refuse_repeats, tamis_zonemap **out, tamis_error *error);

#endif
