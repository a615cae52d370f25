/* A leaf, which is a field that has a column or lies in a packed struct, and what the metadata says
 * of each of its pages. */
#ifndef TAMIS_FORMATS_LANCE_V21_PAGE_H
#define TAMIS_FORMATS_LANCE_V21_PAGE_H

#include "encoding/cache.h"
#include "encoding/levels.h"
#include "formats/lance/v21/packed.h"

enum tam_v21_layout { TAM_V21_MINI_BLOCK, TAM_V21_FULL_ZIP, TAM_V21_CONSTANT };

struct tam_v21_page {
    const struct tam_lance_page *stored;
    enum tam_v21_layout layout;
    struct tam_level_layer *layers; /* as the leaf's path */
    uint16_t max_def;
    struct tam_v21_encoding rep, def, values, dictionary;
    struct tam_v21_packing packing; /* `values` is then the encoding of the leaf within */
    bool is_blob;                   /* its levels lie in its values */
    bool is_blank;                  /* its blobs lack the leaf, which is 0 or empty */
    struct tam_extent data;         /* the chunks, the zipped rows, or a framed constant */
    bool has_dictionary;            /* a constant counts as one, unless all values are null */
    size_t dictionary_size;

    union {
        struct {
            struct tam_extent sizes, dictionary, row_ends;
            size_t size_width, index_stride;
            uint64_t n_values;
        } mini;
        struct {
            struct tam_extent starts; /* of the rows, unless all are of one size */
            size_t start_width, control_width, def_bits;
            size_t value_width;     /* with the validity of its items; or of a length */
            bool is_variable;       /* each value follows its length */
            bool has_wide_booleans; /* a byte each */
        } zip;
        struct {
            struct tam_extent rep, def;
            uint64_t n_levels;
            struct tam_bytes value; /* unless it is framed */
            bool is_framed;         /* `data` starts with a table of Arrow buffers */
        } constant;
    };
};

struct tam_v21_leaf {
    struct tam_nesting nesting;
    bool is_packed;               /* the column is that of its parent */
    const struct tam_field *type; /* of its values, below any dictionary */

    const struct tam_lance_file *file;
    struct tam_lance_pages stored;
    struct tam_v21_page *pages;
    struct tam_page_cache *indexes; /* of struct tam_v21_index, by page */
};

/* Fills in a leaf that has its path. */
TAM_MUST_USE int tam_v21_leaf_open(struct tam_v21_leaf *leaf, const struct tam_lance_column *column,
                                   struct tam_arena *arena, tamis_error *error);

static inline const struct tam_field *tam_v21_leaf_field(const struct tam_v21_leaf *leaf)
{
    return leaf->nesting.path[leaf->nesting.depth - 1];
}

/* The fields on the path that pages have layers for. */
static inline size_t tam_v21_stored_depth(const struct tam_v21_leaf *leaf)
{
    return leaf->nesting.depth - leaf->is_packed;
}

#endif
