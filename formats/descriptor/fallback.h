/* The reasons for a fallback, in which Tamis declines a scan and the engine must run it itself. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_FALLBACK_H
#define TAMIS_FORMATS_DESCRIPTOR_FALLBACK_H

#include <tamis/descriptor.h>

#include "arrow/field.h"
#include "base/error.h"
#include "formats/io/file.h"

enum tam_reason {
    /* lance-spark's */
    TAM_MISSING_RESOLVED_VERSION,
    TAM_MISSING_SPLIT_STATE,
    TAM_UNSAFE_V1_STATE,
    /* ours */
    TAM_UNSUPPORTED_DESCRIPTOR_VERSION,
    TAM_UNKNOWN_FIELD,
    TAM_UNSUPPORTED_FILTER,
    TAM_UNSUPPORTED_TYPE,
    TAM_UNSUPPORTED_STORAGE,
    TAM_UNSUPPORTED_FORMAT,
    TAM_SCHEMA_MISMATCH,
};

/* Puts the reason in front of the message that is there. */
void tam_name_reason(enum tam_reason reason, tamis_error *error);

#define TAM_FALL_BACK(error, reason, ...)                                                          \
    (tam_error_set(error, __VA_ARGS__), tam_name_reason(reason, error), ENOTSUP)

/* Passes a status on, and names the reason if it is ENOTSUP. */
static inline int tam_because(enum tam_reason reason, int status, tamis_error *error)
{
    if (status == ENOTSUP)
        tam_name_reason(reason, error);
    return status;
}

/* After tamis_scan_new() failed with `status`: whether the filter is the cause. */
bool tam_filter_is_at_fault(const tamis_source *source, const tamis_scan_options *options,
                            int status);

/* lance-spark quotes no keyword and writes NaN bare, so beside a column of such a name its filter
 * has two readings. Fails if so. `where` may be NULL. */
TAM_MUST_USE int tam_check_unambiguous(const struct tam_field *schema, const char *where,
                                       tamis_error *error);

/* Fails unless the path is a file or a folder, which can be read again. */
TAM_MUST_USE int tam_check_storage(const char *path, enum tam_file_kind *kind, tamis_error *error);

#endif
