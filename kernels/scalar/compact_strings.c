#include "kernels/slots/compact.h"

static TAM_INLINE size_t offset_rows(void *out, const void *offsets, const uint64_t *mask, size_t n,
                                     size_t width)
{
    size_t kept = 0, end = 0;

    tam_store_int(out, 0, width, 0);
    for (size_t row = 0; row < n; row += 64) {
        for (uint64_t word = mask[row / 64]; word; word &= word - 1) {
            const size_t i = row + tam_lowest_bit(word);

            end += tam_load_uint(offsets, i + 1, width) - tam_load_uint(offsets, i, width);
            tam_store_int(out, ++kept, width, (int64_t)end);
        }
    }
    return end;
}

static TAM_INLINE void byte_rows(uint8_t *out, const uint8_t *data, const void *offsets,
                                 const uint64_t *mask, size_t n, size_t width)
{
    for (size_t row = 0; row < n; row += 64) {
        for (uint64_t word = mask[row / 64]; word; word &= word - 1) {
            const size_t i = row + tam_lowest_bit(word);
            const size_t start = tam_load_uint(offsets, i, width);
            const size_t size = tam_load_uint(offsets, i + 1, width) - start;

            if (size) { /* data may be NULL when every string is empty */
                memcpy(out, data + start, size);
                out += size;
            }
        }
    }
}

#include "kernels/generic/compact_strings_slots.h"

void tam_compact_strings_scalar(struct tam_compact_slots *slots)
{
    install_compact_strings(slots);
}
