/* Matches the fields of a file to those of a table by their field ids, and gives them the table's
 * names. From there on the file is read as one of a folder is, by name. */
#ifndef TAMIS_FORMATS_FOLDER_FIELD_IDS_H
#define TAMIS_FORMATS_FOLDER_FIELD_IDS_H

#include <tamis/formats.h>

#include "formats/folder/adapt.h"

/* The fields of a table's structs, sorted for searching. */
struct tam_field_ids {
    const struct tam_field *schema;
    struct tam_field_key *by_id, *by_name;
    size_t n_ids, n_names;
};

/* The schema must have its names indexed. EINVAL if a field of a struct has no id, or if ids or the
 * names within a struct repeat. */
TAM_MUST_USE int tam_field_ids_index(struct tam_arena *arena, const struct tam_field *schema,
                                     const tamis_field_name *names, size_t n_names,
                                     struct tam_field_ids *out, tamis_error *error);

/* NULL if there is none. */
const struct tam_field *tam_field_with_id(const struct tam_field_ids *ids, int32_t id);

/* Renames the fields of a file's schema, which lives in `arena`. Those that the table lacks get a
 * name that it lacks too. EINVAL if the file lacks a required field that `fills` lacks as well. */
TAM_MUST_USE int tam_field_ids_apply(const struct tam_field_ids *ids, struct tam_fills fills,
                                     struct tam_arena *arena, struct tam_field *stored,
                                     tamis_error *error);

#endif
