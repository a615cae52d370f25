/* The public kernels: between Arrow's bitmaps and our masks, a tile at a time. */
#include <tamis/kernels.h>

#include <stdlib.h>

#include "dispatch/dispatch.h"
#include "dispatch/number.h"
#include "kernels/chunk.h"
#include "kernels/packer.h"
#include "kernels/value.h"

_Static_assert(TAMIS_KERNEL_SLACK >= TAM_SLACK, "callers must leave the slack that slots need");

enum { TILE_WORDS = 256, TILE_ROWS = 64 * TILE_WORDS, IN_PLACE_ROWS = 8 * TILE_ROWS };

/* Reads the tile of a bitmap of n rows that starts at `row`, and returns its rows. */
static size_t load_tile(const tamis_kernels *kernels, uint64_t *mask, const uint8_t *bits,
                        size_t offset, size_t row, size_t n)
{
    const size_t rows = TAM_MIN(n - row, TILE_ROWS);

    kernels->bitmap.logic[TAM_COPY](mask, bits, offset + row, rows);
    return rows;
}

static void store_tile(uint8_t *bitmap, size_t row, const uint64_t *mask, size_t rows)
{
    size_t size = (rows + 7) / 8;

    TAM_HIDE_SIZE(size);
    if (size)
        memcpy(bitmap + row / 8, mask, size);
}

int tamis_kernels_new(tamis_isa cap, tamis_kernels **out, tamis_error *error)
{
    struct tamis_kernels table;
    const int status = tam_kernels_init(&table, cap, error);

    *out = NULL;
    if (status)
        return status;
    *out = malloc(sizeof table);
    if (!*out)
        return tam_out_of_memory(error);
    **out = table;
    return 0;
}

void tamis_kernels_free(tamis_kernels *kernels)
{
    free(kernels);
}

int tamis_kernels_range(const tamis_kernels *kernels, tamis_number type, const void *values,
                        size_t n, const void *lo, const void *hi, uint8_t *bitmap,
                        tamis_error *error)
{
    TAM_TRY(tam_number_check(type, error));

    const struct tam_number_type number = tam_number_types[type];
    const enum tam_width slot = tam_width_of(number.width);
    struct tam_range range = {0};
    uint64_t spare[TILE_WORDS];

    memcpy(&range.lo, lo, number.width);
    memcpy(&range.hi, hi, number.width);
    if (n && tam_range_is_empty(&range, number)) {
        memset(bitmap, 0, (n + 7) / 8);
        return 0;
    }
    for (size_t row = 0, rows; row < n; row += rows) {
        /* Whole, aligned words of the bitmap serve as the mask, and their tiles can be longer. */
        const bool in_place = n - row >= 64 && (uintptr_t)bitmap % 8 == 0;

        rows = in_place ? tam_chunk_rows(n - row, IN_PLACE_ROWS) : TAM_MIN(n - row, TILE_ROWS);

        uint64_t *mask = in_place ? (void *)(bitmap + row / 8) : spare;

        tam_mask_fill(mask, rows);
        (number.order == TAM_FLOAT ? kernels->range.floats : kernels->range.integers)[slot](
            mask, (const uint8_t *)values + row * number.width, rows, &range);
        if (!in_place)
            store_tile(bitmap, row, mask, rows);
    }
    return 0;
}

int tamis_kernels_logic(const tamis_kernels *kernels, tamis_logic op, const uint8_t *bits,
                        size_t offset, size_t n, uint8_t *bitmap, tamis_error *error)
{
    static const enum tam_logic slots[] = {
        [TAMIS_LOGIC_COPY] = TAM_COPY,       [TAMIS_LOGIC_NOT] = TAM_AND_NOT,
        [TAMIS_LOGIC_AND] = TAM_AND,         [TAMIS_LOGIC_OR] = TAM_OR,
        [TAMIS_LOGIC_AND_NOT] = TAM_AND_NOT,
    };
    uint64_t mask[TILE_WORDS];

    if ((size_t)op >= TAM_COUNT(slots))
        return TAM_FAIL(error, EINVAL, "the operation is not a value of tamis_logic");
    for (size_t row = 0; row < n; row += TILE_ROWS) {
        const size_t rows = TAM_MIN(n - row, TILE_ROWS);

        if (op == TAMIS_LOGIC_NOT)
            tam_mask_fill(mask, rows);
        else if (op != TAMIS_LOGIC_COPY)
            load_tile(kernels, mask, bitmap, 0, row, n);
        kernels->bitmap.logic[slots[op]](mask, bits, offset + row, rows);
        store_tile(bitmap, row, mask, rows);
    }
    return 0;
}

size_t tamis_kernels_count(const tamis_kernels *kernels, const uint8_t *bits, size_t offset,
                           size_t n)
{
    return kernels->bitmap.count(bits, offset, n);
}

size_t tamis_kernels_indices(const tamis_kernels *kernels, const uint8_t *selection, size_t offset,
                             uint32_t n, uint32_t *out)
{
    uint64_t mask[TILE_WORDS];
    size_t kept = 0;

    for (size_t row = 0; row < n; row += TILE_ROWS) {
        const size_t rows = load_tile(kernels, mask, selection, offset, row, n);

        kept += kernels->bitmap.indices(out + kept, mask, rows, (uint32_t)row);
    }
    return kept;
}

size_t tamis_kernels_compact_bits(const tamis_kernels *kernels, const uint8_t *bits,
                                  size_t bits_offset, const uint8_t *selection, size_t offset,
                                  size_t n, uint8_t *out)
{
    uint64_t mask[TILE_WORDS], packed[TILE_WORDS + TAM_SLACK / 8], joined[TILE_WORDS + 1];
    size_t kept = 0;

    for (size_t row = 0; row < n; row += TILE_ROWS) {
        const size_t rows = load_tile(kernels, mask, selection, offset, row, n);
        const size_t count = kernels->compact.bits(packed, bits, bits_offset + row, mask, rows);
        /* Starts with the bits of the byte that the last tile left unfinished. */
        struct tam_packer packer = {joined, kept % 8 ? out[kept / 8] : 0, kept % 8};

        for (size_t i = 0; i < count; i += 64)
            tam_pack(&packer, packed[i / 64], TAM_MIN(count - i, 64));
        store_tile(out, kept, joined, tam_packer_finish(&packer));
        kept += count;
    }
    return kept;
}

int tamis_kernels_compact(const tamis_kernels *kernels, size_t width, const void *values,
                          const uint8_t *selection, size_t offset, size_t n, void *out,
                          size_t *count, tamis_error *error)
{
    uint64_t mask[TILE_WORDS];

    if (width > 16 || tam_popcount(width) != 1)
        return TAM_FAIL(error, EINVAL, "the width must be 1, 2, 4, 8 or 16 bytes");

    /* Whole, aligned words of the bitmap serve as the mask, so the kernel sees how large the job
     * is. */
    const size_t in_place = offset % 64 || (uintptr_t)selection % 8 ? 0 : n / 64 * 64;

    *count = in_place ? kernels->compact.values[tam_width_of(width)](
                            out, values, (const void *)(selection + offset / 8), in_place)
                      : 0;
    for (size_t row = in_place; row < n; row += TILE_ROWS) {
        const size_t rows = load_tile(kernels, mask, selection, offset, row, n);

        *count += kernels->compact.values[tam_width_of(width)](
            (uint8_t *)out + *count * width, (const uint8_t *)values + row * width, mask, rows);
    }
    return 0;
}

static TAM_INLINE void shift_offsets(void *offsets, size_t n, size_t by, size_t width)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(offsets, i, width, (int64_t)(tam_load_uint(offsets, i, width) + by));
}

int tamis_kernels_compact_strings(const tamis_kernels *kernels, size_t width, const void *offsets,
                                  const void *data, const uint8_t *selection, size_t offset,
                                  size_t n, void *out_offsets, void *out_data, size_t *count,
                                  tamis_error *error)
{
    if (width != 4 && width != 8)
        return TAM_FAIL(error, EINVAL, "the width of offsets must be 4 or 8 bytes");

    const enum tam_width slot = tam_width_of(width);
    uint64_t mask[TILE_WORDS];
    size_t size = 0;

    *count = 0;
    tam_store_int(out_offsets, 0, width, 0);
    for (size_t row = 0; row < n; row += TILE_ROWS) {
        const size_t rows = load_tile(kernels, mask, selection, offset, row, n);
        const size_t selected = kernels->bitmap.count(mask, 0, rows);
        const uint8_t *from = (const uint8_t *)offsets + row * width;
        uint8_t *to = (uint8_t *)out_offsets + *count * width;
        const size_t added = kernels->compact.offsets[slot](to, from, mask, rows);

        if (size && width == 4)
            shift_offsets(to, selected + 1, size, 4);
        else if (size)
            shift_offsets(to, selected + 1, size, 8);
        if (out_data)
            kernels->compact.bytes[slot]((uint8_t *)out_data + size, data, from, mask, rows);
        *count += selected;
        size += added;
    }
    return 0;
}

int tamis_kernels_minmax(const tamis_kernels *kernels, tamis_number type, const void *values,
                         const uint8_t *validity, size_t offset, size_t n, void *min, void *max,
                         size_t *null_count, size_t *nan_count, tamis_error *error)
{
    TAM_TRY(tam_number_check(type, error));

    const struct tam_number_type number = tam_number_types[type];
    struct tam_extremes found;

    kernels->minmax.numbers[number.order][tam_width_of(number.width)](&found, values, validity,
                                                                      offset, n);
    *null_count = found.null_count;
    *nan_count = found.nan_count;
    if (found.null_count + found.nan_count < n) {
        memcpy(min, &found.min, number.width);
        memcpy(max, &found.max, number.width);
    }
    return 0;
}

int tamis_kernels_gather(const tamis_kernels *kernels, size_t width, const void *values, size_t n,
                         const uint32_t *indices, size_t count, void *out, tamis_error *error)
{
    if (width > 32 || tam_popcount(width) != 1)
        return TAM_FAIL(error, EINVAL, "the width must be 1, 2, 4, 8, 16 or 32 bytes");
    if (count && !kernels->expand.codes[tam_width_of(width)](out, values, n, indices, count))
        return TAM_FAIL(error, EINVAL, "an index is beyond the %zu values", n);
    return 0;
}
