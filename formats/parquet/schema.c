/* Builds the tree of fields from the list of elements, with the rules for older shapes of lists and
 * maps in the specification's LogicalTypes.md. */
#include "formats/parquet/schema.h"

#include <inttypes.h>
#include <stdio.h>

#include "arrow/metadata.h"
#include "base/utf8.h"
#include "formats/parquet/hint.h"
#include "formats/parquet/type.h"

struct builder {
    struct tam_arena *arena;
    const struct tam_parquet_element *next, *end;
    struct tam_parquet_schema *schema;
    size_t *first_leaf;
    size_t next_id;
    tamis_error *error;
};

static int malformed(const struct builder *b, const struct tam_field *field, const char *fault)
{
    return TAM_FAIL(b->error, EINVAL, "the schema is malformed: \"%s\" %s", field->name, fault);
}

static int begin_field(struct builder *b, struct tam_bytes name, bool is_nullable, int depth,
                       struct tam_field *out)
{
    out->flags = is_nullable ? ARROW_FLAG_NULLABLE : 0;
    out->id = b->next_id++;
    out->n_ids = 1;
    b->first_leaf[out->id] = b->schema->n_leaves;
    if (!(out->name = tam_arena_copy(b->arena, name.data, name.size)))
        return tam_out_of_memory(b->error);
    if (strlen(out->name) != name.size || !tam_is_utf8(name.data, name.size))
        return malformed(b, out, "has a name with a NUL, or one that is not UTF-8");
    if (depth > TAM_MAX_TYPE_DEPTH)
        return TAM_FAIL(b->error, EOVERFLOW, "types are nested more than %d deep",
                        TAM_MAX_TYPE_DEPTH);
    return 0;
}

static int make_children(const struct builder *b, struct tam_field *parent, int64_t count)
{
    if (count < !!parent->id || count > b->end - b->next)
        return malformed(b, parent, "has no fields, or more than follow it");
    parent->n_children = (size_t)count;
    if (!(parent->children = tam_arena_alloc(b->arena, parent->n_children, sizeof *parent)))
        return tam_out_of_memory(b->error);
    for (size_t i = 0; i < parent->n_children; i++)
        parent->children[i].position = i;
    return 0;
}

static int end_parent(const struct builder *b, struct tam_field *field, const char *format)
{
    field->n_ids = b->next_id - field->id;
    field->format = format;
    return tam_field_parse_format(b->arena, field, b->error);
}

static int build_field(struct builder *b, int depth, struct tam_field *out);
static int build_element(struct builder *b, bool is_nullable, int depth, struct tam_field *out);

static int build_struct(struct builder *b, int64_t n_children, int depth, struct tam_field *out)
{
    TAM_TRY(make_children(b, out, n_children));
    for (size_t i = 0; i < out->n_children; i++) {
        if (b->next == b->end)
            return malformed(b, out, "has more fields than follow it");
        TAM_TRY(build_field(b, depth + 1, &out->children[i]));
    }
    return end_parent(b, out, "+s");
}

/* Whether the repeated child of a list is its item, as in two levels, and not the item's parent. */
static bool is_item(const struct tam_parquet_element *repeated, const struct tam_field *list)
{
    const struct tam_bytes name = repeated->name;
    const size_t length = strlen(list->name);

    return repeated->n_children != 1 || repeated[1].repetition == PARQUET_REPEATED ||
           !tam_bytes_compare(name, tam_bytes_of("array")) ||
           (tam_bytes_start_with(name, list->name) &&
            !tam_bytes_compare((struct tam_bytes){name.data + length, name.size - length},
                               tam_bytes_of("_tuple")));
}

static int build_list(struct builder *b, const struct tam_parquet_element *group, int depth,
                      struct tam_field *out)
{
    const struct tam_parquet_element *repeated = b->next;
    const bool is_map = group->logical == LOGICAL_MAP;

    TAM_TRY(make_children(b, out, 1));
    if (group->n_children != 1 || repeated->repetition != PARQUET_REPEATED ||
        repeated->n_children >= b->end - repeated ||
        (is_map && (repeated->n_children < 1 || repeated->n_children > 2)))
        return malformed(b, out, "does not have the fields of a list or a map");
    if (is_map && repeated->n_children == 2) {
        b->next++;
        TAM_TRY(begin_field(b, group->name, false, depth + 1, out->children));
        TAM_TRY(build_struct(b, 2, depth + 1, out->children));
        return end_parent(b, out, "+m");
    }
    /* A map without values is a list of its keys. */
    if (!is_map && is_item(repeated, out)) {
        TAM_TRY(build_element(b, false, depth + 1, out->children));
    } else {
        b->next++;
        TAM_TRY(build_field(b, depth + 1, out->children));
    }
    return end_parent(b, out, "+l");
}

static int build_leaf(struct builder *b, const struct tam_parquet_element *element,
                      struct tam_field *out)
{
    struct tam_parquet_leaf *leaf = &b->schema->leaves[b->schema->n_leaves++];
    const int status = tam_parquet_type(b->arena, element, out, &leaf->has_order, b->error);

    leaf->physical = (enum tam_parquet_physical)element->physical;
    leaf->width = (size_t)element->length;
    if (status)
        tam_error_prefix(b->error, "column \"%s\"", out->name);
    return status;
}

/* Builds the next element, whose repetition the caller has dealt with. */
static int build_element(struct builder *b, bool is_nullable, int depth, struct tam_field *out)
{
    const struct tam_parquet_element *element = b->next++;
    char id[24];

    TAM_TRY(begin_field(b, element->name, is_nullable, depth, out));
    if (element->field_id >= 0) {
        (void)snprintf(id, sizeof id, "%" PRId64, element->field_id);
        TAM_TRY(tam_metadata_set(b->arena, out, "PARQUET:field_id", id, b->error));
    }
    if (element->physical >= 0)
        return build_leaf(b, element, out);
    if (element->logical == LOGICAL_LIST || element->logical == LOGICAL_MAP)
        return build_list(b, element, depth, out);
    return build_struct(b, element->n_children, depth, out);
}

/* A repeated field outside any list or map is a list, of which neither it nor an item is null. */
static int build_field(struct builder *b, int depth, struct tam_field *out)
{
    const struct tam_parquet_element *element = b->next;

    if (element->repetition != PARQUET_REPEATED)
        return build_element(b, element->repetition == PARQUET_OPTIONAL, depth, out);
    TAM_TRY(begin_field(b, element->name, false, depth, out));
    TAM_TRY(make_children(b, out, 1));
    TAM_TRY(build_element(b, false, depth + 1, out->children));
    return end_parent(b, out, "+l");
}

/* Gives a copy of a field children of its own. */
static int copy_children(const struct builder *b, struct tam_field *field)
{
    if (!field->n_children)
        return 0;
    field->children = tam_arena_copy(b->arena, field->children, field->n_children * sizeof *field);
    if (!field->children)
        return tam_out_of_memory(b->error);
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(copy_children(b, &field->children[i]));
    /* Some writers call a map's keys optional, which Arrow does not allow. */
    if (field->type == TAM_TYPE_MAP)
        field->children->children->flags &= ~ARROW_FLAG_NULLABLE;
    return 0;
}

/* Parquet counts definition levels from the root, and has an empty list one above a null one.
 * encoding/levels.h counts from the leaf, and has the null first. */
static int plan_levels(const struct builder *b, struct tam_parquet_leaf *leaf)
{
    const size_t depth = leaf->nesting.depth;
    struct tam_level_layer *layers = tam_arena_alloc(b->arena, depth, sizeof *layers);
    uint8_t *levels = tam_arena_alloc(b->arena, 2 * depth + 1, 1);

    if (!layers || !levels)
        return tam_out_of_memory(b->error);
    for (size_t step = depth; step--;) {
        const struct tam_field *field = leaf->nesting.path[step];

        layers[step] = (struct tam_level_layer){.inner = leaf->max_def,
                                                .has_nulls = field->flags & ARROW_FLAG_NULLABLE,
                                                .has_empties = field->layout == TAM_LAYOUT_LIST};
        leaf->max_def += layers[step].has_nulls + layers[step].has_empties;
        leaf->nesting.max_rep += layers[step].has_empties;
    }
    for (size_t level = 0; level <= leaf->max_def; level++)
        levels[level] = (uint8_t)(leaf->max_def - level);
    for (size_t step = 0, visible = leaf->max_def; step < depth; step++) {
        const size_t inner = layers[step].inner;

        layers[step].visible = (uint16_t)visible;
        if (layers[step].has_empties)
            visible = inner;
        if (layers[step].has_empties && layers[step].has_nulls) {
            levels[leaf->max_def - inner - 1]++;
            levels[leaf->max_def - inner - 2]--;
        }
    }
    leaf->layers = layers;
    leaf->def_levels = levels;
    return 0;
}

static void plan_conversion(struct tam_parquet_leaf *leaf)
{
    static const size_t widths[] = {
        [PARQUET_INT32] = 4, [PARQUET_INT64] = 8,  [PARQUET_INT96] = 12,
        [PARQUET_FLOAT] = 4, [PARQUET_DOUBLE] = 8, [PARQUET_BYTE_ARRAY] = 0};
    const struct tam_field *type = leaf->type;

    if (leaf->physical != PARQUET_FIXED_LEN_BYTE_ARRAY)
        leaf->width = widths[leaf->physical];
    if (leaf->physical == PARQUET_INT96) {
        leaf->conversion = PARQUET_JULIAN;
    } else if (leaf->physical >= PARQUET_BYTE_ARRAY && type->type == TAM_TYPE_DECIMAL) {
        leaf->conversion = PARQUET_BIG_ENDIAN;
        leaf->width = leaf->width ? leaf->width : type->width;
    } else if (type->layout == TAM_LAYOUT_FIXED && type->width != leaf->width) {
        leaf->conversion = PARQUET_RESIZED;
    }
}

/* `path` holds the `depth` fields above `field`. */
static int plan_leaves(const struct builder *b, const struct tam_field *field,
                       const struct tam_field **path, size_t depth)
{
    struct tam_parquet_leaf *leaf = &b->schema->leaves[b->first_leaf[field->id]];

    path[depth++] = field;
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(plan_leaves(b, &field->children[i], path, depth));
    if (field->n_children)
        return 0;
    leaf->type = tam_field_values(field);
    leaf->nesting = (struct tam_nesting){tam_arena_copy(b->arena, path, depth * sizeof(void *)),
                                         depth, .scale = 1};
    if (!leaf->nesting.path)
        return tam_out_of_memory(b->error);
    plan_conversion(leaf);
    return plan_levels(b, leaf);
}

static void read_orders(struct tam_thrift_list orders, const struct tam_parquet_schema *schema)
{
    if (orders.count != schema->n_leaves)
        return;
    for (size_t i = 0; i < schema->n_leaves; i++) {
        struct tam_parquet_leaf *leaf = &schema->leaves[i];
        const int order = tam_thrift_choice(tam_thrift_next(&orders));

        leaf->declares_order = order == ORDER_OF_TYPE ||
                               (order == ORDER_IEEE_754 && leaf->type->type == TAM_TYPE_FLOAT);
    }
}

static int build_root(struct builder *b, const struct tam_thrift_struct *file, bool uses_hint)
{
    struct tam_parquet_schema *schema = b->schema;
    const struct tam_parquet_element *root = b->next++;
    const struct tam_field *path[TAM_MAX_TYPE_DEPTH + 1];

    TAM_TRY(begin_field(b, tam_bytes_of(""), false, 0, &schema->stored));
    TAM_TRY(build_struct(b, root->n_children, 0, &schema->stored));
    if (b->next != b->end)
        return TAM_FAIL(b->error, EINVAL, "the schema has fields that belong to no group");
    schema->presented = schema->stored;
    TAM_TRY(copy_children(b, &schema->presented));
    if (uses_hint)
        TAM_TRY(
            tam_parquet_apply_metadata(b->arena, file->fields[FILE_KEY_VALUES], schema, b->error));
    for (size_t i = 0; i < schema->stored.n_children; i++)
        TAM_TRY(plan_leaves(b, &schema->stored.children[i], path, 0));
    read_orders(tam_thrift_items(file->fields[FILE_ORDERS]), schema);
    return 0;
}

int tam_parquet_schema_read(struct tam_arena *arena, const struct tam_thrift_struct *file,
                            bool uses_hint, struct tam_parquet_schema *out, tamis_error *error)
{
    struct tam_thrift_list list = tam_thrift_items(file->fields[FILE_SCHEMA]);
    const size_t count = list.count;

    /* An element has at least a name, which takes two bytes, and an end. */
    if (!count || count > list.items.rest.size / 3)
        return TAM_FAIL(error, EINVAL, "the footer has no schema");

    struct tam_parquet_element *elements = tam_arena_alloc(arena, count, sizeof *elements);
    struct builder b = {arena, elements, .schema = out, .error = error};
    struct tam_thrift_struct element;

    /* An element makes at most two fields: a list, and its item. */
    *out =
        (struct tam_parquet_schema){.leaves = tam_arena_alloc(arena, count, sizeof *out->leaves)};
    out->first_leaf = b.first_leaf = tam_arena_alloc(arena, 2 * count, sizeof *b.first_leaf);
    if (!elements || !out->leaves || !b.first_leaf)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        tam_thrift_next_struct(&list, &element);
        elements[i] = tam_parquet_element_of(&element);
    }
    b.end = elements + count;
    return build_root(&b, file, uses_hint);
}
