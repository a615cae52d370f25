#include "api.h"

#include <errno.h>

error_code fail(error_code code, const char *message, error_slot err)
{
    duckdb_v2_error_info_set_code(*err, code);
    duckdb_v2_error_info_set_text(*err, STR(message));
    return code;
}

error_code out_of_memory(error_slot err)
{
    return fail(DUCKDB_V2_ERROR_RESOURCE_OUT_OF_MEMORY, "out of memory", err);
}

error_code from_tamis(int status, const tamis_error *error, error_slot err)
{
    switch (status) {
    case 0:
        return DUCKDB_V2_ERROR_NONE;
    case EINVAL:
    case EOVERFLOW:
        return fail(DUCKDB_V2_ERROR_INPUT_INVALID, error->message, err);
    case ENOTSUP:
        return fail(DUCKDB_V2_ERROR_QUERY_NOT_IMPLEMENTED, error->message, err);
    case ENOMEM:
        return fail(DUCKDB_V2_ERROR_RESOURCE_OUT_OF_MEMORY, error->message, err);
    default:
        return fail(DUCKDB_V2_ERROR_IO_GENERAL, error->message, err);
    }
}
