#include "formats/folder/place.h"

#include "formats/io/local.h"
#include "formats/io/path.h"
#include "formats/uri.h"

/* Sets out->name to the whole path. */
static int classify(struct tam_arena *arena, const char *path, struct tam_choice *out,
                    enum tam_file_kind *kind, tamis_error *error)
{
    struct tam_file_info info = {.kind = TAM_FILE_FOLDER};

    if (!path)
        return TAM_FAIL(error, EINVAL, "a path of the source is NULL");
    TAM_TRY(tam_local_path(arena, path, &out->name, error));

    const int status = tam_local_stat(out->name, &info, error);

    *kind = info.kind;
    out->is_pattern = status == ENOENT && strpbrk(out->name, TAM_WILDCARDS);
    return out->is_pattern ? 0 : status;
}

/* The length of the folders, each with its slash, that lie within the first bytes of a path. */
static size_t folders_within(const char *path, size_t length)
{
    while (length && path[length - 1] != '/')
        length--;
    return length;
}

static size_t find_shared_folder(const struct tam_choice *choices, size_t n)
{
    const char *first = choices->name;
    size_t length = strlen(first);

    for (const struct tam_choice *choice = choices; choice < choices + n; choice++) {
        const size_t plain = strcspn(choice->name, choice->is_pattern ? TAM_WILDCARDS : "");
        size_t same = 0;

        while (same < TAM_MIN(length, plain) && choice->name[same] == first[same])
            same++;
        length = folders_within(first, same);
    }

    /* The name of a partition gives a column, so it must stay in the names of the files. */
    while (length) {
        const size_t above = folders_within(first, length - 1);

        if (!memchr(first + above, '=', length - above))
            break;
        length = above;
    }
    return length;
}

int tam_place_find(struct tam_arena *arena, const char *path, const tamis_open_options *options,
                   struct tam_place *out, tamis_error *error)
{
    const size_t n = 1 + options->n_more_paths;
    struct tam_choice *choices = tam_arena_alloc(arena, n, sizeof *choices);

    *out = (struct tam_place){0};
    if (n > 1 && !options->more_paths)
        return TAM_FAIL(error, EINVAL, "the %zu further paths are NULL", options->n_more_paths);
    if (!choices)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++) {
        TAM_TRY(
            classify(arena, i ? options->more_paths[i - 1] : path, &choices[i], &out->kind, error));
        if (options->more_paths && !(choices[i].name = tam_path_anchor(arena, choices[i].name)))
            return tam_out_of_memory(error);
    }
    out->path = choices->name;
    if (!options->more_paths && !choices->is_pattern)
        return 0;

    const size_t shared = find_shared_folder(choices, n);

    *out = (struct tam_place){shared ? tam_arena_copy(arena, choices->name, shared) : ".",
                              TAM_FILE_FOLDER, choices, n};
    for (size_t i = 0; i < n; i++)
        choices[i].name += shared + strspn(choices[i].name + shared, "/");
    return out->path ? 0 : tam_out_of_memory(error);
}
