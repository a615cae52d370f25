/* Makes one dictionary of many. A value keeps the code that it got first, so rows can be recoded as
 * their dictionaries come. */
#ifndef TAMIS_ENCODING_MERGE_H
#define TAMIS_ENCODING_MERGE_H

#include "arrow/select.h"
#include "arrow/view.h"
#include "base/stack.h"
#include "encoding/concat.h"

/* The new code for each old one. `codes` is NULL if none changes. */
struct tam_code_map {
    const size_t *codes;
    size_t count;
};

/* Writes the new codes of some slots, and 0 for nulls. `out` may be the array's own buffer. */
TAM_MUST_USE int tam_recode(const struct tam_code_map *map, const struct tam_field *field,
                            const struct ArrowArray *array, struct tam_span slots, void *out,
                            tamis_error *error);

/* Sets *out to whether two dictionaries have the same values in the same order. */
TAM_MUST_USE int tam_same_values(const struct tam_field *field, const struct ArrowArray *a,
                                 const struct ArrowArray *b, bool *out, tamis_error *error);

/* Starts zeroed but for the first three members. */
struct tam_merge {
    const struct tam_field *field; /* of the codes */
    const char *advice;            /* ends the message if the dictionaries cannot be merged */
    bool keeps_order;              /* fail if an ordered dictionary would lose its order */

    size_t length;
    struct tam_concat *values;

    /* Each value as bytes that equal those of no other, and a hash table of them. */
    struct tam_text keys;
    struct tam_merge_entry *table;
    size_t capacity;

    struct tam_stack codes; /* for the dictionary indexed last */
    bool recodes;
};

/* Takes note of the first dictionary, whose codes all stay, even those of repeated values. */
TAM_MUST_USE int tam_merge_begin(struct tam_merge *merge, const struct tam_selector *selector,
                                 const struct ArrowArray *dictionary);

/* Finds codes for the values of another dictionary, of which the first `known` are those of the
 * last. If `used` is not NULL, only the values whose bits it has are taken, and the others get the
 * code 0. Makes *fresh a copy of the values not met before, for tam_merge_append(). */
TAM_MUST_USE int tam_merge_index(struct tam_merge *merge, const struct tam_selector *selector,
                                 const struct ArrowArray *dictionary, size_t known,
                                 const uint64_t *used, struct ArrowArray *fresh);

/* Takes `fresh`, even on failure. Any codes within it must be recoded already. */
TAM_MUST_USE int tam_merge_append(struct tam_merge *merge, struct tam_decoder *decoder,
                                  struct ArrowArray *fresh);

static inline struct tam_code_map tam_merge_map(const struct tam_merge *merge)
{
    return (struct tam_code_map){merge->recodes ? merge->codes.items : NULL, merge->codes.count};
}

void tam_merge_free(struct tam_merge *merge);

#endif
