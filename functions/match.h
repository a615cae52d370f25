/* Matching a compiled pattern within a bound on time and memory.
 *
 * PCRE2's own limit is no such bound: it starts afresh at each place in the subject, and does not
 * count the bytes that a repeat runs over. So it serves only for short subjects. The others, and
 * those that exceed it, go to a second compilation of the pattern, which reports every step. */
#ifndef TAMIS_FUNCTIONS_MATCH_H
#define TAMIS_FUNCTIONS_MATCH_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <tamis/function.h>

#include "functions/pattern.h"

/* What each byte of a subject counts as, if it is not part of a UTF-8 character: U+FFFD. */
#define TAM_REPLACEMENT_CHARACTER "\xef\xbf\xbd"

struct tam_regexp_code {
    pcre2_code *code;
    bool is_native; /* the JIT compiler has translated it */
};

struct tam_regexp {
    struct tam_regexp_code quick;
    struct tam_regexp_code metered; /* with PCRE2_AUTO_CALLOUT */
    struct tam_pattern_facts facts;
    size_t pattern_size;
    char text[]; /* the pattern, and then room for facts.required */
};

/* Sets the result of each row of the call. EOVERFLOW if one needs too much time or stack. */
int tam_regexp_match_rows(const struct tam_regexp *regexp, tamis_call *call, tamis_error *error);

#endif
