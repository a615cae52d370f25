/* tamis_source_from_snapshot(): the files that a table's metadata lists, read as a folder's are. */
#include "formats/folder/source.h"
#include "formats/open.h"
#include "formats/parquet/source.h"

static int list_files(struct tam_listing *listing, const tamis_snapshot *snapshot,
                      tamis_error *error)
{
    if (!snapshot->schema || (snapshot->n_files && !snapshot->files) ||
        (snapshot->n_names && !snapshot->names))
        return TAM_FAIL(error, EINVAL, "the snapshot's schema, files or names are NULL");
    for (size_t i = 0; i < snapshot->n_files; i++) {
        if (!snapshot->files[i].path)
            return TAM_FAIL(error, EINVAL, "the path of file %zu is NULL", i);
        TAM_TRY(tam_listing_add_unseen(listing, snapshot->files[i].path, error));
    }
    return 0;
}

static int new_listing(const tamis_open_options *theirs, struct tam_listing **out,
                       tamis_error *error)
{
    tamis_open_options options;

    TAM_TRY(tam_open_options_copy(&options, theirs, error));
    if (options.index_folder || options.version || options.tag || options.more_paths)
        return TAM_FAIL(error, EINVAL,
                        "a snapshot takes no folder of zonemaps, version, tag or further paths");
    TAM_TRY(tam_listing_new(tam_storage_of(&options), &options, out, error));
    (*out)->ignores_arrow_types = true;
    return 0;
}

int tamis_source_from_snapshot(const tamis_snapshot *snapshot, const tamis_open_options *options,
                               tamis_source **out, tamis_error *error)
{
    struct tam_listing *listing = NULL;
    tamis_snapshot ours = {0};

    *out = NULL;

    int status = tam_options_copy(&ours, sizeof ours, snapshot, error);

    if (!status)
        status = new_listing(options, &listing, error);
    if (ours.close && status)
        ours.close(ours.state);
    else if (ours.close && !tam_arena_adopt(&listing->arena, ours.state, ours.close))
        status = tam_out_of_memory(error);
    if (!status)
        status = list_files(listing, &ours, error);
    if (!status)
        status = tam_folder_of_snapshot(&tam_parquet_format, listing, &ours, out, error);
    tam_listing_release(listing);
    return status;
}
