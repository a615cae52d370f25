#include "kernels/layers.h"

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

static size_t runs_8(void *out, const void *values, const uint8_t *lengths, size_t runs, size_t n)
{
    return run_rows(out, values, lengths, runs, n, 1);
}

static size_t runs_16(void *out, const void *values, const uint8_t *lengths, size_t runs, size_t n)
{
    return run_rows(out, values, lengths, runs, n, 2);
}

static size_t runs_32(void *out, const void *values, const uint8_t *lengths, size_t runs, size_t n)
{
    return run_rows(out, values, lengths, runs, n, 4);
}

static size_t runs_64(void *out, const void *values, const uint8_t *lengths, size_t runs, size_t n)
{
    return run_rows(out, values, lengths, runs, n, 8);
}

static size_t runs_128(void *out, const void *values, const uint8_t *lengths, size_t runs, size_t n)
{
    return run_rows(out, values, lengths, runs, n, 16);
}

static bool codes_8(void *out, const void *values, size_t count, const void *codes, size_t n)
{
    return code_rows(out, values, count, codes, n, 1);
}

static bool codes_16(void *out, const void *values, size_t count, const void *codes, size_t n)
{
    return code_rows(out, values, count, codes, n, 2);
}

static bool codes_32(void *out, const void *values, size_t count, const void *codes, size_t n)
{
    return code_rows(out, values, count, codes, n, 4);
}

static bool codes_64(void *out, const void *values, size_t count, const void *codes, size_t n)
{
    return code_rows(out, values, count, codes, n, 8);
}

static bool codes_128(void *out, const void *values, size_t count, const void *codes, size_t n)
{
    return code_rows(out, values, count, codes, n, 16);
}

static bool codes_256(void *out, const void *values, size_t count, const void *codes, size_t n)
{
    return code_rows(out, values, count, codes, n, 32);
}

static size_t offsets_32(void *out, const uint32_t *offsets, size_t count, const void *codes,
                         size_t n, size_t start)
{
    return offset_rows(out, offsets, count, codes, n, start, 4);
}

static size_t offsets_64(void *out, const uint32_t *offsets, size_t count, const void *codes,
                         size_t n, size_t start)
{
    return offset_rows(out, offsets, count, codes, n, start, 8);
}

void tam_expand_scalar(struct tamis_kernels *kernels)
{
    kernels->expand_runs[TAM_W8] = runs_8;
    kernels->expand_runs[TAM_W16] = runs_16;
    kernels->expand_runs[TAM_W32] = runs_32;
    kernels->expand_runs[TAM_W64] = runs_64;
    kernels->expand_runs[TAM_W128] = runs_128;
    kernels->expand_codes[TAM_W8] = codes_8;
    kernels->expand_codes[TAM_W16] = codes_16;
    kernels->expand_codes[TAM_W32] = codes_32;
    kernels->expand_codes[TAM_W64] = codes_64;
    kernels->expand_codes[TAM_W128] = codes_128;
    kernels->expand_codes[TAM_W256] = codes_256;
    kernels->expand_offsets[TAM_W32] = offsets_32;
    kernels->expand_offsets[TAM_W64] = offsets_64;
    kernels->expand_bytes = expand_bytes;
}
