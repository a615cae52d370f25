#include "filter/lookup.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* With at most every other slot taken, chance does not make a run this long. */
#define LONGEST_RUN 256

/* Small tables are sparser, so that the first slot nearly always settles a probe. */
#define SPARSE_BYTES (128 << 10)

/* The sieve lets through one other value in 64 while it is this small, and then one in 16. */
#define FINE_SIEVE_BITS (1 << 20)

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

/* The length of the run of taken slots around one. */
static TAM_INLINE size_t run_around(const struct tam_hash_set *set, size_t index, size_t width)
{
    size_t length = 1;

    for (size_t i = index + 1; !is_zero(set->slots + (i & set->last) * width, width); i++)
        length++;
    for (size_t i = index - 1; !is_zero(set->slots + (i & set->last) * width, width); i--)
        length++;
    return length;
}

static TAM_INLINE void insert_all(struct tam_hash_set *set, uint64_t *sieve, const uint8_t *members,
                                  size_t count, size_t width)
{
    for (; count && !set->crowded; count--, members += width) {
        tam_set_bit(sieve, tam_sieve_place(members, set->sieve.shift, width));
        if (is_zero(members, width)) {
            set->has_zero = true;
        } else {
            const uint8_t *slot = memcpy(slot_of(set, members, width), members, width);

            set->crowded =
                run_around(set, (size_t)(slot - set->slots) / width, width) > LONGEST_RUN;
        }
    }
}

bool tam_hash_set_init(struct tam_arena *arena, struct tam_hash_set *set, const void *members,
                       size_t count, size_t width)
{
    size_t n_slots = 4;
    unsigned log_bits = 12;

    while (n_slots < 2 * count || (n_slots < 16 * count && n_slots * width < SPARSE_BYTES))
        n_slots *= 2;
    while ((size_t)1 << log_bits < TAM_MAX(TAM_MIN(64 * count, FINE_SIEVE_BITS), 16 * count))
        log_bits++;

    uint64_t *sieve = tam_arena_alloc(arena, tam_words((size_t)1 << log_bits), sizeof *sieve);

    *set = (struct tam_hash_set){
        {sieve, 32 - log_bits}, tam_arena_alloc(arena, n_slots, width), .last = n_slots - 1};
    if (!sieve || !set->slots)
        return false;
    if (width == 4)
        insert_all(set, sieve, members, count, 4);
    else if (width == 8)
        insert_all(set, sieve, members, count, 8);
    else
        insert_all(set, sieve, members, count, width);
    return true;
}

static TAM_INLINE void probe_rows(struct tam_hash_set set, uint64_t *mask, const uint8_t *values,
                                  size_t n, size_t width)
{
    for (size_t w = 0; w < tam_words(n); w++, values += 64 * width) {
        uint64_t found = 0;

        for (uint64_t left = mask[w]; left; left &= left - 1) {
            const uint8_t *value = values + tam_lowest_bit(left) * width;

            if (is_zero(value, width) ? set.has_zero : !is_zero(slot_of(&set, value, width), width))
                found |= left & -left;
        }
        mask[w] = found;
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

/* A word's rows halve their intervals in step, without a branch, so that their loads overlap. */
static uint64_t search_word(const struct tam_sorted_ranges *ranges, uint64_t live,
                            const uint8_t *values, size_t width)
{
    const uint64_t *firsts = ranges->firsts;
    uint64_t distances[64], found = 0;
    size_t places[64], n = 0;

    for (uint64_t left = live; left; left &= left - 1) {
        const uint8_t *value = values + tam_lowest_bit(left) * width;

        places[n] = 0;
        distances[n++] = tam_distance(value, ranges->base, width);
    }
    for (size_t count = ranges->count, half; (half = count / 2); count -= half)
        for (size_t i = 0; i < n; i++)
            places[i] += half & -(size_t)(firsts[places[i] + half] <= distances[i]);
    for (size_t i = 0; i < n; i++, live &= live - 1)
        found |= (uint64_t)(distances[i] <= ranges->lasts[places[i]]) << tam_lowest_bit(live);
    return found;
}

void tam_sorted_ranges_search(const struct tam_sorted_ranges *ranges, uint64_t *mask,
                              const void *values, size_t n, size_t width)
{
    for (size_t w = 0; w < tam_words(n); w++)
        if (mask[w])
            mask[w] = search_word(ranges, mask[w], (const uint8_t *)values + 64 * w * width, width);
}
