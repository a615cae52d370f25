/* Large sets of integers, in which rows are looked up one at a time. */
#ifndef TAMIS_FILTER_PLAN_LOOKUP_H
#define TAMIS_FILTER_PLAN_LOOKUP_H

#include "base/arena.h"
#include "kernels/member.h"

/* An open hash table on xxHash, of values of 4 to 32 bytes, behind a Bloom filter that spares most
 * other values the probe. */
struct tam_hash_set {
    struct tam_bloom bloom;
    uint8_t *slots; /* zero where vacant */
    size_t last;    /* their number less one, which is a mask */
    bool has_zero;
    bool crowded; /* the members were chosen to collide: the table is of no use */
};

/* False when out of memory. */
TAM_MUST_USE bool tam_hash_set_init(struct tam_arena *arena, struct tam_hash_set *set,
                                    const void *members, size_t count, size_t width);

/* Narrows a mask to the members. The caller applies the Bloom filter first. */
void tam_hash_set_probe(const struct tam_hash_set *set, uint64_t *mask, const void *values,
                        size_t n, size_t width);

/* Ranges in rising order, by their distances from `base`, which is the start of the first. */
struct tam_sorted_ranges {
    const uint64_t *firsts, *lasts;
    uint64_t base;
    size_t count;

    /* A value can only be in the `window` ranges from starts[distance >> shift] on. */
    const uint32_t *starts;
    size_t window;
    unsigned shift;
};

/* Fills in those last members. False when out of memory. */
TAM_MUST_USE bool tam_sorted_ranges_index(struct tam_arena *arena,
                                          struct tam_sorted_ranges *ranges);

/* Narrows a mask to the values in a range. */
void tam_sorted_ranges_search(const struct tam_sorted_ranges *ranges, uint64_t *mask,
                              const void *values, size_t n, size_t width);

#endif
