/* The keys of values. A string is its own key. That of any other value is its rank among the
 * values of its type, big-endian, at their width: so both zeros of a float have one key, and all
 * NaNs have the last. */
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

/* A boolean counts as a byte that is 0 or 1. */
static inline size_t tam_value_width(const struct tam_field *type)
{
    return type->type == TAM_TYPE_BOOL ? 1 : type->width;
}

/* The key of a value as Arrow stores it. */
struct tam_bytes tam_key_of(const struct tam_field *type, struct tam_bytes value,
                            uint8_t room[TAM_MAX_KEY]);

/* The next three are not for strings. An ordinal is a value as an integer, or that of a float. */

/* The bound below the first value that is not less than an ordinal, in or out of range. */
struct tam_bytes tam_bound_at(const struct tam_field *type, struct tam_wide ordinal,
                              uint8_t room[TAM_MAX_KEY]);

/* The least and the greatest value in an interval, as Arrow stores them. */
struct tam_range tam_interval_range(const struct tam_field *type,
                                    const struct tam_interval *interval);

/* The number of keys in an interval, less one, or UINT64_MAX if that is more. */
uint64_t tam_interval_span(const struct tam_field *type, const struct tam_interval *interval);

/* Whether an interval of any ordered type, strings too, holds one value. */
static inline bool tam_interval_is_point(const struct tam_field *type,
                                         const struct tam_interval *interval)
{
    return tam_type_is_bytes(type->type) ? tam_interval_is_string(interval)
                                         : !tam_interval_span(type, interval);
}

#endif
