/* The calendar that the kernels count in. Its years start on 1 March, so that a leap day comes
 * last, and January and February are months 13 and 14. Its first day is whole cycles of 400 years
 * before the year 0, so that no number is negative.
 *
 * Counted in quarters of a day, all centuries are equally long, and so are all years of a century.
 * Each step from days to centuries, years and months is then one division by a constant, as in Neri
 * and Schneider's "Euclidean affine functions and their application to calendar algorithms". */
#ifndef TAMIS_KERNELS_CALENDAR_H
#define TAMIS_KERNELS_CALENDAR_H

enum {
    TAM_DAYS_IN_4_YEARS = 1461,
    TAM_DAYS_IN_400_YEARS = 146097,
    TAM_YEARS_BEFORE_0 = 64 * 400,
    TAM_DAYS_BEFORE_1970 = 64 * TAM_DAYS_IN_400_YEARS + 719468,
};

#endif
