/* Syntax that other engines have and Tamis does not evaluate. It is only read far enough to find
 * its end, so that valid SQL is told from malformed text. */
#ifndef TAMIS_FILTER_SYNTAX_FOREIGN_H
#define TAMIS_FILTER_SYNTAX_FOREIGN_H

#include "filter/syntax/lexer.h"

/* Moves to the `closer` of the bracket that the lexer is in, past text of any grammar. EINVAL for
 * what none allows: brackets that do not pair, a stray character, or a missing operand. */
TAM_MUST_USE int tam_skip_to_closer(struct tam_lexer *lexer, char closer, tamis_error *error);

/* Moves past an operator between two operands, such as ->> or @>, and returns a name for it. NULL
 * if the lexer is at none. */
const char *tam_take_foreign_infix(struct tam_lexer *lexer);

/* Each of the next three moves past its construct, and sets *what to a name for it. If the lexer is
 * not at one, it stays, and *what is NULL. */

/* A whole operand, such as {'a': 1}, :name, JSON '{}' or INTERVAL (n) DAY. */
TAM_MUST_USE int tam_skip_foreign_operand(struct tam_lexer *lexer, const char **what,
                                          tamis_error *error);

/* What follows an operand and needs no other, such as ISNULL, COLLATE nocase or OVER (). */
TAM_MUST_USE int tam_skip_foreign_suffix(struct tam_lexer *lexer, const char **what,
                                         tamis_error *error);

/* A type that tam_take_sql_type() cannot read whole, such as INT[] or STRUCT<a: INT>. */
TAM_MUST_USE int tam_skip_foreign_type(struct tam_lexer *lexer, const char **what,
                                       tamis_error *error);

#endif
