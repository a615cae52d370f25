#include "filter/syntax/lexer.h"

#include <string.h>

#include "arrow/name.h"
#include "filter/value/characters.h"
#include "filter/value/number.h"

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

        if (tam_space_length(text))
            text += tam_space_length(text);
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
                     : tam_space_length(text + n) != 0)
            break;
    return n;
}

static size_t symbol_length(const char *text)
{
    /* The first match wins, so `<=>` must come before `<=`. */
    static const char longer[][5] = {"<=>", "<=", ">=",   "<>",  "!=",  "==",  "||", "::",  "<<",
                                     ">>>", ">>", "**",   "//",  "->>", "->",  "=>", ":=",  "<->",
                                     "<@",  "@>", "@@",   "^@",  "&&",  "#>>", "#>", "~~*", "~~~",
                                     "~~",  "~*", "!~~*", "!~~", "!~*", "!~"};

    if (strchr("()[]{},.", *text))
        return 1;
    for (size_t i = 0; i < TAM_COUNT(longer); i++)
        if (*text == *longer[i] && !strncmp(text, longer[i], strlen(longer[i])))
            return strlen(longer[i]);
    return strchr("=<>+-*/%&|^~!@#:", *text) != NULL;
}

/* As tam_quoted_length(), where a backslash escapes the next character. */
static size_t escaped_length(const char *text)
{
    for (const char *at = text + 1; *at; at++) {
        if (*at == *text && at[1] != *text)
            return (size_t)(at - text) + 1;
        at += (*at == *text || *at == '\\') && at[1];
    }
    return 0;
}

/* The length of the X, E, N, B, R or U& before a quote; 0 if the text starts otherwise. */
static size_t prefix_length(const char *text)
{
    const int letter = tam_to_lower(*text);

    if (letter == 'u' && text[1] == '&' && text[2] == '\'')
        return 2;
    return (text[1] == '\'' && strchr("xenbr", letter)) || (text[1] == '"' && letter == 'r');
}

static enum tam_token scan_quoted(const char *text, bool backslash_escapes, size_t *length)
{
    const size_t prefix = prefix_length(text);
    const bool escapes = prefix ? tam_to_lower(*text) == 'e' : backslash_escapes && *text == '\'';
    const size_t quoted = (escapes ? escaped_length : tam_quoted_length)(text + prefix);

    *length = quoted ? prefix + quoted : strlen(text);
    if (!quoted)
        return TAM_TOKEN_UNCLOSED;
    if (prefix)
        return tam_to_lower(*text) == 'x' ? TAM_TOKEN_HEX : TAM_TOKEN_FOREIGN;
    if (escapes && memchr(text, '\\', quoted))
        return TAM_TOKEN_FOREIGN;
    return *text == '\'' ? TAM_TOKEN_STRING : TAM_TOKEN_QUOTED;
}

/* A string such as $$..$$ or $tag$..$tag$, or else a parameter such as $1 or $name. */
static enum tam_token scan_dollar(const char *text, size_t *length)
{
    size_t n = 1;

    for (int c; (c = tam_to_lower((uint8_t)text[n])); n++)
        if (c < 0x80 ? !(c >= 'a' && c <= 'z') && !tam_is_digit(c) && c != '_'
                     : tam_space_length(text + n) != 0)
            break;
    if (text[n] != '$' || tam_is_digit(text[1])) {
        *length = n;
        return n > 1 ? TAM_TOKEN_FOREIGN : TAM_TOKEN_JUNK;
    }

    const char *end = text + ++n;

    while ((end = strchr(end, '$')) && strncmp(end, text, n) != 0)
        end++;
    *length = end ? (size_t)(end - text) + n : strlen(text);
    return end ? TAM_TOKEN_FOREIGN : TAM_TOKEN_UNCLOSED;
}

/* A number of `*length` bytes, and the letters that touch it. */
static enum tam_token scan_number(const char *text, size_t *length)
{
    const char *letters = text + *length;
    const size_t n = word_length(letters);

    if (!n || tam_is_any_word(letters, n, "AND BETWEEN ELSE END IN IS NOT OR THEN WHEN XOR"))
        return TAM_TOKEN_NUMBER;

    const bool has_base = *length == 1 && *text == '0' && n > 1 && strchr("xXbB", *letters) &&
                          strspn(letters + 1, "0123456789abcdefABCDEF_") == n - 1;

    if (*letters == '_' && tam_is_digit(letters[1])) { /* 1_000.000_1 */
        while (text[*length] == '_' && tam_is_digit(text[*length + 1]))
            *length += 1 + tam_number_length(text + *length + 1);
        return TAM_TOKEN_FOREIGN;
    }
    /* Other dialects have numbers such as 0x1F, and Spark has suffixes, as in 10L and 1.5BD. */
    *length += n;
    return has_base || tam_is_any_word(letters, n, "BD D F L S Y") ? TAM_TOKEN_FOREIGN
                                                                   : TAM_TOKEN_JUNK;
}

static enum tam_token scan(const char *text, bool backslash_escapes, size_t *length)
{
    if (!*text || (*text == ';' && !*skip_blanks(text + strspn(text, ";")))) {
        *length = 0;
        return TAM_TOKEN_END;
    }
    if (*text == '/' && text[1] == '*') {
        *length = strlen(text);
        return TAM_TOKEN_UNCLOSED;
    }
    if (*text == '\'' || *text == '"' || *text == '`' || prefix_length(text))
        return scan_quoted(text, backslash_escapes, length);
    if (*text == '$')
        return scan_dollar(text, length);
    if (*text == '?') {
        *length = 1 + strspn(text + 1, "0123456789");
        return TAM_TOKEN_FOREIGN;
    }
    if ((*length = tam_number_length(text)))
        return scan_number(text, length);
    if ((*length = word_length(text)))
        return TAM_TOKEN_WORD;
    if ((*length = symbol_length(text)))
        return TAM_TOKEN_SYMBOL;
    *length = *text == ';' ? strspn(text, ";") : 1;
    return TAM_TOKEN_JUNK;
}

void tam_lexer_next(struct tam_lexer *lexer)
{
    lexer->text = skip_blanks(lexer->text + lexer->length);
    lexer->token = scan(lexer->text, lexer->backslash_escapes, &lexer->length);
}

enum tam_escapes tam_find_escapes(const char *text)
{
    struct tam_lexer at = {.source = text, .text = text, .backslash_escapes = true};
    enum tam_escapes found = TAM_ESCAPES_NOTHING;
    ptrdiff_t depth = 0;

    if (!strchr(text, '\\'))
        return found;
    for (tam_lexer_next(&at); !tam_lexer_is_stuck(&at) && depth >= 0; tam_lexer_next(&at)) {
        depth += tam_lexer_at(&at, "(") - tam_lexer_at(&at, ")");
        if (at.token == TAM_TOKEN_FOREIGN && *at.text == '\'' && found != TAM_ESCAPES_QUOTES)
            found = tam_quoted_length(at.text) == at.length ? TAM_ESCAPES_CHARACTERS
                                                            : TAM_ESCAPES_QUOTES;
    }
    return at.token == TAM_TOKEN_END && !depth ? found : TAM_ESCAPES_NOTHING;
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
