/* How the files behind file.h word a failure of the system. */
#ifndef TAMIS_FORMATS_FILE_ERROR_H
#define TAMIS_FORMATS_FILE_ERROR_H

#include <string.h>

#include "column/error.h"

static inline int tam_file_failed(tamis_error *error, int number, const char *name,
                                  const char *action)
{
    char room[128] = "unknown error";
#ifdef __GLIBC__
    const char *reason = strerror_r(number, room, sizeof room);
#else
    const char *reason = room;

    (void)strerror_r(number, room, sizeof room);
#endif
    return TAM_FAIL(error, number ? number : EIO, "%s: cannot %s: %s", name, action, reason);
}

#endif
