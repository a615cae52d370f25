/* Parses instants, times of day and durations from text. The results depend on neither the locale
 * nor the time zone of the process. */
#ifndef TAMIS_FILTER_VALUE_TEMPORAL_H
#define TAMIS_FILTER_VALUE_TEMPORAL_H

#include "filter/value/number.h"

#define TAM_SECOND INT64_C(1000000000)
#define TAM_DAY    (86400 * TAM_SECOND)

/* Whose clock a date or timestamp was read from. In the time zone UTC they all agree. */
enum tam_clock {
    TAM_CLOCK_ANY,  /* that of whatever it is compared with */
    TAM_CLOCK_DATE, /* a day in the filter's time zone */
    TAM_CLOCK_WALL, /* a time in that zone */
    TAM_CLOCK_UTC,
};

/* A 128-bit count of nanoseconds: since 1970 UTC for an instant, since midnight for a time of day,
 * or the length of a duration. It is stored as two halves because arenas align only to 8 bytes. */
struct tam_time {
    uint64_t low;
    int64_t high;
    /* The text had digits beyond nanoseconds, so the true value lies between this nanosecond and
     * the next. */
    bool has_extra_digits;
    uint8_t clock; /* an enum tam_clock */
    /* A duration's months, which the count leaves out, and its days, which it has as 24 hours. */
    int32_t months, days;
};

static inline struct tam_time tam_time_of(tam_int128 nanoseconds, bool has_extra_digits)
{
    return (struct tam_time){(uint64_t)nanoseconds, (int64_t)(nanoseconds >> 64),
                             .has_extra_digits = has_extra_digits};
}

static inline tam_int128 tam_nanoseconds(struct tam_time time)
{
    return (tam_int128)((tam_uint128)time.high << 64 | time.low);
}

static inline int64_t tam_unit_nanoseconds(tamis_time_unit unit)
{
    static const int64_t nanoseconds[] = {TAM_SECOND, 1000000, 1000, 1};

    return nanoseconds[unit];
}

/* The length of one tick of a column of dates, times, timestamps or durations. */
static inline int64_t tam_tick_nanoseconds(const struct tam_field *field)
{
    return field->type == TAM_TYPE_DATE && field->width != 8 ? TAM_DAY
                                                             : tam_unit_nanoseconds(field->unit);
}

/* Returns the number of whole ticks of `tick` nanoseconds in a time, rounding down. Sets *exact if
 * there is no remainder. */
tam_int128 tam_time_ticks(struct tam_time time, int64_t tick, bool *exact);

/* Each of these parses ISO 8601 text, which must be followed by a NUL. A date without a time means
 * its midnight. `date_only` ignores any time and zone after the date. A duration may also be in
 * words, such as '1 day 90 minutes'. */
TAM_MUST_USE int tam_parse_instant(struct tam_bytes text, bool date_only, struct tam_time *out,
                                   tamis_error *error);
TAM_MUST_USE int tam_parse_time(struct tam_bytes text, struct tam_time *out, tamis_error *error);
TAM_MUST_USE int tam_parse_duration(struct tam_bytes text, struct tam_time *out,
                                    tamis_error *error);

/* Reads UTC, Z or an offset such as +02:00, as seconds ahead of UTC. */
bool tam_parse_offset(const char *text, int32_t *out);

/* A day of the proleptic Gregorian calendar. Months and days count from 1. */
struct tam_date {
    int64_t year;
    int month, day;
};

/* Convert days since 1970, for years within 10^12 of it. */
struct tam_date tam_date_of(int64_t days);
int64_t tam_days_of(struct tam_date date);

int tam_days_in_month(int64_t year, int month);

/* Whether a word names a unit, as in INTERVAL 5 SECONDS. */
bool tam_is_duration_unit(const char *word, size_t size);

#endif
