/* A set of many strings: a hash table on XXH3, behind a Bloom filter. Vector code probes the Bloom
 * filter with a string's size and first bytes, so most non-members are never hashed in full. */
#ifndef TAMIS_KERNELS_STRING_TABLE_H
#define TAMIS_KERNELS_STRING_TABLE_H

#include "kernels/string_row.h"

struct tam_string_slot {
    uint32_t tag;   /* the high half of the hash */
    uint32_t entry; /* the string's index plus one, or 0 if the slot is free */
};

struct tam_string_table {
    const struct tam_bytes *strings;
    const struct tam_string_slot *slots; /* probed in a line, from the low bits of the hash */
    size_t slot_mask;
    const uint64_t *bloom;
    size_t bloom_shift, limbs;
};

/* The multiplier that mixes a key's size and limbs into its place in the Bloom filter. */
#define TAM_KEY_FACTOR UINT32_C(0x9e3779b1)

/* The bytes that a table of fewer than 2^32 strings needs. */
size_t tam_string_table_size(size_t count);

/* Builds it in zeroed room that is aligned to 8. It borrows the strings. NULL if they were
 * chosen to collide, which would make each look-up a long search. */
const struct tam_string_table *tam_string_table_build(void *room, const struct tam_bytes *strings,
                                                      size_t count);

/* Returns those bits of `rows` whose strings are in the table. Bit 0 is row `first`. It skips the
 * Bloom filter. */
uint64_t tam_string_table_find(const struct tam_string_table *table, const struct tam_strings *s,
                               size_t first, uint64_t rows);

#endif
