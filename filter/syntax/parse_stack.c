/* The parser's two stacks, and the expressions that pending operators make of their operands. */
#include "filter/syntax/call.h"
#include "filter/syntax/parser.h"

int tam_parser_push_operand(struct parser *p, const tamis_expr *expr)
{
    if (!expr)
        return p->builder->status;
    if (!tam_stack_push(&p->operands, sizeof(void *)))
        return tam_out_of_memory(p->builder->error);
    *last_operand(p) = expr;
    p->wants_operand = false;
    return 0;
}

int tam_nested_too_deeply(const struct tam_lexer *lexer, tamis_error *error)
{
    tam_error_set(error, "the limit is %d levels of parentheses", TAM_MAX_NESTING);
    tam_lexer_locate(lexer, "nested too deeply", error);
    return EOVERFLOW;
}

int tam_parser_push_pending(struct parser *p, struct pending pending, size_t n_taken)
{
    if (pending.precedence == BRACKET && p->nesting++ > TAM_MAX_NESTING)
        return tam_nested_too_deeply(&p->lexer, p->builder->error);
    pending.may_slice = pending.precedence == BRACKET ? pending.role == SQUARE : top(p)->may_slice;
    if (!tam_stack_push(&p->pending, sizeof pending))
        return tam_out_of_memory(p->builder->error);
    pending.first = p->operands.count - n_taken;
    *top(p) = pending;
    p->wants_operand = true;
    return 0;
}

static const tamis_expr *call_sign(tamis_builder *builder, const tamis_expr *operand, bool minus)
{
    tamis_expr *expr = tam_expr_call(builder, minus ? "-" : "+", &operand, 1);

    if (expr)
        expr->sign = minus ? -1 : 1;
    return expr;
}

static const tamis_expr *apply_sign(tamis_builder *builder, const tamis_expr *operand, bool minus)
{
    struct tam_literal literal = {.kind = TAM_LITERAL_STRING};

    if (operand->kind == TAM_EXPR_LITERAL)
        literal = operand->literal;
    if (tam_literal_is_number(&literal))
        literal.number.negative ^= minus && literal.number.n_digits;
    else if (literal.kind == TAM_LITERAL_FLOAT)
        literal.real = minus ? -literal.real : literal.real;
    else if (literal.kind != TAM_LITERAL_NULL)
        return call_sign(builder, operand, minus);
    return tam_expr_literal(builder, literal);
}

static const tamis_expr *make_call(tamis_builder *builder, const struct pending *pending,
                                   const tamis_expr **x, size_t n)
{
    if (pending->is_reversed && n == 2)
        return tam_expr_call(builder, pending->call, (const tamis_expr *[]){x[1], x[0]}, 2);
    if (!pending->has_subject)
        return tam_expr_call(builder, pending->call, x, n);
    for (size_t i = 1; i + 1 < n; i += 2)
        x[i] = tam_expr_binary(builder, TAMIS_OP_EQ, x[0], x[i]);
    return tam_expr_call(builder, pending->call, x + 1, n - 1);
}

/* As in `x IN [1, 2]`, `x IN $list` and `x IN ($list)`. */
static bool is_in_list_value(const struct parser *p)
{
    return top(p)->op == TAMIS_OP_IN && n_gathered(p) == 2 && tam_expr_is_list(*last_operand(p)) &&
           (top(p)->role == OPERATOR || *last_operand(p) == p->parameter);
}

int tam_parser_reduce(struct parser *p)
{
    const struct pending pending = *top(p);
    const size_t n = n_gathered(p);
    const tamis_expr **operands = n ? last_operand(p) + 1 - n : NULL;
    const tamis_expr *expr;

    if (pending.role == MINUS || pending.role == PLUS)
        expr = apply_sign(p->builder, *last_operand(p), pending.role == MINUS);
    else if ((pending.role == GROUP || pending.role == CAST) && n == 1)
        expr = *operands;
    else if (pending.op == TAMIS_OP_IN && n == 2 && tam_expr_keys(*last_operand(p)))
        expr = tam_expr_op(p->builder, TAMIS_OP_IN, operands, n);
    else if (is_in_list_value(p))
        expr = tam_expr_in_list(p->builder, last_operand(p)[-1], *last_operand(p));
    else if (pending.call)
        expr = make_call(p->builder, &pending, operands, n);
    else if (pending.opaque)
        expr = tam_expr_opaque(p->builder, pending.opaque, operands, n);
    else if (pending.op == TAMIS_OP_BETWEEN && n < 3)
        return expected(p, "the AND of BETWEEN");
    else
        expr = tam_expr_op(p->builder, pending.op, operands, n);

    /* Only the parser has seen the expression so far. */
    if (expr && expr != p->parameter && expr->kind == TAM_EXPR_OP &&
        (pending.role == GROUP || pending.role == CALL))
        ((tamis_expr *)expr)->is_enclosed = true;
    p->operands.count -= n;
    p->pending.count--;
    p->nesting -= pending.precedence == BRACKET;
    return tam_parser_push_operand(
        p, pending.negated ? tam_expr_unary(p->builder, TAMIS_OP_NOT, expr) : expr);
}

int tam_parser_reduce_from(struct parser *p, enum precedence precedence)
{
    while (top(p)->precedence >= precedence)
        TAM_TRY(tam_parser_reduce(p));
    return 0;
}

int tam_parser_make_opaque(struct parser *p, const char *what, size_t n)
{
    TAM_TRY(tam_parser_push_pending(p, (struct pending){.precedence = SIGN, .opaque = what}, n));
    return tam_parser_reduce(p);
}

int tam_parser_push_opaque(struct parser *p, const char *what, size_t n)
{
    TAM_TRY(tam_parser_reduce_from(p, n ? OTHER : SIGN + 1));
    return tam_parser_push_pending(
        p, (struct pending){.precedence = n ? OTHER : SIGN, .opaque = what}, n);
}
