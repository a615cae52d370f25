/* Files in memory, which the linker puts in place of those of formats/file.h. */
#include <stdio.h>
#include <stdlib.h>

#include "formats/file.h"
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
                                       .inode = i + MOST_FILES * strlen(path)};
        return 0;
    }
    return TAM_FAIL(error, ENOENT, "%s: there is no such file", path);
}

static void free_mapping(struct tam_ref *ref)
{
    free((void *)((struct tam_mapping *)ref)->bytes.data);
    free(ref);
}

__typeof__(tam_file_stat) __wrap_tam_file_stat;
__typeof__(tam_folder_list) __wrap_tam_folder_list;
__typeof__(tam_input_open) __wrap_tam_input_open;
__typeof__(tam_file_map) __wrap_tam_file_map;
__typeof__(tam_path_resolve) __wrap_tam_path_resolve;

int __wrap_tam_file_stat(const char *path, struct tam_file_info *out, tamis_error *error)
{
    const struct file *file;

    return find(path, &file, out, error);
}

int __wrap_tam_folder_list(struct tam_arena *arena, const char *path, char ***names,
                           size_t *n_names, tamis_error *error)
{
    struct tam_bytes rest;
    size_t n = 0;

    TAM_TRY(__wrap_tam_file_stat(path, &(struct tam_file_info){0}, error));
    REQUIRE(*names = tam_arena_alloc(arena, n_files, sizeof **names));
    for (size_t i = 0; i < n_files; i++) {
        if (!leads_to(path, &files[i], &rest))
            continue;

        char *name = tam_arena_copy(arena, rest.data, rest.size);

        REQUIRE(name);
        name[strcspn(name, "/")] = '\0';
        if (!*name || bsearch(&name, *names, n, sizeof name, tam_compare_names))
            continue;
        (*names)[n++] = name;
        qsort(*names, n, sizeof name, tam_compare_names);
    }
    *n_names = n;
    return 0;
}

int __wrap_tam_input_open(struct tam_input *input, const char *path, tamis_error *error)
{
    const struct file *file;

    *input = (struct tam_input){.name = path, .fd = -1};
    TAM_TRY(find(path, &file, &input->info, error));
    if (input->info.kind != TAM_FILE_REGULAR)
        return TAM_FAIL(error, EINVAL, "%s: not a regular file", path);
    REQUIRE(input->mapping = calloc(1, sizeof *input->mapping));
    input->mapping->bytes = (struct tam_bytes){copy_bytes(file->bytes), file->bytes.size};
    tam_ref_init(&input->mapping->ref, free_mapping);
    return 0;
}

int __wrap_tam_file_map(const char *path, struct tam_mapping **out, tamis_error *error)
{
    struct tam_input input;

    TAM_TRY(__wrap_tam_input_open(&input, path, error));
    *out = input.mapping;
    return 0;
}

char *__wrap_tam_path_resolve(struct tam_arena *arena, const char *path)
{
    return tam_path_join(arena, path, "");
}
