/* The slots that compact fixed widths. Include after defining compact_rows(). */
#ifndef TAMIS_KERNELS_GENERIC_COMPACT_SLOTS_H
#define TAMIS_KERNELS_GENERIC_COMPACT_SLOTS_H

static size_t compact_8(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 1);
}

static size_t compact_16(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 2);
}

static size_t compact_32(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 4);
}

static size_t compact_64(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 8);
}

static size_t compact_128(void *out, const void *values, const uint64_t *mask, size_t n)
{
    return compact_rows(out, values, mask, n, 16);
}

static void install_compact(struct tam_compact_slots *slots)
{
    slots->values[TAM_W8] = compact_8;
    slots->values[TAM_W16] = compact_16;
    slots->values[TAM_W32] = compact_32;
    slots->values[TAM_W64] = compact_64;
    slots->values[TAM_W128] = compact_128;
}

#endif
