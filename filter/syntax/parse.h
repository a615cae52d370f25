/* From SQL text to an expression. */
#ifndef TAMIS_FILTER_SYNTAX_PARSE_H
#define TAMIS_FILTER_SYNTAX_PARSE_H

#include "filter/syntax/cast.h"

#define TAM_MAX_FILTER_BYTES ((size_t)64 << 20)
#define TAM_MAX_NESTING      1000

/* Parses a WHERE clause. Failures go to the builder's error. The schema only serves to tell an odd
 * name from a slip. */
TAM_MUST_USE int tam_parse(tamis_builder *builder, const struct tam_field *schema, const char *text,
                           const tamis_expr **out);

/* The same from the token after the lexer's. On failure the lexer is at the operand or operator
 * that failed. */
TAM_MUST_USE int tam_parse_part(tamis_builder *builder, struct tam_lexer *lexer,
                                const tamis_expr **out);

TAM_MUST_USE int tam_check_filter_length(const char *text, tamis_error *error);
TAM_MUST_USE int tam_nested_too_deeply(const struct tam_lexer *lexer, tamis_error *error);

/* Parses a literal or a column, where the grammar needs an operand. */
TAM_MUST_USE int tam_parse_atom(tamis_builder *builder, struct tam_lexer *lexer,
                                const tamis_expr **out);

/* A literal is cast now; any other cast is opaque. `place` is for messages. */
TAM_MUST_USE int tam_parse_cast(tamis_builder *builder, const struct tam_lexer *place,
                                const struct tam_sql_type *type, const tamis_expr **operand);

/* Whether a keyword at the lexer is a column's name instead: Spark does not quote them. */
bool tam_keyword_is_name(const struct tam_lexer *lexer);

#endif
