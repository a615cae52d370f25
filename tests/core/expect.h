/* What a filter should make of a batch. Each check runs in every tier of this CPU. */
#ifndef TAMIS_TESTS_CORE_EXPECT_H
#define TAMIS_TESTS_CORE_EXPECT_H

#include "tests/core/data.h"

/* Asserts that it compiles. `options` needs no size. */
tamis_filter *compile(const struct data *batch, const char *where, tamis_filter_options options);

/* The positions of the rows that pass, such as "0 2 3". */
const char *passing_rows(tamis_filter *filter, const struct data *batch);

void expect_rows(const struct data *batch, const char *where, const char *rows);
void expect_ieee_rows(const struct data *batch, const char *where, const char *rows);

/* Compiling fails with this status, and with a message that holds `part`. */
void expect_refusal(const struct data *batch, const char *where, int status, const char *part);

#endif
