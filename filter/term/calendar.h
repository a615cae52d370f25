/* Dates in the proleptic Gregorian calendar, with a year 0. Each function takes days since 1970. A
 * date that lies over 10^14 years away gives NULL. */
#ifndef TAMIS_FILTER_TERM_CALENDAR_H
#define TAMIS_FILTER_TERM_CALENDAR_H

#include "filter/term/term.h"

const struct tam_term *tam_calendar_part(struct tam_maker *m, const struct tam_term *days,
                                         enum tam_calendar_part part);

/* The first day of the month (1), the quarter (3) or the year (12). */
const struct tam_term *tam_calendar_floor(struct tam_maker *m, const struct tam_term *days,
                                          int64_t months);

/* A day that the new month lacks becomes its last. */
const struct tam_term *tam_calendar_add_months(struct tam_maker *m, const struct tam_term *days,
                                               int64_t months);

#endif
