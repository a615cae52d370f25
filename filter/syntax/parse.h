/* The parser: turns the SQL text of a filter into a syntax tree. */
#ifndef TAMIS_FILTER_SYNTAX_PARSE_H
#define TAMIS_FILTER_SYNTAX_PARSE_H

#include "filter/syntax/cast.h"

#define TAM_MAX_FILTER_BYTES ((size_t)64 << 20)
#define TAM_MAX_NESTING      1000

/* Parses a WHERE clause. Errors are written to the builder's error. The schema is used only to tell
 * an unusual column name from a pasting mistake (see pasted.h). */
TAM_MUST_USE int tam_parse(tamis_builder *builder, const struct tam_field *schema, const char *text,
                           const tamis_expr **out);

/* Parses an expression that starts at the token after the lexer's current one. On failure the lexer
 * is left at the operand or operator that failed. A `?` is opaque here, as its number depends on
 * the text before it, which a split of the clause would change. */
TAM_MUST_USE int tam_parse_part(tamis_builder *builder, struct tam_lexer *lexer,
                                const tamis_expr **out);

TAM_MUST_USE int tam_check_filter_length(const char *text, tamis_error *error);
TAM_MUST_USE int tam_nested_too_deeply(const struct tam_lexer *lexer, tamis_error *error);

/* Parses a literal or a column, where the grammar needs an operand. */
TAM_MUST_USE int tam_parse_atom(tamis_builder *builder, struct tam_lexer *lexer,
                                const tamis_expr **out);

/* If the lexer is at a parameter, and the builder's session has any, advances and sets *out to its
 * value. Otherwise sets *out to NULL, as it does for a `?` if `n_unnamed` is NULL. */
TAM_MUST_USE int tam_parse_parameter(tamis_builder *builder, struct tam_lexer *lexer,
                                     size_t *n_unnamed, const tamis_expr **out);

/* Replaces *operand with its cast to `type`. `place` gives the position for error messages. */
TAM_MUST_USE int tam_parse_cast(tamis_builder *builder, const struct tam_lexer *place,
                                const struct tam_sql_type *type, const tamis_expr **operand);

/* Whether the keyword at the lexer is really a column's name. Spark does not quote such names. */
bool tam_keyword_is_name(const struct tam_lexer *lexer);

#endif
