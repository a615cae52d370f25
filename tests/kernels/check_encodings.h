#ifndef TAMIS_TESTS_KERNELS_CHECK_ENCODINGS_H
#define TAMIS_TESTS_KERNELS_CHECK_ENCODINGS_H

#include "tests/kernels/harness.h"

void check_unpack(struct trial *t);
void check_unsplit(struct trial *t);
void check_levels_up_to(struct trial *t);
void check_expand_runs(struct trial *t);
void check_expand_codes(struct trial *t);
void check_expand_offsets(struct trial *t);
void check_expand_bytes(struct trial *t);

#endif
