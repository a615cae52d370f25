/* Creates expression nodes, both for the parser and for the public builder of <tamis/expr.h>. */
#include "filter/syntax/expr.h"

#include <stdlib.h>
#include <string.h>

int tamis_builder_new(tamis_builder **out, tamis_error *error)
{
    struct {
        tamis_builder builder;
        tamis_error error;
    } *both = calloc(1, sizeof *both);

    *out = NULL;
    if (!both)
        return tam_out_of_memory(error);
    both->builder.error = &both->error;
    *out = &both->builder;
    return 0;
}

void tamis_builder_free(tamis_builder *builder)
{
    if (builder)
        tam_arena_free(&builder->arena);
    free(builder);
}

int tamis_builder_recover(tamis_builder *builder)
{
    const int status = builder->status;

    builder->status = 0;
    return status;
}

void *tam_builder_alloc(tamis_builder *builder, size_t count, size_t size)
{
    if (!builder || builder->status)
        return NULL;

    void *memory = tam_arena_alloc(&builder->arena, count, size);

    if (!memory)
        builder->status = tam_out_of_memory(builder->error);
    return memory;
}

static tamis_expr *new_expr(tamis_builder *builder, tamis_expr content)
{
    tamis_expr *expr = tam_builder_alloc(builder, 1, sizeof *expr);

    if (expr) {
        *expr = content;
        builder->size += tam_expr_is_computed(expr) ? 1 + expr->n_operands : tam_expr_weight(expr);
    }
    return expr;
}

tamis_expr *tam_expr_path(tamis_builder *builder, struct tam_path path)
{
    return new_expr(builder, (tamis_expr){.kind = TAM_EXPR_COLUMN, .path = path});
}

tamis_expr *tam_expr_literal(tamis_builder *builder, struct tam_literal literal)
{
    return new_expr(builder, (tamis_expr){.kind = TAM_EXPR_LITERAL, .literal = literal});
}

static void count_calls(tamis_expr *expr)
{
    size_t n_calls = 1, n_below = expr->n_operands, bulk = 0;

    expr->has_choice = expr->kind == TAM_EXPR_CHOICE;
    for (size_t i = 0; i < expr->n_operands; i++) {
        const tamis_expr *operand = expr->operands[i];

        if (!tam_expr_is_computed(operand)) {
            bulk += tam_expr_weight(operand) - 1;
        } else if (expr->kind == TAM_EXPR_CALL || tam_choice_is_value(expr, i)) {
            n_calls += operand->n_calls;
            n_below += operand->n_below;
            bulk += operand->bulk;
            expr->has_choice |= operand->has_choice;
        }
    }
    expr->n_below = (uint32_t)TAM_MIN(n_below, INT32_MAX);
    expr->bulk = (uint32_t)TAM_MIN(bulk, INT32_MAX);
    expr->n_calls = (uint16_t)TAM_MIN(n_calls, TAM_MAX_CALLS + 1);
}

tamis_expr *tam_expr_with(tamis_builder *builder, tamis_expr content,
                          const tamis_expr *const *operands, size_t n)
{
    content.n_operands = n;
    if (!(content.operands = tam_builder_alloc(builder, n, sizeof(void *))))
        return NULL;
    for (size_t i = 0; i < n; i++)
        if (!operands || !(content.operands[i] = operands[i]))
            return TAM_REFUSE(builder, EINVAL, "operand %zu of an expression is NULL", i);
    builder->size += n;
    if (tam_expr_is_computed(&content))
        count_calls(&content);
    return new_expr(builder, content);
}

static bool takes(tamis_op op, size_t n)
{
    switch (op) {
    case TAMIS_OP_AND:
    case TAMIS_OP_OR:
        return true;
    case TAMIS_OP_BETWEEN:
        return n == 3;
    case TAMIS_OP_IN:
        return n >= 1;
    case TAMIS_OP_LIKE:
        return n == 2 || n == 3;
    default:
        return (unsigned)op < TAMIS_OP_NOT ? n == 2 : (unsigned)op < TAMIS_OP_AND && n == 1;
    }
}

tamis_expr *tam_expr_op(tamis_builder *builder, tamis_op op, const tamis_expr *const *operands,
                        size_t n_operands)
{
    if (!builder)
        return NULL;
    if (!takes(op, n_operands))
        return TAM_REFUSE(builder, EINVAL, "operator %d does not take %zu operands", (int)op,
                          n_operands);
    if (op == TAMIS_OP_IN && n_operands - 1 > TAM_MAX_IN_VALUES)
        return TAM_REFUSE(builder, EOVERFLOW, "an IN list has %zu values, and the limit is %d",
                          n_operands - 1, TAM_MAX_IN_VALUES);
    if (!n_operands)
        return tamis_expr_bool(builder, op == TAMIS_OP_AND);
    return tam_expr_with(builder, (tamis_expr){.kind = TAM_EXPR_OP, .op = op}, operands,
                         n_operands);
}

tamis_expr *tam_expr_opaque(tamis_builder *builder, const char *what,
                            const tamis_expr *const *operands, size_t n_operands)
{
    return tam_expr_with(builder, (tamis_expr){.kind = TAM_EXPR_OPAQUE, .what = what}, operands,
                         n_operands);
}

const char *tam_literal_type_name(const struct tam_literal *literal)
{
    static const char *const names[] = {
        [TAM_LITERAL_NULL] = "NULL",
        [TAM_LITERAL_BOOL] = "a boolean",
        [TAM_LITERAL_BARE] = "a number",
        [TAM_LITERAL_EXACT] = "a number",
        [TAM_LITERAL_FLOAT] = "a float",
        [TAM_LITERAL_STRING] = "a string",
        [TAM_LITERAL_BINARY] = "a binary string",
        [TAM_LITERAL_INSTANT] = "a date or timestamp",
        [TAM_LITERAL_TIME] = "a time of day",
        [TAM_LITERAL_DURATION] = "an interval",
    };

    return names[literal->kind];
}

static void *copy_of(tamis_builder *builder, const void *bytes, size_t size)
{
    if (builder && !bytes && size)
        return TAM_REFUSE(builder, EINVAL, "the bytes of a literal are NULL");

    void *copy = tam_builder_alloc(builder, TAM_MAX(size, size + 1), 1);

    return copy && size ? memcpy(copy, bytes, size) : copy;
}

tamis_expr *tamis_expr_column(tamis_builder *builder, const char *const *names, size_t n_names)
{
    const struct tam_path path = {tam_builder_alloc(builder, n_names, sizeof *path.names), n_names};

    if (!path.names)
        return NULL;
    if (!names || !n_names)
        return TAM_REFUSE(builder, EINVAL, "a column needs a name");
    for (size_t i = 0; i < n_names; i++) {
        if (!names[i])
            return TAM_REFUSE(builder, EINVAL, "name %zu of a column is NULL", i);
        path.names[i] = (struct tam_name){copy_of(builder, names[i], strlen(names[i])), true};
    }
    return tam_expr_path(builder, path);
}

tamis_expr *tamis_expr_null(tamis_builder *builder)
{
    return tam_expr_literal(builder, (struct tam_literal){.kind = TAM_LITERAL_NULL});
}

tamis_expr *tamis_expr_bool(tamis_builder *builder, bool value)
{
    return tam_expr_literal(builder, (struct tam_literal){TAM_LITERAL_BOOL, .truth = value});
}

static tamis_expr *exact_number(tamis_builder *builder, const void *bytes, size_t width,
                                bool is_signed, bool is_decimal, int32_t scale)
{
    char room[TAM_INTEGER_DIGITS];
    struct tam_number number = tam_number_of_integer(bytes, width, is_signed, scale, room);

    number.digits = copy_of(builder, number.digits, number.n_digits);
    return tam_expr_literal(
        builder,
        (struct tam_literal){TAM_LITERAL_EXACT, .is_decimal = is_decimal, .number = number});
}

tamis_expr *tamis_expr_int(tamis_builder *builder, int64_t value)
{
    return exact_number(builder, &value, sizeof value, true, false, 0);
}

tamis_expr *tamis_expr_uint(tamis_builder *builder, uint64_t value)
{
    return exact_number(builder, &value, sizeof value, false, false, 0);
}

tamis_expr *tamis_expr_decimal(tamis_builder *builder, const void *unscaled, size_t size,
                               int32_t scale)
{
    if (!unscaled || size < 4 || size > 32 || (size & (size - 1)))
        return builder ? TAM_REFUSE(builder, EINVAL, "a decimal needs 4, 8, 16 or 32 bytes") : NULL;
    return exact_number(builder, unscaled, size, true, true, scale);
}

tamis_expr *tamis_expr_double(tamis_builder *builder, double value)
{
    return tam_expr_literal(builder, (struct tam_literal){TAM_LITERAL_FLOAT, .real = value});
}

tamis_expr *tamis_expr_string(tamis_builder *builder, const void *bytes, size_t size)
{
    const struct tam_bytes copy = {copy_of(builder, bytes, size), size};

    return tam_expr_literal(builder, (struct tam_literal){TAM_LITERAL_STRING, .bytes = copy});
}

static tamis_expr *temporal(tamis_builder *builder, enum tam_literal_kind kind, int64_t ticks,
                            tamis_time_unit unit)
{
    if ((unsigned)unit > TAMIS_UNIT_NANOSECONDS)
        return builder ? TAM_REFUSE(builder, EINVAL, "%d is not a unit of time", (int)unit) : NULL;

    const struct tam_time time = tam_time_of((tam_int128)ticks * tam_unit_nanoseconds(unit), false);

    return tam_expr_literal(builder, (struct tam_literal){kind, .time = time});
}

tamis_expr *tamis_expr_date(tamis_builder *builder, int32_t days)
{
    struct tam_time time = tam_time_of((tam_int128)days * TAM_DAY, false);

    time.clock = TAM_CLOCK_DATE;
    return tam_expr_literal(builder, (struct tam_literal){TAM_LITERAL_INSTANT, .time = time});
}

tamis_expr *tamis_expr_timestamp(tamis_builder *builder, int64_t ticks, tamis_time_unit unit)
{
    return temporal(builder, TAM_LITERAL_INSTANT, ticks, unit);
}

tamis_expr *tamis_expr_time(tamis_builder *builder, int64_t ticks, tamis_time_unit unit)
{
    return temporal(builder, TAM_LITERAL_TIME, ticks, unit);
}

tamis_expr *tamis_expr_duration(tamis_builder *builder, int64_t ticks, tamis_time_unit unit)
{
    return temporal(builder, TAM_LITERAL_DURATION, ticks, unit);
}

tamis_expr *tamis_expr_interval(tamis_builder *builder, int32_t months, int32_t days,
                                int64_t nanoseconds)
{
    struct tam_time time = tam_time_of((tam_int128)days * TAM_DAY + nanoseconds, false);

    time.months = months;
    time.days = days;
    return tam_expr_literal(builder, (struct tam_literal){TAM_LITERAL_DURATION, .time = time});
}

tamis_expr *tamis_expr_op(tamis_builder *builder, tamis_op op, tamis_expr *const *operands,
                          size_t n_operands)
{
    return tam_expr_op(builder, op, (const tamis_expr *const *)operands, n_operands);
}

tamis_expr *tamis_expr_unary(tamis_builder *builder, tamis_op op, tamis_expr *operand)
{
    return tam_expr_unary(builder, op, operand);
}

tamis_expr *tamis_expr_binary(tamis_builder *builder, tamis_op op, tamis_expr *left,
                              tamis_expr *right)
{
    return tam_expr_binary(builder, op, left, right);
}
