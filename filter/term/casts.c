/* CAST of anything but a literal. A value that the new type cannot hold becomes NULL, as with
 * TRY_CAST. Where engines round differently, the cast is refused. */

#include "filter/term/constant.h"
#include "filter/term/exact.h"
#include "filter/term/functions.h"
#include "filter/term/real.h"
#include "filter/term/strip.h"
#include "filter/term/time_zone.h"

/* Returns false for text that is not a value of the type. */
static bool parse_row(struct tam_arena *arena, const struct tam_term *term, struct tam_bytes text,
                      struct tam_literal *out, int *status)
{
    *out = (struct tam_literal){TAM_LITERAL_STRING,
                                .bytes = {tam_arena_copy(arena, text.data, text.size), text.size}};

    const int result = out->bytes.data ? tam_cast(arena, out, term->detail, NULL) : ENOMEM;

    if (result == ENOMEM)
        *status = result;
    return !result;
}

static struct tam_wide integer_of(const struct tam_term *term, const struct tam_literal *literal)
{
    if (literal->kind == TAM_LITERAL_BOOL)
        return tam_wide_of(literal->truth);
    if (literal->kind == TAM_LITERAL_INSTANT)
        return tam_wide_of(tam_nanoseconds(literal->time) / TAM_DAY);
    return tam_number_floor(literal->number, term->scale);
}

static int parse_strings(struct tam_strip *strip, const struct tam_term *term,
                         struct tam_strip_values *x, struct tam_strip_values *out)
{
    double *reals = tam_strip_array(strip, sizeof *reals);
    struct tam_wide *integers = tam_strip_array(strip, sizeof *integers);
    struct tam_arena arena = {0};
    int status = reals && integers ? 0 : ENOMEM;

    for (size_t i = tam_next_live(strip, 0); !status && i < strip->n;
         i = tam_next_live(strip, i + 1)) {
        struct tam_literal literal;

        if (!parse_row(&arena, term, tam_text_at(x, i), &literal, &status))
            tam_clear_bit(strip->live, i);
        else if (tam_term_is_float(term))
            reals[i] = literal.real;
        else
            integers[i] = integer_of(term, &literal);
    }
    tam_arena_free(&arena);
    out->reals = reals;
    return status || tam_term_is_float(term) ? status : tam_strip_narrow(strip, integers, out);
}

static int print_integers(struct tam_strip *strip, const struct tam_term *term,
                          struct tam_strip_values *x, struct tam_strip_values *out)
{
    tamis_string *texts = tam_strip_array(strip, sizeof *texts);

    (void)term;
    for (size_t i = tam_next_live(strip, 0); texts && i < strip->n;
         i = tam_next_live(strip, i + 1)) {
        const struct tam_wide value = tam_exact_at(x, i);
        struct tam_wide rest = tam_wide_magnitude(value);
        char *room = tam_strip_alloc(strip, TAM_INTEGER_DIGITS),
             *start = room ? room + TAM_INTEGER_DIGITS : NULL;

        if (!room)
            return ENOMEM;
        do
            *--start = (char)('0' + tam_limbs_divide(
                                        rest.words,
                                        tam_limbs_used(rest.words, TAM_COUNT(rest.words)), 10));
        while (!tam_wide_is_zero(rest));
        if (tam_wide_is_negative(value))
            *--start = '-';
        texts[i] = (tamis_string){start, (size_t)(room + TAM_INTEGER_DIGITS - start)};
    }
    return texts ? tam_strip_pack(strip, texts, out) : ENOMEM;
}

/* The term's type and scale for a SQL type, and the integers that it holds; TAM_TERM_NULL for none.
 */
static struct tam_term model_of(const struct tam_sql_type *type, struct tam_wide_range *range)
{
    const int64_t precision = type->parameters[0], scale = type->parameters[1];

    *range = (struct tam_wide_range){0};
    switch (type->type) {
    case TAM_TYPE_INT:
    case TAM_TYPE_UINT:
        tam_set_bit(range->end.words, 8 * type->width - (type->type == TAM_TYPE_INT));
        range->start = type->type == TAM_TYPE_INT ? tam_wide_negate(range->end) : range->start;
        return (struct tam_term){.type = TAM_TERM_INTEGER, .bound = tam_wide_size(range->end)};
    case TAM_TYPE_DECIMAL:
        if (precision < 1 || precision > TAM_MOST_DIGITS || scale < 0 || scale > precision)
            return tam_null_term;
        range->end = tam_wide_power_of_ten(precision);
        range->start = tam_wide_subtract(tam_wide_of(1), range->end);
        return (struct tam_term){
            .type = TAM_TERM_DECIMAL, .scale = (int32_t)scale, .bound = tam_wide_size(range->end)};
    case TAM_TYPE_FLOAT:
        return (struct tam_term){.type = type->width == 4 ? TAM_TERM_FLOAT32 : TAM_TERM_FLOAT64};
    case TAM_TYPE_DATE:
        return (struct tam_term){.type = TAM_TERM_DATE, .bound = 0x1p50};
    default:
        return tam_null_term;
    }
}

static const struct tam_term *of_string(struct tam_maker *m, const struct tam_term *x,
                                        const struct tam_sql_type *type)
{
    static const struct tam_primitive primitive = {"parse", .run = parse_strings};
    struct tam_term model = model_of(type, &(struct tam_wide_range){0});
    struct tam_literal literal = {TAM_LITERAL_STRING, .bytes = x->bytes};

    /* Like a literal, a constant must be valid. */
    if (tam_term_is_constant(x))
        return tam_maker_check(m, tam_cast(m->arena, &literal, type, m->error))
                   ? tam_function_cast(m, tam_term_of_literal(m, literal), type)
                   : &tam_null_term;
    if (model.type == TAM_TERM_NULL)
        return NULL;
    model.primitive = &primitive;
    model.detail = tam_maker_copy(m, type, sizeof *type);
    return tam_term_unary(m, model, x);
}

static const struct tam_term *of_number(struct tam_maker *m, const struct tam_term *x,
                                        const struct tam_sql_type *type)
{
    static const struct tam_primitive printing = {"print", .run = print_integers};
    struct tam_wide_range range;
    const struct tam_term model = model_of(type, &range);

    if (type->type == TAM_TYPE_STRING && x->type == TAM_TERM_INTEGER)
        return tam_term_unary(m, (struct tam_term){&printing, .type = TAM_TERM_STRING}, x);
    if (!tam_term_is_number(&model))
        return NULL;
    if (tam_term_is_float(&model))
        return tam_real_of(m, x, model.type);
    if (tam_term_is_float(x) || (model.type == TAM_TERM_INTEGER && x->scale))
        return tam_maker_fail(m, ENOTSUP, "a CAST of %s to %s, which engines round differently",
                              tam_term_type_name(x).text, type->name);
    x = x->scale > model.scale ? tam_exact_round(m, x, model.scale)
                               : tam_exact_rescale(m, x, model.scale);
    return tam_term_as(m, tam_exact_within(m, x, range), model.type, model.scale);
}

static const struct tam_term *of_moment(struct tam_maker *m, const struct tam_term *x,
                                        const struct tam_sql_type *type)
{
    if (type->type == TAM_TYPE_TIMESTAMP)
        return (type->is_zoned ? tam_instant : tam_wall_time)(m, &m->zone, x);
    if (type->type == TAM_TYPE_TIME)
        return type->is_zoned ? NULL : tam_time_of_moment(m, x);
    return type->type == TAM_TYPE_DATE ? tam_date_of_moment(m, x) : NULL;
}

static const struct tam_term *cast(struct tam_maker *m, const struct tam_term *x,
                                   const struct tam_sql_type *type)
{
    static const enum tam_type kept[] = {
        [TAM_TERM_BOOL] = TAM_TYPE_BOOL,         [TAM_TERM_TIME] = TAM_TYPE_TIME,
        [TAM_TERM_DURATION] = TAM_TYPE_DURATION, [TAM_TERM_STRING] = TAM_TYPE_STRING,
        [TAM_TERM_BINARY] = TAM_TYPE_BINARY,     [TAM_TERM_STORED] = TAM_TYPE_NULL};

    if (!type->name || (type->n_parameters && type->type != TAM_TYPE_DECIMAL) ||
        !strcmp(type->name, "UUID"))
        return NULL;
    if (kept[x->type] == type->type)
        return x;
    if (x->type == TAM_TERM_STRING)
        return of_string(m, x, type);
    if (tam_term_is_moment(x))
        return of_moment(m, x, type);
    return tam_term_is_number(x) || x->type == TAM_TERM_BOOL ? of_number(m, x, type) : NULL;
}

const struct tam_term *tam_function_cast(struct tam_maker *m, const struct tam_term *x,
                                         const struct tam_sql_type *type)
{
    const struct tam_term *result =
        m->status || x->type == TAM_TERM_NULL ? &tam_null_term : cast(m, x, type);

    return result ? result
                  : tam_maker_fail(m, ENOTSUP, "this CAST of %s to %s", tam_term_type_name(x).text,
                                   type->name ? type->name : "an unknown type");
}
