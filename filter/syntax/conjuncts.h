/* Splits a WHERE clause into conjuncts, the operands of its top-level ANDs. It looks only at tokens
 * and brackets, so the conjuncts may be in a dialect that the parser does not know. */
#ifndef TAMIS_FILTER_SYNTAX_CONJUNCTS_H
#define TAMIS_FILTER_SYNTAX_CONJUNCTS_H

#include "base/stack.h"
#include "filter/syntax/lexer.h"

/* The text of one conjunct, from its first token to the end of its last. It is empty if an operand
 * of AND is missing. */
struct tam_conjunct {
    const char *start, *end;
    bool in_parentheses;
};

/* Pushes a struct tam_conjunct on `out` for each conjunct of `text`. The caller frees the stack,
 * even after a failure. */
TAM_MUST_USE int tam_find_conjuncts(const char *text, struct tam_stack *out, tamis_error *error);

#endif
