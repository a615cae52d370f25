/* From a leaf's repetition and definition levels to the validity and the offsets of the fields on
 * its path.
 *
 * There is an entry, a pair of levels, for each value, and for each null or empty list. Its
 * repetition level is the number of lists, from the innermost, that start there. Below a fixed-size
 * list of structs, each entry of that list is repeated for every item. */
#ifndef TAMIS_FORMATS_LANCE_V21_SHAPE_H
#define TAMIS_FORMATS_LANCE_V21_SHAPE_H

#include "formats/lance/v21/page.h"

/* What one field has so far. Its length is that of its validity. */
struct tam_v21_node {
    struct tam_v21_bitmap validity;
    struct tam_v21_buffer offsets; /* lists: the start of each */
    size_t repeats;                /* fixed-size lists: the entries left of the last one */
};

struct tam_v21_shape {
    struct tam_v21_job *job;
    const struct tam_v21_leaf *leaf;
    size_t first;        /* on the path: the fields before it are left out */
    bool inherits_nulls; /* a field is also null where one around it is */
    struct tam_v21_node nodes[TAM_MAX_TYPE_DEPTH + 1];
};

/* Up to a tile of entries. `rep` is NULL without lists, and `def` if all are 0. */
struct tam_v21_levels {
    const uint16_t *rep, *def;
    size_t n;
};

/* For about `rows` rows of the leaf's pages. The caller frees it. */
void tam_v21_shape_init(struct tam_v21_shape *shape, struct tam_v21_job *job,
                        const struct tam_v21_leaf *leaf, size_t first, bool inherits_nulls,
                        size_t rows);
void tam_v21_shape_free(struct tam_v21_shape *shape);

/* Appends the entries in a mask, or all without one. */
TAM_MUST_USE int tam_v21_add_levels(struct tam_v21_shape *shape, const struct tam_v21_page *page,
                                    struct tam_v21_levels levels, const uint64_t *mask);

/* The number of the leaf's values so far, with the nulls. */
static inline size_t tam_v21_shape_values(const struct tam_v21_shape *shape)
{
    return shape->nodes[shape->leaf->depth - 1].validity.length;
}

/* The array of a field before the leaf, without its children. If another leaf has made it already,
 * it keeps the nulls that both have. The caller releases it, also after a failure. */
TAM_MUST_USE int tam_v21_shape_finish(struct tam_v21_shape *shape, size_t step,
                                      struct ArrowArray *out);

/* Writes the mask of the entries at which a row starts. */
TAM_MUST_USE int tam_v21_find_rows(struct tam_v21_job *job, const struct tam_v21_leaf *leaf,
                                   const uint16_t *rep, size_t n, uint64_t *starts);

#endif
