/* Cuts a WHERE clause at its top-level ANDs. It goes by tokens and brackets alone, so the conjuncts
 * may be in a dialect that the parser does not know. */
#ifndef TAMIS_FILTER_SYNTAX_CONJUNCTS_H
#define TAMIS_FILTER_SYNTAX_CONJUNCTS_H

#include "base/stack.h"
#include "filter/syntax/lexer.h"

/* From its first token to the end of its last. It is empty where an operand of AND is missing. */
struct tam_conjunct {
    const char *start, *end;
    bool in_parentheses;
};

/* Fills a stack of tam_conjunct, which the caller frees even after a failure. */
TAM_MUST_USE int tam_find_conjuncts(const char *text, struct tam_stack *out, tamis_error *error);

#endif
