#include "filter/term/calendar.h"

#include "filter/term/strip.h"

#define MOST_DAYS (INT64_C(1) << 56)

static bool find_date(struct tam_wide days, struct tam_date *out)
{
    if (!tam_wide_less(tam_wide_magnitude(days), tam_wide_of(MOST_DAYS)))
        return false;
    *out = tam_date_of((int64_t)days.words[0]);
    return true;
}

static const struct tam_primitive parts[TAM_CALENDAR_PARTS];

static bool part_of_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    struct tam_date date;

    if (!find_date(*x, &date))
        return false;
    *out = tam_wide_of((int64_t[]){date.year, date.month, date.day}[term->primitive - parts]);
    return true;
}

static int find_parts(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *x, struct tam_strip_values *out)
{
    if (x->narrow)
        tam_strip_try_bound(strip, x, TAM_MOST_CALENDAR_DAYS);
    if (!x->narrow || x->bound > TAM_MOST_CALENDAR_DAYS)
        return tam_strip_by_rows(strip, term, x, out);

    int64_t *results = tam_strip_integers(strip, TAM_MIN(term->bound, TAM_MOST_CALENDAR_DAYS), out);

    if (results)
        strip->kernels->arithmetic.calendar[term->primitive - parts](results, x->narrow, strip->n);
    return results ? 0 : ENOMEM;
}

static const struct tam_primitive parts[TAM_CALENDAR_PARTS] = {
    [TAM_YEAR] = {"year", find_parts, part_of_row, .is_monotonic = true},
    [TAM_MONTH] = {"month", find_parts, .of_row = part_of_row},
    [TAM_DAY_OF_MONTH] = {"day", find_parts, .of_row = part_of_row},
};

const struct tam_term *tam_calendar_part(struct tam_maker *m, const struct tam_term *days,
                                         enum tam_calendar_part part)
{
    const double bound = part == TAM_YEAR ? days->bound / 365 + 1971 : 31;

    return tam_term_unary(
        m, (struct tam_term){&parts[part], .type = TAM_TERM_INTEGER, .bound = bound}, days);
}

static bool floor_row(const struct tam_term *term, const struct tam_wide *x, struct tam_wide *out)
{
    struct tam_date date;

    if (!find_date(*x, &date))
        return false;
    date.month -= (date.month - 1) % (int)term->integer.words[0];
    date.day = 1;
    *out = tam_wide_of(tam_days_of(date));
    return true;
}

const struct tam_term *tam_calendar_floor(struct tam_maker *m, const struct tam_term *days,
                                          int64_t months)
{
    static const struct tam_primitive primitive = {"first_day", .of_row = floor_row,
                                                   .is_monotonic = true};

    return tam_term_unary(m,
                          (struct tam_term){&primitive, .type = TAM_TERM_DATE,
                                            .bound = days->bound + 366,
                                            .integer = tam_wide_of(months)},
                          days);
}

static bool add_months_to_row(const struct tam_term *term, const struct tam_wide *x,
                              struct tam_wide *out)
{
    struct tam_date date;

    if (!find_date(*x, &date))
        return false;

    const int64_t months = 12 * date.year + date.month - 1 + (int64_t)term->integer.words[0];

    date.year = months / 12 - (months % 12 < 0);
    date.month = (int)(months - 12 * date.year) + 1;
    date.day = TAM_MIN(date.day, tam_days_in_month(date.year, date.month));
    *out = tam_wide_of(tam_days_of(date));
    return true;
}

const struct tam_term *tam_calendar_add_months(struct tam_maker *m, const struct tam_term *days,
                                               int64_t months)
{
    static const struct tam_primitive primitive = {"add_months", .of_row = add_months_to_row,
                                                   .is_monotonic = true};
    const struct tam_wide amount = tam_wide_of(months);

    return months
               ? tam_term_unary(m,
                                (struct tam_term){&primitive, .type = TAM_TERM_DATE,
                                                  .bound = days->bound + 31 * tam_wide_size(amount),
                                                  .integer = amount},
                                days)
               : days;
}
