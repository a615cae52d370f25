#include "zonemap/zonemap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "column/project.h"

/* The place of the first fragment whose id is not below `id`. */
static size_t place_of(const struct tam_index *index, int64_t id)
{
    size_t low = 0, high = index->n_fragments;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (index->fragments[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct tam_covered *tam_index_find(const struct tam_index *index, int64_t id)
{
    const size_t at = place_of(index, id);

    return at < index->n_fragments && index->fragments[at].id == id ? &index->fragments[at] : NULL;
}

static int reserve_fragment(struct tam_index *index, tamis_error *error)
{
    if (index->closed)
        return tam_out_of_memory(error);
    if (index->n_fragments < index->capacity)
        return 0;

    const size_t capacity = 2 * index->capacity + 1;
    struct tam_covered *fragments = realloc(index->fragments, capacity * sizeof *fragments);

    if (!fragments)
        return tam_out_of_memory(error);
    index->fragments = fragments;
    index->capacity = capacity;
    return 0;
}

int tam_index_cover(struct tam_index *index, int64_t id, struct tam_covered **out,
                    tamis_error *error)
{
    const size_t at = place_of(index, id);

    if (at == index->n_fragments || index->fragments[at].id != id) {
        TAM_TRY(reserve_fragment(index, error));
        memmove(index->fragments + at + 1, index->fragments + at,
                (index->n_fragments++ - at) * sizeof *index->fragments);
        index->fragments[at] =
            (struct tam_covered){.id = id, .zones.type = tam_column_values(&index->column)};
    }
    *out = &index->fragments[at];
    return 0;
}

static void destroy(struct tam_ref *ref)
{
    tamis_zonemap *zonemap = (tamis_zonemap *)ref;

    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_index *index = &zonemap->indexes[i];

        for (size_t j = 0; j < index->n_fragments; j++)
            tam_zone_list_free(&index->fragments[j].zones);
        free(index->fragments);
    }
    tam_arena_free(&zonemap->arena);
    free(zonemap);
}

void tamis_zonemap_free(tamis_zonemap *zonemap)
{
    if (zonemap)
        tam_release(&zonemap->ref);
}

static int find_column(struct tam_arena *arena, const struct tam_field *schema, const char *name,
                       struct tam_column *out, tamis_error *error)
{
    struct tam_path path;

    if (!name)
        return TAM_FAIL(error, EINVAL, "the name of a column is NULL");
    TAM_TRY(tam_path_parse(arena, schema, name, &path, error));
    return tam_column_find(arena, schema, path, out, error);
}

static const struct tam_index *index_of(const tamis_zonemap *zonemap,
                                        const struct tam_column *column)
{
    for (size_t i = 0; i < zonemap->n_indexes; i++)
        if (tam_column_field(&zonemap->indexes[i].column) == tam_column_field(column))
            return &zonemap->indexes[i];
    return NULL;
}

int tam_zonemap_index(const tamis_zonemap *zonemap, const char *name, const struct tam_index **out,
                      tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_column column;
    int status = find_column(&arena, zonemap->schema, name, &column, error);

    if (!status && !(*out = index_of(zonemap, &column)))
        status = TAM_FAIL(error, EINVAL, "the zonemap does not cover the column '%s'", name);
    tam_arena_free(&arena);
    return status;
}

static int add_index(tamis_zonemap *zonemap, const char *name, tamis_error *error)
{
    struct tam_column column;

    TAM_TRY(find_column(&zonemap->arena, zonemap->schema, name, &column, error));
    if (!tam_type_has_order(tam_column_values(&column)->type))
        return TAM_FAIL(error, EINVAL, "'%s' cannot have a zonemap: its type, %s, has no order",
                        name, tam_type_name(tam_column_field(&column)).text);
    if (!index_of(zonemap, &column))
        zonemap->indexes[zonemap->n_indexes++].column = column;
    tam_column_mark(&column, zonemap->wanted);
    return 0;
}

static int init_zonemap(tamis_zonemap *zonemap, const struct ArrowSchema *schema,
                        const char *const *columns, size_t n_columns,
                        const tamis_zonemap_options *given, tamis_error *error)
{
    struct tam_arena *arena = &zonemap->arena;
    tamis_zonemap_options options;

    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    if (options.rows_per_zone < 0)
        return TAM_FAIL(error, EINVAL, "a zone cannot have %" PRId64 " rows",
                        options.rows_per_zone);
    if (!columns || !n_columns)
        return TAM_FAIL(error, EINVAL, "a zonemap needs at least one column");
    zonemap->rows_per_zone =
        options.rows_per_zone ? options.rows_per_zone : TAMIS_DEFAULT_ROWS_PER_ZONE;
    TAM_TRY(tam_kernels_init(&zonemap->kernels, options.isa, error));
    TAM_TRY(tam_schema_import(arena, schema, &zonemap->schema, error));

    zonemap->indexes = tam_arena_alloc(arena, n_columns, sizeof *zonemap->indexes);
    zonemap->wanted = tam_arena_alloc(arena, zonemap->schema->n_ids, 1);
    if (!zonemap->indexes || !zonemap->wanted)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n_columns; i++)
        TAM_TRY(add_index(zonemap, columns[i], error));
    return tam_project_wanted(arena, zonemap->schema, zonemap->wanted, &zonemap->inputs, error);
}

int tamis_zonemap_new(const struct ArrowSchema *schema, const char *const *columns,
                      size_t n_columns, const tamis_zonemap_options *options, tamis_zonemap **out,
                      tamis_error *error)
{
    tamis_zonemap *zonemap = calloc(1, sizeof *zonemap);

    *out = NULL;
    if (!zonemap)
        return tam_out_of_memory(error);
    tam_ref_init(&zonemap->ref, destroy);

    const int status = init_zonemap(zonemap, schema, columns, n_columns, options, error);

    if (status)
        tamis_zonemap_free(zonemap);
    else
        *out = zonemap;
    return status;
}

static int add_batch(tamis_zonemap *zonemap, int64_t id, const struct ArrowArray *batch,
                     tamis_error *error)
{
    TAM_TRY(tam_batch_check(zonemap->schema, batch, error));
    TAM_TRY(tam_columns_check(&zonemap->inputs, batch, error));
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_index *index = &zonemap->indexes[i];
        struct tam_covered *fragment;

        TAM_TRY(tam_index_cover(index, id, &fragment, error));
        if (fragment->lost)
            return TAM_FAIL(error, EINVAL, "an earlier batch of fragment %" PRId64 " failed", id);

        const struct tam_stretch rows = {batch->children[index->column.steps[0]->position],
                                         (size_t)batch->offset, (size_t)batch->length,
                                         fragment->rows};

        TAM_TRY(tam_measure(&zonemap->kernels, &index->column, rows, zonemap->rows_per_zone,
                            &fragment->zones, error));
        fragment->rows += batch->length;
        memset(fragment->identity, 0, sizeof fragment->identity);
    }
    return 0;
}

/* Later batches would be taken for the rows that were missed, so the fragment is marked. */
static void lose_fragment(struct tam_index *index, int64_t id)
{
    struct tam_covered *fragment;

    if (tam_index_cover(index, id, &fragment, NULL)) {
        index->closed = true;
        return;
    }
    tam_zone_list_free(&fragment->zones);
    fragment->lost = true;
}

int tamis_zonemap_add(tamis_zonemap *zonemap, int64_t fragment_id, const struct ArrowArray *batch,
                      tamis_error *error)
{
    const int status = add_batch(zonemap, fragment_id, batch, error);

    for (size_t i = 0; status && i < zonemap->n_indexes; i++)
        lose_fragment(&zonemap->indexes[i], fragment_id);
    return status;
}
