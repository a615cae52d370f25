/* Lookup structures for large sets of integers, which test one row at a time: a hash table for
 * single values, and a sorted list for ranges. */
#ifndef TAMIS_FILTER_PLAN_LOOKUP_H
#define TAMIS_FILTER_PLAN_LOOKUP_H

#include "base/arena.h"
#include "kernels/member.h"

/* An open-addressing hash table of values of 4 to 32 bytes, using xxHash. `bloom` is a Bloom filter
 * that rejects most non-members before the table is probed. */
struct tam_hash_set {
    struct tam_bloom bloom;
    uint8_t *slots; /* zero where vacant */
    size_t last;    /* the number of slots minus one, used as a bit mask */
    bool has_zero;
    bool has_many_collisions; /* too many members collide, so the table must not be used */
};

/* Builds the table from `count` members of `width` bytes. Returns false when out of memory. */
TAM_MUST_USE bool tam_hash_set_init(struct tam_arena *arena, struct tam_hash_set *set,
                                    const void *members, size_t count, size_t width);

/* Clears the bits in `mask` of the values that are not members. The caller applies the Bloom
 * filter first. */
void tam_hash_set_probe(const struct tam_hash_set *set, uint64_t *mask, const void *values,
                        size_t n, size_t width);

/* Ranges in ascending order. Their bounds are stored as distances from `base`, the start of the
 * first range. */
struct tam_sorted_ranges {
    const uint64_t *firsts, *lasts;
    uint64_t base;
    size_t count;

    /* An index that shortens the search: a value can only be in one of the `window` ranges that
     * begin with number starts[distance >> shift]. */
    const uint32_t *starts;
    size_t window;
    unsigned shift;
};

/* Builds the index: `starts`, `window` and `shift`. Returns false when out of memory. */
TAM_MUST_USE bool tam_sorted_ranges_index(struct tam_arena *arena,
                                          struct tam_sorted_ranges *ranges);

/* Clears the bits in `mask` of the values that are in none of the ranges. */
void tam_sorted_ranges_search(const struct tam_sorted_ranges *ranges, uint64_t *mask,
                              const void *values, size_t n, size_t width);

#endif
