/* The small types that several families of kernels, and their callers, share. */
#ifndef TAMIS_KERNELS_TYPES_H
#define TAMIS_KERNELS_TYPES_H

#include "base/bits.h"
#include "base/bytes.h"

/* The table of kernels. Only a file that calls a kernel needs its definition, in table.h. */
struct tamis_kernels;

/* The width of a value in bits, as an index into an array of kernels. */
enum tam_width { TAM_W8, TAM_W16, TAM_W32, TAM_W64, TAM_W128, TAM_W256, TAM_WIDTHS };

/* The index for values of 1, 2, 4, 8, 16 or 32 bytes. */
static inline enum tam_width tam_width_of(size_t bytes)
{
    return (enum tam_width)tam_lowest_bit(bytes);
}

/* How values compare: as unsigned integers, as signed integers or as IEEE 754 floats. */
enum tam_order { TAM_UNSIGNED, TAM_SIGNED, TAM_FLOAT, TAM_ORDERS };

/* How new bits are combined into a mask. TAM_AND_NOT clears the rows whose new bit is set. */
enum tam_logic { TAM_COPY, TAM_AND, TAM_OR, TAM_AND_NOT, TAM_LOGICS };

static TAM_INLINE void tam_combine(uint64_t *word, uint64_t bits, enum tam_logic op)
{
    if (op == TAM_COPY)
        *word = bits;
    else if (op == TAM_OR)
        *word |= bits;
    else
        *word &= op == TAM_AND ? bits : ~bits;
}

/* One value of any width, little-endian. Bytes past its width are ignored. */
struct tam_value {
    uint64_t words[4];
};

/* Tests lo <= x <= hi. `negate` inverts the result. The caller ensures that lo <= hi. */
struct tam_range {
    struct tam_value lo, hi;
    bool negate;
};

#endif
