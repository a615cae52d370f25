/* The state of the operator-precedence parser, for its own three files. Pending operators and
 * brackets are kept on a stack on the heap, not on the thread's stack, so deep nesting is safe on
 * any thread of the host. */
#ifndef TAMIS_FILTER_SYNTAX_PARSER_H
#define TAMIS_FILTER_SYNTAX_PARSER_H

#include "base/stack.h"
#include "filter/syntax/parse.h"

/* As in PostgreSQL. No operator reaches across a bracket. */
enum precedence { BRACKET, OR, AND, NOT, IS, COMPARISON, RANGE, OTHER, SUM, PRODUCT, SIGN };

enum role { OPERATOR, MINUS, PLUS, GROUP, CALL, LIST, CAST, CASE, SQUARE };

/* An operator or bracket that still gathers operands. */
struct pending {
    enum role role;
    enum precedence precedence;
    tamis_op op;
    const char *opaque; /* what it is, if it is not `op` */
    const char *call;   /* the function that it stands for, which goes before `opaque` */
    bool negated;
    bool is_reversed; /* the function takes its two operands in the other order */
    bool has_subject; /* as in CASE x WHEN 1 */
    bool has_else;
    size_t first;   /* its first operand's place on the stack */
    bool may_slice; /* the innermost bracket is square, so a colon parts the bounds of a slice */
};

struct parser {
    tamis_builder *builder;
    struct tam_lexer lexer;
    struct tam_stack pending, operands;
    size_t nesting;
    size_t *n_unnamed_parameters; /* NULL in a part of a clause */
    const tamis_expr *parameter;  /* the latest */
    bool wants_operand;
};

static inline bool take(struct parser *p, const char *spelling)
{
    return tam_lexer_take(&p->lexer, spelling);
}

static inline int expected(const struct parser *p, const char *what)
{
    return tam_lexer_expected(&p->lexer, what, p->builder->error);
}

/* The bottom of the stack is a bracket that stands for the whole text. */
static inline struct pending *top(const struct parser *p)
{
    return (struct pending *)p->pending.items + p->pending.count - 1;
}

static inline size_t n_gathered(const struct parser *p)
{
    return p->operands.count - top(p)->first;
}

static inline const tamis_expr **last_operand(const struct parser *p)
{
    return (const tamis_expr **)p->operands.items + p->operands.count - 1;
}

/* parse_stack.c */

/* `expr` is NULL if the builder failed. */
TAM_MUST_USE int tam_parser_push_operand(struct parser *p, const tamis_expr *expr);

/* `n_taken` of the operands already on the stack are its own. */
TAM_MUST_USE int tam_parser_push_pending(struct parser *p, struct pending pending, size_t n_taken);

/* Replaces the top of the stack and its operands by the expression that they make. */
TAM_MUST_USE int tam_parser_reduce(struct parser *p);

/* Finishes the operators that bind at least this tightly. */
TAM_MUST_USE int tam_parser_reduce_from(struct parser *p, enum precedence precedence);

/* Makes the last `n` operands one that Tamis does not evaluate. */
TAM_MUST_USE int tam_parser_make_opaque(struct parser *p, const char *what, size_t n);

/* Starts a prefix (n is 0) or an infix (1) that Tamis does not evaluate. So its precedence does not
 * matter. */
TAM_MUST_USE int tam_parser_push_opaque(struct parser *p, const char *what, size_t n);

/* parse_bracket.c */

/* Gives up on the rest of the innermost bracket, which has a grammar of its own. `what` names the
 * result, unless the bracket is already something that Tamis does not evaluate. */
TAM_MUST_USE int tam_parser_skip_bracket(struct parser *p, const char *what);

TAM_MUST_USE int tam_parser_open_call(struct parser *p, const struct tam_lexer *name);

TAM_MUST_USE int tam_parse_type(struct parser *p);

/* Whether the last operand was one of these keywords, which only the token after it shows. */
bool tam_parser_follows_keyword(const struct parser *p, const char *keywords);

/* After an operand that no operator follows: the bracket around it goes on or ends. */
TAM_MUST_USE int tam_parse_in_bracket(struct parser *p);

#endif
