/* What every part of the interface shares.
 *
 * Errors. A function that can fail returns 0 or an errno value, and describes the failure in
 * `error` unless that is NULL. After a failure its outputs hold nothing to use or free, and a
 * handle that it was to make is NULL. These values hold for all functions, whose comments name only
 * the cases worth telling apart:
 *   EINVAL     a wrong argument, filter or file
 *   ENOTSUP    valid, but not something Tamis does: an engine can fall back on its own code
 *   EOVERFLOW  past a documented limit, such as types nested more than 64 deep
 *   ENOMEM     out of memory
 *   ECANCELED  stopped by the caller's `interrupted` callback
 * Any other comes from the system, or from a callback or stream of the caller's.
 *
 * Options. A NULL pointer or a zeroed member asks for the default. Each struct starts with its own
 * size, so that later releases can add members: `tamis_scan_options o = {.size = sizeof o};`. A
 * size of 0 is EINVAL, and a member that is set but that this release lacks is ENOTSUP. A struct
 * without a size never changes, unless its comment says so. Enums may gain values.
 *
 * Pointers. Only `error`, options and what a comment names may be NULL; Tamis may not notice
 * another. An output must not overlap an input. Text ends with a NUL unless it comes with a size.
 *
 * Ownership. Arguments, and all that options point to, are borrowed for the length of the call
 * unless a comment says otherwise. A function that takes an Arrow struct moves it, and leaves the
 * caller's marked as released. Arrays and schemas that Tamis makes may outlive their maker, and be
 * released from any thread. Every `_free` function accepts NULL, and must be the last call that is
 * given the handle.
 *
 * Fork. A child may use and free what it inherits, but for a filter or a stream that another thread
 * was in, or a stream that had started threads.
 *
 * Trust. The shape of a caller's arrays is checked, as far as they are used, but what their buffers
 * hold (offsets, views, codes) is trusted: see tamis_array_validate(). Files, filter text and
 * serialized bytes are checked. */
#ifndef TAMIS_BASE_H
#define TAMIS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TAMIS_VERSION "0.1.0"

#ifndef TAMIS_API
#define TAMIS_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tamis_error {
    char message[1024]; /* one line of UTF-8, free of control characters */
} tamis_error;

/* Where the new buffers of output arrays come from; all else is from malloc(). It starts with its
 * size as options do, and a handle copies it. Both functions are needed, and may be called from
 * several threads at once, until the handle that was given them is freed and the last array it made
 * is released. */
typedef struct tamis_allocator {
    size_t size;
    void *(*allocate)(void *context, size_t size); /* any alignment; NULL when out of memory */
    void (*deallocate)(void *context, void *memory, size_t size);
    void *context;
    /* The most bytes of released buffers that a handle keeps for reuse; 0: 256 MiB. It gives them
     * back when it is freed, and when `allocate` fails, which it then tries again. */
    size_t max_idle_bytes;
} tamis_allocator;

/* The version of the library in use, which may be later than TAMIS_VERSION. The text is static. */
TAMIS_API const char *tamis_version(void);

/* Frees the text, bytes, ids or matrix that a function of Tamis returned. */
TAMIS_API void tamis_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
