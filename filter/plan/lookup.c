#include "filter/plan/lookup.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* With at most every other slot taken, chance does not make a run this long. */
#define LONGEST_RUN 256

/* Small tables are sparser, so that the first slot nearly always settles a probe. */
#define SPARSE_BYTES (128 << 10)

/* Up to this size, the Bloom filter passes one non-member in 64. Beyond it, one in 16. */
#define FINE_BLOOM_BITS (1 << 20)

/* Inserting a key asks for the memory of the one this far ahead. */
#define KEYS_AHEAD 16

static TAM_INLINE bool is_zero(const uint8_t *value, size_t width)
{
    static const struct tam_value zero;

    return !memcmp(value, &zero, width);
}

/* The slot that holds a value, or the vacant one where it belongs. */
static TAM_INLINE uint8_t *slot_of(const struct tam_hash_set *set, const uint8_t *value,
                                   size_t width)
{
    for (size_t i = XXH3_64bits(value, width);; i++) {
        uint8_t *slot = set->slots + (i & set->last) * width;

        if (!memcmp(slot, value, width) || is_zero(slot, width))
            return slot;
    }
}

/* A run may go on from the last slot to the first. */
static TAM_INLINE bool has_long_run(const struct tam_hash_set *set, size_t width)
{
    size_t length = 0, longest = 0;

    for (size_t i = 0; i <= set->last + TAM_MIN(set->last, LONGEST_RUN); i++) {
        length = (length + 1) & -(size_t)!is_zero(set->slots + (i & set->last) * width, width);
        longest = TAM_MAX(longest, length);
    }
    return longest > LONGEST_RUN;
}

static TAM_INLINE void insert_all(struct tam_hash_set *set, uint64_t *bloom, const uint8_t *members,
                                  size_t count, size_t width)
{
    for (; count && !set->has_many_collisions; count--, members += width) {
        if (count > KEYS_AHEAD) {
            const uint8_t *later = members + KEYS_AHEAD * width;

            __builtin_prefetch(set->slots + (XXH3_64bits(later, width) & set->last) * width);
            __builtin_prefetch(bloom + tam_bloom_place(later, set->bloom.shift, width) / 64);
        }
        tam_set_bit(bloom, tam_bloom_place(members, set->bloom.shift, width));
        if (is_zero(members, width)) {
            set->has_zero = true;
        } else {
            const uint8_t *slot = memcpy(slot_of(set, members, width), members, width);
            const size_t index = (size_t)(slot - set->slots) / width;

            set->has_many_collisions =
                ((index - XXH3_64bits(members, width)) & set->last) > LONGEST_RUN;
        }
    }
    set->has_many_collisions |= has_long_run(set, width);
}

__attribute__((flatten)) bool tam_hash_set_init(struct tam_arena *arena, struct tam_hash_set *set,
                                                const void *members, size_t count, size_t width)
{
    size_t n_slots = 4;
    unsigned log_bits = 12;

    while (n_slots < 2 * count || (n_slots < 16 * count && n_slots * width < SPARSE_BYTES))
        n_slots *= 2;
    while ((size_t)1 << log_bits < TAM_MAX(TAM_MIN(64 * count, FINE_BLOOM_BITS), 16 * count))
        log_bits++;

    uint64_t *bloom = tam_arena_alloc(arena, tam_words((size_t)1 << log_bits), sizeof *bloom);

    *set = (struct tam_hash_set){
        {bloom, 32 - log_bits}, tam_arena_alloc(arena, n_slots, width), .last = n_slots - 1};
    if (!bloom || !set->slots)
        return false;
    if (width == 4)
        insert_all(set, bloom, members, count, 4);
    else if (width == 8)
        insert_all(set, bloom, members, count, 8);
    else
        insert_all(set, bloom, members, count, width);
    return true;
}

/* The first slot settles most rows, without a branch. The others are taken up afterwards. */
static TAM_INLINE void probe_rows(struct tam_hash_set set, uint64_t *mask, const uint8_t *values,
                                  size_t n, size_t width)
{
    for (size_t w = 0; w < tam_words(n); w++, values += 64 * width) {
        uint64_t unsettled = 0;

        for (uint64_t left = mask[w]; left; left &= left - 1) {
            const uint8_t *value = values + tam_lowest_bit(left) * width;
            const uint8_t *slot = set.slots + (XXH3_64bits(value, width) & set.last) * width;
            const bool matches = !memcmp(slot, value, width), vacant = is_zero(slot, width);

            unsettled |= (uint64_t)(!matches | vacant) << tam_lowest_bit(left);
        }
        for (; unsettled; unsettled &= unsettled - 1) {
            const uint8_t *value = values + tam_lowest_bit(unsettled) * width;

            if (is_zero(value, width) ? !set.has_zero : is_zero(slot_of(&set, value, width), width))
                mask[w] ^= unsettled & -unsettled;
        }
    }
}

/* Flattened, so that the hash is compiled for each width. */
__attribute__((flatten)) void tam_hash_set_probe(const struct tam_hash_set *set, uint64_t *mask,
                                                 const void *values, size_t n, size_t width)
{
    if (width == 4)
        probe_rows(*set, mask, values, n, 4);
    else if (width == 8)
        probe_rows(*set, mask, values, n, 8);
    else if (width == 16)
        probe_rows(*set, mask, values, n, 16);
    else
        probe_rows(*set, mask, values, n, 32);
}

bool tam_sorted_ranges_index(struct tam_arena *arena, struct tam_sorted_ranges *ranges)
{
    const uint64_t extent = ranges->lasts[ranges->count - 1];

    for (ranges->shift = 0; extent >> ranges->shift >= 4 * ranges->count;)
        ranges->shift++;

    const size_t n_buckets = (extent >> ranges->shift) + 1;
    uint32_t *starts = tam_arena_alloc(arena, n_buckets, sizeof *starts);

    if (!starts)
        return false;
    ranges->window = 1;
    for (size_t bucket = 0, start = 0; bucket < n_buckets; bucket++) {
        while (ranges->lasts[start] >> ranges->shift < bucket)
            start++;
        starts[bucket] = (uint32_t)start;
        for (size_t end = start + 1;
             end < ranges->count && ranges->firsts[end] >> ranges->shift == bucket;) {
            end++;
            ranges->window = TAM_MAX(ranges->window, end - start);
        }
    }
    for (size_t bucket = 0; bucket < n_buckets; bucket++)
        starts[bucket] = (uint32_t)TAM_MIN(starts[bucket], ranges->count - ranges->window);
    ranges->starts = starts;
    return true;
}

/* Every row takes the same steps, so no branch is mispredicted and the rows overlap. */
static TAM_INLINE void search_rows(struct tam_sorted_ranges ranges, uint64_t *mask,
                                   const uint8_t *values, size_t n, size_t width)
{
    const uint64_t extent = ranges.lasts[ranges.count - 1];

    for (size_t w = 0; w < tam_words(n); w++, values += 64 * width) {
        uint64_t found = 0;

        for (uint64_t left = mask[w]; left; left &= left - 1) {
            const size_t i = tam_lowest_bit(left);
            const uint64_t x = tam_distance(values + i * width, ranges.base, width);
            size_t at = ranges.starts[TAM_MIN(x, extent) >> ranges.shift];

            for (size_t count = ranges.window, half; (half = count / 2); count -= half)
                at += half & -(size_t)(ranges.firsts[at + half] <= x);
            found |= (uint64_t)(x - ranges.firsts[at] <= ranges.lasts[at] - ranges.firsts[at]) << i;
        }
        mask[w] = found;
    }
}

void tam_sorted_ranges_search(const struct tam_sorted_ranges *ranges, uint64_t *mask,
                              const void *values, size_t n, size_t width)
{
    if (width == 4)
        search_rows(*ranges, mask, values, n, 4);
    else if (width == 8)
        search_rows(*ranges, mask, values, n, 8);
    else if (width == 16)
        search_rows(*ranges, mask, values, n, 16);
    else
        search_rows(*ranges, mask, values, n, width);
}
