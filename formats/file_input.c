#include "formats/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/file_error.h"

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static struct tam_file_info info_of(const struct stat *status)
{
    return (struct tam_file_info){
        .kind = S_ISREG(status->st_mode)   ? TAM_FILE_REGULAR
                : S_ISDIR(status->st_mode) ? TAM_FILE_FOLDER
                                           : TAM_FILE_SPECIAL,
        .size = (uint64_t)status->st_size,
        .inode = status->st_ino,
        .modified_ns = nanoseconds(status->st_mtim),
        .changed_ns = nanoseconds(status->st_ctim),
    };
}

int tam_file_stat(const char *path, struct tam_file_info *out, tamis_error *error)
{
    struct stat status;

    if (stat(path, &status))
        return tam_file_failed(error, errno, path, "open");
    *out = info_of(&status);
    return 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int tam_folder_list(struct tam_arena *arena, const char *path, char ***names, size_t *n_names,
                    tamis_error *error)
{
    DIR *folder = opendir(path);
    char **list = NULL;
    size_t count = 0;
    int status = 0;

    if (!folder)
        return tam_file_failed(error, errno, path, "list");
    for (;;) {
        errno = 0;

        const struct dirent *entry = readdir(folder);

        if (!entry) {
            status = errno ? tam_file_failed(error, errno, path, "list") : 0;
            break;
        }
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        if (!(list = tam_arena_grow(arena, list, count, sizeof *list)) ||
            !(list[count++] = tam_arena_copy(arena, entry->d_name, strlen(entry->d_name)))) {
            status = tam_out_of_memory(error);
            break;
        }
    }
    closedir(folder);
    TAM_TRY(status);
    if (count)
        qsort(list, count, sizeof *list, compare_names);
    *names = list;
    *n_names = count;
    return 0;
}

char *tam_path_join(struct tam_arena *arena, const char *folder, const char *name)
{
    const size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = tam_arena_alloc(arena, size, 1);

    if (path)
        snprintf(path, size, "%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "",
                 name);
    return path;
}

struct mapping {
    struct tam_mapping shared;
    void *start;
    size_t size;
};

static void unmap(struct tam_ref *ref)
{
    struct mapping *mapping = (struct mapping *)ref;

    munmap(mapping->start, mapping->size);
    free(mapping);
}

/* Leaves the input without a mapping if the file does not allow one. */
static int map_rest(struct tam_input *input, int fd, tamis_error *error)
{
    const off_t position = lseek(fd, 0, SEEK_CUR);
    const size_t size = input->info.size;

    if (input->info.kind != TAM_FILE_REGULAR || position < 0 || (size_t)position >= size)
        return 0;

    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

    if (start == MAP_FAILED)
        return errno == ENODEV ? 0 : tam_file_failed(error, errno, input->name, "map");

    struct mapping *mapping = malloc(sizeof *mapping);

    if (!mapping) {
        munmap(start, size);
        return tam_out_of_memory(error);
    }
    *mapping = (struct mapping){
        .shared.bytes = {(const uint8_t *)start + position, size - (size_t)position},
        .start = start,
        .size = size,
    };
    tam_ref_init(&mapping->shared.ref, unmap);
    input->mapping = &mapping->shared;
    return 0;
}

int tam_input_open_fd(struct tam_input *input, int fd, const char *name, tamis_error *error)
{
    struct stat status;

    *input = (struct tam_input){.name = name, .fd = -1};
    if (fstat(fd, &status))
        return tam_file_failed(error, errno, name, "read");
    input->info = info_of(&status);
    TAM_TRY(map_rest(input, fd, error));
    if (!input->mapping && (input->fd = fcntl(fd, F_DUPFD_CLOEXEC, 3)) < 0)
        return tam_file_failed(error, errno, name, "read");
    return 0;
}

int tam_input_open(struct tam_input *input, const char *path, tamis_error *error)
{
    int fd;

    *input = (struct tam_input){.name = path, .fd = -1};
    while ((fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY)) < 0)
        if (errno != EINTR)
            return tam_file_failed(error, errno, path, "open");

    const int status = tam_input_open_fd(input, fd, path, error);

    close(fd);
    return status;
}

int tam_input_read(struct tam_input *input, void *bytes, size_t size, size_t *got,
                   tamis_error *error)
{
    for (*got = 0; *got < size;) {
        const ssize_t n = read(input->fd, (char *)bytes + *got, size - *got);

        if (n > 0)
            *got += (size_t)n;
        else if (n == 0)
            break;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return tam_file_failed(error, errno, input->name, "read");
    }
    return 0;
}

void tam_input_close(struct tam_input *input)
{
    if (input->mapping)
        tam_release(&input->mapping->ref);
    if (input->fd >= 0)
        close(input->fd);
    input->mapping = NULL;
    input->fd = -1;
}
