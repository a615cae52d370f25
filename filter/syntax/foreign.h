/* Skips "foreign" syntax: SQL that other engines have and Tamis does not evaluate. It is parsed
 * only far enough to find its end, so that valid SQL (ENOTSUP) can be told from malformed text
 * (EINVAL). */
#ifndef TAMIS_FILTER_SYNTAX_FOREIGN_H
#define TAMIS_FILTER_SYNTAX_FOREIGN_H

#include "filter/syntax/lexer.h"

/* Advances to `closer`, the end of the bracket that the lexer is in, skipping SQL of any dialect.
 * Returns EINVAL for what no dialect allows: unpaired brackets, a stray character or a missing
 * operand. */
TAM_MUST_USE int tam_skip_to_closer(struct tam_lexer *lexer, char closer, tamis_error *error);

/* If the lexer is at a foreign infix operator, such as ->> or @>, skips it and returns a name for
 * it. Otherwise returns NULL. */
const char *tam_take_foreign_infix(struct tam_lexer *lexer);

/* Each of the next three functions skips one kind of construct, and sets *what to a name for it. If
 * the lexer is not at such a construct, it does not move, and *what is NULL. */

/* A whole operand, such as {'a': 1}, :name, JSON '{}' or INTERVAL (n) DAY. */
TAM_MUST_USE int tam_skip_foreign_operand(struct tam_lexer *lexer, const char **what,
                                          tamis_error *error);

/* A postfix operator, such as ISNULL, COLLATE nocase or OVER (). */
TAM_MUST_USE int tam_skip_foreign_suffix(struct tam_lexer *lexer, const char **what,
                                         tamis_error *error);

/* A type that tam_take_sql_type() cannot read whole, such as INT[] or STRUCT<a: INT>. */
TAM_MUST_USE int tam_skip_foreign_type(struct tam_lexer *lexer, const char **what,
                                       tamis_error *error);

#endif
