#include "formats/listing.h"

#include <stdlib.h>
#include <time.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/io/path.h"
#include "scan/reader.h"

static void destroy(struct tam_ref *ref)
{
    struct tam_listing *listing = (struct tam_listing *)ref;

    for (size_t i = 0; i < listing->count; i++)
        if (listing->files[i].first_seen)
            free(*listing->files[i].first_seen);
    tam_storage_release(listing->storage);
    tam_pool_close(listing->pool);
    tam_arena_free(&listing->arena);
    free(listing);
}

int tam_listing_new(const struct tam_storage *storage, const tamis_open_options *options,
                    struct tam_listing **out, tamis_error *error)
{
    struct tam_listing *listing = malloc(sizeof *listing);

    if (!listing)
        return tam_out_of_memory(error);
    *listing = (struct tam_listing){.storage = tam_storage_retain(storage),
                                    .options = {.max_buffer_size = options->max_buffer_size,
                                                .memory_map = options->memory_map,
                                                .storage = options->storage,
                                                .spark_times = options->spark_times}};
    tam_ref_init(&listing->ref, destroy);

    const int status = tam_pool_new(NULL, &listing->pool, error);

    if (status)
        tam_listing_release(listing);
    else
        *out = listing;
    return status;
}

int tam_listing_add(struct tam_listing *listing, const char *folder, const char *anchored,
                    const char *name, struct tam_file_info info, tamis_error *error)
{
    struct tam_arena *arena = &listing->arena;
    struct tam_data_file *files =
        tam_arena_grow(arena, listing->files, listing->count, sizeof *files);
    const char *path = tam_path_join(arena, folder, name),
               *place = tam_path_join(arena, anchored, name);

    if (!files || !path || !place)
        return tam_out_of_memory(error);
    files[listing->count] = (struct tam_data_file){.storage = listing->storage,
                                                   .path = path,
                                                   .place = place,
                                                   .name = path + strlen(path) - strlen(name),
                                                   .info = info,
                                                   .id = (int64_t)listing->count};
    listing->files = files;
    listing->count++;
    return 0;
}

int tam_listing_add_unseen(struct tam_listing *listing, const char *path, tamis_error *error)
{
    TAM_TRY(tam_listing_add(listing, "", "", path, (struct tam_file_info){0}, error));

    struct tam_data_file *file = &listing->files[listing->count - 1];

    file->place = tam_storage_anchor(listing->storage, &listing->arena, path);
    file->first_seen = tam_arena_alloc(&listing->arena, 1, sizeof *file->first_seen);
    return file->place && file->first_seen ? 0 : tam_out_of_memory(error);
}

int tam_listing_recall(struct tam_listing *listing, const char *folder,
                       struct tam_pinned_files pinned, tamis_error *error)
{
    const char *anchored = tam_storage_anchor(listing->storage, &listing->arena, folder);

    if (!anchored)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < pinned.count; i++)
        TAM_TRY(tam_listing_add(listing, folder, anchored, pinned.files[i].name,
                                (struct tam_file_info){0}, error));
    for (size_t i = 0, n_expected = 0; i < pinned.count; i++) {
        struct tam_data_file *file = &listing->files[i];
        const struct tam_pinned_file *pin = &pinned.files[i];

        for (; n_expected < TAM_MIN(i + TAM_FRAGMENTS_AHEAD, pinned.count); n_expected++)
            tam_storage_expect_stat(listing->storage, listing->files[n_expected].path);
        file->id = pin->id;
        TAM_TRY(tam_storage_stat(listing->storage, file->path, &file->info, error));
        TAM_TRY(tam_data_file_check_pin(file, pin, error));
    }
    return 0;
}

int tam_listing_of_one(struct tam_listing *listing, const char *path, const struct tam_file *opened,
                       tamis_error *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *folder = tam_arena_copy(&listing->arena, path, (size_t)(name - path));
    const char *anchored = !folder || listing->options.storage
                               ? folder
                               : tam_path_anchor(&listing->arena, *folder ? folder : ".");
    struct timespec now;

    if (!anchored)
        return tam_out_of_memory(error);
    TAM_TRY(tam_listing_add(
        listing, folder, anchored, name,
        opened ? opened->info : (struct tam_file_info){.kind = TAM_FILE_SPECIAL}, error));

    /* A file descriptor may stand anywhere in its file, and a pipe brings other rows each time. */
    if (opened && opened->info.kind == TAM_FILE_REGULAR) {
        listing->files->salt = opened->info.size - opened->size;
    } else {
        clock_gettime(CLOCK_REALTIME, &now);
        listing->files->salt = (uint64_t)now.tv_sec << 32 | (uint64_t)now.tv_nsec;
    }
    return 0;
}

/* Several threads may open a file for the first time at once. The first to get here decides. */
static int check_opened(const struct tam_data_file *file, const struct tam_file_info *now,
                        tamis_error *error)
{
    if (!tam_data_file_known(file)) {
        struct tam_file_info *copy = malloc(sizeof *copy);

        if (!copy)
            return tam_out_of_memory(error);
        *copy = *now;
        if (!atomic_compare_exchange_strong(file->first_seen, &(struct tam_file_info *){NULL},
                                            copy))
            free(copy);
    }
    return tam_file_is_same(tam_data_file_known(file), now) ? 0 : tam_file_stale(file->path, error);
}

/* A file that is no longer the one described could be pruned by another's statistics. */
int tam_data_file_open(const struct tam_data_file *file, struct tam_file **out, tamis_error *error)
{
    struct tam_file *opened;

    if (file->opened) {
        tam_retain(&(*out = file->opened)->ref);
        return 0;
    }
    TAM_TRY(
        tam_storage_open(file->storage, file->place, tam_data_file_known(file), &opened, error));

    const int status = check_opened(file, &opened->info, error);

    if (status)
        tam_file_close(opened);
    else
        *out = opened;
    return status;
}

int tam_data_file_check(const struct tam_data_file *file, tamis_error *error)
{
    struct tam_file_info now;

    TAM_TRY(tam_storage_stat(file->storage, file->place, &now, error));
    return tam_file_is_same(&file->info, &now) ? 0 : tam_file_stale(file->path, error);
}

static int hash_bytes(struct tam_file *file, uint64_t *hash, tamis_error *error)
{
    uint8_t bytes[16 << 10];

    for (uint64_t at = 0; at < file->size; at += sizeof bytes) {
        const struct tam_transfer part = {{at, TAM_MIN(file->size - at, sizeof bytes)}, bytes};

        TAM_TRY(tam_file_copy(file, &part, 1, error));
        *hash = XXH3_64bits_withSeed(bytes, part.from.size, *hash);
    }
    return 0;
}

static int hash_content(struct tam_data_file *file, tamis_error *error)
{
    struct tam_file *opened;
    uint64_t hash = 0;

    TAM_TRY(tam_data_file_open(file, &opened, error));

    const int status = hash_bytes(opened, &hash, error);

    tam_file_close(opened);
    if (status)
        tam_error_prefix(error, "%s", file->path);
    else
        file->content_hash = hash | 1;
    return status;
}

/* Files in different folders may well share a name, a size and a time in whole seconds. A remote
 * file with no finer version is therefore known by its whole path, less the scheme. */
static const char *telling_name(const struct tam_data_file *file)
{
    if (!file->storage || !tam_storage_is_remote(file->storage) || file->info.version[0] ||
        file->info.version[2] % 1000000000)
        return file->name;

    const char *scheme_end = strstr(file->place, "://");

    return scheme_end ? scheme_end + strlen("://") : file->place;
}

static void identify(const struct tam_data_file *file, uint64_t content_hash, uint64_t identity[2])
{
    const char *name = telling_name(file);
    const uint64_t facts[] = {
        XXH3_64bits(name, strlen(name)), file->salt ^ content_hash, file->info.size,
        file->info.version[0],           file->info.version[1],     file->info.version[2]};
    const XXH128_hash_t hash = XXH3_128bits(facts, sizeof facts);

    identity[0] = hash.low64;
    identity[1] = hash.high64;
}

int tam_data_file_identity(const struct tam_data_file *file, uint64_t identity[2],
                           tamis_error *error)
{
    if (file->info.is_on_tmpfs && !file->content_hash)
        TAM_TRY(hash_content((struct tam_data_file *)file, error));
    identify(file, file->content_hash, identity);
    return 0;
}

int tam_data_file_check_pin(const struct tam_data_file *file, const struct tam_pinned_file *pin,
                            tamis_error *error)
{
    uint64_t identity[2];

    /* A descriptor of the first release has no hash of the content, even on tmpfs. */
    identify(file, 0, identity);
    if (memcmp(identity, pin->identity, sizeof identity) != 0)
        TAM_TRY(tam_data_file_identity(file, identity, error));
    if (memcmp(identity, pin->identity, sizeof identity) != 0)
        return TAM_FAIL(error, ESTALE, "%s: it changed after the scan was planned: plan it again",
                        file->path);
    return 0;
}

/* Only a zonemap asks for this, so other scans hash nothing. A failure leaves the file uncovered,
 * and reading it then reports the cause. */
static void identify_on_tmpfs(const void *file, const char *column, uint64_t identity[2])
{
    (void)column;
    if (tam_data_file_identity(file, identity, NULL))
        identity[0] = identity[1] = 0;
}

void tam_data_file_describe(const struct tam_data_file *file, tamis_fragment_info *info)
{
    info->id = file->id;
    info->name = file->path;
    info->context = file;
    info->identity_is_unique = true;
    if (file->info.is_too_new || (file->info.is_on_tmpfs && !file->storage))
        return;
    identify(file, 0, info->identity);
    if (file->info.is_on_tmpfs)
        info->identify_column = identify_on_tmpfs;
}
