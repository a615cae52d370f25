#include "formats/folder/bucket.h"

#include "base/bits.h"

static uint32_t rotate_left(uint32_t bits, int n)
{
    return bits << n | bits >> (32 - n);
}

static uint32_t scramble(uint32_t word)
{
    return rotate_left(word * 0xcc9e2d51, 15) * 0x1b873593;
}

/* MurmurHash3 of 32 bits, with a seed of 0. */
static uint32_t murmur3(struct tam_bytes value)
{
    const size_t n_words = value.size / 4;
    uint32_t hash = 0, tail = 0;

    for (size_t i = 0; i < n_words; i++) {
        hash ^= scramble((uint32_t)tam_load_uint(value.data, i, 4));
        hash = rotate_left(hash, 13) * 5 + 0xe6546b64;
    }
    for (size_t i = value.size; i > 4 * n_words; i--)
        tail = tail << 8 | value.data[i - 1];
    hash ^= scramble(tail) ^ (uint32_t)value.size;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static bool holds_bytes(struct tam_bucket bucket, struct tam_bytes value)
{
    return (murmur3(value) & INT32_MAX) % bucket.count == bucket.number;
}

static bool holds_integer(struct tam_bucket bucket, struct tam_bytes value)
{
    const int64_t wide = tam_load_int(value.data, 0, value.size);

    return holds_bytes(bucket, (struct tam_bytes){(const uint8_t *)&wide, sizeof wide});
}

/* Until 2021, Iceberg's Java library hashed such characters wrongly. */
static bool has_four_byte_character(struct tam_bytes text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] >= 0xf0)
            return true;
    return false;
}

bool tam_bucket_may_hold(struct tam_bucket bucket, const struct tam_field *type,
                         struct tam_bytes value)
{
    switch (type->type) {
    case TAM_TYPE_INT:
        return holds_integer(bucket, value);
    case TAM_TYPE_DATE:
        return type->width != 4 || holds_integer(bucket, value);
    case TAM_TYPE_TIMESTAMP:
        return type->unit != TAMIS_UNIT_MICROSECONDS || holds_integer(bucket, value);
    case TAM_TYPE_STRING:
        return has_four_byte_character(value) || holds_bytes(bucket, value);
    case TAM_TYPE_BINARY:
        return holds_bytes(bucket, value);
    default:
        return true;
    }
}
