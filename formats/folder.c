#include "formats/folder.h"

#include <string.h>
#include <time.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/io/path.h"
#include "formats/sniff.h"
#include "formats/tables.h"

enum { MOST_LEVELS = 64 };

struct search {
    const struct tam_storage *storage;
    struct tam_arena *arena;
    struct tam_data_files *found;
    size_t root_length;
    struct tam_file_info above[MOST_LEVELS]; /* the folders being listed */
    tamis_error *error;
};

/* Whether a file is a note or a checksum that a tool left beside the data. Its name only raises the
 * question, as a file of any name may hold rows. */
static int is_stray(const struct search *search, const char *path, bool *out)
{
    static const char *const endings[] = {".json", ".crc", ".md5", ".sha1", ".sha256", ".sha512"};
    const char *ending = strrchr(path, '.');
    struct tam_file *file;

    *out = false;
    for (size_t i = 0; ending && i < TAM_COUNT(endings); i++)
        *out |= !strcmp(ending, endings[i]);
    if (!*out)
        return 0;
    TAM_TRY(tam_storage_open(search->storage, path, &file, search->error));

    const int status = tam_is_text_or_checksum(file, out, search->error);

    tam_file_close(file);
    if (status)
        tam_error_prefix(search->error, "%s", path);
    return status;
}

static int add_file(struct search *search, const char *path, struct tam_file_info info)
{
    struct tam_data_files *found = search->found;
    const char *name = path + search->root_length;

    if (info.kind != TAM_FILE_REGULAR)
        return TAM_FAIL(search->error, EINVAL,
                        "%s: a pipe or a device cannot be read as part of a folder", path);

    bool is_passed_over;

    TAM_TRY(is_stray(search, path, &is_passed_over));
    if (is_passed_over)
        return 0;
    found->files = tam_arena_grow(search->arena, found->files, found->count, sizeof *found->files);
    if (!found->files)
        return tam_out_of_memory(search->error);
    found->files[found->count] = (struct tam_data_file){.storage = search->storage,
                                                        .path = path,
                                                        .name = name + (*name == '/'),
                                                        .info = info,
                                                        .id = (int64_t)found->count};
    found->count++;
    return 0;
}

static int enter(struct search *search, const char *path, size_t level)
{
    struct tam_file_info info;

    TAM_TRY(tam_storage_stat(search->storage, path, &info, search->error));
    if (info.kind != TAM_FILE_FOLDER)
        return add_file(search, path, info);
    TAM_TRY(tam_refuse_table(search->storage, search->arena, path, search->error));
    if (level && strchr(strrchr(path, '/'), '=')) {
        tam_error_set(search->error,
                      "%s: the name of this partition holds a column, which would be lost", path);
        tam_error_set_reason(search->error, TAMIS_REASON_PARTITIONED_FOLDER);
        tam_error_advise(search->error, ": scan each partition on its own");
        return EINVAL;
    }
    for (size_t i = 0; i < level; i++)
        if (!memcmp(search->above[i].node, info.node, sizeof info.node))
            return TAM_FAIL(search->error, ELOOP, "%s: it leads back to a folder above it", path);
    if (level == MOST_LEVELS)
        return TAM_FAIL(search->error, EOVERFLOW, "%s: folders are nested more than %d deep", path,
                        MOST_LEVELS);
    search->above[level] = info;

    char **names;
    size_t n_names;

    TAM_TRY(
        tam_storage_list(search->storage, search->arena, path, &names, &n_names, search->error));
    for (size_t i = 0; i < n_names; i++) {
        if (names[i][0] == '.' || names[i][0] == '_')
            continue;

        const char *below = tam_path_join(search->arena, path, names[i]);

        TAM_TRY(below ? enter(search, below, level + 1) : tam_out_of_memory(search->error));
    }
    return 0;
}

static int place_files(struct tam_arena *arena, const char *folder, struct tam_data_files *data,
                       tamis_error *error)
{
    const char *anchored = tam_path_anchor(arena, folder);

    for (struct tam_data_file *file = data->files; file < data->files + data->count; file++)
        if (!anchored || !(file->place = tam_path_join(arena, anchored, file->name)))
            return tam_out_of_memory(error);
    return 0;
}

int tam_data_files_find(const struct tam_storage *storage, struct tam_arena *arena,
                        const char *path, struct tam_data_files *out, tamis_error *error)
{
    struct search search = {.storage = storage,
                            .arena = arena,
                            .found = out,
                            .root_length = strlen(path),
                            .error = error};

    *out = (struct tam_data_files){0};
    TAM_TRY(tam_refuse_part_of_table(storage, arena, path, error));
    TAM_TRY(enter(&search, path, 0));
    if (!out->count)
        return TAM_FAIL(error, EINVAL,
                        "%s: the folder is empty, or holds only JSON, checksums and names that "
                        "start with `.` or `_`: "
                        "give one with Parquet or Arrow IPC files in it",
                        path);
    return place_files(arena, path, out, error);
}

int tam_data_files_recall(const struct tam_storage *storage, struct tam_arena *arena,
                          const char *path, struct tam_pinned_files pinned,
                          struct tam_data_files *out, tamis_error *error)
{
    *out = (struct tam_data_files){tam_arena_alloc(arena, pinned.count, sizeof *out->files),
                                   pinned.count};
    for (size_t i = 0; i < pinned.count; i++) {
        const struct tam_pinned_file *pin = &pinned.files[i];
        const char *below = tam_path_join(arena, path, pin->name);

        if (!out->files || !below)
            return tam_out_of_memory(error);

        struct tam_data_file *file = &out->files[i];

        *file = (struct tam_data_file){.storage = storage,
                                       .path = below,
                                       .name = below + strlen(below) - strlen(pin->name),
                                       .id = pin->id};
        TAM_TRY(tam_storage_stat(storage, below, &file->info, error));
    }
    TAM_TRY(place_files(arena, path, out, error));
    for (size_t i = 0; i < pinned.count; i++)
        TAM_TRY(tam_data_file_check_pin(&out->files[i], &pinned.files[i], error));
    return 0;
}

static int init_file(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                     const struct tam_file *opened, struct tam_data_file *out, tamis_error *error)
{
    const char *slash = strrchr(path, '/');
    struct timespec now;

    *out = (struct tam_data_file){.storage = storage,
                                  .path = tam_arena_copy(arena, path, strlen(path)),
                                  .place = tam_path_anchor(arena, path),
                                  .info.kind = TAM_FILE_SPECIAL};
    if (!out->path || !out->place)
        return tam_out_of_memory(error);
    out->name = out->path + (slash ? slash + 1 - path : 0);
    if (opened)
        out->info = opened->info;

    /* A file descriptor may stand anywhere in its file, and a pipe brings other rows each time. */
    if (opened && opened->info.kind == TAM_FILE_REGULAR) {
        out->salt = opened->info.size - opened->size;
    } else {
        clock_gettime(CLOCK_REALTIME, &now);
        out->salt = (uint64_t)now.tv_sec << 32 | (uint64_t)now.tv_nsec;
    }
    return 0;
}

int tam_data_files_of_one(const struct tam_storage *storage, struct tam_arena *arena,
                          const char *path, const struct tam_file *opened,
                          struct tam_data_files *out, tamis_error *error)
{
    *out = (struct tam_data_files){tam_arena_alloc(arena, 1, sizeof *out->files), 1};
    return out->files ? init_file(storage, arena, path, opened, out->files, error)
                      : tam_out_of_memory(error);
}

/* A file that is no longer the one described could be pruned by another's statistics. */
int tam_data_file_open(const struct tam_data_file *file, struct tam_file **out, tamis_error *error)
{
    struct tam_file *opened;

    TAM_TRY(tam_storage_open(file->storage, file->place, &opened, error));
    if (tam_file_is_same(&file->info, &opened->info)) {
        *out = opened;
        return 0;
    }
    tam_file_close(opened);
    return tam_file_stale(file->path, error);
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

static void identify(const struct tam_data_file *file, uint64_t content_hash, uint64_t identity[2])
{
    const uint64_t facts[] = {XXH3_64bits(file->name, strlen(file->name)),
                              file->salt ^ content_hash,
                              file->info.size,
                              file->info.version[0],
                              file->info.version[1],
                              file->info.version[2]};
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
