/* Kernels that copy the selected rows end to end. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_COMPACT_H
#define TAMIS_KERNELS_SLOTS_COMPACT_H

#include "kernels/types.h"

/* Each `out` needs slack. */
struct tam_compact_slots {
    /* Copies the selected bits of a bitmap, whose row 0 is bit `offset`, into a new mask. Returns
     * their number. */
    size_t (*bits)(uint64_t *out, const void *bits, size_t offset, const uint64_t *mask, size_t n);

    /* Copies the selected values, and returns their number. Up to TAM_W128. */
    size_t (*values[TAM_WIDTHS])(void *out, const void *values, const uint64_t *mask, size_t n);

    /* Reads the n + 1 offsets of strings or lists, and writes new ones, starting at 0, for the
     * selected rows. Returns the last new offset. For offsets of TAM_W32 and TAM_W64. */
    size_t (*offsets[TAM_WIDTHS])(void *out, const void *offsets, const uint64_t *mask, size_t n);

    /* Copies the bytes of the selected strings. It reads `data` only from offsets[0] up to
     * offsets[n]. For offsets of TAM_W32 and TAM_W64. */
    void (*bytes[TAM_WIDTHS])(void *out, const void *data, const void *offsets,
                              const uint64_t *mask, size_t n);
};

typedef void tam_compact_layer(struct tam_compact_slots *slots);
tam_compact_layer tam_compact_scalar, tam_compact_portable, tam_compact_neon, tam_compact_avx2,
    tam_compact_streams, tam_compact_avx512, tam_compact_vbmi2;
tam_compact_layer tam_compact_bits_portable, tam_compact_bits_neon, tam_compact_bits_avx2,
    tam_pext_avx2;
tam_compact_layer tam_compact_strings_scalar, tam_compact_strings_portable,
    tam_compact_strings_neon, tam_compact_strings_avx2, tam_compact_strings_avx512;

#endif
