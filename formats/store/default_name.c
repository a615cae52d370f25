/* Derives the name of a stored zonemap from its columns, for callers that give no name. */
#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/utf8.h"
#include "formats/io/local.h"
#include "formats/store/store.h"

/* Even if each of these bytes is escaped, the name and its hash fit a file's name. */
enum { LONGEST_STEM = 48 };

/* The columns parted by commas, and the names in each by dots. NULL when out of memory. */
static const char *plain_name(struct tam_arena *arena, const tamis_zonemap *zonemap)
{
    struct tam_text text = {0};

    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        const struct tam_column *column = &zonemap->indexes[i].column;

        for (size_t j = 0; j < column->depth; j++)
            tam_text_printf(&text, "%s%s", j ? "." : i ? "," : "", column->steps[j]->name);
    }

    const char *name =
        text.failed ? NULL : tam_arena_copy(arena, tam_text_string(&text), text.size);

    tam_text_free(&text);
    return name;
}

/* Stored zonemaps have this hash in their names, so the way to compute it must never change. */
static XXH128_hash_t hash_columns(const tamis_zonemap *zonemap)
{
    XXH3_state_t state;

    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (size_t i = 0; i < zonemap->n_indexes; i++) {
        const struct tam_column *column = &zonemap->indexes[i].column;

        XXH3_128bits_update(&state, &(uint8_t){(uint8_t)column->depth}, 1);
        for (size_t j = 0; j < column->depth; j++)
            XXH3_128bits_update(&state, column->steps[j]->name, strlen(column->steps[j]->name) + 1);
    }
    return XXH3_128bits_digest(&state);
}

/* The start of the plain name, and a hash of all the columns. NULL when out of memory. */
static const char *hashed_name(struct tam_arena *arena, const char *plain, XXH128_hash_t hash)
{
    char name[LONGEST_STEM + sizeof "-" + 2 * sizeof hash];
    size_t stem = strnlen(plain, LONGEST_STEM);

    while (stem && !tam_is_utf8(plain, stem))
        stem--;
    snprintf(name, sizeof name, "%.*s-%016" PRIx64 "%016" PRIx64, (int)stem, plain, hash.high64,
             hash.low64);
    return tam_arena_copy(arena, name, strlen(name));
}

/* Whether the plain name is stored as that of other columns: `a,b` may be one column or two. */
static int is_taken(struct tam_arena *arena, const struct tam_store *store, const char *plain,
                    XXH128_hash_t hash, bool *out, tamis_error *error)
{
    struct tam_stored_zonemap stored = {0};

    *out = false;
    if (strpbrk(plain, ",.") && tam_store_load(store, plain, &stored, NULL) == ENOMEM)
        return tam_out_of_memory(error);
    if (!stored.zonemap)
        return 0;

    const char *theirs = plain_name(arena, stored.zonemap);

    *out = theirs && !strcmp(theirs, plain) && !XXH128_isEqual(hash_columns(stored.zonemap), hash);
    tamis_zonemap_free(stored.zonemap);
    return theirs ? 0 : tam_out_of_memory(error);
}

int tam_default_name(struct tam_arena *arena, const struct tam_store *store,
                     const tamis_zonemap *zonemap, const char **out, tamis_error *error)
{
    const XXH128_hash_t hash = hash_columns(zonemap);
    const char *plain = plain_name(arena, zonemap), *path;
    bool taken;

    if (!plain || !(*out = hashed_name(arena, plain, hash)))
        return tam_out_of_memory(error);
    TAM_TRY(tam_entry_path(arena, store->folder, *out, &path, error));

    const int unfit = tam_entry_file(arena, plain, &(const char *){0}, NULL);

    if (unfit == ENOMEM)
        return tam_out_of_memory(error);
    /* Columns that once needed the hash keep it, so that a rebuild replaces their zonemap. */
    if (unfit || !tam_local_stat(path, &(struct tam_file_info){0}, NULL))
        return 0;
    TAM_TRY(is_taken(arena, store, plain, hash, &taken, error));
    if (!taken)
        *out = plain;
    return 0;
}
