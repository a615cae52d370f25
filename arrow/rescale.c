#include "arrow/rescale.h"

#include "arrow/view.h"
#include "base/float16.h"

static bool is_temporal(const struct tam_field *field)
{
    return field->type == TAM_TYPE_DATE || field->type == TAM_TYPE_TIME ||
           field->type == TAM_TYPE_TIMESTAMP || field->type == TAM_TYPE_DURATION;
}

static int32_t digits_of_integer(const struct tam_field *field)
{
    return field->width == 8 ? 19 + (field->type == TAM_TYPE_UINT)
                             : (int32_t)(field->width * 5 + 1) / 2;
}

bool tam_can_rescale(const struct tam_field *from, const struct tam_field *to)
{
    from = tam_field_values(from);

    const bool is_integer = from->type == TAM_TYPE_INT || from->type == TAM_TYPE_UINT;

    switch (to->dictionary ? TAM_TYPE_NULL : to->type) {
    case TAM_TYPE_INT:
        return is_integer && (from->width < to->width || to->width == 8);
    case TAM_TYPE_FLOAT:
        return from->type == to->type && from->width < to->width;
    case TAM_TYPE_DECIMAL:
        if (is_integer)
            return !to->scale && digits_of_integer(from) <= to->precision;
        return from->type == to->type && from->scale == to->scale &&
               from->precision <= to->precision;
    default:
        return from->type == to->type && is_temporal(to);
    }
}

static int64_t nanoseconds_a_tick(const struct tam_field *field)
{
    static const int64_t by_unit[] = {1000000000, 1000000, 1000, 1};

    if (!is_temporal(field))
        return 1;
    return field->type == TAM_TYPE_DATE && field->width == 4 ? 86400 * by_unit[TAMIS_UNIT_SECONDS]
                                                             : by_unit[field->unit];
}

bool tam_rescale_may_overflow(const struct tam_field *from, const struct tam_field *to)
{
    from = tam_field_values(from);
    if (to->type == TAM_TYPE_INT)
        return from->type == TAM_TYPE_UINT && from->width == to->width;
    /* A time of day fits any type of its unit. */
    return is_temporal(to) && to->type != TAM_TYPE_TIME &&
           (to->width < from->width || nanoseconds_a_tick(to) < nanoseconds_a_tick(from));
}

/* One of the two factors is 1. */
struct scaling {
    const struct tam_field *from, *to;
    int64_t multiplier, divisor;
    bool floors;
};

static void write_float(const struct scaling *s, const uint8_t *in, uint8_t *out)
{
    float narrow;

    if (s->from->width == 2)
        narrow = (float)tam_float16_value((uint16_t)tam_load_uint(in, 0, 2));
    else
        memcpy(&narrow, in, sizeof narrow);

    const double wide = narrow;

    memcpy(out, s->to->width == 4 ? (const void *)&narrow : &wide, s->to->width);
}

/* The precision vouches for the bytes that are cut off. */
static void write_decimal(const struct scaling *s, const uint8_t *in, uint8_t *out)
{
    const bool is_negative = s->from->type != TAM_TYPE_UINT && in[s->from->width - 1] >> 7;

    memset(out, is_negative ? 0xff : 0, s->to->width);
    memcpy(out, in, TAM_MIN(s->from->width, s->to->width));
}

/* False if the result does not fit 64 bits, or is inexact where it must not be. */
static inline bool scale(const struct scaling *s, int64_t *value)
{
    if (*value < 0 && s->from->type == TAM_TYPE_UINT)
        return false;
    if (s->divisor == 1)
        return !__builtin_mul_overflow(*value, s->multiplier, value);

    const int64_t remainder = *value % s->divisor;

    *value = *value / s->divisor - (remainder < 0);
    return !remainder || s->floors;
}

static bool write_integer(const struct scaling *s, int64_t value, uint8_t *out)
{
    if (!scale(s, &value))
        return false;
    tam_store_int(out, 0, s->to->width, value);
    return tam_load_int(out, 0, s->to->width) == value;
}

/* The common case, a plain array of 64-bit times, without a call for each row. Returns how many
 * rows it did: it stops at a value that does not convert. */
static size_t write_plain_times(struct scaling s, const struct ArrowArray *array,
                                uint64_t *validity, uint8_t *values, int64_t *null_count)
{
    const void *valid = tam_validity(s.from, array), *in = array->buffers[1];
    const size_t n = (size_t)array->length, offset = (size_t)array->offset;

    for (size_t row = 0; row < n; row++) {
        int64_t value = tam_load_int(in, offset + row, 8);

        if (valid && !tam_bit(valid, offset + row)) {
            tam_clear_bit(validity, row);
            ++*null_count;
        } else if (scale(&s, &value)) {
            tam_store_int(values, row, 8, value);
        } else {
            return row;
        }
    }
    return n;
}

/* Widens int32 to int64 and float32 to float64, as the columns of a table are promoted. */
static size_t write_plain_doubled(const struct tam_field *from, const struct ArrowArray *array,
                                  uint64_t *validity, uint8_t *values, int64_t *null_count)
{
    const void *valid = tam_validity(from, array), *in = array->buffers[1];
    const size_t n = (size_t)array->length, offset = (size_t)array->offset;
    const bool is_float = from->type == TAM_TYPE_FLOAT;

    for (size_t row = 0; row < n; row++) {
        float narrow;

        memcpy(&narrow, (const uint8_t *)in + 4 * (offset + row), sizeof narrow);
        if (valid && !tam_bit(valid, offset + row)) {
            tam_clear_bit(validity, row);
            ++*null_count;
        } else if (is_float) {
            memcpy(values + 8 * row, &(double){narrow}, 8);
        } else {
            tam_store_int(values, row, 8, tam_load_int(in, offset + row, 4));
        }
    }
    return n;
}

static TAM_INLINE void keep_low_bytes(uint8_t *restrict out, size_t to, const uint8_t *restrict in,
                                      size_t from, size_t n)
{
    for (size_t row = 0; row < n; row++)
        memcpy(out + row * to, in + row * from, to);
}

/* Narrows a plain array of decimals, for an engine that wants them in fewer bytes. */
static void narrow_plain_decimals(const struct scaling *s, const struct ArrowArray *array,
                                  uint64_t *validity, uint8_t *values, int64_t *null_count)
{
    const void *valid = tam_validity(s->from, array);
    const uint8_t *in = tam_value_at(s->from, array, (size_t)array->offset);
    const size_t n = (size_t)array->length, from = s->from->width, to = s->to->width;

    if (from == 16 && to == 8)
        keep_low_bytes(values, 8, in, 16, n);
    else if (to == 4)
        keep_low_bytes(values, 4, in, from, n);
    else
        keep_low_bytes(values, to, in, from, n);
    for (size_t row = 0; valid && row < n; row++)
        if (!tam_bit(valid, (size_t)array->offset + row)) {
            memset(values + row * to, 0, to);
            tam_clear_bit(validity, row);
            ++*null_count;
        }
}

/* False if the type lacks the value. */
static bool write_value(const struct scaling *s, const struct tam_cell *cell, uint8_t *out)
{
    const uint8_t *in = tam_value_at(s->from, cell->array, cell->slot);

    if (s->to->type == TAM_TYPE_FLOAT)
        write_float(s, in, out);
    else if (s->to->type == TAM_TYPE_DECIMAL)
        write_decimal(s, in, out);
    else
        return write_integer(s, tam_int_at(s->from, cell->array, cell->slot), out);
    return true;
}

int tam_rescale(const struct tam_selector *selector, const struct tam_field *from,
                const struct tam_field *to, bool floors, const struct ArrowArray *array,
                const uint64_t *visible, struct ArrowArray *out, size_t *failed_row)
{
    const size_t n = (size_t)array->length;
    const int64_t before = nanoseconds_a_tick(tam_field_values(from));
    const int64_t after = nanoseconds_a_tick(to);
    const struct scaling s = {tam_field_values(from), to, TAM_MAX(before / after, 1),
                              TAM_MAX(after / before, 1), floors};

    TAM_TRY(tam_array_new(to, n, 0, out, selector->error));

    uint64_t *validity = tam_array_alloc(out, 0, selector->pool, tam_words(n) * 8);
    uint8_t *values = tam_array_alloc(out, 1, selector->pool, n * to->width);

    if (!validity || !values)
        return tam_out_of_memory(selector->error);
    tam_mask_fill(validity, n);

    size_t row = 0;

    if (from == s.from && from->type == TAM_TYPE_DECIMAL && to->width < from->width && n) {
        narrow_plain_decimals(&s, array, validity, values, &out->null_count);
        row = n;
    }
    memset(values + row * to->width, 0, (n - row) * to->width);
    if (from == s.from && is_temporal(to) && from->width == 8 && to->width == 8)
        row = write_plain_times(s, array, validity, values, &out->null_count);
    else if (from == s.from && from->type == to->type && from->width == 4 && to->width == 8 &&
             (to->type == TAM_TYPE_INT || to->type == TAM_TYPE_FLOAT))
        row = write_plain_doubled(from, array, validity, values, &out->null_count);
    for (; row < n; row++) {
        struct tam_cell cell;

        if (!tam_cell_find(from, array, row, &cell)) {
            tam_clear_bit(validity, row);
            out->null_count++;
        } else if (!write_value(&s, &cell, values + row * to->width) &&
                   (!visible || tam_bit(visible, row))) {
            *failed_row = row;
            return TAM_FAIL(selector->error, EINVAL, "%s cannot hold this value of %s exactly",
                            tam_type_name(to).text, tam_type_name(s.from).text);
        }
    }
    if (!out->null_count)
        out->buffers[0] = NULL;
    return 0;
}
