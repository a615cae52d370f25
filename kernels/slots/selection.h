/* Kernels for the selections that other engines use in place of a mask: a byte for each row, or a
 * list of row numbers. kernels/table.h has the conventions. */
#ifndef TAMIS_KERNELS_SLOTS_SELECTION_H
#define TAMIS_KERNELS_SLOTS_SELECTION_H

#include "kernels/types.h"

struct tam_selection_slots {
    /* Writes the mask of the rows whose byte is not 0. */
    void (*from_bytes)(uint64_t *mask, const uint8_t *bytes, size_t n);

    /* Writes 1 for each selected row, and 0 for each other. */
    void (*to_bytes)(uint8_t *bytes, const uint64_t *mask, size_t n);

    /* Of `count` uint32 row numbers, copies those whose value lies in the range, and returns how
     * many. The test is that of slots/range.h. It reads no other row's value. `out` needs slack.
     * For TAM_W32 and TAM_W64. */
    size_t (*integer_range[TAM_WIDTHS])(uint32_t *out, const void *rows, size_t count,
                                        const void *values, const struct tam_range *range);
    size_t (*float_range[TAM_WIDTHS])(uint32_t *out, const void *rows, size_t count,
                                      const void *values, const struct tam_range *range);
};

typedef void tam_selection_layer(struct tam_selection_slots *slots);
tam_selection_layer tam_selection_scalar, tam_selection_portable, tam_selection_neon,
    tam_selection_avx2, tam_selection_avx512;

#endif
