/* A host's own columns and selections (see <tamis/kernels.h>), a tile at a time. */
#ifndef TAMIS_DISPATCH_COLUMN_H
#define TAMIS_DISPATCH_COLUMN_H

#include "base/error.h"
#include "dispatch/number.h"
#include "kernels/table.h"

/* Small, as the masks of a tile and its unpacked values are on the host's stack. */
enum { TAM_HOST_TILE_ROWS = 4096, TAM_HOST_TILE_WORDS = TAM_HOST_TILE_ROWS / 64 };

static inline bool tam_is_strings(const tamis_column *column)
{
    return column->layout == TAMIS_LAYOUT_OFFSETS || column->layout == TAMIS_LAYOUT_POINTERS;
}

TAM_MUST_USE int tam_host_column_check(const tamis_column *column, tamis_error *error);

/* The n strings from `row`, as the kernels take them. */
struct tam_strings tam_host_strings(const tamis_column *column, size_t row, size_t n);

/* Clears the null rows of a mask over the n rows from `row`. */
static inline void tam_host_drop_nulls(const struct tamis_kernels *kernels,
                                       const tamis_column *column, uint64_t *mask, size_t row,
                                       size_t n)
{
    if (column->validity)
        kernels->bitmap.logic[TAM_AND](mask, column->validity, column->validity_offset + row, n);
}

static inline int tam_bad_index(size_t index, size_t n, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL,
                    "index %zu of the selection is out of order, or beyond the %zu rows", index, n);
}

/* Narrows a mask over the n rows from `row`. */
typedef void tam_tile_test(const void *context, uint64_t *mask, size_t row, size_t n);

/* Turns each tile of `in` into a mask, lets `test` narrow it, and appends the result to `out`. */
TAM_MUST_USE int tam_host_select(const struct tamis_kernels *kernels, size_t n,
                                 const tamis_selection *in, tamis_selection *out,
                                 tam_tile_test *test, const void *context, tamis_error *error);

#endif
