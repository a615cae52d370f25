#include "filter/value/key.h"

#include "filter/value/floats.h"
#include "filter/value/wide.h"

static struct tam_wide power_of_two(size_t exponent)
{
    struct tam_wide value;

    /* Without an index, so that the limbs stay in registers. */
    TAM_UNROLL
    for (size_t i = 0; i < TAM_COUNT(value.words); i++)
        value.words[i] = (uint64_t)(i == exponent / 64) << exponent % 64;
    return value;
}

/* The rank of the value whose ordinal is 0. */
static TAM_INLINE struct tam_wide rank_of_zero(const struct tam_field *type)
{
    switch (type->type) {
    case TAM_TYPE_BOOL:
    case TAM_TYPE_UINT:
        return tam_wide_of(0);
    case TAM_TYPE_FLOAT:
        return tam_wide_of(tam_float_infinity(type->width));
    default:
        return power_of_two(8 * type->width - 1);
    }
}

static TAM_INLINE struct tam_wide number_of_ranks(const struct tam_field *type)
{
    switch (type->type) {
    case TAM_TYPE_BOOL:
        return tam_wide_of(2);
    case TAM_TYPE_FLOAT:
        return tam_wide_of(2 * (tam_int128)tam_float_infinity(type->width) + 2);
    default:
        return power_of_two(8 * type->width);
    }
}

static void reverse(uint8_t *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        to[i] = ((const uint8_t *)from)[size - 1 - i];
}

struct tam_bytes tam_key_of(const struct tam_field *type, struct tam_bytes value,
                            uint8_t room[TAM_MAX_KEY])
{
    uint64_t rank;

    if (tam_type_is_bytes(type->type))
        return value;
    if (type->type == TAM_TYPE_FLOAT) {
        rank = (uint64_t)tam_float_ordinal(tam_load_uint(value.data, 0, value.size), value.size) +
               (uint64_t)tam_float_infinity(value.size);
        value.data = (const uint8_t *)&rank;
    }
    reverse(room, value.data, value.size);
    if (type->type != TAM_TYPE_FLOAT && type->type != TAM_TYPE_UINT && type->type != TAM_TYPE_BOOL)
        room[0] ^= 0x80;
    return (struct tam_bytes){room, value.size};
}

struct tam_bytes tam_bound_at(const struct tam_field *type, struct tam_wide ordinal,
                              uint8_t room[TAM_MAX_KEY])
{
    const struct tam_wide rank = tam_wide_add(ordinal, rank_of_zero(type));

    if (!tam_wide_is_negative(tam_wide_subtract(tam_wide_of(0), rank)))
        return TAM_FIRST_KEY;
    if (!tam_wide_is_negative(tam_wide_subtract(rank, number_of_ranks(type))))
        return TAM_NO_KEY;
    reverse(room, &rank, tam_value_width(type));
    return (struct tam_bytes){room, tam_value_width(type)};
}

int tam_ordinal_interval(struct tam_arena *arena, const struct tam_field *type,
                         struct tam_wide ordinal, struct tam_interval *out, tamis_error *error)
{
    uint8_t *room = tam_arena_alloc(arena, 2, tam_value_width(type));

    if (!room)
        return tam_out_of_memory(error);
    out->start = tam_bound_at(type, ordinal, room);
    out->end =
        tam_bound_at(type, tam_wide_add(ordinal, tam_wide_of(1)), room + tam_value_width(type));
    return 0;
}

static struct tam_wide rank_at(const struct tam_field *type, struct tam_bytes bound)
{
    struct tam_wide rank = {{0}};

    if (!bound.data)
        return number_of_ranks(type);
    reverse((uint8_t *)&rank, bound.data, bound.size);
    return rank;
}

struct tam_wide tam_ordinal_of(const struct tam_field *type, struct tam_bytes value)
{
    uint8_t room[TAM_MAX_KEY];

    return tam_wide_subtract(rank_at(type, tam_key_of(type, value, room)), rank_of_zero(type));
}

static struct tam_wide last_rank(const struct tam_field *type, const struct tam_interval *interval)
{
    return tam_wide_subtract(rank_at(type, interval->end), tam_wide_of(1));
}

static struct tam_value value_at(const struct tam_field *type, struct tam_wide rank)
{
    const struct tam_wide ordinal = tam_wide_subtract(rank, rank_of_zero(type));
    struct tam_value value;

    memcpy(&value, &ordinal, sizeof value);
    if (type->type == TAM_TYPE_FLOAT)
        value.words[0] = tam_float_bits((int64_t)value.words[0], type->width);
    return value;
}

static struct tam_value value_of(tam_int128 ordinal)
{
    const uint64_t sign = ordinal < 0 ? UINT64_MAX : 0;

    return (struct tam_value){{(uint64_t)ordinal, sign, sign, sign}};
}

static tam_int128 short_rank(struct tam_bytes key)
{
    uint64_t rank = 0;

    for (size_t i = 0; i < key.size; i++)
        rank = rank << 8 | key.data[i];
    return rank;
}

struct tam_range tam_interval_range(const struct tam_field *type,
                                    const struct tam_interval *interval)
{
    /* Long lists are mostly of such integers, which need no wide arithmetic. */
    if (type->width <= 8 && type->type != TAM_TYPE_FLOAT && interval->end.data) {
        const tam_int128 zero = rank_of_zero(type).words[0];

        return (struct tam_range){.lo = value_of(short_rank(interval->start) - zero),
                                  .hi = value_of(short_rank(interval->end) - zero - 1)};
    }
    return (struct tam_range){.lo = value_at(type, rank_at(type, interval->start)),
                              .hi = value_at(type, last_rank(type, interval))};
}

uint64_t tam_interval_span(const struct tam_field *type, const struct tam_interval *interval)
{
    const struct tam_wide span =
        tam_wide_subtract(last_rank(type, interval), rank_at(type, interval->start));

    return span.words[1] | span.words[2] | span.words[3] ? UINT64_MAX : span.words[0];
}
