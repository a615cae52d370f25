/* What a filter depends on besides its text and the schema: a time zone, the current time, the
 * values of parameters, and functions that libtamis does not have itself. A host adds a function of
 * its own in the same way as libtamis-formats adds regular expressions. */
#ifndef TAMIS_FUNCTION_H
#define TAMIS_FUNCTION_H

#include <tamis/expr.h>
#include <tamis/kernels.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The types of the arguments and the result of a host's function. */
typedef enum tamis_value_type {
    TAMIS_VALUE_BOOL,    /* as an integer, 0 or 1 */
    TAMIS_VALUE_INTEGER, /* a row whose argument does not fit 64 bits is NULL */
    TAMIS_VALUE_FLOAT,   /* integers and decimals are converted to it */
    TAMIS_VALUE_STRING,
} tamis_value_type;

/* One argument, with a value for each row. Only the member of its type is set. */
typedef struct tamis_argument {
    const int64_t *integers;
    const double *floats;
    const tamis_string *strings;
} tamis_argument;

/* The rows that a function is to compute. It is never given a NULL: such a row is NULL already.
 * Tamis allocates this struct and the next, and later releases may add members to both. */
typedef struct tamis_call {
    const tamis_argument *arguments;
    size_t n_arguments;
    size_t n_rows;
    /* Row i is to be computed if bit i % 64 of word i / 64 is set. The arguments of other rows must
     * not be read. Clearing a bit makes the row's result NULL. */
    uint64_t *rows;

    /* Room for a result in each row. Only the member of the result's type is set. A string may
     * point into an argument, into the function's state, or to memory from `allocate`. */
    int64_t *integers;
    double *floats;
    tamis_string *strings;
    /* Returns memory that lasts as long as the results are needed, or NULL if there is none. */
    void *(*allocate)(struct tamis_call *call, size_t size);
} tamis_call;

/* One use of a function in a filter, while that is compiled. */
typedef struct tamis_binding {
    /* For an argument that is a constant, its value as row 0. For any other, all members are NULL.
     * They last only for the call of `bind`. */
    const tamis_argument *constants;
    size_t n_arguments;

    void *state; /* preset to the function's `context` */
    /* Optional, for a boolean function whose first argument is a string: bytes without which in
     * that string the result is FALSE. Tamis then calls it only for the rows that contain them.
     * They must last as long as the state. */
    tamis_string required;
} tamis_binding;

#define TAMIS_MAX_ARGUMENTS 8

/* A function of a catalog.
 *
 * The callbacks return 0, or an errno value with a message in `error`, which is never NULL. Tests
 * run in any order and on any thread, so a result must depend on the row's arguments alone. */
typedef struct tamis_function {
    const char *name; /* matched whatever its case */
    tamis_value_type result;
    tamis_value_type arguments[TAMIS_MAX_ARGUMENTS];
    size_t min_arguments, max_arguments;
    void *context;

    /* Optional. Prepares one use, as by compiling a pattern. It keeps nothing after a failure. */
    int (*bind)(tamis_binding *binding, tamis_error *error);
    /* Several threads may call it at once with the same state. A failure ends the run. */
    int (*run)(void *state, tamis_call *call, tamis_error *error);
    /* Optional. Frees the state of a `bind` that succeeded, when its filter or scan is freed. */
    void (*release)(void *state);
} tamis_function;

/* The seconds since 1970 UTC from `start` up to `end`, in which a zone's clocks are `offset`
 * seconds ahead of UTC. The first period starts at INT64_MIN, and a last one ends at INT64_MAX. */
typedef struct tamis_time_zone_period {
    int64_t start, end;
    int32_t offset;
} tamis_time_zone_period;

/* Functions and named time zones. It must outlive the filters and scans that use it. */
typedef struct tamis_catalog {
    size_t size;
    const tamis_function *functions;
    size_t n_functions;

    /* Optional, all three or none. `find_period` gives the period that holds a time, on any thread.
     */
    int (*open_zone)(const char *name, void **zone, tamis_error *error);
    tamis_time_zone_period (*find_period)(const void *zone, int64_t seconds);
    void (*close_zone)(void *zone);

    const struct tamis_catalog *next; /* is asked for what this one lacks; may be NULL */
} tamis_catalog;

/* Returns the catalog with regular expressions, the case of all Unicode letters, and the system's
 * named time zones. It is part of libtamis-formats, and lasts as long as the process. */
TAMIS_API const tamis_catalog *tamis_standard_catalog(void);

/* The value of `$name` or `:name` in a filter's text. `?` and `$1` have the names "1", "2" and so
 * on. */
typedef struct tamis_parameter {
    const char *name;
    const tamis_expr *value; /* from any builder, which need only last until the filter is made */
} tamis_parameter;

/* The settings with which a filter is compiled. The struct need only last for the call that it is
 * passed to. */
typedef struct tamis_session {
    size_t size;
    /* For times without an offset, and for the parts of timestamps that have a zone. It is an
     * offset such as "+02:00", or with a catalog a name such as "Europe/Paris". NULL means UTC. */
    const char *time_zone;
    /* What now() is, in microseconds since 1970 UTC. With 0, it is when the filter is compiled. */
    int64_t now;
    const tamis_catalog *catalog; /* may be NULL */
    const tamis_parameter *parameters;
    size_t n_parameters;
} tamis_session;

#ifdef __cplusplus
}
#endif

#endif
