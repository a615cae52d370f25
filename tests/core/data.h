/* Arrow arrays for tests, written and read as short text, with no help from the library.
 *
 *     struct data batch = BATCH(column("n", "i", "1 _ 3"), column("s", "u", "oak '' _"));
 *     cr_assert_str_eq(show(&batch.schema, &batch.array), "{1,oak} {_,''} {3,_}");
 *     data_free(&batch);
 *
 * A null is `_`, the empty string `''`, and booleans are `T` and `F`. Decimals, times and float16
 * are the integers that Arrow stores. Buffers have no padding, so ASan sees any read past them. */
#ifndef TAMIS_TESTS_CORE_DATA_H
#define TAMIS_TESTS_CORE_DATA_H

#include <criterion/criterion.h>

#include <tamis/tamis.h>

#include "base/compiler.h"
#include "base/limbs.h"

/* Asserts that a call succeeds. It reports to a tamis_error named `error`. */
#define OK(call) cr_assert_eq(call, 0, "%s", error.message)

/* Both members can be moved out or released. A function that is passed one by value takes it. */
struct data {
    struct ArrowSchema schema;
    struct ArrowArray array;
};

void data_free(struct data *data);

/* A column of any flat format, from values parted by spaces. Junk lies under its nulls. */
struct data column(const char *name, const char *format, const char *values);

/* The same from n values as Arrow stores them; but a bool for each boolean, and a `const char *`
 * for each string of varying size. `valid` is NULL without nulls; the values under them stay. */
struct data column_of(const char *name, const char *format, const void *values, const bool *valid,
                      size_t n);

/* A struct of children of one length. `valid` has a T or a _ for each row, or is NULL. */
struct data struct_of(const char *name, const char *valid, const struct data *children, size_t n);

#define STRUCT(name, valid, ...)                                                                   \
    struct_of(name, valid, (struct data[]){__VA_ARGS__},                                           \
              sizeof((struct data[]){__VA_ARGS__}) / sizeof(struct data))
#define BATCH(...) STRUCT("", NULL, __VA_ARGS__)

/* Lists ("+l", "+L", "+m" or "+w:N") of consecutive items. `sizes` is such as "2 0 _ 1". */
struct data list_of(const char *name, const char *format, const char *sizes, struct data items);

struct data dictionary_of(struct data codes, struct data values);
struct data runs_of(const char *name, const char *ends, struct data values);

/* Changes the offset and the length, and leaves the null count unknown. */
struct data slice(struct data data, size_t start, size_t length);

/* One row, or all parted by spaces, with lists as [1,2] and structs as {1,oak}. show() also checks
 * the null counts. The text lasts for the next few calls. */
const char *show_row(const struct ArrowSchema *schema, const struct ArrowArray *array, size_t row);
const char *show(const struct ArrowSchema *schema, const struct ArrowArray *array);

/* printf() to text that lasts as long. */
TAM_PRINTF(1) const char *text(const char *format, ...);

/* The same numbers on every machine. */
uint64_t next_random(uint64_t *state);

/* for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) visits the tiers of this CPU. */
tamis_isa next_isa(tamis_isa isa);

#endif
