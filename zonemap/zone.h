/* A zone is the statistics of a range of rows of one column. This file also keeps lists of zones.
 */
#ifndef TAMIS_ZONEMAP_ZONE_H
#define TAMIS_ZONEMAP_ZONE_H

#include "filter/value/key.h"

/* A bound of strings keeps at most this many bytes, and then stands for every string that begins
 * so. Cutting keeps the order, so the bounds do not depend on how the rows were batched. */
#define TAM_BOUND_BYTES 64

struct tam_zone {
    int64_t start, length; /* rows of the fragment */
    int64_t null_count, nan_count;
    /* Bounds of the values that are neither null nor NaN, as Arrow stores them. They are borrowed,
     * and `data` is NULL if there are no such values. */
    struct tam_bytes min, max;
};

static inline struct tam_bytes tam_bound_cut(struct tam_bytes bytes)
{
    return (struct tam_bytes){bytes.data, TAM_MIN(bytes.size, TAM_BOUND_BYTES)};
}

bool tam_bound_less(const struct tam_field *type, struct tam_bytes a, struct tam_bytes b);

/* Whether bounds that another program found can be used: they are in order, and neither is NaN.
 * Those of floats must lie in `min` and `max`, where a zero is made to stand for both zeros. */
bool tam_bounds_accept(const struct tam_field *type, const struct tam_zone *zone, uint8_t *min,
                       uint8_t *max);

/* Moves the bounds of a zone out to enclose two values, to which they may then point. */
void tam_zone_widen(const struct tam_field *type, struct tam_zone *zone, struct tam_bytes min,
                    struct tam_bytes max);

/* Zones in row order that do not overlap. Starts zeroed but for the type. */
struct tam_zone_list {
    const struct tam_field *type;
    uint8_t *records;
    size_t count, capacity;
    /* If `wanted_end` is not 0, whoever fills the list may leave out zones outside these rows. */
    int64_t wanted_start, wanted_end;
};

/* Returns the i-th zone. Its bounds point into the list, and are valid until that changes. */
struct tam_zone tam_zone_at(const struct tam_zone_list *list, size_t i);

/* The first zone that ends after a row; list->count without one. */
size_t tam_zone_seek(const struct tam_zone_list *list, int64_t row);

/* Copies a zone to the end of the list. */
TAM_MUST_USE int tam_zone_append(struct tam_zone_list *list, const struct tam_zone *zone,
                                 tamis_error *error);

/* Adds the statistics of the rows that follow the last zone. They are merged into that zone, unless
 * they start at a multiple of `rows_per_zone`. */
TAM_MUST_USE int tam_zone_extend(struct tam_zone_list *list, const struct tam_zone *rows,
                                 int64_t rows_per_zone, tamis_error *error);

/* Fills an empty list from one of the same type. */
TAM_MUST_USE int tam_zone_list_copy(struct tam_zone_list *list, const struct tam_zone_list *from,
                                    tamis_error *error);

void tam_zone_list_free(struct tam_zone_list *list);

#endif
