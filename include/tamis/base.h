/* Errors, allocators, and the conventions that every function of Tamis follows.
 *
 * Errors. A function that can fail returns a status: 0 for success, or else an errno value. It
 * describes a failure in `error`, unless that is NULL. After a failure its outputs hold nothing to
 * use or free, and a handle that it was to make is NULL. Any function may return the values below,
 * so its own comment lists only the cases that callers need to tell apart.
 *   EINVAL     an argument, a filter or a file is wrong
 *   ENOTSUP    the request is valid, but Tamis does not support it: an engine can use its own code
 *   EOVERFLOW  a documented limit is exceeded, such as types nested more than 64 deep
 *   ENOMEM     memory ran out
 *   ECANCELED  the caller's `interrupted` callback stopped the work
 * Any other value comes from the system, or from one of the caller's callbacks or streams.
 *
 * Options. A NULL options pointer, or a member that is zero, selects the default. Each options
 * struct starts with its own size, so that later releases can add members:
 *   tamis_scan_options options = {.size = sizeof options};
 * A size of 0 gives EINVAL. Setting a member that the library in use does not have gives ENOTSUP. A
 * struct without a size never changes, unless its comment says so. Enums may gain values.
 *
 * Pointers. `error` and options may be NULL. No other pointer may be unless its comment says so,
 * and Tamis does not always check. An output must not overlap an input. Text ends with a NUL unless
 * it comes with a size.
 *
 * Ownership. Tamis borrows arguments, and all that options point to, for the length of the call,
 * unless a comment says otherwise. A function that "takes" an Arrow struct moves it, and marks the
 * caller's copy as released. Arrays and schemas that Tamis makes may outlive the handle that made
 * them, and may be released from any thread. Every `_free` function accepts NULL, and must be the
 * last call on its handle.
 *
 * Fork. A child process may use and free the handles that it inherits, with two exceptions: a
 * filter or stream that another thread was using at the fork, and a stream that had started
 * threads.
 *
 * Trust. Tamis checks files, filter text and serialized bytes. For the caller's arrays it checks
 * the structs that it uses, but trusts the contents of their buffers (offsets, views and dictionary
 * codes). tamis_array_validate() checks those. */
#ifndef TAMIS_BASE_H
#define TAMIS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TAMIS_VERSION "0.2.0"

#ifndef TAMIS_API
#define TAMIS_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct ArrowArrayStream;

/* Describes a failure. The caller allocates it, and need not initialize it.
 *
 * The message is for people, and its wording may change. Programs should decide by the status and
 * by tamis_error_reason(). Tamis stores the reason in `message`, after the NUL, so copy an error as
 * a whole struct. Code that writes a message of its own, such as a source's callback, may use all
 * 1024 bytes; such an error has no reason. */
typedef struct tamis_error {
    char message[1024]; /* one line of UTF-8, free of control characters */
} tamis_error;

/* Why a call failed, in more detail than its status. Treat an unknown value as NONE, since later
 * releases may add reasons, and may give one to a failure that has none today. */
typedef enum tamis_reason {
    TAMIS_REASON_NONE, /* the status is all that is known */

    /* The query. */
    TAMIS_REASON_INVALID_FILTER,     /* bad syntax, an unknown column, or mismatched types */
    TAMIS_REASON_UNSUPPORTED_FILTER, /* Tamis cannot evaluate the filter, or it exceeds a limit */
    TAMIS_REASON_UNSUPPORTED_TYPE,   /* a column cannot be delivered in the requested type */
    TAMIS_REASON_SCHEMA_MISMATCH,    /* the data lacks a field of the output schema, or has two */

    /* The data. */
    TAMIS_REASON_UNSUPPORTED_STORAGE, /* a remote URI, or a pipe where a file is needed */
    TAMIS_REASON_UNSUPPORTED_FORMAT,  /* a file uses a feature of its format that is not read */
    TAMIS_REASON_CORRUPT_DATA,        /* a data or metadata file is truncated or damaged */
    TAMIS_REASON_WRONG_FORMAT,        /* a file is empty, or is of another format, such as CSV */
    TAMIS_REASON_UNEXPECTED_PARQUET,  /* a file is Parquet, where Arrow IPC is expected */

    /* A scan descriptor: see docs/descriptors.md. */
    TAMIS_REASON_UNSUPPORTED_DESCRIPTOR_VERSION,
    TAMIS_REASON_UNKNOWN_FIELD,
    TAMIS_REASON_MISSING_RESOLVED_VERSION,
    TAMIS_REASON_MISSING_SPLIT_STATE,
    TAMIS_REASON_UNSAFE_V1_STATE,
} tamis_reason;

/* Returns the reason of the failure that filled in `error`, or NONE if `error` is NULL. */
TAMIS_API tamis_reason tamis_error_reason(const tamis_error *error);

/* Returns a static name such as "CORRUPT_DATA", or NULL for NONE and for an unknown value. */
TAMIS_API const char *tamis_reason_name(tamis_reason reason);

/* Returns the length in bytes of the message without its closing advice, such as ": convert it
 * first", so that a host can give advice of its own. Failures for WRONG_FORMAT, UNEXPECTED_PARQUET
 * and CORRUPT_DATA mark their advice; for others this is the whole length. */
TAMIS_API size_t tamis_error_length_without_advice(const tamis_error *error);

/* Returns the error behind get_last_error(), for a stream from tamis_scan_stream() or
 * tamis_vector_convert_stream() whose last call failed. It is valid until the next call on the
 * stream. Returns NULL for any other stream, including one that wraps those. */
TAMIS_API const tamis_error *tamis_stream_error(const struct ArrowArrayStream *stream);

/* Allocates the new buffers of output arrays; all other memory comes from malloc(). The struct
 * starts with its size, as options do, and each handle keeps a copy. Both functions are required.
 * They may be called from several threads at once, until the handle is freed and the last array
 * that it made is released. */
typedef struct tamis_allocator {
    size_t size;
    void *(*allocate)(void *context, size_t size); /* any alignment; NULL when out of memory */
    void (*deallocate)(void *context, void *memory, size_t size);
    void *context;
    /* A handle keeps up to this many bytes of released buffers for reuse; 0 means 256 MiB. It
     * deallocates them when it is freed, and before it retries an `allocate` that failed. */
    size_t max_idle_bytes;
} tamis_allocator;

/* Returns the version of the library in use, as static text. It may be later than TAMIS_VERSION. */
TAMIS_API const char *tamis_version(void);

/* Frees the text, bytes, ids or matrix that a function of Tamis returned. */
TAMIS_API void tamis_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
