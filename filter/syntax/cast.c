#include "filter/syntax/cast.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "filter/value/characters.h"
#include "filter/value/floats.h"

static const struct {
    char name[14];
    uint8_t type, width;
} sql_types[] = {
    {"BOOLEAN", TAM_TYPE_BOOL, 0},
    {"BOOL", TAM_TYPE_BOOL, 0},
    {"TINYINT", TAM_TYPE_INT, 1},
    {"BYTE", TAM_TYPE_INT, 1},
    {"SMALLINT", TAM_TYPE_INT, 2},
    {"SHORT", TAM_TYPE_INT, 2},
    {"INT2", TAM_TYPE_INT, 2},
    {"INT", TAM_TYPE_INT, 4},
    {"INTEGER", TAM_TYPE_INT, 4},
    {"INT4", TAM_TYPE_INT, 4},
    {"BIGINT", TAM_TYPE_INT, 8},
    {"LONG", TAM_TYPE_INT, 8},
    {"INT8", TAM_TYPE_INT, 8},
    {"HUGEINT", TAM_TYPE_INT, 16},
    {"UTINYINT", TAM_TYPE_UINT, 1},
    {"USMALLINT", TAM_TYPE_UINT, 2},
    {"UINTEGER", TAM_TYPE_UINT, 4},
    {"UBIGINT", TAM_TYPE_UINT, 8},
    {"FLOAT", TAM_TYPE_FLOAT, 4},
    {"REAL", TAM_TYPE_FLOAT, 4},
    {"FLOAT4", TAM_TYPE_FLOAT, 4},
    {"DOUBLE", TAM_TYPE_FLOAT, 8},
    {"FLOAT8", TAM_TYPE_FLOAT, 8},
    {"DECIMAL", TAM_TYPE_DECIMAL, 0},
    {"NUMERIC", TAM_TYPE_DECIMAL, 0},
    {"DEC", TAM_TYPE_DECIMAL, 0},
    {"DATE", TAM_TYPE_DATE, 0},
    {"TIME", TAM_TYPE_TIME, 0},
    {"TIMESTAMP", TAM_TYPE_TIMESTAMP, 0},
    {"TIMESTAMPTZ", TAM_TYPE_TIMESTAMP, 0},
    {"TIMESTAMP_NTZ", TAM_TYPE_TIMESTAMP, 0},
    {"TIMESTAMP_LTZ", TAM_TYPE_TIMESTAMP, 0},
    {"TIMESTAMP_NS", TAM_TYPE_TIMESTAMP, 0},
    {"DATETIME", TAM_TYPE_TIMESTAMP, 0},
    {"INTERVAL", TAM_TYPE_DURATION, 0},
    {"VARCHAR", TAM_TYPE_STRING, 0},
    {"STRING", TAM_TYPE_STRING, 0},
    {"TEXT", TAM_TYPE_STRING, 0},
    {"UUID", TAM_TYPE_STRING, 0},
    {"BINARY", TAM_TYPE_BINARY, 0},
    {"VARBINARY", TAM_TYPE_BINARY, 0},
    {"BLOB", TAM_TYPE_BINARY, 0},
    {"BYTEA", TAM_TYPE_BINARY, 0},
};

static bool take_parameters(struct tam_lexer *lexer, struct tam_sql_type *type)
{
    if (!tam_lexer_take(lexer, "("))
        return true;
    do {
        const int sign = tam_lexer_take(lexer, "-") ? -1 : 1;

        if (type->n_parameters == TAM_COUNT(type->parameters) || lexer->token != TAM_TOKEN_NUMBER ||
            lexer->length > 9 || strspn(lexer->text, "0123456789") != lexer->length)
            return false;
        type->parameters[type->n_parameters++] = sign * strtol(lexer->text, NULL, 10);
        tam_lexer_next(lexer);
    } while (tam_lexer_take(lexer, ","));
    return tam_lexer_take(lexer, ")");
}

bool tam_take_sql_type(struct tam_lexer *lexer, struct tam_sql_type *out)
{
    struct tam_lexer ahead = *lexer;

    *out = (struct tam_sql_type){0};
    if (lexer->token != TAM_TOKEN_WORD)
        return false;
    for (size_t i = 0; i < TAM_COUNT(sql_types) && !out->name; i++)
        if (tam_lexer_at(lexer, sql_types[i].name))
            *out = (struct tam_sql_type){
                .name = sql_types[i].name, .type = sql_types[i].type, .width = sql_types[i].width};
    if (!tam_lexer_take_pair(&ahead, "DOUBLE", "PRECISION") &&
        !tam_lexer_take_pair(&ahead, "CHARACTER", "VARYING"))
        tam_lexer_next(&ahead);
    if (!take_parameters(&ahead, out))
        return false;
    out->is_zoned =
        tam_lexer_at_any(lexer, "TIMESTAMPTZ TIMESTAMP_LTZ") || tam_lexer_at(&ahead, "WITH");
    if ((tam_lexer_take(&ahead, "WITH") || tam_lexer_take(&ahead, "WITHOUT")) &&
        !tam_lexer_take_pair(&ahead, "TIME", "ZONE"))
        return false;
    *lexer = ahead;
    return true;
}

/* Reads NaN, Infinity or inf, in any case. */
static bool parse_special_float(const char *word, size_t size, double *out)
{
    const bool is_nan = tam_equal_ignoring_case(word, size, "nan");

    *out = is_nan ? NAN : INFINITY;
    return is_nan || tam_equal_ignoring_case(word, size, "infinity") ||
           tam_equal_ignoring_case(word, size, "inf");
}

static int unsupported(const struct tam_literal *literal, const struct tam_sql_type *type,
                       tamis_error *error)
{
    return TAM_FAIL(error, ENOTSUP, "this CAST of %s to %s", tam_literal_type_name(literal),
                    type->name ? type->name : "an unknown type");
}

static int out_of_range(const struct tam_sql_type *type, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "the value is out of the range of its %s type", type->name);
}

int tam_cast_to_bare_number(struct tam_arena *arena, struct tam_literal *literal,
                            tamis_error *error)
{
    const char *text = (const char *)literal->bytes.data, *end = text + literal->bytes.size;
    double special;

    while (tam_is_space(*text))
        text++;
    while (end > text && tam_is_space(end[-1]))
        end--;

    const bool negative = *text == '-';

    text += negative || *text == '+';

    const size_t length = (size_t)(end - text);

    if (parse_special_float(text, length, &special)) {
        *literal = (struct tam_literal){TAM_LITERAL_FLOAT, .real = negative ? -special : special};
        return 0;
    }
    if (tam_is_digit(*text) && tam_lexer_begin(text).token == TAM_TOKEN_FOREIGN)
        return TAM_FAIL(error, ENOTSUP, "a number in the spelling of another engine");
    if (!length || tam_number_length(text) != length)
        return tam_refuse_literal(literal->bytes, "a number", error);

    char *room = tam_arena_alloc(arena, length, 1);

    if (!room)
        return tam_out_of_memory(error);
    *literal =
        (struct tam_literal){TAM_LITERAL_BARE, .number = tam_number_parse(text, length, room)};
    literal->number.negative = negative && literal->number.n_digits;
    return 0;
}

static int cast_to_float(struct tam_literal *literal, const struct tam_sql_type *type,
                         tamis_error *error)
{
    char room[TAM_DOUBLE_DIGITS];

    literal->is_float32 = type->width == 4;
    if (literal->kind == TAM_LITERAL_FLOAT && (type->width == 8 || !isfinite(literal->real)))
        return 0;

    const struct tam_number number = literal->kind == TAM_LITERAL_FLOAT
                                         ? tam_number_of_double(literal->real, room)
                                         : literal->number;
    const struct tam_float_place place = tam_place_number(number, type->width, true);

    if (!place.exact)
        return out_of_range(type, error);
    literal->kind = TAM_LITERAL_FLOAT;
    literal->real = tam_float_of_ordinal(place.ordinal, type->width);
    return 0;
}

static bool fits_integer(struct tam_number number, const struct tam_sql_type *type)
{
    const struct tam_wide value = tam_number_floor(number, 0);
    const uint8_t *bytes = (const uint8_t *)value.words;
    const uint8_t sign = type->type == TAM_TYPE_INT && bytes[type->width - 1] >> 7 ? 0xff : 0;

    for (size_t i = type->width; i < sizeof value; i++)
        if (bytes[i] != sign)
            return false;
    return true;
}

/* DECIMAL without parameters keeps every digit, as in PostgreSQL. */
static int cast_to_exact(struct tam_arena *arena, struct tam_literal *literal,
                         const struct tam_sql_type *type, tamis_error *error)
{
    const bool from_float = literal->kind == TAM_LITERAL_FLOAT;
    const bool to_integer = type->type != TAM_TYPE_DECIMAL;
    const int64_t scale = type->parameters[1];
    char *room =
        tam_arena_alloc(arena, from_float ? TAM_DOUBLE_DIGITS : literal->number.n_digits, 1);

    if (!room)
        return tam_out_of_memory(error);
    if (from_float && !isfinite(literal->real))
        return out_of_range(type, error);

    struct tam_number number =
        from_float ? tam_number_of_double(literal->real, room) : literal->number;

    if ((to_integer || from_float) && !tam_number_fits_scale(number, scale))
        return unsupported(literal, type, error);
    if (type->n_parameters)
        number = tam_number_round(number, scale, room);
    if (to_integer
            ? !fits_integer(number, type)
            : type->n_parameters && number.n_digits && number.point + scale > type->parameters[0])
        return out_of_range(type, error);
    *literal = (struct tam_literal){TAM_LITERAL_EXACT, .is_decimal = !to_integer, .number = number};
    return 0;
}

static bool starts_with_minus(const struct tam_literal *literal)
{
    if (literal->kind != TAM_LITERAL_STRING)
        return literal->kind == TAM_LITERAL_FLOAT
                   ? signbit(literal->real)
                   : tam_literal_is_number(literal) && literal->number.negative;

    const char *text = (const char *)literal->bytes.data;

    while (tam_is_space(*text))
        text++;
    return *text == '-';
}

static int cast_to_number(struct tam_arena *arena, struct tam_literal *literal,
                          const struct tam_sql_type *type, tamis_error *error)
{
    if (type->n_parameters && type->type != TAM_TYPE_DECIMAL)
        return unsupported(literal, type, error);

    const bool has_minus = starts_with_minus(literal);

    if (literal->kind == TAM_LITERAL_STRING)
        TAM_TRY(tam_cast_to_bare_number(arena, literal, error));
    if (!tam_literal_is_number(literal) && literal->kind != TAM_LITERAL_FLOAT)
        return unsupported(literal, type, error);
    if (type->type != TAM_TYPE_FLOAT)
        return cast_to_exact(arena, literal, type, error);
    TAM_TRY(cast_to_float(literal, type, error));
    /* A zero has lost its sign on the way, which a division would show. */
    if (has_minus)
        literal->real = -fabs(literal->real);
    return 0;
}

enum tam_literal_kind tam_temporal_kind(enum tam_type type)
{
    switch (type) {
    case TAM_TYPE_DATE:
    case TAM_TYPE_TIMESTAMP:
        return TAM_LITERAL_INSTANT;
    case TAM_TYPE_TIME:
        return TAM_LITERAL_TIME;
    case TAM_TYPE_DURATION:
        return TAM_LITERAL_DURATION;
    default:
        return TAM_LITERAL_NULL;
    }
}

int tam_cast_to_temporal(struct tam_literal *literal, enum tam_type type, tamis_error *error)
{
    struct tam_time time;

    if (type == TAM_TYPE_TIME)
        TAM_TRY(tam_parse_time(literal->bytes, &time, error));
    else if (type == TAM_TYPE_DURATION)
        TAM_TRY(tam_parse_duration(literal->bytes, &time, error));
    else
        TAM_TRY(tam_parse_instant(literal->bytes, type == TAM_TYPE_DATE, &time, error));
    *literal = (struct tam_literal){tam_temporal_kind(type), .time = time};
    return 0;
}

static int cast_to_time(struct tam_literal *literal, const struct tam_sql_type *type,
                        tamis_error *error)
{
    bool exact = true;

    if (type->type == TAM_TYPE_TIME && type->is_zoned && literal->kind == TAM_LITERAL_STRING &&
        strpbrk((const char *)literal->bytes.data, "+-Z"))
        return unsupported(literal, type, error);
    if (literal->kind == TAM_LITERAL_STRING)
        TAM_TRY(tam_cast_to_temporal(literal, type->type, error));
    if (literal->kind != tam_temporal_kind(type->type))
        return unsupported(literal, type, error);
    if (type->type == TAM_TYPE_DATE) {
        literal->time =
            tam_time_of(tam_time_ticks(literal->time, TAM_DAY, &exact) * TAM_DAY, false);
        literal->time.clock = TAM_CLOCK_DATE;
        return 0;
    }
    if (literal->time.clock == TAM_CLOCK_DATE)
        literal->time.clock = TAM_CLOCK_WALL;
    if (type->n_parameters) {
        int64_t tick = TAM_SECOND;

        for (int64_t i = 0; i < TAM_MIN(type->parameters[0], 9); i++)
            tick /= 10;
        tam_time_ticks(literal->time, tick, &exact);
    }
    return exact ? 0 : unsupported(literal, type, error);
}

static bool cast_to_bool(struct tam_literal *literal)
{
    if (literal->kind == TAM_LITERAL_STRING) {
        const char *text = (const char *)literal->bytes.data;
        const bool truth = tam_equal_ignoring_case(text, literal->bytes.size, "true");

        if (truth || tam_equal_ignoring_case(text, literal->bytes.size, "false"))
            *literal = (struct tam_literal){TAM_LITERAL_BOOL, .truth = truth};
    }
    return literal->kind == TAM_LITERAL_BOOL;
}

/* Engines differ on cutting to a length, and on backslashes in a string that becomes binary. */
static bool cast_to_bytes(struct tam_literal *literal, const struct tam_sql_type *type)
{
    if (!tam_literal_is_bytes(literal) ||
        (type->n_parameters && (int64_t)literal->bytes.size > type->parameters[0]))
        return false;
    if (type->type == TAM_TYPE_STRING)
        return literal->kind == TAM_LITERAL_STRING;
    if (literal->kind == TAM_LITERAL_STRING &&
        memchr(literal->bytes.data, '\\', literal->bytes.size))
        return false;
    literal->kind = TAM_LITERAL_BINARY;
    return true;
}

int tam_cast(struct tam_arena *arena, struct tam_literal *literal, const struct tam_sql_type *type,
             tamis_error *error)
{
    if (literal->kind == TAM_LITERAL_NULL)
        return 0;
    switch (type->type) {
    case TAM_TYPE_NULL:
        return unsupported(literal, type, error);
    case TAM_TYPE_BOOL:
        return cast_to_bool(literal) ? 0 : unsupported(literal, type, error);
    case TAM_TYPE_STRING:
    case TAM_TYPE_BINARY:
        return cast_to_bytes(literal, type) ? 0 : unsupported(literal, type, error);
    default:
        return tam_temporal_kind(type->type) ? cast_to_time(literal, type, error)
                                             : cast_to_number(arena, literal, type, error);
    }
}
