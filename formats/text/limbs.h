/* Unsigned integers of several 64-bit limbs, the least significant first. */
#ifndef TAMIS_FORMATS_TEXT_LIMBS_H
#define TAMIS_FORMATS_TEXT_LIMBS_H

#include <stddef.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 tam_two_limbs;

static inline void tam_limbs_multiply(uint64_t *limbs, size_t n, uint64_t factor)
{
    tam_two_limbs carry = 0;

    for (size_t i = 0; i < n; i++, carry >>= 64) {
        carry += (tam_two_limbs)limbs[i] * factor;
        limbs[i] = (uint64_t)carry;
    }
}

/* Returns the remainder. */
static inline uint64_t tam_limbs_divide(uint64_t *limbs, size_t n, uint64_t divisor)
{
    uint64_t remainder = 0;

    while (n--) {
        const tam_two_limbs dividend = (tam_two_limbs)remainder << 64 | limbs[n];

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
