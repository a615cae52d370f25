/* What the text of a regular expression proves about its matches. Only the common syntax is
 * understood, and nothing is claimed of a pattern that has any other. */
#ifndef TAMIS_FUNCTIONS_PATTERN_H
#define TAMIS_FUNCTIONS_PATTERN_H

#include <stdbool.h>

#include <tamis/kernels.h>

struct tam_pattern_facts {
    /* The longest text found that every match holds, unless a flag has case ignored. */
    tamis_string required;
    /* Whether a match can be completed depends only on the places reached in the pattern and in the
     * subject. Back references, assertions, atomic groups and counted groups all spoil that. */
    bool is_memoryless;
};

/* The pattern must have compiled. `room` has pattern.size bytes, and `required` points into it. */
struct tam_pattern_facts tam_pattern_study(tamis_string pattern, char *room);

/* Copies a memoryless pattern with a group around each lone item that * or + repeats: a* becomes
 * (?:a)*. PCRE2 then takes a step for each repetition. Returns the size, which is at most three
 * times the pattern's. */
size_t tam_pattern_group_repeats(tamis_string pattern, char *out);

#endif
