#include "formats/io/storage.h"

#include <stdlib.h>

int tam_storage_load(const struct tam_storage *storage, const char *path, struct tam_file **out,
                     tamis_error *error)
{
    struct tam_file *file;

    TAM_TRY(tam_storage_open(storage, path, &file, error));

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

int tam_storage_list(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                     char ***names, size_t *n_names, tamis_error *error)
{
    char **found;
    size_t count;

    TAM_TRY(storage->list(storage, arena, path, &found, &count, error));
    if (count)
        qsort(found, count, sizeof *found, tam_compare_names);
    *names = found;
    *n_names = count;
    return 0;
}
