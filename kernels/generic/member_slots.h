/* The slots of the tests for membership. Include after defining member_rows(). */
#ifndef TAMIS_KERNELS_GENERIC_MEMBER_SLOTS_H
#define TAMIS_KERNELS_GENERIC_MEMBER_SLOTS_H

static void list_16(uint64_t *mask, const void *values, size_t n, const struct tam_list *set)
{
    member_rows(mask, values, n, set, LIST, 2);
}

static void list_32(uint64_t *mask, const void *values, size_t n, const struct tam_list *set)
{
    member_rows(mask, values, n, set, LIST, 4);
}

static void list_64(uint64_t *mask, const void *values, size_t n, const struct tam_list *set)
{
    member_rows(mask, values, n, set, LIST, 8);
}

static void bitset_8(uint64_t *mask, const void *values, size_t n, const struct tam_bitset *set)
{
    member_rows(mask, values, n, set, BITSET, 1);
}

static void bitset_16(uint64_t *mask, const void *values, size_t n, const struct tam_bitset *set)
{
    member_rows(mask, values, n, set, BITSET, 2);
}

static void bitset_32(uint64_t *mask, const void *values, size_t n, const struct tam_bitset *set)
{
    member_rows(mask, values, n, set, BITSET, 4);
}

static void bitset_64(uint64_t *mask, const void *values, size_t n, const struct tam_bitset *set)
{
    member_rows(mask, values, n, set, BITSET, 8);
}

static void bitset_128(uint64_t *mask, const void *values, size_t n, const struct tam_bitset *set)
{
    member_rows(mask, values, n, set, BITSET, 16);
}

static void bitset_256(uint64_t *mask, const void *values, size_t n, const struct tam_bitset *set)
{
    member_rows(mask, values, n, set, BITSET, 32);
}

static void bloom_32(uint64_t *mask, const void *values, size_t n, const struct tam_bloom *set)
{
    member_rows(mask, values, n, set, BLOOM, 4);
}

static void bloom_64(uint64_t *mask, const void *values, size_t n, const struct tam_bloom *set)
{
    member_rows(mask, values, n, set, BLOOM, 8);
}

static void bloom_128(uint64_t *mask, const void *values, size_t n, const struct tam_bloom *set)
{
    member_rows(mask, values, n, set, BLOOM, 16);
}

static void bloom_256(uint64_t *mask, const void *values, size_t n, const struct tam_bloom *set)
{
    member_rows(mask, values, n, set, BLOOM, 32);
}

static void install_member(struct tam_member_slots *slots)
{
    slots->list[TAM_W16] = list_16;
    slots->list[TAM_W32] = list_32;
    slots->list[TAM_W64] = list_64;
    slots->bitset[TAM_W8] = bitset_8;
    slots->bitset[TAM_W16] = bitset_16;
    slots->bitset[TAM_W32] = bitset_32;
    slots->bitset[TAM_W64] = bitset_64;
    slots->bitset[TAM_W128] = bitset_128;
    slots->bitset[TAM_W256] = bitset_256;
    slots->bloom[TAM_W32] = bloom_32;
    slots->bloom[TAM_W64] = bloom_64;
    slots->bloom[TAM_W128] = bloom_128;
    slots->bloom[TAM_W256] = bloom_256;
}

#endif
