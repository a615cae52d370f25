/* The checks of the kernels that compute operands. */
#ifndef TAMIS_TESTS_KERNELS_CHECK_ARITHMETIC_H
#define TAMIS_TESTS_KERNELS_CHECK_ARITHMETIC_H

#include "tests/kernels/harness.h"

void check_integer_operation(struct trial *t);
void check_small_product(struct trial *t);
void check_small_sum(struct trial *t);
void check_float_operation(struct trial *t);
void check_to_double(struct trial *t);
void check_calendar(struct trial *t);
void check_change_case(struct trial *t);

#endif
