/* Calling the functions of the standard catalog as a filter would. */
#ifndef TAMIS_TESTS_FUNCTIONS_CALL_H
#define TAMIS_TESTS_FUNCTIONS_CALL_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <tamis/function.h>

#include "tests/core/data.h"

/* Of the latest call that failed. */
extern tamis_error error;

static inline tamis_string string_of(const char *text)
{
    return (tamis_string){text, strlen(text)};
}

const tamis_function *function_named(const char *name);

/* A regular expression with its pattern. */
struct bound {
    const tamis_function *function;
    void *state;
    tamis_string required;
};

/* `flags` may be NULL. */
int bind_pattern(const char *name, const char *pattern, const char *flags, struct bound *out);
void unbind(struct bound *bound);
int match_one(const struct bound *bound, tamis_string subject, bool *out);

/* Returns `times` copies of the piece and then the end, which the caller frees. */
char *repeated(const char *piece, size_t times, const char *end);

#endif
