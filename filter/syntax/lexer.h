/* Splits SQL text into tokens. A lexer is a small struct: to look ahead, advance a copy of it. */
#ifndef TAMIS_FILTER_SYNTAX_LEXER_H
#define TAMIS_FILTER_SYNTAX_LEXER_H

#include "base/error.h"
#include "base/utf8.h"

enum tam_token {
    TAM_TOKEN_END, /* of the text, or the semicolon that ends it */
    TAM_TOKEN_WORD,
    TAM_TOKEN_QUOTED, /* a name in quotes */
    TAM_TOKEN_STRING,
    TAM_TOKEN_HEX, /* X'00ff' */
    TAM_TOKEN_NUMBER,
    TAM_TOKEN_FOREIGN, /* a value as only other engines write it: E'..', $$..$$, 0x1f, 7L, ?, $1 */
    TAM_TOKEN_SYMBOL,
    TAM_TOKEN_UNCLOSED, /* a quote or comment that does not end */
    TAM_TOKEN_JUNK,
};

struct tam_lexer {
    const char *source;
    enum tam_token token; /* the current token, which starts at `text` */
    const char *text;
    size_t length;
    /* Whether a backslash escapes in strings, as in Spark. A string with one is then
     * TAM_TOKEN_FOREIGN. */
    bool backslash_escapes;
};

struct tam_lexer tam_lexer_begin(const char *source);
void tam_lexer_next(struct tam_lexer *lexer);

/* Whether the lexer is at the end, or at a token that no SQL dialect allows. */
static inline bool tam_lexer_is_stuck(const struct tam_lexer *lexer)
{
    return lexer->token == TAM_TOKEN_END || lexer->token == TAM_TOKEN_UNCLOSED ||
           lexer->token == TAM_TOKEN_JUNK;
}

/* How the meaning of a text changes in an engine where backslashes escape, as in Spark's
 * 'it\'s'. */
enum tam_escapes {
    TAM_ESCAPES_NOTHING, /* no string has one, or the text is malformed for such an engine */
    TAM_ESCAPES_CHARACTERS,
    TAM_ESCAPES_QUOTES, /* its strings end in other places than for Tamis */
};

enum tam_escapes tam_find_escapes(const char *text);

/* Whether the token is this keyword, in any case, or this symbol. */
static inline bool tam_lexer_at(const struct tam_lexer *lexer, const char *spelling)
{
    return (lexer->token == TAM_TOKEN_WORD || lexer->token == TAM_TOKEN_SYMBOL) &&
           tam_to_lower(*lexer->text) == tam_to_lower(*spelling) &&
           tam_equal_ignoring_case(lexer->text, lexer->length, spelling);
}

/* Like tam_lexer_at(), for any of several space-separated spellings. */
bool tam_lexer_at_any(const struct tam_lexer *lexer, const char *spellings);

/* Like tam_lexer_at(), but also advances past the token if it matches. */
bool tam_lexer_take(struct tam_lexer *lexer, const char *spelling);

/* Like tam_lexer_take(), for two consecutive tokens. Advances past both or neither. */
bool tam_lexer_take_pair(struct tam_lexer *lexer, const char *first, const char *second);

/* Puts the token's position in front of the message of a failure. */
void tam_lexer_locate(const struct tam_lexer *lexer, const char *what, tamis_error *error);

void tam_lexer_complain(const struct tam_lexer *lexer, const char *expected, tamis_error *error);

/* Reports a syntax error at the current token, and returns EINVAL. */
static inline int tam_lexer_expected(const struct tam_lexer *lexer, const char *expected,
                                     tamis_error *error)
{
    tam_lexer_complain(lexer, expected, error);
    return EINVAL;
}

#endif
