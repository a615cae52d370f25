/* Sets of values of any ordered type. Every value has a key, a byte string that sorts as the value
 * does, so one algebra of intervals serves comparisons, IN lists and prefixes of all types. */
#ifndef TAMIS_FILTER_VALUE_SET_H
#define TAMIS_FILTER_VALUE_SET_H

#include "arrow/field.h"

/* The bounds that no key is below, and that every key is below. */
#define TAM_FIRST_KEY ((struct tam_bytes){(const uint8_t *)"", 0})
#define TAM_NO_KEY    ((struct tam_bytes){NULL, 0})

/* The keys from `start` up to, but not including, `end`. */
struct tam_interval {
    struct tam_bytes start, end;
};

/* In rising order; none is empty or touches the next. */
struct tam_set {
    struct tam_interval *intervals;
    size_t count;
};

int tam_bound_compare(struct tam_bytes a, struct tam_bytes b);

/* Makes a set, in place, of the union of any intervals. */
struct tam_set tam_set_unite(struct tam_interval *intervals, size_t count);

/* Writes the other keys, as at most set.count + 1 intervals. */
struct tam_set tam_set_invert_into(struct tam_set set, struct tam_interval *room);

TAM_MUST_USE int tam_set_invert(struct tam_arena *arena, struct tam_set *set, tamis_error *error);

static inline bool tam_set_is_full(struct tam_set set)
{
    return set.count == 1 && !set.intervals->start.size && !set.intervals->end.data;
}

/* The first interval that ends after a key; NULL if there is none. */
const struct tam_interval *tam_set_seek(struct tam_set set, struct tam_bytes key);

bool tam_set_contains(struct tam_set set, struct tam_bytes key);

/* The interval of the strings that start with `prefix`, which it points to. */
TAM_MUST_USE int tam_prefix_interval(struct tam_arena *arena, struct tam_bytes prefix,
                                     struct tam_interval *out, tamis_error *error);

/* Whether an interval of strings holds just its start, or just the strings that start with it. */
bool tam_interval_is_string(const struct tam_interval *interval);
bool tam_interval_is_prefix(const struct tam_interval *interval);

#endif
