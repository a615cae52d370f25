/* A storage of files in memory, which the linker puts in place of the local one. */
#include <stdio.h>
#include <stdlib.h>

#include "formats/io/local.h"
#include "formats/io/path.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_FILES = 32 };

static struct file files[MOST_FILES];
static size_t n_files;

bool next_file(struct tam_bytes *bundle, struct file *out)
{
    const size_t mark = strlen(FILE_MARK);

    if (!tam_bytes_start_with(*bundle, FILE_MARK))
        return false;

    const uint8_t *name = bundle->data + mark, *end = bundle->data + bundle->size;
    const uint8_t *bytes = memchr(name, '\n', (size_t)(end - name));

    if (!bytes)
        return false;
    bytes++;

    const uint8_t *next = memmem(bytes, (size_t)(end - bytes), FILE_MARK, mark);

    next = next ? next : end;
    *out = (struct file){{name, (size_t)(bytes - 1 - name)}, {bytes, (size_t)(next - bytes)}};
    *bundle = (struct tam_bytes){next, (size_t)(end - next)};
    return true;
}

void mount_bundle(struct tam_bytes bundle)
{
    for (n_files = 0; n_files < MOST_FILES && next_file(&bundle, &files[n_files]);)
        n_files++;
}

void mount_file(const char *name, struct tam_bytes bytes)
{
    files[0] = (struct file){tam_bytes_of(name), bytes};
    n_files = 1;
}

void mount_another(struct file file)
{
    if (n_files < MOST_FILES)
        files[n_files++] = file;
}

bool open_source(const char *path, tamis_source **out)
{
    const tamis_open_options options = {sizeof options, .max_buffer_size = MAX_BUFFER_SIZE};

    return accepted(tamis_source_open(path, &options, out, &failure));
}

/* Whether the path is the file's, or that of a folder above it. *rest is then what follows it. */
static bool leads_to(const char *path, const struct file *file, struct tam_bytes *rest)
{
    if (!tam_bytes_start_with(tam_bytes_of(path), ROOT))
        return false;
    path += strlen(ROOT);
    if (*path && *path++ != '/')
        return false;

    size_t length = strlen(path);

    if (!tam_bytes_start_with(file->name, path))
        return false;
    if (length && length < file->name.size && path[length - 1] != '/' &&
        file->name.data[length++] != '/')
        return false;
    *rest = (struct tam_bytes){file->name.data + length, file->name.size - length};
    return true;
}

static int find(const char *path, const struct file **out, struct tam_file_info *info,
                tamis_error *error)
{
    struct tam_bytes rest;

    for (size_t i = 0; i < n_files; i++) {
        if (!leads_to(path, *out = &files[i], &rest))
            continue;
        *info = (struct tam_file_info){.kind = rest.size ? TAM_FILE_FOLDER : TAM_FILE_REGULAR,
                                       .size = files[i].bytes.size,
                                       .version = {i + 1}, /* 0 would mean none */
                                       .node = {i, strlen(path)}};
        return 0;
    }
    return TAM_FAIL(error, ENOENT, "%s: there is no such file", path);
}

static int stat_path(const struct tam_storage *storage, const char *path, struct tam_file_info *out,
                     tamis_error *error)
{
    const struct file *file;

    (void)storage;
    return find(path, &file, out, error);
}

static int list_folder(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                       bool recursive, struct tam_folder_entries *out, tamis_error *error)
{
    struct tam_bytes rest;

    (void)recursive;
    TAM_TRY(stat_path(storage, path, &(struct tam_file_info){0}, error));
    *out = (struct tam_folder_entries){tam_arena_alloc(arena, n_files, sizeof *out->items), 0};
    REQUIRE(out->items);
    for (size_t i = 0; i < n_files; i++) {
        if (!leads_to(path, &files[i], &rest))
            continue;

        char *name = tam_arena_copy(arena, rest.data, rest.size);

        REQUIRE(name);
        name[strcspn(name, "/")] = '\0';
        if (!*name || bsearch(&name, out->items, out->count, sizeof *out->items, tam_compare_names))
            continue;
        out->items[out->count++].name = name;
        qsort(out->items, out->count, sizeof *out->items, tam_compare_names);
    }
    return 0;
}

struct open_file {
    struct tam_file shared;
    const uint8_t *bytes;
};

static void close_file(struct tam_ref *ref)
{
    free((void *)((struct open_file *)ref)->bytes);
    free(ref);
}

static int read_ranges(struct tam_file *file, const struct tam_transfer *transfers, size_t n,
                       tamis_error *error)
{
    (void)error;
    for (size_t i = 0; i < n; i++) {
        REQUIRE(tam_file_holds(file, transfers[i].from));
        memcpy(transfers[i].to, ((struct open_file *)file)->bytes + transfers[i].from.start,
               transfers[i].from.size);
    }
    return 0;
}

/* With no gap, even a small file is read a range at a time. One in four is as if mapped. */
static int open_path(const struct tam_storage *storage, const char *path,
                     const struct tam_file_info *known, struct tam_file **out, tamis_error *error)
{
    const struct file *file;
    struct tam_file_info info;
    struct open_file *open;

    (void)storage;
    (void)known;
    TAM_TRY(find(path, &file, &info, error));
    if (info.kind != TAM_FILE_REGULAR)
        return TAM_FAIL(error, EINVAL, "%s: not a regular file", path);
    REQUIRE(open = malloc(sizeof *open));
    open->bytes = copy_bytes(file->bytes);
    open->shared = (struct tam_file){.info = info,
                                     .size = info.size,
                                     .memory = info.size / 8 % 4 ? NULL : open->bytes,
                                     .read = read_ranges};
    tam_ref_init(&open->shared.ref, close_file);
    *out = &open->shared;
    return 0;
}

__typeof__(tam_local_storage) __wrap_tam_local_storage;
__typeof__(tam_path_resolve) __wrap_tam_path_resolve;

const struct tam_storage *__wrap_tam_local_storage(bool memory_map)
{
    static const struct tam_storage storage = {stat_path, list_folder, .open = open_path};

    (void)memory_map;
    return &storage;
}

char *__wrap_tam_path_resolve(struct tam_arena *arena, const char *path)
{
    return tam_path_join(arena, path, "");
}
