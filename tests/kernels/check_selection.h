/* The checks of the kernels for byte masks and lists of rows. */
#ifndef TAMIS_TESTS_KERNELS_CHECK_SELECTION_H
#define TAMIS_TESTS_KERNELS_CHECK_SELECTION_H

#include "tests/kernels/harness.h"

void check_from_bytes(struct trial *t);
void check_to_bytes(struct trial *t);
void check_listed_integers(struct trial *t);
void check_listed_floats(struct trial *t);

#endif
