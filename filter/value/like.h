/* Compiles LIKE patterns, and matches one string against a pattern. */
#ifndef TAMIS_FILTER_VALUE_LIKE_H
#define TAMIS_FILTER_VALUE_LIKE_H

#include "arrow/field.h"

/* A compiled pattern: the literal texts that every match must contain. Kernels test those first,
 * and often that decides the whole pattern. */
struct tam_like {
    struct tam_bytes prefix, suffix;
    struct tam_bytes infix, next_infix; /* the two longest texts between prefix and suffix */
    enum {
        TAM_LIKE_EQUALS,   /* no wildcard: the value must equal `prefix` */
        TAM_LIKE_ONE_PART, /* only a prefix, a suffix or an infix (or none) needs testing */
        TAM_LIKE_GENERAL,
    } shape;
    struct tam_bytes pattern, escape;
    bool by_code_point; /* whether `_` matches one code point rather than one byte */
};

/* Compiles a pattern. `escape` is one character, or empty for none. The result points into neither
 * `pattern` nor `escape`. */
TAM_MUST_USE int tam_like_compile(struct tam_arena *arena, struct tam_bytes pattern,
                                  struct tam_bytes escape, bool by_code_point, struct tam_like *out,
                                  tamis_error *error);

/* Whether one value matches `pattern` under `op`: LIKE, starts_with, ends_with or contains. The
 * time is at most proportional to the product of the two lengths. An escape character at the end of
 * the pattern matches itself. */
bool tam_text_matches(tamis_op op, struct tam_bytes value, struct tam_bytes pattern,
                      struct tam_bytes escape, bool by_code_point);

#endif
