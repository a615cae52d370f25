#include "filter/term/time_zone.h"

#include "filter/term/exact.h"
#include "filter/term/invert.h"
#include "filter/term/strip.h"

/* No zone is further from UTC. Beyond FAR_SECONDS from 1970, the offset is taken to stay as it is.
 */
enum { MOST_OFFSET = 26 * 3600 };
#define FAR_SECONDS (INT64_C(1) << 60)

int tam_time_zone_find(struct tam_arena *arena, const tamis_catalog *catalog, const char *name,
                       struct tam_time_zone *out, tamis_error *error)
{
    tamis_error why = {0};

    *out = (struct tam_time_zone){0};
    if (tam_parse_offset(name, &out->offset))
        return 0;
    while (catalog && !catalog->open_zone)
        catalog = catalog->next;
    if (!catalog)
        return TAM_FAIL(error, ENOTSUP,
                        "the time zone '%.100s' is not an offset such as +02:00, and names need "
                        "tamis_standard_catalog()",
                        name);

    const int status = catalog->open_zone(name, &out->named, &why);

    if (status)
        return TAM_FAIL_AS(error, status, &why);
    out->catalog = catalog;
    return tam_arena_adopt(arena, out->named, catalog->close_zone) ? 0 : tam_out_of_memory(error);
}

/* Adds an amount that depends on the time. */
struct shift {
    struct tam_time_zone zone;
    bool to_wall;
};

/* Some seconds around a time, in which the amount is `offset`. */
static tamis_time_zone_period period_at(const struct shift *shift, int64_t seconds)
{
    const struct tam_time_zone *zone = &shift->zone;

    if (shift->to_wall)
        return zone->catalog->find_period(zone->named, seconds);

    /* On the clocks, each period begins at its start plus its own offset. */
    tamis_time_zone_period period = zone->catalog->find_period(zone->named, seconds + MOST_OFFSET);
    int64_t end = period.end - MOST_OFFSET;

    while (period.start > -2 * FAR_SECONDS && period.start + period.offset > seconds) {
        end = TAM_MIN(end, period.start + period.offset);
        period = zone->catalog->find_period(zone->named, period.start - 1);
    }
    return (tamis_time_zone_period){TAM_MAX(period.start, -2 * FAR_SECONDS) + period.offset, end,
                                    -period.offset};
}

/* As period_at(), in the term's ticks, and for any time at all. */
static struct tam_wide_range stretch_at(const struct tam_term *term, struct tam_wide ticks,
                                        struct tam_wide *amount)
{
    const struct tam_wide second = tam_wide_power_of_ten(term->scale),
                          far = tam_wide_of(FAR_SECONDS);
    const struct tam_wide seconds = tam_wide_floor_divide(ticks, second, amount);
    const int64_t near = tam_wide_less(tam_wide_magnitude(seconds), far) ? (int64_t)seconds.words[0]
                         : tam_wide_is_negative(seconds)                 ? -FAR_SECONDS
                                                                         : FAR_SECONDS;
    const tamis_time_zone_period period = period_at(term->detail, near);

    *amount = tam_wide_multiply(tam_wide_of(period.offset), second);
    return (struct tam_wide_range){
        period.start <= -FAR_SECONDS ? TAM_ALL_INTEGERS.start
                                     : tam_wide_multiply(tam_wide_of(period.start), second),
        period.end > FAR_SECONDS ? TAM_ALL_INTEGERS.end
                                 : tam_wide_multiply(tam_wide_of(period.end), second)};
}

static bool shift_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    stretch_at(term, *x, out);
    *out = tam_wide_add(*x, *out);
    return true;
}

static int run_shift(struct tam_strip *strip, const struct tam_term *term,
                     struct tam_strip_values *x, struct tam_strip_values *out)
{
    const int64_t second = (int64_t)tam_wide_power_of_ten(term->scale).words[0];
    const double most = TAM_MIN((double)FAR_SECONDS * (double)second, TAM_MOST_NARROW) / 2;
    tamis_time_zone_period period = {0};

    if (x->narrow && x->bound >= most)
        tam_strip_tighten(strip, x);
    if (!x->narrow || x->bound >= most)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results = tam_strip_integers(strip, x->bound + MOST_OFFSET * (double)second, out);

    for (size_t i = tam_next_live(strip, 0); results && i < strip->n;
         i = tam_next_live(strip, i + 1)) {
        const int64_t ticks = x->narrow[i], seconds = ticks / second - (ticks % second < 0);

        if (seconds < period.start || seconds >= period.end)
            period = period_at(term->detail, seconds);
        results[i] = ticks + period.offset * second;
    }
    return results ? 0 : ENOMEM;
}

static struct tam_wide_range moved(struct tam_wide_range range, struct tam_wide amount)
{
    return (struct tam_wide_range){tam_wide_subtract(range.start, amount),
                                   tam_wide_subtract(range.end, amount)};
}

/* A time well inside the range stays inside. Near each end, every period is looked at. */
static void invert_shift(const struct tam_term *term, struct tam_wide_range range,
                         struct tam_preimage *out)
{
    const struct tam_wide margin =
        tam_wide_multiply(tam_wide_of(MOST_OFFSET), tam_wide_power_of_ten(term->scale));
    const struct tam_wide ends[] = {range.start, range.end};

    tam_preimage_add(out, (struct tam_wide_range){tam_wide_add(range.start, margin),
                                                  tam_wide_subtract(range.end, margin)});
    for (size_t i = 0; i < TAM_COUNT(ends); i++) {
        struct tam_wide at = tam_wide_subtract(ends[i], margin), amount;

        while (tam_wide_less(at, tam_wide_add(ends[i], margin)) &&
               tam_wide_less(at, TAM_ALL_INTEGERS.end)) {
            const struct tam_wide_range stretch = stretch_at(term, at, &amount);

            tam_preimage_add(out, tam_range_overlap(stretch, moved(range, amount)));
            at = stretch.end;
        }
    }
}

static const struct tam_term *convert(struct tam_maker *m, const struct tam_time_zone *zone,
                                      const struct tam_term *x, enum tam_term_type to)
{
    static const struct tam_primitive primitive = {"change_zone", run_shift, shift_row,
                                                   .invert = invert_shift};
    const bool to_wall = to == TAM_TERM_WALL;

    if (x->type == TAM_TERM_DATE)
        x = tam_term_as(m, tam_exact_times(m, x, TAM_DAY / TAM_SECOND), TAM_TERM_WALL, 0);
    if (x->type == to)
        return x;

    const int64_t second = (int64_t)tam_wide_power_of_ten(x->scale).words[0];

    if (!zone->catalog)
        return tam_term_as(m, tam_exact_plus(m, x, (to_wall ? second : -second) * zone->offset), to,
                           x->scale);
    return tam_term_unary(
        m,
        (struct tam_term){
            &primitive, .type = to, .scale = x->scale,
            .bound = x->bound + MOST_OFFSET * (double)second,
            .detail = tam_maker_copy(m, &(struct shift){*zone, to_wall}, sizeof(struct shift))},
        x);
}

const struct tam_term *tam_wall_time(struct tam_maker *m, const struct tam_time_zone *zone,
                                     const struct tam_term *x)
{
    return convert(m, zone, x, TAM_TERM_WALL);
}

const struct tam_term *tam_instant(struct tam_maker *m, const struct tam_time_zone *zone,
                                   const struct tam_term *x)
{
    return convert(m, zone, x, TAM_TERM_INSTANT);
}
