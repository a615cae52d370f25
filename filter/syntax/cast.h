/* Parses SQL type names, and casts literals to those types. */
#ifndef TAMIS_FILTER_SYNTAX_CAST_H
#define TAMIS_FILTER_SYNTAX_CAST_H

#include "filter/syntax/expr.h"
#include "filter/syntax/lexer.h"

struct tam_sql_type {
    const char *name; /* NULL for one that Tamis does not know */
    enum tam_type type;
    size_t width; /* of integers and floats */
    bool is_zoned;
    int64_t parameters[2];
    size_t n_parameters;
};

/* Parses a type such as INT or DECIMAL(4, 2), and returns whether it succeeded. The lexer advances
 * only on success. */
bool tam_take_sql_type(struct tam_lexer *lexer, struct tam_sql_type *out);

/* Casts a literal in place. EINVAL if the type cannot hold it; ENOTSUP if engines differ on the
 * result, as on CAST(3.7 AS INT), or if the cast is not one that Tamis knows. */
TAM_MUST_USE int tam_cast(struct tam_arena *arena, struct tam_literal *literal,
                          const struct tam_sql_type *type, tamis_error *error);

/* Converts a string literal in place to the number that it would be without its quotes. */
TAM_MUST_USE int tam_cast_to_bare_number(struct tam_arena *arena, struct tam_literal *literal,
                                         tamis_error *error);

/* Converts a string literal in place to an instant, a time or a duration, whichever `type`
 * holds. */
TAM_MUST_USE int tam_cast_to_temporal(struct tam_literal *literal, enum tam_type type,
                                      tamis_error *error);

/* The kind of literal that a temporal type holds; TAM_LITERAL_NULL for other types. */
enum tam_literal_kind tam_temporal_kind(enum tam_type type);

#endif
