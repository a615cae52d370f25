/* The checks of the tests for membership and for pairs of columns. */
#ifndef TAMIS_TESTS_KERNELS_CHECK_SETS_H
#define TAMIS_TESTS_KERNELS_CHECK_SETS_H

#include "tests/kernels/harness.h"

void check_in_list(struct trial *t);
void check_in_bitset(struct trial *t);
void check_in_bloom(struct trial *t);
void check_pair(struct trial *t);
void check_to_int64(struct trial *t);
void check_split_block_probe(struct trial *t);

#endif
