/* How functions fail: they return an errno value, and describe the failure in a tamis_error.
 *
 * The innermost function sets the message, and a reason if a caller could act on one. Outer
 * functions add the place with tam_error_prefix(). No code decides anything by the text of a
 * message, which may quote users' names. Every function here accepts a NULL `error`. */
#ifndef TAMIS_BASE_ERROR_H
#define TAMIS_BASE_ERROR_H

#include <errno.h>

#include <tamis/base.h>

#include "base/compiler.h"

/* Returns from the calling function if `call` fails. Use it only with nothing to clean up. */
#define TAM_TRY(call)                                                                              \
    do {                                                                                           \
        const int try_status = (call);                                                             \
        if (try_status)                                                                            \
            return try_status;                                                                     \
    } while (0)

/* Both set the message from a printf format, and evaluate to `status`. They are macros so that
 * static analysers can see that the result is not 0. */
#define TAM_FAIL(error, status, ...) (tam_error_set(error, __VA_ARGS__), (status))
#define TAM_FAIL_BECAUSE(error, status, reason, ...)                                               \
    (tam_error_set(error, __VA_ARGS__), tam_error_set_reason(error, reason), (status))

/* Copies the error `cause`, as from another thread, and evaluates to `status`. */
#define TAM_FAIL_AS(error, status, cause) (tam_error_copy(error, cause), (status))

/* Empties the message and the reason, as before a host's callback may write to it. */
void tam_error_clear(tamis_error *error);

/* Starts a new error, which has this message and no reason. Control characters and invalid UTF-8
 * are escaped, so users' text is safe to pass. A message that is too long ends in "...". */
TAM_PRINTF(2) void tam_error_set(tamis_error *error, const char *format, ...);

/* Gives a reason to an error whose message is set. It replaces any earlier reason. */
void tam_error_set_reason(tamis_error *error, tamis_reason reason);

/* Puts the place of the failure, and a colon, in front of the message. Keeps the reason. */
TAM_PRINTF(2) void tam_error_prefix(tamis_error *error, const char *format, ...);

/* Appends advice on what to do, which starts with its own punctuation. Keeps the reason. */
TAM_PRINTF(2) void tam_error_advise(tamis_error *error, const char *format, ...);

/* Copies `cause` with its reason. If a host wrote the message, it is escaped and need not end in a
 * NUL. */
void tam_error_copy(tamis_error *error, const tamis_error *cause);

/* Marks the error as a descriptor's fallback for `reason`, whose name then starts the message. */
void tam_error_set_fallback(tamis_error *error, tamis_reason reason);

/* What an error holds besides its message. All members are 0 if a host wrote the message. */
struct tam_error_details {
    uint16_t advice_start; /* an offset in the message, or 0 if no advice is marked */
    uint8_t reason;        /* a tamis_reason */
    uint8_t is_fallback;
};

struct tam_error_details tam_error_details(const tamis_error *error);

/* Returns `status`. If that is a failure, puts a name, such as a file's, before its message. */
static inline int tam_blame(int status, const char *name, tamis_error *error)
{
    if (status)
        tam_error_prefix(error, "%s", name);
    return status;
}

static inline int tam_out_of_memory(tamis_error *error)
{
    return TAM_FAIL(error, ENOMEM, "out of memory");
}

/* Passes on the status of parsing a file whose format is known. Gives EINVAL the reason
 * CORRUPT_DATA, and ENOTSUP the reason UNSUPPORTED_FORMAT, so that decoders need not name them. */
static inline int tam_file_status(int status, tamis_error *error)
{
    if (status == EINVAL)
        tam_error_set_reason(error, TAMIS_REASON_CORRUPT_DATA);
    else if (status == ENOTSUP)
        tam_error_set_reason(error, TAMIS_REASON_UNSUPPORTED_FORMAT);
    return status;
}

/* Passes on the status of parsing or binding a filter. Gives EINVAL the reason INVALID_FILTER, and
 * ENOTSUP and EOVERFLOW the reason UNSUPPORTED_FILTER. */
static inline int tam_filter_status(int status, tamis_error *error)
{
    if (status == EINVAL)
        tam_error_set_reason(error, TAMIS_REASON_INVALID_FILTER);
    else if (status == ENOTSUP || status == EOVERFLOW)
        tam_error_set_reason(error, TAMIS_REASON_UNSUPPORTED_FILTER);
    return status;
}

/* Copies a caller's options into `ours`, which has `size` bytes. Members that the caller's struct
 * lacks become 0, and all do if `theirs` is NULL. ENOTSUP if the caller sets a member that only a
 * later release has. */
TAM_MUST_USE int tam_options_copy(void *ours, size_t size, const void *theirs, tamis_error *error);

/* EINVAL unless `size` is plausible as the first member of a caller's struct. */
TAM_MUST_USE int tam_size_check(size_t size, tamis_error *error);

/* Copies our results, of `size` bytes, into a caller's struct that has passed tam_size_check().
 * Members that only a later release has become 0. */
void tam_figures_copy(void *theirs, const void *ours, size_t size);

#endif
