#include "filter/term/host.h"

#include "base/utf8.h"
#include "filter/term/constant.h"
#include "filter/term/exact.h"
#include "filter/term/real.h"

const tamis_function *tam_catalog_find(const tamis_catalog *catalog, const char *name)
{
    for (; catalog; catalog = catalog->next)
        for (size_t i = 0; i < catalog->n_functions; i++)
            if (tam_equal_ignoring_case(name, strlen(name), catalog->functions[i].name))
                return &catalog->functions[i];
    return NULL;
}

static int blame(const tamis_function *function, int status, const tamis_error *why,
                 tamis_error *error)
{
    if (!status)
        return 0;
    tam_error_copy(error, why);
    tam_error_prefix(error, "%s()", function->name);
    return status;
}

struct call {
    tamis_call shared;
    const struct tam_strip *strip;
};

static void *allocate(tamis_call *call, size_t size)
{
    return size > PTRDIFF_MAX / 2 ? NULL : tam_strip_alloc(((struct call *)call)->strip, size);
}

int tam_host_run(struct tam_strip *strip, const struct tam_host_use *use, tamis_call call)
{
    uint64_t nulls[TAM_STRIP_ROWS / 64];
    struct call ours = {call, strip};
    tamis_error why = {0};

    if (tam_mask_is_empty(call.rows, strip->n))
        return 0;
    ours.shared.n_rows = strip->n;
    ours.shared.allocate = allocate;
    tam_mask_copy(nulls, call.rows, strip->n);
    TAM_TRY(blame(&use->function, use->function.run(use->state, &ours.shared, &why), &why,
                  strip->error));
    for (size_t w = 0; w < tam_words(strip->n); w++)
        strip->live[w] &= ~nulls[w] | call.rows[w];
    return 0;
}

/* An integer that is too wide has been made NULL, so the others have all been narrowed. */
static int run(struct tam_strip *strip, const struct tam_term *term, struct tam_strip_values *x,
               struct tam_strip_values *out)
{
    const struct tam_host_use *use = (const struct tam_host_use *)term->primitive;
    tamis_argument arguments[TAMIS_MAX_ARGUMENTS] = {0};
    uint64_t rows[TAM_STRIP_ROWS / 64];
    struct tam_strip part = *strip;
    tamis_call call = {arguments, term->n_arguments,
                       .rows = part.live = tam_mask_copy(rows, strip->live, strip->n)};

    if (use->required.size)
        strip->kernels->strings.contain(
            rows, &x->strings, strip->n,
            (struct tam_bytes){(const uint8_t *)use->required.data, use->required.size});
    for (size_t i = 0; i < term->n_arguments; i++) {
        if (tam_term_is_float(term->arguments[i]))
            arguments[i].floats = x[i].reals;
        else if (tam_term_is_exact(term->arguments[i]))
            arguments[i].integers = x[i].narrow;
        else if (!(arguments[i].strings = tam_strip_list(&part, &x[i])))
            return ENOMEM;
    }

    const size_t width = tam_term_is_bytes(term) ? sizeof(tamis_string) : sizeof(int64_t);
    void *results = tam_strip_array(strip, width);

    if (!results)
        return ENOMEM;
    memset(results, 0, strip->n * width);
    if (tam_term_is_bytes(term))
        call.strings = results;
    else if (tam_term_is_float(term))
        out->reals = call.floats = results;
    else
        *out = (struct tam_strip_values){.narrow = call.integers = results, .bound = term->bound};
    TAM_TRY(tam_host_run(strip, use, call));
    return call.strings ? tam_strip_pack(strip, call.strings, out) : 0;
}

const struct tam_host_use *tam_host_bind(struct tam_maker *m, const tamis_function *function,
                                         const struct tam_term *const *arguments, size_t n)
{
    tamis_argument constants[TAMIS_MAX_ARGUMENTS] = {0};
    tamis_string strings[TAMIS_MAX_ARGUMENTS];
    tamis_binding binding = {constants, n, .state = function->context};
    tamis_error why = {0};

    for (size_t i = 0; i < n; i++) {
        const struct tam_term *x = arguments[i];

        if (!tam_term_is_constant(x))
            continue;
        if (tam_term_is_bytes(x)) {
            strings[i] = (tamis_string){(const char *)x->bytes.data, x->bytes.size};
            constants[i].strings = &strings[i];
        } else if (tam_term_is_float(x)) {
            constants[i].floats = &x->real;
        } else {
            constants[i].integers = (const int64_t *)x->integer.words;
        }
    }
    if (m->status ||
        (function->bind &&
         !tam_maker_check(m, blame(function, function->bind(&binding, &why), &why, m->error))))
        return NULL;
    if (function->bind && function->release &&
        !tam_arena_adopt(m->arena, binding.state, function->release))
        tam_maker_fail(m, ENOMEM, "out of memory");
    if (function->result != TAMIS_VALUE_BOOL || function->arguments[0] != TAMIS_VALUE_STRING)
        binding.required.size = 0;

    const struct tam_host_use use = {
        {function->name, .run = run}, *function, binding.state, binding.required};

    return tam_maker_copy(m, &use, sizeof use);
}

/* Converts an argument to a function's type. Returns NULL if it has no such conversion. */
static const struct tam_term *convert(struct tam_maker *m, const struct tam_term *x,
                                      tamis_value_type type)
{
    const struct tam_wide_range int64s = {tam_wide_of(INT64_MIN),
                                          tam_wide_of((tam_int128)INT64_MAX + 1)};

    switch (type) {
    case TAMIS_VALUE_BOOL:
        return x->type == TAM_TERM_BOOL ? x : NULL;
    case TAMIS_VALUE_INTEGER:
        return x->type != TAM_TERM_INTEGER  ? NULL
               : x->bound < TAM_MOST_NARROW ? x
                                            : tam_exact_within(m, x, int64s);
    case TAMIS_VALUE_FLOAT:
        return tam_term_is_number(x) ? tam_real_of(m, x, TAM_TERM_FLOAT64) : NULL;
    default:
        return x->type == TAM_TERM_STRING ? x : NULL;
    }
}

const struct tam_term *tam_host_call(struct tam_maker *m, const tamis_function *function,
                                     const struct tam_term *const *arguments, size_t n)
{
    static const enum tam_term_type types[] = {[TAMIS_VALUE_BOOL] = TAM_TERM_BOOL,
                                               [TAMIS_VALUE_INTEGER] = TAM_TERM_INTEGER,
                                               [TAMIS_VALUE_FLOAT] = TAM_TERM_FLOAT64,
                                               [TAMIS_VALUE_STRING] = TAM_TERM_STRING};
    const struct tam_term *converted[TAMIS_MAX_ARGUMENTS];

    if (!function->run || !function->min_arguments ||
        function->max_arguments > TAMIS_MAX_ARGUMENTS ||
        (unsigned)function->result >= TAM_COUNT(types))
        return tam_maker_fail(
            m, EINVAL,
            "the catalog's %s() needs `run`, a type of result, and from 1 to %d arguments",
            function->name, TAMIS_MAX_ARGUMENTS);
    if (n < function->min_arguments || n > function->max_arguments)
        return NULL;
    for (size_t i = 0; i < n; i++)
        if (!(converted[i] = convert(m, arguments[i], function->arguments[i])) ||
            converted[i]->type == TAM_TERM_NULL)
            return converted[i];

    const struct tam_host_use *use = tam_host_bind(m, function, converted, n);

    if (!use)
        return &tam_null_term;
    return tam_term_make(
        m,
        (struct tam_term){&use->primitive, .type = types[function->result],
                          .bound = function->result == TAMIS_VALUE_INTEGER ? 0x1p63 : 1},
        converted, n);
}
