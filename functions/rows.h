/* Walking the rows that a call asks for. */
#ifndef TAMIS_FUNCTIONS_ROWS_H
#define TAMIS_FUNCTIONS_ROWS_H

#include <tamis/function.h>

#include "base/bits.h"

/* The first such row from `row` on. If there is none, the result is n_rows or more. */
static inline size_t tam_call_next_row(const tamis_call *call, size_t row)
{
    for (; row < call->n_rows; row = (row | 63) + 1) {
        const uint64_t rest = call->rows[row / 64] >> row % 64;

        if (rest)
            return row + tam_lowest_bit(rest);
    }
    return row;
}

#endif
