/* Builds a filter from an engine's own expression tree, without going through SQL text.
 *
 * A builder owns the expressions made with it, and copies all their arguments. Only one thread at a
 * time may use a builder. Column names and types are not checked until the expression is compiled.
 *
 * Only tamis_builder_new() needs an error check. A tamis_expr_*() function returns NULL if it fails
 * or if an operand is NULL. The builder remembers the first failure, and compiling any of its
 * expressions from then on reports that failure. */
#ifndef TAMIS_EXPR_H
#define TAMIS_EXPR_H

#include <tamis/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_builder tamis_builder;
typedef struct tamis_expr tamis_expr;

typedef enum tamis_op {
    /* Two operands. */
    TAMIS_OP_EQ,
    TAMIS_OP_NE,
    TAMIS_OP_LT,
    TAMIS_OP_LE,
    TAMIS_OP_GT,
    TAMIS_OP_GE,
    TAMIS_OP_NOT_DISTINCT,
    TAMIS_OP_STARTS_WITH,
    TAMIS_OP_ENDS_WITH,
    TAMIS_OP_CONTAINS,
    /* One operand. */
    TAMIS_OP_NOT,
    TAMIS_OP_IS_NULL,
    TAMIS_OP_IS_TRUE,
    TAMIS_OP_IS_FALSE,
    TAMIS_OP_IS_NAN,
    /* Any number of operands. Without any, AND is TRUE and OR is FALSE. */
    TAMIS_OP_AND,
    TAMIS_OP_OR,
    TAMIS_OP_BETWEEN, /* value, low, high */
    TAMIS_OP_IN,      /* value, then the members of the list */
    TAMIS_OP_LIKE,    /* value, pattern, and optionally the escape character */
} tamis_op;

typedef enum tamis_time_unit {
    TAMIS_UNIT_SECONDS,
    TAMIS_UNIT_MILLISECONDS,
    TAMIS_UNIT_MICROSECONDS,
    TAMIS_UNIT_NANOSECONDS,
} tamis_time_unit;

TAMIS_API int tamis_builder_new(tamis_builder **out, tamis_error *error);

/* Frees a builder and all its expressions. Filters and scans made from them stay valid. */
TAMIS_API void tamis_builder_free(tamis_builder *builder);

/* Lets a builder go on after a failure, such as that of one conjunct among several. The expressions
 * that it has returned stay valid. Returns the status of that failure, or 0 if there was none. */
TAMIS_API int tamis_builder_recover(tamis_builder *builder);

/* Refers to a column. With several names, refers to a field inside nested structs, outermost name
 * first. Names must match exactly, including case. */
TAMIS_API tamis_expr *tamis_expr_column(tamis_builder *builder, const char *const *names,
                                        size_t n_names);

/* Literals. Each keeps its exact value, like a SQL literal with a CAST: it is not rounded to the
 * type of the column that it is compared with. */
TAMIS_API tamis_expr *tamis_expr_null(tamis_builder *builder);
TAMIS_API tamis_expr *tamis_expr_bool(tamis_builder *builder, bool value);
TAMIS_API tamis_expr *tamis_expr_int(tamis_builder *builder, int64_t value);
TAMIS_API tamis_expr *tamis_expr_uint(tamis_builder *builder, uint64_t value);
TAMIS_API tamis_expr *tamis_expr_double(tamis_builder *builder, double value);
/* The decimal unscaled / 10^scale. `unscaled` points to a little-endian two's complement integer of
 * `size` bytes, which must be 4, 8, 16 or 32. */
TAMIS_API tamis_expr *tamis_expr_decimal(tamis_builder *builder, const void *unscaled, size_t size,
                                         int32_t scale);
/* A literal for both string and binary columns. `bytes` may be NULL if `size` is 0. */
TAMIS_API tamis_expr *tamis_expr_string(tamis_builder *builder, const void *bytes, size_t size);
/* A date counts days, and a timestamp counts ticks of `unit`, since 1970-01-01 00:00 UTC. */
TAMIS_API tamis_expr *tamis_expr_date(tamis_builder *builder, int32_t days);
TAMIS_API tamis_expr *tamis_expr_timestamp(tamis_builder *builder, int64_t ticks,
                                           tamis_time_unit unit);
/* A time of day counts ticks of `unit` since midnight. */
TAMIS_API tamis_expr *tamis_expr_time(tamis_builder *builder, int64_t ticks, tamis_time_unit unit);
TAMIS_API tamis_expr *tamis_expr_duration(tamis_builder *builder, int64_t ticks,
                                          tamis_time_unit unit);
/* To add to a date or a timestamp. Months and days move its date in the filter's time zone. */
TAMIS_API tamis_expr *tamis_expr_interval(tamis_builder *builder, int32_t months, int32_t days,
                                          int64_t nanoseconds);

/* Calls a function by the name that it has in SQL, such as "abs" or "coalesce". Operators have the
 * names "+", "-", "*", "/", "//", "%" and "[]". "list" and "row" make a list and a row of values.
 * "case" takes pairs of a condition and a value, and optionally the value for other rows. */
TAMIS_API tamis_expr *tamis_expr_call(tamis_builder *builder, const char *name,
                                      tamis_expr *const *arguments, size_t n_arguments);

/* `type` is written as in SQL, such as "DECIMAL(9, 2)". */
TAMIS_API tamis_expr *tamis_expr_cast(tamis_builder *builder, tamis_expr *operand,
                                      const char *type);

/* Applies an operator to operands, which must come from the same builder. The builder fails with
 * EINVAL if the number of operands is wrong, and with EOVERFLOW for a list of more than 1,000,000
 * values. tamis_expr_unary() and tamis_expr_binary() are shorthands for one and two operands. */
TAMIS_API tamis_expr *tamis_expr_op(tamis_builder *builder, tamis_op op,
                                    tamis_expr *const *operands, size_t n_operands);
TAMIS_API tamis_expr *tamis_expr_unary(tamis_builder *builder, tamis_op op, tamis_expr *operand);
TAMIS_API tamis_expr *tamis_expr_binary(tamis_builder *builder, tamis_op op, tamis_expr *left,
                                        tamis_expr *right);

#ifdef __cplusplus
}
#endif

#endif
