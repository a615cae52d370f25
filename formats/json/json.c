#include "formats/json/json.h"

#include "base/utf8.h"
#include "formats/json/jansson_load.h"

#define UTF8_MARK "\xef\xbb\xbf"

static uint32_t utf16_unit(struct tam_bytes text, size_t at, bool is_big_endian)
{
    return at + 1 < text.size
               ? (uint32_t)text.data[at + !is_big_endian] << 8 | text.data[at + is_big_endian]
               : 0;
}

/* PowerShell writes redirected output as UTF-16. A lone surrogate becomes invalid UTF-8, which the
 * parser refuses. */
static void from_utf16(struct tam_text *out, struct tam_bytes text)
{
    const bool is_big_endian = text.data[0] == 0xfe;

    for (size_t at = 2; at < text.size; at += 2) {
        const uint32_t low = utf16_unit(text, at + 2, is_big_endian);
        uint32_t c = utf16_unit(text, at, is_big_endian);
        uint8_t bytes[4];

        if (c >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
            c = 0x10000 + ((c & 0x3ff) << 10 | (low & 0x3ff));
            at += 2;
        }
        tam_text_append(out, bytes, tam_utf8_encode(bytes, c));
    }
}

static int parse_utf8(struct tam_bytes text, const char *what, json_t **out, tamis_error *error)
{
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL;
    json_error_t fault;
    int status = tam_jansson_load(text, flags, out, &fault);

    if (status == EINVAL && json_error_code(&fault) == json_error_numeric_overflow)
        status = tam_jansson_load(text, flags | JSON_DECODE_INT_AS_REAL, out, &fault);
    if (status == ENOMEM)
        return tam_out_of_memory(error);
    if (status == EOVERFLOW)
        return TAM_FAIL(error, EOVERFLOW, "%s is nested more than %d deep", what,
                        TAM_MAX_JSON_DEPTH);
    if (!status)
        return json_is_object(*out) ? 0 : TAM_FAIL(error, EINVAL, "%s is no JSON object", what);

    /* Jansson ends its message with a piece of the text, which may hold a secret. */
    char *quotation = strstr(fault.text, " near '");

    if (quotation || (quotation = strstr(fault.text, " '\\u")))
        *quotation = '\0';
    return TAM_FAIL(error, EINVAL, "%s is not valid JSON: line %d, column %d: %s", what, fault.line,
                    fault.column, fault.text);
}

int tam_json_parse(struct tam_bytes text, const char *what, json_t **out, tamis_error *error)
{
    struct tam_text converted = {0};

    if (tam_bytes_start_with(text, UTF8_MARK)) {
        text = (struct tam_bytes){text.data + strlen(UTF8_MARK), text.size - strlen(UTF8_MARK)};
    } else if (tam_bytes_start_with(text, "\xff\xfe") || tam_bytes_start_with(text, "\xfe\xff")) {
        from_utf16(&converted, text);
        text = (struct tam_bytes){(const uint8_t *)converted.data, converted.size};
    }
    *out = NULL;

    const int status =
        converted.failed ? tam_out_of_memory(error) : parse_utf8(text, what, out, error);

    if (status) {
        json_decref(*out);
        *out = NULL;
    }
    tam_text_free(&converted);
    return status;
}

static int append(const char *bytes, size_t size, void *text)
{
    tam_text_append(text, bytes, size);
    return 0;
}

int tam_json_print(const json_t *value, size_t flags, char **out, tamis_error *error)
{
    struct tam_text text = {0};

    text.failed |= json_dump_callback(value, append, &text, flags) != 0;
    return tam_text_finish(&text, out, error);
}

json_t *tam_json_get(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    return json_is_null(value) ? NULL : value;
}

bool tam_json_whole(const json_t *value, int64_t *out)
{
    const double real = json_real_value(value), exact_below = 0x1p53;

    if (json_is_integer(value))
        *out = json_integer_value(value);
    else if (json_is_real(value) && real > -exact_below && real < exact_below &&
             (double)(int64_t)real == real)
        *out = (int64_t)real;
    else
        return false;
    return true;
}

static int expected(const char *key, const char *what, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "\"%s\" must be %s", key, what);
}

int tam_json_integer(const json_t *object, const char *key, int64_t *out, tamis_error *error)
{
    const json_t *value = tam_json_get(object, key);

    return !value || tam_json_whole(value, out) ? 0
                                                : expected(key, "a whole number of 64 bits", error);
}

const char *tam_json_text(const json_t *value)
{
    const char *text = json_string_value(value);

    return text && strlen(text) == json_string_length(value) ? text : NULL;
}

int tam_json_string(const json_t *object, const char *key, const char **out, tamis_error *error)
{
    const json_t *value = tam_json_get(object, key);
    const char *text = tam_json_text(value);

    if (text)
        *out = text;
    else if (value)
        return expected(key, json_is_string(value) ? "free of NUL" : "a string", error);
    return 0;
}

int tam_json_boolean(const json_t *object, const char *key, bool *out, tamis_error *error)
{
    const json_t *value = tam_json_get(object, key);

    if (json_is_boolean(value))
        *out = json_is_true(value);
    return !value || json_is_boolean(value) ? 0 : expected(key, "true or false", error);
}

int tam_json_array(const json_t *object, const char *key, const json_t **out, tamis_error *error)
{
    const json_t *value = tam_json_get(object, key);

    if (json_is_array(value))
        *out = value;
    return !value || json_is_array(value) ? 0 : expected(key, "an array", error);
}

int tam_json_set(json_t *object, const char *key, json_t *value, tamis_error *error)
{
    return json_object_set_new(object, key, value) ? tam_out_of_memory(error) : 0;
}

int tam_json_append(json_t *array, json_t *value, tamis_error *error)
{
    return json_array_append_new(array, value) ? tam_out_of_memory(error) : 0;
}
