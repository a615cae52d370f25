/* LIKE patterns. */
#ifndef TAMIS_FILTER_VALUE_LIKE_H
#define TAMIS_FILTER_VALUE_LIKE_H

#include "arrow/field.h"

/* What any match must have. Kernels test that first, and often it is the whole pattern. */
struct tam_like {
    struct tam_bytes prefix, suffix;
    struct tam_bytes infix, next_infix; /* the two longest texts between them */
    enum {
        TAM_LIKE_EQUALS,   /* the prefix: there is no wildcard */
        TAM_LIKE_ONE_PART, /* at most one of the three is there, and it decides */
        TAM_LIKE_GENERAL,
    } shape;
    struct tam_bytes pattern, escape;
    bool by_code_point; /* `_` is one, rather than one byte */
};

/* `escape` is one character, or empty for none. The result does not point into either. */
TAM_MUST_USE int tam_like_compile(struct tam_arena *arena, struct tam_bytes pattern,
                                  struct tam_bytes escape, bool by_code_point, struct tam_like *out,
                                  tamis_error *error);

/* LIKE, starts_with, ends_with or contains on one value, in time bounded by the product of the
 * lengths. An escape that ends a pattern stands for itself. */
bool tam_text_matches(tamis_op op, struct tam_bytes value, struct tam_bytes pattern,
                      struct tam_bytes escape, bool by_code_point);

#endif
