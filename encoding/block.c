#include "encoding/block.h"

#include "base/mask.h"
#include "encoding/bitpack.h"
#include "encoding/buffer.h"

size_t tam_block_room(const struct tam_block *block)
{
    return tam_bitpack_room(block->count) * block->width;
}

int tam_block_write_words(const struct tam_decoder *decoder, const struct tam_block *block,
                          void *out)
{
    const struct tamis_kernels *kernels = decoder->kernels;
    const size_t width = block->width, n = block->count;
    const struct tam_bytes data = block->data, lengths = block->run_lengths;

    switch (block->kind) {
    case TAM_BLOCK_PACKED:
        if (block->packed_bits == TAM_BITS_IN_HEADER)
            return tam_bitpack_inline(kernels, data, width, n, out, decoder->error);
        return tam_bitpack_out_of_line(kernels, data, width, block->packed_bits, n, out,
                                       decoder->error);
    case TAM_BLOCK_RUNS:
        if (data.size != lengths.size * width ||
            kernels->expand.runs[tam_width_of(width)](out, data.data, lengths.data, lengths.size,
                                                      n) != n)
            return tam_bad_runs(decoder);
        return 0;
    default:
        if (data.size != n * width)
            return tam_corrupt(decoder, "byte streams do not match their values");
        kernels->convert.unsplit[tam_width_of(width)](out, data.data, n, n);
        return 0;
    }
}

int tam_block_flatten(struct tam_decoder *decoder, struct tam_block *block)
{
    TAM_TRY(tam_growing_reserve(decoder, &decoder->words, tam_block_room(block)));
    TAM_TRY(tam_block_write_words(decoder, block, decoder->words.data));
    block->kind = TAM_BLOCK_FLAT;
    block->data = (struct tam_bytes){decoder->words.data, block->count * block->width};
    return 0;
}

const uint32_t *tam_block_unpack_codes(const struct tam_decoder *decoder,
                                       const struct tam_block *block, struct tam_rows rows)
{
    const struct tamis_kernels *kernels = decoder->kernels;
    const size_t bits = block->packed_bits, lead = rows.start % 8;
    const uint8_t *packed = block->data.data + rows.start / 8 * bits;
    uint32_t *codes = decoder->scratch->codes, *unpacked = decoder->scratch->unpacked;

    if (rows.mask && rows.count <= rows.length / TAM_PICKED_SHARE) {
        kernels->bitmap.indices(codes, rows.mask, rows.length, (uint32_t)lead);
        for (size_t i = 0; i < rows.count; i++) {
            const size_t at = codes[i] * bits;

            codes[i] =
                (uint32_t)(tam_load_uint(packed + at / 8, 0, 8) >> at % 8 & tam_low_bits(bits));
        }
        return codes;
    }
    kernels->packed.unpack(unpacked, packed, bits, lead + rows.length);
    if (!rows.mask)
        return unpacked + lead;
    kernels->compact.values[TAM_W32](codes, unpacked + lead, rows.mask, rows.length);
    return codes;
}

bool tam_block_is_group(const struct tam_block *block, struct tam_group *out)
{
    const size_t header = block->packed_bits == TAM_BITS_IN_HEADER ? block->width : 0;

    if (block->kind != TAM_BLOCK_PACKED || block->count != TAM_BLOCK_VALUES ||
        tam_popcount(block->width) != 1 || block->width > 8 || block->data.size <= header)
        return false;
    *out = (struct tam_group){block->data.data + header,
                              header ? tam_load_uint(block->data.data, 0, header)
                                     : block->packed_bits};
    return out->bits <= 8 * block->width &&
           block->data.size - header == out->bits * TAM_STRIPE_BYTES;
}

static bool offsets_fall(const struct tam_decoder *decoder, const uint8_t *offsets, size_t width,
                         size_t n)
{
    uint64_t *falls = decoder->scratch->test;

    for (size_t row = 0; row < n; row += TAM_DECODE_TILE) {
        const size_t count = TAM_MIN(n - row, TAM_DECODE_TILE);

        tam_mask_fill(falls, count);
        decoder->kernels->pair.compare[TAM_UNSIGNED][tam_width_of(width)](
            falls, offsets + row * width, offsets + (row + 1) * width, count,
            (struct tam_pairing){0});
        if (!tam_mask_is_empty(falls, count))
            return true;
    }
    return false;
}

int tam_block_check_offsets(const struct tam_decoder *decoder, const struct tam_block *block,
                            size_t start, size_t n)
{
    const uint8_t *offsets = block->offsets + start * block->width;

    if (tam_load_uint(offsets, n, block->width) > block->data.size ||
        offsets_fall(decoder, offsets, block->width, n))
        return tam_bad_offsets(decoder);
    return 0;
}
