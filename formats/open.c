#include "formats/open.h"

#include "formats/io/local.h"
#include "formats/ipc/source.h"
#include "formats/lance/source.h"
#include "formats/parquet/source.h"
#include "formats/sniff.h"
#include "formats/store/store.h"
#include "formats/uri.h"

#define DEFAULT_MAX_BUFFER_SIZE (INT64_C(2) << 30)

/* In the order in which they are tried. IPC comes last, as old streams have no magic bytes. */
static const struct tam_format *const formats[] = {
    &tam_lance_dataset_format,
    &tam_lance_file_format,
    &tam_parquet_format,
    &tam_ipc_format,
};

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
    struct tam_text versioned = {0};

    if (!options->version && !options->tag)
        return 0;
    for (size_t i = 0; i < TAM_COUNT(formats); i++)
        if (formats[i]->open_dataset) /* NOLINT(*NullDereference): no format is NULL. */
            tam_text_printf(&versioned, "%s%s", versioned.data ? " or " : "", formats[i]->name);
    tam_error_set(error, "%s: it has no versions, as it is not a %s dataset", name,
                  tam_text_string(&versioned));
    tam_text_free(&versioned);
    return EINVAL;
}

/* Sets *out to NULL if the folder is no dataset. */
static int find_dataset_format(const char *folder, const struct tam_format **out,
                               tamis_error *error)
{
    *out = NULL;
    for (size_t i = 0; i < TAM_COUNT(formats); i++) {
        bool matches = false;

        if (formats[i]->is_dataset)
            TAM_TRY(formats[i]->is_dataset(folder, &matches, error));
        if (matches) {
            *out = formats[i];
            break;
        }
    }
    return 0;
}

/* Sets *out only if it succeeds. */
static int find_file_format(struct tam_file *file, bool is_in_folder, const struct tam_format **out,
                            tamis_error *error)
{
    for (size_t i = 0; i < TAM_COUNT(formats); i++) {
        bool matches = false;

        if (formats[i]->is_file && (formats[i]->reads_folders || !is_in_folder))
            TAM_TRY(formats[i]->is_file(file, &matches, error));
        if (matches) {
            *out = formats[i];
            return 0;
        }
    }
    return tam_refuse_file(file, error);
}

/* Both open the first file. The caller closes it and frees the listing, also after a failure. */

static int list_file(const char *path, struct tam_pinned_files pinned, struct tam_listing *out,
                     struct tam_file **first, tamis_error *error)
{
    TAM_TRY(tam_storage_open(out->storage, path, first, error));
    TAM_TRY(tam_data_files_of_one(out->storage, &out->arena, path, *first, &out->data, error));
    return pinned.count ? tam_data_file_check_pin(out->data.files, pinned.files, error) : 0;
}

static int list_folder(const char *path, struct tam_pinned_files pinned, struct tam_listing *out,
                       struct tam_file **first, tamis_error *error)
{
    if (pinned.count)
        TAM_TRY(tam_data_files_recall(out->storage, &out->arena, path, pinned, &out->data, error));
    else
        TAM_TRY(tam_data_files_find(out->storage, &out->arena, path, &out->data, error));
    return tam_data_file_open(out->data.files, first, error);
}

/* The first file decides the format of a folder. */
static int open_files(const char *path, bool is_folder, const tamis_open_options *options,
                      struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    struct tam_listing listing = {.storage = tam_local_storage(options->memory_map)};
    const struct tam_format *format = NULL;
    struct tam_file *first = NULL;
    int status = (is_folder ? list_folder : list_file)(path, pinned, &listing, &first, error);

    if (!status && (status = find_file_format(first, is_folder, &format, error)))
        tam_error_prefix(error, "%s", listing.data.files->path);
    if (format)
        return format->open_files(listing, first, options, out, error);
    tam_file_close(first);
    tam_arena_free(&listing.arena);
    return status;
}

/* A pipe cannot be sniffed and then read, and only Arrow IPC can be read without seeking. */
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
    const struct tam_format *dataset = NULL;

    if (kind == TAM_FILE_FOLDER && !pinned.count)
        TAM_TRY(find_dataset_format(path, &dataset, error));
    if (dataset)
        return dataset->open_dataset(path, options, out, error);
    TAM_TRY(refuse_version(path, options, error));
    if (kind == TAM_FILE_SPECIAL)
        return open_special(path, options, out, error);
    return open_files(path, kind == TAM_FILE_FOLDER, options, pinned, out, error);
}

int tam_open_pinned(const char *path, enum tam_file_kind kind, const tamis_open_options *options,
                    struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    tamis_open_options ours;

    *out = NULL;
    TAM_TRY(copy_options(&ours, options, error));

    int status = open_by_content(path, kind, &ours, pinned, out, error);

    if (!status && kind != TAM_FILE_SPECIAL)
        status = tam_store_attach(*out, path, kind == TAM_FILE_FOLDER, ours.index_folder, error);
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
    const struct tam_format *format = tam_dataset_format(source);

    return format ? format->version(source->state).number : 0;
}

bool tamis_dataset_is_stale(tamis_source *source, const int64_t *fragment_ids,
                            size_t n_fragment_ids)
{
    const struct tam_format *format = tam_dataset_format(source);
    struct tam_arena arena = {0};
    struct tam_positions chosen;

    if (!format)
        return false;

    bool is_stale = tam_source_locate(source, &arena, fragment_ids, n_fragment_ids, &chosen, NULL);

    for (int64_t i = 0; !is_stale && i < chosen.count; i++)
        is_stale = format->is_stale(source->state, tam_position_at(chosen, i));
    tam_arena_free(&arena);
    return is_stale;
}
