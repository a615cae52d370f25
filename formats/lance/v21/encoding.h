/* How values or levels are compressed. Lance describes that by a tree, but each tree that it writes
 * is a chain of optional wrappers around one form, and is kept here as such. */
#ifndef TAMIS_FORMATS_LANCE_V21_ENCODING_H
#define TAMIS_FORMATS_LANCE_V21_ENCODING_H

#include "formats/lance/codecs/fsst.h"
#include "formats/lance/v21/buffer.h"

/* The most fixed-size lists, one within the other, in a value. */
#define TAM_V21_MOST_LISTS 8
/* A bitmap for each of those, and the items. */
#define TAM_V21_MOST_BUFFERS (TAM_V21_MOST_LISTS + 1)

enum tam_v21_form {
    TAM_V21_ABSENT,
    TAM_V21_FLAT,
    TAM_V21_VARIABLE,
    /* Items of fixed-size lists that are all null, and take no room. Older writers leave the
     * innermost list out of the encoding. */
    TAM_V21_NULLS,
    /* The forms from here on are of words, which are computed rather than read in place. */
    TAM_V21_INLINE_PACKED,
    TAM_V21_OUT_OF_LINE_PACKED,
    TAM_V21_RUNS,
    TAM_V21_SPLIT,
};

struct tam_v21_encoding {
    enum tam_v21_form form;
    size_t bits; /* of an item, or of an offset */
    size_t packed_bits;

    bool is_compressed; /* its first buffer, or in a full-zip page each value */
    enum tam_general_scheme scheme;

    bool has_symbols;
    struct tam_bytes symbols;

    /* From the outermost. The validity is that of a list's items. */
    size_t n_lists;
    struct {
        uint32_t size;
        bool has_validity;
    } lists[TAM_V21_MOST_LISTS];
};

/* Values, ready to be copied. Strings have offsets from `data.data`, which are yet unchecked. */
struct tam_v21_block {
    struct tam_bytes data; /* NULL for TAM_V21_NULLS */
    const uint8_t *offsets;
    size_t offset_width;
    const struct tam_fsst *fsst;
    const uint8_t *validity[TAM_V21_MOST_LISTS];
    bool has_null_items; /* all of the innermost lists, whatever `validity` says */
};

/* ENOTSUP for an unknown encoding, or a combination that Lance does not write. */
TAM_MUST_USE int tam_v21_encoding_parse(struct tam_arena *arena, ProtobufCBinaryData message,
                                        struct tam_v21_encoding *out, tamis_error *error);

static inline bool tam_v21_is_computed(const struct tam_v21_encoding *encoding)
{
    return encoding->form >= TAM_V21_INLINE_PACKED;
}

/* Whether it yields plain integers of 1, 2, 4 or 8 bytes. */
bool tam_v21_yields_words(const struct tam_v21_encoding *encoding);

/* The buffers that it has in a chunk. */
size_t tam_v21_count_buffers(const struct tam_v21_encoding *encoding);

/* If the encoding is compressed, replaces the bytes by ones that last until the next call. */
TAM_MUST_USE int tam_v21_inflate(struct tam_v21_job *job, const struct tam_v21_encoding *encoding,
                                 struct tam_bytes *bytes);

/* The bytes that tam_v21_compute() needs for n words, besides slack. */
size_t tam_v21_room(const struct tam_v21_encoding *encoding, size_t n);

/* Writes the n words of a chunk's inflated buffers, for a form that is computed. */
TAM_MUST_USE int tam_v21_compute(struct tam_v21_job *job, const struct tam_v21_encoding *encoding,
                                 const struct tam_bytes *buffers, size_t n, void *out);

/* The n values of a chunk's inflated buffers: in place, or else valid until the next call. */
TAM_MUST_USE int tam_v21_decode(struct tam_v21_job *job, const struct tam_v21_encoding *encoding,
                                const struct tam_bytes *buffers, size_t n,
                                struct tam_v21_block *out);

/* Levels and dictionaries have a single buffer, and framings of their own. Both functions inflate.
 * `out` has the room for levels, and slack. */
TAM_MUST_USE int tam_v21_decode_levels(struct tam_v21_job *job,
                                       const struct tam_v21_encoding *encoding,
                                       struct tam_bytes bytes, size_t n, void *out);
TAM_MUST_USE int tam_v21_decode_dictionary(struct tam_v21_job *job,
                                           const struct tam_v21_encoding *encoding,
                                           struct tam_bytes bytes, size_t n,
                                           struct tam_v21_block *out);

#endif
