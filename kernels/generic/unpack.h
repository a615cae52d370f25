/* Bit-packed blocks, and levels. Include after the tier's vector.h. */
#ifndef TAMIS_KERNELS_GENERIC_UNPACK_H
#define TAMIS_KERNELS_GENERIC_UNPACK_H

#include "kernels/slots/unpack.h"

/* A stripe is several vectors, which share one shift and its masks. So the stores bound this loop,
 * and a function for each number of bits would only be larger. Shifts move whole lanes of 64 bits:
 * the masks drop what strays from a neighbour. */
static TAM_INLINE void unpack_block(uint8_t *out, const uint8_t *stripe, size_t bits, size_t width)
{
    const size_t word_bits = 8 * width;
    const vec kept = vec_splat(tam_low_bits(bits), width);

    if (!bits) {
        size_t size = TAM_BLOCK_VALUES * width;

        TAM_HIDE_SIZE(size);
        memset(out, 0, size);
        return;
    }
    for (size_t i = 0, shift = 0; i < word_bits; i++) {
        uint8_t *to = out + tam_block_index(i) * width;

        if (shift + bits <= word_bits) {
            TAM_UNROLL
            for (size_t at = 0; at < TAM_STRIPE_BYTES; at += VEC_BYTES)
                vec_store(to + at, vec_and(vec_shift_right(vec_load(stripe + at), shift), kept));
        } else {
            const size_t taken = word_bits - shift;
            const vec low = vec_splat((UINT64_C(1) << taken) - 1, width);
            const vec high = vec_xor(kept, low);

            TAM_UNROLL
            for (size_t at = 0; at < TAM_STRIPE_BYTES; at += VEC_BYTES) {
                const vec first = vec_shift_right(vec_load(stripe + at), shift);
                const vec rest = vec_shift_left(vec_load(stripe + TAM_STRIPE_BYTES + at), taken);

                vec_store(to + at, vec_or(vec_and(first, low), vec_and(rest, high)));
            }
        }
        stripe += (shift + bits) / word_bits * TAM_STRIPE_BYTES;
        shift = (shift + bits) % word_bits;
    }
}

static void unpack_8(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 1);
}

static void unpack_16(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 2);
}

static void unpack_32(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 4);
}

static void unpack_64(void *out, const void *packed, size_t bits)
{
    unpack_block(out, packed, bits, 8);
}

static uint16_t levels_up_to(uint64_t *mask, const void *levels, size_t n, uint16_t most)
{
    const vec bound = vec_splat(most, 2);
    vec greatest = vec_splat(0, 2);
    uint16_t lanes[VEC_BYTES / 2], result = 0;
    struct tam_padded padded;

    for (size_t row = 0; row < n; row += 64) {
        const uint8_t *at = chunk_values(&padded, (const uint8_t *)levels + 2 * row, n - row, 2);
        vmask groups[VEC_GROUPS];

        TAM_UNROLL
        for (size_t i = 0; i < VEC_GROUPS; i++, at += 2 * VEC_BYTES) {
            const vec a = vec_in_register(vec_load(at));
            const vec b = vec_in_register(vec_load(at + VEC_BYTES));
            const vmask above[] = {vec_greater(a, bound, TAM_UNSIGNED, 2),
                                   vec_greater(b, bound, TAM_UNSIGNED, 2)};

            groups[i] = vmask_narrow(above, 2);
            greatest = vec_max(greatest, vec_max(a, b, TAM_UNSIGNED, 2), TAM_UNSIGNED, 2);
        }
        mask[row / 64] = ~vmask_word(groups);
    }
    if (n % 64)
        mask[n / 64] &= tam_low_bits(n % 64);
    vec_store(lanes, greatest);
    for (size_t i = 0; i < TAM_COUNT(lanes); i++)
        result = TAM_MAX(result, lanes[i]);
    return result;
}

static void install_unpack(struct tam_unpack_slots *slots)
{
    slots->block[TAM_W8] = unpack_8;
    slots->block[TAM_W16] = unpack_16;
    slots->block[TAM_W32] = unpack_32;
    slots->block[TAM_W64] = unpack_64;
    slots->levels_up_to = levels_up_to;
}

#endif
