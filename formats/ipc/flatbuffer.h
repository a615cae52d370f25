/* Reads and writes the subset of FlatBuffers that Arrow's metadata uses. A member of a table is
 * identified by its field number. */
#ifndef TAMIS_FORMATS_IPC_FLATBUFFER_H
#define TAMIS_FORMATS_IPC_FLATBUFFER_H

#include "base/text.h"

/* Reading never leaves the bytes: what lies outside them reads as absent, and sets `broken`. */
struct tam_fb {
    struct tam_bytes bytes;
    bool broken;
};

/* An absent table is at 0, and all its members are absent. */
struct tam_fb_table {
    struct tam_fb *fb;
    size_t at;
};

struct tam_fb_vector {
    const uint8_t *items; /* NULL if absent */
    size_t count;
};

struct tam_fb_table tam_fb_root(struct tam_fb *fb);
int64_t tam_fb_int(struct tam_fb_table table, int member, size_t width, int64_t otherwise);
struct tam_fb_table tam_fb_table(struct tam_fb_table table, int member);
struct tam_fb_vector tam_fb_vector(struct tam_fb_table table, int member, size_t item_size);
struct tam_bytes tam_fb_string(struct tam_fb_table table, int member);

/* A vector of tables, and one of its items. */
struct tam_fb_vector tam_fb_tables(struct tam_fb_table table, int member);
struct tam_fb_table tam_fb_item(struct tam_fb *fb, struct tam_fb_vector tables, size_t index);

/* Writing goes from the root down: each function appends an object, and points the reference at
 * `from` to it. The root's reference is at 0, in an empty text. */

#define TAM_FB_ABSENT INT64_MIN
#define TAM_FB_LATER  0 /* a reference that a later call fills in */

/* Each member takes 8 bytes, which on a little-endian CPU serve any narrower type too. Returns the
 * place of the first, for tam_fb_member(). */
size_t tam_fb_add_table(struct tam_text *out, size_t from, const int64_t *members, size_t n);

static inline size_t tam_fb_member(size_t table, int member)
{
    return table + (size_t)member * sizeof(int64_t);
}

void tam_fb_add_vector(struct tam_text *out, size_t from, const void *items, size_t count,
                       size_t item_size);
void tam_fb_add_string(struct tam_text *out, size_t from, const void *bytes, size_t size);

/* A vector of references to fill in. Returns the place of the first, for tam_fb_reference(). */
size_t tam_fb_add_tables(struct tam_text *out, size_t from, size_t count);

static inline size_t tam_fb_reference(size_t tables, size_t index)
{
    return tables + index * sizeof(uint32_t);
}

#endif
