/* A time zone as tables of the changes of its offset: those that its file lists, and those that its
 * rule gives in 400 years, after which dates and weekdays repeat. */
#ifndef TAMIS_FUNCTIONS_ZONE_H
#define TAMIS_FUNCTIONS_ZONE_H

#include <tamis/function.h>

#include "functions/zone_rule.h"

struct tam_named_zone;

/* Makes a zone with one offset and room for changes, or returns NULL. free() frees it. */
struct tam_named_zone *tam_named_zone_new(int32_t offset, size_t most_changes);

/* Sets the offset from a time on. */
void tam_named_zone_change(struct tam_named_zone *zone, int64_t time, int32_t offset);

/* Has a rule give the offsets from a time on. Nothing may be changed after that. */
void tam_named_zone_follow(struct tam_named_zone *zone, int64_t time,
                           const struct tam_zone_rule *rule);

/* The `find_period` of a catalog. Neighbouring periods have different offsets. */
tamis_time_zone_period tam_named_zone_period(const void *zone, int64_t seconds);

#endif
