/* The syntax tree of a filter: expressions as they were written, before they are bound to a
 * schema. */
#ifndef TAMIS_FILTER_SYNTAX_EXPR_H
#define TAMIS_FILTER_SYNTAX_EXPR_H

#include <tamis/function.h>

#include "arrow/name.h"
#include "filter/value/temporal.h"

#define TAM_MAX_IN_VALUES 1000000
/* In the lists that parameters put into a filter, counted at each use. */
#define TAM_MAX_LISTED_VALUES 4000000
/* In one operand. Binding recurses this deep. */
#define TAM_MAX_CALLS 128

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
    /* How it was written, which matters to arithmetic and to other engines, but not to comparing.
     */
    bool has_point, has_exponent, is_decimal, is_float32;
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
    TAM_EXPR_CALL,   /* a function, an operator of arithmetic, a cast, or a list or row of values */
    TAM_EXPR_CHOICE, /* CASE: pairs of a condition and a value, and then the value for the rest */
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
            const char *what; /* a call's name, or that of an opaque expression in messages */
            const struct tam_sql_type *type; /* of a cast */
            struct tam_membership
                *membership; /* of the opaque value that stands for a set of keys */
            /* The calls and choices in the tree of its value, counted up to TAM_MAX_CALLS + 1. */
            uint16_t n_calls;
            /* The operands of all those, and what their long literals weigh beyond 1. */
            uint32_t n_below, bulk;
            int8_t sign;       /* 1 or -1 if it is a unary + or -, as in -Infinity */
            bool has_choice;   /* one of those is a choice */
            bool has_one_type; /* a choice whose values have been converted to one type */
            bool is_from_list; /* an IN whose members came as one value, as in `x IN [1, 2]` */
            bool is_enclosed;  /* in parentheses, or a call */
        };
    };
};

/* After its first failure a builder keeps that status and message, and makes nothing more. */
struct tamis_builder {
    struct tam_arena arena;
    size_t size; /* the total weight and operand count of the expressions made so far */
    int status;
    tamis_error *error;
    const tamis_session *session;               /* has the parameters for the parser; may be NULL */
    const tamis_parameter **parameters_by_name; /* a hash table, made at the first use of one */
    size_t n_listed_values;                     /* that parameters have put into the text so far */
};

/* Yields NULL, having recorded the failure unless there was one before. */
#define TAM_REFUSE(builder, code, ...)                                                             \
    ((builder)->status                                                                             \
         ? NULL                                                                                    \
         : ((builder)->status = TAM_FAIL((builder)->error, code, __VA_ARGS__), NULL))

/* Each of these returns NULL on failure. They do not copy the memory that a literal or `what`
 * points to. */
void *tam_builder_alloc(tamis_builder *builder, size_t count, size_t size);
tamis_expr *tam_expr_path(tamis_builder *builder, struct tam_path path);
tamis_expr *tam_expr_literal(tamis_builder *builder, struct tam_literal literal);
tamis_expr *tam_expr_op(tamis_builder *builder, tamis_op op, const tamis_expr *const *operands,
                        size_t n_operands);
tamis_expr *tam_expr_opaque(tamis_builder *builder, const char *what,
                            const tamis_expr *const *operands, size_t n_operands);

/* Makes a copy of `content` with these operands. */
tamis_expr *tam_expr_with(tamis_builder *builder, tamis_expr content,
                          const tamis_expr *const *operands, size_t n);

static inline bool tam_expr_is_computed(const tamis_expr *expr)
{
    return expr->kind == TAM_EXPR_CALL || expr->kind == TAM_EXPR_CHOICE;
}

/* The keys of a value from <tamis/join.h>, or NULL. */
static inline struct tam_membership *tam_expr_keys(const tamis_expr *expr)
{
    return expr->kind == TAM_EXPR_OPAQUE ? expr->membership : NULL;
}

/* Whether an operand of a choice is one of its values, and not a condition. */
static inline bool tam_choice_is_value(const tamis_expr *choice, size_t i)
{
    return i % 2 || i + 1 == choice->n_operands;
}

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

/* The cost of binding an expression, not counting the predicates in it: 1, or more for a long
 * literal or a call. Each call may copy the literals below it. */
static inline size_t tam_expr_weight(const tamis_expr *expr)
{
    if (expr->kind != TAM_EXPR_LITERAL)
        return tam_expr_is_computed(expr) ? expr->n_below + (size_t)expr->n_calls * (1 + expr->bulk)
                                          : 1;
    if (tam_literal_is_bytes(&expr->literal))
        return 1 + expr->literal.bytes.size / 64;
    return 1 + (tam_literal_is_number(&expr->literal) ? expr->literal.number.n_digits / 64 : 0);
}

/* "a number", "a string" and so on, for a message. */
const char *tam_literal_type_name(const struct tam_literal *literal);

#endif
