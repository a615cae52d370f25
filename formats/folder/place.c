#include "formats/folder/place.h"

#include "formats/io/local.h"
#include "formats/uri.h"
#include "scan/reader.h"

/* Fills in the rest of choices, from their names. */
static int classify(const struct tam_storage *storage, struct tam_choice *choices, size_t n,
                    tamis_error *error)
{
    for (size_t i = 0, n_expected = 0; i < n; i++) {
        struct tam_choice *choice = &choices[i];

        for (; n_expected < TAM_MIN(i + TAM_FRAGMENTS_AHEAD, n); n_expected++)
            tam_storage_expect_stat(storage, choices[n_expected].name);

        const int status = tam_storage_is_remote(storage)
                               ? tam_storage_stat(storage, choice->name, &choice->info, error)
                               : tam_local_stat(choice->name, &choice->info, error);

        choice->is_pattern = status == ENOENT && strpbrk(choice->name, TAM_WILDCARDS);
        if (!choice->is_pattern)
            TAM_TRY(status);
    }
    return 0;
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
    const struct tam_storage *storage = tam_storage_of(options);
    const size_t n = 1 + options->n_more_paths;
    struct tam_choice *choices = tam_arena_alloc(arena, n, sizeof *choices);

    *out = (struct tam_place){0};
    if (n > 1 && !options->more_paths)
        return TAM_FAIL(error, EINVAL, "the %zu further paths are NULL", options->n_more_paths);
    if (!choices)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n; i++) {
        const char *given = i ? options->more_paths[i - 1] : path;

        if (!given)
            return TAM_FAIL(error, EINVAL, "a path of the source is NULL");
        TAM_TRY(tam_storage_path(storage, arena, given, &choices[i].name, error));
    }
    TAM_TRY(classify(storage, choices, n, error));
    for (size_t i = 0; options->more_paths && i < n; i++)
        if (!(choices[i].name = tam_storage_anchor(storage, arena, choices[i].name)))
            return tam_out_of_memory(error);
    *out = (struct tam_place){choices->name, .info = choices->info};
    if (!options->more_paths && !choices->is_pattern)
        return 0;

    const size_t shared = find_shared_folder(choices, n);

    *out = (struct tam_place){
        shared || options->storage ? tam_arena_copy(arena, choices->name, shared) : ".",
        {.kind = TAM_FILE_FOLDER},
        choices,
        n};
    for (size_t i = 0; i < n; i++)
        choices[i].name += shared + strspn(choices[i].name + shared, "/");
    return out->path ? 0 : tam_out_of_memory(error);
}
