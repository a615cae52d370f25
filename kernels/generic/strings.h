/* The tests of strings, and their min and max. */
#ifndef TAMIS_KERNELS_GENERIC_STRINGS_H
#define TAMIS_KERNELS_GENERIC_STRINGS_H

#include "kernels/generic/string_keys.h"
#include "kernels/generic/string_match.h"
#include "kernels/generic/string_search.h"
#include "kernels/slots/strings.h"

/* The slots that use windows. */
static inline void install_string_match(struct tam_strings_slots *slots)
{
    slots->equal = strings_equal;
    slots->start = strings_start;
    slots->end = strings_end;
}

static inline void install_strings(struct tam_strings_slots *slots)
{
    install_string_match(slots);
    slots->contain = strings_contain;
    slots->within = strings_within;
    slots->in = strings_in;
    slots->pair = strings_pair;
    slots->minmax = strings_minmax;
}

#endif
