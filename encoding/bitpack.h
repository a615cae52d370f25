/* Unpacks groups of 1,024 bit-packed values in FastLanes' order, from untrusted bytes. `width` is
 * that of the values in bytes. `out` has room for tam_bitpack_room(n) values, and those past n get
 * junk. */
#ifndef TAMIS_ENCODING_BITPACK_H
#define TAMIS_ENCODING_BITPACK_H

#include "base/error.h"
#include "kernels/table.h"

static inline size_t tam_bitpack_room(size_t n)
{
    return (n + TAM_BLOCK_VALUES - 1) / TAM_BLOCK_VALUES * TAM_BLOCK_VALUES;
}

/* Each group follows a word of `width` bytes that says how many bits its values have. */
TAM_MUST_USE int tam_bitpack_inline(const struct tamis_kernels *kernels, struct tam_bytes input,
                                    size_t width, size_t n, void *out, tamis_error *error);

/* All groups have `bits`. The values of a last, partial group may be stored plain instead. */
TAM_MUST_USE int tam_bitpack_out_of_line(const struct tamis_kernels *kernels,
                                         struct tam_bytes input, size_t width, size_t bits,
                                         size_t n, void *out, tamis_error *error);

#endif
