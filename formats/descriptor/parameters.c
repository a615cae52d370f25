#include "formats/descriptor/parameters.h"

#include <inttypes.h>
#include <math.h>

#include "filter/syntax/cast.h"
#include "formats/descriptor/fallback.h"

#define KEY "parameters"

static const struct type {
    const char *name;
    enum tam_literal_kind kind;
    const char *cast; /* gives a number from its text */
    bool is_decimal, is_float32;
    enum tam_clock clock;
} types[] = {
    {"integer", TAM_LITERAL_EXACT, .cast = "DECIMAL"},
    {"decimal", TAM_LITERAL_EXACT, .cast = "DECIMAL", .is_decimal = true},
    {"double", TAM_LITERAL_FLOAT, .cast = "DOUBLE"},
    {"float", TAM_LITERAL_FLOAT, .cast = "FLOAT", .is_float32 = true},
    {"string", .kind = TAM_LITERAL_STRING},
    {"binary", .kind = TAM_LITERAL_BINARY},
    {"timestamp", TAM_LITERAL_INSTANT, .clock = TAM_CLOCK_ANY},
    {"date", TAM_LITERAL_INSTANT, .clock = TAM_CLOCK_DATE},
    {"localTimestamp", TAM_LITERAL_INSTANT, .clock = TAM_CLOCK_WALL},
    {"utcTimestamp", TAM_LITERAL_INSTANT, .clock = TAM_CLOCK_UTC},
    {"time", .kind = TAM_LITERAL_TIME},
    {"interval", .kind = TAM_LITERAL_DURATION},
};

static const struct type *type_of(const struct tam_literal *literal)
{
    for (const struct type *type = types; type < types + TAM_COUNT(types); type++)
        if (type->kind == literal->kind &&
            (type->kind != TAM_LITERAL_EXACT || type->is_decimal == literal->is_decimal) &&
            (type->kind != TAM_LITERAL_FLOAT || type->is_float32 == literal->is_float32) &&
            (type->kind != TAM_LITERAL_INSTANT || type->clock == literal->time.clock))
            return type;
    return NULL;
}

static json_t *number_json(struct tam_number number)
{
    return json_sprintf("%s0%.*se%" PRId64, number.negative ? "-" : "", (int)number.n_digits,
                        number.n_digits ? number.digits : "",
                        number.point - (int64_t)number.n_digits);
}

static json_t *real_json(double real)
{
    char room[TAM_DOUBLE_DIGITS];

    if (!isfinite(real))
        return json_string(isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");

    struct tam_number number = tam_number_of_double(real, room);

    number.negative = signbit(real);
    return number_json(number);
}

static json_t *hex_json(struct tam_bytes bytes)
{
    struct tam_text text = {0};

    for (size_t i = 0; i < bytes.size; i++)
        tam_text_printf(&text, "%02x", bytes.data[i]);

    json_t *json = text.failed ? NULL : json_string(tam_text_string(&text));

    tam_text_free(&text);
    return json;
}

static json_t *time_json(const char *type, const struct tam_literal *literal)
{
    const struct tam_time time = literal->time;

    return json_pack("{ss sI sI si si sb sb}", "type", type, "seconds",
                     (json_int_t)(tam_nanoseconds(time) / TAM_SECOND), "nanoseconds",
                     (json_int_t)(tam_nanoseconds(time) % TAM_SECOND), "months", time.months,
                     "days", time.days, "zoned", literal->is_zoned, "truncated",
                     time.has_extra_digits);
}

/* NULL when out of memory. */
static json_t *literal_json(const struct tam_literal *literal)
{
    const struct type *type = type_of(literal);

    if (!type)
        return literal->kind == TAM_LITERAL_BOOL ? json_boolean(literal->truth) : json_null();
    if (type->cast)
        return json_pack("{ss so}", "type", type->name, "text",
                         type->kind == TAM_LITERAL_FLOAT ? real_json(literal->real)
                                                         : number_json(literal->number));
    if (!tam_literal_is_bytes(literal))
        return time_json(type->name, literal);

    const char *text = (const char *)literal->bytes.data;

    if (type->kind == TAM_LITERAL_STRING && tam_is_utf8(text, literal->bytes.size))
        return json_stringn(text, literal->bytes.size);
    return json_pack("{ss so}", "type", type->name, "hex", hex_json(literal->bytes));
}

static bool is_storable(const tamis_expr *expr)
{
    if (expr->kind != TAM_EXPR_LITERAL)
        return false;

    const struct tam_literal *literal = &expr->literal;

    if (literal->kind == TAM_LITERAL_NULL || literal->kind == TAM_LITERAL_BOOL)
        return true;

    const struct type *type = type_of(literal);

    if (!type || type->cast || tam_literal_is_bytes(literal))
        return type;

    const tam_int128 seconds = tam_nanoseconds(literal->time) / TAM_SECOND;

    return seconds == (int64_t)seconds;
}

static int write_parameter(json_t *all, const tamis_parameter *parameter, tamis_error *error)
{
    const tamis_expr *value = parameter->value;
    const bool is_list = value->kind == TAM_EXPR_CALL && !strcmp(value->what, "list");
    const tamis_expr *const *members = is_list ? value->operands : &value;
    const size_t n = is_list ? value->n_operands : 1;

    for (size_t i = 0; i < n; i++)
        if (!is_storable(members[i]))
            return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
                                 "a descriptor cannot hold the parameter \"%.100s\", which is "
                                 "neither a literal nor a list of literals",
                                 parameter->name);

    json_t *json = is_list ? json_array() : literal_json(&value->literal);

    TAM_TRY(tam_json_set(all, parameter->name, json, error));
    for (size_t i = 0; is_list && i < n; i++)
        TAM_TRY(tam_json_append(json, literal_json(&members[i]->literal), error));
    return 0;
}

int tam_parameters_write(json_t *json, const tamis_session *session, tamis_error *error)
{
    if (!session->n_parameters)
        return 0;

    json_t *all = json_object();

    TAM_TRY(tam_json_set(json, KEY, all, error));
    for (size_t i = 0; i < session->n_parameters; i++) {
        const tamis_parameter *parameter = &session->parameters[i];
        const char *name = parameter->name;

        /* The filter can have used none of those that this leaves out. */
        if (name && parameter->value && tam_is_utf8(name, strlen(name)) &&
            !json_object_get(all, name))
            TAM_TRY(write_parameter(all, parameter, error));
    }
    return 0;
}

/* These return NULL for JSON that is no such value, and when the builder fails. */

static tamis_expr *read_number(tamis_builder *builder, const struct type *type, const json_t *json)
{
    const char *text = tam_json_text(tam_json_get(json, "text"));
    tamis_expr *number =
        text ? tamis_expr_cast(builder, tamis_expr_string(builder, text, strlen(text)), type->cast)
             : NULL;

    if (!number || number->kind != TAM_EXPR_LITERAL)
        return NULL;
    if (type->kind == TAM_LITERAL_EXACT && !type->is_decimal &&
        !tam_number_fits_scale(number->literal.number, 0))
        return NULL;
    number->literal.is_decimal = type->is_decimal;
    return number;
}

static tamis_expr *read_bytes(tamis_builder *builder, const struct type *type, const json_t *json)
{
    const char *hex = tam_json_text(tam_json_get(json, "hex"));
    const size_t size = hex ? (strlen(hex) + 1) / 2 : 0;
    uint8_t *data = hex ? tam_builder_alloc(builder, size + 1, 1) : NULL;

    if (!data)
        return NULL;
    for (size_t i = 0; i < size; i++) {
        const int high = tam_hex_value(hex[2 * i]), low = tam_hex_value(hex[2 * i + 1]);

        if (high < 0 || low < 0)
            return NULL;
        data[i] = (uint8_t)(high << 4 | low);
    }
    return tam_expr_literal(builder, (struct tam_literal){type->kind, .bytes = {data, size}});
}

static tamis_expr *read_time(tamis_builder *builder, const struct type *type, const json_t *json)
{
    json_int_t seconds, nanoseconds = 0, months = 0, days = 0;
    int is_zoned = false, is_truncated = false;

    if (json_unpack((json_t *)json, "{sI s?I s?I s?I s?b s?b}", "seconds", &seconds, "nanoseconds",
                    &nanoseconds, "months", &months, "days", &days, "zoned", &is_zoned, "truncated",
                    &is_truncated) ||
        nanoseconds / TAM_SECOND || months != (int32_t)months || days != (int32_t)days ||
        ((months || days) && type->kind != TAM_LITERAL_DURATION))
        return NULL;

    struct tam_time time =
        tam_time_of((tam_int128)seconds * TAM_SECOND + nanoseconds, is_truncated);

    time.clock = (uint8_t)type->clock;
    time.months = (int32_t)months;
    time.days = (int32_t)days;
    return tam_expr_literal(builder,
                            (struct tam_literal){type->kind, .is_zoned = is_zoned, .time = time});
}

static tamis_expr *read_literal(tamis_builder *builder, const json_t *json)
{
    const char *name = tam_json_text(tam_json_get(json, "type"));

    if (json_is_null(json))
        return tamis_expr_null(builder);
    if (json_is_boolean(json))
        return tamis_expr_bool(builder, json_is_true(json));
    if (json_is_string(json))
        return tamis_expr_string(builder, json_string_value(json), json_string_length(json));
    for (const struct type *type = types; name && type < types + TAM_COUNT(types); type++) {
        if (strcmp(type->name, name) != 0)
            continue;
        if (type->kind == TAM_LITERAL_STRING || type->kind == TAM_LITERAL_BINARY)
            return read_bytes(builder, type, json);
        return (type->cast ? read_number : read_time)(builder, type, json);
    }
    return NULL;
}

static tamis_expr *read_value(tamis_builder *builder, const json_t *json)
{
    if (!json_is_array(json))
        return read_literal(builder, json);

    const size_t n = json_array_size(json);
    tamis_expr **members = tam_builder_alloc(builder, n + 1, sizeof(void *));

    for (size_t i = 0; members && i < n; i++)
        if (!(members[i] = read_literal(builder, json_array_get(json, i))))
            return NULL;
    return members ? tamis_expr_call(builder, "list", members, n) : NULL;
}

int tam_parameters_read(tamis_descriptor *d, tamis_error *error)
{
    json_t *all = tam_json_get(d->json, KEY), *json;
    const char *name;

    if (!all)
        return 0;
    if (!json_is_object(all))
        return TAM_FAIL(error, EINVAL, "\"" KEY "\" is not an object");
    TAM_TRY(tamis_builder_new(&d->builder, error));

    tamis_parameter *next = tam_arena_alloc(&d->arena, json_object_size(all) + 1, sizeof *next);

    if (!(d->session.parameters = next))
        return tam_out_of_memory(error);
    d->session.n_parameters = json_object_size(all);
    json_object_foreach(all, name, json)
    {
        const tamis_expr *value = read_value(d->builder, json);

        if (d->builder->status == ENOMEM)
            return tam_out_of_memory(error);
        if (!value)
            return TAM_FAIL(error, EINVAL, "the parameter \"%.100s\" has no valid value", name);
        *next++ = (tamis_parameter){name, value};
    }
    return 0;
}
