#include "formats/open.h"

#include "formats/folder/search.h"
#include "formats/folder/source.h"
#include "formats/ipc/source.h"
#include "formats/lance/source.h"
#include "formats/parquet/source.h"
#include "formats/sniff.h"
#include "formats/store/store.h"

#define DEFAULT_MAX_BUFFER_SIZE (INT64_C(2) << 30)

/* In the order in which they are tried. IPC comes last, as old streams have no magic bytes. */
static const struct tam_format *const formats[] = {
    &tam_lance_dataset_format,
    &tam_lance_file_format,
    &tam_parquet_format,
    &tam_ipc_format,
};

int tam_open_options_copy(tamis_open_options *ours, const tamis_open_options *theirs,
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
static int find_dataset_format(const struct tam_storage *storage, const char *folder,
                               const struct tam_format **out, tamis_error *error)
{
    *out = NULL;
    for (size_t i = 0; i < TAM_COUNT(formats); i++) {
        bool matches = false;

        if (formats[i]->is_dataset)
            TAM_TRY(formats[i]->is_dataset(storage, folder, &matches, error));
        if (matches) {
            *out = formats[i];
            break;
        }
    }
    return 0;
}

/* Sets *out only if it succeeds. */
static int find_file_format(struct tam_file *file, const struct tam_format **out,
                            tamis_error *error)
{
    for (size_t i = 0; i < TAM_COUNT(formats); i++) {
        bool matches = false;

        if (formats[i]->is_file)
            TAM_TRY(formats[i]->is_file(file, &matches, error));
        if (matches) {
            *out = formats[i];
            return 0;
        }
    }
    return tam_refuse_file(file, error);
}

/* Also opens the first file, which the caller closes, even after a failure. */
static int list_files(const struct tam_place *place, struct tam_pinned_files pinned,
                      struct tam_listing *listing, struct tam_file **first, tamis_error *error)
{
    if (place->info.kind == TAM_FILE_FOLDER) {
        TAM_TRY(pinned.count ? tam_listing_recall(listing, place->path, pinned, error)
                             : tam_search_files(listing, place, error));
        return tam_data_file_open(listing->files, first, error);
    }
    TAM_TRY(tam_storage_open(listing->storage, place->path, &place->info, first, error));
    TAM_TRY(tam_listing_of_one(listing, place->path, *first, error));
    return pinned.count ? tam_data_file_check_pin(listing->files, pinned.files, error) : 0;
}

/* The first file decides the format of a folder. */
static int open_files(const struct tam_place *place, const tamis_open_options *options,
                      struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    const struct tam_format *format = NULL;
    struct tam_file *first = NULL;
    struct tam_listing *listing;

    TAM_TRY(tam_listing_new(tam_storage_of(options), options, &listing, error));

    int status = list_files(place, pinned, listing, &first, error);

    if (!status && (status = find_file_format(first, &format, error)))
        tam_error_prefix(error, "%s", listing->files->path);
    if (format && place->info.kind == TAM_FILE_FOLDER)
        status = tam_folder_open(format, listing, first, !pinned.count, out, error);
    else if (format)
        status = format->open_file(listing, listing->files, first, out, error);
    tam_file_close(first);
    tam_listing_release(listing);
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

static int open_by_content(const struct tam_place *place, const tamis_open_options *options,
                           struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    const struct tam_format *dataset = NULL;

    if (place->info.kind == TAM_FILE_FOLDER && !place->choices && !pinned.count)
        TAM_TRY(find_dataset_format(tam_storage_of(options), place->path, &dataset, error));
    if (dataset)
        return dataset->open_dataset(place->path, options, out, error);
    TAM_TRY(refuse_version(place->path, options, error));
    if (place->info.kind == TAM_FILE_SPECIAL)
        return open_special(place->path, options, out, error);
    return open_files(place, options, pinned, out, error);
}

int tam_open_pinned(const struct tam_place *place, const tamis_open_options *options,
                    struct tam_pinned_files pinned, tamis_source **out, tamis_error *error)
{
    tamis_open_options ours;

    *out = NULL;
    TAM_TRY(tam_open_options_copy(&ours, options, error));

    int status = open_by_content(place, &ours, pinned, out, error);

    if (!status && place->info.kind != TAM_FILE_SPECIAL)
        status =
            tam_store_attach(*out, place->path, place->info.kind == TAM_FILE_FOLDER, &ours, error);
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
    tamis_open_options ours;
    struct tam_place place;

    if (!path || !out)
        return TAM_FAIL(error, EINVAL, "the path or the place for the source is NULL");
    *out = NULL;
    TAM_TRY(tam_open_options_copy(&ours, options, error));

    int status = tam_place_find(&arena, path, &ours, &place, error);

    if (!status)
        status = tam_open_pinned(&place, options, (struct tam_pinned_files){0}, out, error);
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
    TAM_TRY(tam_open_options_copy(&ours, options, error));
    name = name ? name : "the input";
    TAM_TRY(refuse_version(name, &ours, error));
    TAM_TRY(tam_input_open_fd(fd, name, ours.memory_map, &input, error));
    return tam_ipc_open_input(input, name, &ours, out, error);
}

uint64_t tamis_source_version(const tamis_source *source)
{
    const struct tam_format *format = tam_dataset_format(source);

    return format ? format->version(source->state).number : tam_snapshot_version(source);
}

static bool is_stale(const tamis_source *source, int64_t position)
{
    const struct tam_format *format = tam_dataset_format(source);
    tamis_fragment_info info;

    if (format)
        return format->is_stale(source->state, position);
    if (tam_source_describe(source, position, &info, NULL))
        return true;

    const struct tam_data_file *file = info.context;

    return file->storage && tam_data_file_check(file, NULL);
}

bool tamis_source_is_stale(tamis_source *source, const int64_t *fragment_ids, size_t n_fragment_ids)
{
    struct tam_arena arena = {0};
    struct tam_positions chosen;

    if (!source->reader.format || source->reader.one_pass)
        return false;
    if (tam_folder_failed_to_unify(source))
        fragment_ids = NULL;

    /* The first of several files gives the schema. */
    bool has_changed =
        tam_source_locate(source, &arena, fragment_ids, n_fragment_ids, &chosen, NULL) ||
        (!tam_dataset_format(source) && is_stale(source, 0));

    for (int64_t i = 0; !has_changed && i < chosen.count; i++)
        has_changed = is_stale(source, tam_position_at(chosen, i));
    tam_arena_free(&arena);
    return has_changed;
}
