/* The checks of the decoders of vectors. */
#ifndef TAMIS_TESTS_KERNELS_CHECK_DECODE_H
#define TAMIS_TESTS_KERNELS_CHECK_DECODE_H

#include "tests/kernels/harness.h"

void check_decode(struct trial *t);

/* Expects the decoders of these CPU flags to agree with references of the tests' own, in all that
 * check_decode() cannot show: every input of 16 bits, outputs too large for a trial, and rows that
 * must not be touched. */
void check_decoders(unsigned cpu);

#endif
