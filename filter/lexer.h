/* The tokens of SQL text. A lexer is a small value: a copy of it looks ahead. */
#ifndef TAMIS_FILTER_LEXER_H
#define TAMIS_FILTER_LEXER_H

#include "column/error.h"
#include "column/utf8.h"

enum tam_token {
    TAM_TOKEN_END,
    TAM_TOKEN_WORD,
    TAM_TOKEN_QUOTED, /* a name */
    TAM_TOKEN_STRING,
    TAM_TOKEN_HEX, /* X'00ff' */
    TAM_TOKEN_NUMBER,
    TAM_TOKEN_SYMBOL,
    TAM_TOKEN_UNCLOSED, /* a quote or comment that does not end */
    TAM_TOKEN_JUNK,
};

struct tam_lexer {
    const char *source;
    enum tam_token token; /* the current one, which stands at `text` */
    const char *text;
    size_t length;
};

struct tam_lexer tam_lexer_begin(const char *source);
void tam_lexer_next(struct tam_lexer *lexer);

/* Whether the token is this keyword, in any case, or this symbol. */
static inline bool tam_lexer_at(const struct tam_lexer *lexer, const char *spelling)
{
    return (lexer->token == TAM_TOKEN_WORD || lexer->token == TAM_TOKEN_SYMBOL) &&
           tam_to_lower(*lexer->text) == tam_to_lower(*spelling) &&
           tam_equal_ignoring_case(lexer->text, lexer->length, spelling);
}

/* The same for any of some spellings, parted by spaces. */
bool tam_lexer_at_any(const struct tam_lexer *lexer, const char *spellings);
bool tam_is_any_word(const char *text, size_t length, const char *words);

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
