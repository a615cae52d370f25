/* Looks up the parts of a descriptor that one split needs, at a cost that does not grow with the
 * number of other splits. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_SPLITS_H
#define TAMIS_FORMATS_DESCRIPTOR_SPLITS_H

#include "formats/descriptor/descriptor.h"

/* The split with this index; EINVAL if there is none. */
TAM_MUST_USE int tam_descriptor_find_split(const tamis_descriptor *descriptor, int64_t index,
                                           const tamis_split **out, tamis_error *error);

/* The pinned files of some splits, and those that give the schema. */
TAM_MUST_USE int tam_descriptor_files_of(struct tam_arena *arena,
                                         const tamis_descriptor *descriptor,
                                         const tamis_split *splits, size_t n_splits,
                                         struct tam_pinned_files *out, tamis_error *error);

/* Gives a new descriptor the JSON of another, but with an empty array of splits, which is *splits.
 */
TAM_MUST_USE int tam_descriptor_copy_without_splits(const tamis_descriptor *from,
                                                    tamis_descriptor *to, json_t **splits,
                                                    tamis_error *error);

/* Appends the JSON of a split to an array. */
TAM_MUST_USE int tam_descriptor_add_split(json_t *splits, const tamis_split *split,
                                          tamis_error *error);

#endif
