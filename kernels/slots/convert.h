/* Kernels that change the type or byte layout of values. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_CONVERT_H
#define TAMIS_KERNELS_SLOTS_CONVERT_H

#include "kernels/elements.h"
#include "kernels/types.h"

struct tam_convert_slots {
    /* Writes the selected embedding vectors as rows of a matrix, and returns their number. A NULL
     * mask selects all n. The first index is the output's element type, float32 or float64, and the
     * second is the input's. It reads no unselected row, and no byte between rows.
     *
     * Elements convert as a C cast does in the default floating-point mode, which quiets NaNs. A
     * copy to the same type keeps every bit, and so does bfloat16 to float32. */
    size_t (*decode[TAMIS_ELEMENT_FLOAT64 + 1][TAM_ELEMENTS])(void *out,
                                                              const struct tam_vectors *in,
                                                              const uint64_t *mask, size_t n);

    /* Decodes n byte-stream-split values: byte b of value i is planes[b * stride + i]. For TAM_W16
     * to TAM_W64. */
    void (*unsplit[TAM_WIDTHS])(void *out, const void *planes, size_t stride, size_t n);
};

typedef void tam_convert_layer(struct tam_convert_slots *slots);
tam_convert_layer tam_convert_scalar, tam_convert_portable, tam_convert_neon, tam_convert_avx2,
    tam_convert_avx512;

#endif
