#include "formats/open.h"

#include "formats/io/local.h"
#include "formats/ipc/source.h"
#include "formats/lance/index/find.h"
#include "formats/lance/source.h"
#include "formats/store/store.h"
#include "formats/uri.h"

#define DEFAULT_MAX_BUFFER_SIZE (INT64_C(2) << 30)

static int copy_options(tamis_open_options *ours, const tamis_open_options *theirs,
                        tamis_error *error)
{
    TAM_TRY(tam_options_copy(ours, sizeof *ours, theirs, error));
    if (ours->max_buffer_size < 0)
        return TAM_FAIL(error, EINVAL, "max_buffer_size is negative");
    if (ours->version && ours->tag)
        return TAM_FAIL(error, EINVAL, "give a version or a tag, not both");
    if (!ours->max_buffer_size)
        ours->max_buffer_size = DEFAULT_MAX_BUFFER_SIZE;
    return 0;
}

static int refuse_version(const char *name, const tamis_open_options *options, tamis_error *error)
{
    if (options->version || options->tag)
        return TAM_FAIL(error, EINVAL, "%s: it has no versions, as it is not a Lance dataset",
                        name);
    return 0;
}

static int check_pin(const char *path, const struct tam_file *opened,
                     const struct tam_pinned_file *pin, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_data_file file;
    int status = tam_data_file_init(&arena, path, opened, &file, error);

    if (!status)
        status = tam_data_file_check_pin(&file, pin, error);
    tam_arena_free(&arena);
    return status;
}

static int open_file(const char *path, const tamis_open_options *options,
                     struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    struct tam_file *file;
    bool is_lance;

    TAM_TRY(tam_storage_open(tam_local_storage(options->memory_map), path, &file, error));

    int status = pinned.count ? check_pin(path, file, pinned.files, error) : 0;

    if (!status && (status = tam_lance_is_file(file, &is_lance, error)))
        tam_error_prefix(error, "%s", path);
    if (!status)
        return (is_lance ? tam_lance_open_file : tam_ipc_open_file)(file, path, options, out,
                                                                    error);
    tam_file_close(file);
    return status;
}

static int open_special(const char *path, const tamis_open_options *options, tamis_source **out,
                        tamis_error *error)
{
    struct tam_input input;

    TAM_TRY(tam_input_open_special(path, &input, error));
    return tam_ipc_open_input(input, path, options, out, error);
}

static int open_by_content(const char *path, enum tam_file_kind kind,
                           const tamis_open_options *options, struct tam_pinned_files pinned,
                           tamis_source **out, tamis_error *error)
{
    bool is_dataset = false;

    if (kind == TAM_FILE_FOLDER && !pinned.count)
        TAM_TRY(tam_lance_is_dataset(path, &is_dataset, error));
    if (is_dataset)
        return tam_lance_open(path, options, out, error);
    TAM_TRY(refuse_version(path, options, error));
    if (kind == TAM_FILE_FOLDER)
        return tam_ipc_open_folder(path, pinned, options, out, error);
    if (kind == TAM_FILE_SPECIAL)
        return open_special(path, options, out, error);
    return open_file(path, options, pinned, out, error);
}

static int find_lance_zonemaps(const tamis_source *source, struct tam_zonemap_list *list,
                               tamis_error *error)
{
    TAM_TRY(tam_store_find_zonemaps(source, list, error));
    return tam_lance_find_indexes(source, list, error);
}

static int open_path(const char *path, enum tam_file_kind kind, const tamis_open_options *options,
                     struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    TAM_TRY(open_by_content(path, kind, options, pinned, out, error));
    if (kind == TAM_FILE_SPECIAL)
        return 0;
    TAM_TRY(tam_store_attach(*out, path, kind == TAM_FILE_FOLDER, options->index_folder, error));
    if (!tam_lance_dataset_of(*out))
        return 0;
    (*out)->find_zonemaps = find_lance_zonemaps;
    return tam_lance_indexes_attach(*out, error);
}

int tam_open_pinned(const char *path, enum tam_file_kind kind, const tamis_open_options *options,
                    struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    tamis_open_options ours;

    *out = NULL;
    TAM_TRY(copy_options(&ours, options, error));

    const int status = open_path(path, kind, &ours, pinned, out, error);

    if (status) {
        tamis_source_free(*out);
        *out = NULL;
    }
    return status;
}

int tamis_source_open(const char *path, const tamis_open_options *options, tamis_source **out,
                      tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_file_info info;
    int status;

    if (!path || !out)
        return TAM_FAIL(error, EINVAL, "the path or the place for the source is NULL");
    *out = NULL;
    if (!(status = tam_local_path(&arena, path, &path, error)) &&
        !(status = tam_local_stat(path, &info, error)))
        status =
            tam_open_pinned(path, info.kind, options, (struct tam_pinned_files){0}, out, error);
    tam_arena_free(&arena);
    return status;
}

int tamis_source_open_fd(int fd, const char *name, const tamis_open_options *options,
                         tamis_source **out, tamis_error *error)
{
    tamis_open_options ours;
    struct tam_input input;

    if (!out)
        return TAM_FAIL(error, EINVAL, "the place for the source is NULL");
    *out = NULL;
    TAM_TRY(copy_options(&ours, options, error));
    name = name ? name : "the input";
    TAM_TRY(refuse_version(name, &ours, error));
    TAM_TRY(tam_input_open_fd(fd, name, ours.memory_map, &input, error));
    return tam_ipc_open_input(input, name, &ours, out, error);
}

uint64_t tamis_source_version(const tamis_source *source)
{
    const struct tam_lance_dataset *dataset = tam_lance_dataset_of(source);

    return dataset ? dataset->checkout.version : 0;
}
