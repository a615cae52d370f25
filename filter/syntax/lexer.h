/* The tokens of SQL text. A lexer is a small value: a copy of it looks ahead. */
#ifndef TAMIS_FILTER_SYNTAX_LEXER_H
#define TAMIS_FILTER_SYNTAX_LEXER_H

#include "base/error.h"
#include "base/utf8.h"

enum tam_token {
    TAM_TOKEN_END, /* of the text, or the semicolon that ends it */
    TAM_TOKEN_WORD,
    TAM_TOKEN_QUOTED, /* a name */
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
    enum tam_token token; /* the current one, which stands at `text` */
    const char *text;
    size_t length;
    bool backslash_escapes; /* in strings, as in Spark. A string that has one is then foreign. */
};

struct tam_lexer tam_lexer_begin(const char *source);
void tam_lexer_next(struct tam_lexer *lexer);

/* Whether no grammar goes on from here. */
static inline bool tam_lexer_is_stuck(const struct tam_lexer *lexer)
{
    return lexer->token == TAM_TOKEN_END || lexer->token == TAM_TOKEN_UNCLOSED ||
           lexer->token == TAM_TOKEN_JUNK;
}

/* What backslashes do to a text in an engine where they escape, as in Spark's 'it\'s'. */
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

/* The same for any of some spellings, parted by spaces. */
bool tam_lexer_at_any(const struct tam_lexer *lexer, const char *spellings);

/* As tam_lexer_at(), and moves on if it is. */
bool tam_lexer_take(struct tam_lexer *lexer, const char *spelling);

/* The same for two tokens in a row: takes both or neither. */
bool tam_lexer_take_pair(struct tam_lexer *lexer, const char *first, const char *second);

/* Puts the token's position in front of the message of a failure. */
void tam_lexer_locate(const struct tam_lexer *lexer, const char *what, tamis_error *error);

void tam_lexer_complain(const struct tam_lexer *lexer, const char *expected, tamis_error *error);

/* A syntax error at the token. */
static inline int tam_lexer_expected(const struct tam_lexer *lexer, const char *expected,
                                     tamis_error *error)
{
    tam_lexer_complain(lexer, expected, error);
    return EINVAL;
}

#endif
