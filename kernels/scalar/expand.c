#include "kernels/slots/expand.h"

static TAM_INLINE size_t run_rows(uint8_t *out, const uint8_t *values, const uint8_t *lengths,
                                  size_t runs, size_t n, size_t width)
{
    size_t row = 0;

    for (size_t run = 0; run < runs && row < n; run++)
        for (const size_t end = TAM_MIN(row + lengths[run], n); row < end; row++)
            memcpy(out + row * width, values + run * width, width);
    return row;
}

static TAM_INLINE bool code_rows(uint8_t *out, const uint8_t *values, size_t count,
                                 const void *codes, size_t n, size_t width)
{
    for (size_t i = 0; i < n; i++) {
        const size_t code = tam_load_uint(codes, i, 4);

        if (code >= count)
            return false;
        memcpy(out + i * width, values + code * width, width);
    }
    return true;
}

static TAM_INLINE size_t offset_rows(void *out, const uint32_t *offsets, size_t count,
                                     const void *codes, size_t n, size_t end, size_t width)
{
    for (size_t i = 0; i < n; i++) {
        const size_t code = tam_load_uint(codes, i, 4);

        if (code >= count)
            return SIZE_MAX;
        end += offsets[code + 1] - offsets[code];
        tam_store_int(out, i, width, (int64_t)end);
    }
    return end;
}

static void expand_bytes(void *out, const void *data, const uint32_t *offsets, const void *codes,
                         size_t n)
{
    uint8_t *to = out;

    for (size_t i = 0; i < n; i++) {
        const size_t code = tam_load_uint(codes, i, 4), size = offsets[code + 1] - offsets[code];

        memcpy(to, (const uint8_t *)data + offsets[code], size);
        to += size;
    }
}

#include "kernels/generic/expand_slots.h"

void tam_expand_scalar(struct tam_expand_slots *slots)
{
    install_expand(slots);
    install_expand_offsets(slots);
}
