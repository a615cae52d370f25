#include "formats/lance/lone.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "arrow/metadata.h"

static bool is_true(const struct tam_field *field, const char *key)
{
    const struct tam_bytes value = tam_metadata_get(field, key);

    return value.size == strlen("true") &&
           !strncasecmp((const char *)value.data, "true", value.size);
}

/* Whether one column holds a field with all that lies below it. */
static bool is_leaf(const struct tam_lance_schema *schema, const struct tam_field *field)
{
    if (!field->n_children || schema->fields[field->children->id].id == TAM_LANCE_NO_ID)
        return true;
    return field->layout == TAM_LAYOUT_STRUCT &&
           (is_true(field, "packed") || is_true(field, "lance-encoding:packed"));
}

/* The columns follow the fields, depth first. Only in 2.0 has a parent one of its own. */
static void list_columns(const struct tam_lance_schema *schema, const struct tam_field *parent,
                         enum tam_lance_version version, struct tam_lance_holding *holdings,
                         size_t *n)
{
    for (size_t i = 0; i < parent->n_children; i++) {
        const struct tam_field *field = &parent->children[i];

        if (is_leaf(schema, field) || version == TAM_LANCE_2_0) {
            holdings[*n] =
                (struct tam_lance_holding){schema->fields[field->id].id, 0, (uint32_t)*n};
            ++*n;
        }
        if (!is_leaf(schema, field))
            list_columns(schema, field, version, holdings, n);
    }
}

static int find_columns(struct tam_lance_dataset *dataset, const struct tam_lance_file *file,
                        tamis_error *error)
{
    const struct tam_lance_schema *schema = &dataset->schema;
    struct tam_lance_fragment *fragment = dataset->fragments;
    struct tam_lance_holding *holdings =
        tam_arena_alloc(&dataset->arena, schema->root.n_ids, sizeof *holdings);

    if (!(fragment->holdings = holdings))
        return tam_out_of_memory(error);
    list_columns(schema, &schema->root, file->version, holdings, &fragment->n_holdings);
    tam_lance_sort_holdings(holdings, fragment->n_holdings);
    if (fragment->n_holdings == file->n_columns)
        return 0;

    /* A type that we do not know may take any number of columns. */
    for (size_t id = 0; id < schema->root.n_ids; id++)
        if (schema->fields[id].refusal)
            return TAM_FAIL(error, ENOTSUP, "%s is not supported", schema->fields[id].refusal);
    return TAM_FAIL(error, EINVAL, "it has %" PRIu32 " columns, but its schema needs %zu",
                    file->n_columns, fragment->n_holdings);
}

/* Lance's reader of files gives JSON as it is stored. Only a dataset turns it into text. */
static void keep_jsonb(const TamLance__Schema *schema)
{
    static char binary[] = "large_binary";

    for (size_t i = 0; i < schema->n_fields; i++) {
        ProtobufCBinaryData *type = &schema->fields[i]->logical_type;

        if (type->len && !tam_bytes_compare(tam_lance_bytes(*type), tam_bytes_of("json")))
            *type = (ProtobufCBinaryData){strlen(binary), (uint8_t *)binary};
    }
}

/* A file lists the members of a blob without ids or a parent. They are known without that. */
static void drop_blob_members(TamLance__Schema *schema)
{
    size_t kept = 0;

    for (size_t i = 0; i < schema->n_fields; i++)
        if (schema->fields[i]->id != TAM_LANCE_NO_ID)
            schema->fields[kept++] = schema->fields[i];
    schema->n_fields = kept;
}

static int read_metadata(struct tam_lance_dataset *dataset, const struct tam_lance_file *file,
                         struct tam_arena *scratch, tamis_error *error)
{
    TamLance__FileDescriptor *metadata;

    TAM_TRY(tam_lance_file_describe(file, scratch, &metadata, error));
    if (metadata->rows > (uint64_t)TAM_LANCE_MOST_ROWS)
        return TAM_FAIL(error, EINVAL, "it claims %" PRIu64 " rows", metadata->rows);
    dataset->fragments->rows = (int64_t)metadata->rows;
    keep_jsonb(metadata->schema);
    drop_blob_members(metadata->schema);
    TAM_TRY(tam_lance_schema_read(&dataset->arena, metadata->schema, &dataset->schema, error));
    return find_columns(dataset, file, error);
}

static int add_fragment(struct tam_lance_dataset *dataset, const struct tam_file *stored,
                        const struct tam_data_file *lone, tamis_error *error)
{
    struct tam_arena *arena = &dataset->arena;
    struct tam_lance_data_file *file = tam_arena_alloc(arena, 1, sizeof *file);
    struct tam_lance_fragment *fragment = tam_arena_alloc(arena, 1, sizeof *fragment);
    struct tam_lance_memo *memo = tam_arena_alloc(arena, 1, sizeof *memo + 2 * sizeof *memo->pins);

    if (!file || !fragment || !memo)
        return tam_out_of_memory(error);
    file->name = lone->name;
    file->folder = tam_arena_copy(arena, lone->place, strlen(lone->place) - strlen(lone->name));
    if (!file->folder)
        return tam_out_of_memory(error);
    *fragment = (struct tam_lance_fragment){
        .dataset = dataset, .name = lone->path, .memo = memo, .files = file, .n_files = 1};
    dataset->lone = lone;
    dataset->fragments = fragment;
    dataset->n_fragments = 1;
    return tam_lance_pin(fragment, 0, lone->path, &stored->info, error);
}

int tam_lance_lone_open(struct tam_file *stored, const struct tam_data_file *lone,
                        const tamis_open_options *options, struct tam_lance_dataset **out,
                        tamis_error *error)
{
    struct tam_lance_file file = {.stored = stored};
    struct tam_lance_dataset *dataset = NULL;
    struct tam_arena scratch = {0};
    int status;

    if (!(status = tam_lance_dataset_new(options, &dataset, error)) &&
        !(status = add_fragment(dataset, stored, lone, error)) &&
        ((status = tam_lance_file_open(&file, stored, dataset->context.pool, error)) ||
         (status = read_metadata(dataset, &file, &scratch, error)))) {
        tam_error_prefix(error, "%s", lone->path);
        status = tam_file_status(status, error);
    }
    tam_arena_free(&scratch);
    tam_lance_file_close(&file);
    if (status)
        tam_lance_dataset_close(dataset);
    else
        *out = dataset;
    return status;
}
