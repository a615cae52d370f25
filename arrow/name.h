/* Names of columns and fields: how they are quoted, and which field one means. */
#ifndef TAMIS_ARROW_NAME_H
#define TAMIS_ARROW_NAME_H

#include "arrow/field.h"

struct tam_name {
    const char *text;
    bool exact; /* if not, it also matches a field that alone differs in ASCII case only */
};

/* The names of `a.b.c`. */
struct tam_path {
    struct tam_name *names;
    size_t length;
};

/* The length of the quoted text at `text`, both quotes included; 0 if it does not end. Inside, the
 * quote stands doubled. */
size_t tam_quoted_length(const char *text);

/* What such text says; data is NULL when out of memory. */
struct tam_bytes tam_unquote(struct tam_arena *arena, const char *text, size_t length);

/* Appends bytes in quotes, printable, and cut short if they are long. */
void tam_quote(struct tam_text *text, struct tam_bytes bytes, char quote);

/* Appends a name, in quotes unless it is a plain word. */
void tam_name_print(struct tam_text *text, const char *name);

/* Reads an entry of a list of columns: the exact name of a column, or else a dotted path. */
TAM_MUST_USE int tam_path_parse(struct tam_arena *arena, const struct tam_field *schema,
                                const char *text, struct tam_path *out, tamis_error *error);

/* Lets the functions below find a name in constant time, in the field and all below it. A copy
 * of the field with other children, such as a projection, cannot be searched afterwards. */
TAM_MUST_USE int tam_index_names(struct tam_arena *arena, struct tam_field *field,
                                 tamis_error *error);

/* The next child after `last` (NULL: the first) that has a name, ignoring ASCII case; or NULL. */
const struct tam_field *tam_next_namesake(const struct tam_field *parent, struct tam_bytes name,
                                          const struct tam_field *last);

/* The first child of exactly this name, or NULL. */
const struct tam_field *tam_child_named(const struct tam_field *parent, const char *name);

/* The child of a struct that a name means. An error suggests the nearest name, which takes a look
 * at every child. */
TAM_MUST_USE int tam_find_child(const struct tam_field *parent, struct tam_name name,
                                const struct tam_field **out, tamis_error *error);

#endif
