#include "filter/syntax/call.h"

#include "filter/syntax/portable_literal.h"

static tamis_expr *plain_call(tamis_builder *b, const char *name, const tamis_expr *const *x,
                              size_t n)
{
    return tam_expr_with(b, (tamis_expr){.kind = TAM_EXPR_CALL, .what = name}, x, n);
}

static tamis_expr *choice(tamis_builder *b, const tamis_expr *const *x, size_t n)
{
    return tam_expr_with(b, (tamis_expr){.kind = TAM_EXPR_CHOICE}, x, n);
}

static tamis_expr *make_case(tamis_builder *b, const tamis_expr *const *x, size_t n)
{
    const tamis_expr **all = tam_builder_alloc(b, n | 1, sizeof(void *));

    for (size_t i = 0; all && x && i < (n | 1); i++)
        all[i] = i < n ? x[i] : tamis_expr_null(b);
    return choice(b, all, n | 1);
}

static tamis_expr *make_coalesce(tamis_builder *b, const tamis_expr *const *x, size_t n)
{
    const tamis_expr **all = tam_builder_alloc(b, 2 * n + 1, sizeof(void *));

    for (size_t i = 0; all && i < n; i++) {
        all[2 * i] = tam_expr_unary(b, TAMIS_OP_NOT, tam_expr_unary(b, TAMIS_OP_IS_NULL, x[i]));
        all[2 * i + 1] = x[i];
    }
    /* The last value needs no test, which would double the work at each level of nesting. */
    if (all && n > 1)
        all[2 * n - 2] = x[n - 1];
    return make_case(b, all, n > 1 ? 2 * n - 1 : 2);
}

static tamis_expr *make_nullif(tamis_builder *b, const tamis_expr *const *x, size_t n)
{
    return choice(
        b, (const tamis_expr *[]){tam_expr_op(b, TAMIS_OP_EQ, x, n), tamis_expr_null(b), x[0]}, 3);
}

static tamis_expr *make_ilike(tamis_builder *b, const tamis_expr *const *x, size_t n)
{
    const tamis_expr *lowered[3];

    for (size_t i = 0; i < n; i++)
        lowered[i] = plain_call(b, "lower", x + i, 1);
    return tam_expr_op(b, TAMIS_OP_LIKE, lowered, n);
}

tamis_expr *tam_expr_in_list(tamis_builder *b, const tamis_expr *value, const tamis_expr *list)
{
    const tamis_expr **all = tam_builder_alloc(b, list->n_operands + 1, sizeof(void *));

    for (size_t i = 0; all && i <= list->n_operands; i++)
        all[i] = i ? list->operands[i - 1] : value;

    tamis_expr *in = tam_expr_op(b, TAMIS_OP_IN, all, list->n_operands + 1);

    if (in)
        in->is_from_list = true;
    return in;
}

tamis_expr *tam_expr_call(tamis_builder *b, const char *name, const tamis_expr *const *x, size_t n)
{
    static const struct {
        const char *names;
        size_t least, most;
        tamis_expr *(*make)(tamis_builder *, const tamis_expr *const *, size_t);
    } spellings[] = {
        {"case", 2, SIZE_MAX, make_case},
        {"if iff", 3, 3, make_case},
        {"coalesce", 1, SIZE_MAX, make_coalesce},
        {"ifnull nvl", 2, 2, make_coalesce},
        {"nullif", 2, 2, make_nullif},
        {"ilike", 2, 3, make_ilike},
    };

    for (size_t i = 0; x && i < TAM_COUNT(spellings); i++)
        if (tam_is_any_word(name, strlen(name), spellings[i].names))
            return n < spellings[i].least || n > spellings[i].most
                       ? TAM_REFUSE(b, ENOTSUP,
                                    "not supported in a filter: %s() with %zu argument%s", name, n,
                                    n == 1 ? "" : "s")
                       : spellings[i].make(b, x, n);
    return plain_call(b, name, x, n);
}

static tamis_expr *cast_literal(tamis_builder *b, const tamis_expr *operand,
                                const struct tam_sql_type *type)
{
    struct tam_literal literal = operand->literal;
    tamis_error why;
    const int status = tam_cast(&b->arena, &literal, type, &why);

    if (!status) {
        literal.is_zoned = type->is_zoned;
        literal.is_disputed = !tam_cast_is_portable(&operand->literal, type, &literal);
        return tam_expr_literal(b, literal);
    }
    if (status != ENOTSUP)
        return TAM_REFUSE(b, status, "%s", why.message);

    const char *what = tam_arena_copy(&b->arena, why.message, strlen(why.message));

    return what ? tam_expr_opaque(b, what, &operand, 1) : TAM_REFUSE(b, ENOMEM, "out of memory");
}

static bool depends_on_zone(const struct tam_literal *literal, const struct tam_sql_type *type)
{
    return literal->kind == TAM_LITERAL_INSTANT && !type->is_zoned && !type->n_parameters &&
           (literal->is_zoned || literal->time.clock == TAM_CLOCK_UTC);
}

tamis_expr *tam_expr_cast(tamis_builder *b, const tamis_expr *operand,
                          const struct tam_sql_type *type)
{
    if (operand && operand->kind == TAM_EXPR_LITERAL && !depends_on_zone(&operand->literal, type))
        return cast_literal(b, operand, type);

    struct tam_sql_type *copy = tam_builder_alloc(b, 1, sizeof *copy);

    if (copy)
        *copy = *type;
    return tam_expr_with(b, (tamis_expr){.kind = TAM_EXPR_CALL, .what = "cast", .type = copy},
                         &operand, 1);
}

tamis_expr *tamis_expr_call(tamis_builder *builder, const char *name, tamis_expr *const *arguments,
                            size_t n_arguments)
{
    const tamis_expr *copy = name ? tamis_expr_string(builder, name, strlen(name)) : NULL;

    if (!copy)
        return builder ? TAM_REFUSE(builder, EINVAL, "the name of a function is NULL") : NULL;
    return tam_expr_call(builder, (const char *)copy->literal.bytes.data,
                         (const tamis_expr *const *)arguments, n_arguments);
}

tamis_expr *tamis_expr_cast(tamis_builder *builder, tamis_expr *operand, const char *type)
{
    struct tam_lexer lexer = tam_lexer_begin(type ? type : "");
    struct tam_sql_type parsed;

    if (!builder || builder->status)
        return NULL;
    if (!tam_take_sql_type(&lexer, &parsed) || lexer.token != TAM_TOKEN_END)
        return TAM_REFUSE(builder, EINVAL, "a cast needs a type, such as INT or DECIMAL(9, 2)");
    return tam_expr_cast(builder, operand, &parsed);
}
