/* The same values in a wider type, or in another unit of time. */
#ifndef TAMIS_ARROW_RESCALE_H
#define TAMIS_ARROW_RESCALE_H

#include "arrow/select.h"

/* Whether the values of `from`, which may be encoded, can be written as `to`, a plain type. All
 * can, but for a uint64 in an int64 and a time in another unit, where each value must tell. */
bool tam_can_rescale(const struct tam_field *from, const struct tam_field *to);

/* For two types that tam_can_rescale(): whether a valid value may be out of the range of `to`. */
bool tam_rescale_may_overflow(const struct tam_field *from, const struct tam_field *to);

/* Converts a whole array. With `floors`, a time that gets a coarser unit is rounded down. Any other
 * value that would change gives EINVAL and *failed_row, unless its bit in `visible` (NULL: all set)
 * is clear. The caller releases *out, also after a failure. */
TAM_MUST_USE int tam_rescale(const struct tam_selector *selector, const struct tam_field *from,
                             const struct tam_field *to, bool floors,
                             const struct ArrowArray *array, const uint64_t *visible,
                             struct ArrowArray *out, size_t *failed_row);

#endif
