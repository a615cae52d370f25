#include "formats/io/storage.h"

#include <stdlib.h>

#include "formats/io/local.h"
#include "formats/io/path.h"

/* A tamis_storage starts with its back end. */
const struct tam_storage *tam_storage_of(const tamis_open_options *options)
{
    return options->storage ? (const struct tam_storage *)options->storage
                            : tam_local_storage(options->memory_map);
}

int tam_storage_load(const struct tam_storage *storage, const char *path, struct tam_file **out,
                     tamis_error *error)
{
    struct tam_file *file;

    if (!tam_storage_is_remote(storage))
        storage = tam_local_storage(false);
    TAM_TRY(tam_storage_open(storage, path, NULL, &file, error));

    const int status = tam_file_load(&file, error);

    if (status) {
        tam_file_close(file);
        tam_error_prefix(error, "%s", path);
    } else {
        *out = file;
    }
    return status;
}

int tam_compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_entries(struct tam_folder_entries entries)
{
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, tam_compare_names);
}

int tam_storage_list(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                     char ***names, size_t *n_names, tamis_error *error)
{
    struct tam_folder_entries entries;

    TAM_TRY(storage->list(storage, arena, path, false, &entries, error));
    sort_entries(entries);
    if (!(*names = tam_arena_alloc(arena, entries.count, sizeof **names)))
        return tam_out_of_memory(error);
    for (*n_names = 0; *n_names < entries.count; ++*n_names)
        (*names)[*n_names] = entries.items[*n_names].name;
    return 0;
}

/* Makes one entry of the first and all that lie in the same folder, and takes that off their names.
 */
static struct tam_folder_entry take_folder(struct tam_arena *arena, struct tam_folder_entry *first,
                                           const struct tam_folder_entry *end)
{
    static const struct tam_file_info folder = {.kind = TAM_FILE_FOLDER};
    const char *name = first->name;
    const size_t length = strcspn(name, "/");
    size_t count = 0;

    for (; first + count < end && !strncmp(first[count].name, name, length + 1); count++)
        first[count].name += length + 1;
    return (struct tam_folder_entry){tam_arena_copy(arena, name, length), &folder, {first, count}};
}

/* Object stores may list a folder both by its files and by a marker of its own name. */
static bool is_marker(const struct tam_folder_entry *entry)
{
    return !entry->below.count && entry->info && !entry->info->size;
}

int tam_entries_group(struct tam_arena *arena, struct tam_folder_entries *entries,
                      tamis_error *error)
{
    struct tam_folder_entry *items = tam_arena_alloc(arena, entries->count, sizeof *items);
    size_t n_grouped = 0, n_kept = 0;

    if (!items)
        return tam_out_of_memory(error);
    sort_entries(*entries);
    for (size_t i = 0; i < entries->count; n_grouped++) {
        struct tam_folder_entry *entry = &entries->items[i];

        items[n_grouped] = strchr(entry->name, '/')
                               ? take_folder(arena, entry, entries->items + entries->count)
                               : *entry;
        if (!items[n_grouped].name)
            return tam_out_of_memory(error);
        i += TAM_MAX(items[n_grouped].below.count, 1);
    }
    sort_entries((struct tam_folder_entries){items, n_grouped});
    for (size_t i = 0; i < n_grouped; i++) {
        const bool repeats = n_kept && !strcmp(items[n_kept - 1].name, items[i].name);

        if (repeats && is_marker(&items[n_kept - 1]))
            items[n_kept - 1] = items[i];
        else if (!repeats || !is_marker(&items[i]))
            items[n_kept++] = items[i];
    }
    *entries = (struct tam_folder_entries){items, n_kept};
    return 0;
}

char *tam_storage_anchor(const struct tam_storage *storage, struct tam_arena *arena,
                         const char *path)
{
    return storage && tam_storage_is_remote(storage) ? tam_arena_copy(arena, path, strlen(path))
                                                     : tam_path_anchor(arena, path);
}

char *tam_storage_resolve(const struct tam_storage *storage, struct tam_arena *arena,
                          const char *path)
{
    return tam_storage_is_remote(storage) ? tam_path_join(arena, path, "")
                                          : tam_path_resolve(arena, path);
}
