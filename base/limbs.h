/* Arithmetic on big unsigned integers. Each is an array of 64-bit words (limbs), with the least
 * significant first. */
#ifndef TAMIS_BASE_LIMBS_H
#define TAMIS_BASE_LIMBS_H

#include <stddef.h>
#include <stdint.h>

__extension__ typedef __int128 tam_int128;
__extension__ typedef unsigned __int128 tam_uint128;

static inline void tam_limbs_multiply_add(uint64_t *limbs, size_t n, uint64_t factor,
                                          uint64_t addend)
{
    tam_uint128 carry = addend;

    for (size_t i = 0; i < n; i++, carry >>= 64) {
        carry += (tam_uint128)limbs[i] * factor;
        limbs[i] = (uint64_t)carry;
    }
}

/* Negates the number in place, in two's complement. */
static inline void tam_limbs_negate(uint64_t *limbs, size_t n)
{
    for (size_t i = 0, carry = 1; i < n; i++) {
        limbs[i] = ~limbs[i] + carry;
        carry &= !limbs[i];
    }
}

/* Divides the number in place, and returns the remainder. */
static inline uint64_t tam_limbs_divide(uint64_t *limbs, size_t n, uint64_t divisor)
{
    uint64_t remainder = 0;

    while (n--) {
        const tam_uint128 dividend = (tam_uint128)remainder << 64 | limbs[n];

        limbs[n] = (uint64_t)(dividend / divisor);
        remainder = (uint64_t)(dividend % divisor);
    }
    return remainder;
}

/* The number of limbs without the leading zeros; at least one. */
static inline size_t tam_limbs_used(const uint64_t *limbs, size_t n)
{
    while (n > 1 && !limbs[n - 1])
        n--;
    return n;
}

#endif
