/* How a page of format 2.0 holds an array: its encoding, checked against the field's type and
 * against the sizes of the buffers that are not compressed. */
#ifndef TAMIS_FORMATS_LANCE_V20_PAGE_H
#define TAMIS_FORMATS_LANCE_V20_PAGE_H

#include "arrow/field.h"
#include "encoding/fsst.h"
#include "formats/lance/codecs/general.h"
#include "formats/lance/file.h"

struct tam_v20_buffer {
    struct tam_extent stored;
    size_t least_size; /* once it is decompressed */
    bool is_compressed;
    enum tam_general_scheme scheme;
    size_t number; /* its key in the cache */
};

enum tam_v20_kind {
    TAM_V20_NULLS,
    TAM_V20_FLAT,       /* data */
    TAM_V20_FIXED_LIST, /* items */
    TAM_V20_PACKED,     /* data: the fields of a struct, row after row */
    TAM_V20_OLD_BLOBS,  /* data: a position and a size a row, for blobs of version 2 */
    TAM_V20_STRINGS,    /* ends, data, and maybe fsst */
    TAM_V20_LIST,       /* ends; the items are another column */
    TAM_V20_DICTIONARY, /* codes and items, for a field with a dictionary */
    TAM_V20_FEW_STRINGS /* plain strings as a dictionary: code 0 is null, 1 the first item */
};

struct tam_v20_array {
    enum tam_v20_kind kind;
    const struct tam_field *field;
    size_t rows;
    bool has_validity; /* only if flat or a fixed-size list */
    struct tam_v20_buffer validity, data;
    size_t stride; /* of a packed row */

    /* A uint64 for each row: where its bytes or items end, plus `null_bias` if it is null. */
    struct tam_v20_buffer ends;
    uint64_t null_bias;
    size_t first_item, n_items; /* of a list, among those of all its pages */
    const struct tam_fsst *fsst;

    const struct tam_v20_array *codes, *items;
    size_t number; /* the key of its dictionary in the cache */
};

/* The pages of one column of a file, and their arrays. */
struct tam_v20_pages {
    struct tam_lance_pages stored;
    struct tam_v20_array *arrays; /* NULL for a struct whose fields are other columns */
    size_t n_items;               /* of a list */
};

/* Reads the metadata of a column that holds `rows` rows of a field. */
TAM_MUST_USE int tam_v20_pages_read(const struct tam_lance_file *file, uint32_t column,
                                    const struct tam_field *field, size_t rows,
                                    struct tam_arena *arena, struct tam_v20_pages *out,
                                    tamis_error *error);

/* The bytes of a field in a packed row; 0 if it cannot be packed. */
size_t tam_v20_packed_size(const struct tam_field *field);

#endif
