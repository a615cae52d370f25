/* A term is a computed operand of a test, such as `price * (1 - discount)`: a tree of primitives
 * over columns and constants. Each SQL function is put together from a few primitives
 * (functions.c).
 *
 * Every term is NULL where one of its arguments is. CASE and COALESCE are not terms: the binder
 * turns them into AND and OR. No primitive fails on a row. */
#ifndef TAMIS_FILTER_TERM_TERM_H
#define TAMIS_FILTER_TERM_TERM_H

#include <tamis/function.h>

#include "arrow/column.h"
#include "filter/syntax/expr.h"
#include "filter/value/wide.h"
#include "kernels/table.h"

enum tam_term_type {
    TAM_TERM_NULL,
    /* Exact: an integer, divided by 10^scale. */
    TAM_TERM_BOOL,
    TAM_TERM_INTEGER,
    TAM_TERM_DECIMAL,
    TAM_TERM_DATE,     /* days since 1970 */
    TAM_TERM_WALL,     /* seconds since 1970 on a clock without a zone */
    TAM_TERM_INSTANT,  /* seconds since 1970 UTC */
    TAM_TERM_TIME,     /* seconds since midnight */
    TAM_TERM_DURATION, /* seconds */
    /* Both are held as doubles. */
    TAM_TERM_FLOAT32,
    TAM_TERM_FLOAT64,
    TAM_TERM_STRING,
    TAM_TERM_BINARY,
    TAM_TERM_STORED, /* rows of an Arrow array of the type `field` */
};

/* The greatest precision and scale of a decimal. */
#define TAM_MOST_DIGITS 76
/* No exact term may come to more than this, so that 256 bits hold every value. */
#define TAM_MOST_EXACT 2e76

struct tam_term {
    const struct tam_primitive *primitive;
    const struct tam_term *const *arguments;
    size_t n_arguments;
    size_t size; /* the primitives that one row goes through */

    enum tam_term_type type;
    int32_t scale;
    double bound; /* exact: no integer has a greater magnitude */
    const struct tam_field *field;
    /* Intervals: their months, which the value leaves out, and their days, which it has as 24
     * hours. */
    int64_t months, days;

    /* A constant's value, or what else the primitive needs. */
    union {
        struct tam_wide integer;
        double real;
        struct tam_bytes bytes;
        struct tam_column column;
        const void *detail;
    };
};

struct tam_strip;
struct tam_strip_values;
struct tam_preimage;

/* The integers from `start` up to, but not including, `end`. */
struct tam_wide_range {
    struct tam_wide start, end;
};

struct tam_primitive {
    const char *name;
    /* Computes the live rows of a strip. It may leave ENOMEM without a message. If it is NULL,
     * `of_row` is called for each row. */
    int (*run)(struct tam_strip *strip, const struct tam_term *term,
               struct tam_strip_values *arguments, struct tam_strip_values *out);
    /* From one or two exact arguments to an exact result. Returns false for NULL. */
    bool (*of_row)(const struct tam_term *term, const struct tam_wide *arguments,
                   struct tam_wide *out);
    /* With the other argument constant, `of_row` never falls as one rises, or never rises. */
    bool is_monotonic;
    /* `run` is given room for its arguments, and computes them itself. */
    bool is_lazy;
    /* Optional, for one argument. Adds the ranges of it that give a result in `range`. */
    void (*invert)(const struct tam_term *term, struct tam_wide_range range,
                   struct tam_preimage *out);
};

struct tam_time_zone {
    const tamis_catalog *catalog; /* NULL for a fixed offset */
    void *named;
    int32_t offset; /* seconds ahead of UTC, if it is fixed */
};

/* What the terms of one filter are made with. After its first failure it keeps that status and
 * message, and each function that makes a term returns the NULL term. */
struct tam_maker {
    struct tam_arena *arena;
    tamis_session session; /* its `now` is set once it is needed */
    struct tam_time_zone zone;
    bool has_read_clock, has_calls;
    const struct tamis_kernels *kernels; /* see tam_maker_kernels() */
    int status;
    tamis_error *error;
};

/* `session` may be NULL. */
TAM_MUST_USE int tam_maker_init(struct tam_maker *maker, struct tam_arena *arena,
                                const tamis_session *session, tamis_error *error);

/* The maker's kernels, or the best ones if none were set. Returns NULL after a failure. */
const struct tamis_kernels *tam_maker_kernels(struct tam_maker *maker);

extern const struct tam_term tam_null_term;

/* Records a failure unless there was one before, and returns the NULL term. */
TAM_PRINTF(3)
const struct tam_term *tam_maker_fail(struct tam_maker *maker, int status, const char *format, ...);

/* Records a status whose message is written already. Returns whether there has been no failure. */
static inline bool tam_maker_check(struct tam_maker *maker, int status)
{
    if (!maker->status)
        maker->status = status;
    return !maker->status;
}

/* Returns a copy in the arena, or NULL after a failure. */
void *tam_maker_copy(struct tam_maker *maker, const void *bytes, size_t size);

/* Makes a term of `model` and its arguments. If those are all constant, so is the result. */
const struct tam_term *tam_term_make(struct tam_maker *maker, struct tam_term model,
                                     const struct tam_term *const *arguments, size_t n_arguments);

static inline const struct tam_term *tam_term_unary(struct tam_maker *maker, struct tam_term model,
                                                    const struct tam_term *x)
{
    return tam_term_make(maker, model, &x, 1);
}

static inline const struct tam_term *tam_term_binary(struct tam_maker *maker, struct tam_term model,
                                                     const struct tam_term *x,
                                                     const struct tam_term *y)
{
    return tam_term_make(maker, model, (const struct tam_term *[]){x, y}, 2);
}

/* Gives a term another type, and leaves its stored values as they are. */
const struct tam_term *tam_term_as(struct tam_maker *maker, const struct tam_term *x,
                                   enum tam_term_type type, int32_t scale);

static inline bool tam_term_is_exact(const struct tam_term *x)
{
    return x->type >= TAM_TERM_BOOL && x->type <= TAM_TERM_DURATION;
}

static inline bool tam_term_is_float(const struct tam_term *x)
{
    return x->type == TAM_TERM_FLOAT32 || x->type == TAM_TERM_FLOAT64;
}

static inline bool tam_term_is_number(const struct tam_term *x)
{
    return x->type == TAM_TERM_INTEGER || x->type == TAM_TERM_DECIMAL || tam_term_is_float(x);
}

/* A date or a timestamp. */
static inline bool tam_term_is_moment(const struct tam_term *x)
{
    return x->type >= TAM_TERM_DATE && x->type <= TAM_TERM_INSTANT;
}

static inline bool tam_term_is_bytes(const struct tam_term *x)
{
    return x->type == TAM_TERM_STRING || x->type == TAM_TERM_BINARY;
}

/* The type in a few words, for a message. */
struct tam_type_name tam_term_type_name(const struct tam_term *x);

/* Appends the tree of primitives, for people to read. */
void tam_term_print(struct tam_text *text, const struct tam_term *term);

#endif
