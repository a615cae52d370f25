/* Decides whether a literal is portable: whether DuckDB, Spark and DataFusion all give it the
 * meaning that Tamis does. */
#ifndef TAMIS_FILTER_SYNTAX_PORTABLE_LITERAL_H
#define TAMIS_FILTER_SYNTAX_PORTABLE_LITERAL_H

#include "filter/syntax/cast.h"

/* The decimal digits that survive a trip through a float and through a double. */
enum { TAM_FLOAT_PRECISION = 6, TAM_DOUBLE_PRECISION = 15 };

static inline bool tam_field_is_zoned(const struct tam_field *type)
{
    return type->type == TAM_TYPE_TIMESTAMP && *type->zone;
}

/* Whether some engine reads this number as a double, where Tamis reads it exactly. */
bool tam_literal_may_be_double(const struct tam_literal *literal);

/* Whether all engines agree on the result of comparing a literal with a column of `type`, or with
 * another literal. If some engine may convert both sides to a float type, `digits` is that type's
 * precision. Otherwise it is 0. */
bool tam_literal_is_portable(const struct tam_field *type, const struct tam_literal *x, int digits);
bool tam_literals_are_portable(const struct tam_literal *a, const struct tam_literal *b,
                               int digits);

/* Whether casting `given` to `type` yields `result` in all engines. */
bool tam_cast_is_portable(const struct tam_literal *given, const struct tam_sql_type *type,
                          const struct tam_literal *result);

#endif
