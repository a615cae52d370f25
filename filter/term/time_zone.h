/* The filter's time zone: converts between instants and the times that its clocks show. */
#ifndef TAMIS_FILTER_TERM_TIME_ZONE_H
#define TAMIS_FILTER_TERM_TIME_ZONE_H

#include "filter/term/term.h"

/* Reads an offset, or opens a named zone from the catalog, which the arena then closes. */
TAM_MUST_USE int tam_time_zone_find(struct tam_arena *arena, const tamis_catalog *catalog,
                                    const char *name, struct tam_time_zone *out,
                                    tamis_error *error);

static inline bool tam_time_zone_is_utc(const struct tam_time_zone *zone)
{
    return !zone->catalog && !zone->offset;
}

/* Each takes a date or a timestamp. A time that the clocks show twice is the later one. One that
 * they skip is read with the offset from before the change. */
const struct tam_term *tam_wall_time(struct tam_maker *m, const struct tam_time_zone *zone,
                                     const struct tam_term *x);
const struct tam_term *tam_instant(struct tam_maker *m, const struct tam_time_zone *zone,
                                   const struct tam_term *x);

/* Moves an instant so that, once some days of 24 hours are added, the clocks show the time that
 * they did at first. If they show it twice that day, the instant keeps its offset where it can. */
const struct tam_term *tam_keep_clock(struct tam_maker *m, const struct tam_time_zone *zone,
                                      const struct tam_term *x, int64_t days);

#endif
