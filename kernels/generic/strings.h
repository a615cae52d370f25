/* The tests of strings, and their min and max. */
#ifndef TAMIS_KERNELS_GENERIC_STRINGS_H
#define TAMIS_KERNELS_GENERIC_STRINGS_H

#include "kernels/generic/string_keys.h"
#include "kernels/generic/string_match.h"
#include "kernels/generic/string_search.h"

static void install_strings(struct tamis_kernels *kernels)
{
    kernels->strings_equal = strings_equal;
    kernels->strings_start = strings_start;
    kernels->strings_end = strings_end;
    kernels->strings_contain = strings_contain;
    kernels->strings_within = strings_within;
    kernels->strings_in = strings_in;
    kernels->strings_pair = strings_pair;
    kernels->strings_minmax = strings_minmax;
}

#endif
