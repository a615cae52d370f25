/* How values or levels are compressed. Lance describes that by a tree, but each tree that it writes
 * is a chain of optional wrappers around one form, and is kept here as such. */
#ifndef TAMIS_FORMATS_LANCE_V21_ENCODING_H
#define TAMIS_FORMATS_LANCE_V21_ENCODING_H

#include "encoding/block.h"
#include "encoding/buffer.h"
#include "formats/lance/codecs/general.h"
#include "formats/lance/column.h"

/* The most buffers of a value: a bitmap for each fixed-size list, and the items. */
#define TAM_V21_MOST_BUFFERS (TAM_MOST_FIXED_LISTS + 1)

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
    } lists[TAM_MOST_FIXED_LISTS];
};

/* What one read keeps for decompressing. Starts zeroed. */
struct tam_v21_inflater {
    struct tam_general general;
    struct tam_growing inflated;
};

static inline void tam_v21_inflater_free(struct tam_v21_inflater *inflater)
{
    tam_growing_free(&inflater->inflated);
    tam_general_clear(&inflater->general);
}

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

/* If the encoding is compressed, replaces the bytes by ones that last until the inflater's next
 * use. */
TAM_MUST_USE int tam_v21_inflate(struct tam_decoder *decoder, struct tam_v21_inflater *inflater,
                                 const struct tam_v21_encoding *encoding, struct tam_bytes *bytes);

/* Describes the n values of a chunk's inflated buffers as a block. */
TAM_MUST_USE int tam_v21_block_of(const struct tam_decoder *decoder,
                                  const struct tam_v21_encoding *encoding,
                                  const struct tam_bytes *buffers, size_t n, struct tam_block *out);

/* Levels and dictionaries have a single buffer, and framings of their own. Both functions take it
 * inflated. `out` has room for tam_bitpack_room(n) levels, and slack. */
TAM_MUST_USE int tam_v21_decode_levels(const struct tam_decoder *decoder,
                                       const struct tam_v21_encoding *encoding,
                                       struct tam_bytes bytes, size_t n, void *out);
TAM_MUST_USE int tam_v21_dictionary_block(const struct tam_decoder *decoder,
                                          const struct tam_v21_encoding *encoding,
                                          struct tam_bytes bytes, size_t n, struct tam_block *out);

#endif
