/* The rows that a scan is confined to, as ranges within its fragments. */
#ifndef TAMIS_SCAN_RANGES_H
#define TAMIS_SCAN_RANGES_H

#include <tamis/scan.h>

#include "scan/source.h"

struct tam_row_range {
    int64_t position;   /* of the fragment */
    int64_t start, end; /* `end` may lie past the fragment's */
};

/* In row order. None is empty, and no two touch. */
struct tam_ranges {
    struct tam_row_range *items; /* NULL for all rows */
    size_t count;
};

/* Checks a host's range, which may be empty, and finds its fragment. */
TAM_MUST_USE int tam_range_import(tamis_source *source, tamis_row_range given,
                                  struct tam_row_range *out, tamis_error *error);

/* Puts a list of any ranges in that form, in place, and sets *fragments to those that have one. */
TAM_MUST_USE int tam_ranges_normalize(struct tam_arena *arena, struct tam_ranges *ranges,
                                      struct tam_positions *fragments, tamis_error *error);

/* Does the same with a copy of a host's ranges, which it checks. */
TAM_MUST_USE int tam_ranges_import(struct tam_arena *arena, tamis_source *source,
                                   const tamis_row_range *given, size_t n, struct tam_ranges *out,
                                   struct tam_positions *fragments, tamis_error *error);

/* The first range of a fragment that ends after a row, or NULL. */
const struct tam_row_range *tam_ranges_seek(struct tam_ranges ranges, int64_t position,
                                            int64_t row);

/* The last range of a fragment that starts before a row. There must be one. */
const struct tam_row_range *tam_ranges_last_before(struct tam_ranges ranges, int64_t position,
                                                   int64_t row);

/* Clears the bits of the rows that no range has, in a mask over `rows` rows from `start`. */
void tam_ranges_narrow(struct tam_ranges ranges, int64_t position, int64_t start, size_t rows,
                       uint64_t *mask);

#endif
