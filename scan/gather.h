/* Copies rows of several arrays of one type into a new array, in any order and with repeats. The
 * result follows the rules of arrow/select.h, and keeps none of its inputs alive. */
#ifndef TAMIS_SCAN_GATHER_H
#define TAMIS_SCAN_GATHER_H

#include "arrow/select.h"

/* Consecutive rows of an array. */
struct tam_stretch {
    const struct ArrowArray *array;
    size_t start, length;
};

/* The arrays come from tam_select() or from here, and `field` is not a projection. An ordered
 * dictionary stays whole, and any other gets only the values in use. EOVERFLOW if one array cannot
 * hold these rows: its offsets or codes are too narrow, or their ordered dictionaries differ.
 * selector->owner must be NULL. The caller releases *out, which starts zeroed, even on failure. */
TAM_MUST_USE int tam_gather_stretches(const struct tam_selector *selector,
                                      const struct tam_field *field,
                                      const struct tam_stretch *stretches, size_t n,
                                      struct ArrowArray *out);

/* As tam_gather_stretches(), but any dictionary that all the stretches have in common stays whole,
 * so that their codes keep their meaning. */
TAM_MUST_USE int tam_join_stretches(const struct tam_selector *selector,
                                    const struct tam_field *field,
                                    const struct tam_stretch *stretches, size_t n,
                                    struct ArrowArray *out);

#endif
