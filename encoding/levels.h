/* Turns a leaf column's repetition and definition levels into the validity and the offsets of the
 * fields on its path.
 *
 * There is an entry, a pair of levels, for each value, and for each null or empty list. The
 * repetition level is the number of lists, from the innermost, that start at the entry. The
 * definition level is 0 for a valid value, and counts up through the nulls and empty lists of each
 * field from the leaf outwards. Below a fixed-size list of structs, each entry of that list is
 * repeated for every item. */
#ifndef TAMIS_ENCODING_LEVELS_H
#define TAMIS_ENCODING_LEVELS_H

#include "encoding/buffer.h"

/* The fields from a top-level column down to a leaf. */
struct tam_nesting {
    const struct tam_field **path;
    size_t depth;
    uint16_t max_rep; /* the number of lists on the path, less those of fixed size */
    size_t scale; /* the leaf's rows for each row of the table: the product of the fixed sizes */
};

/* What the definition levels mean for one field of the path. */
struct tam_level_layer {
    uint16_t inner;   /* the levels up to this one belong to the fields within */
    uint16_t visible; /* the field has no slot for a higher level, which is of a list around it */
    bool has_nulls;   /* at level inner + 1 */
    bool has_empties; /* at the level after that, or in its place */
    bool is_null;     /* in every slot, whatever the levels */
};

/* At most TAM_DECODE_TILE entries. */
struct tam_levels {
    const uint16_t *rep; /* NULL without lists */
    const uint16_t *def; /* NULL if all are 0 */
    size_t n;
    const struct tam_level_layer *layers; /* one for each field of the path */
    uint16_t max_def;
};

/* What one field has so far. Its length is that of its validity. */
struct tam_shape_node {
    struct tam_bitmap validity;
    struct tam_growing offsets; /* for a list: the start of each */
    size_t repeats;             /* for a fixed-size list: the entries left of the last one */
};

/* The validity and the offsets of the fields on a path, as they are built. */
struct tam_shape {
    struct tam_decoder *decoder;
    struct tam_nesting nesting;
    size_t first;        /* the fields of the path before this one are left out */
    bool inherits_nulls; /* a field is also made null where one around it is */
    struct tam_shape_node nodes[TAM_MAX_TYPE_DEPTH + 1];
};

/* Begins a shape for about `rows` rows of the leaf. The caller frees it. */
void tam_shape_init(struct tam_shape *shape, struct tam_decoder *decoder,
                    struct tam_nesting nesting, size_t first, bool inherits_nulls, size_t rows);
void tam_shape_free(struct tam_shape *shape);

/* Appends the entries in a mask, or all of them if it is NULL. */
TAM_MUST_USE int tam_shape_add(struct tam_shape *shape, const struct tam_levels *levels,
                               const uint64_t *mask);

/* The validity of the leaf's values so far. */
static inline const struct tam_bitmap *tam_shape_leaf_validity(const struct tam_shape *shape)
{
    return &shape->nodes[shape->nesting.depth - 1].validity;
}

/* Makes the array of the step-th field of the path, which is not the leaf, without its children. If
 * another leaf has made it already, it keeps the nulls that both have. The caller releases it, also
 * after a failure. */
TAM_MUST_USE int tam_shape_finish(struct tam_shape *shape, size_t step, struct ArrowArray *out);

/* Writes the mask of the entries at which a row starts. */
TAM_MUST_USE int tam_levels_find_rows(struct tam_decoder *decoder, const uint16_t *rep, size_t n,
                                      uint16_t max_rep, uint64_t *starts);

/* Writes the mask of the entries that are valid values. */
TAM_MUST_USE int tam_levels_find_valid(struct tam_decoder *decoder, const uint16_t *def, size_t n,
                                       uint16_t max_def, uint64_t *valid);

#endif
