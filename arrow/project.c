#include "arrow/project.h"

#include "arrow/metadata.h"

#include <string.h>

#include "base/bits.h"
#include "base/utf8.h"

struct projector {
    struct tam_arena *arena;
    bool widen_structs;
    size_t *places; /* by field id, among the children of the copy; NULL inside a dictionary */
    tamis_error *error;
};

static int add_path(const struct projector *p, struct tam_field *copy,
                    const struct tam_field *field, struct tam_path path);

static struct tam_path rest_of(struct tam_path path)
{
    return (struct tam_path){path.names + 1, path.length - 1};
}

/* Makes a blank copy into one whose children are still to be chosen, or else still blank. */
static int open_copy(const struct projector *p, struct tam_field *copy,
                     const struct tam_field *field, bool choose_children)
{
    if (copy->name)
        return 0;
    *copy = *field;
    if (choose_children) {
        copy->children = NULL;
        copy->n_children = 0;
        return 0;
    }

    struct tam_field *below = tam_arena_alloc(p->arena, field->n_children + 1, sizeof *field);

    *(field->dictionary ? &copy->dictionary : &copy->children) = below;
    return below ? 0 : tam_out_of_memory(p->error);
}

/* Where a copy has the child, or else its number of children. */
static size_t place_of(const struct projector *p, const struct tam_field *copy,
                       const struct tam_field *child)
{
    size_t i = 0;

    if (!p->places) {
        while (i < copy->n_children && copy->children[i].position != child->position)
            i++;
        return i;
    }
    i = p->places[child->id];
    if (i >= copy->n_children || copy->children[i].position != child->position)
        i = p->places[child->id] = copy->n_children;
    return i;
}

static int add_to_struct(const struct projector *p, struct tam_field *copy,
                         const struct tam_field *field, struct tam_path path)
{
    const struct tam_field *child;

    TAM_TRY(tam_find_child(field, path.names[0], &child, p->error));

    const size_t i = place_of(p, copy, child);

    if (i >= copy->n_children) {
        if (!(copy->children = tam_arena_grow(p->arena, copy->children, i, sizeof *copy)))
            return tam_out_of_memory(p->error);
        copy->n_children++;
    }
    TAM_TRY(add_path(p, &copy->children[i], child, rest_of(path)));
    if (p->widen_structs)
        copy->children[i] = *child;
    return 0;
}

static bool names(struct tam_name name, const struct tam_field *field, const char *role)
{
    return !strcmp(name.text, field->name) ||
           (name.exact ? !strcmp(name.text, role)
                       : tam_equal_ignoring_case(name.text, strlen(name.text), role));
}

/* `m.key` and `m.value` choose a side, and any other name is a field of the value. A map cannot do
 * without either side, and keys cut down might no longer differ: so only values are pruned. */
static int add_to_entries(const struct projector *p, struct tam_field *copy,
                          const struct tam_field *entries, struct tam_path path)
{
    const struct tam_field *key = &entries->children[0], *value = &entries->children[1];

    TAM_TRY(open_copy(p, copy, entries, false));
    copy->children[0] = *key;
    if (names(path.names[0], key, "key"))
        return add_path(p, &(struct tam_field){0}, key, rest_of(path));
    return add_path(p, &copy->children[1], value,
                    names(path.names[0], value, "value") ? rest_of(path) : path);
}

static int add_path(const struct projector *p, struct tam_field *copy,
                    const struct tam_field *field, struct tam_path path)
{
    struct tam_field discarded = {0};

    if (!path.length) {
        *copy = *field;
        return 0;
    }
    /* A field that is there whole stays so, but the path must still make sense. */
    if (copy->name && copy->children == field->children && copy->dictionary == field->dictionary)
        copy = &discarded;
    TAM_TRY(open_copy(p, copy, field, field->type == TAM_TYPE_STRUCT));

    if (field->dictionary)
        return add_path(&(struct projector){p->arena, p->widen_structs, NULL, p->error},
                        copy->dictionary, field->dictionary, path);
    switch (field->type) {
    case TAM_TYPE_STRUCT:
        return add_to_struct(p, copy, field, path);
    case TAM_TYPE_LIST:
        return add_path(p, copy->children, field->children, path);
    case TAM_TYPE_MAP:
        return add_to_entries(p, copy->children, field->children, path);
    case TAM_TYPE_RUN_END:
        copy->children[0] = field->children[0];
        return add_path(p, &copy->children[1], &field->children[1], path);
    default:
        return TAM_FAIL(p->error, EINVAL, "'%s' has no field '%s': it is %s, not a struct",
                        field->name, path.names[0].text, tam_type_name(field).text);
    }
}

/* Completes a copy once all paths are in. Sets *pruned if it differs from the field. */
static int finish(const struct projector *p, struct tam_field *copy, const struct tam_field *field,
                  bool *pruned)
{
    bool differs = copy->n_children != field->n_children;

    for (size_t i = 0; copy->children != field->children && i < copy->n_children; i++) {
        struct tam_field *child = &copy->children[i];

        /* The values of a map of which only the keys were asked for. */
        if (!child->name)
            *child = field->children[i];
        differs |= child->position != i;
        TAM_TRY(finish(p, child, &field->children[child->position], &differs));
    }
    if (field->dictionary && copy->dictionary != field->dictionary)
        TAM_TRY(finish(p, copy->dictionary, field->dictionary, &differs));
    *pruned |= differs;
    /* An extension type is defined on its whole storage, so a pruned one is just storage. */
    return differs && copy->id ? tam_metadata_drop_extension(p->arena, copy, p->error) : 0;
}

int tam_project(struct tam_arena *arena, const struct tam_field *schema, const char *const *columns,
                size_t n_columns, bool widen_structs, struct tam_field *out, tamis_error *error)
{
    struct projector p = {arena, widen_structs, NULL, error};

    *out = *schema;
    if (!columns)
        return n_columns ? TAM_FAIL(error, EINVAL, "n_columns is set, but columns is NULL") : 0;
    if (!(p.places = tam_arena_alloc(arena, schema->n_ids, sizeof *p.places)))
        return tam_out_of_memory(error);
    out->children = NULL;
    out->n_children = 0;
    for (size_t i = 0; i < n_columns; i++) {
        struct tam_path path;

        TAM_TRY(tam_path_parse(arena, schema, columns[i], &path, error));
        TAM_TRY(add_to_struct(&p, out, schema, path));
    }
    return finish(&p, out, schema, &(bool){false});
}

int tam_project_wanted(struct tam_arena *arena, const struct tam_field *field,
                       const uint8_t *wanted, struct tam_field *out, tamis_error *error)
{
    size_t n = 0;

    *out = *field;
    if (field->type != TAM_TYPE_STRUCT)
        return 0;
    for (size_t i = 0; i < field->n_children; i++)
        n += wanted[field->children[i].id];
    if (!(out->children = tam_arena_alloc(arena, n, sizeof *out)))
        return tam_out_of_memory(error);
    out->n_children = 0;
    for (size_t i = 0; i < field->n_children; i++)
        if (wanted[field->children[i].id])
            TAM_TRY(tam_project_wanted(arena, &field->children[i], wanted,
                                       &out->children[out->n_children++], error));
    return 0;
}

void tam_field_mark(const struct tam_field *field, uint8_t *wanted)
{
    wanted[field->id] = 1;
    for (size_t i = 0; i < field->n_children; i++)
        tam_field_mark(&field->children[i], wanted);
}
