/* Converts an ArrowSchema to a tree of struct tam_field, and back. */
#include "arrow/field.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

struct importer {
    struct tam_arena *arena;
    size_t next_id;
    const struct tam_field *encoded; /* the outermost field whose dictionary is being imported */
    tamis_error *error;
};

/* Metadata is a count of pairs, then each key and each value after its length. */
static bool measure_metadata(const char *metadata, size_t *size)
{
    const int64_t pairs = tam_load_int(metadata, 0, 4);

    *size = 4;
    for (int64_t i = 0; i < 2 * pairs; i++) {
        const int64_t length = tam_load_int(metadata + *size, 0, 4);

        if (length < 0)
            return false;
        *size += 4 + (size_t)length;
    }
    return pairs >= 0;
}

static int import_strings(struct importer *in, const struct ArrowSchema *schema,
                          struct tam_field *field)
{
    const char *name = schema->name ? schema->name : "";

    field->name = tam_arena_copy(in->arena, name, strlen(name));
    field->format = tam_arena_copy(in->arena, schema->format, strlen(schema->format));
    if (!field->name || !field->format)
        return tam_out_of_memory(in->error);
    if (!schema->metadata)
        return 0;
    if (!measure_metadata(schema->metadata, &field->metadata.size))
        return TAM_FAIL(in->error, EINVAL, "field '%s' has malformed metadata", name);
    field->metadata.data = tam_arena_copy(in->arena, schema->metadata, field->metadata.size);
    return field->metadata.data ? 0 : tam_out_of_memory(in->error);
}

static int import(struct importer *in, const struct ArrowSchema *schema, int depth,
                  struct tam_field *field)
{
    if (!schema || !schema->format || schema->n_children < 0 ||
        (schema->n_children && !schema->children))
        return TAM_FAIL(in->error, EINVAL, "the ArrowSchema or one of its fields is malformed");
    TAM_TRY(import_strings(in, schema, field));
    if (depth > TAM_MAX_TYPE_DEPTH)
        return TAM_FAIL(in->error, EOVERFLOW, "field '%s' is nested more than %d types deep",
                        field->name, TAM_MAX_TYPE_DEPTH);
    field->flags = schema->flags;
    field->id = in->encoded ? in->encoded->id : in->next_id++;

    field->n_children = (size_t)schema->n_children;
    if (field->n_children &&
        !(field->children = tam_arena_alloc(in->arena, field->n_children, sizeof *field)))
        return tam_out_of_memory(in->error);
    for (size_t i = 0; i < field->n_children; i++) {
        field->children[i].position = i;
        TAM_TRY(import(in, schema->children[i], depth + 1, &field->children[i]));
    }
    field->n_ids = in->encoded ? 1 : in->next_id - field->id;

    if (schema->dictionary) {
        const struct tam_field *outer = in->encoded;

        if (!(field->dictionary = tam_arena_alloc(in->arena, 1, sizeof *field)))
            return tam_out_of_memory(in->error);
        in->encoded = outer ? outer : field;
        TAM_TRY(import(in, schema->dictionary, depth + 1, field->dictionary));
        in->encoded = outer;
    }
    return tam_field_parse_format(in->arena, field, in->error);
}

int tam_field_import(struct tam_arena *arena, const struct ArrowSchema *schema,
                     struct tam_field **out, tamis_error *error)
{
    struct importer in = {.arena = arena, .error = error};

    if (!schema || !schema->release)
        return TAM_FAIL(error, EINVAL, "the schema is missing or released");
    if (!(*out = tam_arena_alloc(arena, 1, sizeof **out)))
        return tam_out_of_memory(error);
    return import(&in, schema, 0, *out);
}

int tam_schema_import(struct tam_arena *arena, const struct ArrowSchema *schema,
                      struct tam_field **out, tamis_error *error)
{
    TAM_TRY(tam_field_import(arena, schema, out, error));
    if ((*out)->type != TAM_TYPE_STRUCT)
        return TAM_FAIL(error, EINVAL, "the schema of record batches must be a struct, not %s",
                        tam_type_name(*out).text);
    return 0;
}

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    if (schema->dictionary && schema->dictionary->release)
        schema->dictionary->release(schema->dictionary);
    free(schema->private_data);
    schema->release = NULL;
}

static const char *place(char **at, const void *bytes, size_t size)
{
    *at += size;
    return memcpy(*at - size, bytes, size);
}

/* One allocation holds a node's children, its dictionary, the pointers to them and its strings. */
int tam_field_export(const struct tam_field *field, struct ArrowSchema *out, tamis_error *error)
{
    const size_t n = field->n_children, n_nodes = n + (field->dictionary != NULL);
    const size_t name_size = strlen(field->name) + 1, format_size = strlen(field->format) + 1;
    struct ArrowSchema *nodes = calloc(1, n_nodes * sizeof *nodes + n * sizeof(void *) +
                                              field->metadata.size + name_size + format_size);

    if (!nodes)
        return tam_out_of_memory(error);

    struct ArrowSchema **children = (struct ArrowSchema **)(nodes + n_nodes);
    char *strings = (char *)(children + n);
    struct ArrowSchema schema = {.flags = field->flags,
                                 .n_children = (int64_t)n,
                                 .children = children,
                                 .dictionary = field->dictionary ? &nodes[n] : NULL,
                                 .release = release_schema,
                                 .private_data = nodes};
    int status = 0;

    if (field->metadata.size)
        schema.metadata = place(&strings, field->metadata.data, field->metadata.size);
    schema.name = place(&strings, field->name, name_size);
    schema.format = place(&strings, field->format, format_size);
    for (size_t i = 0; i < n; i++)
        children[i] = &nodes[i];
    for (size_t i = 0; !status && i < n_nodes; i++)
        status =
            tam_field_export(i < n ? &field->children[i] : field->dictionary, &nodes[i], error);
    if (status)
        release_schema(&schema);
    else
        *out = schema;
    return status;
}
