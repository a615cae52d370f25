/* Formats dates, times, timestamps, durations and intervals in ISO 8601. See print.h. */
#include "arrow/print.h"

enum { SECONDS_PER_DAY = 86400 };

struct unit {
    int64_t per_second;
    int digits;
};

static const struct unit units[] = {
    [TAMIS_UNIT_SECONDS] = {1, 0},
    [TAMIS_UNIT_MILLISECONDS] = {1000, 3},
    [TAMIS_UNIT_MICROSECONDS] = {1000000, 6},
    [TAMIS_UNIT_NANOSECONDS] = {1000000000, 9},
};

/* Rounds the quotient down, and returns the remainder, which is never negative. */
static int64_t divide_down(int64_t *value, int64_t divisor)
{
    const int64_t remainder = *value % divisor;

    *value = *value / divisor - (remainder < 0);
    return remainder < 0 ? remainder + divisor : remainder;
}

static char *print_part(char *out, char separator, uint64_t value)
{
    *out++ = separator;
    return tam_print_uint(out, value, 2);
}

/* The Gregorian calendar repeats every 400 years. Years are counted from 1 March here, which puts
 * each leap day at the end of its year, its four years, and its era. */
static char *print_date(char *out, int64_t days)
{
    int64_t era = days + 719468; /* from 0000-03-01 */
    const int64_t day_of_era = divide_down(&era, 146097);
    const int64_t century = TAM_MIN(day_of_era / 36524, 3);
    const int64_t day_of_century = day_of_era - century * 36524;
    const int64_t olympiad = day_of_century / 1461, day_of_olympiad = day_of_century % 1461;
    const int64_t year_of_four = TAM_MIN(day_of_olympiad / 365, 3);
    const int64_t day = day_of_olympiad - year_of_four * 365;
    const int64_t month = (5 * day + 2) / 153;
    const int64_t year = era * 400 + century * 100 + olympiad * 4 + year_of_four + (month >= 10);

    if (year > 9999)
        *out++ = '+';

    const uint64_t magnitude = tam_print_sign(&out, year);

    out = tam_print_uint(out, magnitude, year < 0 || year > 9999 ? 6 : 4);
    out = print_part(out, '-', (uint64_t)((month + 2) % 12 + 1));
    return print_part(out, '-', (uint64_t)(day - (153 * month + 2) / 5 + 1));
}

static char *print_fraction(char *out, uint64_t ticks, struct unit unit)
{
    const uint64_t fraction = ticks % (uint64_t)unit.per_second;

    if (!fraction)
        return out;
    *out++ = '.';
    return tam_print_uint(out, fraction, unit.digits);
}

/* A value outside the day, which Arrow forbids, shows as it is: with a sign, or more hours. */
static char *print_time(char *out, int64_t value, struct unit unit)
{
    const uint64_t ticks = tam_print_sign(&out, value), seconds = ticks / (uint64_t)unit.per_second;

    out = tam_print_uint(out, seconds / 3600, 2);
    out = print_part(out, ':', seconds / 60 % 60);
    out = print_part(out, ':', seconds % 60);
    return print_fraction(out, ticks, unit);
}

static char *print_timestamp(char *out, int64_t value, struct unit unit)
{
    const int64_t time = divide_down(&value, SECONDS_PER_DAY * unit.per_second);

    out = print_date(out, value);
    *out++ = 'T';
    return print_time(out, time, unit);
}

static char *print_seconds(char *out, int64_t value, struct unit unit)
{
    *out++ = 'T';

    const uint64_t ticks = tam_print_sign(&out, value);

    out = tam_print_uint(out, ticks / (uint64_t)unit.per_second, 1);
    out = print_fraction(out, ticks, unit);
    *out++ = 'S';
    return out;
}

static char *print_count(char *out, int64_t count, char designator)
{
    out = tam_print_int(out, count);
    *out++ = designator;
    return out;
}

/* The parts are independent, so each has its own sign. */
static char *print_interval(char *out, const uint8_t *value, size_t width)
{
    if (width == 8) {
        out = print_count(out, tam_load_int(value, 0, 4), 'D');
        return print_seconds(out, tam_load_int(value, 1, 4), units[TAMIS_UNIT_MILLISECONDS]);
    }
    out = print_count(out, tam_load_int(value, 0, 4), 'M');
    if (width == 4)
        return out;
    out = print_count(out, tam_load_int(value, 1, 4), 'D');
    return print_seconds(out, tam_load_int(value, 1, 8), units[TAMIS_UNIT_NANOSECONDS]);
}

char *tam_print_temporal(char *out, const struct tam_field *field, const void *bytes)
{
    if (field->type == TAM_TYPE_INTERVAL) {
        *out++ = 'P';
        return print_interval(out, bytes, field->width);
    }

    const int64_t value = tam_load_int(bytes, 0, field->width);
    const struct unit unit = units[field->unit];
    const int64_t per_day = field->width == 4 ? 1 : SECONDS_PER_DAY * unit.per_second;

    switch (field->type) {
    case TAM_TYPE_DATE:
        /* Some writers leave a time of day in 8-byte dates, and filters see it. */
        return value % per_day ? print_timestamp(out, value, unit)
                               : print_date(out, value / per_day);
    case TAM_TYPE_TIME:
        return print_time(out, value, unit);
    case TAM_TYPE_TIMESTAMP:
        out = print_timestamp(out, value, unit);
        if (field->zone[0])
            *out++ = 'Z';
        return out;
    default:
        *out++ = 'P';
        return print_seconds(out, value, unit);
    }
}
