#ifndef TAMIS_TESTS_KERNELS_CHECK_STRINGS_H
#define TAMIS_TESTS_KERNELS_CHECK_STRINGS_H

#include "tests/kernels/harness.h"

void check_strings_equal(struct trial *t);
void check_strings_start(struct trial *t);
void check_strings_end(struct trial *t);
void check_strings_contain(struct trial *t);
void check_strings_within(struct trial *t);
void check_strings_in(struct trial *t);
void check_strings_pair(struct trial *t);
void check_strings_minmax(struct trial *t);

#endif
