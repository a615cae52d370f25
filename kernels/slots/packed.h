/* Kernels on unsigned integers of `bits` bits that lie end to end, from the lowest bit of the first
 * byte, as Parquet and most engines pack them. They read only the (n * bits + 7) / 8 bytes that
 * hold the n values. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_PACKED_H
#define TAMIS_KERNELS_SLOTS_PACKED_H

#include "kernels/types.h"

struct tam_packed_slots {
    /* Writes the values, for 1 to 32 bits. `out` needs room for n rounded up to 64. */
    void (*unpack)(uint32_t *out, const void *packed, size_t bits, size_t n);

    /* Keeps the rows whose value lies in a range of uint32, for 1 to 32 bits. */
    void (*range)(uint64_t *mask, const void *packed, size_t bits, size_t n,
                  const struct tam_range *range);

    /* Keeps the rows whose value has its bit set among the 256 of `set`, for 1 to 8 bits. Returns
     * the greatest value in the words of the mask that were not zero, or else 0. */
    uint8_t (*in_set)(uint64_t *mask, const void *packed, size_t bits, size_t n,
                      const uint64_t set[4]);
};

typedef void tam_packed_layer(struct tam_packed_slots *slots);
tam_packed_layer tam_packed_scalar, tam_packed_portable, tam_packed_neon, tam_packed_avx2,
    tam_packed_avx512, tam_packed_vbmi2;

#endif
