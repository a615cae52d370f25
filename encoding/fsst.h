/* Decodes strings that are compressed with FSST, from untrusted bytes. Each code of one byte stands
 * for a symbol of up to eight bytes, or says that the next byte stands for itself. */
#ifndef TAMIS_ENCODING_FSST_H
#define TAMIS_ENCODING_FSST_H

#include "base/bits.h"
#include "base/error.h"
#include "base/ref.h"
#include "kernels/types.h"

enum { TAM_FSST_ESCAPE = 255 };

struct tam_fsst {
    uint64_t symbols[256];
    size_t sizes[256]; /* whole words, which are added straight from memory */
    size_t count;
    bool plain; /* the writer left the strings as they were */

    /* A reader that hands out blocks sets this to what keeps the table alive. A filter then looks
     * at the symbols once, however many blocks use them. */
    struct tam_ref *owner;
};

/* Reads a symbol table: a header of 8 bytes, the symbols in 8 bytes each, and then their sizes. */
TAM_MUST_USE int tam_fsst_read(struct tam_fsst *fsst, struct tam_bytes table, tamis_error *error);

/* The room that an output needs for `size` bytes of codes. */
static inline size_t tam_fsst_room(size_t size)
{
    return 8 * size;
}

/* One string. */
TAM_MUST_USE int tam_fsst_decode(const struct tam_fsst *fsst, struct tam_bytes codes, void *out,
                                 size_t *size, tamis_error *error);

/* n strings: n + 1 offsets of 4 or 8 bytes, which count from codes.data. They are checked here. */
struct tam_fsst_input {
    struct tam_bytes codes;
    const void *offsets;
    size_t width, n;

    /* The strings to decode, from bit `mask_offset` on, or NULL for all. The others are left out,
     * or else become empty. */
    const uint64_t *mask;
    size_t mask_offset;
    bool keeps_rows;
};

static TAM_INLINE size_t tam_fsst_offset(const struct tam_fsst_input *input, size_t i)
{
    return input->width == 4 ? tam_load_uint(input->offsets, i, 4)
                             : tam_load_uint(input->offsets, i, 8);
}

/* Strings are appended at data + size, where there must be tam_fsst_room() of the input's codes.
 * The end of each goes to offsets[++n], of 4 or 8 bytes; offsets[0] is the caller's to write. */
struct tam_fsst_output {
    uint8_t *data;
    size_t size;
    void *offsets;
    size_t width, n;
};

/* EOVERFLOW if the size outgrows offsets of 4 bytes. */
TAM_MUST_USE int tam_fsst_decode_strings(const struct tam_fsst *fsst,
                                         const struct tam_fsst_input *input,
                                         struct tam_fsst_output *output, tamis_error *error);

#endif
