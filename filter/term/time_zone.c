#include "filter/term/time_zone.h"

#include "filter/term/exact.h"
#include "filter/term/invert.h"
#include "filter/term/strip.h"

/* No zone is further from UTC. Beyond FAR_SECONDS from 1970, the offset is taken to stay as it is.
 */
enum { MOST_OFFSET = 26 * 3600, MOST_SHIFT = 2 * MOST_OFFSET };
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
    enum { TO_WALL, TO_INSTANT, KEEP_CLOCK } kind;
    int64_t ahead; /* for KEEP_CLOCK: the whole days, in seconds, that will be added next */
};

/* Each function up to period_at() gives some seconds around a time, in which the amount to add is
 * `offset`. */

static tamis_time_zone_period to_wall_at(const struct tam_time_zone *zone, int64_t seconds)
{
    return zone->catalog->find_period(zone->named, seconds);
}

static tamis_time_zone_period to_instant_at(const struct tam_time_zone *zone, int64_t seconds)
{
    /* On the clocks, each period begins at its start plus its own offset. */
    tamis_time_zone_period period = to_wall_at(zone, seconds + MOST_OFFSET);
    int64_t end = period.end - MOST_OFFSET;

    while (period.start > -2 * FAR_SECONDS && period.start + period.offset > seconds) {
        end = TAM_MIN(end, period.start + period.offset);
        period = to_wall_at(zone, period.start - 1);
    }
    return (tamis_time_zone_period){TAM_MAX(period.start, -2 * FAR_SECONDS) + period.offset, end,
                                    -period.offset};
}

/* Keeps the times of a period that fall into `other` once `ahead` is added. */
static void narrow(tamis_time_zone_period *period, tamis_time_zone_period other, int64_t ahead)
{
    period->start = TAM_MAX(period->start, TAM_MAX(other.start, -2 * FAR_SECONDS) - ahead);
    period->end = TAM_MIN(period->end, TAM_MIN(other.end, 2 * FAR_SECONDS) - ahead);
}

/* The amount makes up for a change of the offset within the days ahead. */
static tamis_time_zone_period keep_clock_at(const struct shift *shift, int64_t seconds)
{
    tamis_time_zone_period period = to_wall_at(&shift->zone, seconds);
    const int64_t on_clocks = shift->ahead + period.offset;
    const tamis_time_zone_period later = to_wall_at(&shift->zone, seconds + shift->ahead),
                                 wall = to_instant_at(&shift->zone, seconds + on_clocks);

    narrow(&period, later, shift->ahead);
    narrow(&period, wall, on_clocks);
    period.offset = later.offset == period.offset ? 0 : period.offset + wall.offset;
    return period;
}

static tamis_time_zone_period period_at(const struct shift *shift, int64_t seconds)
{
    if (shift->kind == KEEP_CLOCK)
        return keep_clock_at(shift, seconds);
    return (shift->kind == TO_WALL ? to_wall_at : to_instant_at)(&shift->zone, seconds);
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

static int64_t ticks_per_second(const struct tam_term *x)
{
    return (int64_t)tam_wide_power_of_ten(x->scale).words[0];
}

static int run_shift(struct tam_strip *strip, const struct tam_term *term,
                     struct tam_strip_values *x, struct tam_strip_values *out)
{
    const int64_t second = ticks_per_second(term);
    const double most = TAM_MIN((double)FAR_SECONDS * (double)second, TAM_MOST_NARROW) / 2;
    tamis_time_zone_period period = {0};

    if (x->narrow && x->bound >= most)
        tam_strip_tighten(strip, x);
    if (!x->narrow || x->bound >= most)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results = tam_strip_integers(strip, x->bound + MOST_SHIFT * (double)second, out);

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
        tam_wide_multiply(tam_wide_of(MOST_SHIFT), tam_wide_power_of_ten(term->scale));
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

static const struct tam_term *shifted(struct tam_maker *m, const struct tam_term *x,
                                      struct shift shift)
{
    static const struct tam_primitive primitive = {"change_zone", run_shift, shift_row,
                                                   .invert = invert_shift};

    return tam_term_unary(
        m,
        (struct tam_term){
            &primitive, .type = shift.kind == TO_WALL ? TAM_TERM_WALL : TAM_TERM_INSTANT,
            .scale = x->scale, .bound = x->bound + MOST_SHIFT * (double)ticks_per_second(x),
            .detail = tam_maker_copy(m, &shift, sizeof shift)},
        x);
}

static const struct tam_term *convert(struct tam_maker *m, const struct tam_time_zone *zone,
                                      const struct tam_term *x, enum tam_term_type to)
{
    const bool to_wall = to == TAM_TERM_WALL;

    if (x->type == TAM_TERM_DATE)
        x = tam_term_as(m, tam_exact_times(m, x, TAM_DAY / TAM_SECOND), TAM_TERM_WALL, 0);
    if (x->type == to)
        return x;
    if (zone->catalog)
        return shifted(m, x, (struct shift){*zone, .kind = to_wall ? TO_WALL : TO_INSTANT});

    const int64_t offset = ticks_per_second(x) * zone->offset;

    return tam_term_as(m, tam_exact_plus(m, x, to_wall ? offset : -offset), to, x->scale);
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

const struct tam_term *tam_keep_clock(struct tam_maker *m, const struct tam_time_zone *zone,
                                      const struct tam_term *x, int64_t days)
{
    const int64_t day = TAM_DAY / TAM_SECOND, most = FAR_SECONDS / 2 / day;

    if (!zone->catalog || !days)
        return x;
    return shifted(m, x,
                   (struct shift){*zone, KEEP_CLOCK, TAM_MAX(TAM_MIN(days, most), -most) * day});
}
