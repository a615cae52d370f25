/* Computes zones from the rows of a column: their minimum, maximum, nulls and NaNs. */
#ifndef TAMIS_ZONEMAP_MEASURE_H
#define TAMIS_ZONEMAP_MEASURE_H

#include "arrow/column.h"
#include "dispatch/dispatch.h"
#include "zonemap/zone.h"

/* Rows of the checked array of a top-level column, and where they stand in their fragment. */
struct tam_column_rows {
    const struct ArrowArray *array;
    size_t start, length;
    int64_t fragment_row;
};

/* Extends a list with the zones, whole or not, that the rows lie in. */
TAM_MUST_USE int tam_measure(const struct tamis_kernels *kernels, const struct tam_column *column,
                             struct tam_column_rows rows, int64_t rows_per_zone,
                             struct tam_zone_list *zones, tamis_error *error);

#endif
