#include "filter/term/constant.h"

#include "filter/syntax/cast.h"
#include "filter/term/strip.h"
#include "filter/value/floats.h"
#include "kernels/float_mode.h"

enum { NANOSECOND_DIGITS = 9 };

static int repeat_string(struct tam_strip *strip, struct tam_bytes value,
                         struct tam_strip_values *out)
{
    enum { VIEW_WORDS = TAM_VIEW_BYTES / 8 };
    uint64_t *views = tam_strip_array(strip, TAM_VIEW_BYTES), view[VIEW_WORDS] = {value.size};

    if (!views)
        return ENOMEM;
    memcpy((uint8_t *)view + 4, value.data, value.size > TAM_VIEW_ROOM ? 4 : value.size);
    if (value.size > TAM_VIEW_ROOM)
        view[1] = (uintptr_t)value.data;
    for (size_t i = 0; i < strip->n; i++)
        memcpy(views + i * VIEW_WORDS, view, sizeof view);
    out->strings = (struct tam_strings){
        .layout = TAM_VIEWS, .rows = (const uint8_t *)views, .width = TAM_VIEW_BYTES};
    return 0;
}

static int repeat(struct tam_strip *strip, const struct tam_term *term,
                  struct tam_strip_values *arguments, struct tam_strip_values *out)
{
    const bool is_wide = tam_term_is_exact(term) && !tam_wide_fits_64(term->integer);
    const size_t width = is_wide ? sizeof term->integer : sizeof(uint64_t);

    (void)arguments;
    if (tam_term_is_bytes(term))
        return repeat_string(strip, term->bytes, out);

    uint8_t *values = tam_strip_array(strip, width);

    if (!values)
        return ENOMEM;
    memcpy(values, tam_term_is_float(term) ? (const void *)&term->real : &term->integer, width);
    for (size_t done = 1; done < strip->n; done *= 2)
        memcpy(values + done * width, values, TAM_MIN(done, strip->n - done) * width);
    if (tam_term_is_float(term))
        out->reals = (const double *)(void *)values;
    else if (is_wide)
        *out = (struct tam_strip_values){.wide = (const struct tam_wide *)(void *)values};
    else
        *out = (struct tam_strip_values){.narrow = (const int64_t *)(void *)values,
                                         .bound = term->bound};
    return 0;
}

const struct tam_primitive tam_constant_primitive = {.run = repeat};

static const struct tam_term *make_constant(struct tam_maker *maker, struct tam_term model)
{
    model.primitive = &tam_constant_primitive;
    model.bound = tam_term_is_exact(&model) ? tam_wide_size(model.integer) : 0;
    if (tam_term_is_bytes(&model))
        model.bytes.data = tam_maker_copy(maker, model.bytes.data, model.bytes.size);
    return tam_term_make(maker, model, NULL, 0);
}

const struct tam_term *tam_exact_constant(struct tam_maker *maker, enum tam_term_type type,
                                          int32_t scale, struct tam_wide value)
{
    return make_constant(maker, (struct tam_term){.type = type, .scale = scale, .integer = value});
}

bool tam_constant_integer(const struct tam_term *x, int64_t *out)
{
    *out = (int64_t)x->integer.words[0];
    return tam_term_is_constant(x) && x->type == TAM_TERM_INTEGER && tam_wide_fits_64(x->integer);
}

static const struct tam_term *constant_of_row(struct tam_maker *maker, const struct tam_term *term,
                                              const struct tam_strip_values *values)
{
    struct tam_term model = {.type = term->type, .scale = term->scale};

    if (tam_term_is_exact(term))
        model.integer = tam_exact_at(values, 0);
    else if (tam_term_is_float(term))
        model.real = values->reals[0];
    else
        model.bytes = tam_text_at(values, 0);
    return make_constant(maker, model);
}

const struct tam_term *tam_term_fold(struct tam_maker *maker, const struct tam_term *term)
{
    if (!tam_maker_kernels(maker))
        return &tam_null_term;

    struct tam_workspace workspace = {0};
    struct tam_strip strip = {maker->kernels, &workspace, 1, &(uint64_t){1}, .error = maker->error};
    const uint64_t host = tam_mode_enter();
    struct tam_strip_values values;
    const bool has_value =
        tam_maker_check(maker, tam_strip_compute(&strip, term, &values)) && *strip.live;

    tam_mode_leave(host);
    term = has_value ? constant_of_row(maker, term, &values) : &tam_null_term;
    tam_workspace_free(&workspace);
    return term;
}

static const struct tam_term *of_number(struct tam_maker *maker, const struct tam_literal *literal)
{
    const struct tam_number number = literal->number;
    const int64_t scale =
        TAM_MAX((int64_t)number.n_digits - number.point, 0) * (number.n_digits > 0);

    if (literal->has_exponent) {
        const struct tam_float_place place = tam_place_number(number, 8, true);

        if (!place.exact)
            return tam_maker_fail(maker, EINVAL, "a number is out of the range of a double");
        return make_constant(maker,
                             (struct tam_term){.type = TAM_TERM_FLOAT64,
                                               .real = tam_float_of_ordinal(place.ordinal, 8)});
    }
    if (scale > TAM_MOST_DIGITS || number.point + scale > TAM_MOST_DIGITS)
        return tam_maker_fail(maker, ENOTSUP, "computing with a number of over %d digits",
                              TAM_MOST_DIGITS);
    return tam_exact_constant(maker,
                              scale || literal->has_point || literal->is_decimal ? TAM_TERM_DECIMAL
                                                                                 : TAM_TERM_INTEGER,
                              (int32_t)scale, tam_number_floor(number, scale));
}

/* In the coarsest unit that holds it, which keeps the integers of a sum small. */
static const struct tam_term *of_time(struct tam_maker *maker, struct tam_time time,
                                      enum tam_term_type type)
{
    struct tam_term model = {
        .type = type, .scale = NANOSECOND_DIGITS, .months = time.months, .days = time.days};
    tam_int128 ticks = tam_nanoseconds(time);

    if (time.has_extra_digits)
        return tam_maker_fail(maker, ENOTSUP,
                              "computing with a time that is finer than a nanosecond");
    for (; model.scale && ticks % 1000 == 0; model.scale -= 3)
        ticks /= 1000;
    model.integer = tam_wide_of(type == TAM_TERM_DATE ? ticks / (TAM_DAY / TAM_SECOND) : ticks);
    return make_constant(maker, model);
}

const struct tam_term *tam_term_of_literal(struct tam_maker *maker, struct tam_literal literal)
{
    static const enum tam_term_type of_clock[] = {[TAM_CLOCK_ANY] = TAM_TERM_WALL,
                                                  [TAM_CLOCK_DATE] = TAM_TERM_DATE,
                                                  [TAM_CLOCK_WALL] = TAM_TERM_WALL,
                                                  [TAM_CLOCK_UTC] = TAM_TERM_INSTANT};

    switch (literal.kind) {
    case TAM_LITERAL_NULL:
        return &tam_null_term;
    case TAM_LITERAL_BOOL:
        return tam_exact_constant(maker, TAM_TERM_BOOL, 0, tam_wide_of(literal.truth));
    case TAM_LITERAL_FLOAT:
        return make_constant(maker, (struct tam_term){.type = literal.is_float32 ? TAM_TERM_FLOAT32
                                                                                 : TAM_TERM_FLOAT64,
                                                      .real = literal.real});
    case TAM_LITERAL_STRING:
        return make_constant(maker,
                             (struct tam_term){.type = TAM_TERM_STRING, .bytes = literal.bytes});
    case TAM_LITERAL_BINARY:
        return make_constant(maker,
                             (struct tam_term){.type = TAM_TERM_BINARY, .bytes = literal.bytes});
    case TAM_LITERAL_INSTANT:
        return of_time(maker, literal.time, of_clock[literal.time.clock]);
    case TAM_LITERAL_TIME:
        return of_time(maker, literal.time, TAM_TERM_TIME);
    case TAM_LITERAL_DURATION:
        return of_time(maker, literal.time, TAM_TERM_DURATION);
    default:
        return of_number(maker, &literal);
    }
}

static struct tam_literal time_literal(struct tam_maker *maker, const struct tam_term *term)
{
    const struct tam_wide tick = term->type == TAM_TERM_DATE
                                     ? tam_wide_of(TAM_DAY)
                                     : tam_wide_power_of_ten(NANOSECOND_DIGITS - term->scale);
    const struct tam_wide nanoseconds = tam_wide_multiply(term->integer, tick);
    struct tam_literal literal = {.kind = term->type == TAM_TERM_TIME       ? TAM_LITERAL_TIME
                                          : term->type == TAM_TERM_DURATION ? TAM_LITERAL_DURATION
                                                                            : TAM_LITERAL_INSTANT};

    if (term->bound * tam_wide_size(tick) > 0x1p126)
        tam_maker_fail(maker, EINVAL, "a constant time is out of range");
    literal.time = (struct tam_time){nanoseconds.words[0], (int64_t)nanoseconds.words[1],
                                     .months = (int32_t)term->months};
    if (tam_term_is_moment(term))
        literal.time.clock = term->type == TAM_TERM_DATE   ? TAM_CLOCK_DATE
                             : term->type == TAM_TERM_WALL ? TAM_CLOCK_WALL
                                                           : TAM_CLOCK_UTC;
    return literal;
}

struct tam_literal tam_literal_of_term(struct tam_maker *maker, const struct tam_term *term)
{
    char room[TAM_INTEGER_DIGITS];

    if (term->type == TAM_TERM_NULL)
        return (struct tam_literal){.kind = TAM_LITERAL_NULL};
    if (term->type == TAM_TERM_BOOL)
        return (struct tam_literal){TAM_LITERAL_BOOL, .truth = term->integer.words[0]};
    if (tam_term_is_float(term))
        return (struct tam_literal){TAM_LITERAL_FLOAT, .is_float32 = term->type == TAM_TERM_FLOAT32,
                                    .real = term->real};
    if (tam_term_is_bytes(term))
        return (struct tam_literal){term->type == TAM_TERM_STRING ? TAM_LITERAL_STRING
                                                                  : TAM_LITERAL_BINARY,
                                    .bytes = term->bytes};
    if (!tam_term_is_number(term))
        return time_literal(maker, term);

    struct tam_literal literal = {
        TAM_LITERAL_BARE, .has_point = term->type == TAM_TERM_DECIMAL,
        .number = tam_number_of_integer(&term->integer, 32, true, term->scale, room)};

    literal.number.digits = tam_maker_copy(maker, literal.number.digits, literal.number.n_digits);
    return literal;
}

const struct tam_term *tam_read_string_like(struct tam_maker *maker, const struct tam_term *x,
                                            enum tam_term_type like)
{
    const struct tam_term model = {.type = like};

    if (maker->status || x->type != TAM_TERM_STRING || !tam_term_is_constant(x))
        return x;

    struct tam_literal literal = {TAM_LITERAL_STRING, .bytes = x->bytes};

    if (tam_term_is_number(&model))
        tam_maker_check(maker, tam_cast_to_bare_number(maker->arena, &literal, maker->error));
    else if (like >= TAM_TERM_DATE && like <= TAM_TERM_DURATION)
        tam_maker_check(maker,
                        tam_cast_to_temporal(&literal,
                                             like == TAM_TERM_TIME       ? TAM_TYPE_TIME
                                             : like == TAM_TERM_DURATION ? TAM_TYPE_DURATION
                                                                         : TAM_TYPE_TIMESTAMP,
                                             maker->error));
    return tam_term_of_literal(maker, literal);
}
