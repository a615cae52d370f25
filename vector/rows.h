/* From the rows of a vector column, however stored, to dense memory. */
#ifndef TAMIS_VECTOR_ROWS_H
#define TAMIS_VECTOR_ROWS_H

#include "arrow/view.h"
#include "dispatch/dispatch.h"
#include "vector/type.h"

struct tam_vector_rows {
    const struct tamis_kernels *kernels;
    struct tam_vector_type type;
    struct tam_cell first; /* in a checked array */
    size_t n;
    const uint64_t *selected, *valid; /* masks over the n rows; NULL for all */

    /* What tam_vector_survey() found among the selected rows. */
    const uint8_t *evenly_from; /* where row 0 would be if they lie a vector apart; else NULL */
    size_t first_null, first_null_element; /* rows; n without one */
    size_t failed_row;
};

/* Where rows go. A bitmap is needed only if there are such nulls, and starts with all bits set. */
struct tam_vector_sink {
    tamis_element element; /* that of the rows, or float32 or float64 */
    uint8_t *values;
    uint64_t *validity, *element_validity;
    size_t row;       /* the next */
    const void *fill; /* one element, to stand for nulls */
};

/* Checks the length of each selected row that is not null. */
TAM_MUST_USE int tam_vector_survey(struct tam_vector_rows *rows, tamis_error *error);

/* Whether some of the selected rows, once surveyed, have elements in this memory. */
bool tam_vector_overlaps(const struct tam_vector_rows *rows, const void *memory, size_t size);

/* Appends the selected rows, once surveyed. */
void tam_vector_write(const struct tam_vector_rows *rows, struct tam_vector_sink *sink);

#endif
