/* The public functions that tell why a call failed. */
#include <string.h>

#include "base/error.h"

static const char *const names[] = {
    [TAMIS_REASON_INVALID_FILTER] = "INVALID_FILTER",
    [TAMIS_REASON_UNSUPPORTED_FILTER] = "UNSUPPORTED_FILTER",
    [TAMIS_REASON_UNSUPPORTED_TYPE] = "UNSUPPORTED_TYPE",
    [TAMIS_REASON_SCHEMA_MISMATCH] = "SCHEMA_MISMATCH",
    [TAMIS_REASON_UNSUPPORTED_STORAGE] = "UNSUPPORTED_STORAGE",
    [TAMIS_REASON_UNSUPPORTED_FORMAT] = "UNSUPPORTED_FORMAT",
    [TAMIS_REASON_CORRUPT_DATA] = "CORRUPT_DATA",
    [TAMIS_REASON_WRONG_FORMAT] = "WRONG_FORMAT",
    [TAMIS_REASON_UNEXPECTED_PARQUET] = "UNEXPECTED_PARQUET",
    [TAMIS_REASON_UNSUPPORTED_DESCRIPTOR_VERSION] = "UNSUPPORTED_DESCRIPTOR_VERSION",
    [TAMIS_REASON_UNKNOWN_FIELD] = "UNKNOWN_FIELD",
    /* lance-spark uses these three names too. */
    [TAMIS_REASON_MISSING_RESOLVED_VERSION] = "MISSING_RESOLVED_VERSION",
    [TAMIS_REASON_MISSING_SPLIT_STATE] = "MISSING_SPLIT_STATE",
    [TAMIS_REASON_UNSAFE_V1_STATE] = "UNSAFE_V1_STATE",
};

const char *tamis_reason_name(tamis_reason reason)
{
    return (size_t)reason < TAM_COUNT(names) ? names[reason] : NULL;
}

tamis_reason tamis_error_reason(const tamis_error *error)
{
    return (tamis_reason)tam_error_details(error).reason;
}

size_t tamis_error_length_without_advice(const tamis_error *error)
{
    const size_t advice_start = tam_error_details(error).advice_start;

    if (advice_start || !error)
        return advice_start;
    return strnlen(error->message, sizeof error->message);
}
