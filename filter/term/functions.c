/* The table of functions, and those on strings and nested values, which only check their types. */
#include "filter/term/functions.h"

#include "filter/term/constant.h"
#include "filter/term/host.h"
#include "filter/term/stored.h"
#include "filter/term/text.h"
#include "filter/value/key.h"

enum { AT_START = 1, AT_END = 2 };

static const struct tam_term *needs_catalog(struct tam_maker *m, const char *name)
{
    return tam_maker_fail(m, ENOTSUP, "the function %s() without tamis_standard_catalog()", name);
}

static const struct tam_term *change_case(const struct tam_call *call)
{
    const char *name = call->variant ? "upper" : "lower";
    const tamis_function *function = tam_catalog_find(call->maker->session.catalog, name);

    if (call->arguments[0]->type != TAM_TERM_STRING)
        return NULL;
    return function ? tam_text_change_case(call->maker, call->arguments[0], function, call->variant)
                    : needs_catalog(call->maker, name);
}

static bool is_stored(const struct tam_term *x, enum tam_type type)
{
    return x->type == TAM_TERM_STORED && x->field->type == type;
}

static const struct tam_term *length(const struct tam_call *call)
{
    const struct tam_term *x = call->arguments[0];

    if (tam_term_is_bytes(x))
        return tam_text_length(call->maker,
                               call->variant ? tam_term_as(call->maker, x, TAM_TERM_BINARY, 0) : x);
    return !call->variant && (is_stored(x, TAM_TYPE_LIST) || is_stored(x, TAM_TYPE_MAP))
               ? tam_stored_length(call->maker, x)
               : NULL;
}

/* With a variant, left() or right(). Engines differ on positions below 1 and on negative lengths.
 */
static const struct tam_term *substring(const struct tam_call *call)
{
    int64_t numbers[] = {1, INT64_MAX}, *given = numbers + (call->variant != 0);

    if (call->arguments[0]->type != TAM_TERM_STRING)
        return NULL;
    for (size_t i = 1; i < call->n_arguments; i++) {
        if (call->arguments[i]->type != TAM_TERM_INTEGER)
            return NULL;
        if (!tam_constant_integer(call->arguments[i], given++) || numbers[0] < 1 || numbers[1] < 0)
            return tam_maker_fail(
                call->maker, ENOTSUP,
                "%s() without a constant position from 1 and a length from 0; see also right()",
                call->name);
    }
    return tam_text_cut(
        call->maker, call->arguments[0],
        (struct tam_cut){(uint64_t)numbers[0] - 1, (uint64_t)numbers[1], call->variant == AT_END});
}

static const struct tam_term *trim(const struct tam_call *call)
{
    const struct tam_term *last = call->arguments[call->n_arguments - 1];

    if (call->arguments[0]->type != TAM_TERM_STRING || last->type != TAM_TERM_STRING)
        return NULL;
    if (call->n_arguments == 2 && !tam_term_is_constant(last))
        return tam_maker_fail(call->maker, ENOTSUP, "%s() of characters that are not constant",
                              call->name);
    return tam_text_trim(call->maker, call->arguments[0],
                         (struct tam_trim){call->n_arguments == 2 ? last->bytes : tam_bytes_of(" "),
                                           call->variant & AT_START, call->variant & AT_END});
}

static const struct tam_term *subscript(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    const struct tam_term *x = call->arguments[0], *key = call->arguments[1];
    const struct tam_field *field;
    int64_t index;

    if (is_stored(x, TAM_TYPE_LIST) && key->type == TAM_TERM_INTEGER) {
        if (tam_constant_integer(key, &index) && !index)
            return tam_maker_fail(m, ENOTSUP,
                                  "the subscript 0, as the items of a list count from 1");
        return tam_stored_item(m, x, key);
    }
    if (is_stored(x, TAM_TYPE_STRUCT) && key->type == TAM_TERM_STRING && tam_term_is_constant(key))
        return tam_maker_check(
                   m,
                   tam_find_child(x->field, (struct tam_name){(const char *)key->bytes.data, false},
                                  &field, m->error))
                   ? tam_stored_field(m, x, field)
                   : &tam_null_term;
    if (tam_term_is_bytes(x))
        return tam_maker_fail(m, ENOTSUP, "a subscript of a string; use substring()");
    if (!is_stored(x, TAM_TYPE_MAP))
        return NULL;

    const enum tam_type keys = tam_field_values(x->field->children->children)->type;

    if (keys != TAM_TYPE_INT && keys != TAM_TYPE_UINT && !tam_type_is_bytes(keys))
        return tam_maker_fail(m, ENOTSUP, "a subscript of %s", tam_term_type_name(x).text);
    return (tam_type_is_bytes(keys) ? tam_term_is_bytes(key) : key->type == TAM_TERM_INTEGER)
               ? tam_stored_value(m, x, key)
               : NULL;
}

static const struct entry {
    const char *names; /* with spaces between */
    uint8_t min_arguments, max_arguments;
    int variant;
    tam_function *make;
} table[] = {
    {"+ add", 1, 2, TAM_ADD, tam_call_operator},
    {"- subtract", 1, 2, TAM_SUBTRACT, tam_call_operator},
    {"* multiply", 2, 2, TAM_MULTIPLY, tam_call_operator},
    {"/", 2, 2, TAM_DIVIDE, tam_call_operator},
    {"% mod", 2, 2, 0, tam_call_remainder},
    {"// div", 2, 2, 0, tam_call_quotient},
    {"abs", 1, 1, 0, tam_call_abs},

    {"now current_timestamp get_current_timestamp", 0, 0, TAM_TERM_INSTANT, tam_call_now},
    {"localtimestamp", 0, 0, TAM_TERM_WALL, tam_call_now},
    {"current_date today curdate", 0, 0, TAM_TERM_DATE, tam_call_now},
    {"date to_date", 1, 1, 0, tam_call_to_date},
    {"timezone", 2, 2, 0, tam_call_at_time_zone},
    {"date_trunc datetrunc", 2, 2, 0, tam_call_date_trunc},
    {"date_part datepart", 2, 2, 0, tam_call_date_part},
    {"year", 1, 1, TAM_PART_YEAR, tam_call_date_part},
    {"isoyear", 1, 1, TAM_PART_ISO_YEAR, tam_call_date_part},
    {"quarter", 1, 1, TAM_PART_QUARTER, tam_call_date_part},
    {"month", 1, 1, TAM_PART_MONTH, tam_call_date_part},
    {"week weekofyear", 1, 1, TAM_PART_WEEK, tam_call_date_part},
    {"day dayofmonth", 1, 1, TAM_PART_DAY, tam_call_date_part},
    {"dayofyear", 1, 1, TAM_PART_DAY_OF_YEAR, tam_call_date_part},
    {"isodow", 1, 1, TAM_PART_ISO_WEEKDAY, tam_call_date_part},
    {"dayofweek weekday", 1, 1, TAM_PART_WEEKDAY, tam_call_date_part},
    {"hour", 1, 1, TAM_PART_HOUR, tam_call_date_part},
    {"minute", 1, 1, TAM_PART_MINUTE, tam_call_date_part},
    {"second", 1, 1, TAM_PART_SECOND, tam_call_date_part},
    {"epoch", 1, 1, TAM_PART_EPOCH, tam_call_date_part},

    {"lower lcase", 1, 1, false, change_case},
    {"upper ucase", 1, 1, true, change_case},
    {"length len char_length character_length array_length array_size cardinality size", 1, 1,
     false, length},
    {"octet_length strlen", 1, 1, true, length},
    {"substring substr", 2, 3, 0, substring},
    {"left", 2, 2, AT_START, substring},
    {"right", 2, 2, AT_END, substring},
    {"trim btrim", 1, 2, AT_START | AT_END, trim},
    {"ltrim", 1, 2, AT_START, trim},
    {"rtrim", 1, 2, AT_END, trim},

    {"[] element_at list_extract list_element array_extract array_element struct_extract get_field",
     2, 2, 0, subscript},
};

/* The parser knows these by name, and tamis_standard_catalog() has the last five. */
#define OTHER_NAMES                                                                                \
    "coalesce nullif ifnull nvl if extract starts_with ends_with contains isnan list_contains "    \
    "array_contains array_has array_has_any array_has_all "
#define STANDARD_NAMES "regexp_matches regexp_like regexp_full_match rlike regexp"

static const struct entry *find_entry(const char *name)
{
    for (size_t i = 0; i < TAM_COUNT(table); i++)
        if (tam_is_any_word(name, strlen(name), table[i].names))
            return &table[i];
    return NULL;
}

struct nearest {
    char name[32];
    size_t edits;
};

static void consider(struct nearest *best, const char *wanted, const char *names)
{
    for (size_t size; (size = strcspn(names, " ")); names += size + (names[size] == ' ')) {
        struct nearest word = {0};

        memcpy(word.name, names, TAM_MIN(size, sizeof word.name - 1));
        if (size > 2 && (word.edits = tam_edit_distance(wanted, word.name)) < best->edits)
            *best = word;
    }
}

bool tam_function_exists(struct tam_maker *m, const char *name)
{
    struct nearest best = {.edits = strlen(name) / 3 + 1};

    if (find_entry(name) || tam_catalog_find(m->session.catalog, name))
        return true;
    if (tam_is_any_word(name, strlen(name), STANDARD_NAMES)) {
        needs_catalog(m, name);
        return false;
    }
    for (size_t i = 0; m->error && i < TAM_COUNT(table); i++)
        consider(&best, name, table[i].names);
    for (const tamis_catalog *catalog = m->session.catalog; m->error && catalog;
         catalog = catalog->next)
        for (size_t i = 0; i < catalog->n_functions; i++)
            consider(&best, name, catalog->functions[i].name);
    consider(&best, name, OTHER_NAMES);
    if (*best.name && best.edits)
        tam_maker_fail(m, ENOTSUP, "the function %.100s(); did you mean %s()?", name, best.name);
    else
        tam_maker_fail(m, ENOTSUP, "the function %.100s()", name);
    return false;
}

/* Engines give many of these names further meanings, so other arguments need not be a mistake. */
static const struct tam_term *refuse_arguments(const struct tam_call *call, bool is_miscounted)
{
    const bool is_word = tam_to_lower(*call->name) >= 'a' && tam_to_lower(*call->name) <= 'z';
    struct tam_text types = {0};

    for (size_t i = 0; i < TAM_MIN(call->n_arguments, TAMIS_MAX_ARGUMENTS); i++)
        tam_text_printf(&types, "%s%s", i ? ", " : "", tam_term_type_name(call->arguments[i]).text);
    tam_maker_fail(call->maker, is_miscounted ? ENOTSUP : EINVAL, "%s%s%.100s%s does not take (%s)",
                   is_miscounted ? "" : "type mismatch: ", is_word ? "" : "the operator ",
                   call->name, is_word ? "()" : "", tam_text_string(&types));
    tam_text_free(&types);
    return &tam_null_term;
}

const struct tam_term *tam_function_call(struct tam_maker *m, const char *name,
                                         const struct tam_term *const *arguments,
                                         size_t n_arguments)
{
    const struct entry *entry = find_entry(name);
    const tamis_function *function = entry ? NULL : tam_catalog_find(m->session.catalog, name);
    const struct tam_call call = {m, name, entry ? entry->variant : 0, arguments, n_arguments};

    if (m->status || (!entry && !function))
        return &tam_null_term;
    if (entry ? n_arguments < entry->min_arguments || n_arguments > entry->max_arguments
              : n_arguments < function->min_arguments || n_arguments > function->max_arguments)
        return refuse_arguments(&call, true);
    for (size_t i = 0; i < n_arguments; i++)
        if (arguments[i]->type == TAM_TERM_NULL)
            return &tam_null_term;

    const struct tam_term *term =
        entry ? entry->make(&call) : tam_host_call(m, function, arguments, n_arguments);

    return term ? term : refuse_arguments(&call, false);
}
