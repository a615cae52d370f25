/* The forms in which kernels take a set of integers. */
#ifndef TAMIS_KERNELS_MEMBER_H
#define TAMIS_KERNELS_MEMBER_H

#include "kernels/types.h"

/* Tests whether x is one of `values`, ignoring their bytes past the width of x. `negate` inverts
 * the result. */
struct tam_list {
    const uint64_t *values;
    size_t count; /* at least 1 */
    bool negate;
    uint32_t multiplier; /* 0, or what tam_list_arrange() found */
};

/* An arranged list has as many values as it has places: a power of two within these limits. */
enum { TAM_FEWEST_PLACES = 8, TAM_MOST_PLACES = 32 };

/* The most members for which a perfect hash is soon found: one multiplier in 400 suits 8 members in
 * 8 places, one in 320 suits 12 in 16, and one in 2,300 suits 20 in 32. */
static inline size_t tam_most_arranged(size_t places)
{
    return places ? places / 2 + 4 : 0;
}

/* The place of a value is the top bits of its product with the multiplier. */
static inline unsigned tam_place_shift(size_t places)
{
    return 32 - (unsigned)tam_lowest_bit(places);
}

/* Looks for a perfect hash of the low 32 bits of a short list, which leaves each row one member to
 * compare with. If it finds one, the list moves to `room`, which has `places` entries. Spare places
 * repeat a member. */
static inline void tam_list_arrange(struct tam_list *list, size_t places, uint64_t *room)
{
    const unsigned shift = tam_place_shift(places);
    uint32_t multiplier = 1;

    for (size_t tries = 0; list->count <= tam_most_arranged(places) && tries < 256 * places;
         tries++) {
        uint32_t taken = 0;

        multiplier = multiplier * UINT32_C(0x915f77f5) + 2;
        for (size_t i = 0; i < list->count; i++)
            taken |= UINT32_C(1) << ((uint32_t)list->values[i] * multiplier >> shift);
        if (tam_popcount(taken) < list->count)
            continue;
        for (size_t i = 0; i < places; i++)
            room[i] = list->values[0];
        for (size_t i = 0; i < list->count; i++)
            room[(uint32_t)list->values[i] * multiplier >> shift] = list->values[i];
        *list = (struct tam_list){room, places, list->negate, multiplier};
        return;
    }
}

/* Tests whether bit x - base is set. `negate` inverts the result. Up to 64 bits the subtraction
 * wraps, so it serves signed and unsigned values. Wider values are signed, and every number from
 * base to base + size - 1 must then fit an int64. */
struct tam_bitset {
    const uint64_t *bits; /* a mask of size + 1 rows, the last of them clear */
    uint64_t base;
    uint32_t size; /* at most the number of values of the width */
    bool negate;
};

/* Up to this size, a bitset is looked up by bytes, which every vector tier does in registers. */
#define TAM_SMALL_BITSET 255

/* A Bloom filter with one hash: each member sets a bit, and most other values find theirs clear. */
struct tam_bloom {
    const uint64_t *bits; /* 2^(32 - shift) of them */
    unsigned shift;       /* from 1 to 26 */
};

#define TAM_BLOOM_LOW  UINT32_C(0x9e3779b1)
#define TAM_BLOOM_HIGH UINT32_C(0x85ebca77)

/* Whether a value of any width is the sign extension of its lowest 64 bits. */
static TAM_INLINE bool tam_fits_64(const void *value, size_t width)
{
    uint64_t excess = 0;

    for (size_t i = 1; i < width / 8; i++)
        excess |= tam_load_uint(value, i, 8) + (tam_load_uint(value, 0, 8) >> 63);
    return !excess;
}

/* x - base, as a bitset takes it; UINT64_MAX for a wide value beyond 64 bits. */
static TAM_INLINE uint64_t tam_distance(const void *value, uint64_t base, size_t width)
{
    const uint64_t low = tam_load_uint(value, 0, TAM_MIN(width, 8));

    return tam_fits_64(value, width) ? (low - base) & tam_low_bits(8 * width) : UINT64_MAX;
}

static TAM_INLINE bool tam_bitset_has(const struct tam_bitset *set, const void *value, size_t width)
{
    const uint64_t distance = tam_distance(value, set->base, width);

    return tam_bit(set->bits, TAM_MIN(distance, set->size));
}

/* The bit of a value of 4 bytes or more. The hash has only what every tier does on lanes of 32
 * bits. Keys that defeat it cost time in proportion to the rows, and no more. */
static TAM_INLINE uint32_t tam_bloom_place(const void *value, unsigned shift, size_t width)
{
    uint64_t sum = tam_load_uint(value, 0, TAM_MIN(width, 8));

    for (size_t i = 1; i < width / 8; i++)
        sum += tam_load_uint(value, i, 8);
    return ((uint32_t)sum * TAM_BLOOM_LOW + (uint32_t)(sum >> 32) * TAM_BLOOM_HIGH) >> shift;
}

#endif
