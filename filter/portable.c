#include "filter/portable.h"

#include <math.h>

#include "column/stack.h"
#include "filter/floats.h"
#include "filter/key.h"

/* The decimal digits that survive a trip through a float and through a double. */
enum { FLOAT_DIGITS = 6, DOUBLE_DIGITS = 15 };

#define MICROSECOND 1000

/* Numbers. DataFusion reads one with a point as a double, and all engines one with an exponent. */

static bool survives(struct tam_number number, int64_t digits)
{
    return (int64_t)number.n_digits <= digits && number.point <= digits &&
           (int64_t)number.n_digits - number.point <= 22; /* the greatest exact power of ten */
}

static bool fits_64_bits(struct tam_number number)
{
    const struct tam_wide value = tam_number_floor(number, 0);

    return number.point <= 20 &&
           (number.negative ? value.words[1] == UINT64_MAX && value.words[0] >> 63
                            : !value.words[1]);
}

static bool may_be_double(const struct tam_literal *literal)
{
    return literal->kind == TAM_LITERAL_BARE &&
           (literal->has_point || literal->has_exponent || !fits_64_bits(literal->number));
}

/* To meet a decimal, such a double is multiplied by 10^15 or more and rounded to an integer. That
 * gives back 19.99, but not 33078.94. */
static bool survives_scaling(struct tam_number number, int32_t column_scale)
{
    const int32_t scale = TAM_MAX(column_scale, DOUBLE_DIGITS);
    double factor = 1;

    number.negative = false;
    if (scale > 22 || !survives(number, DOUBLE_DIGITS) || !tam_number_fits_scale(number, scale))
        return false;
    for (int32_t i = 0; i < scale; i++)
        factor *= 10;

    const int64_t nearest = tam_place_number(number, 8, true).ordinal;
    const double scaled = tam_float_value(tam_float_bits(nearest, 8), 8) * factor;
    const struct tam_wide exact = tam_number_floor(number, scale);

    return (tam_uint128)(scaled < 0x1p52 ? scaled + 0.5 : scaled) ==
           ((tam_uint128)exact.words[1] << 64 | exact.words[0]);
}

/* Some engines round a number to a narrow column's type, and others widen the column. */
static bool is_portable_against_floats(const struct tam_field *type, const struct tam_literal *x)
{
    if (x->kind == TAM_LITERAL_FLOAT || tam_place_number(x->number, type->width, false).exact)
        return true;
    return x->kind == TAM_LITERAL_BARE && type->width == 8 &&
           (x->has_exponent ? tam_place_number(x->number, 8, true).exact
                            : survives(x->number, DOUBLE_DIGITS));
}

/* `digits` is 0, or those of the floats that an engine may turn the column and the literal into. */
static bool is_portable_against_exact(const struct tam_field *type, const struct tam_literal *x,
                                      int digits)
{
    const bool is_decimal = type->type == TAM_TYPE_DECIMAL;

    if (x->kind == TAM_LITERAL_FLOAT)
        return !is_decimal && (!isfinite(x->real) || (x->real > -1e6 && x->real < 1e6));
    if (!digits)
        return true;
    if (!is_decimal)
        return survives(x->number, digits);
    return (!x->has_exponent || type->precision <= DOUBLE_DIGITS) &&
           survives_scaling(x->number, type->scale);
}

/* Times. Engines read one without an offset in the zone of the session or of the column, and round
 * to microseconds or to the column's unit. */

/* Moves past text of a shape in which 9 is any digit. */
static bool take_shape(const char **text, const char *shape)
{
    size_t n = 0;

    for (; shape[n]; n++)
        if (shape[n] == '9' ? !tam_is_digit((*text)[n]) : (*text)[n] != shape[n])
            return false;
    *text += n;
    return true;
}

static bool take_clock(const char **text)
{
    if (!strncmp(*text, "24", 2) || !take_shape(text, "99:99"))
        return false;
    if (take_shape(text, ":99") && take_shape(text, ".9"))
        *text += strspn(*text, "0123456789");
    return true;
}

/* Whether a string has the usual form of a value of the type, with an offset just if `is_zoned`. */
static bool has_usual_form(const char *text, enum tam_type type, bool is_zoned)
{
    if (type == TAM_TYPE_TIME)
        return take_clock(&text) && !*text;
    if (type == TAM_TYPE_DURATION || !take_shape(&text, "9999-99-99"))
        return false;
    if (!*text)
        return !is_zoned;
    if (type == TAM_TYPE_DATE || !strchr("T ", *text++) || !take_clock(&text))
        return false;

    const bool has_offset = take_shape(&text, "+99") || take_shape(&text, "-99");

    if (has_offset && !take_shape(&text, ":99"))
        take_shape(&text, "99");
    return (has_offset || take_shape(&text, "Z")) == is_zoned && !*text;
}

static bool is_whole(struct tam_time time, int64_t tick)
{
    bool exact;

    tam_time_ticks(time, TAM_MAX(tick, MICROSECOND), &exact);
    return exact;
}

static bool is_zoned(const struct tam_field *type)
{
    return type->type == TAM_TYPE_TIMESTAMP && *type->zone;
}

static bool is_portable_against_times(const struct tam_field *type, struct tam_literal x)
{
    if (x.kind == TAM_LITERAL_STRING) {
        if (!has_usual_form((const char *)x.bytes.data, type->type, is_zoned(type)) ||
            tam_cast_to_temporal(&x, type->type, NULL))
            return false;
    } else if (x.is_zoned != is_zoned(type)) {
        return false;
    }
    return is_whole(x.time, type->type == TAM_TYPE_DATE ? 1 : tam_tick_nanoseconds(type));
}

/* Casts. */

static bool is_portable_number_cast(const struct tam_literal *given,
                                    const struct tam_sql_type *type, struct tam_number result)
{
    if (given->kind == TAM_LITERAL_FLOAT)
        return false;
    if (type->type == TAM_TYPE_DECIMAL && !type->n_parameters) /* each has its own default */
        return false;
    if (given->kind == TAM_LITERAL_STRING)
        return type->type == TAM_TYPE_DECIMAL || !strpbrk((const char *)given->bytes.data, ".eE");
    return !tam_number_compare(given->number, result) &&
           (!may_be_double(given) || result.point + type->parameters[1] <= DOUBLE_DIGITS);
}

bool tam_cast_is_portable(const struct tam_literal *given, const struct tam_sql_type *type,
                          const struct tam_literal *result)
{
    const char *text = given->kind == TAM_LITERAL_STRING ? (const char *)given->bytes.data : NULL;

    if (given->kind == TAM_LITERAL_NULL || given->is_disputed)
        return !given->is_disputed;
    switch (type->type) {
    case TAM_TYPE_BOOL:
    case TAM_TYPE_BINARY:
        return true;
    case TAM_TYPE_STRING:
        return strcmp(type->name, "UUID") != 0;
    case TAM_TYPE_FLOAT:
        return !tam_literal_is_number(given) || (given->has_exponent && type->width == 8) ||
               survives(given->number, type->width == 8 ? DOUBLE_DIGITS : FLOAT_DIGITS);
    case TAM_TYPE_DURATION:
        /* To DataFusion a day is above any number of hours, and DuckDB drops some fractions. */
        return text && !strpbrk(text + 1, ".,-") && is_whole(result->time, 1) &&
               tam_nanoseconds(result->time) > -TAM_DAY && tam_nanoseconds(result->time) < TAM_DAY;
    case TAM_TYPE_DATE:
    case TAM_TYPE_TIME:
    case TAM_TYPE_TIMESTAMP:
        return text && has_usual_form(text, type->type, type->is_zoned);
    default:
        return is_portable_number_cast(given, type, result->number);
    }
}

/* Tests. */

struct operand {
    const tamis_expr *expr;
    const struct tam_field *type; /* of a column's values; NULL for a literal or a predicate */
    struct tam_literal literal;   /* NULL for a column or a predicate */
};

static bool is_portable_against(const struct tam_field *type, const struct tam_literal *x,
                                int digits)
{
    if (x->kind == TAM_LITERAL_NULL || type->type == TAM_TYPE_NULL || type->type == TAM_TYPE_BOOL)
        return true;
    if (tam_type_is_bytes(type->type)) /* Only some read a string as a UUID. */
        return type->layout != TAM_LAYOUT_FIXED || x->bytes.size == type->width;
    if (tam_temporal_kind(type->type))
        return is_portable_against_times(type, *x);
    return type->type == TAM_TYPE_FLOAT ? is_portable_against_floats(type, x)
                                        : is_portable_against_exact(type, x, digits);
}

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
        return is_zoned(a) == is_zoned(b) && (a->type != b->type || a->unit == b->unit);
    if (a->type != TAM_TYPE_FLOAT && b->type != TAM_TYPE_FLOAT)
        return !digits && TAM_MAX(whole_digits(a), whole_digits(b)) + TAM_MAX(a->scale, b->scale) <=
                              MOST_DECIMAL_DIGITS;

    /* The other column is converted to the floats, which must hold all its values. */
    const struct tam_field *floats = a->type == TAM_TYPE_FLOAT ? a : b,
                           *other = floats == a ? b : a;

    return other->type == TAM_TYPE_FLOAT ||
           (other->type != TAM_TYPE_DECIMAL && other->width < floats->width);
}

static bool are_portable_literals(const struct tam_literal *a, const struct tam_literal *b,
                                  int digits)
{
    if (a->kind <= TAM_LITERAL_BOOL || b->kind <= TAM_LITERAL_BOOL)
        return true;
    if (a->kind == TAM_LITERAL_BARE && b->kind == TAM_LITERAL_BARE)
        return !digits || (survives(a->number, digits) && survives(b->number, digits));
    return tam_literal_is_bytes(a) && a->kind == b->kind;
}

static bool is_quoted_name(const struct operand *x)
{
    return x->type && x->expr->path.length == 1 && x->expr->path.names->exact;
}

static bool is_portable_pair(const struct operand *x, const struct operand *y, int digits)
{
    if (!x->type && !y->type)
        return are_portable_literals(&x->literal, &y->literal, digits);
    if (!x->type || !y->type)
        return is_portable_against(x->type ? x->type : y->type, x->type ? &y->literal : &x->literal,
                                   digits);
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

        if (tam_next_namesake(parent, name, tam_next_namesake(parent, name, NULL)))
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
            *digits = FLOAT_DIGITS;
        else if (!*digits && may_be_double(&x.literal))
            *digits = DOUBLE_DIGITS;
    }
    return 0;
}

/* A test compares its first operand with each of the others. */
static int check_test(struct checker *c, struct visit visit)
{
    const tamis_expr *test = visit.expr;
    struct operand first, other;
    int digits;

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
