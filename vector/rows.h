/* Copies the selected rows of a vector column, in any of its storage types, to dense memory. */
#ifndef TAMIS_VECTOR_ROWS_H
#define TAMIS_VECTOR_ROWS_H

#include "arrow/view.h"
#include "dispatch/dispatch.h"
#include "vector/type.h"

struct tam_vector_rows {
    const struct tamis_kernels *kernels;
    struct tam_vector_type type;
    struct tam_cell first; /* the first row, in an array that has been checked */
    size_t n;
    const uint64_t *selected, *valid; /* masks over the n rows; NULL for all */

    /* The remaining members are set by tam_vector_check_rows(), and describe the selected rows. */
    /* If the rows are evenly spaced, one vector apart, the address of row 0; else NULL. */
    const uint8_t *evenly_from;
    size_t first_null, first_null_element; /* row numbers; n if there is none */
    size_t failed_row;
};

/* The destination of tam_vector_write(). Each bitmap is needed only if the rows have that kind of
 * null, and must start with all bits set. */
struct tam_vector_output {
    tamis_element element; /* the input's element type, or float32 or float64 */
    uint8_t *values;
    uint64_t *validity, *element_validity;
    size_t row;       /* the next row to write */
    const void *fill; /* one element, which is written in place of nulls */
};

/* Checks the length of each selected row that is not null, and finds the first nulls. Call it
 * before the two functions below. */
TAM_MUST_USE int tam_vector_check_rows(struct tam_vector_rows *rows, tamis_error *error);

/* Whether any selected row has elements inside the given memory. */
bool tam_vector_overlaps(const struct tam_vector_rows *rows, const void *memory, size_t size);

/* Appends the selected rows to the destination. */
void tam_vector_write(const struct tam_vector_rows *rows, struct tam_vector_output *output);

#endif
