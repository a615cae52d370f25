/* The rule that ends a TZif file, in the syntax of POSIX's TZ: "CET-1CEST,M3.5.0,M10.5.0/3". */
#ifndef TAMIS_FUNCTIONS_ZONE_RULE_H
#define TAMIS_FUNCTIONS_ZONE_RULE_H

#include "base/bytes.h"

/* A day of each year, and a time on the clocks as they are before the change. */
struct tam_rule_time {
    enum {
        TAM_RULE_DAY_FROM_0,  /* n, which counts 29 February */
        TAM_RULE_DAY_FROM_1,  /* Jn, which never does */
        TAM_RULE_DAY_OF_WEEK, /* Mm.w.d, where week 5 is the last and day 0 is Sunday */
    } form;
    int32_t month, week, day, seconds;
};

struct tam_zone_rule {
    int32_t standard, summer; /* seconds ahead of UTC; if they are equal, there are no changes */
    struct tam_rule_time to_summer, to_standard;
};

/* Returns false if the text is no rule. */
bool tam_zone_rule_parse(struct tam_bytes text, struct tam_zone_rule *out);

/* When that time comes in a year after 0, as seconds since 1970 UTC, on clocks with this offset. */
int64_t tam_rule_time_in(const struct tam_rule_time *time, int year, int32_t offset);

#endif
