#include "formats/folder/field_ids.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/metadata.h"
#include "arrow/name.h"
#include "base/utf8.h"

#define ID_KEY "PARQUET:field_id"

enum { NO_ID = -1 };

/* A field of the table, under its id or under a name that it has in files without ids. */
struct tam_field_key {
    int32_t id;
    const char *name;
    const struct tam_field *parent, *field;
};

static int32_t id_of(const struct tam_field *field)
{
    const struct tam_bytes text = tam_metadata_get(field, ID_KEY);
    int64_t id = 0;

    for (size_t i = 0; i < text.size; i++)
        if (!tam_is_digit((char)text.data[i]) || (id = 10 * id + text.data[i] - '0') > INT32_MAX)
            return NO_ID;
    return text.size ? (int32_t)id : NO_ID;
}

static int compare_ids(const void *a, const void *b)
{
    const struct tam_field_key *x = a, *y = b;

    return (x->id > y->id) - (x->id < y->id);
}

static int compare_names(const void *a, const void *b)
{
    const struct tam_field_key *x = a, *y = b;

    if (x->parent != y->parent)
        return x->parent->id < y->parent->id ? -1 : 1;
    return strcmp(x->name, y->name);
}

static const struct tam_field_key *find_id(const struct tam_field_ids *ids, int32_t id)
{
    return bsearch(&(struct tam_field_key){.id = id}, ids->by_id, ids->n_ids, sizeof *ids->by_id,
                   compare_ids);
}

const struct tam_field *tam_field_with_id(const struct tam_field_ids *ids, int32_t id)
{
    const struct tam_field_key *key = find_id(ids, id);

    return key ? key->field : NULL;
}

/* The items of a list, and the keys and values of a map, go by position. */
static bool has_named_fields(const struct tam_field *field, const struct tam_field *parent)
{
    return field->type == TAM_TYPE_STRUCT && !(parent && parent->type == TAM_TYPE_MAP);
}

static int add_fields(struct tam_field_ids *ids, const struct tam_field *field,
                      const struct tam_field *parent, tamis_error *error)
{
    for (size_t i = 0; i < field->n_children; i++) {
        const struct tam_field *child = &field->children[i];

        TAM_TRY(add_fields(ids, child, field, error));
        if (!has_named_fields(field, parent))
            continue;
        if (id_of(child) == NO_ID)
            return TAM_FAIL(error, EINVAL, "\"%s\" has no id in its metadata, under " ID_KEY,
                            child->name);
        if (tam_child_named(field, child->name) != child)
            return TAM_FAIL(error, EINVAL, "several fields are named \"%s\"", child->name);
        ids->by_id[ids->n_ids++] = (struct tam_field_key){id_of(child), NULL, field, child};
    }
    return 0;
}

static int add_names(struct tam_arena *arena, struct tam_field_ids *ids,
                     const tamis_field_name *names, size_t n_names, tamis_error *error)
{
    for (size_t i = 0; i < n_names; i++) {
        const struct tam_field_key *known = find_id(ids, names[i].id);
        struct tam_field_key *key = &ids->by_name[ids->n_names];

        if (!names[i].name)
            return TAM_FAIL(error, EINVAL, "a name of field %" PRId32 " is NULL", names[i].id);
        if (!known)
            continue;
        *key = *known;
        if (!(key->name = tam_arena_copy(arena, names[i].name, strlen(names[i].name))))
            return tam_out_of_memory(error);
        ids->n_names++;
    }
    qsort(ids->by_name, ids->n_names, sizeof *ids->by_name, compare_names);
    for (const struct tam_field_key *key = ids->by_name + 1; key < ids->by_name + ids->n_names;
         key++)
        if (!compare_names(key - 1, key) && key[-1].id != key->id)
            return TAM_FAIL(error, EINVAL, "the name \"%s\" is mapped to several fields",
                            key->name);
    return 0;
}

int tam_field_ids_index(struct tam_arena *arena, const struct tam_field *schema,
                        const tamis_field_name *names, size_t n_names, struct tam_field_ids *out,
                        tamis_error *error)
{
    *out = (struct tam_field_ids){
        .schema = schema,
        .by_id = tam_arena_alloc(arena, schema->n_ids, sizeof *out->by_id),
        .by_name = tam_arena_alloc(arena, n_names + 1, sizeof *out->by_name)};
    if (!out->by_id || !out->by_name)
        return tam_out_of_memory(error);
    TAM_TRY(add_fields(out, schema, NULL, error));
    qsort(out->by_id, out->n_ids, sizeof *out->by_id, compare_ids);
    for (size_t i = 1; i < out->n_ids; i++)
        if (out->by_id[i].id == out->by_id[i - 1].id)
            return TAM_FAIL(error, EINVAL, "several fields have the id %" PRId32, out->by_id[i].id);
    return add_names(arena, out, names, n_names, error);
}

struct matcher {
    const struct tam_field_ids *ids;
    struct tam_fills fills;
    struct tam_arena *arena;
    bool *is_found; /* by the id of a tam_field of the table */
    tamis_error *error;
};

/* Sets *out to the field of the table's struct that a stored field holds, or to NULL. */
static int find_match(const struct matcher *m, const struct tam_field *parent,
                      const struct tam_field *stored, const struct tam_field **out)
{
    const struct tam_field_ids *ids = m->ids;
    const struct tam_field_key named = {.name = stored->name, .parent = parent}, *key;
    const int32_t id = id_of(stored);

    if (id != NO_ID)
        key = find_id(ids, id);
    else if (ids->n_names)
        key = bsearch(&named, ids->by_name, ids->n_names, sizeof named, compare_names);
    else
        return TAM_FAIL(m->error, EINVAL,
                        "\"%s\" has no field id, and the table has no name mapping", stored->name);
    *out = key ? key->field : NULL;
    if (key && (key->parent != parent || m->is_found[key->field->id]))
        return TAM_FAIL(m->error, EINVAL, "it has field %" PRId32 " twice, or in another struct",
                        key->id);
    return 0;
}

static int hide(const struct matcher *m, const struct tam_field *parent, struct tam_field *stored)
{
    while (tam_child_named(parent, stored->name)) {
        const size_t length = strlen(stored->name);
        char *longer = tam_arena_copy(m->arena, stored->name, length + 1);

        if (!longer)
            return tam_out_of_memory(m->error);
        longer[length] = '\'';
        stored->name = longer;
    }
    return 0;
}

/* Whether a timestamp has a zone is for the table to say. INT96, for one, cannot. */
static int take_zone(const struct matcher *m, const struct tam_field *ours,
                     struct tam_field *stored)
{
    char *format = tam_arena_copy(m->arena, ours->format, strlen(ours->format));

    if (!format)
        return tam_out_of_memory(m->error);
    memcpy(format, stored->format, sizeof "tsu:" - 1);
    stored->format = format;
    return tam_field_parse_format(m->arena, stored, m->error);
}

static int match(const struct matcher *m, const struct tam_field *ours,
                 const struct tam_field *parent, struct tam_field *stored);

static int match_struct(const struct matcher *m, const struct tam_field *ours,
                        struct tam_field *stored)
{
    for (size_t i = 0; i < stored->n_children; i++) {
        struct tam_field *child = &stored->children[i];
        const struct tam_field *found;

        TAM_TRY(find_match(m, ours, child, &found));
        TAM_TRY(found ? match(m, found, ours, child) : hide(m, ours, child));
    }
    for (size_t i = 0; i < ours->n_children; i++) {
        const struct tam_field *child = &ours->children[i];

        if (!m->is_found[child->id] && !(child->flags & ARROW_FLAG_NULLABLE) &&
            !tam_fill_of(m->fills, child).data)
            return TAM_FAIL(m->error, EINVAL, "it lacks the required field \"%s\"", child->name);
    }
    return 0;
}

/* Types that do not go together are left for a read to report. */
static int match(const struct matcher *m, const struct tam_field *ours,
                 const struct tam_field *parent, struct tam_field *stored)
{
    m->is_found[ours->id] = true;
    if (!(stored->name = tam_arena_copy(m->arena, ours->name, strlen(ours->name))))
        return tam_out_of_memory(m->error);
    if (ours->type != stored->type)
        return 0;
    if (ours->type == TAM_TYPE_TIMESTAMP)
        return take_zone(m, ours, stored);
    if (has_named_fields(ours, parent))
        return match_struct(m, ours, stored);
    for (size_t i = 0; i < TAM_MIN(ours->n_children, stored->n_children); i++)
        TAM_TRY(match(m, &ours->children[i], ours, &stored->children[i]));
    return 0;
}

int tam_field_ids_apply(const struct tam_field_ids *ids, struct tam_fills fills,
                        struct tam_arena *arena, struct tam_field *stored, tamis_error *error)
{
    const struct matcher m = {
        ids, fills, arena, tam_arena_alloc(arena, ids->schema->n_ids, sizeof *m.is_found), error};

    if (!m.is_found)
        return tam_out_of_memory(error);
    TAM_TRY(match_struct(&m, ids->schema, stored));
    return tam_index_names(arena, stored, error);
}
