#include "filter/value/temporal.h"

#include <string.h>

#include "base/utf8.h"
#include "filter/value/characters.h"

#define MINUTE (60 * TAM_SECOND)
#define HOUR   (60 * MINUTE)

tam_int128 tam_time_ticks(struct tam_time time, int64_t tick, bool *exact)
{
    const tam_int128 nanoseconds = tam_nanoseconds(time), rest = nanoseconds % tick;

    *exact = !rest && !time.has_extra_digits;
    return nanoseconds / tick - (rest < 0);
}

/* Reads on after a fault, so that a parser checks once, at the end. */
struct reader {
    const char *at;
    bool faulty, has_extra_digits, has_zone;
};

static bool take(struct reader *r, char lower)
{
    const bool found = tam_to_lower(*r->at) == lower;

    r->at += found;
    return found;
}

static void skip_spaces(struct reader *r)
{
    for (size_t n; (n = tam_space_length(r->at));)
        r->at += n;
}

static struct reader start_reading(struct tam_bytes text)
{
    struct reader r = {.at = (const char *)text.data};

    skip_spaces(&r);
    return r;
}

static bool read_to_end(struct reader *r, struct tam_bytes text)
{
    skip_spaces(r);
    return !r->faulty && r->at == (const char *)text.data + text.size;
}

static size_t digits_ahead(const struct reader *r)
{
    return strspn(r->at, "0123456789");
}

static size_t letters_ahead(const struct reader *r)
{
    size_t n = 0;

    while (tam_to_lower(r->at[n]) >= 'a' && tam_to_lower(r->at[n]) <= 'z')
        n++;
    return n;
}

static int take_sign(struct reader *r)
{
    if (take(r, '-'))
        return -1;
    take(r, '+');
    return 1;
}

static int64_t take_digits(struct reader *r, int fewest, int most, int64_t largest)
{
    int64_t value = 0;
    int n = 0;

    for (; n < most && tam_is_digit(*r->at); n++)
        value = value * 10 + (*r->at++ - '0');
    r->faulty |= n < fewest || value > largest;
    return value;
}

/* A fraction of a second, in nanoseconds; 0 if there is none. */
static int64_t take_fraction(struct reader *r)
{
    int64_t nanoseconds = 0;

    if (!(*r->at == '.' || *r->at == ',') || !tam_is_digit(r->at[1]))
        return 0;
    r->at++;
    for (int64_t weight = TAM_SECOND / 10; tam_is_digit(*r->at); r->at++, weight /= 10) {
        nanoseconds += (*r->at - '0') * weight;
        r->has_extra_digits |= !weight && *r->at != '0';
    }
    return nanoseconds;
}

/* HH[:MM[:SS[.f]]] or HH[MM[SS[.f]]]. */
static int64_t take_clock(struct reader *r)
{
    const bool compact = digits_ahead(r) > 2;
    int64_t total = take_digits(r, 1, 2, 24) * HOUR;

    if (compact || take(r, ':')) {
        total += take_digits(r, 1 + compact, 2, 59) * MINUTE;
        if (compact ? tam_is_digit(*r->at) : take(r, ':')) {
            total += take_digits(r, 1 + compact, 2, 59) * TAM_SECOND;
            total += take_fraction(r);
        }
    }
    r->faulty |= total + r->has_extra_digits > TAM_DAY;
    return total;
}

static bool is_leap_year(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* The days from 1970 to the start of a year, in the proleptic Gregorian calendar. */
static int64_t days_before_year(int64_t year)
{
    /* A whole number of 400-year cycles, which makes every year positive. */
    const int64_t shift = INT64_C(400) * 10000000000, past = year - 1 + shift, epoch = 1969 + shift;

    return 365 * (past - epoch) + (past / 4 - epoch / 4) - (past / 100 - epoch / 100) +
           (past / 400 - epoch / 400);
}

static int days_before_month(int64_t year, int month)
{
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};

    return before[month - 1] + (month > 2 && is_leap_year(year));
}

int tam_days_in_month(int64_t year, int month)
{
    return days_before_month(year, month + 1) - days_before_month(year, month);
}

int64_t tam_days_of(struct tam_date date)
{
    return days_before_year(date.year) + days_before_month(date.year, date.month) + date.day - 1;
}

/* Guesses a year and a month that are not too early, and steps back. */
struct tam_date tam_date_of(int64_t days)
{
    enum { DAYS_IN_400_YEARS = 146097 };
    struct tam_date date = {.year = 1971 + days * 400 / DAYS_IN_400_YEARS};

    while (days_before_year(date.year) > days)
        date.year--;

    const int of_year = (int)(days - days_before_year(date.year));

    date.month = (int)TAM_MIN((unsigned)of_year / 28 + 1, 12);
    while (date.month > 1 && days_before_month(date.year, date.month) > of_year)
        date.month--;
    date.day = of_year - days_before_month(date.year, date.month) + 1;
    return date;
}

/* YYYY-MM-DD or YYYYMMDD, in days. */
static int64_t take_date(struct reader *r)
{
    const int sign = take_sign(r);
    const bool compact = digits_ahead(r) == 8 && r->at[8] != '-';
    const int64_t year = sign * take_digits(r, 4, compact ? 4 : 12, INT64_MAX);

    r->faulty |= !compact && !take(r, '-');

    const int month = (int)take_digits(r, 1, 2, 12);

    r->faulty |= !month || (!compact && !take(r, '-'));
    if (r->faulty)
        return 0;

    const int day = (int)take_digits(r, 1, 2, tam_days_in_month(year, month));

    r->faulty |= !day;
    return tam_days_of((struct tam_date){year, month, day});
}

/* How far the zone, if there is one, is ahead of UTC. */
static int64_t take_zone(struct reader *r)
{
    skip_spaces(r);

    const size_t n = letters_ahead(r);

    if (tam_equal_ignoring_case(r->at, n, "z") || tam_equal_ignoring_case(r->at, n, "utc") ||
        tam_equal_ignoring_case(r->at, n, "gmt")) {
        r->at += n;
        r->has_zone = true;
        return 0;
    }
    if (!(r->has_zone = *r->at == '+' || *r->at == '-'))
        return 0;

    const int sign = take_sign(r);

    return sign * take_clock(r);
}

bool tam_parse_offset(const char *text, int32_t *out)
{
    struct reader r = {.at = text};

    *out = (int32_t)(take_zone(&r) / TAM_SECOND);
    return r.has_zone && !r.faulty && !*r.at;
}

/* Such as CET, US/Pacific or [Europe/Paris], but not AM or PM. */
static bool at_zone_name(const struct reader *r)
{
    const size_t n = letters_ahead(r);

    return *r->at == '[' || (tam_is_space(r->at[-1]) && (n > 2 || (n && r->at[n] == '/')));
}

/* Such as 'today', '2024/02/29' or '0044-03-15 (BC)'. */
static bool is_foreign_date(const char *text, size_t size)
{
    return tam_is_any_word(text, size, "-infinity epoch infinity now today tomorrow yesterday") ||
           (strspn(text, "0123456789") == 4 && text[4] == '/') || strstr(text, " (BC)");
}

int tam_parse_instant(struct tam_bytes text, bool date_only, struct tam_time *out,
                      tamis_error *error)
{
    if (is_foreign_date((const char *)text.data, text.size))
        return TAM_FAIL(
            error, ENOTSUP,
            "'%.100s' is a date as other engines write it: use ISO 8601, such as '2024-02-29'",
            text.data);

    struct reader r = start_reading(text);
    const tam_int128 midnight = (tam_int128)take_date(&r) * TAM_DAY;
    const char *after_date = r.at;
    int64_t time = 0;

    skip_spaces(&r);
    if ((letters_ahead(&r) == 1 && take(&r, 't')) || (r.at > after_date && tam_is_digit(*r.at))) {
        time = take_clock(&r);
        time -= take_zone(&r);
    }
    if (!r.faulty && at_zone_name(&r))
        return TAM_FAIL(error, ENOTSUP,
                        "'%.100s' names a time zone: write its offset, such as +02:00", text.data);
    if (!read_to_end(&r, text))
        return tam_refuse_literal(
            text, "a date or timestamp such as '2024-02-29' or '2024-02-29 13:45:00.25+02:00'",
            error);
    *out =
        date_only ? tam_time_of(midnight, false) : tam_time_of(midnight + time, r.has_extra_digits);
    out->clock = date_only ? TAM_CLOCK_DATE : r.has_zone ? TAM_CLOCK_UTC : TAM_CLOCK_WALL;
    return 0;
}

int tam_parse_time(struct tam_bytes text, struct tam_time *out, tamis_error *error)
{
    struct reader r = start_reading(text);

    take(&r, 't');

    const int64_t time = take_clock(&r);

    if (!read_to_end(&r, text))
        return tam_refuse_literal(text, "a time of day such as '13:45:00.25', without a zone",
                                  error);
    *out = tam_time_of(time, r.has_extra_digits);
    return 0;
}

/* A unit is its nanoseconds, or else its months with a minus sign. */
enum { NO_UNIT = 0, MONTH = -1 };

static int64_t unit_named(const char *word, size_t size)
{
    static const struct {
        const char *names;
        int64_t nanoseconds;
    } units[] = {
        {"millennium millennia", 12000 * MONTH},
        {"century centuries", 1200 * MONTH},
        {"decade decades", 120 * MONTH},
        {"year years y yr yrs", 12 * MONTH},
        {"quarter quarters", 3 * MONTH},
        {"month months mon mons", MONTH},
        {"week weeks w", 7 * TAM_DAY},
        {"day days d", TAM_DAY},
        {"hour hours h hr hrs", HOUR},
        {"minute minutes min mins", MINUTE},
        {"second seconds s sec secs", TAM_SECOND},
        {"millisecond milliseconds ms msec msecs", 1000000},
        {"microsecond microseconds us usec usecs", 1000},
        {"nanosecond nanoseconds ns", 1},
    };

    for (size_t i = 0; i < TAM_COUNT(units); i++)
        if (tam_is_any_word(word, size, units[i].names))
            return units[i].nanoseconds;
    return NO_UNIT;
}

bool tam_is_duration_unit(const char *word, size_t size)
{
    return unit_named(word, size) != NO_UNIT;
}

/* ISO 8601's M is minutes only after its T. */
static int64_t take_unit(struct reader *r, bool iso, bool after_t)
{
    skip_spaces(r);

    const size_t n = iso ? letters_ahead(r) > 0 : letters_ahead(r);

    r->at += n;
    if (iso && n && tam_to_lower(r->at[-1]) == 'm')
        return after_t ? MINUTE : MONTH;
    return unit_named(r->at - n, n);
}

/* H:MM[:SS[.f]], of any number of hours. */
static tam_int128 take_hours(struct reader *r)
{
    tam_int128 total = (tam_int128)take_digits(r, 1, 16, INT64_MAX) * HOUR;

    r->faulty |= !take(r, ':');
    total += take_digits(r, 1, 2, 59) * MINUTE;
    if (take(r, ':')) {
        total += take_digits(r, 1, 2, 59) * TAM_SECOND;
        total += take_fraction(r);
    }
    return total;
}

/* What a duration counts by the calendar. */
struct calendar {
    tam_int128 months, days;
    bool has_part_of_month;
};

/* An amount and its unit, or a clock. In billionths of a nanosecond, so that fractions add up. */
static tam_int128 take_term(struct reader *r, bool iso, bool after_t, struct calendar *calendar)
{
    const int sign = take_sign(r);

    if (!iso && r->at[digits_ahead(r)] == ':')
        return sign * take_hours(r) * TAM_SECOND;

    tam_int128 amount = take_digits(r, 1, 10, INT64_MAX);

    for (int i = 0; i < 10 && tam_is_digit(*r->at); i++)
        amount = amount * 10 + take_digits(r, 1, 1, 9);
    amount = amount * TAM_SECOND + take_fraction(r);

    const int64_t unit = take_unit(r, iso, after_t);

    r->faulty |= unit == NO_UNIT || amount > ((tam_int128)1 << 125) / TAM_MAX(unit, 1);
    if (r->faulty)
        return 0;
    if (unit < 0) {
        calendar->months += sign * amount * -unit / TAM_SECOND;
        calendar->has_part_of_month |= amount * -unit % TAM_SECOND != 0;
        return 0;
    }
    calendar->days += sign * amount * (unit / TAM_DAY) / TAM_SECOND;
    return sign * amount * unit;
}

/* Such as '2 days ago', or a number without a unit. */
static bool is_foreign_duration(const char *text, size_t size)
{
    return (size && tam_number_length(text) == size) ||
           (size > 4 && tam_equal_ignoring_case(text + size - 4, 4, " ago"));
}

int tam_parse_duration(struct tam_bytes text, struct tam_time *out, tamis_error *error)
{
    if (is_foreign_duration((const char *)text.data, text.size))
        return TAM_FAIL(error, ENOTSUP,
                        "'%.100s' is a duration as other engines write it: use a sign and a unit, "
                        "such as '-2 days'",
                        text.data);

    struct reader r = start_reading(text);
    const bool signed_iso = (*r.at == '-' || *r.at == '+') && tam_to_lower(r.at[1]) == 'p';
    const int sign = signed_iso ? take_sign(&r) : 1;
    const bool iso = take(&r, 'p');
    struct calendar calendar = {0};
    bool after_t = false;
    tam_int128 total = 0;

    do {
        after_t |= iso && take(&r, 't');
        r.faulty |=
            __builtin_add_overflow(total, sign * take_term(&r, iso, after_t, &calendar), &total);
        skip_spaces(&r);
    } while (*r.at && !r.faulty);

    if (!read_to_end(&r, text) || r.has_extra_digits)
        return tam_refuse_literal(
            text, "a duration such as 'PT1M30.5S' or '2 days 90 seconds', with at most 9 decimals",
            error);
    if (calendar.has_part_of_month || calendar.months > INT32_MAX || calendar.months < -INT32_MAX)
        return TAM_FAIL(error, ENOTSUP, "'%.100s' counts a part of a month, or too many months",
                        text.data);

    const tam_int128 rest = total % TAM_SECOND;

    *out = tam_time_of(total / TAM_SECOND - (rest < 0), rest != 0);
    out->months = sign * (int32_t)calendar.months;
    out->days =
        calendar.days > INT32_MAX || calendar.days < -INT32_MAX ? 0 : sign * (int32_t)calendar.days;
    return 0;
}
