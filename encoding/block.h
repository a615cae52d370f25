/* A block: consecutive values of one leaf column, still encoded as the file stores them.
 *
 * A format's reader finds blocks, and knows nothing of what becomes of them. values.h turns their
 * selected rows into Arrow, and filter/eval/blocks.c tests them. The bytes are untrusted: a reader
 * checks only that a flat block's buffers are long enough for its values. */
#ifndef TAMIS_ENCODING_BLOCK_H
#define TAMIS_ENCODING_BLOCK_H

#include "arrow/view.h"
#include "encoding/decoder.h"
#include "encoding/fsst.h"

/* The most fixed-size lists, one within the other, in a value. */
#define TAM_MOST_FIXED_LISTS 8

/* A value of `packed_bits`: each group of packed words follows a header, one word that gives its
 * number of bits. */
#define TAM_BITS_IN_HEADER SIZE_MAX

enum tam_block_kind {
    TAM_BLOCK_FLAT,     /* `data`, and for strings `offsets`, laid out as in Arrow */
    TAM_BLOCK_FSST,     /* as flat strings, each compressed with the symbols of `fsst` */
    TAM_BLOCK_CONSTANT, /* every value is the first of `dictionary` */
    TAM_BLOCK_CODES,    /* `data` has codes of `packed_bits` end to end, and slack; `width` is 4 */
    /* The kinds from here on hold words of `width` bytes, which tam_block_flatten() writes out. */
    TAM_BLOCK_PACKED, /* `data` has groups of 1,024 words of `packed_bits`, in FastLanes' order */
    TAM_BLOCK_RUNS,   /* `data` has a word for each run, and `run_lengths` a byte */
    TAM_BLOCK_SPLIT,  /* `data` has the first byte of each word, then each second byte, and so on */
};

/* The values that codes stand for. Its identity is that of `held`, so a filter tests it once
 * however many blocks use it. */
struct tam_dictionary {
    const struct tam_field *type;
    struct tam_held *held; /* the values, as an array of that type */
    /* The values again, in the form that the kernels which expand codes take. */
    size_t count;
    const uint8_t *data;     /* with slack */
    const uint32_t *offsets; /* NULL unless they are strings */
};

/* A flat block without `data` has only blank values: zeros, or empty strings. */
struct tam_block {
    enum tam_block_kind kind;
    size_t count; /* of its values */
    size_t width; /* in bytes: of a word, of a code, or of an offset */
    struct tam_bytes data;

    const uint8_t *offsets; /* count + 1, from data.data */
    const struct tam_fsst *fsst;
    size_t packed_bits;
    struct tam_bytes run_lengths;

    /* If this is not NULL, the words are unsigned codes into it. */
    const struct tam_dictionary *dictionary;

    /* For values that are fixed-size lists, from the outermost: the validity of each list's items,
     * or NULL if none is null. */
    const uint8_t *item_validity[TAM_MOST_FIXED_LISTS];
    bool has_null_items; /* every item of the innermost lists is null */
};

static inline bool tam_block_needs_flattening(const struct tam_block *block)
{
    return block->kind >= TAM_BLOCK_PACKED;
}

/* How many bytes tam_block_write_words() may write. Packed words come out in whole groups. */
size_t tam_block_room(const struct tam_block *block);

/* For a block that needs flattening: writes its words to `out`, which needs slack. */
TAM_MUST_USE int tam_block_write_words(const struct tam_decoder *decoder,
                                       const struct tam_block *block, void *out);

/* Makes such a block a flat one, whose words last until the decoder flattens another. */
TAM_MUST_USE int tam_block_flatten(struct tam_decoder *decoder, struct tam_block *block);

/* The selected ones of up to TAM_DECODE_TILE rows of a TAM_BLOCK_CODES, in the scratch space. */
const uint32_t *tam_block_unpack_codes(const struct tam_decoder *decoder,
                                       const struct tam_block *block, struct tam_rows rows);

/* The one group of a packed block, as the kernels that test it take it. */
struct tam_group {
    const uint8_t *packed;
    size_t bits;
};

/* False unless the block is exactly one whole group. Any fault shows when it is flattened. */
bool tam_block_is_group(const struct tam_block *block, struct tam_group *out);

/* EINVAL unless the offsets of n strings from `start` rise, and stay within the block's data. */
TAM_MUST_USE int tam_block_check_offsets(const struct tam_decoder *decoder,
                                         const struct tam_block *block, size_t start, size_t n);

static inline int tam_bad_code(const struct tam_decoder *decoder)
{
    return tam_corrupt(decoder, "a code is outside its dictionary");
}

static inline int tam_bad_offsets(const struct tam_decoder *decoder)
{
    return tam_corrupt(decoder, "the offsets of strings are out of order or of range");
}

static inline int tam_bad_runs(const struct tam_decoder *decoder)
{
    return tam_corrupt(decoder, "runs do not match their values");
}

/* The part of a block that lies within the rows that were asked for. */
struct tam_block_part {
    const struct tam_block *block;
    struct tam_rows rows;     /* of the block; at least one of them is selected */
    const uint64_t *validity; /* a bit for each of those rows; NULL if none is null */
    size_t position;          /* of the first of them among the rows that were asked for */
};

/* Asks a reader for the blocks of a leaf column that has only structs above it. A row of the leaf
 * is null where one of those structs is. */
struct tam_block_request {
    const struct tam_field *leaf;
    /* `only_codes` says that the column will be read again for the output. A reader that would
     * then decode it twice is to decline, unless each block has a dictionary, or is FSST and
     * `takes_fsst` is set. */
    bool only_codes, takes_fsst;
    /* Called in row order, for each block with a selected row. The part lasts for the call. */
    int (*visit)(struct tam_block_request *request, struct tam_decoder *decoder,
                 const struct tam_block_part *part);
    /* A reader need not call these two. The first sets *out if no null passes, nor any value of a
     * dictionary. Rows that use the dictionary may then be dropped, and need not be visited. */
    int (*rules_out)(struct tam_block_request *request, const struct tam_dictionary *dictionary,
                     bool *out);
    void (*drop)(struct tam_block_request *request, struct tam_span rows);
    /* The reader sets this before the first visit. It declines by leaving it false. */
    bool is_accepted;
};

#endif
