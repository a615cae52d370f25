/* Error messages for failed system calls. */
#ifndef TAMIS_FORMATS_IO_FAILURE_H
#define TAMIS_FORMATS_IO_FAILURE_H

#include <string.h>

#include "base/error.h"

/* Returns the errno value `number`, with a message such as "cannot read: Input/output error". */
static inline int tam_call_failed(tamis_error *error, int number, const char *action)
{
    char room[128] = "unknown error";
#ifdef __GLIBC__
    const char *reason = strerror_r(number, room, sizeof room);
#else
    const char *reason = room;

    (void)strerror_r(number, room, sizeof room);
#endif
    return TAM_FAIL(error, number ? number : EIO, "cannot %s: %s", action, reason);
}

/* As tam_call_failed(), with the file's name in front. */
static inline int tam_file_failed(tamis_error *error, int number, const char *name,
                                  const char *action)
{
    return tam_blame(tam_call_failed(error, number, action), name, error);
}

#endif
