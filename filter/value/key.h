/* Converts values to keys and back. A key is a byte string that sorts as its value does (see
 * set.h).
 *
 * A string is its own key. The key of any other value is its rank among all values of its type, as
 * a big-endian integer of the type's width. So both zeros of a float share one key, and all NaNs
 * share the last key. */
#ifndef TAMIS_FILTER_VALUE_KEY_H
#define TAMIS_FILTER_VALUE_KEY_H

#include "filter/value/number.h"
#include "filter/value/set.h"
#include "kernels/types.h"

#define TAM_MAX_KEY 32

static inline bool tam_type_is_bytes(enum tam_type type)
{
    return type == TAM_TYPE_STRING || type == TAM_TYPE_BINARY;
}

static inline bool tam_type_has_order(enum tam_type type)
{
    return (type >= TAM_TYPE_BOOL && type <= TAM_TYPE_DURATION) || tam_type_is_bytes(type);
}

/* How the bits of a type other than strings are ordered. */
static inline enum tam_order tam_order_of(const struct tam_field *type)
{
    if (type->type == TAM_TYPE_FLOAT)
        return TAM_FLOAT;
    return type->type == TAM_TYPE_UINT || type->type == TAM_TYPE_BOOL ? TAM_UNSIGNED : TAM_SIGNED;
}

/* The bytes in one value. A boolean counts as one byte that is 0 or 1. */
static inline size_t tam_value_width(const struct tam_field *type)
{
    return type->type == TAM_TYPE_BOOL ? 1 : type->width;
}

/* Returns the key of a value, given the bytes that Arrow stores. The key points into `room` or into
 * the value. */
struct tam_bytes tam_key_of(const struct tam_field *type, struct tam_bytes value,
                            uint8_t room[TAM_MAX_KEY]);

/* The next five functions are not for strings. The ordinal of an integer, decimal or time is its
 * stored integer. floats.h defines the ordinal of a float. */

struct tam_wide tam_ordinal_of(const struct tam_field *type, struct tam_bytes value);

/* Returns the key of the first value whose ordinal is at least `ordinal`, for use as a bound of an
 * interval. An ordinal beyond either end of the type's range gives TAM_FIRST_KEY or TAM_NO_KEY. */
struct tam_bytes tam_bound_at(const struct tam_field *type, struct tam_wide ordinal,
                              uint8_t room[TAM_MAX_KEY]);

/* Sets *out to the interval that holds only the value with an ordinal. */
TAM_MUST_USE int tam_ordinal_interval(struct tam_arena *arena, const struct tam_field *type,
                                      struct tam_wide ordinal, struct tam_interval *out,
                                      tamis_error *error);

/* The least and the greatest value in an interval, as Arrow stores them. */
struct tam_range tam_interval_range(const struct tam_field *type,
                                    const struct tam_interval *interval);

/* Returns the number of keys in an interval minus one, capped at UINT64_MAX. */
uint64_t tam_interval_span(const struct tam_field *type, const struct tam_interval *interval);

/* Whether an interval holds exactly one value. This works for strings too. */
static inline bool tam_interval_is_point(const struct tam_field *type,
                                         const struct tam_interval *interval)
{
    return tam_type_is_bytes(type->type) ? tam_interval_is_string(interval)
                                         : !tam_interval_span(type, interval);
}

#endif
