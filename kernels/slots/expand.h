/* Kernels that decode runs and dictionary codes. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_EXPAND_H
#define TAMIS_KERNELS_SLOTS_EXPAND_H

#include "kernels/types.h"

/* A code is a uint32 index into a dictionary of `count` entries. */
struct tam_expand_slots {
    /* Writes values[r] lengths[r] times for each of the runs, but stops after n rows. A length may
     * be 0. Returns the number of rows written. `out` needs slack after n rows. Up to TAM_W128. */
    size_t (*runs[TAM_WIDTHS])(void *out, const void *values, const uint8_t *lengths, size_t runs,
                               size_t n);

    /* Writes values[codes[i]] for each row i. Returns false, leaving `out` undefined, if a code is
     * out of range. */
    bool (*codes[TAM_WIDTHS])(void *out, const void *values, size_t count, const void *codes,
                              size_t n);

    /* The first step for a dictionary of strings, whose count + 1 `offsets` must not decrease.
     * Writes where each row's string ends if they are laid end to end from `start`, truncated to
     * TAM_W32 or TAM_W64. Returns the last end untruncated, so that the caller can detect overflow,
     * or SIZE_MAX if a code is out of range. */
    size_t (*offsets[TAM_WIDTHS])(void *out, const uint32_t *offsets, size_t count,
                                  const void *codes, size_t n, size_t start);

    /* The second step: copies each row's string, for codes that the first step accepted. `out`
     * needs slack, and `data` must be readable for TAM_SLACK bytes past its last string. */
    void (*bytes)(void *out, const void *data, const uint32_t *offsets, const void *codes,
                  size_t n);
};

typedef void tam_expand_layer(struct tam_expand_slots *slots);
tam_expand_layer tam_expand_scalar, tam_expand_portable, tam_expand_neon, tam_expand_avx2,
    tam_expand_avx512, tam_expand_vbmi2;

#endif
