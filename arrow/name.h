/* Names of columns and fields: quoting and unquoting them, and looking them up in a schema. */
#ifndef TAMIS_ARROW_NAME_H
#define TAMIS_ARROW_NAME_H

#include "arrow/field.h"

struct tam_name {
    const char *text;
    /* If false, and no name matches exactly, the only one that differs just in ASCII case
     * matches. */
    bool exact;
};

/* A dotted path such as `a.b.c`, split into its names. */
struct tam_path {
    struct tam_name *names;
    size_t length;
};

/* Returns the length of the quoted string that starts at `text`, including both quotes, or 0 if it
 * is not closed. A doubled quote inside it stands for one quote. */
size_t tam_quoted_length(const char *text);

/* Returns the content of such a quoted string. Its `data` is NULL when out of memory. */
struct tam_bytes tam_unquote(struct tam_arena *arena, const char *text, size_t length);

/* Appends the bytes in quotes, with control characters escaped. Long input is truncated. */
void tam_quote(struct tam_text *text, struct tam_bytes bytes, char quote);

/* Appends a name, in quotes unless it is a plain word. */
void tam_name_print(struct tam_text *text, const char *name);

/* Parses one entry of a user's list of columns, which is the exact name of a column or else a
 * dotted path. */
TAM_MUST_USE int tam_path_parse(struct tam_arena *arena, const struct tam_field *schema,
                                const char *text, struct tam_path *out, tamis_error *error);

/* Builds hash tables of the names in a field and its descendants, so that the functions below take
 * constant time. A copy of the field with different children, such as a projection, must not be
 * searched afterwards. */
TAM_MUST_USE int tam_index_names(struct tam_arena *arena, struct tam_field *field,
                                 tamis_error *error);

/* Returns the next child after `last` whose name equals `name`, ignoring ASCII case, or NULL if
 * there is none. Pass NULL as `last` to get the first. */
const struct tam_field *tam_next_child_ignoring_case(const struct tam_field *parent,
                                                     struct tam_bytes name,
                                                     const struct tam_field *last);

/* Returns the first child with exactly this name, or NULL. */
const struct tam_field *tam_child_named(const struct tam_field *parent, const char *name);

/* Sets *out to the child of `parent` that `name` refers to. If there is none, the error suggests
 * the closest name, which takes time linear in the number of children. */
TAM_MUST_USE int tam_find_child(const struct tam_field *parent, struct tam_name name,
                                const struct tam_field **out, tamis_error *error);

/* The edits between the first 64 bytes of two names, ignoring case. Swapping neighbours is one. */
size_t tam_edit_distance(const char *a, const char *b);

#endif
