/* The slots that test FastLanes blocks. Include after defining block_range() and block_in_set(). */
#ifndef TAMIS_KERNELS_GENERIC_FASTLANES_SLOTS_H
#define TAMIS_KERNELS_GENERIC_FASTLANES_SLOTS_H

static void block_range_8(uint64_t *mask, const void *packed, size_t bits,
                          const struct tam_range *range)
{
    block_range(mask, packed, bits, range, 1);
}

static void block_range_16(uint64_t *mask, const void *packed, size_t bits,
                           const struct tam_range *range)
{
    block_range(mask, packed, bits, range, 2);
}

static void block_range_32(uint64_t *mask, const void *packed, size_t bits,
                           const struct tam_range *range)
{
    block_range(mask, packed, bits, range, 4);
}

static void block_range_64(uint64_t *mask, const void *packed, size_t bits,
                           const struct tam_range *range)
{
    block_range(mask, packed, bits, range, 8);
}

static uint8_t block_in_set_8(uint64_t *mask, const void *packed, size_t bits,
                              const uint64_t set[4])
{
    return block_in_set(mask, packed, bits, set, 1);
}

static uint8_t block_in_set_16(uint64_t *mask, const void *packed, size_t bits,
                               const uint64_t set[4])
{
    return block_in_set(mask, packed, bits, set, 2);
}

static uint8_t block_in_set_32(uint64_t *mask, const void *packed, size_t bits,
                               const uint64_t set[4])
{
    return block_in_set(mask, packed, bits, set, 4);
}

static uint8_t block_in_set_64(uint64_t *mask, const void *packed, size_t bits,
                               const uint64_t set[4])
{
    return block_in_set(mask, packed, bits, set, 8);
}

static void install_fastlanes(struct tam_fastlanes_slots *slots)
{
    slots->range[TAM_W8] = block_range_8;
    slots->range[TAM_W16] = block_range_16;
    slots->range[TAM_W32] = block_range_32;
    slots->range[TAM_W64] = block_range_64;
    slots->in_set[TAM_W8] = block_in_set_8;
    slots->in_set[TAM_W16] = block_in_set_16;
    slots->in_set[TAM_W32] = block_in_set_32;
    slots->in_set[TAM_W64] = block_in_set_64;
}

#endif
