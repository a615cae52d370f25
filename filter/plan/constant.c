#include "filter/plan/constant.h"

#include <math.h>

#include "filter/syntax/cast.h"
#include "filter/value/floats.h"
#include "filter/value/key.h"

static bool is_numeric(const struct tam_literal *literal)
{
    return tam_literal_is_number(literal) || literal->kind == TAM_LITERAL_FLOAT;
}

bool tam_literal_is_nan(const struct tam_literal *literal)
{
    return literal->kind == TAM_LITERAL_FLOAT && isnan(literal->real);
}

bool tam_literal_is_comparable(const struct tam_field *type, const struct tam_literal *literal)
{
    if (type->type == TAM_TYPE_BOOL)
        return literal->kind == TAM_LITERAL_BOOL;
    if (tam_type_is_bytes(type->type))
        return tam_literal_is_bytes(literal);
    if (tam_temporal_kind(type->type))
        return literal->kind == tam_temporal_kind(type->type) ||
               literal->kind == TAM_LITERAL_STRING;
    return tam_type_has_order(type->type) && is_numeric(literal);
}

/* Reads 8-4-4-4-12 hexadecimal digits. */
static bool parse_uuid(struct tam_bytes text, uint8_t out[16])
{
    size_t at = 0;

    if (text.size != 36)
        return false;
    for (size_t i = 0; i < 16; i++, at += 2) {
        if ((i == 4 || i == 6 || i == 8 || i == 10) && text.data[at++] != '-')
            return false;

        const int high = tam_hex_value(text.data[at]), low = tam_hex_value(text.data[at + 1]);

        if (high < 0 || low < 0)
            return false;
        out[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

static int string_interval(struct tam_arena *arena, const struct tam_field *type,
                           struct tam_literal literal, struct tam_interval *out, tamis_error *error)
{
    struct tam_bytes bytes = literal.bytes;
    uint8_t uuid[16];

    if (type->layout == TAM_LAYOUT_FIXED && type->width == sizeof uuid &&
        literal.kind == TAM_LITERAL_STRING && parse_uuid(bytes, uuid))
        bytes = (struct tam_bytes){uuid, sizeof uuid};
    return tam_string_interval(arena, bytes, out, error);
}

static struct tam_float_place place_among_floats(const struct tam_literal *literal, size_t width)
{
    return literal->kind == TAM_LITERAL_FLOAT
               ? tam_place_double(literal->real, width)
               : tam_place_number(literal->number, width, literal->kind == TAM_LITERAL_BARE);
}

static struct tam_wide floor_of_number(const struct tam_literal *literal, int32_t scale,
                                       bool *exact)
{
    char room[TAM_DOUBLE_DIGITS];
    struct tam_number number;

    if (literal->kind != TAM_LITERAL_FLOAT)
        number = literal->number;
    else if (isfinite(literal->real))
        number = tam_number_of_double(literal->real, room);
    else
        number = (struct tam_number){"1", 1, INT64_MAX / 2, literal->real < 0};
    *exact = tam_number_fits_scale(number, scale);
    return tam_number_floor(number, scale);
}

/* The greatest ordinal whose value would not be above the literal. */
static struct tam_wide floor_of(const struct tam_field *type, const struct tam_literal *literal,
                                bool *exact)
{
    *exact = true;
    if (type->type == TAM_TYPE_BOOL)
        return tam_wide_of(literal->truth);
    if (tam_temporal_kind(type->type))
        return tam_wide_of(tam_time_ticks(literal->time, tam_tick_nanoseconds(type), exact));
    if (type->type != TAM_TYPE_FLOAT)
        return floor_of_number(literal, type->scale, exact);

    const struct tam_float_place place = place_among_floats(literal, type->width);

    *exact = place.exact;
    return tam_wide_of(place.ordinal);
}

static int check_no_months(const struct tam_literal *literal, tamis_error *error)
{
    if (literal->kind == TAM_LITERAL_DURATION && literal->time.months)
        return TAM_FAIL(
            error, ENOTSUP,
            "not supported in a filter: comparing months or years, whose length varies");
    return 0;
}

int tam_literal_interval(struct tam_arena *arena, const struct tam_field *type,
                         struct tam_literal literal, struct tam_interval *out, tamis_error *error)
{
    bool exact;

    if (tam_type_is_bytes(type->type))
        return string_interval(arena, type, literal, out, error);
    /* A string may have a time of day, even against a date. */
    if (literal.kind == TAM_LITERAL_STRING)
        TAM_TRY(tam_cast_to_temporal(
            &literal, type->type == TAM_TYPE_DATE ? TAM_TYPE_TIMESTAMP : type->type, error));
    TAM_TRY(check_no_months(&literal, error));
    TAM_TRY(tam_ordinal_interval(arena, type, floor_of(type, &literal, &exact), out, error));
    if (!exact)
        out->start = out->end;
    return 0;
}

static int compare_floats(const struct tam_literal *a, const struct tam_literal *b)
{
    /* A plain number is rounded to the type of a float, as it is to that of a column. */
    const bool is_narrow = (a->is_float32 && b->kind == TAM_LITERAL_BARE) ||
                           (b->is_float32 && a->kind == TAM_LITERAL_BARE);
    const size_t width = is_narrow ? 4 : 8;
    const struct tam_float_place x = place_among_floats(a, width), y = place_among_floats(b, width);

    return x.ordinal != y.ordinal ? (x.ordinal > y.ordinal) - (x.ordinal < y.ordinal)
                                  : y.exact - x.exact;
}

static int compare_times(struct tam_time a, struct tam_time b)
{
    const tam_int128 x = tam_nanoseconds(a), y = tam_nanoseconds(b);

    return x != y ? (x > y) - (x < y) : a.has_extra_digits - b.has_extra_digits;
}

/* Reads a string that stands against a time as one. */
static int read_like(struct tam_literal *literal, const struct tam_literal *other,
                     tamis_error *error)
{
    if (literal->kind != TAM_LITERAL_STRING || other->kind < TAM_LITERAL_INSTANT)
        return 0;
    return tam_cast_to_temporal(literal,
                                other->kind == TAM_LITERAL_INSTANT ? TAM_TYPE_TIMESTAMP
                                : other->kind == TAM_LITERAL_TIME  ? TAM_TYPE_TIME
                                                                   : TAM_TYPE_DURATION,
                                error);
}

int tam_literal_relation(struct tam_literal a, struct tam_literal b, tamis_float_order order,
                         unsigned *relation, tamis_error *error)
{
    int sign;

    TAM_TRY(read_like(&a, &b, error));
    TAM_TRY(read_like(&b, &a, error));
    TAM_TRY(check_no_months(&a, error));
    TAM_TRY(check_no_months(&b, error));
    if (tam_literal_is_number(&a) && tam_literal_is_number(&b))
        sign = tam_number_compare(a.number, b.number);
    else if (is_numeric(&a) && is_numeric(&b))
        sign = compare_floats(&a, &b);
    else if (tam_literal_is_bytes(&a) && tam_literal_is_bytes(&b))
        sign = tam_bytes_compare(a.bytes, b.bytes);
    else if (a.kind == b.kind)
        sign = a.kind == TAM_LITERAL_BOOL ? a.truth - b.truth : compare_times(a.time, b.time);
    else
        return TAM_FAIL(error, EINVAL, "type mismatch: cannot compare %s with %s",
                        tam_literal_type_name(&a), tam_literal_type_name(&b));

    if (!sign && a.kind >= TAM_LITERAL_INSTANT && a.time.has_extra_digits)
        return TAM_FAIL(error, ENOTSUP,
                        "not supported in a filter: comparing two times within one nanosecond");

    const bool has_nan = tam_literal_is_nan(&a) || tam_literal_is_nan(&b);

    *relation = order == TAMIS_FLOAT_IEEE && has_nan ? TAM_UNORDERED : tam_relation_of(sign);
    return 0;
}
