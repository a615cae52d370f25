/* tamis_store_list(): describes each zonemap in a store as a row of a table. */
#include "arrow/table.h"
#include "formats/store/store.h"

static const struct tam_table_column columns[] = {
    {"name", "u", false},     {"columns", "u", true},
    {"layout", "u", true},    {"rows_per_zone", "l", true},
    {"zones", "l", true},     {"bytes", "l", true},
    {"fragments", "l", true}, {"fragments_covered", "l", true},
    {"problem", "u", true}};

/* The fragments that all of its columns cover. */
static int count_covered(struct tam_arena *arena, const tamis_source *source,
                         const tamis_zonemap *zonemap, int64_t *count, tamis_error *error)
{
    struct tam_matcher matcher;

    TAM_TRY(tam_matcher_init(&matcher, arena, zonemap, error));
    *count = 0;
    for (int64_t i = 0; i < source->n_fragments; i++) {
        tamis_fragment_info info;
        bool is_covered = true;

        TAM_TRY(tam_source_describe(source, i, &info, error));
        tam_matcher_enter(&matcher, &info);
        for (size_t j = 0; is_covered && j < zonemap->n_indexes; j++)
            is_covered = tam_matcher_find(&matcher, j);
        *count += is_covered;
    }
    return 0;
}

static int add_figures(struct tam_arena *arena, struct tam_table *table, const tamis_source *source,
                       struct tam_stored_zonemap stored, tamis_error *error)
{
    struct tam_text names = {0};
    char *text;
    int64_t covered;

    TAM_TRY(count_covered(arena, source, stored.zonemap, &covered, error));
    tam_zonemap_print_columns(&names, stored.zonemap);
    TAM_TRY(tam_text_finish(&names, &text, error));
    tam_table_add(table, tam_bytes_of(text));
    tamis_free(text);
    tam_table_add(
        table, tam_bytes_of(stored.layout == TAMIS_STORE_SEGMENTS ? "segments" : "consolidated"));
    tam_table_add_int64(table, stored.zonemap->rows_per_zone);
    tam_table_add_int64(table, (int64_t)tam_index_count_zones(stored.zonemap->indexes));
    tam_table_add_int64(table, stored.bytes);
    tam_table_add_int64(table, source->n_fragments);
    tam_table_add_int64(table, covered);
    tam_table_add(table, (struct tam_bytes){0});
    return 0;
}

static int add_row(struct tam_arena *arena, struct tam_table *table, const tamis_source *source,
                   const char *name, tamis_error *error)
{
    struct tam_stored_zonemap stored;
    tamis_error problem;
    int status = tam_store_load((const struct tam_store *)source->store, name, &stored, &problem);

    if (status == ENOENT || status == ENOMEM)
        return status == ENOENT ? 0 : tam_out_of_memory(error);
    tam_table_add(table, tam_bytes_of(name));
    if (status) {
        for (size_t i = 2; i < TAM_COUNT(columns); i++)
            tam_table_add(table, (struct tam_bytes){0});
        tam_table_add(table, tam_bytes_of(problem.message));
        return 0;
    }
    status = add_figures(arena, table, source, stored, error);
    tamis_zonemap_free(stored.zonemap);
    return status;
}

static int add_rows(struct tam_arena *arena, struct tam_table *table, const tamis_source *source,
                    tamis_error *error)
{
    const struct tam_store *store;
    char **names;
    size_t n_names;

    TAM_TRY(tam_store_of(source, &store, error));
    TAM_TRY(tam_store_names(arena, store, &names, &n_names, error));
    for (size_t i = 0; i < n_names; i++)
        TAM_TRY(add_row(arena, table, source, names[i], error));
    return 0;
}

int tamis_store_list(const tamis_source *source, struct ArrowArrayStream *out, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_table *table;

    TAM_TRY(tam_table_new(columns, TAM_COUNT(columns), &table, error));

    const int status = add_rows(&arena, table, source, error);

    tam_arena_free(&arena);
    if (!status)
        return tam_table_finish(table, out, error);
    tam_table_free(table);
    return status;
}
