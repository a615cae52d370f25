#include "filter/term/key_strip.h"

#include <math.h>

#include "arrow/strings.h"
#include "filter/value/floats.h"
#include "filter/value/key.h"

static bool fits_int64(double x)
{
    return x >= -0x1p63 && x < 0x1p63;
}

static bool fits(struct tam_wide value, size_t width, bool is_signed)
{
    return tam_wide_is_zero(tam_wide_subtract(value, tam_wide_load(&value, width, is_signed)));
}

static int64_t ordinal_of(double x)
{
    return tam_float_ordinal(tam_load_uint(&x, 0, sizeof x), sizeof x);
}

static struct tam_float_place place_exact(struct tam_wide value, int32_t scale)
{
    const int64_t integer = (int64_t)value.words[0];
    const double nearest = (double)integer;
    char room[TAM_INTEGER_DIGITS];

    if (!scale && tam_wide_fits_64(value))
        return (struct tam_float_place){ordinal_of(nearest),
                                        fits_int64(nearest) && (int64_t)nearest == integer};
    return tam_place_number(tam_number_of_integer(&value, TAM_MAX_KEY, true, scale, room),
                            sizeof nearest, false);
}

static int fill_ordinals(struct tam_key_strip *keys, const struct tam_key_conversion *conversion,
                         const struct tam_strip_values *x)
{
    const bool is_float = tam_term_is_float(conversion->from);
    uint64_t *words = tam_strip_array(keys->strip, sizeof *words);

    if (!(keys->words = words))
        return ENOMEM;
    for (size_t i = tam_next_key(keys, 0); i < keys->strip->n; i = tam_next_key(keys, i + 1)) {
        const struct tam_float_place place =
            is_float ? (struct tam_float_place){ordinal_of(x->reals[i]),
                                                !(conversion->drops_nan && isnan(x->reals[i]))}
                     : place_exact(tam_exact_at(x, i), conversion->from->scale);

        words[i] = (uint64_t)place.ordinal;
        if (!place.exact)
            tam_clear_bit(keys->rows, i);
    }
    return 0;
}

/* Returns false if a decimal of that scale cannot hold x. */
static bool exact_of_real(double x, int32_t scale, struct tam_wide *out)
{
    char room[TAM_DOUBLE_DIGITS];

    if (!scale && fits_int64(x)) {
        *out = tam_wide_of((int64_t)x);
        return (double)(int64_t)x == x;
    }
    if (!isfinite(x))
        return false;

    const struct tam_number number = tam_number_of_double(x, room);

    *out = tam_number_floor(number, scale);
    return tam_number_fits_scale(number, scale);
}

/* Returns false if there is a remainder. */
static bool divide(struct tam_wide x, struct tam_wide divisor, struct tam_wide *out)
{
    struct tam_wide remainder;

    if (tam_wide_fits_64(x) && tam_wide_fits_64(divisor)) {
        *out = tam_wide_of((int64_t)x.words[0] / (int64_t)divisor.words[0]);
        return (int64_t)x.words[0] % (int64_t)divisor.words[0] == 0;
    }
    *out = tam_wide_divide(x, divisor, &remainder);
    return tam_wide_is_zero(remainder);
}

/* Replaces floats, or finer exact values, with integers in the unit of the keys. */
static int to_unit(struct tam_key_strip *keys, const struct tam_key_conversion *conversion,
                   struct tam_strip_values *x)
{
    const bool is_float = tam_term_is_float(conversion->from);
    struct tam_wide *wide = tam_strip_array(keys->strip, sizeof *wide);

    if (!wide)
        return ENOMEM;
    for (size_t i = tam_next_key(keys, 0); i < keys->strip->n; i = tam_next_key(keys, i + 1))
        if (is_float ? !exact_of_real(x->reals[i], conversion->keys->scale, &wide[i])
                     : !divide(tam_exact_at(x, i), conversion->divisor, &wide[i]))
            tam_clear_bit(keys->rows, i);
    *x = (struct tam_strip_values){.wide = wide};
    return 0;
}

/* Returns the values side by side in `width` bytes each, or NULL when out of memory. */
static TAM_INLINE const void *cut_to(struct tam_key_strip *keys, const struct tam_strip_values *x,
                                     size_t width, bool is_signed)
{
    uint8_t *out = tam_strip_array(keys->strip, width);

    for (size_t i = tam_next_key(keys, 0); out && i < keys->strip->n;
         i = tam_next_key(keys, i + 1)) {
        const struct tam_wide value = tam_exact_at(x, i);

        memcpy(out + i * width, &value, width);
        if (!fits(value, width, is_signed))
            tam_clear_bit(keys->rows, i);
    }
    return out;
}

static int fill_wide(struct tam_key_strip *keys, const struct tam_strip_values *x)
{
    static const struct tam_field type = {
        .type = TAM_TYPE_BINARY, .layout = TAM_LAYOUT_FIXED, .width = TAM_MAX_KEY};
    const void *buffers[3] = {NULL, cut_to(keys, x, TAM_MAX_KEY, true)};
    const struct ArrowArray array = {.length = (int64_t)keys->strip->n, .buffers = buffers};

    if (!buffers[1])
        return ENOMEM;
    keys->strings = tam_strings_at(&type, &array, 0, keys->strip->n);
    return 0;
}

static int fill_words(struct tam_key_strip *keys, const struct tam_strip_values *x, bool is_signed)
{
    static const struct tam_range not_negative = {.hi = {{INT64_MAX}}};

    keys->words =
        x->narrow ? (const void *)x->narrow : cut_to(keys, x, sizeof *keys->words, is_signed);
    if (x->narrow && !is_signed)
        keys->strip->kernels->range.integers[TAM_W64](keys->rows, keys->words, keys->strip->n,
                                                      &not_negative);
    return keys->words ? 0 : ENOMEM;
}

int tam_key_strip_fill(struct tam_key_strip *keys, const struct tam_key_conversion *conversion,
                       struct tam_strip_values values)
{
    if (conversion->form == TAM_KEYS_BYTES) {
        keys->strings = values.strings;
        return 0;
    }
    if (conversion->form == TAM_KEYS_FLOAT)
        return fill_ordinals(keys, conversion, &values);
    if (tam_term_is_float(conversion->from) || !tam_wide_is_zero(conversion->divisor))
        TAM_TRY(to_unit(keys, conversion, &values));
    return conversion->form == TAM_KEYS_WIDE
               ? fill_wide(keys, &values)
               : fill_words(keys, &values, conversion->form == TAM_KEYS_SIGNED);
}
