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

static void sieve_32(uint64_t *mask, const void *values, size_t n, const struct tam_sieve *set)
{
    member_rows(mask, values, n, set, SIEVE, 4);
}

static void sieve_64(uint64_t *mask, const void *values, size_t n, const struct tam_sieve *set)
{
    member_rows(mask, values, n, set, SIEVE, 8);
}

static void sieve_128(uint64_t *mask, const void *values, size_t n, const struct tam_sieve *set)
{
    member_rows(mask, values, n, set, SIEVE, 16);
}

static void sieve_256(uint64_t *mask, const void *values, size_t n, const struct tam_sieve *set)
{
    member_rows(mask, values, n, set, SIEVE, 32);
}

static void install_member(struct tamis_kernels *kernels)
{
    kernels->in_list[TAM_W16] = list_16;
    kernels->in_list[TAM_W32] = list_32;
    kernels->in_list[TAM_W64] = list_64;
    kernels->in_bitset[TAM_W8] = bitset_8;
    kernels->in_bitset[TAM_W16] = bitset_16;
    kernels->in_bitset[TAM_W32] = bitset_32;
    kernels->in_bitset[TAM_W64] = bitset_64;
    kernels->in_bitset[TAM_W128] = bitset_128;
    kernels->in_bitset[TAM_W256] = bitset_256;
    kernels->in_sieve[TAM_W32] = sieve_32;
    kernels->in_sieve[TAM_W64] = sieve_64;
    kernels->in_sieve[TAM_W128] = sieve_128;
    kernels->in_sieve[TAM_W256] = sieve_256;
}

#endif
