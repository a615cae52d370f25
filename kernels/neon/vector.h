/* kernels/generic/vector.h in NEON. On any other CPU, SIMDe makes it the portable tier. */
#ifndef TAMIS_KERNELS_NEON_VECTOR_H
#define TAMIS_KERNELS_NEON_VECTOR_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/arm/neon.h>

#ifdef TAM_PORTABLE
#define TAM_NEON(name) name##_portable
#define VEC_NATIVE     false
#elif defined(SIMDE_ARM_NEON_A64V8_NATIVE)
#define TAM_NEON(name) name##_neon
#define VEC_NATIVE     true
#else
#error "SIMDe would emulate this tier: build it for AArch64, or as the portable tier"
#endif

#define VEC_BYTES     ((size_t)16)
#define VEC_STREAMS   false
#define VEC_SIGNED_64 false
typedef simde_uint8x16_t vec;
typedef vec vmask; /* all ones or all zeros in each lane */

/* From a vec to lanes of a type, and back. Neither costs an instruction. */
#define AS(type, v)    simde_vreinterpretq_##type##_u8(v)
#define BYTES(type, v) simde_vreinterpretq_u8_##type(v)

#include "kernels/generic/vector.h"

static TAM_INLINE vec vec_load(const void *at)
{
    return vld1q_u8((const uint8_t *)at);
}

static TAM_INLINE void vec_store(void *at, vec v)
{
    vst1q_u8((uint8_t *)at, v);
}

/* Arm cores notice a stream of stores by themselves. */
static TAM_INLINE void vec_stream(uint8_t *at, vec v)
{
    vec_store(at, v);
}

static TAM_INLINE void vec_stream_end(void)
{
}

static TAM_INLINE vec vec_splat(uint64_t value, size_t width)
{
    switch (width) {
    case 1:
        return vdupq_n_u8((uint8_t)value);
    case 2:
        return BYTES(u16, vdupq_n_u16((uint16_t)value));
    case 4:
        return BYTES(u32, vdupq_n_u32((uint32_t)value));
    default:
        return BYTES(u64, vdupq_n_u64(value));
    }
}

static TAM_INLINE vec vec_in_register(vec v)
{
    return v; /* no Arm instruction computes on memory */
}

static TAM_INLINE vec vec_and(vec a, vec b)
{
    return vandq_u8(a, b);
}

static TAM_INLINE vec vec_or(vec a, vec b)
{
    return vorrq_u8(a, b);
}

static TAM_INLINE vec vec_xor(vec a, vec b)
{
    return veorq_u8(a, b);
}

static TAM_INLINE vec vec_and_not(vec a, vec b)
{
    return vbicq_u8(a, b);
}

static TAM_INLINE vec vec_add(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return vaddq_u8(a, b);
    case 2:
        return BYTES(u16, vaddq_u16(AS(u16, a), AS(u16, b)));
    case 4:
        return BYTES(u32, vaddq_u32(AS(u32, a), AS(u32, b)));
    default:
        return BYTES(u64, vaddq_u64(AS(u64, a), AS(u64, b)));
    }
}

static TAM_INLINE vec vec_sub(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return vsubq_u8(a, b);
    case 2:
        return BYTES(u16, vsubq_u16(AS(u16, a), AS(u16, b)));
    case 4:
        return BYTES(u32, vsubq_u32(AS(u32, a), AS(u32, b)));
    default:
        return BYTES(u64, vsubq_u64(AS(u64, a), AS(u64, b)));
    }
}

/* Hides which type of lanes made `v`, or GCC keeps a running minimum in two registers. */
static TAM_INLINE vec untyped(vec v)
{
#ifndef TAM_PORTABLE
    __asm__("" : "+w"(v));
#endif
    return v;
}

static TAM_INLINE vec min_up_to_32(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? BYTES(s8, vminq_s8(AS(s8, a), AS(s8, b))) : vminq_u8(a, b);
    case 2:
        return is_signed ? BYTES(s16, vminq_s16(AS(s16, a), AS(s16, b)))
                         : BYTES(u16, vminq_u16(AS(u16, a), AS(u16, b)));
    default:
        return is_signed ? BYTES(s32, vminq_s32(AS(s32, a), AS(s32, b)))
                         : BYTES(u32, vminq_u32(AS(u32, a), AS(u32, b)));
    }
}

static TAM_INLINE vec max_up_to_32(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? BYTES(s8, vmaxq_s8(AS(s8, a), AS(s8, b))) : vmaxq_u8(a, b);
    case 2:
        return is_signed ? BYTES(s16, vmaxq_s16(AS(s16, a), AS(s16, b)))
                         : BYTES(u16, vmaxq_u16(AS(u16, a), AS(u16, b)));
    default:
        return is_signed ? BYTES(s32, vmaxq_s32(AS(s32, a), AS(s32, b)))
                         : BYTES(u32, vmaxq_u32(AS(u32, a), AS(u32, b)));
    }
}

static TAM_INLINE vec vec_min(vec a, vec b, enum tam_order order, size_t width)
{
    if (width == 8)
        return vec_select(vec_greater(a, b, order, 8), b, a, 8);
    return untyped(min_up_to_32(a, b, order, width));
}

static TAM_INLINE vec vec_max(vec a, vec b, enum tam_order order, size_t width)
{
    if (width == 8)
        return vec_select(vec_greater(a, b, order, 8), a, b, 8);
    return untyped(max_up_to_32(a, b, order, width));
}

/* The intrinsics take only literals, or a count for each lane, which SIMDe emulates slowly. */
typedef uint64_t vec_words __attribute__((vector_size(16)));

static TAM_INLINE vec vec_shift_left(vec v, size_t bits)
{
    return (vec)((vec_words)v << bits);
}

static TAM_INLINE vec vec_shift_right(vec v, size_t bits)
{
    return (vec)((vec_words)v >> bits);
}

static TAM_INLINE vec vec_popcount(vec v)
{
    return BYTES(u64, vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(v)))));
}

static TAM_INLINE vec vec_even(vec a, vec b)
{
    return BYTES(u64, vuzp1q_u64(AS(u64, a), AS(u64, b)));
}

static TAM_INLINE vec vec_odd(vec a, vec b)
{
    return BYTES(u64, vuzp2q_u64(AS(u64, a), AS(u64, b)));
}

static TAM_INLINE vmask vec_equal(vec a, vec b, size_t width)
{
    switch (width) {
    case 1:
        return vceqq_u8(a, b);
    case 2:
        return BYTES(u16, vceqq_u16(AS(u16, a), AS(u16, b)));
    case 4:
        return BYTES(u32, vceqq_u32(AS(u32, a), AS(u32, b)));
    default:
        return BYTES(u64, vceqq_u64(AS(u64, a), AS(u64, b)));
    }
}

static TAM_INLINE vmask vec_greater(vec a, vec b, enum tam_order order, size_t width)
{
    const bool is_signed = order == TAM_SIGNED;

    switch (width) {
    case 1:
        return is_signed ? vcgtq_s8(AS(s8, a), AS(s8, b)) : vcgtq_u8(a, b);
    case 2:
        return is_signed ? BYTES(u16, vcgtq_s16(AS(s16, a), AS(s16, b)))
                         : BYTES(u16, vcgtq_u16(AS(u16, a), AS(u16, b)));
    case 4:
        return is_signed ? BYTES(u32, vcgtq_s32(AS(s32, a), AS(s32, b)))
                         : BYTES(u32, vcgtq_u32(AS(u32, a), AS(u32, b)));
    default:
        return is_signed ? BYTES(u64, vcgtq_s64(AS(s64, a), AS(s64, b)))
                         : BYTES(u64, vcgtq_u64(AS(u64, a), AS(u64, b)));
    }
}

static TAM_INLINE vec vec_select(vmask m, vec if_true, vec if_false, size_t width)
{
    (void)width;
    return vbslq_u8(m, if_true, if_false);
}

static TAM_INLINE vmask vec_beyond(vec x, vec negative, vec positive, size_t width)
{
    return beyond_both(x, negative, positive, width);
}

static TAM_INLINE vmask vmask_and(vmask a, vmask b, size_t width)
{
    (void)width;
    return vec_and(a, b);
}

static TAM_INLINE vmask vmask_or(vmask a, vmask b, size_t width)
{
    (void)width;
    return vec_or(a, b);
}

static TAM_INLINE vec vec_from_words(uint64_t low, uint64_t high)
{
    return (vec)(vec_words){low, high};
}

static TAM_INLINE vmask vmask_load(const uint64_t *word, size_t i, size_t width)
{
    const size_t first = i * (VEC_BYTES / width);
    const vec byte = vdupq_n_u8((uint8_t)tam_load_uint(word, first / 8, 1));
    vec bits = byte, row_bits;

    switch (width) {
    case 1:
        bits = vec_even(byte, vdupq_n_u8((uint8_t)tam_load_uint(word, first / 8 + 1, 1)));
        row_bits = vec_splat(0x8040201008040201, 8);
        break;
    case 2:
        row_bits = vec_from_words(0x0808040402020101, 0x8080404020201010);
        break;
    case 4:
        /* Sixteen rows share a splat. At 8 bytes, their own bits would take too many registers. */
        bits = vec_splat(tam_load_uint(word, first / 16, 2), 2);
        row_bits =
            vec_shift_left(vec_from_words(0x0002000200010001, 0x0008000800040004), first % 16);
        return BYTES(u16, vtstq_u16(AS(u16, bits), AS(u16, row_bits)));
    default:
        row_bits =
            vec_shift_left(vec_from_words(0x0101010101010101, 0x0202020202020202), first % 8);
    }
    return vtstq_u8(bits, row_bits);
}

static TAM_INLINE vmask narrow_four(const vmask *results)
{
    return vuzp1q_u8(BYTES(u16, vuzp1q_u16(AS(u16, results[0]), AS(u16, results[1]))),
                     BYTES(u16, vuzp1q_u16(AS(u16, results[2]), AS(u16, results[3]))));
}

static TAM_INLINE vmask vmask_narrow(const vmask *results, size_t width)
{
    vmask halved[4];

    if (width == 1)
        return results[0];
    if (width == 2)
        return vuzp1q_u8(results[0], results[1]);
    if (width == 4)
        return narrow_four(results);
    TAM_UNROLL
    for (size_t i = 0; i < 4; i++)
        halved[i] = BYTES(u32, vuzp1q_u32(AS(u32, results[2 * i]), AS(u32, results[2 * i + 1])));
    return narrow_four(halved);
}

/* NEON has no movemask: give each row its bit, and add neighbours until eight share a byte. */
static TAM_INLINE uint64_t vmask_word(const vmask *groups)
{
    const vec row_bits = vec_splat(0x8040201008040201, 8);
    const vec low = vpaddq_u8(vec_and(groups[0], row_bits), vec_and(groups[1], row_bits));
    const vec high = vpaddq_u8(vec_and(groups[2], row_bits), vec_and(groups[3], row_bits));
    const vec fours = vpaddq_u8(low, high);

    return vgetq_lane_u64(AS(u64, vpaddq_u8(fours, fours)), 0);
}

static TAM_INLINE uint32_t vmask_bits(vmask m, size_t width)
{
    const vec row_bits =
        width == 4 ? vec_from_words(0x0000000200000001, 0x0000000800000004) : vec_from_words(1, 2);

    return vaddvq_u32(AS(u32, vec_and(m, row_bits)));
}

#endif
