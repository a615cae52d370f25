/* Turns a test of a term's result into a test of its argument, as far down as that goes. So
 * `year(d) = 2024` becomes a range of `d`, which needs no computing, and which zones can judge. */
#ifndef TAMIS_FILTER_TERM_INVERT_H
#define TAMIS_FILTER_TERM_INVERT_H

#include "filter/term/term.h"

/* A range whose ends lie far beyond any value, yet far from overflowing. */
#define TAM_ALL_INTEGERS                                                                           \
    ((struct tam_wide_range){{{0, 0, 0, 0, -(UINT64_C(1) << 32)}},                                 \
                             {{0, 0, 0, 0, UINT64_C(1) << 32}}})

/* The integers for which a test passes. The ranges may overlap, and come in any order. */
struct tam_preimage {
    struct tam_maker *maker;
    struct tam_wide_range *ranges;
    size_t count;
    bool nulls_pass;
};

/* Ignores a range that is empty. */
void tam_preimage_add(struct tam_preimage *preimage, struct tam_wide_range range);

static inline struct tam_wide_range tam_range_overlap(struct tam_wide_range a,
                                                      struct tam_wide_range b)
{
    return (struct tam_wide_range){tam_wide_less(a.start, b.start) ? b.start : a.start,
                                   tam_wide_less(a.end, b.end) ? a.end : b.end};
}

/* Inverting takes microseconds for each range, so it stops at a test with more than this many. */
#define TAM_MOST_INVERTED 256

/* Replaces the integers of an exact term with those of the deepest term that decides the same rows,
 * and returns that. */
const struct tam_term *tam_invert(const struct tam_term *term, struct tam_preimage *passing);

#endif
