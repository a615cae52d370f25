/* The one way to fail: return an errno value, and say why in an optional tamis_error. */
#ifndef TAMIS_BASE_ERROR_H
#define TAMIS_BASE_ERROR_H

#include <errno.h>

#include <tamis/base.h>

#include "base/compiler.h"

/* Returns the status of a call that failed. For functions that hold nothing to clean up. */
#define TAM_TRY(call)                                                                              \
    do {                                                                                           \
        const int try_status = (call);                                                             \
        if (try_status)                                                                            \
            return try_status;                                                                     \
    } while (0)

/* Sets the message and yields `status`. A macro, so that analysers see what is returned. */
#define TAM_FAIL(error, status, ...) (tam_error_set(error, __VA_ARGS__), (status))

/* Control characters and broken UTF-8 are escaped, so users' text is safe to pass. */
TAM_PRINTF(2) void tam_error_set(tamis_error *error, const char *format, ...);

/* Puts the place of a failure, and a colon, in front of its message. */
TAM_PRINTF(2) void tam_error_prefix(tamis_error *error, const char *format, ...);

static inline int tam_out_of_memory(tamis_error *error)
{
    return TAM_FAIL(error, ENOMEM, "out of memory");
}

/* Copies a caller's struct that starts with its size, or NULL, over a zeroed one of ours. ENOTSUP
 * if it comes from a later release and sets members that this one lacks. */
TAM_MUST_USE int tam_options_copy(void *ours, size_t size, const void *theirs, tamis_error *error);

/* The other way, once their size has passed the check. Members that this release lacks get 0. */
TAM_MUST_USE int tam_size_check(size_t size, tamis_error *error);
void tam_figures_copy(void *theirs, const void *ours, size_t size);

#endif
