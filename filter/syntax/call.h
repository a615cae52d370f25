/* Makes calls and casts. Those that are only another spelling of a test or of CASE become that. */
#ifndef TAMIS_FILTER_SYNTAX_CALL_H
#define TAMIS_FILTER_SYNTAX_CALL_H

#include "filter/syntax/cast.h"

/* Each returns NULL on failure. `name` is not copied. */
tamis_expr *tam_expr_call(tamis_builder *b, const char *name, const tamis_expr *const *x, size_t n);

/* A literal is cast at once, unless the result depends on the time zone. */
tamis_expr *tam_expr_cast(tamis_builder *b, const tamis_expr *operand,
                          const struct tam_sql_type *type);

/* Makes `value IN (..)` of the members of a list. */
tamis_expr *tam_expr_in_list(tamis_builder *b, const tamis_expr *value, const tamis_expr *list);

/* `names` has spaces between them. */
static inline bool tam_expr_calls(const tamis_expr *expr, const char *names)
{
    return expr->kind == TAM_EXPR_CALL && tam_is_any_word(expr->what, strlen(expr->what), names);
}

static inline bool tam_expr_is_list(const tamis_expr *expr)
{
    return tam_expr_calls(expr, "list array list_value make_array");
}

#endif
