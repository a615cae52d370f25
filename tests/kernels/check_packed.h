/* The checks of the kernels on bit-packed values, in both layouts. */
#ifndef TAMIS_TESTS_KERNELS_CHECK_PACKED_H
#define TAMIS_TESTS_KERNELS_CHECK_PACKED_H

#include "tests/kernels/harness.h"

void check_packed_unpack(struct trial *t);
void check_packed_range(struct trial *t);
void check_packed_in_set(struct trial *t);
void check_fastlanes_range(struct trial *t);
void check_fastlanes_in_set(struct trial *t);

#endif
