/* The input is the file of a time zone. */
#include "functions/tzif.h"

#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

/* The periods from a time on must adjoin, and each must be the same from both of its ends. */
static void walk(const struct tam_named_zone *zone, int64_t time)
{
    tamis_time_zone_period period = tam_named_zone_period(zone, time);

    REQUIRE(period.start <= time && (time < period.end || period.end == INT64_MAX));
    for (int i = 0; i < 300; i++) {
        REQUIRE(period.start < period.end && abs(period.offset) < 26 * 3600);

        const tamis_time_zone_period first = tam_named_zone_period(zone, period.start);
        const tamis_time_zone_period last = tam_named_zone_period(zone, period.end - 1);

        REQUIRE(first.start == period.start && first.end == period.end);
        REQUIRE(last.start == period.start && last.end == period.end);
        REQUIRE(first.offset == period.offset && last.offset == period.offset);
        if (period.end == INT64_MAX)
            return;
        period = tam_named_zone_period(zone, period.end);
        REQUIRE(period.start == last.end && period.offset != last.offset);
    }
}

bool fuzz_tzif(struct tam_bytes input)
{
    /* The last but two lies shortly before the end of a cycle of 400 years. */
    static const int64_t times[] = {INT64_MIN, -100000000, 12500000000, INT64_MAX - 100000000,
                                    INT64_MAX};
    struct tam_named_zone *zone;

    if (!accepted(tam_tzif_parse(input, &zone, &failure)))
        return false;
    for (size_t i = 0; i < TAM_COUNT(times); i++)
        walk(zone, times[i]);
    free(zone);
    return true;
}
