/* The slots that expand. Include after defining run_rows(), code_rows(), offset_rows() and
 * expand_bytes(). */
#ifndef TAMIS_KERNELS_GENERIC_EXPAND_SLOTS_H
#define TAMIS_KERNELS_GENERIC_EXPAND_SLOTS_H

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

static void install_expand(struct tam_expand_slots *slots)
{
    slots->runs[TAM_W8] = runs_8;
    slots->runs[TAM_W16] = runs_16;
    slots->runs[TAM_W32] = runs_32;
    slots->runs[TAM_W64] = runs_64;
    slots->runs[TAM_W128] = runs_128;
    slots->codes[TAM_W8] = codes_8;
    slots->codes[TAM_W16] = codes_16;
    slots->codes[TAM_W32] = codes_32;
    slots->codes[TAM_W64] = codes_64;
    slots->codes[TAM_W128] = codes_128;
    slots->codes[TAM_W256] = codes_256;
    slots->bytes = expand_bytes;
}

static void install_expand_offsets(struct tam_expand_slots *slots)
{
    slots->offsets[TAM_W32] = offsets_32;
    slots->offsets[TAM_W64] = offsets_64;
}

#endif
