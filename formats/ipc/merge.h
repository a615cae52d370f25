/* One dictionary made of many, since a file may not replace its own. Values keep the codes that
 * they got first, so batches can be written as they come. */
#ifndef TAMIS_FORMATS_IPC_MERGE_H
#define TAMIS_FORMATS_IPC_MERGE_H

#include "arrow/concat.h"
#include "arrow/select.h"
#include "arrow/view.h"
#include "base/stack.h"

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

/* Starts zeroed but for `field`, which is that of the codes. */
struct tam_merge {
    const struct tam_field *field;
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
 * last. Makes *fresh a copy of the values not met before, for tam_merge_append(). */
TAM_MUST_USE int tam_merge_index(struct tam_merge *merge, const struct tam_selector *selector,
                                 const struct ArrowArray *dictionary, size_t known,
                                 struct ArrowArray *fresh);

/* Takes `fresh`, even on failure. Codes within it must be those of their own merged dictionaries.
 */
TAM_MUST_USE int tam_merge_append(struct tam_merge *merge, struct ArrowArray *fresh,
                                  tamis_error *error);

static inline struct tam_code_map tam_merge_map(const struct tam_merge *merge)
{
    return (struct tam_code_map){merge->recodes ? merge->codes.items : NULL, merge->codes.count};
}

void tam_merge_free(struct tam_merge *merge);

#endif
