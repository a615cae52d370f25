/* A monotonic primitive is inverted by bisection on its own `of_row`, so the two cannot disagree.
 */
#include "filter/term/invert.h"

#include "filter/term/constant.h"

void tam_preimage_add(struct tam_preimage *preimage, struct tam_wide_range range)
{
    struct tam_maker *maker = preimage->maker;

    if (maker->status || !tam_wide_less(range.start, range.end))
        return;
    preimage->ranges =
        tam_arena_grow(maker->arena, preimage->ranges, preimage->count, sizeof range);
    if (preimage->ranges)
        preimage->ranges[preimage->count++] = range;
    else
        tam_maker_fail(maker, ENOMEM, "out of memory");
}

/* A primitive as a function of the one argument that is not constant. */
struct curve {
    const struct tam_term *term;
    size_t variable;
    struct tam_wide least, greatest; /* of that argument */
    bool falls;
};

static bool value_at(const struct curve *curve, struct tam_wide x, struct tam_wide *out)
{
    const struct tam_term *term = curve->term;
    struct tam_wide arguments[2] = {x, x};

    if (term->n_arguments == 2)
        arguments[!curve->variable] = term->arguments[!curve->variable]->integer;
    return term->primitive->of_row(term, arguments, out);
}

/* Returns false if the primitive is not monotonic, or may give NULL. */
static bool find_curve(const struct tam_term *term, struct curve *out)
{
    char room[TAM_DOUBLE_DIGITS];
    struct tam_wide first, last;

    if (!term->primitive->is_monotonic)
        return false;
    *out = (struct curve){term, .variable = tam_term_is_constant(term->arguments[0])};
    if (term->n_arguments == 2 && !tam_term_is_constant(term->arguments[!out->variable]))
        return false;

    /* A bound is only as exact as a double. */
    out->greatest = tam_number_floor(
        tam_number_of_double(term->arguments[out->variable]->bound * 1.001 + 1, room), 0);
    out->least = tam_wide_negate(out->greatest);
    if (!value_at(out, out->least, &first) || !value_at(out, out->greatest, &last))
        return false;
    out->falls = tam_wide_less(last, first);
    return true;
}

static bool has_crossed(const struct curve *curve, struct tam_wide x, struct tam_wide level)
{
    struct tam_wide y;

    value_at(curve, x, &y);
    return tam_wide_less(y, level) == curve->falls;
}

/* The least argument whose result is at least `level`, or for a falling curve below it. */
static struct tam_wide find_crossing(const struct curve *curve, struct tam_wide level)
{
    struct tam_wide before = curve->least, after = curve->greatest;

    if (has_crossed(curve, before, level))
        return TAM_ALL_INTEGERS.start;
    if (!has_crossed(curve, after, level))
        return TAM_ALL_INTEGERS.end;
    for (;;) {
        struct tam_wide half = tam_wide_subtract(after, before);

        for (size_t i = 0; i < TAM_COUNT(half.words); i++)
            half.words[i] =
                half.words[i] >> 1 | (i + 1 < TAM_COUNT(half.words) ? half.words[i + 1] << 63 : 0);
        if (tam_wide_is_zero(half))
            return after;
        half = tam_wide_add(before, half);
        *(has_crossed(curve, half, level) ? &after : &before) = half;
    }
}

const struct tam_term *tam_invert(const struct tam_term *term, struct tam_preimage *passing)
{
    for (struct curve curve; !passing->maker->status && passing->count <= TAM_MOST_INVERTED;
         term = term->arguments[curve.variable]) {
        void (*invert)(const struct tam_term *, struct tam_wide_range, struct tam_preimage *) =
            term->primitive->invert;

        curve = (struct curve){0};
        if (!invert && !find_curve(term, &curve))
            break;

        struct tam_preimage below = {passing->maker, .nulls_pass = passing->nulls_pass};

        /* A primitive may have NULLs to add, even to no ranges. */
        if (invert && !passing->count)
            invert(term, (struct tam_wide_range){0}, &below);
        for (size_t i = 0; i < passing->count; i++) {
            const struct tam_wide_range range = passing->ranges[i];

            if (invert)
                invert(term, range, &below);
            else
                tam_preimage_add(&below,
                                 (struct tam_wide_range){
                                     find_crossing(&curve, curve.falls ? range.end : range.start),
                                     find_crossing(&curve, curve.falls ? range.start : range.end)});
        }
        *passing = below;
    }
    return term;
}
