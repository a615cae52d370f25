#include "functions/zone.h"

#include <stdlib.h>

#define CYCLE_SECONDS (INT64_C(146097) * 86400)

/* The cycle starts in 1970. A year's changes may fall into its neighbours, and whether one changes
 * anything depends on the one before. So the rule is followed for two more years on each side. */
enum { FIRST_YEAR = 1970 - 2, CYCLE_YEARS = 400 + 4 };

struct change {
    int64_t time;
    int32_t offset;
};

/* In rising order of time, and each to another offset than the one before. */
struct changes {
    struct change *items;
    size_t count;
};

struct tam_named_zone {
    struct changes history; /* the first is at INT64_MIN */
    /* If it is not empty, it holds from the last change of the history on. It starts with the last
     * change of the cycle before, and ends with the first of the next. */
    struct changes cycle;
    struct change cycle_room[2 * CYCLE_YEARS];
    struct change history_room[];
};

/* A change overrides all that are not earlier. */
static void append(struct changes *changes, struct change change)
{
    while (changes->count && changes->items[changes->count - 1].time >= change.time)
        changes->count--;
    if (!changes->count || changes->items[changes->count - 1].offset != change.offset)
        changes->items[changes->count++] = change;
}

/* The last change that is not after the time. There must be one. */
static inline const struct change *find(const struct changes *changes, int64_t time)
{
    const struct change *at = changes->items;

    for (size_t count = changes->count; count > 1; count -= count / 2)
        at += TAM_UNPREDICTABLE(at[count / 2].time <= time) ? count / 2 : 0;
    return at;
}

struct tam_named_zone *tam_named_zone_new(int32_t offset, size_t most_changes)
{
    /* Besides those: the first offset, and two changes that lead over to the rule. */
    struct tam_named_zone *zone = malloc(sizeof *zone + (most_changes + 3) * sizeof(struct change));

    if (!zone)
        return NULL;
    zone->history = (struct changes){zone->history_room, 0};
    zone->cycle = (struct changes){zone->cycle_room, 0};
    tam_named_zone_change(zone, INT64_MIN, offset);
    return zone;
}

void tam_named_zone_change(struct tam_named_zone *zone, int64_t time, int32_t offset)
{
    if (time < INT64_MAX)
        append(&zone->history, (struct change){time, offset});
}

/* Returns the offset at the start of the cycle, which stays empty if that never changes. */
static int32_t fill_cycle(struct changes *cycle, const struct tam_zone_rule *rule)
{
    for (int year = FIRST_YEAR; year < FIRST_YEAR + CYCLE_YEARS; year++) {
        const struct change up = {tam_rule_time_in(&rule->to_summer, year, rule->standard),
                                  rule->summer};
        const struct change down = {tam_rule_time_in(&rule->to_standard, year, rule->summer),
                                    rule->standard};

        append(cycle, up.time <= down.time ? up : down);
        append(cycle, up.time <= down.time ? down : up);
    }

    const size_t before = (size_t)(find(cycle, -1) - cycle->items);
    const size_t count = (size_t)(find(cycle, CYCLE_SECONDS - 1) - cycle->items) - before;
    struct change *items = cycle->items + before;

    *cycle = (struct changes){items, count ? count + 2 : 0};
    if (count) {
        items[0].time = items[count].time - CYCLE_SECONDS;
        items[count + 1] = (struct change){items[1].time + CYCLE_SECONDS, items[1].offset};
    }
    return items[0].offset;
}

static inline tamis_time_zone_period period_in_cycle(const struct changes *cycle, int64_t seconds)
{
    const int64_t rest = seconds % CYCLE_SECONDS, time = rest < 0 ? rest + CYCLE_SECONDS : rest;
    const struct change *at = find(cycle, time);
    tamis_time_zone_period period = {.offset = at->offset};

    if (__builtin_add_overflow(seconds, at[0].time - time, &period.start))
        period.start = INT64_MIN;
    if (__builtin_add_overflow(seconds, at[1].time - time, &period.end))
        period.end = INT64_MAX;
    return period;
}

void tam_named_zone_follow(struct tam_named_zone *zone, int64_t time,
                           const struct tam_zone_rule *rule)
{
    const int32_t offset =
        rule->summer == rule->standard ? rule->standard : fill_cycle(&zone->cycle, rule);

    if (!zone->cycle.count) {
        tam_named_zone_change(zone, time, offset);
        return;
    }

    /* The history goes on to the rule's next change, so that no period has a part in each table. */
    const tamis_time_zone_period first = period_in_cycle(&zone->cycle, time);

    tam_named_zone_change(zone, time, first.offset);
    if (first.end == INT64_MAX)
        zone->cycle.count = 0;
    else
        tam_named_zone_change(zone, first.end, period_in_cycle(&zone->cycle, first.end).offset);
}

tamis_time_zone_period tam_named_zone_period(const void *zone, int64_t seconds)
{
    const struct tam_named_zone *z = zone;
    const struct change *last = &z->history.items[z->history.count - 1];

    if (seconds < last->time) {
        const struct change *at = find(&z->history, seconds);

        return (tamis_time_zone_period){at[0].time, at[1].time, at->offset};
    }
    if (!z->cycle.count)
        return (tamis_time_zone_period){last->time, INT64_MAX, last->offset};
    /* The last second starts no period, as that would be empty. */
    return period_in_cycle(&z->cycle, TAM_MIN(seconds, INT64_MAX - 1));
}
