/* Decoding a dictionary, and making an Arrow array of codes that may come from several. */
#ifndef TAMIS_ENCODING_DICTIONARY_H
#define TAMIS_ENCODING_DICTIONARY_H

#include "encoding/values.h"

/* Decodes a block into a dictionary of values of `type`, which must not be nested. The caller
 * releases out->held, which stays as it was after a failure. The dictionary may also point into the
 * arena. */
TAM_MUST_USE int tam_dictionary_decode(struct tam_decoder *decoder, struct tam_arena *arena,
                                       const struct tam_field *type, const struct tam_block *block,
                                       struct tam_dictionary *out);

/* As tam_dictionary_decode(), but makes the dictionary of values that have been gathered. */
TAM_MUST_USE int tam_dictionary_finish(struct tam_values *values, struct tam_arena *arena,
                                       struct tam_dictionary *out);

/* The codes, up to row `end`, that point into one dictionary. */
struct tam_coded_part {
    const struct ArrowArray *dictionary; /* NULL if all the rows are null */
    struct tam_ref *owner;               /* keeps it alive */
    size_t end;
    bool has_repeats; /* its values are just those of its rows, so it must be merged */
};

/* Checks the codes and makes of them an array of `field`, which has a dictionary. The codes under
 * the nulls of `validity` may be anything; the caller gives the array that validity.
 *
 * Dictionaries that differ are merged. If the field's codes may be too narrow for all their values,
 * only those in use are kept, and it is EOVERFLOW if even those are too many. The caller releases
 * the array, also after a failure. */
TAM_MUST_USE int tam_finish_codes(struct tam_values *codes, const struct tam_bitmap *validity,
                                  const struct tam_coded_part *parts, size_t n_parts,
                                  const struct tam_field *field, struct ArrowArray *out);

/* A list of parts, each of which holds a reference to its owner. Starts zeroed. */
struct tam_coded_parts {
    struct tam_growing list;
};

/* Ends a part at the last of the codes. `dictionary` may be NULL. */
TAM_MUST_USE int tam_coded_parts_end(struct tam_coded_parts *parts, const struct tam_values *codes,
                                     struct tam_held *dictionary);

/* Appends the selected rows of a block to the codes, as a part. A block without a dictionary gets
 * one of its own values. */
TAM_MUST_USE int tam_coded_parts_add(struct tam_coded_parts *parts, struct tam_values *codes,
                                     const struct tam_block *block, struct tam_rows rows);

/* tam_finish_codes() for these parts. */
TAM_MUST_USE int tam_coded_parts_finish(const struct tam_coded_parts *parts,
                                        struct tam_values *codes, const struct tam_bitmap *validity,
                                        const struct tam_field *field, struct ArrowArray *out);

void tam_coded_parts_free(struct tam_coded_parts *parts);

#endif
