#include "formats/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "formats/file_error.h"

enum {
    /* Up to this size a file is read: a mapping costs more, and a process may hold only so many. */
    SMALL_FILE_SIZE = 64 << 10,
    MOMENT_MS = 200,
    LONGEST_TICK_MS = 20,
};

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
        .device = status->st_dev,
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

int tam_compare_names(const void *a, const void *b)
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
        qsort(list, count, sizeof *list, tam_compare_names);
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

char *tam_path_anchor(struct tam_arena *arena, const char *path)
{
    char here[PATH_MAX];

    if (!*path || *path == '/' || !getcwd(here, sizeof here) ||
        faccessat(AT_FDCWD, here, X_OK, AT_EACCESS))
        return tam_arena_copy(arena, path, strlen(path));
    return tam_path_join(arena, here, path);
}

struct mapping {
    struct tam_mapping shared;
    void *start;
    size_t size; /* 0 for memory from malloc() */
};

static void release_memory(void *start, size_t mapped_size)
{
    if (mapped_size)
        munmap(start, mapped_size);
    else
        free(start);
}

static void destroy_mapping(struct tam_ref *ref)
{
    struct mapping *mapping = (struct mapping *)ref;

    release_memory(mapping->start, mapping->size);
    free(mapping);
}

/* Takes the memory at `start`, even on failure. The descriptor is no longer needed. */
static int adopt(struct tam_input *input, void *start, size_t mapped_size, struct tam_bytes bytes,
                 tamis_error *error)
{
    struct mapping *mapping = malloc(sizeof *mapping);

    if (!mapping) {
        release_memory(start, mapped_size);
        return tam_out_of_memory(error);
    }
    *mapping = (struct mapping){.shared = {.bytes = bytes, .is_live = mapped_size != 0},
                                .start = start,
                                .size = mapped_size};
    tam_ref_init(&mapping->shared.ref, destroy_mapping);
    tam_input_close(input);
    input->mapping = &mapping->shared;
    return 0;
}

static int copy_rest(struct tam_input *input, off_t position, tamis_error *error)
{
    const size_t size = input->info.size - (size_t)position;
    uint8_t *bytes = malloc(size);
    size_t got = 0;

    if (!bytes)
        return tam_out_of_memory(error);
    for (ssize_t n = 1; n && got < size; got += (size_t)TAM_MAX(n, 0)) {
        n = pread(input->fd, bytes + got, size - got, position + (off_t)got);
        if (n < 0 && errno != EINTR) {
            const int status = tam_file_failed(error, errno, input->name, "read");

            free(bytes);
            return status;
        }
    }
    return adopt(input, bytes, 0, (struct tam_bytes){bytes, got}, error);
}

/* Leaves the input without a mapping if it is no regular file. */
static int map_rest(struct tam_input *input, tamis_error *error)
{
    const off_t position = lseek(input->fd, 0, SEEK_CUR);
    const size_t size = input->info.size;

    if (input->info.kind != TAM_FILE_REGULAR || position < 0 || (size_t)position >= size)
        return 0;
    if (size <= SMALL_FILE_SIZE)
        return copy_rest(input, position, error);

    uint8_t *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, input->fd, 0);

    if (start == MAP_FAILED && errno == ENOMEM)
        return TAM_FAIL(error, ENOMEM,
                        "%s: cannot map: out of memory, or of mappings "
                        "(vm.max_map_count): each batch that is kept holds its file's",
                        input->name);
    if (start == MAP_FAILED)
        return errno == ENODEV ? copy_rest(input, position, error)
                               : tam_file_failed(error, errno, input->name, "map");
    return adopt(input, start, size, (struct tam_bytes){start + position, size - (size_t)position},
                 error);
}

/* The kernel stamps files by a clock that ticks every few milliseconds. Once it has moved on from a
 * file's last change, no later change can hide behind the same stamp. */
static void outwait_stamp(int64_t changed_ns)
{
    for (int i = 0; i < LONGEST_TICK_MS; i++) {
        struct timespec now;

        clock_gettime(CLOCK_REALTIME_COARSE, &now);
        if ((uint64_t)changed_ns - (uint64_t)nanoseconds(now) > LONGEST_TICK_MS * UINT64_C(1000000))
            return;
        poll(NULL, 0, 1);
    }
}

/* Takes `fd`, which is the result of opening or duplicating. */
static int begin_input(struct tam_input *input, int fd, const char *name, tamis_error *error)
{
    struct stat facts;
    int status;

    *input = (struct tam_input){.name = name, .fd = fd};
    if (fd < 0 || fstat(fd, &facts)) {
        status = tam_file_failed(error, errno, name, "open");
    } else {
        input->info = info_of(&facts);
        if (input->info.kind == TAM_FILE_REGULAR)
            outwait_stamp(input->info.changed_ns);
        status = map_rest(input, error);
    }
    if (status)
        tam_input_close(input);
    return status;
}

int tam_input_open_fd(struct tam_input *input, int fd, const char *name, tamis_error *error)
{
    return begin_input(input, fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), name, error);
}

int tam_input_open(struct tam_input *input, const char *path, tamis_error *error)
{
    int fd;

    do
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    while (fd < 0 && errno == EINTR);
    return begin_input(input, fd, path, error);
}

bool tam_input_is_ready(const struct tam_input *input)
{
    return poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, MOMENT_MS) > 0;
}

int tam_input_read_some(struct tam_input *input, void *bytes, size_t size, size_t *got,
                        tamis_error *error)
{
    ssize_t n;

    while ((n = read(input->fd, bytes, size)) < 0) {
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return tam_file_failed(error, errno, input->name, "read");
    }
    *got = (size_t)n;
    return 0;
}

int tam_input_read(struct tam_input *input, void *bytes, size_t size, size_t *got,
                   tamis_error *error)
{
    size_t n = 1;

    for (*got = 0; n && *got < size; *got += n)
        TAM_TRY(tam_input_read_some(input, (char *)bytes + *got, size - *got, &n, error));
    return 0;
}

int tam_input_load(struct tam_input *input, struct tam_bytes head, tamis_error *error)
{
    size_t size = head.size, capacity = size;
    uint8_t *bytes = NULL;
    int status = 0;

    while (!status && size == capacity) {
        uint8_t *larger = realloc(bytes, capacity = 2 * capacity + SMALL_FILE_SIZE);
        size_t got = 0;

        status = larger ? tam_input_read(input, larger + size, capacity - size, &got, error)
                        : tam_out_of_memory(error);
        bytes = larger ? larger : bytes;
        size += got;
    }
    if (status) {
        free(bytes);
        return status;
    }
    memcpy(bytes, head.data, head.size);
    return adopt(input, bytes, 0, (struct tam_bytes){bytes, size}, error);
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

int tam_file_map(const char *path, struct tam_mapping **out, tamis_error *error)
{
    struct tam_input input;
    struct tam_file_info info;

    /* Opening a FIFO would wait for a writer. */
    TAM_TRY(tam_file_stat(path, &info, error));
    if (info.kind != TAM_FILE_REGULAR)
        return TAM_FAIL(error, EINVAL, "%s: not a regular file", path);
    TAM_TRY(tam_input_open(&input, path, error));

    const int status = input.mapping ? 0 : tam_input_load(&input, tam_bytes_of(""), error);

    if (!status) {
        *out = input.mapping;
        input.mapping = NULL;
    }
    tam_input_close(&input);
    return status;
}
