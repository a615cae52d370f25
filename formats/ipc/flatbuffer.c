#include "formats/ipc/flatbuffer.h"

#include "base/bits.h"

/* A table starts with the distance back to its vtable. That holds its own size, the table's size,
 * and then each member's place in the table, or 0. */
enum { REFERENCE = 4, ENTRY = 2, VTABLE_HEAD = 2 * ENTRY, ALIGNMENT = 8 };

static bool holds(struct tam_fb *fb, size_t at, size_t size)
{
    if (at <= fb->bytes.size && size <= fb->bytes.size - at)
        return true;
    fb->broken = true;
    return false;
}

static size_t load_unsigned(struct tam_fb *fb, size_t at, size_t width)
{
    return holds(fb, at, width) ? tam_load_uint(fb->bytes.data + at, 0, width) : 0;
}

static int64_t load_signed(struct tam_fb *fb, size_t at, size_t width)
{
    return holds(fb, at, width) ? tam_load_int(fb->bytes.data + at, 0, width) : 0;
}

/* The place of a member, or 0. */
static size_t find(struct tam_fb_table table, int member)
{
    if (!table.at)
        return 0;

    const size_t vtable = table.at - (size_t)load_signed(table.fb, table.at, REFERENCE);
    const size_t entry = VTABLE_HEAD + (size_t)member * ENTRY;
    const size_t vtable_size = load_unsigned(table.fb, vtable, ENTRY);

    table.fb->broken |= vtable_size < VTABLE_HEAD;
    if (!holds(table.fb, vtable, vtable_size) || entry + ENTRY > vtable_size)
        return 0;

    const size_t offset = load_unsigned(table.fb, vtable + entry, ENTRY);

    return offset ? table.at + offset : 0;
}

static size_t follow(struct tam_fb *fb, size_t at)
{
    const size_t distance = load_unsigned(fb, at, REFERENCE);

    fb->broken |= !distance;
    return distance && holds(fb, at + distance, REFERENCE) ? at + distance : 0;
}

struct tam_fb_table tam_fb_root(struct tam_fb *fb)
{
    return (struct tam_fb_table){fb, follow(fb, 0)};
}

int64_t tam_fb_int(struct tam_fb_table table, int member, size_t width, int64_t otherwise)
{
    const size_t at = find(table, member);

    return at ? load_signed(table.fb, at, width) : otherwise;
}

struct tam_fb_table tam_fb_table(struct tam_fb_table table, int member)
{
    const size_t at = find(table, member);

    return (struct tam_fb_table){table.fb, at ? follow(table.fb, at) : 0};
}

struct tam_fb_vector tam_fb_vector(struct tam_fb_table table, int member, size_t item_size)
{
    const size_t at = tam_fb_table(table, member).at;
    const size_t count = at ? load_unsigned(table.fb, at, REFERENCE) : 0;

    if (!at || !holds(table.fb, at + REFERENCE, count * item_size))
        return (struct tam_fb_vector){0};
    return (struct tam_fb_vector){table.fb->bytes.data + at + REFERENCE, count};
}

struct tam_bytes tam_fb_string(struct tam_fb_table table, int member)
{
    const struct tam_fb_vector bytes = tam_fb_vector(table, member, 1);

    return (struct tam_bytes){bytes.items ? bytes.items : (const uint8_t *)"", bytes.count};
}

struct tam_fb_vector tam_fb_tables(struct tam_fb_table table, int member)
{
    return tam_fb_vector(table, member, REFERENCE);
}

struct tam_fb_table tam_fb_item(struct tam_fb *fb, struct tam_fb_vector tables, size_t index)
{
    return (struct tam_fb_table){
        fb, follow(fb, (size_t)(tables.items - fb->bytes.data) + index * REFERENCE)};
}

static void put(struct tam_text *out, size_t value, size_t width)
{
    tam_text_append(out, &value, width);
}

/* Starts an object with its first 4 bytes, so that what follows them is aligned. */
static size_t begin_object(struct tam_text *out, size_t from, size_t head)
{
    const size_t at = out->size + ((REFERENCE - out->size) & (ALIGNMENT - 1));

    put(out, 0, at - out->size);
    put(out, head, REFERENCE);
    if (!out->failed)
        tam_store_int(out->data + from, 0, REFERENCE, (int64_t)(at - from));
    return out->size;
}

size_t tam_fb_add_table(struct tam_text *out, size_t from, const int64_t *members, size_t n)
{
    if (!out->size)
        put(out, TAM_FB_LATER, REFERENCE);
    put(out, 0, (REFERENCE - out->size - VTABLE_HEAD - n * ENTRY) & (ALIGNMENT - 1));
    put(out, VTABLE_HEAD + n * ENTRY, ENTRY);
    put(out, REFERENCE + n * sizeof *members, ENTRY);
    for (size_t i = 0; i < n; i++)
        put(out, members[i] == TAM_FB_ABSENT ? 0 : REFERENCE + i * sizeof *members, ENTRY);

    const size_t first = begin_object(out, from, VTABLE_HEAD + n * ENTRY);

    if (n)
        tam_text_append(out, members, n * sizeof *members);
    return first;
}

void tam_fb_add_vector(struct tam_text *out, size_t from, const void *items, size_t count,
                       size_t item_size)
{
    begin_object(out, from, count);
    if (count)
        tam_text_append(out, items, count * item_size);
}

void tam_fb_add_string(struct tam_text *out, size_t from, const void *bytes, size_t size)
{
    tam_fb_add_vector(out, from, bytes, size, 1);
    put(out, 0, 1);
}

size_t tam_fb_add_tables(struct tam_text *out, size_t from, size_t count)
{
    const size_t first = begin_object(out, from, count);

    for (size_t i = 0; i < count; i++)
        put(out, TAM_FB_LATER, REFERENCE);
    return first;
}
