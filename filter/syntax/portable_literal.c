#include "filter/syntax/portable_literal.h"

#include <math.h>

#include "filter/value/floats.h"
#include "filter/value/key.h"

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

bool tam_literal_may_be_double(const struct tam_literal *literal)
{
    return literal->kind == TAM_LITERAL_BARE &&
           (literal->has_point || literal->has_exponent || !fits_64_bits(literal->number));
}

/* To meet a decimal, such a double is multiplied by 10^15 or more and rounded to an integer. That
 * gives back 19.99, but not 33078.94. */
static bool survives_scaling(struct tam_number number, int32_t column_scale)
{
    const int32_t scale = TAM_MAX(column_scale, TAM_DOUBLE_PRECISION);
    double factor = 1;

    number.negative = false;
    if (scale > 22 || !survives(number, TAM_DOUBLE_PRECISION) ||
        !tam_number_fits_scale(number, scale))
        return false;
    for (int32_t i = 0; i < scale; i++)
        factor *= 10;

    const int64_t nearest = tam_place_number(number, 8, true).ordinal;
    const double scaled = tam_float_of_ordinal(nearest, 8) * factor;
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
                            : survives(x->number, TAM_DOUBLE_PRECISION));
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
    return (!x->has_exponent || type->precision <= TAM_DOUBLE_PRECISION) &&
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

static bool is_portable_against_times(const struct tam_field *type, struct tam_literal x)
{
    if (x.kind == TAM_LITERAL_STRING) {
        if (!has_usual_form((const char *)x.bytes.data, type->type, tam_field_is_zoned(type)) ||
            tam_cast_to_temporal(&x, type->type, NULL))
            return false;
    } else if (x.is_zoned != tam_field_is_zoned(type)) {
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
           (!tam_literal_may_be_double(given) ||
            result.point + type->parameters[1] <= TAM_DOUBLE_PRECISION);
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
               survives(given->number,
                        type->width == 8 ? TAM_DOUBLE_PRECISION : TAM_FLOAT_PRECISION);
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

/* Comparisons. */

bool tam_literal_is_portable(const struct tam_field *type, const struct tam_literal *x, int digits)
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

bool tam_literals_are_portable(const struct tam_literal *a, const struct tam_literal *b, int digits)
{
    if (a->kind <= TAM_LITERAL_BOOL || b->kind <= TAM_LITERAL_BOOL)
        return true;
    if (a->kind == TAM_LITERAL_BARE && b->kind == TAM_LITERAL_BARE)
        return !digits || (survives(a->number, digits) && survives(b->number, digits));
    return tam_literal_is_bytes(a) && a->kind == b->kind;
}
