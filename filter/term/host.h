/* Calls the functions of a catalog; see <tamis/function.h>. */
#ifndef TAMIS_FILTER_TERM_HOST_H
#define TAMIS_FILTER_TERM_HOST_H

#include "filter/term/strip.h"

/* NULL if no catalog of the chain has it. */
const tamis_function *tam_catalog_find(const tamis_catalog *catalog, const char *name);

/* A use of such a function, after its `bind`. */
struct tam_host_use {
    struct tam_primitive primitive;
    tamis_function function;
    void *state;
    tamis_string required;
};

/* The arguments must suit the function. Returns NULL after a failure. */
const struct tam_host_use *tam_host_bind(struct tam_maker *m, const tamis_function *function,
                                         const struct tam_term *const *arguments, size_t n);

/* Converts the arguments to the function's types. Returns NULL if they do not suit it. */
const struct tam_term *tam_host_call(struct tam_maker *m, const tamis_function *function,
                                     const struct tam_term *const *arguments, size_t n);

/* Runs a use on the rows of `call`, whose arguments and results are set. Drops the rows that it
 * finds to be NULL from the strip. */
TAM_MUST_USE int tam_host_run(struct tam_strip *strip, const struct tam_host_use *use,
                              tamis_call call);

#endif
