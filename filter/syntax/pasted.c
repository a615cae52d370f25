#include "filter/syntax/pasted.h"

#include "arrow/name.h"
#include "filter/syntax/lexer.h"
#include "filter/value/characters.h"

static struct tam_bytes text_of(const struct tam_lexer *lexer)
{
    const size_t quote = lexer->token == TAM_TOKEN_QUOTED;

    return (struct tam_bytes){(const uint8_t *)lexer->text + quote, lexer->length - 2 * quote};
}

static bool is_ascii(const char *text)
{
    while (*text && (uint8_t)*text < 0x80)
        text++;
    return !*text;
}

static int check_characters(const struct tam_field *schema, struct tam_lexer at, tamis_error *error)
{
    for (const struct tam_field *parent = schema; at.token != TAM_TOKEN_END;) {
        const struct tam_field *field = tam_next_child_ignoring_case(parent, text_of(&at), NULL);
        const bool is_bare = at.token == TAM_TOKEN_WORD || at.token == TAM_TOKEN_JUNK;
        const char *found = is_bare && !field ? tam_find_look_alike(text_of(&at), error) : NULL;

        if (found) {
            at.text = found;
            tam_lexer_locate(&at, "syntax error", error);
            return EINVAL;
        }
        tam_lexer_next(&at);
        parent = field && tam_lexer_take(&at, ".") ? tam_field_values(field) : schema;
    }
    return 0;
}

int tam_check_pasted(const struct tam_field *schema, const char *text, tamis_error *error)
{
    const struct tam_lexer first = tam_lexer_begin(text);

    if (tam_lexer_at(&first, "WHERE") &&
        !tam_next_child_ignoring_case(schema, text_of(&first), NULL)) {
        tam_error_set(error, "a filter is only the text after WHERE: leave that word out");
        tam_lexer_locate(&first, "syntax error", error);
        return EINVAL;
    }
    return is_ascii(text) ? 0 : check_characters(schema, first, error);
}
