/* Compares two columns (see pair.h). Columns of different types are first converted to a common
 * type, a few hundred rows at a time. Rows that this conversion would change are then compared one
 * by one, exactly. */
#include "filter/plan/pair.h"

#include "base/mask.h"
#include "filter/plan/compare.h"
#include "filter/syntax/cast.h"
#include "filter/value/key.h"
#include "kernels/value.h"

/* Both converted chunks stay in L1. */
enum { CHUNK_ROWS = 512, CHUNK_WORDS = CHUNK_ROWS / 64 };

/* Ten to this power is exact as an int64_t and as a double. */
#define MOST_DIGITS 18

struct pair {
    const struct tamis_kernels *kernels;
    const struct tam_field *types[2];
    const uint8_t *values[2];
    unsigned relations;
    tamis_float_order float_order;
};

union chunk {
    _Alignas(64) int64_t integers[CHUNK_ROWS];
    double floats[CHUNK_ROWS];
};

/* Returns 10^digits, or 0 if that does not fit. */
static int64_t power_of_ten(int64_t digits)
{
    int64_t power = digits <= MOST_DIGITS;

    for (; power && digits > 0; digits--)
        power *= 10;
    return power;
}

/* What brings a type's integers to the finer unit of the two; 0 if that is too much. */
static int64_t factor_of(const struct tam_field *type, const struct tam_field *other)
{
    if (tam_temporal_kind(type->type))
        return TAM_MAX(tam_tick_nanoseconds(type) / tam_tick_nanoseconds(other), 1);
    return power_of_ten((int64_t)other->scale - type->scale);
}

static bool are_alike(const struct tam_field *a, const struct tam_field *b)
{
    return a->width == b->width && tam_order_of(a) == tam_order_of(b) && factor_of(a, b) == 1 &&
           factor_of(b, a) == 1;
}

float tam_pair_cost(const struct tam_field *a, const struct tam_field *b)
{
    const float read = (float)(a->width + b->width) / 4;
    const bool has_float = a->type == TAM_TYPE_FLOAT || b->type == TAM_TYPE_FLOAT;

    if (are_alike(a, b))
        return 0.2f + (has_float ? 2 * read : read);
    return read + (has_float ? 20 : 6);
}

static void compare_booleans(const struct tam_cell *a, const struct tam_cell *b, unsigned relations,
                             uint64_t *mask, size_t n)
{
    const uint64_t less = relations & TAM_LESS ? UINT64_MAX : 0;
    const uint64_t equal = relations & TAM_EQUAL ? UINT64_MAX : 0;
    const uint64_t greater = relations & TAM_GREATER ? UINT64_MAX : 0;

    for (size_t row = 0; row < n; row += 64) {
        const uint64_t x = tam_load_bits(a->array->buffers[1], a->slot + row, TAM_MIN(n - row, 64));
        const uint64_t y = tam_load_bits(b->array->buffers[1], b->slot + row, TAM_MIN(n - row, 64));

        mask[row / 64] &= (less & ~x & y) | (equal & ~(x ^ y)) | (greater & x & ~y);
    }
}

static void compare_singly(const struct pair *p, uint64_t *mask, size_t n)
{
    for (size_t i = tam_next_set(mask, 0, n); i < n; i = tam_next_set(mask, i + 1, n)) {
        const struct tam_field *a = p->types[0], *b = p->types[1];
        const struct tam_bytes x = {p->values[0] + i * a->width, a->width};
        const struct tam_bytes y = {p->values[1] + i * b->width, b->width};

        if (!(p->relations & tam_compare_values(a, x, b, y, p->float_order)))
            tam_clear_bit(mask, i);
    }
}

/* Whether the relations are those of a comparison operator or of its NOT, which the kernels take.
 */
static bool suit_a_kernel(unsigned relations)
{
    const unsigned ordered = relations & ~TAM_UNORDERED;

    return ordered && ordered != (TAM_LESS | TAM_EQUAL | TAM_GREATER) &&
           relations != (TAM_EQUAL | TAM_UNORDERED) && relations != (TAM_LESS | TAM_GREATER);
}

/* Two relations are the opposite of the third, and less is greater the other way round. */
static void compare_alike(const struct pair *p, const void *const values[2], enum tam_order order,
                          size_t width, uint64_t *mask, size_t n)
{
    struct tam_pairing how = {.negate = tam_popcount(p->relations & ~TAM_UNORDERED) == 2};
    const unsigned tested = how.negate ? ~p->relations : p->relations;
    const bool swap = tested & TAM_LESS;

    how.equal = tested & TAM_EQUAL;
    if (p->float_order == TAMIS_FLOAT_IEEE)
        how.nan_is_least[tested & TAM_UNORDERED ? 1 : 0] = true;
    p->kernels->pair.compare[order][tam_width_of(width)](mask, values[swap], values[!swap], n, how);
}

/* Each of these gives the values of a side, and clears the rows that it cannot convert. */

static const void *as_integers(const struct pair *p, size_t side, int64_t factor, union chunk *room,
                               uint64_t *mask, size_t n)
{
    const struct tam_field *type = p->types[side];

    if (type->width == 8 && tam_order_of(type) == TAM_SIGNED && factor == 1)
        return p->values[side];
    p->kernels->pair.to_int64[tam_order_of(type)][tam_width_of(type->width)](
        mask, room->integers, p->values[side], n, factor);
    return room;
}

/* An integer within 2^51 of zero becomes a double exactly, by way of the bits of 1.5 * 2^52. */
static void widen_integers(const struct pair *p, size_t side, union chunk *room, uint64_t *mask,
                           size_t n)
{
    const uint64_t most = (UINT64_C(1) << 51) - 1;
    const uint8_t *integers = as_integers(p, side, 1, room, mask, n);
    const double divisor = (double)power_of_ten(p->types[side]->scale);

    p->kernels->range.integers[TAM_W64](mask, integers, n,
                                        &(struct tam_range){{{-most}}, {{most}}, false});
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = tam_load_uint(integers, i, 8) + UINT64_C(0x4338000000000000);
        double sum;

        memcpy(&sum, &bits, 8);
        room->floats[i] = sum - 0x1.8p52;
    }
    for (size_t i = 0; divisor != 1 && i < n; i++)
        room->floats[i] /= divisor;
}

static const void *as_floats(const struct pair *p, size_t side, union chunk *room, uint64_t *mask,
                             size_t n)
{
    const struct tam_field *type = p->types[side];

    if (type->type != TAM_TYPE_FLOAT) {
        widen_integers(p, side, room, mask, n);
    } else if (type->width < 8) {
        const tamis_element from = type->width == 2 ? TAMIS_ELEMENT_FLOAT16 : TAMIS_ELEMENT_FLOAT32;
        const struct tam_vectors in = {p->values[side], 1, type->width, 0};

        p->kernels->convert.decode[TAMIS_ELEMENT_FLOAT64][from](room, &in, NULL, n);
    } else {
        return p->values[side];
    }
    return room;
}

/* `factors` is NULL to compare as floats. */
static void compare_chunk(const struct pair *p, const int64_t *factors, union chunk rooms[2],
                          uint64_t *mask, size_t n)
{
    uint64_t left[CHUNK_WORDS];
    const void *values[2];

    for (size_t w = 0; w < tam_words(n); w++)
        left[w] = mask[w];
    for (size_t i = 0; i < 2; i++)
        values[i] = factors ? as_integers(p, i, factors[i], &rooms[i], mask, n)
                            : as_floats(p, i, &rooms[i], mask, n);
    /* Rounding a quotient keeps its order with every double but the one that it becomes. */
    if (!factors && (p->types[0]->scale || p->types[1]->scale))
        p->kernels->pair.compare[TAM_FLOAT][TAM_W64](
            mask, values[0], values[1], n, (struct tam_pairing){.equal = true, .negate = true});
    for (size_t w = 0; w < tam_words(n); w++)
        left[w] &= ~mask[w];

    compare_alike(p, values, factors ? TAM_SIGNED : TAM_FLOAT, 8, mask, n);
    compare_singly(p, left, n);
    for (size_t w = 0; w < tam_words(n); w++)
        mask[w] |= left[w];
}

static bool divides_exactly(const struct tam_field *type)
{
    return type->scale >= 0 && type->scale <= MOST_DIGITS;
}

static void compare_mixed(struct pair p, uint64_t *mask, size_t n)
{
    const struct tam_field *a = p.types[0], *b = p.types[1];
    const int64_t factors[] = {factor_of(a, b), factor_of(b, a)};
    const bool has_float = a->type == TAM_TYPE_FLOAT || b->type == TAM_TYPE_FLOAT;
    union chunk rooms[2];

    if (has_float ? !divides_exactly(a) || !divides_exactly(b) : !factors[0] || !factors[1]) {
        compare_singly(&p, mask, n);
        return;
    }
    /* The loops over floats also convert the rows of dead words. */
    if (has_float)
        memset(rooms, 0, sizeof rooms);
    for (size_t rows; n; n -= rows, mask += CHUNK_WORDS) {
        rows = TAM_MIN(n, CHUNK_ROWS);
        if (!tam_mask_is_empty(mask, rows))
            compare_chunk(&p, has_float ? NULL : factors, rooms, mask, rows);
        p.values[0] += rows * a->width;
        p.values[1] += rows * b->width;
    }
}

void tam_pair_run(const struct tamis_kernels *kernels, const struct tam_cell *a,
                  const struct tam_cell *b, unsigned relations, tamis_float_order float_order,
                  uint64_t *mask, size_t n)
{
    if (a->field->type == TAM_TYPE_BOOL) {
        compare_booleans(a, b, relations, mask, n);
        return;
    }

    const struct pair p = {
        kernels,
        {a->field, b->field},
        {tam_value_at(a->field, a->array, a->slot), tam_value_at(b->field, b->array, b->slot)},
        relations,
        float_order};

    if (!suit_a_kernel(relations))
        compare_singly(&p, mask, n);
    else if (are_alike(a->field, b->field))
        compare_alike(&p, (const void *[]){p.values[0], p.values[1]}, tam_order_of(a->field),
                      a->field->width, mask, n);
    else
        compare_mixed(p, mask, n);
}
