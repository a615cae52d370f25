/* What every part of the interface shares.
 *
 * Errors. A function that can fail returns 0 or an errno value, and describes the failure in
 * `error` unless that is NULL. After a failure its outputs hold nothing to free. The usual values:
 *   EINVAL     a wrong argument, filter or file
 *   ENOTSUP    valid, but not something Tamis does: an engine can fall back on its own code
 *   EOVERFLOW  past a documented limit
 *   ENOMEM     out of memory
 *   ECANCELED  stopped by the caller's `interrupted` callback
 *
 * Options. A NULL pointer or a zeroed member asks for the default. Each struct starts with its own
 * size, so that later releases can add members: `tamis_scan_options o = {.size = sizeof o};`.
 *
 * Ownership. Arguments are borrowed for the length of the call unless a function says that it
 * takes them. Every `_free` function accepts NULL. */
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

/* Where the buffers of output arrays come from. Both functions may be called from any thread,
 * until the handle that was given them is freed and the last array it made is released. */
typedef struct tamis_allocator {
    void *(*allocate)(void *context, size_t size); /* any alignment; NULL when out of memory */
    void (*deallocate)(void *context, void *memory, size_t size);
    void *context;
} tamis_allocator;

/* The version of the library in use, which may be later than TAMIS_VERSION. */
TAMIS_API const char *tamis_version(void);

/* Frees text or bytes that a function of Tamis returned. */
TAMIS_API void tamis_free(void *memory);

#ifdef __cplusplus
}
#endif

#endif
