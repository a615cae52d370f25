/* tamis_dataset_is_stale(): checks whether the files of a dataset have changed since it was
 * opened. */
#include "formats/io/path.h"
#include "formats/lance/source.h"
#include "scan/source.h"

/* Only a file that a run has seen can differ from what the source remembers. */
static bool has_changed(struct tam_arena *arena, const struct tam_lance_fragment *fragment,
                        size_t file)
{
    struct tam_file_info info;

    if (!fragment->memo->pins[file])
        return false;

    const char *path =
        file == fragment->n_files
            ? fragment->deletions
            : tam_path_join(arena, fragment->files[file].folder, fragment->files[file].name);

    return !path || tam_storage_stat(fragment->dataset->context.storage, path, &info, NULL) ||
           tam_lance_pin(fragment, file, path, &info, NULL);
}

bool tamis_dataset_is_stale(tamis_source *source, const int64_t *fragment_ids,
                            size_t n_fragment_ids)
{
    const struct tam_lance_dataset *dataset = tam_lance_dataset_of(source);
    struct tam_arena arena = {0};
    struct tam_positions chosen;

    if (!dataset)
        return false;

    bool is_stale = tam_source_locate(&(struct tam_locator){.source = source, .arena = &arena},
                                      fragment_ids, n_fragment_ids, &chosen, NULL);

    for (int64_t i = 0; !is_stale && i < chosen.count; i++) {
        const struct tam_lance_fragment *fragment = &dataset->fragments[tam_position_at(chosen, i)];

        for (size_t file = 0; !is_stale && file <= fragment->n_files; file++)
            is_stale = has_changed(&arena, fragment, file);
    }
    tam_arena_free(&arena);
    return is_stale;
}
