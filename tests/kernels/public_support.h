/* What the tests of the public kernels share. */
#ifndef TAMIS_TESTS_KERNELS_PUBLIC_SUPPORT_H
#define TAMIS_TESTS_KERNELS_PUBLIC_SUPPORT_H

#include <criterion/criterion.h>
#include <tamis/kernels.h>

#include "tests/kernels/harness.h"

/* Criterion's own assertions are too slow to make for every row. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: %s, n = %zu", #condition, tamis_isa_name(t->tested->isa), t->n);   \
    } while (0)

static const struct type {
    tamis_number number;
    enum tam_order order;
    size_t width;
} types[] = {
    {TAMIS_NUMBER_INT8, TAM_SIGNED, 1},     {TAMIS_NUMBER_INT16, TAM_SIGNED, 2},
    {TAMIS_NUMBER_INT32, TAM_SIGNED, 4},    {TAMIS_NUMBER_INT64, TAM_SIGNED, 8},
    {TAMIS_NUMBER_INT128, TAM_SIGNED, 16},  {TAMIS_NUMBER_INT256, TAM_SIGNED, 32},
    {TAMIS_NUMBER_UINT8, TAM_UNSIGNED, 1},  {TAMIS_NUMBER_UINT16, TAM_UNSIGNED, 2},
    {TAMIS_NUMBER_UINT32, TAM_UNSIGNED, 4}, {TAMIS_NUMBER_UINT64, TAM_UNSIGNED, 8},
    {TAMIS_NUMBER_FLOAT16, TAM_FLOAT, 2},   {TAMIS_NUMBER_FLOAT32, TAM_FLOAT, 4},
    {TAMIS_NUMBER_FLOAT64, TAM_FLOAT, 8},
};

double as_double(const void *value, size_t width);

/* a <= b, by C's own operators. */
bool at_most(const struct type *type, const void *a, const void *b);

bool ends_in_zeros(const uint8_t *bitmap, size_t n);

/* Calls `test` for each tier, each of `variants`, and lengths up to several tiles. */
void in_every_tier(void (*test)(struct trial *), size_t variants);

#endif
