#include "formats/lance/versions.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "formats/io/path.h"
#include "formats/json/json.h"
#include "formats/uri.h"

#define VERSIONS "_versions"

/* A version that is on no line of history has this bit. */
#define DETACHED (UINT64_C(1) << 63)

enum {
    /* A name of this many digits counts down, so that a listing starts with the latest. */
    INVERTED_DIGITS = 20,
    NAME_SIZE = 48,
    MOST_TAG_BYTES = 16 << 20,
};

/* `path` may be NULL, for want of memory. */
static int exists(const struct tam_storage *storage, const char *path, enum tam_file_kind kind,
                  struct tam_file_info *info, bool *out, tamis_error *error)
{
    const int status =
        path ? tam_storage_stat(storage, path, info, error) : tam_out_of_memory(error);

    *out = !status && info->kind == kind;
    return status == ENOENT || status == ENOTDIR ? 0 : status;
}

int tam_lance_is_dataset(const struct tam_storage *storage, const char *folder, bool *out,
                         tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_file_info info;
    const int status = exists(storage, tam_path_join(&arena, folder, VERSIONS), TAM_FILE_FOLDER,
                              &info, out, error);

    tam_arena_free(&arena);
    return status;
}

bool tam_lance_stays_below(const char *path)
{
    for (const char *dots = path; (dots = strstr(dots, "..")); dots++)
        if ((dots == path || dots[-1] == '/') && (!dots[2] || dots[2] == '/'))
            return false;
    return *path;
}

/* 0 for any other file, such as a commit that is under way. */
static uint64_t version_of(const char *name)
{
    uint64_t number = 0;
    size_t n = 0;

    for (; tam_is_digit(name[n]); n++)
        if (__builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, name[n] - '0', &number))
            return 0;
    if (strcmp(name + n, ".manifest") != 0)
        return 0;
    return n == INVERTED_DIGITS ? UINT64_MAX - number : number;
}

static int find_latest(const struct tam_storage *storage, const char *folder, uint64_t *out,
                       tamis_error *error)
{
    struct tam_arena arena = {0};
    const char *versions = tam_path_join(&arena, folder, VERSIONS);
    char **names;
    size_t n_names = 0;
    const int status = versions
                           ? tam_storage_list(storage, &arena, versions, &names, &n_names, error)
                           : tam_out_of_memory(error);

    *out = 0;
    for (size_t i = 0; i < n_names; i++)
        *out = TAM_MAX(*out, version_of(names[i]));
    tam_arena_free(&arena);
    TAM_TRY(status);
    if (!*out)
        return TAM_FAIL(error, ENOENT, "%s: the dataset has no manifest in " VERSIONS, folder);
    return 0;
}

static int find_manifest(struct tam_arena *arena, struct tam_lance_checkout *checkout,
                         tamis_error *error)
{
    const uint64_t version = checkout->version;
    char names[2][NAME_SIZE];
    uint64_t latest;

    snprintf(names[0], NAME_SIZE, VERSIONS "/%020" PRIu64 ".manifest", UINT64_MAX - version);
    snprintf(names[1], NAME_SIZE, VERSIONS "/%s%" PRIu64 ".manifest", version & DETACHED ? "d" : "",
             version);
    for (size_t i = 0; i < TAM_COUNT(names); i++) {
        bool is_there;

        checkout->manifest = tam_path_join(arena, checkout->folder, names[i]);
        TAM_TRY(exists(checkout->storage, checkout->manifest, TAM_FILE_REGULAR,
                       &checkout->manifest_info, &is_there, error));
        if (is_there)
            return 0;
    }
    TAM_TRY(find_latest(checkout->storage, checkout->folder, &latest, error));
    return TAM_FAIL(error, ENOENT, "%s: there is no version %" PRIu64 "; the latest is %" PRIu64,
                    checkout->folder, version, latest);
}

static int follow_tag(struct tam_arena *arena, const json_t *tag, const char *path,
                      struct tam_lance_checkout *checkout, tamis_error *error)
{
    const json_int_t version = json_integer_value(json_object_get(tag, "version"));
    const json_t *branch = json_object_get(tag, "branch");
    const char *name = json_string_value(branch);

    if (version <= 0 || (branch && !json_is_null(branch) && !(name && tam_lance_stays_below(name))))
        return TAM_FAIL(error, EINVAL, "%s: the tag names no valid version and branch", path);
    checkout->version = (uint64_t)version;
    if (!name || !strcmp(name, "main"))
        return 0;

    const char *tree = tam_path_join(arena, checkout->folder, "tree");

    checkout->folder = tree ? tam_path_join(arena, tree, name) : NULL;
    return checkout->folder ? 0 : tam_out_of_memory(error);
}

/* Sets *path to the tag's file, or to NULL. A branch has the tags of the dataset above its `tree`,
 * which then becomes the checkout's folder. */
static int find_tag(struct tam_arena *arena, const char *below, struct tam_lance_checkout *checkout,
                    const char **path, tamis_error *error)
{
    const char *whole = tam_storage_resolve(checkout->storage, arena, checkout->folder),
               *root = checkout->folder;

    for (const char *tree = whole; whole && root; tree++) {
        struct tam_file_info info;
        bool is_there;

        *path = tam_path_join(arena, root, below);
        TAM_TRY(exists(checkout->storage, *path, TAM_FILE_REGULAR, &info, &is_there, error));
        if (is_there) {
            checkout->folder = root;
            return 0;
        }
        *path = NULL;
        if (!(tree = strstr(tree, "/tree/")))
            return 0;
        root = tam_arena_copy(arena, whole, (size_t)(tree - whole));
    }
    return tam_out_of_memory(error);
}

/* Lance escapes the name of a tag's file, though not that of a branch's folder. NULL when out of
 * memory. */
static const char *tag_file(struct tam_arena *arena, const char *name)
{
    const char *stem = tam_uri_escape(arena, "_refs/tags/", name);
    const size_t size = stem ? strlen(stem) + sizeof ".json" : 0;
    char *path = stem ? tam_arena_alloc(arena, size, 1) : NULL;

    if (path)
        snprintf(path, size, "%s.json", stem);
    return path;
}

static int read_tag(struct tam_arena *arena, const char *name, struct tam_lance_checkout *checkout,
                    tamis_error *error)
{
    const char *below = tag_file(arena, name);
    struct tam_file *file;
    json_t *tag = NULL;
    const char *path = NULL;

    if (!below)
        return tam_out_of_memory(error);
    if (!strchr(name, '/'))
        TAM_TRY(find_tag(arena, below, checkout, &path, error));
    if (!path)
        return TAM_FAIL(error, ENOENT, "%s: there is no tag '%s'", checkout->folder, name);
    TAM_TRY(tam_storage_load(checkout->storage, path, &file, error));

    int status = file->size > MOST_TAG_BYTES
                     ? TAM_FAIL(error, EINVAL, "the tag is too large")
                     : tam_json_parse(tam_file_bytes(file), "the tag", &tag, error);

    if (status)
        tam_error_prefix(error, "%s", path);
    else
        status = follow_tag(arena, tag, path, checkout, error);
    json_decref(tag);
    tam_file_close(file);
    return status;
}

int tam_lance_check_out(struct tam_arena *arena, const char *folder,
                        const tamis_open_options *options, struct tam_lance_checkout *out,
                        tamis_error *error)
{
    *out = (struct tam_lance_checkout){.storage = tam_storage_of(options),
                                       .folder = tam_arena_copy(arena, folder, strlen(folder)),
                                       .version = options->version};
    if (!out->folder)
        return tam_out_of_memory(error);
    if (options->tag)
        TAM_TRY(read_tag(arena, options->tag, out, error));
    else if (!out->version)
        TAM_TRY(find_latest(out->storage, folder, &out->version, error));
    if (!(out->place = tam_storage_anchor(out->storage, arena, out->folder)))
        return tam_out_of_memory(error);
    return find_manifest(arena, out, error);
}
