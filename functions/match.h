/* Matching a compiled pattern within a bound on time and memory.
 *
 * PCRE2's own limit is no such bound: it starts afresh at each place in the subject, and does not
 * count the bytes that a repeat runs over. So a pattern is compiled in up to three ways, and a
 * subject goes on to the next if one gives up:
 *
 * 1. `quick` is plain, and has a limit that shrinks as the subject grows.
 * 2. `metered` reports each step, and so can have a budget for the whole subject.
 * 3. `linear`, for a memoryless pattern, also never takes the same step twice. */
#ifndef TAMIS_FUNCTIONS_MATCH_H
#define TAMIS_FUNCTIONS_MATCH_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <tamis/function.h>

#include "functions/pattern.h"

/* What each byte of a subject counts as, if it is not part of a UTF-8 character: U+FFFD. */
#define TAM_REPLACEMENT_CHARACTER "\xef\xbf\xbd"

struct tam_regexp_code {
    pcre2_code *code; /* NULL if there is none */
    size_t pattern_size;
    bool is_native; /* the JIT compiler has translated it */
};

struct tam_regexp {
    struct tam_regexp_code quick, metered, linear;
    struct tam_pattern_facts facts;
    char text[]; /* the pattern, and then room for facts.required */
};

/* Sets the result of each row of the call. EOVERFLOW if one needs too much time or stack. */
int tam_regexp_match_rows(const struct tam_regexp *regexp, tamis_call *call, tamis_error *error);

#endif
