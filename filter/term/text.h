/* Terms of strings. They count characters as code points, and binary values in bytes. */
#ifndef TAMIS_FILTER_TERM_TEXT_H
#define TAMIS_FILTER_TERM_TEXT_H

#include "filter/term/term.h"

/* `function` is the catalog's, which is called only for strings that are not ASCII. */
const struct tam_term *tam_text_change_case(struct tam_maker *m, const struct tam_term *x,
                                            const tamis_function *function, bool to_upper);

const struct tam_term *tam_text_length(struct tam_maker *m, const struct tam_term *x);

/* At most `length` characters, after the first `skipped`. With `from_end`, both count backwards. */
struct tam_cut {
    uint64_t skipped, length;
    bool from_end;
};

const struct tam_term *tam_text_cut(struct tam_maker *m, const struct tam_term *x,
                                    struct tam_cut cut);

/* Removes any of the characters from one end or both. */
struct tam_trim {
    struct tam_bytes characters;
    bool at_start, at_end;
};

const struct tam_term *tam_text_trim(struct tam_maker *m, const struct tam_term *x,
                                     struct tam_trim trim);

#endif
