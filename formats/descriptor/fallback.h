/* The reasons for a fallback, in which Tamis declines a scan and the engine must run it itself. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_FALLBACK_H
#define TAMIS_FORMATS_DESCRIPTOR_FALLBACK_H

#include <tamis/descriptor.h>

#include "arrow/field.h"
#include "base/error.h"
#include "formats/folder/place.h"

/* Sets the message from a printf format, marks a fallback, and evaluates to ENOTSUP. */
#define TAM_FALL_BACK(error, reason, ...)                                                          \
    (tam_error_set(error, __VA_ARGS__), tam_error_set_fallback(error, reason), ENOTSUP)

/* Passes a status on. If it is ENOTSUP, marks the error as a fallback for `reason`. */
static inline int tam_because(tamis_reason reason, int status, tamis_error *error)
{
    if (status == ENOTSUP)
        tam_error_set_fallback(error, reason);
    return status;
}

/* Falls back if the filter has two readings. lance-spark quotes no keyword and writes NaN bare, so
 * such a word may be a literal or a column of that name. `where` may be NULL. */
TAM_MUST_USE int tam_check_unambiguous(const struct tam_field *schema, const char *where,
                                       tamis_error *error);

/* A fallback unless the place can be read again, by any process. */
TAM_MUST_USE int tam_check_storage(const struct tam_place *place, tamis_error *error);

#endif
