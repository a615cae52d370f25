#include "formats/lance/schema.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/metadata.h"
#include "arrow/name.h"
#include "base/bits.h"
#include "formats/lance/blob.h"
#include "formats/lance/logical.h"
#include "scan/reader.h"

#define EXTENSION_KEY "ARROW:extension:name"

enum { LENGTH_SIZE = 4 };

/* A listed field, linked into the tree. */
struct node {
    const TamLance__Field *stored;
    struct node *first_child, *next_sibling;
    size_t n_children;
};

struct builder {
    struct tam_arena *arena, scratch;
    struct tam_lance_field *fields;
    size_t n_fields;
    tamis_error *error;
};

static int compare_ids(const void *a, const void *b)
{
    const int32_t x = (*(struct node *const *)a)->stored->id;
    const int32_t y = (*(struct node *const *)b)->stored->id;

    return (x > y) - (x < y);
}

static struct node *find_node(struct node **by_id, size_t n, int32_t id)
{
    const struct node sought = {.stored = &(TamLance__Field){.id = id}}, *key = &sought;
    struct node **found = bsearch(&key, by_id, n, sizeof *by_id, compare_ids);

    return found ? *found : NULL;
}

static int link_nodes(struct builder *b, const TamLance__Schema *stored, struct node *root)
{
    const size_t n = stored->n_fields;
    struct node *nodes = tam_arena_alloc(&b->scratch, n, sizeof *nodes);
    struct node **by_id = tam_arena_alloc(&b->scratch, n, sizeof *by_id);

    if (!nodes || !by_id)
        return tam_out_of_memory(b->error);
    for (size_t i = 0; i < n; i++) {
        nodes[i].stored = stored->fields[i];
        by_id[i] = &nodes[i];
    }
    qsort(by_id, n, sizeof *by_id, compare_ids);
    for (size_t i = 0; i < n; i++)
        if (by_id[i]->stored->id < 0 || (i && !compare_ids(&by_id[i - 1], &by_id[i])))
            return TAM_FAIL(b->error, EINVAL, "the field id %" PRId32 " is negative or used twice",
                            by_id[i]->stored->id);

    for (size_t i = n; i--;) {
        const int32_t parent_id = nodes[i].stored->parent_id;
        struct node *parent = parent_id == TAM_LANCE_NO_ID ? root : find_node(by_id, n, parent_id);

        if (!parent || (parent != root && parent >= &nodes[i]))
            return TAM_FAIL(b->error, EINVAL,
                            "no field %" PRId32 " comes before its child %" PRId32, parent_id,
                            nodes[i].stored->id);
        nodes[i].next_sibling = parent->first_child;
        parent->first_child = &nodes[i];
        parent->n_children++;
    }
    return 0;
}

static uint8_t *put(uint8_t *at, ProtobufCBinaryData item)
{
    tam_store_int(at, 0, LENGTH_SIZE, (int64_t)item.len);
    if (item.len)
        memcpy(at + LENGTH_SIZE, item.data, item.len);
    return at + LENGTH_SIZE + item.len;
}

static int read_metadata(struct builder *b, TamLance__Pair *const *pairs, size_t n_pairs,
                         struct tam_field *field)
{
    size_t size = LENGTH_SIZE;
    uint8_t *at;

    if (!n_pairs)
        return 0;
    for (size_t i = 0; i < n_pairs; i++)
        size += 2 * (size_t)LENGTH_SIZE + pairs[i]->key.len + pairs[i]->value.len;
    if (size > INT32_MAX)
        return TAM_FAIL(b->error, EOVERFLOW, "a field has %zu bytes of metadata", size);
    if (!(at = tam_arena_alloc(b->arena, size, 1)))
        return tam_out_of_memory(b->error);
    field->metadata = (struct tam_bytes){at, size};
    tam_store_int(at, 0, LENGTH_SIZE, (int64_t)n_pairs);
    at += LENGTH_SIZE;
    for (size_t i = 0; i < n_pairs; i++)
        at = put(put(at, pairs[i]->key), pairs[i]->value);
    return 0;
}

/* Gives the next id to a field. */
static int enter(struct builder *b, struct tam_field *field, int32_t id)
{
    if (!(b->fields = tam_arena_grow(b->arena, b->fields, b->n_fields, sizeof *b->fields)))
        return tam_out_of_memory(b->error);
    field->id = b->n_fields++;
    b->fields[field->id] = (struct tam_lance_field){.id = id};
    return 0;
}

/* Gives ids to the fields below one, which Lance does not list. */
static int enter_unlisted(struct builder *b, struct tam_field *parent)
{
    for (size_t i = 0; i < parent->n_children; i++) {
        struct tam_field *child = &parent->children[i];

        TAM_TRY(enter(b, child, TAM_LANCE_NO_ID));
        TAM_TRY(enter_unlisted(b, child));
        child->n_ids = b->n_fields - child->id;
    }
    return 0;
}

static int too_deep(const struct builder *b)
{
    return TAM_FAIL(b->error, EOVERFLOW, "a field is nested more than %d types deep",
                    TAM_MAX_TYPE_DEPTH);
}

static int refuse_type(struct builder *b, const char *type, struct tam_field *field)
{
    tamis_error said;

    tam_error_set(&said, "the logical type '%.80s'", type);
    b->n_fields = field->id + 1;
    b->fields[field->id].refusal = tam_arena_copy(b->arena, said.message, strlen(said.message));
    if (!b->fields[field->id].refusal)
        return tam_out_of_memory(b->error);
    field->format = "Z";
    field->children = field->dictionary = NULL;
    field->n_children = 0;
    return tam_field_parse_format(b->arena, field, b->error);
}

static int read_type(struct builder *b, const struct node *node, int depth, struct tam_field *field)
{
    const char *type;

    TAM_TRY(tam_lance_string(&b->scratch, node->stored->logical_type, "a type", &type, b->error));

    if (!strcmp(type, "json")) {
        type = "string";
        b->fields[field->id].is_json = true;
        TAM_TRY(tam_metadata_set(b->arena, field, EXTENSION_KEY, "arrow.json", b->error));
    }

    const int status = tam_lance_type_parse(b->arena, type, depth, field, b->error);

    if (status == ENOTSUP)
        return refuse_type(b, type, field);
    TAM_TRY(status);
    return node->n_children ? 0 : enter_unlisted(b, field);
}

static int read_blob(struct builder *b, int depth, struct tam_field *field)
{
    if (depth == TAM_MAX_TYPE_DEPTH)
        return too_deep(b);
    b->n_fields = field->id + 1;
    TAM_TRY(tam_lance_describe_blob(b->arena, field, b->error));
    return enter_unlisted(b, field);
}

static int read_children(struct builder *b, const struct node *node, int depth,
                         struct tam_field *parent);

static int read_field(struct builder *b, const struct node *node, int depth,
                      struct tam_field *field)
{
    const TamLance__Field *stored = node->stored;
    const char *extension;

    if (depth > TAM_MAX_TYPE_DEPTH)
        return too_deep(b);
    field->flags = stored->nullable ? ARROW_FLAG_NULLABLE : 0;
    TAM_TRY(tam_lance_string(b->arena, stored->name, "a field's name", &field->name, b->error));
    TAM_TRY(read_metadata(b, stored->metadata, stored->n_metadata, field));
    TAM_TRY(tam_lance_string(&b->scratch, stored->extension_name, "the name of an extension",
                             &extension, b->error));
    if (*extension)
        TAM_TRY(tam_metadata_set(b->arena, field, EXTENSION_KEY, extension, b->error));

    TAM_TRY(enter(b, field, stored->id));
    TAM_TRY(read_children(b, node, depth, field));
    TAM_TRY(read_type(b, node, depth, field));
    if (tam_lance_is_blob(field))
        TAM_TRY(read_blob(b, depth, field));
    field->n_ids = b->n_fields - field->id;
    return 0;
}

static int read_children(struct builder *b, const struct node *node, int depth,
                         struct tam_field *parent)
{
    if (!node->n_children)
        return 0;
    if (!(parent->children = tam_arena_alloc(b->arena, node->n_children, sizeof *parent)))
        return tam_out_of_memory(b->error);
    for (const struct node *child = node->first_child; child; child = child->next_sibling) {
        struct tam_field *field = &parent->children[parent->n_children];

        field->position = parent->n_children++;
        TAM_TRY(read_field(b, child, depth + 1, field));
    }
    return 0;
}

static int read_root(struct builder *b, const TamLance__Schema *stored, struct tam_field *root)
{
    struct node node = {0};

    *root = (struct tam_field){.name = "", .format = "+s"};
    TAM_TRY(link_nodes(b, stored, &node));
    TAM_TRY(read_metadata(b, stored->metadata, stored->n_metadata, root));
    TAM_TRY(enter(b, root, TAM_LANCE_NO_ID));
    TAM_TRY(read_children(b, &node, 0, root));
    root->n_ids = b->n_fields;
    return tam_field_parse_format(b->arena, root, b->error);
}

int tam_lance_schema_read(struct tam_arena *arena, const TamLance__Schema *stored,
                          struct tam_lance_schema *out, tamis_error *error)
{
    struct builder builder = {.arena = arena, .error = error};
    int status = read_root(&builder, stored, &out->root);

    out->row_ids = tam_row_id_field("_rowid");
    out->row_ids.position = out->root.n_children;
    if (!status)
        status = enter(&builder, &out->row_ids, TAM_LANCE_ROW_IDS);
    out->fields = builder.fields;
    tam_arena_free(&builder.scratch);
    return status ? status : tam_index_names(arena, &out->root, error);
}
