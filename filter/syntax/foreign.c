#include "filter/syntax/foreign.h"

#include "filter/syntax/parse.h"

static char closer_of(const struct tam_lexer *lexer)
{
    return tam_lexer_at(lexer, "(")   ? ')'
           : tam_lexer_at(lexer, "[") ? ']'
           : tam_lexer_at(lexer, "{") ? '}'
                                      : '\0';
}

int tam_skip_to_closer(struct tam_lexer *lexer, char closer, tamis_error *error)
{
    char closers[TAM_MAX_NESTING] = {closer};
    bool wants_operand = false, after_comma = false;

    for (size_t depth = 0;; tam_lexer_next(lexer)) {
        const bool closes = tam_lexer_at_any(lexer, ") ] }"), is_comma = tam_lexer_at(lexer, ",");

        if ((wants_operand && (closes || is_comma)) || (after_comma && is_comma))
            return tam_lexer_expected(lexer, "a column or a value", error);
        if (tam_lexer_is_stuck(lexer) || (closes && *lexer->text != closers[depth]))
            return tam_lexer_expected(lexer, (char[]){'\'', closers[depth], '\'', '\0'}, error);
        if (closes && !depth--)
            return 0;
        if (closer_of(lexer)) {
            if (++depth == TAM_MAX_NESTING)
                return tam_nested_too_deeply(lexer, error);
            closers[depth] = closer_of(lexer);
        }
        /* The other operators can end something: count(*), ARRAY<INT>, s[:-]. */
        wants_operand = tam_lexer_at_any(lexer, "= == <> != < <= >= + / || AND OR");
        after_comma = is_comma;
    }
}

/* From an opening bracket to the token after its closer. */
static int skip_bracket(struct tam_lexer *lexer, tamis_error *error)
{
    const char closer = closer_of(lexer);

    tam_lexer_next(lexer);
    TAM_TRY(tam_skip_to_closer(lexer, closer, error));
    tam_lexer_next(lexer);
    return 0;
}

static bool take_any(struct tam_lexer *lexer, const char *spellings)
{
    const bool found = tam_lexer_at_any(lexer, spellings);

    if (found)
        tam_lexer_next(lexer);
    return found;
}

static bool take_token(struct tam_lexer *lexer, enum tam_token token)
{
    const bool found = lexer->token == token;

    if (found)
        tam_lexer_next(lexer);
    return found;
}

/* With the names before it, as in pg_catalog.int4. */
static bool take_name(struct tam_lexer *lexer)
{
    do {
        if (!take_token(lexer, TAM_TOKEN_WORD) && !take_token(lexer, TAM_TOKEN_QUOTED))
            return false;
    } while (tam_lexer_take(lexer, "."));
    return true;
}

const char *tam_take_foreign_infix(struct tam_lexer *lexer)
{
    static const struct {
        const char *spellings, *what;
    } infixes[] = {
        {"~ ~* !~ !~*", "a regular expression (~)"},
        {"~~ ~~* !~~ !~~* ~~~ ^@ @@", "matching text by an operator"},
        {"-> ->> #> #>>", "a lambda or a JSON path (->)"},
        {"@> <@ && <->", "an operator on lists"},
        {">>>", "arithmetic (>>>)"},
    };

    for (size_t i = 0; i < TAM_COUNT(infixes); i++)
        if (take_any(lexer, infixes[i].spellings))
            return infixes[i].what;
    if (!tam_lexer_take_pair(lexer, "OPERATOR", "("))
        return NULL;
    while (!tam_lexer_is_stuck(lexer) && !tam_lexer_take(lexer, ")"))
        tam_lexer_next(lexer);
    return "OPERATOR()";
}

static bool at_unit(const struct tam_lexer *lexer)
{
    return lexer->token == TAM_TOKEN_WORD && tam_is_duration_unit(lexer->text, lexer->length);
}

/* Such as DAY, or DAY(3) TO SECOND(6). */
static int skip_units(struct tam_lexer *lexer, tamis_error *error)
{
    while (at_unit(lexer)) {
        tam_lexer_next(lexer);
        if (tam_lexer_at(lexer, "("))
            TAM_TRY(skip_bracket(lexer, error));
        tam_lexer_take(lexer, "TO");
    }
    return 0;
}

/* After INTERVAL: an amount that is computed, has a plus sign or lacks its unit, or a unit with
 * a precision. */
static int skip_interval(struct tam_lexer *lexer, bool *is_foreign, tamis_error *error)
{
    const bool has_plus = tam_lexer_take(lexer, "+"), is_string = lexer->token == TAM_TOKEN_STRING;
    const bool is_plain = is_string || lexer->token == TAM_TOKEN_NUMBER;

    if (tam_lexer_at(lexer, "("))
        TAM_TRY(skip_bracket(lexer, error));
    else if (!take_token(lexer, TAM_TOKEN_NUMBER) && !take_token(lexer, TAM_TOKEN_FOREIGN) &&
             !take_token(lexer, TAM_TOKEN_STRING))
        return 0;

    struct tam_lexer after_unit = *lexer;

    tam_lexer_next(&after_unit);
    if (at_unit(lexer))
        *is_foreign = has_plus || !is_plain || tam_lexer_at(&after_unit, "(");
    else /* Not `interval + 1`, INTERVAL '1 day' or INTERVAL(3) '1 day'. */
        *is_foreign = !has_plus && !is_string && lexer->token != TAM_TOKEN_STRING;
    return skip_units(lexer, error);
}

int tam_skip_foreign_operand(struct tam_lexer *lexer, const char **what, tamis_error *error)
{
    static const char other_types[] =
        "BIGNUM BIT BITSTRING BPCHAR CHAR CHARACTER GEOMETRY INET INT1 INT128 JSON JSONB NATIONAL "
        "NCHAR NVARCHAR TIME_NS "
        "TIMESTAMP_MS TIMESTAMP_S TIMESTAMP_US TIMESTAMPTZ_NS TIMETZ UHUGEINT VARIANT VARINT";
    struct tam_lexer ahead = *lexer;
    bool found = false;

    *what = NULL;
    if (lexer->token == TAM_TOKEN_NUMBER || lexer->token == TAM_TOKEN_STRING)
        return 0;
    if (take_token(&ahead, TAM_TOKEN_FOREIGN)) {
        *what = strchr("?$", *lexer->text) && lexer->text[lexer->length - 1] != '$'
                    ? "a parameter"
                    : "a literal in the spelling of another engine";
    } else if (tam_lexer_at(&ahead, "{")) {
        TAM_TRY(skip_bracket(&ahead, error));
        *what = "a struct or a map in braces";
    } else if (tam_lexer_take(&ahead, ":")) {
        *what = take_token(&ahead, TAM_TOKEN_WORD) ? "a parameter" : NULL;
    } else if (tam_lexer_take(&ahead, "#")) {
        *what = take_token(&ahead, TAM_TOKEN_NUMBER) ? "a column by its position" : NULL;
    } else if (tam_lexer_take(&ahead, "INTERVAL")) {
        TAM_TRY(skip_interval(&ahead, &found, error));
        *what = found ? "this form of INTERVAL" : NULL;
    } else if (take_token(&ahead, TAM_TOKEN_WORD)) {
        take_any(&ahead, "CHAR CHARACTER");
        tam_lexer_take(&ahead, "VARYING");
        if (take_token(&ahead, TAM_TOKEN_STRING) && tam_lexer_at_any(lexer, other_types))
            *what = "a literal of an unknown type";
    }
    if (*what)
        *lexer = ahead;
    return 0;
}

/* What may follow the call of an aggregate or a window function. */
static bool take_call_clause(struct tam_lexer *lexer)
{
    struct tam_lexer ahead = *lexer;

    if (tam_lexer_take(lexer, "EXPORT_STATE") || tam_lexer_take_pair(lexer, "IGNORE", "NULLS") ||
        tam_lexer_take_pair(lexer, "RESPECT", "NULLS"))
        return true;
    if ((!take_any(&ahead, "OVER FILTER") && !tam_lexer_take_pair(&ahead, "WITHIN", "GROUP")) ||
        !tam_lexer_at(&ahead, "("))
        return false;
    *lexer = ahead;
    return true;
}

int tam_skip_foreign_suffix(struct tam_lexer *lexer, const char **what, tamis_error *error)
{
    struct tam_lexer ahead = *lexer;

    *what = NULL;
    if (take_any(&ahead, "ISNULL NOTNULL")) {
        *what = "ISNULL or NOTNULL";
    } else if (tam_lexer_take_pair(&ahead, "AT", "LOCAL")) {
        *what = "AT LOCAL";
    } else if (tam_lexer_take(&ahead, "COLLATE")) {
        if (!take_name(&ahead))
            return tam_lexer_expected(&ahead, "the name of a collation", error);
        *what = "COLLATE";
    } else if (tam_lexer_take(&ahead, "!")) {
        *what = tam_lexer_at(&ahead, "=") ? NULL : "a factorial (!)";
    } else if (tam_lexer_take(&ahead, ":")) {
        *what = tam_lexer_at(&ahead, "[") || take_name(&ahead) ? "a path into a variant (:)" : NULL;
    } else if (take_call_clause(&ahead)) {
        if (tam_lexer_at(&ahead, "("))
            TAM_TRY(skip_bracket(&ahead, error));
        *what = "an aggregate or a window function";
    }
    if (*what)
        *lexer = ahead;
    return 0;
}

/* Spark's ARRAY<INT>, from its first angle. */
static int skip_angles(struct tam_lexer *lexer, tamis_error *error)
{
    size_t depth = 0;

    do {
        if (tam_lexer_is_stuck(lexer))
            return tam_lexer_expected(lexer, "'>'", error);
        depth += tam_lexer_at(lexer, "<");
        if (tam_lexer_at_any(lexer, "> >> >>>"))
            depth -= TAM_MIN(depth, lexer->length);
        tam_lexer_next(lexer);
    } while (depth);
    return 0;
}

int tam_skip_foreign_type(struct tam_lexer *lexer, const char **what, tamis_error *error)
{
    struct tam_lexer ahead = *lexer, plain = *lexer;
    struct tam_sql_type type;
    const bool is_plain = tam_take_sql_type(&plain, &type);

    *what = NULL;
    if (is_plain && !tam_lexer_at(&plain, "."))
        ahead = plain;
    else if (!take_name(&ahead))
        return 0;
    if (tam_lexer_at_any(lexer, "ARRAY MAP STRUCT") && tam_lexer_at(&ahead, "<"))
        TAM_TRY(skip_angles(&ahead, error));
    if (tam_lexer_at(lexer, "INTERVAL"))
        TAM_TRY(skip_units(&ahead, error));
    while (take_any(&ahead, "ARRAY UNSIGNED VARYING"))
        continue;
    /* The parameters of a type that Tamis knows are numbers, or else a mistake. */
    while (tam_lexer_at(&ahead, "[") || (tam_lexer_at(&ahead, "(") && !type.name))
        TAM_TRY(skip_bracket(&ahead, error));
    if (is_plain ? ahead.text != plain.text : !type.name) {
        *what = "a CAST to an unknown type";
        *lexer = ahead;
    }
    return 0;
}
