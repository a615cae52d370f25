/* Failing, above base/error.h. Messages here are constants, so nothing needs escaping. */
#ifndef TAMIS_DISPATCH_FAIL_H
#define TAMIS_DISPATCH_FAIL_H

#include <errno.h>
#include <stdio.h>

#include <tamis/base.h>

static inline int tam_dispatch_fail(tamis_error *error, int status, const char *message)
{
    if (error)
        (void)snprintf(error->message, sizeof error->message, "%s", message);
    return status;
}

#endif
