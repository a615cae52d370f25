#include "kernels/slots/minmax.h"
#include "kernels/value.h"

static TAM_INLINE void minmax_rows(struct tam_extremes *out, const uint8_t *values,
                                   const void *validity, size_t offset, size_t n,
                                   enum tam_order order, size_t width)
{
    struct tam_extremes found = {0};

    for (size_t i = 0; i < n; i++) {
        const uint8_t *value = values + i * width;
        const bool first = i == found.null_count + found.nan_count;

        if (validity && !tam_bit(validity, offset + i)) {
            found.null_count++;
        } else if (order == TAM_FLOAT && tam_bits_are_nan(tam_load_uint(value, 0, width), width)) {
            found.nan_count++;
        } else {
            if (first || tam_value_less(value, &found.min, order, width))
                memcpy(&found.min, value, width);
            if (first || tam_value_less(&found.max, value, order, width))
                memcpy(&found.max, value, width);
        }
    }
    *out = found;
}

static void minmax_u8(struct tam_extremes *out, const void *values, const void *validity,
                      size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_UNSIGNED, 1);
}

static void minmax_u16(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_UNSIGNED, 2);
}

static void minmax_u32(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_UNSIGNED, 4);
}

static void minmax_u64(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_UNSIGNED, 8);
}

static void minmax_i8(struct tam_extremes *out, const void *values, const void *validity,
                      size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_SIGNED, 1);
}

static void minmax_i16(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_SIGNED, 2);
}

static void minmax_i32(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_SIGNED, 4);
}

static void minmax_i64(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_SIGNED, 8);
}

static void minmax_i128(struct tam_extremes *out, const void *values, const void *validity,
                        size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_SIGNED, 16);
}

static void minmax_i256(struct tam_extremes *out, const void *values, const void *validity,
                        size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_SIGNED, 32);
}

static void minmax_f16(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_FLOAT, 2);
}

static void minmax_f32(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_FLOAT, 4);
}

static void minmax_f64(struct tam_extremes *out, const void *values, const void *validity,
                       size_t offset, size_t n)
{
    minmax_rows(out, values, validity, offset, n, TAM_FLOAT, 8);
}

void tam_minmax_scalar(struct tam_minmax_slots *slots)
{
    slots->numbers[TAM_UNSIGNED][TAM_W8] = minmax_u8;
    slots->numbers[TAM_UNSIGNED][TAM_W16] = minmax_u16;
    slots->numbers[TAM_UNSIGNED][TAM_W32] = minmax_u32;
    slots->numbers[TAM_UNSIGNED][TAM_W64] = minmax_u64;
    slots->numbers[TAM_SIGNED][TAM_W8] = minmax_i8;
    slots->numbers[TAM_SIGNED][TAM_W16] = minmax_i16;
    slots->numbers[TAM_SIGNED][TAM_W32] = minmax_i32;
    slots->numbers[TAM_SIGNED][TAM_W64] = minmax_i64;
    slots->numbers[TAM_SIGNED][TAM_W128] = minmax_i128;
    slots->numbers[TAM_SIGNED][TAM_W256] = minmax_i256;
    slots->numbers[TAM_FLOAT][TAM_W16] = minmax_f16;
    slots->numbers[TAM_FLOAT][TAM_W32] = minmax_f32;
    slots->numbers[TAM_FLOAT][TAM_W64] = minmax_f64;
}
