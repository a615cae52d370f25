#include "zonemap/zonemap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/project.h"
#include "base/utf8.h"

static void destroy(struct tam_ref *ref)
{
    tamis_zonemap *zonemap = (tamis_zonemap *)ref;

    for (size_t i = 0; i < zonemap->n_indexes; i++)
        tam_index_free(&zonemap->indexes[i]);
    tam_arena_free(&zonemap->arena);
    free(zonemap);
}

void tamis_zonemap_free(tamis_zonemap *zonemap)
{
    if (zonemap)
        tam_release(&zonemap->ref);
}

int tam_zonemap_create(int64_t rows_per_zone, tamis_zonemap **out, tamis_error *error)
{
    if (!(*out = calloc(1, sizeof **out)))
        return tam_out_of_memory(error);
    tam_ref_init(&(*out)->ref, destroy);
    (*out)->rows_per_zone = rows_per_zone;
    return 0;
}

int tam_zonemap_hand_over(int status, tamis_zonemap *zonemap, tamis_zonemap **out)
{
    if (status)
        tamis_zonemap_free(zonemap);
    *out = status ? NULL : zonemap;
    return status;
}

static int append_index(tamis_zonemap *zonemap, struct tam_column column, tamis_error *error)
{
    struct tam_index *indexes =
        tam_arena_grow(&zonemap->arena, zonemap->indexes, zonemap->n_indexes, sizeof *indexes);
    const struct tam_field *field = tam_column_field(&column);

    if (!indexes)
        return tam_out_of_memory(error);
    zonemap->indexes = indexes;
    if (!tam_type_has_order(tam_field_values(field)->type))
        return TAM_FAIL(error, EINVAL, "'%s' cannot have a zonemap: its type, %s, has no order",
                        field->name, tam_type_name(field).text);

    const struct tam_column top_level = {column.steps, 1};
    const size_t position = zonemap->n_indexes;

    TAM_TRY(tam_column_table_add(&zonemap->arena, &zonemap->top_level_columns, top_level, position,
                                 error));
    TAM_TRY(tam_column_table_add(&zonemap->arena, &zonemap->columns, column, position, error));
    indexes[zonemap->n_indexes++] = (struct tam_index){
        .column = column,
        .first_of_column = tam_column_table_find(&zonemap->top_level_columns, &top_level)->number};
    return 0;
}

const struct tam_index *tam_zonemap_find(const tamis_zonemap *zonemap,
                                         const struct tam_column *column)
{
    const struct tam_column_entry *entry = tam_column_table_find(&zonemap->columns, column);

    return entry ? &zonemap->indexes[entry->number] : NULL;
}

int tam_zonemap_add_index(tamis_zonemap *zonemap, const char *const *names, size_t depth,
                          const char *format, struct tam_index **out, tamis_error *error)
{
    struct tam_arena *arena = &zonemap->arena;
    struct tam_field *fields = tam_arena_alloc(arena, depth, sizeof *fields);
    const struct tam_column column = {tam_arena_alloc(arena, depth, sizeof(void *)), depth};

    if (!fields || !column.steps ||
        !(fields[depth - 1].format = tam_arena_copy(arena, format, strlen(format))))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < depth; i++) {
        column.steps[i] = &fields[i];
        if (!(fields[i].name = tam_arena_copy(arena, names[i], strlen(names[i]))))
            return tam_out_of_memory(error);
    }
    TAM_TRY(tam_field_parse_format(arena, &fields[depth - 1], error));
    TAM_TRY(append_index(zonemap, column, error));
    *out = &zonemap->indexes[zonemap->n_indexes - 1];
    return 0;
}

/* Whether a column has the names of a path, in any case where the path allows that. */
static bool is_alike(const struct tam_column *column, struct tam_path path)
{
    bool alike = column->depth == path.length;

    for (size_t i = 0; alike && i < path.length; i++) {
        const char *name = column->steps[i]->name;

        alike = path.names[i].exact
                    ? !strcmp(name, path.names[i].text)
                    : tam_equal_ignoring_case(name, strlen(name), path.names[i].text);
    }
    return alike;
}

/* Returns the index whose column a path names, or NULL unless there is exactly one. */
static const struct tam_index *index_alike(const tamis_zonemap *zonemap, struct tam_path path)
{
    const struct tam_index *found = NULL;

    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        if (!is_alike(&zonemap->indexes[i].column, path))
            continue;
        if (found)
            return NULL;
        found = &zonemap->indexes[i];
    }
    return found;
}

static int index_at_path(struct tam_arena *arena, const tamis_zonemap *zonemap, const char *text,
                         const struct tam_index **out, tamis_error *error)
{
    struct tam_path path;

    TAM_TRY(tam_path_parse(arena, &(struct tam_field){.name = ""}, text, &path, error));

    struct tam_field *fields = tam_arena_alloc(arena, path.length, sizeof *fields);
    const struct tam_column column = {tam_arena_alloc(arena, path.length, sizeof(void *)),
                                      path.length};

    if (!fields || !column.steps)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < path.length; i++) {
        fields[i].name = path.names[i].text;
        column.steps[i] = &fields[i];
    }

    const struct tam_column_entry *exact = tam_column_table_find(&zonemap->columns, &column);

    *out = exact ? &zonemap->indexes[exact->number] : index_alike(zonemap, path);
    return 0;
}

void tam_zonemap_print_columns(struct tam_text *text, const tamis_zonemap *zonemap)
{
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        tam_text_puts(text, i ? ", " : "");
        tam_column_print(text, &zonemap->indexes[i].column);
    }
}

int tam_zonemap_index(const tamis_zonemap *zonemap, const char *name, const struct tam_index **out,
                      tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_text covered = {0};
    const struct tam_field *whole_name = &(struct tam_field){.name = name};
    const struct tam_column_entry *exact =
        name ? tam_column_table_find(&zonemap->columns, &(struct tam_column){&whole_name, 1})
             : NULL;
    int status = 0;

    *out = NULL;
    if (exact)
        *out = &zonemap->indexes[exact->number];
    else if (name)
        status = index_at_path(&arena, zonemap, name, out, error);
    else if (zonemap->n_indexes == 1)
        *out = zonemap->indexes;
    tam_arena_free(&arena);
    if (*out || status == ENOMEM)
        return status;
    tam_zonemap_print_columns(&covered, zonemap);
    if (name)
        tam_error_set(error, "the zonemap has no column '%s', only %s", name,
                      tam_text_string(&covered));
    else
        tam_error_set(error, "name one of the zonemap's columns: %s", tam_text_string(&covered));
    tam_text_free(&covered);
    return EINVAL;
}

static int index_column(tamis_zonemap *zonemap, const char *name, tamis_error *error)
{
    struct tam_path path;
    struct tam_column column;

    if (!name)
        return TAM_FAIL(error, EINVAL, "the name of a column is NULL");
    TAM_TRY(tam_path_parse(&zonemap->arena, zonemap->schema, name, &path, error));
    TAM_TRY(tam_column_find(&zonemap->arena, zonemap->schema, path, &column, error));
    if (tam_zonemap_find(zonemap, &column))
        return 0;
    tam_column_mark(&column, zonemap->wanted);

    size_t *last = &zonemap->last_of_column[column.steps[0]->position];

    zonemap->next_of_index[zonemap->n_indexes] = *last;
    *last = zonemap->n_indexes + 1;
    return append_index(zonemap, column, error);
}

static int index_columns(tamis_zonemap *zonemap, const struct ArrowSchema *schema,
                         const char *const *columns, size_t n_columns, tamis_isa isa,
                         tamis_error *error)
{
    struct tam_arena *arena = &zonemap->arena;

    if (!columns || !n_columns)
        return TAM_FAIL(error, EINVAL, "a zonemap needs at least one column");
    TAM_TRY(tam_kernels_init(&zonemap->kernels, isa, error));
    TAM_TRY(tam_schema_import(arena, schema, &zonemap->schema, error));
    TAM_TRY(tam_index_names(arena, zonemap->schema, error));
    zonemap->wanted = tam_arena_alloc(arena, zonemap->schema->n_ids, 1);
    zonemap->last_of_column = tam_arena_alloc(arena, zonemap->schema->n_children, sizeof(size_t));
    zonemap->next_of_index = tam_arena_alloc(arena, n_columns, sizeof(size_t));
    if (!zonemap->wanted || !zonemap->last_of_column || !zonemap->next_of_index)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n_columns; i++)
        TAM_TRY(index_column(zonemap, columns[i], error));
    return tam_project_wanted(arena, zonemap->schema, zonemap->wanted, &zonemap->inputs, error);
}

int tamis_zonemap_new(const struct ArrowSchema *schema, const char *const *columns,
                      size_t n_columns, const tamis_zonemap_options *given, tamis_zonemap **out,
                      tamis_error *error)
{
    tamis_zonemap_options options;
    tamis_zonemap *zonemap;

    *out = NULL;
    TAM_TRY(tam_options_copy(&options, sizeof options, given, error));
    if (options.rows_per_zone < 0)
        return TAM_FAIL(error, EINVAL, "a zone cannot have %" PRId64 " rows",
                        options.rows_per_zone);
    TAM_TRY(tam_zonemap_create(options.rows_per_zone ? options.rows_per_zone
                                                     : TAMIS_DEFAULT_ROWS_PER_ZONE,
                               &zonemap, error));
    return tam_zonemap_hand_over(
        index_columns(zonemap, schema, columns, n_columns, options.isa, error), zonemap, out);
}

static int add_batch(tamis_zonemap *zonemap, int64_t id, const struct ArrowArray *batch,
                     tamis_error *error)
{
    TAM_TRY(tam_batch_check(zonemap->schema, batch, error));
    TAM_TRY(tam_columns_check(&zonemap->inputs, batch, error));
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        struct tam_index *index = &zonemap->indexes[i];
        struct tam_fragment_zones *fragment;

        TAM_TRY(tam_index_cover(index, id, &fragment, error));
        if (fragment->lost)
            return TAM_FAIL(error, EINVAL, "an earlier batch of fragment %" PRId64 " failed", id);

        const struct tam_column_rows rows = {batch->children[index->column.steps[0]->position],
                                             (size_t)batch->offset, (size_t)batch->length,
                                             fragment->rows};

        TAM_TRY(tam_measure(&zonemap->kernels, &index->column, rows, zonemap->rows_per_zone,
                            &fragment->zones, error));
        fragment->rows += batch->length;
        tam_fragment_zones_identify(fragment, (struct tam_identity){0}, NULL);
    }
    return 0;
}

/* Later batches would be taken for the rows that were missed, so the fragment is marked. */
static void lose_fragment(struct tam_index *index, int64_t id)
{
    struct tam_fragment_zones *fragment;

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
    if (!zonemap->schema)
        return TAM_FAIL(error, EINVAL, "a zonemap that was loaded or merged takes no batches");

    const int status = add_batch(zonemap, fragment_id, batch, error);

    for (size_t i = 0; status && i < zonemap->n_indexes; i++)
        lose_fragment(&zonemap->indexes[i], fragment_id);
    return status;
}
