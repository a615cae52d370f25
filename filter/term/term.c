#include "filter/term/term.h"

#include <stdarg.h>
#include <stdio.h>

#include "dispatch/dispatch.h"
#include "filter/term/constant.h"
#include "filter/term/time_zone.h"

/* This bounds the time that a row takes, the memory of a strip, and the depth of recursion. */
enum { MOST_PRIMITIVES = 512 };

const struct tam_term tam_null_term = {.primitive = &tam_constant_primitive};

int tam_maker_init(struct tam_maker *maker, struct tam_arena *arena, const tamis_session *session,
                   tamis_error *error)
{
    *maker = (struct tam_maker){.arena = arena, .error = error};
    TAM_TRY(tam_options_copy(&maker->session, sizeof maker->session, session, error));
    session = &maker->session;
    for (size_t i = 0; i < session->n_parameters; i++)
        if (!session->parameters || !session->parameters[i].name || !session->parameters[i].value)
            return TAM_FAIL(error, EINVAL, "parameter %zu lacks its name or its value", i);
    return session->time_zone ? tam_time_zone_find(arena, session->catalog, session->time_zone,
                                                   &maker->zone, error)
                              : 0;
}

const struct tamis_kernels *tam_maker_kernels(struct tam_maker *maker)
{
    struct tamis_kernels *best =
        maker->kernels ? NULL : tam_maker_copy(maker, &(struct tamis_kernels){0}, sizeof *best);

    if (best && tam_maker_check(maker, tam_kernels_init(best, TAMIS_ISA_BEST, maker->error)))
        maker->kernels = best;
    return maker->status ? NULL : maker->kernels;
}

const struct tam_term *tam_maker_fail(struct tam_maker *maker, int status, const char *format, ...)
{
    char message[sizeof maker->error->message];
    va_list arguments;

    if (maker->status)
        return &tam_null_term;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    maker->status = TAM_FAIL(maker->error, status, "%s%s",
                             status == ENOTSUP ? "not supported in a filter: " : "", message);
    return &tam_null_term;
}

void *tam_maker_copy(struct tam_maker *maker, const void *bytes, size_t size)
{
    void *copy = maker->status ? NULL : tam_arena_copy(maker->arena, bytes, size);

    if (!copy)
        tam_maker_fail(maker, ENOMEM, "out of memory");
    return copy;
}

const struct tam_term *tam_term_make(struct tam_maker *maker, struct tam_term model,
                                     const struct tam_term *const *arguments, size_t n_arguments)
{
    bool is_constant = n_arguments > 0;

    model.size = 1;
    for (size_t i = 0; i < n_arguments; i++) {
        if (arguments[i]->type == TAM_TERM_NULL)
            return &tam_null_term;
        is_constant &= tam_term_is_constant(arguments[i]);
        model.size += arguments[i]->size;
    }
    if (model.size > MOST_PRIMITIVES)
        return tam_maker_fail(maker, ENOTSUP,
                              "an expression that takes more than %d steps to compute",
                              MOST_PRIMITIVES);
    if (model.bound > TAM_MOST_EXACT)
        return tam_maker_fail(
            maker, ENOTSUP,
            "exact arithmetic that may need over 76 digits; CAST an operand AS DOUBLE");
    model.n_arguments = n_arguments;
    model.arguments = tam_maker_copy(maker, arguments, n_arguments * sizeof(void *));

    const struct tam_term *term = tam_maker_copy(maker, &model, sizeof model);

    return !term ? &tam_null_term : is_constant ? tam_term_fold(maker, term) : term;
}

const struct tam_term *tam_term_as(struct tam_maker *maker, const struct tam_term *x,
                                   enum tam_term_type type, int32_t scale)
{
    struct tam_term *copy = x->type == TAM_TERM_NULL ? NULL : tam_maker_copy(maker, x, sizeof *x);

    if (!copy)
        return &tam_null_term;
    copy->type = type;
    copy->scale = scale;
    copy->months = copy->days = 0;
    return copy;
}

struct tam_type_name tam_term_type_name(const struct tam_term *x)
{
    static const char *const names[] = {
        [TAM_TERM_NULL] = "NULL",
        [TAM_TERM_BOOL] = "boolean",
        [TAM_TERM_INTEGER] = "integer",
        [TAM_TERM_DECIMAL] = "decimal",
        [TAM_TERM_DATE] = "date",
        [TAM_TERM_WALL] = "timestamp",
        [TAM_TERM_INSTANT] = "timestamp with time zone",
        [TAM_TERM_TIME] = "time",
        [TAM_TERM_DURATION] = "interval",
        [TAM_TERM_FLOAT32] = "float32",
        [TAM_TERM_FLOAT64] = "float64",
        [TAM_TERM_STRING] = "string",
        [TAM_TERM_BINARY] = "binary",
    };
    struct tam_type_name name;

    if (x->type == TAM_TERM_STORED)
        return tam_type_name(x->field);
    snprintf(name.text, sizeof name.text, "%s", names[x->type]);
    return name;
}

/* A primitive without a name only changes how its argument is held. */
void tam_term_print(struct tam_text *text, const struct tam_term *term)
{
    if (!term->n_arguments && term->type == TAM_TERM_STORED) {
        tam_column_print(text, &term->column);
    } else if (!term->n_arguments && tam_term_is_bytes(term)) {
        tam_quote(text, term->bytes, '\'');
    } else if (!term->n_arguments) {
        tam_text_printf(text, "%.17g",
                        tam_term_is_float(term)
                            ? term->real
                            : tam_wide_size(term->integer) *
                                  (tam_wide_is_negative(term->integer) ? -1 : 1));
    } else if (!term->primitive->name) {
        tam_term_print(text, term->arguments[0]);
    } else {
        for (size_t i = 0; i < term->n_arguments; i++) {
            tam_text_printf(text, i ? ", " : "%s(", term->primitive->name);
            tam_term_print(text, term->arguments[i]);
        }
        tam_text_puts(text, ")");
    }
}
