/* The public types of numbers, in the kernels' terms. */
#ifndef TAMIS_DISPATCH_NUMBER_H
#define TAMIS_DISPATCH_NUMBER_H

#include <tamis/kernels.h>

#include "base/error.h"
#include "kernels/value.h"

static const struct tam_number_type {
    enum tam_order order;
    size_t width;
} tam_number_types[] = {
    [TAMIS_NUMBER_INT8] = {TAM_SIGNED, 1},     [TAMIS_NUMBER_INT16] = {TAM_SIGNED, 2},
    [TAMIS_NUMBER_INT32] = {TAM_SIGNED, 4},    [TAMIS_NUMBER_INT64] = {TAM_SIGNED, 8},
    [TAMIS_NUMBER_INT128] = {TAM_SIGNED, 16},  [TAMIS_NUMBER_INT256] = {TAM_SIGNED, 32},
    [TAMIS_NUMBER_UINT8] = {TAM_UNSIGNED, 1},  [TAMIS_NUMBER_UINT16] = {TAM_UNSIGNED, 2},
    [TAMIS_NUMBER_UINT32] = {TAM_UNSIGNED, 4}, [TAMIS_NUMBER_UINT64] = {TAM_UNSIGNED, 8},
    [TAMIS_NUMBER_FLOAT16] = {TAM_FLOAT, 2},   [TAMIS_NUMBER_FLOAT32] = {TAM_FLOAT, 4},
    [TAMIS_NUMBER_FLOAT64] = {TAM_FLOAT, 8},
};

static inline int tam_number_check(tamis_number type, tamis_error *error)
{
    return (size_t)type < TAM_COUNT(tam_number_types)
               ? 0
               : TAM_FAIL(error, EINVAL, "the type is not a value of tamis_number");
}

/* Whether a caller's bounds leave no value, in which case no kernel may be given them. */
static inline bool tam_range_is_empty(const struct tam_range *range, struct tam_number_type type)
{
    const uint64_t lo = range->lo.words[0], hi = range->hi.words[0];

    if (type.order != TAM_FLOAT)
        return tam_value_less(&range->hi, &range->lo, type.order, type.width);
    return tam_bits_are_nan(lo, type.width) || tam_bits_are_nan(hi, type.width) ||
           tam_float_rank(hi, type.width) < tam_float_rank(lo, type.width);
}

#endif
