#include "kernels/avx512/lanes.h"

#ifdef __AVX512VBMI2__
/* A permute gives each 64-bit lane the bytes of eight values, and a multishift takes a byte from
 * any bit of that lane. */
#define OWN_UNPACK_BYTES
struct byte_plan {
    vec shuffle, shifts, kept;
};

static TAM_INLINE struct byte_plan plan_bytes(size_t bits)
{
    const uint64_t counting = 0x0706050403020100;
    const lanes_64 lanes = {0, 1, 2, 3, 4, 5, 6, 7};

    return (struct byte_plan){(vec)(lanes * (bits * 0x0101010101010101) + counting),
                              vec_splat(counting * bits, 8), vec_splat(tam_low_bits(bits), 1)};
}

static TAM_INLINE vec unpack_bytes(const uint8_t *at, const struct byte_plan *plan, size_t bits)
{
    const vec eights = _mm512_permutexvar_epi8(plan->shuffle, vec_load(at));

    (void)bits;
    return vec_and(_mm512_multishift_epi64_epi8(plan->shifts, eights), plan->kept);
}

/* A byte permute reaches across the vector, so one load serves all of its rows. */
#define OWN_SHUFFLE_WINDOWS
#define WINDOW_ROWS 16
static TAM_INLINE vec shuffle_windows(const uint8_t *at, size_t bits, size_t row, vec shuffle)
{
    return _mm512_permutexvar_epi8(shuffle, vec_load(at + row / 8 * bits));
}
#endif

#include "kernels/generic/packed.h"

void TAM_AVX512(tam_packed)(struct tam_packed_slots *slots)
{
    install_packed(slots);
}
