/* Casts numbers to a wider type, and times to another unit. */
#ifndef TAMIS_ARROW_RESCALE_H
#define TAMIS_ARROW_RESCALE_H

#include "arrow/select.h"

/* Whether values of the type `from` can be cast to `to`. `from` may be dictionary or run-end
 * encoded, but `to` may not. A supported cast keeps every value, except from uint64 to int64 and
 * between units of time, where each value must be checked. */
bool tam_can_rescale(const struct tam_field *from, const struct tam_field *to);

/* For a cast that tam_can_rescale() allows: whether a valid value may be outside the range of
 * `to`. */
bool tam_rescale_may_overflow(const struct tam_field *from, const struct tam_field *to);

/* Casts a whole array. If `floors` is set, a time is rounded down to a coarser unit. Any other
 * value that the cast would change gives EINVAL and sets *failed_row, unless the row's bit in
 * `visible` is clear. A NULL `visible` has all bits set. The caller releases *out, even after a
 * failure. */
TAM_MUST_USE int tam_rescale(const struct tam_selector *selector, const struct tam_field *from,
                             const struct tam_field *to, bool floors,
                             const struct ArrowArray *array, const uint64_t *visible,
                             struct ArrowArray *out, size_t *failed_row);

#endif
