/* tamis_schema_widen(): restores the pruned children of structs, for engines that find children by
 * position. */
#include <tamis/schema.h>

#include "arrow/name.h"

static int widen(struct tam_arena *arena, const struct tam_field *table,
                 struct tam_field *requested, tamis_error *error);

static int widen_struct(struct tam_arena *arena, const struct tam_field *table,
                        struct tam_field *requested, tamis_error *error)
{
    for (size_t i = 0; i < requested->n_children; i++)
        if (!tam_child_named(table, requested->children[i].name))
            return 0;

    struct tam_field *children = tam_arena_alloc(arena, table->n_children, sizeof *children);

    if (!children)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < table->n_children; i++) {
        const struct tam_field *own = &table->children[i];
        /* Of children with one name, a request means the first. */
        const struct tam_field *asked =
            tam_child_named(table, own->name) == own ? tam_child_named(requested, own->name) : NULL;

        children[i] = asked ? *asked : *own;
        if (asked)
            TAM_TRY(widen(arena, own, &children[i], error));
    }
    requested->children = children;
    requested->n_children = table->n_children;
    requested->names = table->names;
    return 0;
}

/* Changes `requested` in place. Scalars, and kinds that differ, stay as requested. */
static int widen(struct tam_arena *arena, const struct tam_field *table,
                 struct tam_field *requested, tamis_error *error)
{
    table = tam_field_values(table);
    requested = (struct tam_field *)tam_field_values(requested);
    if (table->type != requested->type)
        return 0;

    switch (table->type) {
    case TAM_TYPE_STRUCT:
        return widen_struct(arena, table, requested, error);
    case TAM_TYPE_LIST:
        return widen(arena, table->children, requested->children, error);
    case TAM_TYPE_MAP:
        TAM_TRY(
            widen(arena, &table->children->children[0], &requested->children->children[0], error));
        return widen(arena, &table->children->children[1], &requested->children->children[1],
                     error);
    default:
        return 0;
    }
}

static int widen_schema(struct tam_arena *arena, const struct ArrowSchema *table,
                        const struct ArrowSchema *requested, struct ArrowSchema *out,
                        tamis_error *error)
{
    struct tam_field *whole, *result;

    TAM_TRY(tam_schema_import(arena, table, &whole, error));
    TAM_TRY(tam_schema_import(arena, requested, &result, error));
    TAM_TRY(tam_index_names(arena, whole, error));
    TAM_TRY(tam_index_names(arena, result, error));
    for (size_t i = 0; i < result->n_children; i++) {
        const struct tam_field *own = tam_child_named(whole, result->children[i].name);

        if (own)
            TAM_TRY(widen(arena, own, &result->children[i], error));
    }
    return tam_field_export(result, out, error);
}

int tamis_schema_widen(const struct ArrowSchema *table, const struct ArrowSchema *requested,
                       struct ArrowSchema *out, tamis_error *error)
{
    struct tam_arena arena = {0};
    const int status = widen_schema(&arena, table, requested, out, error);

    tam_arena_free(&arena);
    return status;
}
