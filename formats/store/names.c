/* Computes the path of a source's store, and the names of the files in it. */
#include <stdlib.h>

#include "base/utf8.h"
#include "formats/io/local.h"
#include "formats/io/path.h"
#include "formats/store/store.h"
#include "formats/uri.h"

/* Most file systems allow no more. */
#define LONGEST_FILE_NAME 255

static const char hex_digits[] = "0123456789abcdef";

/* Arrow's, Spark's and our own readers pass over a name that starts with an underscore. */
static void print_default_folder(struct tam_text *out, const char *path, bool is_folder)
{
    const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;

    if (is_folder) {
        tam_text_printf(out, "%s%s_tamis/zonemaps", path, *file ? "/" : "");
    } else {
        tam_text_append(out, path, (size_t)(file - path));
        tam_text_printf(out, "_tamis/files/%s", file);
    }
}

/* Readers would take the store's files for data, and fail from then on. */
static int check_apart(const struct tam_storage *storage, struct tam_arena *arena, const char *data,
                       const char *folder, tamis_error *error)
{
    const char *outer = tam_storage_resolve(storage, arena, data),
               *inner = tam_storage_resolve(storage, arena, folder);

    if (!outer || !inner)
        return tam_out_of_memory(error);

    const size_t length = strlen(outer);

    if (!length || strncmp(outer, inner, length) || strstr(inner + length - 1, "/_") ||
        strstr(inner + length - 1, "/."))
        return 0;
    return TAM_FAIL(error, EINVAL,
                    "%s: zonemaps there would be taken for data of %s: choose a folder outside "
                    "it, or one whose name starts with `_`",
                    folder, data);
}

int tam_store_choose_folder(struct tam_store *store, const char *path, bool is_folder,
                            const tamis_open_options *options, tamis_error *error)
{
    const char *folder = options->index_folder;
    const bool is_with_data = !options->storage || !folder || tam_is_remote_uri(folder);
    struct tam_text text = {0};

    store->storage = tam_storage_retain(
        options->storage && is_with_data ? tam_storage_of(options) : tam_local_storage(false));
    /* The URI is left out, as it may hold a password. */
    if (folder && !options->storage && tam_is_remote_uri(folder))
        return TAM_FAIL(error, EINVAL,
                        "the zonemaps of local files need a local folder, not a URI");
    if (folder && tam_storage_is_remote(store->storage))
        TAM_TRY(tam_storage_path(store->storage, &store->arena, folder, &folder, error));
    if (folder && !*folder)
        return TAM_FAIL(error, EINVAL, "the folder for zonemaps has an empty name");
    if (folder && is_folder && is_with_data)
        TAM_TRY(check_apart(store->storage, &store->arena, path, folder, error));
    if (folder)
        tam_text_puts(&text, folder);
    else
        print_default_folder(&text, path, is_folder);
    store->folder =
        text.failed ? NULL : tam_storage_anchor(store->storage, &store->arena, text.data);
    store->was_chosen = folder;
    tam_text_free(&text);
    return store->folder ? 0 : tam_out_of_memory(error);
}

int tam_store_of(const tamis_source *source, const struct tam_store **out, tamis_error *error)
{
    if (!source || !source->store)
        return TAM_FAIL(error, EINVAL, "only a file or a folder can have stored zonemaps");
    *out = (const struct tam_store *)source->store;
    return 0;
}

int tam_writable_store_of(const tamis_source *source, const struct tam_store **out,
                          tamis_error *error)
{
    TAM_TRY(tam_store_of(source, out, error));
    if (tam_storage_is_remote((*out)->storage))
        return TAM_FAIL_BECAUSE(error, ENOTSUP, TAMIS_REASON_UNSUPPORTED_STORAGE,
                                "%s: Tamis only reads this storage: choose a local folder for the "
                                "zonemaps, and copy its files there if others are to use them",
                                (*out)->folder);
    return 0;
}

/* Escaping capitals keeps names apart where the file system ignores case. */
static bool is_plain(uint8_t c, bool is_first)
{
    return (c >= 'a' && c <= 'z') || tam_is_digit(c) || c == '_' || (!is_first && strchr("-.,", c));
}

int tam_entry_file(struct tam_arena *arena, const char *name, const char **out, tamis_error *error)
{
    char *file = tam_arena_alloc(arena, 3 * strlen(name) + sizeof TAM_ENTRY_SUFFIX, 1), *end = file;

    if (!file)
        return tam_out_of_memory(error);
    for (const uint8_t *c = (const uint8_t *)name; *c; c++) {
        if (is_plain(*c, end == file)) {
            *end++ = (char)*c;
        } else {
            *end++ = '%';
            *end++ = hex_digits[*c / 16];
            *end++ = hex_digits[*c % 16];
        }
    }
    memcpy(end, TAM_ENTRY_SUFFIX, sizeof TAM_ENTRY_SUFFIX);
    if (!*name || strlen(file) > LONGEST_FILE_NAME)
        return TAM_FAIL(error, EINVAL, "the zonemap's name is %s: give it another",
                        *name ? "too long" : "empty");
    if (!tam_is_utf8(name, strlen(name)))
        return TAM_FAIL(error, EINVAL, "the zonemap's name is not UTF-8: give it another");
    *out = file;
    return 0;
}

int tam_entry_path(struct tam_arena *arena, const char *folder, const char *name, const char **out,
                   tamis_error *error)
{
    const char *file;

    TAM_TRY(tam_entry_file(arena, name, &file, error));
    *out = tam_path_join(arena, folder, file);
    return *out ? 0 : tam_out_of_memory(error);
}

/* Turns the name of a file into that of its zonemap, in place. False if it is no entry. */
static bool decode_entry(char *file)
{
    const char *end = strrchr(file, '.');
    char *to = file;

    if (!end || end == file || strcmp(end, TAM_ENTRY_SUFFIX) != 0)
        return false;
    for (const char *c = file; c < end; to++) {
        const bool is_escape = *c == '%' && strspn(c + 1, hex_digits) >= 2;
        const uint8_t byte =
            is_escape ? (uint8_t)strtoul((char[]){c[1], c[2], 0}, NULL, 16) : (uint8_t)*c;

        if (!byte || is_plain(byte, to == file) == is_escape)
            return false;
        *to = (char)byte;
        c += is_escape ? 3 : 1;
    }
    *to = '\0';
    return tam_is_utf8(file, strlen(file));
}

int tam_store_names(struct tam_arena *arena, const struct tam_store *store, char ***names,
                    size_t *n_names, tamis_error *error)
{
    size_t n_files = 0;
    const int status =
        tam_storage_list(store->storage, arena, store->folder, names, &n_files, error);

    *n_names = 0;
    for (size_t i = 0; !status && i < n_files; i++)
        if (decode_entry((*names)[i]))
            (*names)[(*n_names)++] = (*names)[i];
    if (*n_names)
        qsort(*names, *n_names, sizeof **names, tam_compare_names);
    return status == ENOENT ? 0 : status;
}

int tam_store_resolve(struct tam_arena *arena, const struct tam_store *store, const char **name,
                      tamis_error *error)
{
    struct tam_text known = {0};
    char **names;
    size_t n_names;

    TAM_TRY(tam_store_names(arena, store, &names, &n_names, error));
    if (!n_names)
        return TAM_FAIL(error, ENOENT, "%s: no zonemap is stored there", store->folder);
    if (!*name && n_names == 1)
        *name = names[0];
    if (*name && bsearch(name, names, n_names, sizeof *names, tam_compare_names))
        return 0;

    for (size_t i = 0; i < n_names; i++)
        tam_text_printf(&known, "%s'%s'", i ? ", " : "", names[i]);
    if (*name)
        tam_error_set(error, "no zonemap is named '%s'; there is only %s", *name,
                      tam_text_string(&known));
    else
        tam_error_set(error, "name one of the zonemaps: %s", tam_text_string(&known));
    tam_text_free(&known);
    return *name ? ENOENT : EINVAL;
}

bool tam_is_unique_name(const char *file, const char *suffix)
{
    return strspn(file, hex_digits) == TAM_RANDOM_DIGITS &&
           !strcmp(file + TAM_RANDOM_DIGITS, suffix);
}
