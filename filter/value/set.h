/* Sets of values of any ordered type, as lists of intervals. Each value is represented by its key,
 * a byte string that sorts as the value does (see key.h). So the same interval operations serve
 * comparisons, IN lists and prefixes for all types. */
#ifndef TAMIS_FILTER_VALUE_SET_H
#define TAMIS_FILTER_VALUE_SET_H

#include "arrow/field.h"

/* Bounds for open-ended intervals. No key is below TAM_FIRST_KEY, and every key is below
 * TAM_NO_KEY. */
#define TAM_FIRST_KEY ((struct tam_bytes){(const uint8_t *)"", 0})
#define TAM_NO_KEY    ((struct tam_bytes){NULL, 0})

/* The keys from `start` up to, but not including, `end`. */
struct tam_interval {
    struct tam_bytes start, end;
};

/* The intervals are in ascending order. None is empty, and none touches the next. */
struct tam_set {
    struct tam_interval *intervals;
    size_t count;
};

int tam_bound_compare(struct tam_bytes a, struct tam_bytes b);

/* Returns the union of any intervals, by sorting and merging them in place. */
struct tam_set tam_set_unite(struct tam_interval *intervals, size_t count);

/* Returns the complement of a set. It is stored in `room`, which must hold set.count + 1
 * intervals. */
struct tam_set tam_set_invert_into(struct tam_set set, struct tam_interval *room);

TAM_MUST_USE int tam_set_invert(struct tam_arena *arena, struct tam_set *set, tamis_error *error);

static inline bool tam_set_is_full(struct tam_set set)
{
    return set.count == 1 && !set.intervals->start.size && !set.intervals->end.data;
}

/* The first interval that ends after a key; NULL if there is none. */
const struct tam_interval *tam_set_seek(struct tam_set set, struct tam_bytes key);

bool tam_set_contains(struct tam_set set, struct tam_bytes key);

/* Sets *out to the interval that holds only a copy of `string`. */
TAM_MUST_USE int tam_string_interval(struct tam_arena *arena, struct tam_bytes string,
                                     struct tam_interval *out, tamis_error *error);

/* Sets *out to the interval of all strings that start with `prefix`. The interval points to the
 * bytes of `prefix`. */
TAM_MUST_USE int tam_prefix_interval(struct tam_arena *arena, struct tam_bytes prefix,
                                     struct tam_interval *out, tamis_error *error);

/* For an interval of strings: whether it holds only the string `start`, and whether it holds
 * exactly the strings that begin with `start`. */
bool tam_interval_is_string(const struct tam_interval *interval);
bool tam_interval_is_prefix(const struct tam_interval *interval);

#endif
