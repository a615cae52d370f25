/* Changes to the protobuf messages in the files of a dataset. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/varint.h"
#include "tests/fuzz/mutate.h"

enum { GROWTH = 32, MOST_FIELDS = 64, MANIFEST_TAIL = 16, FOOTER = 40, EXTENT = 16 };
enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };

/* Appends a message after some change to it. */
typedef void rewriter(struct tam_text *out, struct tam_bytes message);

static struct tam_bytes bytes_of(struct tam_text text)
{
    return (struct tam_bytes){(const uint8_t *)text.data, text.size};
}

static bool ends_with(struct tam_bytes bytes, const char *end)
{
    return bytes.size >= strlen(end) &&
           !memcmp(bytes.data + bytes.size - strlen(end), end, strlen(end));
}

static void put_changed_bytes(struct tam_text *out, struct tam_bytes bytes)
{
    uint8_t *copy = realloc(copy_bytes(bytes), bytes.size + GROWTH);

    REQUIRE(copy);
    tam_text_append(out, copy, LLVMFuzzerMutate(copy, bytes.size, bytes.size + GROWTH));
    free(copy);
}

/* A field of a protobuf message: a number, or that many bytes. */
struct field {
    uint64_t key, number;
    struct tam_bytes bytes;
};

/* 0 if it is no message. */
static size_t split_message(struct tam_bytes message, struct field *fields)
{
    struct tam_byte_reader in = {.rest = message};
    size_t n = 0;

    for (; in.rest.size; n++) {
        const uint64_t key = tam_take_varint(&in), number = tam_take_varint(&in);

        if (n == MOST_FIELDS || key < 8 || (key % 8 != WIRE_VARINT && key % 8 != WIRE_BYTES))
            return 0;
        fields[n] = (struct field){key, number, tam_take(&in, key % 8 == WIRE_BYTES ? number : 0)};
        if (in.broken)
            return 0;
    }
    return n;
}

static void put_field(struct tam_text *out, struct field field)
{
    tam_put_varint(out, field.key);
    tam_put_varint(out, field.key % 8 == WIRE_BYTES ? field.bytes.size : field.number);
    tam_text_append(out, field.bytes.data, field.bytes.size);
}

static void put_changed_numbers(struct tam_text *out, struct tam_bytes packed)
{
    struct tam_byte_reader in = {.rest = packed};

    while (in.rest.size && !in.broken) {
        const uint64_t number = tam_take_varint(&in);

        tam_put_varint(out, below(3) ? number : other_number(number));
    }
}

static void put_changed_message(struct tam_text *out, struct tam_bytes message);

static void put_changed_field(struct tam_text *out, struct field field)
{
    /* Parts of earlier inputs, so that one encoding can take the place of another. */
    static struct tam_text spares[256];
    struct tam_text inner = {0}, *spare = &spares[below(TAM_COUNT(spares))];

    switch (below(32)) {
    case 0:
        return;
    case 1:
        put_field(out, field);
        break;
    case 2:
        field.key = (1 + below(20)) * 8 + field.key % 8;
        break;
    case 3:
        put_field(out, (struct field){.key = (1 + below(12)) * 8, .number = other_number(1)});
        break;
    case 4:
        tam_text_append(out, spare->data, spare->size);
        return;
    case 5:
        spare->size = 0;
        put_field(spare, field);
        /* fall through */
    default:
        field.number = other_number(field.number);
        if (field.key % 8 == WIRE_BYTES)
            put_changed_message(&inner, field.bytes);
        field.bytes = bytes_of(inner);
    }
    put_field(out, field);
    tam_text_free(&inner);
}

static void put_changed_message(struct tam_text *out, struct tam_bytes message)
{
    struct field fields[MOST_FIELDS];
    const size_t n = split_message(message, fields);

    if (!n) {
        (message.size && below(2) ? put_changed_numbers : put_changed_bytes)(out, message);
        return;
    }

    /* Of two, the longer has more in it to change. */
    const size_t a = below(n), b = below(n);
    const size_t chosen = fields[a].bytes.size > fields[b].bytes.size ? a : b;

    for (size_t i = 0; i < n; i++)
        (i == chosen ? put_changed_field : put_field)(out, fields[i]);
}

/* The rows of a fragment, or the size of a list, stand in several places that must agree. */
static uint64_t old_number, new_number;

static void put_renumbered(struct tam_text *out, struct tam_bytes message)
{
    struct field fields[MOST_FIELDS];
    const size_t n = split_message(message, fields);
    char in_type[24];

    snprintf(in_type, sizeof in_type, ":%" PRIu64, old_number);
    if (!n && ends_with(message, in_type)) {
        tam_text_append(out, message.data, message.size - strlen(in_type));
        tam_text_printf(out, ":%" PRIu64, new_number);
    } else if (!n) {
        tam_text_append(out, message.data, message.size);
    }
    for (size_t i = 0; i < n; i++) {
        struct tam_text inner = {0};

        put_renumbered(&inner, fields[i].bytes);
        put_field(out,
                  (struct field){fields[i].key,
                                 fields[i].number == old_number ? new_number : fields[i].number,
                                 bytes_of(inner)});
        tam_text_free(&inner);
    }
}

static uint64_t word_at(const struct tam_text *file, size_t position, size_t width)
{
    return tam_load_uint(file->data + position, 0, width);
}

/* Puts a rewritten message in place of the `old_size` bytes at `start`, and returns its size. */
static size_t splice(struct tam_text *file, size_t start, size_t old_size, struct tam_bytes message,
                     rewriter *rewrite)
{
    struct tam_text out = {0};

    tam_text_append(&out, file->data, start);
    rewrite(&out, message);

    const size_t size = out.size - start;

    tam_text_append(&out, file->data + start + old_size, file->size - start - old_size);
    tam_text_free(file);
    *file = out;
    return size;
}

/* The last section is the manifest itself. The first lists the indexes, if there are any. */
static void rewrite_manifest(struct tam_text *file, bool is_first, rewriter *rewrite)
{
    if (file->size < MANIFEST_TAIL + 4)
        return;

    const size_t room = file->size - MANIFEST_TAIL - 4, last = word_at(file, room + 4, 8);
    const size_t start = is_first ? 0 : last;

    if (start > room || word_at(file, start, 4) > room - start)
        return;

    const struct tam_bytes old = {(uint8_t *)file->data + start + 4, word_at(file, start, 4)};
    const size_t size = splice(file, start + 4, old.size, old, rewrite);

    tam_store_int(file->data + start, 0, 4, (int64_t)size);
    if (start != last)
        tam_store_int(file->data + file->size - MANIFEST_TAIL, 0, 8,
                      (int64_t)(last + size - old.size));
}

static size_t count_columns(const struct tam_text *file)
{
    return file->size < FOOTER + EXTENT ? 0 : TAM_MIN(word_at(file, file->size - 12, 4), 99);
}

/* The new message goes right before the footer. The schema's counts as one past the last column. */
static void rewrite_column(struct tam_text *file, size_t column, rewriter *rewrite)
{
    if (!count_columns(file))
        return;

    const size_t footer = file->size - FOOTER;
    const size_t entry = column < count_columns(file)
                             ? word_at(file, footer + 8, 8) + EXTENT * column
                             : word_at(file, footer + 16, 8);

    if (entry > footer - EXTENT)
        return;

    const size_t start = word_at(file, entry, 8), size = word_at(file, entry + 8, 8);

    if (start > footer || size > footer - start)
        return;

    const struct tam_bytes old = {(uint8_t *)file->data + start, size};
    const size_t place = start + size == footer && start >= entry + EXTENT ? start : footer;
    const size_t extent[] = {place, splice(file, place, footer - place, old, rewrite)};

    memcpy(file->data + entry, extent, sizeof extent);
}

static void renumber_file(struct tam_text *file, struct tam_bytes name)
{
    if (ends_with(name, ".manifest"))
        rewrite_manifest(file, false, put_renumbered);
    for (size_t i = 0; ends_with(name, ".lance") && i <= count_columns(file); i++)
        rewrite_column(file, i, put_renumbered);
}

static void change_file(struct tam_text *file, struct tam_bytes name)
{
    const size_t n_columns = ends_with(name, ".lance") ? count_columns(file) : 0;

    if (ends_with(name, ".manifest") && below(8))
        rewrite_manifest(file, !below(3), put_changed_message);
    else if (n_columns && below(2))
        rewrite_column(file, below(8) ? 1 + below(TAM_MAX(n_columns - 1, 1)) : n_columns,
                       put_changed_message);
    else if (n_columns || below(2))
        change_in_place((uint8_t *)file->data, file->size);
    else
        splice(file, 0, file->size, bytes_of(*file), put_changed_bytes);
}

/* Of the first fragment, or 0. */
static uint64_t find_rows(struct tam_bytes manifest)
{
    struct field outer[MOST_FIELDS], inner[MOST_FIELDS];
    struct tam_byte_reader in = {.rest = manifest};

    if (manifest.size < MANIFEST_TAIL)
        return 0;
    in.rest.size -= MANIFEST_TAIL;
    tam_take(&in, tam_load_uint(manifest.data + in.rest.size, 0, 8) + 4);
    for (size_t i = 0, n = split_message(in.rest, outer); i < n; i++)
        for (size_t j = outer[i].key / 8 == 2 ? split_message(outer[i].bytes, inner) : 0; j--;)
            if (inner[j].key / 8 == 4)
                return inner[j].number;
    return 0;
}

size_t change_dataset(uint8_t *data, size_t size, size_t room, bool wants_data_file)
{
    const bool renumbers = !below(16);
    struct tam_bytes rest = {data, size};
    const uint8_t *chosen = NULL;
    struct tam_text out = {0};
    struct file file;

    for (size_t n = 0; next_file(&rest, &file);) {
        if (ends_with(file.name, ".lance") == wants_data_file && !below(++n))
            chosen = file.name.data;
        if (renumbers && ends_with(file.name, ".manifest"))
            old_number = below(2)   ? find_rows(file.bytes)
                         : below(2) ? 3 + below(3)
                                    : 8U << below(4);
    }
    if (!chosen)
        return LLVMFuzzerMutate(data, size, room);
    new_number = other_number(old_number);

    for (rest = (struct tam_bytes){data, size}; next_file(&rest, &file);) {
        struct tam_text bytes = {0};

        tam_text_append(&bytes, file.bytes.data, file.bytes.size);
        if (renumbers)
            renumber_file(&bytes, file.name);
        else if (file.name.data == chosen && bytes.size)
            change_file(&bytes, file.name);
        tam_text_printf(&out, FILE_MARK "%.*s\n", (int)file.name.size, file.name.data);
        tam_text_append(&out, bytes.data, bytes.size);
        tam_text_free(&bytes);
    }
    if (out.data && out.size <= room)
        memcpy(data, out.data, size = out.size);
    tam_text_free(&out);
    return size;
}
