/* The check of the decoders of vectors. */
#ifndef TAMIS_TESTS_KERNELS_CHECK_DECODE_H
#define TAMIS_TESTS_KERNELS_CHECK_DECODE_H

#include "tests/kernels/harness.h"

void check_decode(struct trial *t);

#endif
