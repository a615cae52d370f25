#include "kernels/slots/bitmap.h"

static TAM_INLINE void logic_rows(uint64_t *mask, const void *bits, size_t offset, size_t n,
                                  enum tam_logic op)
{
    for (size_t row = 0; row < n; row += 64)
        tam_combine(&mask[row / 64], tam_load_bits(bits, offset + row, TAM_MIN(n - row, 64)), op);
}

static void logic_copy(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_COPY);
}

static void logic_and(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_AND);
}

static void logic_or(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_OR);
}

static void logic_and_not(uint64_t *mask, const void *bits, size_t offset, size_t n)
{
    logic_rows(mask, bits, offset, n, TAM_AND_NOT);
}

static size_t count(const void *bits, size_t offset, size_t n)
{
    size_t total = 0;

    for (size_t row = 0; row < n; row += 64)
        total += tam_popcount(tam_load_bits(bits, offset + row, TAM_MIN(n - row, 64)));
    return total;
}

static size_t indices(uint32_t *out, const uint64_t *mask, size_t n, uint32_t base)
{
    size_t kept = 0;

    for (size_t row = 0; row < n; row += 64)
        for (uint64_t word = mask[row / 64]; word; word &= word - 1)
            out[kept++] = base + (uint32_t)(row + tam_lowest_bit(word));
    return kept;
}

void tam_bitmap_scalar(struct tam_bitmap_slots *slots)
{
    slots->logic[TAM_COPY] = logic_copy;
    slots->logic[TAM_AND] = logic_and;
    slots->logic[TAM_OR] = logic_or;
    slots->logic[TAM_AND_NOT] = logic_and_not;
    slots->count = count;
    slots->indices = indices;
}
