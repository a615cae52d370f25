#include "formats/folder/search.h"

#include <fnmatch.h>

#include "base/bits.h"
#include "formats/folder/tables.h"
#include "formats/io/path.h"
#include "formats/sniff.h"

enum { MOST_LEVELS = 64, MOST_STEPS = 63 };

/* A pattern is a step for each name between its slashes. While a search descends, bit i of a mask
 * says that the path so far has matched the first i steps. */
struct pattern {
    const char *steps[MOST_STEPS];
    size_t n_steps;
};

struct search {
    struct tam_listing *listing;
    struct tam_arena *arena;
    const char *folder, *anchored;
    struct pattern pattern;
    struct tam_file_info above[MOST_LEVELS]; /* the folders being listed */
    tamis_error *error;
};

static bool is_any_depth(const struct pattern *pattern, size_t step)
{
    return step < pattern->n_steps && !strcmp(pattern->steps[step], "**");
}

/* `**` may stand for no folder at all. */
static uint64_t skip_any_depth(const struct pattern *pattern, uint64_t matched)
{
    for (size_t i = 0; i < pattern->n_steps; i++)
        if (matched >> i & 1 && is_any_depth(pattern, i))
            matched |= UINT64_C(2) << i;
    return matched;
}

/* Writers mark their own files so. But a partition's key may start with an underscore. */
static bool is_hidden(const char *name)
{
    return *name == '.' || (*name == '_' && !strchr(name, '='));
}

/* All that lies below a folder which matches the whole pattern matches too. */
static uint64_t match_name(const struct pattern *pattern, uint64_t matched, const char *name)
{
    uint64_t next = 0;

    for (; matched; matched &= matched - 1) {
        const size_t i = tam_lowest_bit(matched);

        if (i == pattern->n_steps || is_any_depth(pattern, i))
            next |= (uint64_t)!is_hidden(name) << i;
        else if ((!is_hidden(name) || *name == *pattern->steps[i]) &&
                 (!strcmp(pattern->steps[i], name) || !fnmatch(pattern->steps[i], name, 0)))
            next |= UINT64_C(2) << i;
    }
    return skip_any_depth(pattern, next);
}

/* Whether a file is a note or a checksum that a tool left beside the data. Its name only raises the
 * question, as a file of any name may hold rows. */
static int is_stray(const struct search *search, const char *path, const struct tam_file_info *info,
                    bool *out)
{
    static const char *const endings[] = {".json", ".crc", ".md5", ".sha1", ".sha256", ".sha512"};
    const char *ending = strrchr(path, '.');
    struct tam_file *file;

    *out = false;
    for (size_t i = 0; ending && i < TAM_COUNT(endings); i++)
        *out |= !strcmp(ending, endings[i]);
    if (!*out)
        return 0;
    TAM_TRY(tam_storage_open(search->listing->storage, path, info, &file, search->error));

    const int status = tam_is_text_or_checksum(file, out, search->error);

    tam_file_close(file);
    if (status)
        tam_error_prefix(search->error, "%s", path);
    return status;
}

static int add_file(const struct search *search, const char *path, const char *name,
                    struct tam_file_info info, bool was_named)
{
    bool is_passed_over = false;

    if (info.kind != TAM_FILE_REGULAR)
        return TAM_FAIL(search->error, EINVAL,
                        "%s: a pipe or a device cannot be read as part of a folder", path);
    if (!was_named)
        TAM_TRY(is_stray(search, path, &info, &is_passed_over));
    return is_passed_over ? 0
                          : tam_listing_add(search->listing, search->folder, search->anchored, name,
                                            info, search->error);
}

static int check_depth(struct search *search, const char *path, struct tam_file_info info,
                       size_t level)
{
    for (size_t i = 0; !tam_storage_is_remote(search->listing->storage) && i < level; i++)
        if (!memcmp(search->above[i].node, info.node, sizeof info.node))
            return TAM_FAIL(search->error, ELOOP, "%s: it leads back to a folder above it", path);
    if (level == MOST_LEVELS)
        return TAM_FAIL(search->error, EOVERFLOW, "%s: folders are nested more than %d deep", path,
                        MOST_LEVELS);
    search->above[level] = info;
    return 0;
}

/* Whether files in the folders below this one may well match. */
static bool goes_deeper(const struct pattern *pattern, uint64_t matched)
{
    const size_t step = tam_lowest_bit(matched);

    return step + 1 != pattern->n_steps || is_any_depth(pattern, step);
}

/* The name of the entry is its whole path below the search's folder. */
static int enter(struct search *search, struct tam_folder_entry entry, uint64_t matched,
                 size_t level)
{
    const struct tam_storage *storage = search->listing->storage;
    const char *name = entry.name;
    const char *path = *name ? tam_path_join(search->arena, search->folder, name) : search->folder;
    struct tam_folder_entries *entries = &entry.below;
    struct tam_file_info info;

    if (!path)
        return tam_out_of_memory(search->error);
    if (entry.info)
        info = *entry.info;
    else
        TAM_TRY(tam_storage_stat(storage, path, &info, search->error));
    if (info.kind != TAM_FILE_FOLDER)
        return matched >> search->pattern.n_steps ? add_file(search, path, name, info, !level) : 0;
    if (!level)
        TAM_TRY(tam_refuse_part_of_table(storage, search->arena, path, search->error));
    TAM_TRY(check_depth(search, path, info, level));
    if (!entries->count)
        TAM_TRY(storage->list(storage, search->arena, path, goes_deeper(&search->pattern, matched),
                              entries, search->error));
    TAM_TRY(tam_entries_group(search->arena, entries, search->error));
    TAM_TRY(tam_refuse_table(storage, search->arena, path, *entries, search->error));
    for (size_t i = 0; i < entries->count; i++) {
        struct tam_folder_entry below = entries->items[i];
        const uint64_t next = match_name(&search->pattern, matched, below.name);

        if (!next)
            continue;
        if (!(below.name = tam_path_join(search->arena, name, below.name)))
            return tam_out_of_memory(search->error);
        TAM_TRY(enter(search, below, next, level + 1));
    }
    return 0;
}

/* Sets *start to the folders before the first wildcard, and the search's pattern to the rest. */
static int parse_pattern(struct search *search, const char *text, const char **start)
{
    struct pattern *pattern = &search->pattern;
    size_t plain = strcspn(text, TAM_WILDCARDS);

    while (plain && text[plain - 1] != '/')
        plain--;

    char *steps = tam_arena_copy(search->arena, text + plain, strlen(text + plain)), *rest;

    if (!steps || !(*start = tam_arena_copy(search->arena, text, plain)))
        return tam_out_of_memory(search->error);
    for (char *step; (step = strtok_r(steps, "/", &rest)); steps = NULL) {
        if (pattern->n_steps == MOST_STEPS)
            return TAM_FAIL(search->error, EOVERFLOW, "%s: the pattern has more than %d levels",
                            text, MOST_STEPS);
        pattern->steps[pattern->n_steps++] = step;
    }
    return 0;
}

static int search_choice(struct search *search, struct tam_choice choice)
{
    const size_t before = search->listing->count;
    const char *start = choice.name;

    search->pattern.n_steps = 0;
    if (choice.is_pattern)
        TAM_TRY(parse_pattern(search, choice.name, &start));

    /* A local stat of the search's own storage tells more than the place's did. */
    const bool is_known = !choice.is_pattern && tam_storage_is_remote(search->listing->storage);
    const struct tam_folder_entry entry = {(char *)start, .info = is_known ? &choice.info : NULL};

    TAM_TRY(enter(search, entry, skip_any_depth(&search->pattern, 1), 0));
    if (search->listing->count > before)
        return 0;

    const char *path =
        *choice.name ? tam_path_join(search->arena, search->folder, choice.name) : search->folder;

    if (!path)
        return tam_out_of_memory(search->error);
    if (choice.is_pattern)
        return TAM_FAIL(search->error, ENOENT, "%s: no file has this name or matches this pattern",
                        path);
    return TAM_FAIL(search->error, EINVAL,
                    "%s: the folder is empty, or holds only JSON, checksums and names that "
                    "start with `.` or `_`: give one with Parquet, Arrow IPC or Lance files in it",
                    path);
}

int tam_search_files(struct tam_listing *listing, const struct tam_place *place, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct search search = {.listing = listing,
                            .arena = &arena,
                            .folder = place->path,
                            .anchored = tam_storage_anchor(listing->storage, &arena, place->path),
                            .error = error};
    int status = search.anchored ? 0 : tam_out_of_memory(error);

    if (!status && !place->choices)
        status = search_choice(&search, (struct tam_choice){.name = "", .info = place->info});
    for (size_t i = 0; !status && i < place->n_choices; i++)
        status = search_choice(&search, place->choices[i]);
    tam_arena_free(&arena);
    return status;
}
