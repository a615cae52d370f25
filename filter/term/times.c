/* The functions of dates and times. The parts of a timestamp with a zone are those that the clocks
 * of the filter's zone show. */
#include <time.h>

#include "filter/term/calendar.h"
#include "filter/term/constant.h"
#include "filter/term/exact.h"
#include "filter/term/functions.h"
#include "filter/term/time_zone.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MICROSECOND_DIGITS = 6 };

/* 1 January 1970 was a Thursday, three days into its week. */
enum { WEEK = 7, THURSDAY = 3 };

static int64_t ticks_of(const struct tam_term *x, int64_t seconds)
{
    return seconds * (int64_t)tam_wide_power_of_ten(x->scale).words[0];
}

static const struct tam_term *as_integer(struct tam_maker *m, const struct tam_term *x)
{
    return tam_term_as(m, x, TAM_TERM_INTEGER, 0);
}

const struct tam_term *tam_date_of_moment(struct tam_maker *m, const struct tam_term *x)
{
    if (x->type == TAM_TERM_DATE)
        return x;
    return tam_term_as(m,
                       tam_exact_floor_divide(m, tam_wall_time(m, &m->zone, x), ticks_of(x, DAY)),
                       TAM_TERM_DATE, 0);
}

const struct tam_term *tam_time_of_moment(struct tam_maker *m, const struct tam_term *x)
{
    return tam_term_as(m, tam_exact_modulo(m, tam_wall_time(m, &m->zone, x), ticks_of(x, DAY)),
                       TAM_TERM_TIME, x->scale);
}

const struct tam_term *tam_call_now(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    struct timespec clock;

    if (!m->session.now) {
        clock_gettime(CLOCK_REALTIME, &clock);
        m->session.now = (int64_t)clock.tv_sec * 1000000 + clock.tv_nsec / 1000;
    }
    m->has_read_clock = true;

    const struct tam_term *now =
        tam_exact_constant(m, TAM_TERM_INSTANT, MICROSECOND_DIGITS, tam_wide_of(m->session.now));

    return call->variant == TAM_TERM_DATE   ? tam_date_of_moment(m, now)
           : call->variant == TAM_TERM_WALL ? tam_wall_time(m, &m->zone, now)
                                            : now;
}

static const struct tam_term *last_as_moment(const struct tam_call *call)
{
    return tam_read_string_like(call->maker, call->arguments[call->n_arguments - 1], TAM_TERM_WALL);
}

const struct tam_term *tam_call_to_date(const struct tam_call *call)
{
    const struct tam_term *x = call->arguments[0];

    if (!tam_term_is_moment(x) && x->type != TAM_TERM_STRING)
        return NULL;
    return tam_function_cast(call->maker, x,
                             &(struct tam_sql_type){.name = "DATE", .type = TAM_TYPE_DATE});
}

const struct tam_term *tam_call_at_time_zone(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    const struct tam_term *name = call->arguments[0], *x = last_as_moment(call);
    struct tam_time_zone zone;

    if (name->type != TAM_TERM_STRING || !tam_term_is_moment(x))
        return NULL;
    /* PostgreSQL reads the sign of an offset the other way round, and DuckDB a date as local. */
    if (!tam_term_is_constant(name) ||
        strpbrk((const char *)name->bytes.data, "+-") == (const char *)name->bytes.data ||
        x->type == TAM_TERM_DATE)
        return tam_maker_fail(m, ENOTSUP,
                              "AT TIME ZONE without a timestamp and a zone's name in quotes");
    if (!tam_maker_check(m, tam_time_zone_find(m->arena, m->session.catalog,
                                               (const char *)name->bytes.data, &zone, m->error)))
        return &tam_null_term;
    return (x->type == TAM_TERM_INSTANT ? tam_wall_time : tam_instant)(m, &zone, x);
}

/* Returns 0 after a failure. */
static enum tam_time_part part_named(const struct tam_call *call)
{
    static const char *const names[] = {
        [TAM_PART_YEAR] = "year years y yr yrs",
        [TAM_PART_QUARTER] = "quarter quarters qtr",
        [TAM_PART_MONTH] = "month months mon mons",
        [TAM_PART_WEEK] = "week weeks w weekofyear",
        [TAM_PART_DAY] = "day days d dayofmonth",
        [TAM_PART_HOUR] = "hour hours h hr hrs",
        [TAM_PART_MINUTE] = "minute minutes m min mins",
        [TAM_PART_SECOND] = "second seconds s sec secs",
        [TAM_PART_MILLISECOND] = "millisecond milliseconds ms",
        [TAM_PART_MICROSECOND] = "microsecond microseconds us",
        [TAM_PART_ISO_YEAR] = "isoyear yearofweek",
        [TAM_PART_DAY_OF_YEAR] = "doy dayofyear",
        [TAM_PART_ISO_WEEKDAY] = "isodow dow_iso dayofweek_iso",
        [TAM_PART_EPOCH] = "epoch",
        [TAM_PART_WEEKDAY] = "dow dayofweek weekday",
    };
    const struct tam_term *name = call->arguments[0];

    if (name->type != TAM_TERM_STRING || !tam_term_is_constant(name)) {
        tam_maker_fail(call->maker, ENOTSUP, "%s() without the name of a part in quotes first",
                       call->name);
        return 0;
    }
    for (size_t part = 1; part < TAM_COUNT(names); part++)
        if (tam_is_any_word((const char *)name->bytes.data, name->bytes.size, names[part]))
            return (enum tam_time_part)part;
    tam_maker_fail(call->maker, ENOTSUP, "'%.40s' as a part of a time", name->bytes.data);
    return 0;
}

static const struct tam_term *monday_of(struct tam_maker *m, const struct tam_term *date)
{
    return tam_exact_plus(
        m,
        tam_exact_times(m, tam_exact_floor_divide(m, tam_exact_plus(m, date, THURSDAY), WEEK),
                        WEEK),
        -THURSDAY);
}

/* Counted from 0. */
static const struct tam_term *day_of_year(struct tam_maker *m, const struct tam_term *date)
{
    return tam_exact_subtract(m, date, tam_calendar_floor(m, date, 12));
}

/* A week belongs to the year of its Thursday. */
static const struct tam_term *part_of_date(struct tam_maker *m, const struct tam_term *date,
                                           enum tam_time_part part)
{
    if (part == TAM_PART_WEEK || part == TAM_PART_ISO_YEAR)
        date = tam_exact_plus(m, monday_of(m, date), THURSDAY);
    switch (part) {
    case TAM_PART_QUARTER:
        return tam_exact_floor_divide(
            m, tam_exact_plus(m, tam_calendar_part(m, date, TAM_MONTH), 2), 3);
    case TAM_PART_MONTH:
        return tam_calendar_part(m, date, TAM_MONTH);
    case TAM_PART_WEEK:
        return tam_exact_plus(m, tam_exact_floor_divide(m, day_of_year(m, date), WEEK), 1);
    case TAM_PART_DAY:
        return tam_calendar_part(m, date, TAM_DAY_OF_MONTH);
    case TAM_PART_DAY_OF_YEAR:
        return tam_exact_plus(m, day_of_year(m, date), 1);
    case TAM_PART_ISO_WEEKDAY:
        return tam_exact_plus(m, tam_exact_modulo(m, tam_exact_plus(m, date, THURSDAY), WEEK), 1);
    default:
        return tam_calendar_part(m, date, TAM_YEAR);
    }
}

static bool is_of_clock(enum tam_time_part part)
{
    return part >= TAM_PART_HOUR && part <= TAM_PART_MICROSECOND;
}

const struct tam_term *tam_call_date_part(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    const enum tam_time_part part =
        call->variant ? (enum tam_time_part)call->variant : part_named(call);
    const struct tam_term *x = last_as_moment(call);

    if (part == TAM_PART_WEEKDAY)
        return tam_maker_fail(m, ENOTSUP,
                              "the day of the week, which engines number differently: use "
                              "isodow(), where Monday is 1 and Sunday 7");
    if (!call->variant && is_of_clock(part) && part >= TAM_PART_SECOND)
        return tam_maker_fail(m, ENOTSUP,
                              "extracting seconds or less, which engines give with or without a "
                              "fraction: use second()");
    if (x->type == TAM_TERM_DURATION && part != TAM_PART_EPOCH)
        return tam_maker_fail(m, ENOTSUP, "the parts of an interval: use epoch() for its seconds");
    if (m->status || x->type < TAM_TERM_DATE || x->type > TAM_TERM_DURATION || x->months)
        return NULL;
    if (part == TAM_PART_EPOCH)
        return tam_term_as(m, x->type == TAM_TERM_DATE ? tam_wall_time(m, &m->zone, x) : x,
                           TAM_TERM_DECIMAL, x->scale);
    if (!is_of_clock(part))
        return tam_term_is_moment(x)
                   ? as_integer(m, part_of_date(m, tam_date_of_moment(m, x), part))
                   : NULL;
    if (x->type != TAM_TERM_TIME)
        x = tam_time_of_moment(m, x);
    if (part != TAM_PART_HOUR)
        x = tam_exact_modulo(m, x, ticks_of(x, part == TAM_PART_MINUTE ? HOUR : MINUTE));
    return as_integer(m, tam_exact_floor_divide(m, x,
                                                ticks_of(x, part == TAM_PART_HOUR     ? HOUR
                                                            : part == TAM_PART_MINUTE ? MINUTE
                                                                                      : 1)));
}

/* An instant keeps its offset, so that the two hours which share a name stay apart. */
static const struct tam_term *floor_clock(struct tam_maker *m, const struct tam_term *x,
                                          enum tam_time_part part)
{
    static const int64_t nanoseconds[] = {[TAM_PART_HOUR] = HOUR * TAM_SECOND,
                                          [TAM_PART_MINUTE] = MINUTE * TAM_SECOND,
                                          [TAM_PART_SECOND] = TAM_SECOND,
                                          [TAM_PART_MILLISECOND] = 1000000,
                                          [TAM_PART_MICROSECOND] = 1000};
    const int64_t step = TAM_MAX(nanoseconds[part] / (TAM_SECOND / ticks_of(x, 1)), 1);

    if (x->type == TAM_TERM_INSTANT && part < TAM_PART_SECOND && !tam_time_zone_is_utc(&m->zone))
        return tam_exact_subtract(m, x, tam_exact_modulo(m, tam_wall_time(m, &m->zone, x), step));
    return tam_exact_times(m, tam_exact_floor_divide(m, x, step), step);
}

const struct tam_term *tam_call_date_trunc(const struct tam_call *call)
{
    struct tam_maker *m = call->maker;
    const enum tam_time_part part = part_named(call);
    const struct tam_term *x = last_as_moment(call);

    if (part > TAM_PART_MICROSECOND || x->type == TAM_TERM_TIME || x->type == TAM_TERM_DURATION)
        return tam_maker_fail(m, ENOTSUP, "%s() of this part of %s", call->name,
                              tam_term_type_name(x).text);
    if (m->status || !tam_term_is_moment(x))
        return NULL;
    if (is_of_clock(part))
        return floor_clock(m, x->type == TAM_TERM_DATE ? tam_wall_time(m, &m->zone, x) : x, part);

    const struct tam_term *date = tam_date_of_moment(m, x);

    if (part == TAM_PART_WEEK)
        date = monday_of(m, date);
    else if (part != TAM_PART_DAY)
        date = tam_calendar_floor(m, date,
                                  part == TAM_PART_YEAR      ? 12
                                  : part == TAM_PART_QUARTER ? 3
                                                             : 1);
    return (x->type == TAM_TERM_INSTANT ? tam_instant : tam_wall_time)(m, &m->zone, date);
}

/* Gives an interval its months and days. One that is not constant may have no months, and its
 * `days` only says that it has some. */
static const struct tam_term *with_calendar(struct tam_maker *m, const struct tam_term *x,
                                            tam_int128 months, tam_int128 days)
{
    struct tam_term *copy = x->type == TAM_TERM_NULL ? NULL : tam_maker_copy(m, x, sizeof *x);

    if (!copy)
        return &tam_null_term;
    if (months && !tam_term_is_constant(x))
        return tam_maker_fail(m, ENOTSUP, "months or years in an interval that is not constant");
    if (months != (int32_t)months || days != (int64_t)days)
        return tam_maker_fail(m, EINVAL, "an interval is out of range");
    copy->months = (int64_t)months;
    copy->days = (int64_t)days;
    return copy;
}

const struct tam_term *tam_interval_times(struct tam_maker *m, const struct tam_term *interval,
                                          const struct tam_term *factor)
{
    int64_t times;

    if (factor->type != TAM_TERM_INTEGER)
        return tam_term_is_number(factor)
                   ? tam_maker_fail(m, ENOTSUP, "an interval times a fraction")
                   : NULL;
    if (!tam_constant_integer(factor, &times))
        times = 1;
    return with_calendar(m, tam_exact_multiply(m, interval, factor),
                         (tam_int128)interval->months * times, (tam_int128)interval->days * times);
}

static const struct tam_term *add_months(struct tam_maker *m, const struct tam_term *x,
                                         int64_t months)
{
    if (!months)
        return x;

    const struct tam_term *date =
        tam_wall_time(m, &m->zone, tam_calendar_add_months(m, tam_date_of_moment(m, x), months));

    return x->type == TAM_TERM_DATE ? date : tam_exact_add(m, date, tam_time_of_moment(m, x));
}

/* If any part of an interval is negative, DuckDB adds its time to an instant first, where Spark and
 * DataFusion add it last. */
static bool engines_differ_in_order(struct tam_maker *m, const struct tam_term *interval)
{
    const struct tam_wide seconds =
        tam_wide_of((tam_int128)interval->days * (TAM_DAY / TAM_SECOND));
    const struct tam_term *time =
        tam_exact_subtract(m, interval, tam_exact_constant(m, TAM_TERM_DURATION, 0, seconds));

    return !tam_wide_is_zero(time->integer) &&
           (interval->months < 0 || interval->days < 0 || tam_wide_is_negative(time->integer));
}

/* Months and days move the clocks' date, and the rest is time that passes. */
static const struct tam_term *add_interval(struct tam_maker *m, const struct tam_term *x,
                                           const struct tam_term *y)
{
    if (x->type != TAM_TERM_INSTANT)
        return tam_exact_add(m, tam_wall_time(m, &m->zone, add_months(m, x, y->months)), y);
    if (!y->months && (!y->days || !m->zone.catalog))
        return tam_exact_add(m, x, y);
    if (!tam_term_is_constant(y))
        return tam_maker_fail(m, ENOTSUP, "days that are not constant, added in a named time zone");
    if (engines_differ_in_order(m, y))
        return tam_maker_fail(
            m, ENOTSUP,
            "a negative interval of both a date and a time, on a timestamp with a "
            "zone: engines differ in the order, so write two intervals");
    if (y->months)
        x = tam_instant(m, &m->zone, add_months(m, tam_wall_time(m, &m->zone, x), y->months));
    return tam_exact_add(m, tam_keep_clock(m, &m->zone, x, y->days), y);
}

const struct tam_term *tam_signed_difference(struct tam_maker *m, const struct tam_term *x,
                                             const struct tam_term *y)
{
    if (x->months || y->months)
        return tam_maker_fail(m, ENOTSUP, "comparing months or years, whose length varies");
    if (x->type == y->type || (tam_term_is_number(x) && tam_term_is_number(y)))
        return tam_exact_subtract(m, x, y);
    if (!tam_term_is_moment(x) || !tam_term_is_moment(y))
        return NULL;
    if (x->type == TAM_TERM_INSTANT || y->type == TAM_TERM_INSTANT)
        return tam_exact_subtract(m, tam_instant(m, &m->zone, x), tam_instant(m, &m->zone, y));
    return tam_exact_subtract(m, tam_wall_time(m, &m->zone, x), tam_wall_time(m, &m->zone, y));
}

static const struct tam_term *subtract_moments(struct tam_maker *m, const struct tam_term *x,
                                               const struct tam_term *y)
{
    const struct tam_term *difference = tam_signed_difference(m, x, y);

    return tam_term_as(m, difference,
                       x->type == TAM_TERM_DATE && y->type == TAM_TERM_DATE ? TAM_TERM_INTEGER
                                                                            : TAM_TERM_DURATION,
                       difference->scale);
}

const struct tam_term *tam_time_sum(struct tam_maker *m, const struct tam_term *x,
                                    const struct tam_term *y, bool subtracts)
{
    if (y->type == TAM_TERM_DURATION)
        x = tam_read_string_like(m, x, TAM_TERM_WALL);
    if (subtracts && tam_term_is_moment(x) && tam_term_is_moment(y))
        return subtract_moments(m, x, y);
    if (!subtracts && !tam_term_is_moment(x) && x->type != TAM_TERM_TIME &&
        y->type >= TAM_TERM_DATE && y->type <= TAM_TERM_TIME)
        return tam_time_sum(m, y, x, false);
    if (x->type == TAM_TERM_DATE && y->type == TAM_TERM_INTEGER)
        return (subtracts ? tam_exact_subtract : tam_exact_add)(m, x, y);
    if (x->type < TAM_TERM_DATE || x->type > TAM_TERM_DURATION)
        return NULL;
    if (y->type == TAM_TERM_TIME || y->type == TAM_TERM_STRING ||
        (x->type == TAM_TERM_TIME && y->type == TAM_TERM_DURATION))
        return tam_maker_fail(m, ENOTSUP, "adding or subtracting %s and %s",
                              tam_term_type_name(x).text, tam_term_type_name(y).text);
    if (y->type != TAM_TERM_DURATION)
        return NULL;
    if (subtracts)
        y = tam_interval_times(m, y, tam_integer_constant(m, -1));
    if (x->type != TAM_TERM_DURATION)
        return add_interval(m, x, y);

    const struct tam_term *sum = tam_exact_add(m, x, y);

    return with_calendar(m, sum, (tam_int128)x->months + y->months,
                         tam_term_is_constant(sum) ? (tam_int128)x->days + y->days
                                                   : x->days || y->days);
}
