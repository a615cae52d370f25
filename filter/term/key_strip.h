/* Puts the values of a term into the form that a set or a Bloom filter has its keys in. Nothing is
 * rounded: a value that the form cannot hold equals no key. */
#ifndef TAMIS_FILTER_TERM_KEY_STRIP_H
#define TAMIS_FILTER_TERM_KEY_STRIP_H

#include "filter/term/strip.h"

enum tam_key_form {
    /* As words. */
    TAM_KEYS_SIGNED,
    TAM_KEYS_UNSIGNED,
    TAM_KEYS_FLOAT, /* the ordinals of doubles; see floats.h */
    /* As strings. */
    TAM_KEYS_BYTES,
    TAM_KEYS_WIDE, /* integers of TAM_MAX_KEY bytes */
};

struct tam_key_conversion {
    enum tam_key_form form;
    const struct tam_term *from, *keys;
    struct tam_wide divisor; /* if both are exact: a key's unit in those of `from`; 0 if the same */
    bool drops_nan;
};

struct tam_key_strip {
    const struct tam_strip *strip;
    uint64_t *rows;        /* those that are not null, and that a key could equal */
    const uint64_t *words; /* NULL if the keys are `strings` */
    struct tam_strings strings;
};

/* Sets the words or the strings of `keys`, and narrows its rows. Returns 0 or ENOMEM. */
TAM_MUST_USE int tam_key_strip_fill(struct tam_key_strip *keys,
                                    const struct tam_key_conversion *conversion,
                                    struct tam_strip_values values);

static inline size_t tam_next_key(const struct tam_key_strip *keys, size_t row)
{
    return tam_next_set(keys->rows, row, keys->strip->n);
}

static inline struct tam_bytes tam_key_string(const struct tam_key_strip *keys, size_t row)
{
    return tam_string_at(&keys->strings, row, keys->strings.layout);
}

#endif
