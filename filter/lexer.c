#include "filter/lexer.h"

#include <string.h>

#include "column/name.h"
#include "filter/number.h"

/* The length of the space at `text`: ASCII's, a no-break space or a byte order mark. */
static size_t space_length(const char *text)
{
    if ((uint8_t)*text < 0x80)
        return tam_is_space(*text);
    return !strncmp(text, "\xc2\xa0", 2) ? 2 : !strncmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
}

/* Comments nest, as in standard SQL. NULL if this one does not end. */
static const char *skip_comment(const char *text)
{
    for (size_t depth = 0; *text;) {
        const bool opens = text[0] == '/' && text[1] == '*';
        const bool closes = text[0] == '*' && text[1] == '/';

        text += opens || closes ? 2 : 1;
        depth += opens;
        if (closes && !--depth)
            return text;
    }
    return NULL;
}

/* Stops at a comment that does not end. */
static const char *skip_blanks(const char *text)
{
    for (;;) {
        const char *end;

        if (space_length(text))
            text += space_length(text);
        else if (text[0] == '-' && text[1] == '-')
            text += strcspn(text, "\r\n");
        else if (text[0] == '/' && text[1] == '*' && (end = skip_comment(text)))
            text = end;
        else
            return text;
    }
}

static size_t word_length(const char *text)
{
    size_t n = 0;

    for (int c; (c = tam_to_lower((uint8_t)text[n])); n++)
        if (c < 0x80 ? !(c >= 'a' && c <= 'z') && !tam_is_digit(c) && c != '_' && (c != '$' || !n)
                     : space_length(text + n) != 0)
            break;
    return n;
}

static size_t symbol_length(const char *text)
{
    static const char *const longer[] = {
        "<=>", "<=", ">=", "<>", "!=", "==", "||", "::", "<<", ">>", "**", "//"};

    for (size_t i = 0; i < TAM_COUNT(longer); i++)
        if (*text == *longer[i] && !strncmp(text, longer[i], strlen(longer[i])))
            return strlen(longer[i]);
    return strchr("()[],.=<>+-*/%&|^~", *text) != NULL;
}

static enum tam_token scan(const char *text, size_t *length)
{
    const bool hex = tam_to_lower(*text) == 'x' && text[1] == '\'';

    if (!*text) {
        *length = 0;
        return TAM_TOKEN_END;
    }
    if (hex || *text == '\'' || *text == '"' || *text == '`' || (*text == '/' && text[1] == '*')) {
        const size_t quoted = *text == '/' ? 0 : tam_quoted_length(text + hex);

        *length = quoted ? hex + quoted : strlen(text);
        if (!quoted)
            return TAM_TOKEN_UNCLOSED;
        return hex ? TAM_TOKEN_HEX : *text == '\'' ? TAM_TOKEN_STRING : TAM_TOKEN_QUOTED;
    }
    if ((*length = tam_number_length(text))) {
        const size_t letters = word_length(text + *length);

        *length += letters;
        return letters ? TAM_TOKEN_JUNK : TAM_TOKEN_NUMBER;
    }
    if ((*length = word_length(text)))
        return TAM_TOKEN_WORD;
    if ((*length = symbol_length(text)))
        return TAM_TOKEN_SYMBOL;
    *length = 1;
    return TAM_TOKEN_JUNK;
}

void tam_lexer_next(struct tam_lexer *lexer)
{
    lexer->text = skip_blanks(lexer->text + lexer->length);
    lexer->token = scan(lexer->text, &lexer->length);
}

struct tam_lexer tam_lexer_begin(const char *source)
{
    struct tam_lexer lexer = {.source = source, .text = source};

    tam_lexer_next(&lexer);
    return lexer;
}

bool tam_lexer_at_any(const struct tam_lexer *lexer, const char *spellings)
{
    return (lexer->token == TAM_TOKEN_WORD || lexer->token == TAM_TOKEN_SYMBOL) &&
           tam_is_any_word(lexer->text, lexer->length, spellings);
}

bool tam_is_any_word(const char *text, size_t length, const char *words)
{
    for (size_t n; *words; words += n + (words[n] == ' ')) {
        bool same = true;

        for (n = 0; words[n] > ' '; n++)
            same = same && n < length && tam_to_lower(text[n]) == tam_to_lower(words[n]);
        if (same && n == length)
            return true;
    }
    return false;
}

bool tam_lexer_take(struct tam_lexer *lexer, const char *spelling)
{
    if (!tam_lexer_at(lexer, spelling))
        return false;
    tam_lexer_next(lexer);
    return true;
}

bool tam_lexer_take_pair(struct tam_lexer *lexer, const char *first, const char *second)
{
    struct tam_lexer ahead = *lexer;

    if (!tam_lexer_take(&ahead, first) || !tam_lexer_take(&ahead, second))
        return false;
    *lexer = ahead;
    return true;
}

/* Positions count characters, from 1. */
void tam_lexer_locate(const struct tam_lexer *lexer, const char *what, tamis_error *error)
{
    size_t position = 1, line = 1, column = 1;

    for (const char *at = lexer->source; at < lexer->text; at++) {
        const bool starts_character = !tam_utf8_is_continuation((uint8_t)*at);

        position += starts_character;
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + starts_character;
    }
    if (line == 1)
        tam_error_prefix(error, "%s at position %zu", what, position);
    else
        tam_error_prefix(error, "%s at position %zu (line %zu, column %zu)", what, position, line,
                         column);
}

void tam_lexer_complain(const struct tam_lexer *lexer, const char *expected, tamis_error *error)
{
    const size_t excerpt = 40;
    const char *before = lexer->text - TAM_MIN((size_t)(lexer->text - lexer->source), excerpt);
    size_t shown = TAM_MIN(lexer->length, excerpt);

    while (before < lexer->text && tam_utf8_is_continuation((uint8_t)*before))
        before++;
    while (shown < lexer->length && shown > 1 &&
           tam_utf8_is_continuation((uint8_t)lexer->text[shown]))
        shown--;

    const int n_before = (int)(lexer->text - before);
    const char *cut = before > lexer->source ? "..." : "";

    if (lexer->token == TAM_TOKEN_UNCLOSED)
        tam_error_set(error, "this %s is never closed: %.*s",
                      *lexer->text == '/' ? "comment" : "quote", (int)shown, lexer->text);
    else if (lexer->token == TAM_TOKEN_END)
        tam_error_set(error, "expected %s, but the filter ends: %s%.*s <-- here", expected, cut,
                      n_before, before);
    else
        tam_error_set(error, "expected %s: %s%.*s <-- here", expected, cut, n_before + (int)shown,
                      before);
    tam_lexer_locate(lexer, "syntax error", error);
}
