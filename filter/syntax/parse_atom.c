/* Parses the leaves of the grammar: literals and column names. */
#include <stdio.h>
#include <string.h>

#include "filter/syntax/call.h"
#include "filter/syntax/parse.h"

/* The builder makes a literal or a column unless it is out of memory. */
static int finish(const tamis_builder *builder, const tamis_expr *expr, const tamis_expr **out)
{
    *out = expr;
    return expr ? 0 : tam_out_of_memory(builder->error);
}

int tam_parse_cast(tamis_builder *builder, const struct tam_lexer *place,
                   const struct tam_sql_type *type, const tamis_expr **operand)
{
    if ((*operand = tam_expr_cast(builder, *operand, type)))
        return 0;
    if (builder->status == EINVAL)
        tam_lexer_locate(place, "invalid literal", builder->error);
    return builder->status;
}

/* The slot of the builder's hash table that has the parameter, or else the free one for it. */
static const tamis_parameter **slot_of(const tamis_builder *builder, const char *name,
                                       size_t length)
{
    const size_t n_slots = 2 * builder->session->n_parameters;
    const tamis_parameter **table = builder->parameters_by_name;
    uint64_t hash = 0;

    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)tam_to_lower(name[i])) * UINT64_C(0x9e3779b97f4a7c15);

    size_t slot = (hash >> 32) % n_slots;

    while (table[slot] && !tam_equal_ignoring_case(name, length, table[slot]->name))
        slot = (slot + 1) % n_slots;
    return &table[slot];
}

/* Of several parameters with one name, the first counts. */
static int index_parameters(tamis_builder *builder)
{
    const tamis_parameter *all = builder->session->parameters;
    const size_t n = builder->session->n_parameters;

    if (!(builder->parameters_by_name = tam_builder_alloc(builder, 2 * n, sizeof(void *))))
        return builder->status;
    for (size_t i = n; i--;)
        *slot_of(builder, all[i].name, strlen(all[i].name)) = &all[i];
    return 0;
}

/* `?` is numbered by those before it. */
int tam_parse_parameter(tamis_builder *builder, struct tam_lexer *lexer, size_t *n_unnamed,
                        const tamis_expr **out)
{
    const tamis_session *session = builder->session;
    struct tam_lexer last = *lexer;
    char number[24];

    *out = NULL;
    if (!session || !session->n_parameters)
        return 0;
    if (tam_lexer_take(&last, ":") ? last.token != TAM_TOKEN_WORD || last.text != lexer->text + 1
                                   : last.token != TAM_TOKEN_FOREIGN || !strchr("?$", *last.text) ||
                                         last.text[last.length - 1] == '$')
        return 0;

    const char *name = lexer->text + 1;
    size_t length = (size_t)(last.text + last.length - name);

    if (!length && !n_unnamed)
        return 0;
    if (!length) {
        length = (size_t)snprintf(number, sizeof number, "%zu", ++*n_unnamed);
        name = number;
    }
    if (!builder->parameters_by_name)
        TAM_TRY(index_parameters(builder));

    const tamis_parameter *found = *slot_of(builder, name, length);

    if (!found) {
        tam_error_set(builder->error, "no value is given for \"%.*s\"", (int)TAM_MIN(length, 100),
                      name);
        tam_lexer_locate(lexer, "unknown parameter", builder->error);
        return EINVAL;
    }
    builder->n_listed_values += tam_expr_calls(found->value, "list") ? found->value->n_operands : 0;
    if (builder->n_listed_values > TAM_MAX_LISTED_VALUES)
        return TAM_FAIL(builder->error, EOVERFLOW,
                        "the lists of the parameters have over %d values, counted at each use: "
                        "pass a long one as an Arrow array",
                        TAM_MAX_LISTED_VALUES);
    *out = found->value;
    builder->size += tam_expr_weight(*out);
    *lexer = last;
    tam_lexer_next(lexer);
    return 0;
}

static int parse_number(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    char *room = tam_builder_alloc(builder, lexer->length, 1);

    if (!room)
        return builder->status;

    const struct tam_literal literal = {
        TAM_LITERAL_BARE,
        .has_point = memchr(lexer->text, '.', lexer->length),
        .has_exponent = strspn(lexer->text, "0123456789.") < lexer->length,
        .number = tam_number_parse(lexer->text, lexer->length, room),
    };

    tam_lexer_next(lexer);
    return finish(builder, tam_expr_literal(builder, literal), out);
}

static int parse_string(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    const struct tam_bytes bytes = tam_unquote(&builder->arena, lexer->text, lexer->length);

    if (!bytes.data)
        return tam_out_of_memory(builder->error);
    tam_lexer_next(lexer);
    return finish(
        builder,
        tam_expr_literal(builder, (struct tam_literal){TAM_LITERAL_STRING, .bytes = bytes}), out);
}

static int parse_hex(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    const char *digits = lexer->text + 2;
    const size_t size = (lexer->length - 2) / 2;
    uint8_t *data = tam_builder_alloc(builder, size + 1, 1);

    if (!data)
        return builder->status;
    /* An odd last digit pairs with the closing quote, and fails. */
    for (size_t i = 0; i < size; i++) {
        const int high = tam_hex_value(digits[2 * i]), low = tam_hex_value(digits[2 * i + 1]);

        if (high < 0 || low < 0)
            return tam_lexer_expected(lexer, "pairs of hexadecimal digits", builder->error);
        data[i] = (uint8_t)(high << 4 | low);
    }
    tam_lexer_next(lexer);

    const struct tam_literal literal = {TAM_LITERAL_BINARY, .bytes = {data, size}};

    return finish(builder, tam_expr_literal(builder, literal), out);
}

static bool at_amount_and_unit(const struct tam_lexer *lexer)
{
    struct tam_lexer ahead = *lexer;

    tam_lexer_take(&ahead, "-");
    if (ahead.token != TAM_TOKEN_NUMBER && ahead.token != TAM_TOKEN_STRING)
        return false;
    tam_lexer_next(&ahead);
    return ahead.token == TAM_TOKEN_WORD && tam_is_duration_unit(ahead.text, ahead.length);
}

/* Makes one string of `'5' SECOND` or `1 DAY 2 HOURS`. */
static int parse_interval(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    struct tam_text words = {0};

    while (at_amount_and_unit(lexer)) {
        tam_text_puts(&words, words.size ? " " : "");
        tam_text_puts(&words, tam_lexer_take(lexer, "-") ? "-" : "");

        const size_t quote = lexer->token == TAM_TOKEN_STRING;

        tam_text_append(&words, lexer->text + quote, lexer->length - 2 * quote);
        tam_lexer_next(lexer);
        tam_text_printf(&words, " %.*s", (int)lexer->length, lexer->text);
        tam_lexer_next(lexer);
    }

    const int status =
        words.failed ? tam_out_of_memory(builder->error)
                     : finish(builder, tamis_expr_string(builder, words.data, words.size), out);

    tam_text_free(&words);
    return status;
}

/* The fields of SQL's intervals, and what stands before each. */
static const struct {
    const char *name;
    char separator;
} interval_fields[] = {{"YEAR", 0},   {"MONTH", '-'},  {"DAY", 0},
                       {"HOUR", ' '}, {"MINUTE", ':'}, {"SECOND", ':'}};

/* Past the last if there is none. */
static size_t take_interval_field(struct tam_lexer *lexer)
{
    size_t i = 0;

    while (i < TAM_COUNT(interval_fields) && !tam_lexer_take(lexer, interval_fields[i].name))
        i++;
    return i;
}

static bool at_interval_fields(const struct tam_lexer *lexer)
{
    struct tam_lexer ahead = *lexer;

    tam_lexer_take(&ahead, "-");
    if (ahead.token != TAM_TOKEN_STRING)
        return false;
    tam_lexer_next(&ahead);
    return take_interval_field(&ahead) < TAM_COUNT(interval_fields) && tam_lexer_at(&ahead, "TO");
}

/* Spells out the fields in a quoted string, whose sign is that of them all. */
static bool spell_fields(struct tam_text *words, const struct tam_lexer *string, bool minus,
                         size_t first, size_t last)
{
    const char *at = string->text + 1;

    minus ^= *at == '-';
    at += *at == '-' || *at == '+';
    for (size_t i = first; i <= last; i++) {
        if (i > first && (!interval_fields[i].separator || *at++ != interval_fields[i].separator))
            return false;

        const size_t length =
            strspn(at, i + 1 == TAM_COUNT(interval_fields) ? "0123456789." : "0123456789");

        if (!length)
            return false;
        tam_text_puts(words, i > first ? " " : "");
        tam_text_puts(words, minus ? "-" : "");
        tam_text_append(words, at, length);
        tam_text_printf(words, " %s", interval_fields[i].name);
        at += length;
    }
    return at == string->text + string->length - 1;
}

/* Makes one string of `'1 02:03:04' DAY TO SECOND`. */
static int parse_interval_fields(tamis_builder *builder, struct tam_lexer *lexer,
                                 const tamis_expr **out)
{
    const bool minus = tam_lexer_take(lexer, "-");
    const struct tam_lexer string = *lexer;
    struct tam_text words = {0};
    int status;

    tam_lexer_next(lexer);

    const size_t first = take_interval_field(lexer);

    tam_lexer_next(lexer);

    const struct tam_lexer after_to = *lexer;
    const size_t last = take_interval_field(lexer);

    if (last <= first || last == TAM_COUNT(interval_fields))
        return tam_lexer_expected(&after_to, "a shorter unit, as in DAY TO SECOND", builder->error);
    if (!spell_fields(&words, &string, minus, first, last))
        status = tam_lexer_expected(
            &string, "a number for each unit, as in '1 02:03:04' DAY TO SECOND", builder->error);
    else if (words.failed)
        status = tam_out_of_memory(builder->error);
    else
        status = finish(builder, tamis_expr_string(builder, words.data, words.size), out);
    tam_text_free(&words);
    return status;
}

static bool take_dot_before_name(struct tam_lexer *lexer)
{
    struct tam_lexer ahead = *lexer;

    if (!tam_lexer_take(&ahead, ".") ||
        (ahead.token != TAM_TOKEN_WORD && ahead.token != TAM_TOKEN_QUOTED))
        return false;
    *lexer = ahead;
    return true;
}

static int parse_column(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    struct tam_path path = {0};

    do {
        const bool quoted = lexer->token == TAM_TOKEN_QUOTED;
        const void *name = quoted ? tam_unquote(&builder->arena, lexer->text, lexer->length).data
                                  : tam_arena_copy(&builder->arena, lexer->text, lexer->length);

        path.names = tam_arena_grow(&builder->arena, path.names, path.length, sizeof *path.names);
        if (!name || !path.names)
            return tam_out_of_memory(builder->error);
        path.names[path.length++] = (struct tam_name){name, quoted};
        tam_lexer_next(lexer);
    } while (take_dot_before_name(lexer));
    return finish(builder, tam_expr_path(builder, path), out);
}

bool tam_keyword_is_name(const struct tam_lexer *lexer)
{
    static const char *const after_is[] = {"NULL",    "NOT", "TRUE",    "FALSE",
                                           "UNKNOWN", "NAN", "DISTINCT"};
    struct tam_lexer ahead = *lexer;

    tam_lexer_next(&ahead);
    if (ahead.token == TAM_TOKEN_SYMBOL)
        return tam_lexer_at_any(&ahead, "= == <> != < <= > >= <=> .");
    for (size_t i = 0; i < TAM_COUNT(after_is); i++)
        if (tam_lexer_take_pair(&ahead, "IS", after_is[i]))
            return true;
    tam_lexer_take(&ahead, "NOT");
    return tam_lexer_take_pair(&ahead, "IN", "(");
}

static bool at_reserved_word(const struct tam_lexer *lexer)
{
    static const char *const reserved[] = {"AND",  "OR",   "IS",   "IN",  "BETWEEN",
                                           "LIKE", "WHEN", "THEN", "ELSE"};

    for (size_t i = 0; i < TAM_COUNT(reserved); i++)
        if (tam_lexer_at(lexer, reserved[i]))
            return !tam_keyword_is_name(lexer);
    return false;
}

static int parse_word(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    const struct tam_lexer start = *lexer;
    struct tam_sql_type type;

    if (tam_lexer_take(lexer, "NULL"))
        return finish(builder, tamis_expr_null(builder), out);
    if (tam_lexer_take(lexer, "TRUE") || tam_lexer_take(lexer, "FALSE"))
        return finish(builder, tamis_expr_bool(builder, tam_lexer_at(&start, "TRUE")), out);

    if (tam_take_sql_type(lexer, &type) && type.name) {
        const bool in_words = type.type == TAM_TYPE_DURATION && at_amount_and_unit(lexer);

        if (in_words || lexer->token == TAM_TOKEN_STRING) {
            TAM_TRY((!in_words                   ? parse_string
                     : at_interval_fields(lexer) ? parse_interval_fields
                                                 : parse_interval)(builder, lexer, out));
            return tam_parse_cast(builder, &start, &type, out);
        }
    }
    *lexer = start;
    return parse_column(builder, lexer, out);
}

int tam_parse_atom(tamis_builder *builder, struct tam_lexer *lexer, const tamis_expr **out)
{
    switch (lexer->token) {
    case TAM_TOKEN_NUMBER:
        return parse_number(builder, lexer, out);
    case TAM_TOKEN_STRING:
        return parse_string(builder, lexer, out);
    case TAM_TOKEN_HEX:
        return parse_hex(builder, lexer, out);
    case TAM_TOKEN_QUOTED:
        return parse_column(builder, lexer, out);
    default:
        if (lexer->token == TAM_TOKEN_WORD && !at_reserved_word(lexer))
            return parse_word(builder, lexer, out);
        return tam_lexer_expected(lexer, "a column or a value", builder->error);
    }
}
