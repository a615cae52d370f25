/* What the sets, Bloom filters and thresholds of <tamis/join.h> share: reading their keys from
 * arrays, and testing a term against them. */
#ifndef TAMIS_FILTER_TERM_MEMBERSHIP_H
#define TAMIS_FILTER_TERM_MEMBERSHIP_H

#include <tamis/filter.h>

#include "base/ref.h"
#include "filter/term/key_strip.h"

struct tam_membership;
typedef int tam_key_visitor(struct tam_membership *membership, const struct tam_key_strip *keys);

struct tam_membership {
    struct tam_ref ref;
    struct tam_arena arena;
    const struct tam_field *field; /* of the arrays of keys */
    const struct tam_term *keys;   /* reads such an array */
    tam_key_visitor *probe;        /* clears the rows that are not members; changes nothing else */
    enum tam_key_form form;
    bool has_null;
    bool is_empty; /* as with `IN ()`, even a NULL is then no member */
    bool has_bounds;
    struct tam_wide least, greatest; /* of floats: ordinals */
};

/* Allocates a zeroed struct of `size` bytes that starts with a membership. The caller ends with
 * tam_release(), also after a failure, if *out is not NULL. */
TAM_MUST_USE int tam_membership_new(size_t size, const struct ArrowSchema *type,
                                    tam_key_visitor *probe, struct tam_membership **out,
                                    tamis_error *error);

/* Gives the arena a reference. Returns false when out of memory. */
bool tam_membership_keep(struct tam_arena *arena, struct tam_membership *membership);

/* Visits each strip of an array of keys, and sets *has_null if it has one. Returns EOVERFLOW,
 * without a message, if a decimal fits no word and the form is not TAM_KEYS_WIDE. */
TAM_MUST_USE int tam_membership_read(struct tam_membership *self, const struct ArrowArray *keys,
                                     tam_key_visitor *visit, bool *has_null, tamis_error *error);

/* Makes the expression that stands for a membership after IN. Returns NULL on failure. */
tamis_expr *tam_expr_membership(tamis_builder *builder, struct tam_membership *membership);

/* The least or the greatest key, as a constant. */
const struct tam_term *tam_membership_bound(struct tam_maker *m, const struct tam_membership *self,
                                            struct tam_wide key);

/* Returns the boolean term `x IN membership`. */
const struct tam_term *tam_membership_test(struct tam_maker *m, struct tam_membership *self,
                                           const struct tam_term *x, tamis_float_order order);

#endif
