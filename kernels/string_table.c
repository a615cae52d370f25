#include "kernels/string_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* With at most every fourth slot taken, chance does not make a run this long. */
enum { LONGEST_RUN = 128 };

/* The memory for this many strings is asked for before any is inserted. */
enum { GROUP = 32 };

/* At least 4 slots and 64 bits of Bloom filter for each string, in powers of two. */
static size_t slot_count(size_t count)
{
    size_t slots = 64;

    while (slots < 4 * count)
        slots *= 2;
    return slots;
}

static size_t bloom_bits(size_t count)
{
    return TAM_MIN(16 * slot_count(count), (size_t)1 << 31);
}

size_t tam_string_table_size(size_t count)
{
    return sizeof(struct tam_string_table) + slot_count(count) * sizeof(struct tam_string_slot) +
           bloom_bits(count) / 8;
}

static size_t bloom_place(const struct tam_string_table *table, struct tam_bytes string)
{
    const struct tam_string_key key = tam_string_key_of(string, table->limbs);
    uint32_t mixed = key.size;

    for (size_t i = 0; i < table->limbs; i++)
        mixed = (__builtin_bswap32(mixed) ^ key.limbs[i]) * TAM_KEY_FACTOR;
    return mixed >> table->bloom_shift;
}

/* The slot that holds a string, or the free one where it belongs. */
static TAM_INLINE size_t slot_of(const struct tam_string_table *table, struct tam_bytes string,
                                 uint64_t hash)
{
    for (size_t i = hash;; i++) {
        const struct tam_string_slot slot = table->slots[i & table->slot_mask];

        if (!slot.entry ||
            (slot.tag == hash >> 32 && tam_same_string(table->strings[slot.entry - 1], string)))
            return i & table->slot_mask;
    }
}

/* The length of the run of taken slots around one. */
static size_t run_around(const struct tam_string_table *table, size_t at)
{
    size_t first = at, last = at;

    while (table->slots[(first - 1) & table->slot_mask].entry)
        first--;
    while (table->slots[(last + 1) & table->slot_mask].entry)
        last++;
    return last - first + 1;
}

/* Returns false if a run gets too long. */
static bool insert_group(const struct tam_string_table *table, struct tam_string_slot *slots,
                         uint64_t *bloom, size_t first, size_t count)
{
    const struct tam_bytes *strings = table->strings + first;
    uint64_t hashes[GROUP];
    size_t places[GROUP];

    for (size_t i = 0; i < count; i++) {
        hashes[i] = XXH3_64bits(strings[i].data, strings[i].size);
        places[i] = bloom_place(table, strings[i]);
        __builtin_prefetch(slots + (hashes[i] & table->slot_mask));
        __builtin_prefetch(bloom + places[i] / 64);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t at = slot_of(table, strings[i], hashes[i]);

        slots[at] =
            (struct tam_string_slot){(uint32_t)(hashes[i] >> 32), (uint32_t)(first + i + 1)};
        tam_set_bit(bloom, places[i]);
        if (run_around(table, at) > LONGEST_RUN)
            return false;
    }
    return true;
}

const struct tam_string_table *tam_string_table_build(void *room, const struct tam_bytes *strings,
                                                      size_t count)
{
    struct tam_string_table *table = room;
    uint64_t *bloom = (uint64_t *)(table + 1);
    struct tam_string_slot *slots = (struct tam_string_slot *)(bloom + bloom_bits(count) / 64);

    *table = (struct tam_string_table){.strings = strings,
                                       .slots = slots,
                                       .slot_mask = slot_count(count) - 1,
                                       .bloom = bloom,
                                       .bloom_shift = 32 - tam_lowest_bit(bloom_bits(count)),
                                       .limbs = 1};
    for (size_t i = 0; i < count; i++)
        table->limbs = TAM_MAX(table->limbs, tam_limbs_for(strings[i].size));
    for (size_t i = 0; i < count; i += GROUP)
        if (!insert_group(table, slots, bloom, i, TAM_MIN(count - i, GROUP)))
            return NULL;
    return table;
}

static TAM_INLINE bool has(const struct tam_string_table *table, struct tam_bytes string)
{
    return table->slots[slot_of(table, string, XXH3_64bits(string.data, string.size))].entry;
}

uint64_t tam_string_table_find(const struct tam_string_table *table, const struct tam_strings *s,
                               size_t first, uint64_t rows)
{
    uint64_t found = 0;

    for (; rows; rows &= rows - 1)
        if (has(table, tam_string_at(s, first + tam_lowest_bit(rows), s->layout)))
            found |= rows & -rows;
    return found;
}
