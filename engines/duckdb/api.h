/* DuckDB's C interface, and the way that the extension fails.
 *
 * A function that can fail returns DuckDB's error code, and describes the failure in the slot `err`
 * that DuckDB gave to the running callback. DuckDB then raises it. */
#ifndef TAMIS_DUCKDB_API_H
#define TAMIS_DUCKDB_API_H

/* Only the unstable interface hands filters to a table function. */
#define DUCKDB_V2_API_ALLOW_UNSTABLE 1
#define DUCKDB_EXTENSION_NAME        tamis

#include <duckdb_extension_v2.h>
#include <string.h>
#include <tamis/tamis.h>

DUCKDB_EXTENSION_EXTERN

typedef DUCKDB_V2_ERROR error_code;
typedef duckdb_v2_error_info_handle *error_slot;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const error_code try_code = (call);                                                        \
        if (try_code)                                                                              \
            return try_code;                                                                       \
    } while (0)

/* The result lasts until the end of the enclosing block. */
#define STR(text) (&(const duckdb_v2_str){text, strlen(text)})

error_code fail(error_code code, const char *message, error_slot err);
error_code out_of_memory(error_slot err);

/* Turns the outcome of a call to Tamis into DuckDB's. */
error_code from_tamis(int status, const tamis_error *error, error_slot err);

#endif
