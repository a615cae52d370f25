#include "filter/plan/portable.h"

#include "base/stack.h"
#include "filter/syntax/portable_literal.h"
#include "filter/value/key.h"

struct operand {
    const tamis_expr *expr;
    const struct tam_field *type; /* of a column's values; NULL for a literal or a predicate */
    struct tam_literal literal;   /* NULL for a column or a predicate */
};

/* The digits before the point that a column of exact numbers may have. */
static int whole_digits(const struct tam_field *type)
{
    static const int of_width[] = {[1] = 3, [2] = 5, [4] = 10, [8] = 20};

    return type->type == TAM_TYPE_DECIMAL ? type->precision - type->scale : of_width[type->width];
}

static bool are_portable_columns(const struct tam_field *a, const struct tam_field *b, int digits)
{
    enum { MOST_DECIMAL_DIGITS = 38 };

    if (a->type <= TAM_TYPE_BOOL || b->type <= TAM_TYPE_BOOL || tam_type_is_bytes(a->type))
        return true;
    if (tam_temporal_kind(a->type))
        return tam_field_is_zoned(a) == tam_field_is_zoned(b) &&
               (a->type != b->type || a->unit == b->unit);
    if (a->type != TAM_TYPE_FLOAT && b->type != TAM_TYPE_FLOAT)
        return !digits && TAM_MAX(whole_digits(a), whole_digits(b)) + TAM_MAX(a->scale, b->scale) <=
                              MOST_DECIMAL_DIGITS;

    /* The other column is converted to the floats, which must hold all its values. */
    const struct tam_field *floats = a->type == TAM_TYPE_FLOAT ? a : b,
                           *other = floats == a ? b : a;

    return other->type == TAM_TYPE_FLOAT ||
           (other->type != TAM_TYPE_DECIMAL && other->width < floats->width);
}

static bool is_quoted_name(const struct operand *x)
{
    return x->type && x->expr->path.length == 1 && x->expr->path.names->exact;
}

static bool is_portable_pair(const struct operand *x, const struct operand *y, int digits)
{
    if (!x->type && !y->type)
        return tam_literals_are_portable(&x->literal, &y->literal, digits);
    if (!x->type || !y->type)
        return tam_literal_is_portable(x->type ? x->type : y->type,
                                       x->type ? &y->literal : &x->literal, digits);
    /* In Spark's `mode = "air"`, that is a string even if a column has the name. */
    if (tam_type_is_bytes(x->type->type) && is_quoted_name(x) != is_quoted_name(y))
        return false;
    return are_portable_columns(x->type, y->type, digits);
}

/* DuckDB has no escape character unless one is given. `_` is a byte or a character of binary. */
static bool is_portable_like(const struct operand *x, const struct operand *pattern,
                             bool has_escape)
{
    if (x->type ? x->type->type == TAM_TYPE_BINARY : x->literal.kind == TAM_LITERAL_BINARY)
        return false;
    if (has_escape || pattern->type)
        return has_escape;
    return !tam_literal_is_bytes(&pattern->literal) ||
           !memchr(pattern->literal.bytes.data, '\\', pattern->literal.bytes.size);
}

/* Engines fold the case of names in different ways, and some put a function before a column. */
static bool is_portable_column(const struct tam_field *parent, const struct tam_column *column,
                               struct tam_path path)
{
    for (size_t i = 0; i < column->depth; parent = tam_field_values(column->steps[i++])) {
        const struct tam_bytes name = tam_bytes_of(column->steps[i]->name);

        if (tam_next_child_ignoring_case(parent, name,
                                         tam_next_child_ignoring_case(parent, name, NULL)))
            return false;
    }
    return path.names->exact || path.length > 1 || !tam_is_bare_function(path.names->text);
}

struct checker {
    const struct tam_binder *binder;
    struct tam_stack unvisited;
    bool is_portable;
};

struct visit {
    const tamis_expr *expr;
    bool null_is_false; /* only ANDs and ORs are above it */
};

static int resolve(struct checker *c, const tamis_expr *expr, struct operand *out)
{
    const struct tam_binder *b = c->binder;
    struct tam_column column;

    *out = (struct operand){.expr = expr};
    if (tam_as_literal(b, expr, &out->literal)) {
        c->is_portable &= !out->literal.is_disputed;
    } else if (expr->kind == TAM_EXPR_COLUMN) {
        TAM_TRY(tam_column_find(b->arena, b->schema, expr->path, &column, b->error));
        out->type = tam_column_values(&column);
        c->is_portable &= is_portable_column(b->schema, &column, expr->path);
    }
    return 0;
}

/* One float among the operands of a test makes floats of them all. Sets *digits to those of the
 * narrowest that may be among them, or to 0 if all stay exact. */
static int find_float_digits(struct checker *c, const tamis_expr *test, int *digits)
{
    struct operand x;

    *digits = 0;
    for (size_t i = 0; i < test->n_operands; i++) {
        TAM_TRY(resolve(c, test->operands[i], &x));
        if (x.type ? x.type->type == TAM_TYPE_FLOAT : x.literal.kind == TAM_LITERAL_FLOAT)
            *digits = TAM_FLOAT_PRECISION;
        else if (!*digits && tam_literal_may_be_double(&x.literal))
            *digits = TAM_DOUBLE_PRECISION;
    }
    return 0;
}

/* A test compares its first operand with each of the others. */
static int check_test(struct checker *c, struct visit visit)
{
    const tamis_expr *test = visit.expr;
    struct operand first, other;
    int digits;

    c->is_portable &= !test->is_from_list;
    TAM_TRY(find_float_digits(c, test, &digits));
    TAM_TRY(resolve(c, test->operands[0], &first));
    /* Of a null, Spark's isnan() is FALSE, and DuckDB's `IN ()` is NULL. */
    if (test->op == TAMIS_OP_IS_NAN || (test->op == TAMIS_OP_IN && test->n_operands == 1))
        c->is_portable &= visit.null_is_false || first.literal.kind != TAM_LITERAL_NULL;
    for (size_t i = 1; i < test->n_operands && c->is_portable; i++) {
        TAM_TRY(resolve(c, test->operands[i], &other));
        c->is_portable &= is_portable_pair(&first, &other, digits);
        if (test->op == TAMIS_OP_LIKE && i == 1)
            c->is_portable &= is_portable_like(&first, &other, test->n_operands == 3);
    }
    return 0;
}

static int check(struct checker *c, struct visit visit)
{
    const tamis_expr *expr = visit.expr;
    struct operand operand;

    if (expr->kind != TAM_EXPR_OP)
        return resolve(c, expr, &operand);

    const bool is_connective = expr->op == TAMIS_OP_AND || expr->op == TAMIS_OP_OR;

    for (size_t i = 0; i < expr->n_operands; i++) {
        const tamis_expr *child = expr->operands[i];
        struct visit *later;

        if (child->kind != TAM_EXPR_OP) {
            if (is_connective)
                TAM_TRY(resolve(c, child, &operand));
            continue;
        }
        /* Engines group `a = b IN (c)` in different ways. */
        c->is_portable &= is_connective || expr->n_operands == 1 || child->is_enclosed;
        if (!(later = tam_stack_push(&c->unvisited, sizeof *later)))
            return tam_out_of_memory(c->binder->error);
        *later = (struct visit){child, visit.null_is_false && is_connective};
    }
    return is_connective ? 0 : check_test(c, visit);
}

int tam_expr_is_portable(const struct tam_binder *binder, const tamis_expr *expr, bool *out)
{
    struct checker c = {.binder = binder, .is_portable = true};
    int status = check(&c, (struct visit){expr, true});

    while (!status && c.is_portable && c.unvisited.count)
        status = check(&c, ((struct visit *)c.unvisited.items)[--c.unvisited.count]);
    free(c.unvisited.items);
    *out = c.is_portable;
    return status;
}
