/* Converts schemas to and from the FlatBuffers form that IPC uses. */
#ifndef TAMIS_FORMATS_IPC_SCHEMA_H
#define TAMIS_FORMATS_IPC_SCHEMA_H

#include "arrow/field.h"
#include "formats/ipc/flatbuffer.h"
#include "formats/ipc/format.h"

struct tam_ipc_node {
    const struct tam_field *field;
    size_t end;        /* the index after the last node below this one */
    size_t dictionary; /* if the field has one: its index in the schema */
};

/* The fields of a batch in the order of its nodes: depth first, not entering dictionaries. */
struct tam_ipc_layout {
    struct tam_ipc_node *nodes;
    size_t n_nodes;
};

struct tam_ipc_encoding {
    int64_t id;
    const struct tam_field *field; /* the first that uses it */
    struct tam_ipc_layout layout;
};

struct tam_ipc_schema {
    struct ArrowSchema arrow; /* lives in the arena: releasing it frees nothing */
    struct tam_field *root;
    struct tam_ipc_layout layout;
    struct tam_ipc_encoding *dictionaries; /* by rising id */
    size_t n_dictionaries;
};

TAM_MUST_USE int tam_ipc_schema_read(struct tam_arena *arena, struct tam_fb_table table,
                                     struct tam_ipc_schema *out, tamis_error *error);

/* NULL for an id that no field uses. */
const struct tam_ipc_encoding *tam_ipc_schema_find(const struct tam_ipc_schema *schema, int64_t id);

/* Dictionaries get ids from 0, depth first, each before those in its values. */
TAM_MUST_USE int tam_ipc_schema_write(struct tam_text *out, size_t from,
                                      const struct tam_field *schema, tamis_error *error);

/* The format string of a type that has no parameter in it, or else NULL. */
const char *tam_ipc_plain_format(int64_t type);

#endif
