#include "functions/tzif.h"

#include "base/text.h"

enum { VERSION_AT = 4, COUNTS_AT = 20, HEADER_BYTES = 44, TYPE_BYTES = 6 };
enum { LEAST_OFFSET = -25 * 3600 + 1, MOST_OFFSET = 26 * 3600 - 1 };

/* The counts of a header, in its order. */
enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, TYPES, NAME_BYTES, COUNTS };

struct block {
    size_t counts[COUNTS], time_width;
    const uint8_t *times, *type_indices, *types;
};

static int64_t big_endian(const uint8_t *at, size_t width)
{
    uint64_t value = at[0] & 0x80 ? UINT64_MAX : 0;

    for (size_t i = 0; i < width; i++)
        value = value << 8 | at[i];
    return (int64_t)value;
}

static int damaged(const char *what, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "its file is damaged: %s", what);
}

/* Takes a header, and the data that it describes. */
static int take_block(struct tam_bytes *rest, size_t time_width, struct block *out,
                      tamis_error *error)
{
    size_t *counts = out->counts;

    if (rest->size < HEADER_BYTES || !tam_bytes_start_with(*rest, TAM_TZIF_MAGIC))
        return damaged("a header is missing", error);
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = (uint32_t)big_endian(rest->data + COUNTS_AT + 4 * i, 4);

    const size_t size = HEADER_BYTES + counts[CHANGES] * (time_width + 1) +
                        counts[TYPES] * TYPE_BYTES + counts[NAME_BYTES] +
                        counts[LEAP_SECONDS] * (time_width + 4) + counts[STANDARD_FLAGS] +
                        counts[UT_FLAGS];

    if (size > rest->size)
        return damaged("it ends too early", error);
    out->time_width = time_width;
    out->times = rest->data + HEADER_BYTES;
    out->type_indices = out->times + counts[CHANGES] * time_width;
    out->types = out->type_indices + counts[CHANGES];
    *rest = (struct tam_bytes){rest->data + size, rest->size - size};
    return 0;
}

static int64_t time_of(const struct block *block, size_t change)
{
    return big_endian(block->times + change * block->time_width, block->time_width);
}

static int32_t offset_of(const struct block *block, size_t type)
{
    return (int32_t)big_endian(block->types + type * TYPE_BYTES, 4);
}

static int check_block(const struct block *block, tamis_error *error)
{
    if (!block->counts[TYPES])
        return damaged("it has no offsets", error);
    for (size_t i = 0; i < block->counts[TYPES]; i++)
        if (offset_of(block, i) < LEAST_OFFSET || offset_of(block, i) > MOST_OFFSET)
            return damaged("an offset is out of range", error);
    for (size_t i = 0; i < block->counts[CHANGES]; i++) {
        if (block->type_indices[i] >= block->counts[TYPES])
            return damaged("a change has no offset", error);
        if (i && time_of(block, i) <= time_of(block, i - 1))
            return damaged("its changes are out of order", error);
    }
    if (block->counts[LEAP_SECONDS])
        return TAM_FAIL(error, ENOTSUP, "it counts leap seconds, which timestamps do not");
    return 0;
}

/* The text between two line feeds, which is empty if the zone has no rule. */
static int find_footer(struct tam_bytes rest, struct tam_bytes *out, tamis_error *error)
{
    const uint8_t *end =
        tam_bytes_start_with(rest, "\n") ? memchr(rest.data + 1, '\n', rest.size - 1) : NULL;

    if (!end)
        return damaged("its footer is missing", error);
    *out = (struct tam_bytes){rest.data + 1, (size_t)(end - rest.data) - 1};
    return 0;
}

int tam_tzif_parse(struct tam_bytes bytes, struct tam_named_zone **out, tamis_error *error)
{
    struct tam_bytes rest = bytes, footer = {0};
    struct tam_zone_rule rule;
    struct block block;

    TAM_TRY(take_block(&rest, 4, &block, error));
    /* Every version but the first repeats the data with wider times. */
    if (bytes.data[VERSION_AT]) {
        TAM_TRY(take_block(&rest, 8, &block, error));
        TAM_TRY(find_footer(rest, &footer, error));
    }
    TAM_TRY(check_block(&block, error));
    if (footer.size && !tam_zone_rule_parse(footer, &rule))
        return damaged("its rule is malformed", error);

    const size_t n = block.counts[CHANGES];
    struct tam_named_zone *zone = tam_named_zone_new(offset_of(&block, 0), n);

    if (!zone)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++)
        tam_named_zone_change(zone, time_of(&block, i), offset_of(&block, block.type_indices[i]));
    if (footer.size)
        tam_named_zone_follow(zone, n ? time_of(&block, n - 1) : INT64_MIN, &rule);
    *out = zone;
    return 0;
}
