#include "formats/parquet/type.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "arrow/metadata.h"

enum { MILLIS = 1, MICROS, NANOS };
enum { MOST_DIGITS_IN_128_BITS = 38, MOST_DIGITS = 76 };

static void read_converted(int64_t converted, struct tam_parquet_element *out)
{
    enum { FIRST_TIME = 7, FIRST_UNSIGNED = 11, FIRST_SIGNED = 15 };
    static const uint8_t logicals[] = {
        LOGICAL_STRING,    LOGICAL_MAP,     LOGICAL_MAP,     LOGICAL_LIST,    LOGICAL_ENUM,
        LOGICAL_DECIMAL,   LOGICAL_DATE,    LOGICAL_TIME,    LOGICAL_TIME,    LOGICAL_TIMESTAMP,
        LOGICAL_TIMESTAMP, LOGICAL_INTEGER, LOGICAL_INTEGER, LOGICAL_INTEGER, LOGICAL_INTEGER,
        LOGICAL_INTEGER,   LOGICAL_INTEGER, LOGICAL_INTEGER, LOGICAL_INTEGER, LOGICAL_JSON,
        LOGICAL_BSON,
    };

    out->logical = (uint64_t)converted < TAM_COUNT(logicals) ? logicals[converted] : LOGICAL_OTHER;
    if (out->logical == LOGICAL_INTEGER) {
        out->bits = 8 << (converted - FIRST_UNSIGNED) % 4;
        out->is_signed = converted >= FIRST_SIGNED;
    } else if (out->logical == LOGICAL_TIME || out->logical == LOGICAL_TIMESTAMP) {
        out->unit = (converted - FIRST_TIME) % 2 ? MICROS : MILLIS;
        out->is_utc = true;
    }
}

/* Each logical type has at most two parameters. */
static void read_logical(struct tam_thrift_value logical, struct tam_parquet_element *out)
{
    const int choice = tam_thrift_choice(logical);
    const struct tam_thrift_struct type =
        tam_thrift_fields(tam_thrift_fields(logical).fields[choice]);
    const struct tam_thrift_value first = type.fields[1], second = type.fields[2];

    out->logical = choice ? choice : LOGICAL_OTHER;
    if (choice == LOGICAL_DECIMAL) {
        out->scale = tam_thrift_int(first, -1);
        out->precision = tam_thrift_int(second, -1);
    } else if (choice == LOGICAL_INTEGER) {
        out->bits = tam_thrift_int(first, 0);
        out->is_signed = tam_thrift_int(second, true);
    } else {
        out->is_utc = tam_thrift_int(first, false);
        out->unit = tam_thrift_choice(second);
    }
}

struct tam_parquet_element tam_parquet_element_of(const struct tam_thrift_struct *element)
{
    const struct tam_thrift_value *fields = element->fields;
    struct tam_parquet_element out = {
        .name = tam_thrift_binary(fields[ELEMENT_NAME]),
        .physical = tam_thrift_int(fields[ELEMENT_TYPE], -1),
        .length = tam_thrift_int(fields[ELEMENT_LENGTH], 0),
        .repetition = tam_thrift_int(fields[ELEMENT_REPETITION], PARQUET_REQUIRED),
        .n_children = tam_thrift_int(fields[ELEMENT_CHILDREN], 0),
        .field_id = tam_thrift_int(fields[ELEMENT_ID], -1),
        .precision = tam_thrift_int(fields[ELEMENT_PRECISION], -1),
        .scale = tam_thrift_int(fields[ELEMENT_SCALE], 0),
    };

    if (out.n_children)
        out.physical = -1;
    if (fields[ELEMENT_LOGICAL].kind)
        read_logical(fields[ELEMENT_LOGICAL], &out);
    /* parquet-java gives the null type to what only a converted type can name, such as INTERVAL. */
    if (fields[ELEMENT_CONVERTED].kind && (!out.logical || out.logical == LOGICAL_NULL))
        read_converted(tam_thrift_int(fields[ELEMENT_CONVERTED], -1), &out);
    return out;
}

/* Sets a field's format to a printed one, and parses it. */
static TAM_PRINTF(4) int set_format(struct tam_arena *arena, struct tam_field *field,
                                    tamis_error *error, const char *format, ...)
{
    char text[48];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!(field->format = tam_arena_copy(arena, text, strlen(text))))
        return tam_out_of_memory(error);
    return tam_field_parse_format(arena, field, error);
}

static const char *integer_format(const struct tam_parquet_element *e)
{
    if (e->physical == PARQUET_INT64 && e->bits == 64)
        return e->is_signed ? "l" : "L";
    if (e->physical != PARQUET_INT32)
        return NULL;
    if (e->bits == 8)
        return e->is_signed ? "c" : "C";
    if (e->bits == 16)
        return e->is_signed ? "s" : "S";
    return e->bits != 32 ? NULL : e->is_signed ? "i" : "I";
}

/* The format of an annotation that suits its physical type, unless it is a decimal. */
static const char *logical_format(const struct tam_parquet_element *e)
{
    static const char *const times[] = {NULL, "ttm", "ttu", "ttn"};
    static const char *const timestamps[][2] = {
        {NULL, NULL}, {"tsm:", "tsm:UTC"}, {"tsu:", "tsu:UTC"}, {"tsn:", "tsn:UTC"}};
    const int unit = e->unit <= NANOS ? e->unit : 0;
    const int64_t size = e->physical == PARQUET_FIXED_LEN_BYTE_ARRAY ? e->length : 0;

    switch (e->logical) {
    case LOGICAL_NULL:
        return "n";
    case LOGICAL_STRING:
    case LOGICAL_ENUM:
    case LOGICAL_JSON:
        return e->physical == PARQUET_BYTE_ARRAY ? "u" : NULL;
    case LOGICAL_BSON:
        return e->physical == PARQUET_BYTE_ARRAY ? "z" : NULL;
    case LOGICAL_INTEGER:
        return integer_format(e);
    case LOGICAL_DATE:
        return e->physical == PARQUET_INT32 ? "tdD" : NULL;
    case LOGICAL_TIME:
        return e->physical == (unit == MILLIS ? PARQUET_INT32 : PARQUET_INT64) ? times[unit] : NULL;
    case LOGICAL_TIMESTAMP:
        return e->physical == PARQUET_INT64 ? timestamps[unit][e->is_utc] : NULL;
    case LOGICAL_UUID:
        return size == 16 ? "w:16" : NULL;
    case LOGICAL_FLOAT16:
        return size == 2 ? "e" : NULL;
    default:
        return NULL;
    }
}

static bool is_integer(const struct tam_parquet_element *e)
{
    return e->physical == PARQUET_INT32 || e->physical == PARQUET_INT64;
}

static bool is_decimal(const struct tam_parquet_element *e)
{
    return e->logical == LOGICAL_DECIMAL && (is_integer(e) || e->physical >= PARQUET_BYTE_ARRAY) &&
           e->precision >= 1 && e->precision <= MOST_DIGITS && e->scale >= 0 &&
           e->scale <= e->precision;
}

static int mark_extension(struct tam_arena *arena, struct tam_field *field, const char *name,
                          tamis_error *error)
{
    TAM_TRY(tam_metadata_set(arena, field, "ARROW:extension:name", name, error));
    return tam_metadata_set(arena, field, "ARROW:extension:metadata", "", error);
}

int tam_parquet_type(struct tam_arena *arena, const struct tam_parquet_element *e,
                     struct tam_field *field, bool *has_order, tamis_error *error)
{
    static const char *const plain[] = {"b", "i", "l", "tsu:", "f", "g", "z"};
    const bool is_fixed = e->physical == PARQUET_FIXED_LEN_BYTE_ARRAY;
    const char *format = logical_format(e);

    if (e->physical > PARQUET_FIXED_LEN_BYTE_ARRAY)
        return TAM_FAIL(error, ENOTSUP, "physical type number %" PRId64 " is not supported",
                        e->physical);
    if (is_fixed && (e->length < 1 || e->length > INT32_MAX))
        return TAM_FAIL(error, EINVAL, "its values claim to have %" PRId64 " bytes", e->length);
    /* As plain integers, its values would be too large by a power of ten. */
    if (e->logical == LOGICAL_DECIMAL && is_integer(e) && !is_decimal(e))
        return TAM_FAIL(error, EINVAL,
                        "it is a decimal of precision %" PRId64 " and scale %" PRId64
                        ", which Parquet does not allow",
                        e->precision, e->scale);
    *has_order = true;
    if (is_decimal(e))
        return set_format(arena, field, error, "d:%d,%d%s", (int)e->precision, (int)e->scale,
                          e->precision > MOST_DIGITS_IN_128_BITS ? ",256" : "");
    if (format && (e->logical == LOGICAL_JSON || e->logical == LOGICAL_UUID))
        TAM_TRY(mark_extension(arena, field,
                               e->logical == LOGICAL_JSON ? "arrow.json" : "arrow.uuid", error));
    *has_order = format ? e->logical != LOGICAL_NULL : !e->logical && e->physical != PARQUET_INT96;
    if (!format && is_fixed)
        return set_format(arena, field, error, "w:%" PRId64, e->length);
    return set_format(arena, field, error, "%s", format ? format : plain[e->physical]);
}
