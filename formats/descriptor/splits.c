#include "formats/descriptor/splits.h"

#include <inttypes.h>

#include "base/ids.h"
#include "scan/source.h"

int tam_descriptor_find_split(const tamis_descriptor *descriptor, int64_t index,
                              const tamis_split **out, tamis_error *error)
{
    const size_t n = descriptor->query.n_splits;

    *out = bsearch(&index, descriptor->splits_by_index, n, sizeof **out, tam_compare_ids);
    if (!*out)
        return TAM_FAIL(error, EINVAL, "the descriptor has no split %" PRId64 " among its %zu",
                        index, n);
    return 0;
}

/* NULL if no file has the id. */
static const struct tam_pinned_file *find_file(struct tam_pinned_files all, int64_t id)
{
    return bsearch(&id, all.files, all.count, sizeof *all.files, tam_compare_ids);
}

int tam_descriptor_files_of(struct tam_arena *arena, const tamis_descriptor *descriptor,
                            const tamis_split *splits, size_t n_splits,
                            struct tam_pinned_files *out, tamis_error *error)
{
    const struct tam_pinned_files all = descriptor->pinned;
    size_t most = descriptor->schema_files.count, n = 0, kept = 0;

    for (size_t i = 0; i < n_splits; i++)
        most += splits[i].n_fragment_ids;

    struct tam_pinned_file *files = tam_arena_alloc(arena, most, sizeof *files);

    if (!files)
        return tam_out_of_memory(error);
    for (; n < descriptor->schema_files.count; n++)
        files[n] = descriptor->schema_files.files[n];
    for (size_t i = 0; i < n_splits; i++) {
        for (size_t j = 0; j < splits[i].n_fragment_ids; j++) {
            const struct tam_pinned_file *file =
                find_file(all, tam_fragment_of_part(splits[i].fragment_ids[j]));

            if (!file)
                return TAM_FAIL(error, EINVAL, "\"files\" has no fragment %" PRId64,
                                splits[i].fragment_ids[j]);
            files[n++] = *file;
        }
    }
    qsort(files, n, sizeof *files, tam_compare_ids);
    for (size_t i = 0; i < n; i++)
        if (!i || files[i].id != files[kept - 1].id)
            files[kept++] = files[i];
    *out = (struct tam_pinned_files){files, kept};
    return 0;
}

int tam_descriptor_add_split(json_t *splits, const tamis_split *split, tamis_error *error)
{
    json_t *object = json_object(), *ids;

    TAM_TRY(tam_json_append(splits, object, error));
    TAM_TRY(tam_json_set(object, "splitIndex", json_integer(split->index), error));
    TAM_TRY(tam_json_set(object, "fragmentIds", ids = json_array(), error));
    for (size_t i = 0; i < split->n_fragment_ids; i++)
        TAM_TRY(tam_json_append(ids, json_integer(split->fragment_ids[i]), error));
    return 0;
}

static int copy_files(const tamis_descriptor *whole, const tamis_split *split,
                      tamis_descriptor *part, tamis_error *error)
{
    const json_t *all = json_object_get(whole->json, "files");
    json_t *files = json_array();
    struct tam_pinned_files needed;

    TAM_TRY(tam_json_set(part->json, "files", files, error));
    TAM_TRY(tam_descriptor_files_of(&part->arena, whole, split, 1, &needed, error));
    for (size_t i = 0; i < needed.count; i++) {
        const struct tam_pinned_file *file = find_file(whole->pinned, needed.files[i].id);
        json_t *object = json_array_get(all, (size_t)(file - whole->pinned.files));

        TAM_TRY(tam_json_append(files, json_incref(object), error));
    }
    return 0;
}

/* The two share the values of their JSON, whose references Jansson counts atomically. */
int tam_descriptor_copy_without_splits(const tamis_descriptor *from, tamis_descriptor *to,
                                       json_t **splits, tamis_error *error)
{
    const char *key;
    json_t *value;

    to->json = json_object();
    json_object_foreach(from->json, key, value)
    {
        TAM_TRY(tam_json_set(to->json, key, json_incref(value), error));
    }
    return tam_json_set(to->json, "splits", *splits = json_array(), error);
}

static int extract(const tamis_descriptor *whole, int64_t index, tamis_descriptor *part,
                   tamis_error *error)
{
    const tamis_split *split;
    json_t *splits;

    TAM_TRY(tam_descriptor_find_split(whole, index, &split, error));
    TAM_TRY(tam_descriptor_copy_without_splits(whole, part, &splits, error));
    TAM_TRY(tam_descriptor_add_split(splits, split, error));
    if (whole->pinned.count)
        TAM_TRY(copy_files(whole, split, part, error));
    return tam_descriptor_read(part, error);
}

int tamis_descriptor_extract_split(const tamis_descriptor *descriptor, int64_t split,
                                   tamis_descriptor **out, tamis_error *error)
{
    TAM_TRY(tam_descriptor_new(out, error));
    return tam_descriptor_settle(extract(descriptor, split, *out, error), out);
}
