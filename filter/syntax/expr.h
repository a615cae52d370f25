/* The syntax tree of a filter: expressions as they were written, before they are bound to a
 * schema. */
#ifndef TAMIS_FILTER_SYNTAX_EXPR_H
#define TAMIS_FILTER_SYNTAX_EXPR_H

#include "arrow/name.h"
#include "filter/value/temporal.h"

#define TAM_MAX_IN_VALUES 1000000

enum tam_literal_kind {
    TAM_LITERAL_NULL,
    TAM_LITERAL_BOOL,
    TAM_LITERAL_BARE, /* a number without a type; it is rounded if compared with a float column */
    TAM_LITERAL_EXACT,
    TAM_LITERAL_FLOAT,
    TAM_LITERAL_STRING,
    TAM_LITERAL_BINARY,
    TAM_LITERAL_INSTANT,
    TAM_LITERAL_TIME,
    TAM_LITERAL_DURATION,
};

struct tam_literal {
    enum tam_literal_kind kind;
    /* How it was written, which matters only to other engines. */
    bool has_point, has_exponent;
    bool is_zoned;    /* its type is a timestamp with a time zone */
    bool is_disputed; /* it comes from a cast whose result differs between engines */
    union {
        bool truth;
        struct tam_number number;
        double real;
        struct tam_bytes bytes; /* with a NUL after them */
        struct tam_time time;
    };
};

enum tam_expr_kind {
    TAM_EXPR_COLUMN,
    TAM_EXPR_LITERAL,
    TAM_EXPR_OP,
    TAM_EXPR_OPAQUE, /* parsed, but not something that Tamis evaluates */
};

struct tamis_expr {
    enum tam_expr_kind kind;
    tamis_op op;
    union {
        struct tam_path path;
        struct tam_literal literal;
        struct {
            const tamis_expr **operands;
            size_t n_operands;
            const char *what; /* for an opaque expression, its name in error messages */
            int sign;         /* 1 or -1 if it is a unary + or -, as in -Infinity */
            bool is_enclosed; /* in parentheses, or a call */
        };
    };
};

/* After its first failure a builder keeps that status and message, and makes nothing more. */
struct tamis_builder {
    struct tam_arena arena;
    size_t size; /* the total weight and operand count of the expressions made so far */
    int status;
    tamis_error *error;
};

/* Each of these returns NULL on failure. They do not copy the memory that a literal or `what`
 * points to. */
void *tam_builder_alloc(tamis_builder *builder, size_t count, size_t size);
tamis_expr *tam_expr_path(tamis_builder *builder, struct tam_path path);
tamis_expr *tam_expr_literal(tamis_builder *builder, struct tam_literal literal);
tamis_expr *tam_expr_op(tamis_builder *builder, tamis_op op, const tamis_expr *const *operands,
                        size_t n_operands);
tamis_expr *tam_expr_opaque(tamis_builder *builder, const char *what,
                            const tamis_expr *const *operands, size_t n_operands);

static inline tamis_expr *tam_expr_unary(tamis_builder *builder, tamis_op op,
                                         const tamis_expr *operand)
{
    return tam_expr_op(builder, op, &operand, 1);
}

static inline tamis_expr *tam_expr_binary(tamis_builder *builder, tamis_op op,
                                          const tamis_expr *left, const tamis_expr *right)
{
    return tam_expr_op(builder, op, (const tamis_expr *[]){left, right}, 2);
}

static inline bool tam_literal_is_number(const struct tam_literal *literal)
{
    return literal->kind == TAM_LITERAL_BARE || literal->kind == TAM_LITERAL_EXACT;
}

static inline bool tam_literal_is_bytes(const struct tam_literal *literal)
{
    return literal->kind == TAM_LITERAL_STRING || literal->kind == TAM_LITERAL_BINARY;
}

/* The cost of binding an expression, not counting its operands: 1, or more for a long literal. */
static inline size_t tam_expr_weight(const tamis_expr *expr)
{
    if (expr->kind != TAM_EXPR_LITERAL)
        return 1;
    if (tam_literal_is_bytes(&expr->literal))
        return 1 + expr->literal.bytes.size / 64;
    return 1 + (tam_literal_is_number(&expr->literal) ? expr->literal.number.n_digits / 64 : 0);
}

/* "a number", "a string" and so on, for a message. */
const char *tam_literal_type_name(const struct tam_literal *literal);

#endif
