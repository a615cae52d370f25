/* Instants, times of day and durations, from text. Neither the locale nor the zone of the process
 * plays a part. */
#ifndef TAMIS_FILTER_VALUE_TEMPORAL_H
#define TAMIS_FILTER_VALUE_TEMPORAL_H

#include "filter/value/number.h"

#define TAM_SECOND INT64_C(1000000000)
#define TAM_DAY    (86400 * TAM_SECOND)

/* Nanoseconds since 1970 in UTC, since midnight, or in all. In halves, as arenas align to 8. */
struct tam_time {
    uint64_t low;
    int64_t high;
    bool and_a_bit; /* the text had further digits: it is between this and the next nanosecond */
};

static inline struct tam_time tam_time_of(tam_int128 nanoseconds, bool and_a_bit)
{
    return (struct tam_time){(uint64_t)nanoseconds, (int64_t)(nanoseconds >> 64), and_a_bit};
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
    return field->type == TAM_TYPE_DATE && field->width == 4 ? TAM_DAY
                                                             : tam_unit_nanoseconds(field->unit);
}

/* The whole ticks in a time, rounding down, and whether nothing is left over. */
tam_int128 tam_time_ticks(struct tam_time time, int64_t tick, bool *exact);

/* Each reads ISO 8601, from text that ends in a NUL. A date is its first instant; `date_only`
 * ignores any time and zone after it. Durations may also be in words: '1 day 90 minutes'. */
TAM_MUST_USE int tam_parse_instant(struct tam_bytes text, bool date_only, struct tam_time *out,
                                   tamis_error *error);
TAM_MUST_USE int tam_parse_time(struct tam_bytes text, struct tam_time *out, tamis_error *error);
TAM_MUST_USE int tam_parse_duration(struct tam_bytes text, struct tam_time *out,
                                    tamis_error *error);

/* Whether a word names a unit, as in INTERVAL 5 SECONDS. */
bool tam_is_duration_unit(const char *word, size_t size);

#endif
