/* Variable-length integers (LEB128), and a bounds-checked cursor for parsing untrusted bytes. */
#ifndef TAMIS_BASE_VARINT_H
#define TAMIS_BASE_VARINT_H

#include "base/text.h"

/* Zigzag encoding: maps small numbers of either sign to small unsigned numbers. */
static inline uint64_t tam_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline int64_t tam_unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ -(value & 1));
}

static inline void tam_put_varint(struct tam_text *out, uint64_t value)
{
    uint8_t bytes[10];
    size_t size = 0;

    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    tam_text_append(out, bytes, size);
}

/* A cursor over bytes. The tam_take functions return no status: past the end they return no bytes
 * or 0, and set `broken`. */
struct tam_byte_reader {
    struct tam_bytes rest;
    bool broken;
};

static inline struct tam_bytes tam_take(struct tam_byte_reader *reader, uint64_t size)
{
    const struct tam_bytes taken = {reader->rest.data, size <= reader->rest.size ? size : 0};

    reader->broken |= taken.size < size;
    reader->rest.data += taken.size;
    reader->rest.size -= taken.size;
    return taken;
}

static inline uint8_t tam_take_byte(struct tam_byte_reader *reader)
{
    const struct tam_bytes byte = tam_take(reader, 1);

    return byte.size ? *byte.data : 0;
}

static inline uint64_t tam_take_varint(struct tam_byte_reader *reader)
{
    uint64_t value = 0;

    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = tam_take_byte(reader);

        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->broken = true;
    return 0;
}

#endif
