#include "kernels/avx512/compress.h"
#include "kernels/avx512/lanes.h"

/* Looks up a vector of 32-bit codes, or for narrower values several, in a table of two vectors. */
static TAM_INLINE vec look_up_entries(vec low, vec high, const uint8_t *codes, size_t width)
{
    if (width == 8)
        return _mm512_permutex2var_epi64(low, vec_load_widened(codes, TAM_UNSIGNED, 4, 8), high);
    if (width == 4)
        return _mm512_permutex2var_epi32(low, vec_load(codes), high);
    if (width == 2) {
        const vec packed = _mm512_packus_epi32(vec_load(codes), vec_load(codes + VEC_BYTES));

        return _mm512_permutex2var_epi16(low, join_quarters(packed), high);
    }
#ifdef __AVX512VBMI2__
    return _mm512_permutex2var_epi8(low, load_as_bytes(codes), high);
#else
    return vec_look_up_two(_mm512_shuffle_i32x4(low, low, 0x00),
                           _mm512_shuffle_i32x4(low, low, 0x55), load_as_bytes(codes));
#endif
}

#ifdef __AVX512VBMI2__
#define MOST_BYTE_ENTRIES 128
#else
#define MOST_BYTE_ENTRIES 32
#endif

/* Any dictionary of up to 128 bytes fits the two vectors of a permute. */
#define OWN_PICK_ENTRIES
static TAM_INLINE size_t pick_entries(uint8_t *out, const uint8_t *values, size_t count,
                                      const uint8_t *codes, size_t n, size_t width)
{
    uint8_t table[2 * VEC_BYTES];
    size_t i = 0;

    if (width > 8 || count > (width == 1 ? MOST_BYTE_ENTRIES : sizeof table / width))
        return 0;
    copy_padded(table, values, count * width, sizeof table);

    const vec low = vec_load(table), high = vec_load(table + VEC_BYTES);

    for (; i + VEC_BYTES / width <= n; i += VEC_BYTES / width)
        vec_store(out + i * width, look_up_entries(low, high, codes + 4 * i, width));
    return i;
}

#include "kernels/generic/expand.h"

void TAM_AVX512(tam_expand)(struct tam_expand_slots *slots)
{
    install_expand(slots);
    install_expand_offsets(slots);
}
