#include "filter/plan/compare.h"

#include <math.h>

#include "filter/plan/constant.h"
#include "filter/syntax/cast.h"
#include "filter/value/floats.h"
#include "filter/value/key.h"
#include "kernels/value.h"

bool tam_types_are_comparable(const struct tam_field *a, const struct tam_field *b)
{
    if (tam_type_is_number(a->type))
        return tam_type_is_number(b->type);
    if (tam_type_is_bytes(a->type))
        return tam_type_is_bytes(b->type);
    if (tam_temporal_kind(a->type))
        return tam_temporal_kind(a->type) == tam_temporal_kind(b->type);
    return a->type == TAM_TYPE_BOOL && b->type == TAM_TYPE_BOOL;
}

struct tam_bytes tam_cell_value(const struct tam_cell *cell)
{
    static const uint8_t booleans[] = {0, 1};

    if (cell->field->type == TAM_TYPE_BOOL)
        return (struct tam_bytes){&booleans[tam_bit(cell->array->buffers[1], cell->slot)], 1};
    return tam_bytes_at(cell->field, cell->array, cell->slot);
}

static uint64_t bits_of(struct tam_bytes value)
{
    return tam_load_uint(value.data, 0, value.size);
}

bool tam_value_is_nan(const struct tam_field *type, struct tam_bytes value)
{
    return type->type == TAM_TYPE_FLOAT && tam_bits_are_nan(bits_of(value), value.size);
}

/* False if the stored integer needs more than 128 bits. */
static bool load_integer(const struct tam_field *type, struct tam_bytes value, tam_int128 *out)
{
    if (value.size <= 8) {
        *out = type->type == TAM_TYPE_UINT ? (tam_int128)bits_of(value)
                                           : (tam_int128)tam_load_int(value.data, 0, value.size);
        return true;
    }
    memcpy(out, value.data, sizeof *out);
    for (size_t i = 2; i < value.size / 8; i++)
        if (tam_load_int(value.data, i, 8) != -(*out < 0))
            return false;
    return true;
}

static bool scale_up(tam_int128 *value, int64_t digits)
{
    const tam_int128 largest = (tam_int128)1 << 123;

    for (; digits > 0 && *value; digits--) {
        if (*value > largest || *value < -largest)
            return false;
        *value *= 10;
    }
    return true;
}

static struct tam_number number_of(const struct tam_field *type, struct tam_bytes value,
                                   char room[TAM_INTEGER_DIGITS])
{
    return tam_number_of_integer(value.data, value.size, type->type != TAM_TYPE_UINT, type->scale,
                                 room);
}

static int compare_exact(const struct tam_field *a, struct tam_bytes x, const struct tam_field *b,
                         struct tam_bytes y)
{
    char rooms[2][TAM_INTEGER_DIGITS];
    tam_int128 i, j;

    if (load_integer(a, x, &i) && load_integer(b, y, &j)) {
        if (tam_temporal_kind(a->type)) {
            i *= tam_tick_nanoseconds(a);
            j *= tam_tick_nanoseconds(b);
        }
        if (scale_up(&i, (int64_t)b->scale - a->scale) &&
            scale_up(&j, (int64_t)a->scale - b->scale))
            return (i > j) - (i < j);
    }
    return tam_number_compare(number_of(a, x, rooms[0]), number_of(b, y, rooms[1]));
}

/* A rough quotient settles all but near ties. */
static int compare_with_float(const struct tam_field *a, struct tam_bytes x, double y)
{
    char digits[TAM_INTEGER_DIGITS], float_digits[TAM_DOUBLE_DIGITS];
    tam_int128 integer;

    if (!isfinite(y))
        return y < 0 ? 1 : -1;
    if (load_integer(a, x, &integer) && a->scale > -200 && a->scale < 200) {
        const double rough = a->scale ? (double)integer / pow(10, a->scale) : (double)integer;

        if (fabs(rough - y) > 1e-14 * fabs(rough))
            return rough < y ? -1 : 1;
        /* A double holds both the integer and the power, and fma() rounds only the difference. */
        if (integer && fabs((double)integer) < 0x1p53 && a->scale > 0 && a->scale <= 18) {
            tam_int128 power = 1;

            scale_up(&power, a->scale);

            const double excess = fma(y, (double)power, -(double)integer);

            return (excess < 0) - (excess > 0);
        }
        if (!integer)
            return (tam_place_double(y, 8).ordinal < 0) - (tam_place_double(y, 8).ordinal > 0);
        if (!a->scale && fabs(y) >= 1 && fabs(y) < 0x1p120 && y == floor(y))
            return (integer > (tam_int128)y) - (integer < (tam_int128)y);
    }
    return tam_number_compare(number_of(a, x, digits), tam_number_of_double(y, float_digits));
}

static int compare_numbers(const struct tam_field *a, struct tam_bytes x, const struct tam_field *b,
                           struct tam_bytes y)
{
    if (b->type != TAM_TYPE_FLOAT)
        return a->type == TAM_TYPE_FLOAT ? -compare_numbers(b, y, a, x) : compare_exact(a, x, b, y);

    const double right = tam_float_value(bits_of(y), y.size);

    if (a->type != TAM_TYPE_FLOAT)
        return compare_with_float(a, x, right);

    const int64_t i = tam_place_double(tam_float_value(bits_of(x), x.size), 8).ordinal;
    const int64_t j = tam_place_double(right, 8).ordinal;

    return (i > j) - (i < j);
}

enum tam_relation tam_compare_values(const struct tam_field *a, struct tam_bytes x,
                                     const struct tam_field *b, struct tam_bytes y,
                                     tamis_float_order order)
{
    if (tam_type_is_bytes(a->type))
        return tam_relation_of(tam_bytes_compare(x, y));
    if (order == TAMIS_FLOAT_IEEE && (tam_value_is_nan(a, x) || tam_value_is_nan(b, y)))
        return TAM_UNORDERED;
    return tam_relation_of(compare_numbers(a, x, b, y));
}
