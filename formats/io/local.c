#include "formats/io/local.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "formats/io/failure.h"

enum {
    /* Up to this size a file is read whole when it is opened, and keeps no descriptor. */
    SMALL_FILE_SIZE = 64 << 10,
    /* The page cache copies about this much in the time of one system call. */
    GAP = 4 << 10,
    /* The kernel stamps files by a clock that ticks at least this often. */
    LONGEST_TICK_MS = 20,
};

#define MILLISECOND INT64_C(1000000)
#define SECOND      (1000 * MILLISECOND)

/* The words of a version. A tool can put back the time of modification, but not that of change. */
enum { INODE, MODIFIED, CHANGED };

struct local_file {
    struct tam_file shared;
    int fd;         /* -1 once it is mapped */
    uint64_t start; /* of what can be read */
    void *mapping;
};

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

/* How coarse a file system's times may be, judging by one of them. FAT counts in two seconds. */
static int64_t resolution_of(uint64_t stamp)
{
    int64_t step = 1;

    while (step < SECOND && stamp % (uint64_t)(10 * step) == 0)
        step *= 10;
    return step == SECOND ? 2 * SECOND : step;
}

/* How long a write would still get this same stamp; 0 or less once it would not. */
static int64_t time_to_settle(uint64_t stamp)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (int64_t)(stamp + (uint64_t)resolution_of(stamp) - nanoseconds(now));
}

void tam_local_settle(const struct tam_file_info *info)
{
    const uint64_t stamp = info->version[CHANGED];
    const int64_t longest = resolution_of(stamp) + LONGEST_TICK_MS * MILLISECOND;

    /* A stamp further ahead is from a server's clock, which ours says nothing about. */
    for (int64_t left, waited = 0;
         waited < longest && (left = time_to_settle(stamp)) > 0 && left <= longest;
         waited += MILLISECOND)
        poll(NULL, 0, 1);
}

static struct tam_file_info info_of(const struct stat *facts)
{
    const uint64_t changed = nanoseconds(facts->st_ctim);

    return (struct tam_file_info){
        .kind = S_ISREG(facts->st_mode)   ? TAM_FILE_REGULAR
                : S_ISDIR(facts->st_mode) ? TAM_FILE_FOLDER
                                          : TAM_FILE_SPECIAL,
        .size = (uint64_t)facts->st_size,
        .version = {[INODE] = facts->st_ino,
                    [MODIFIED] = nanoseconds(facts->st_mtim),
                    [CHANGED] = changed},
        /* Finer stamps settle within a tick of the clock, which opening the file waits for. */
        .is_too_new = changed % SECOND == 0 && time_to_settle(changed) > 0,
        .node = {facts->st_dev, facts->st_ino},
    };
}

static int stat_path(const struct tam_storage *storage, const char *path, struct tam_file_info *out,
                     tamis_error *error)
{
    struct stat facts;

    (void)storage;
    if (stat(path, &facts))
        return tam_file_failed(error, errno, path, "open");
    *out = info_of(&facts);
    return 0;
}

static int list_entries(DIR *folder, struct tam_arena *arena, const char *path, char ***names,
                        size_t *n_names, tamis_error *error)
{
    *names = NULL;
    *n_names = 0;
    for (;;) {
        errno = 0;

        const struct dirent *entry = readdir(folder);

        if (!entry)
            return errno ? tam_file_failed(error, errno, path, "list") : 0;
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        if (!(*names = tam_arena_grow(arena, *names, *n_names, sizeof **names)) ||
            !((*names)[(*n_names)++] = tam_arena_copy(arena, entry->d_name, strlen(entry->d_name))))
            return tam_out_of_memory(error);
    }
}

static int list_folder(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                       char ***names, size_t *n_names, tamis_error *error)
{
    DIR *folder = opendir(path);

    (void)storage;
    if (!folder)
        return tam_file_failed(error, errno, path, "list");

    const int status = list_entries(folder, arena, path, names, n_names, error);

    closedir(folder);
    return status;
}

static int changed_meanwhile(tamis_error *error)
{
    return TAM_FAIL(error, ESTALE, "the file changed while it was being read");
}

/* A write sets the times before it changes a byte, so bytes that were read before this passes are
 * of the version that was opened. */
static int check_version(const struct local_file *file, tamis_error *error)
{
    struct stat facts;

    if (fstat(file->fd, &facts))
        return tam_call_failed(error, errno, "read");

    struct tam_file_info now = info_of(&facts);

    /* Removing a file, or renaming another over it, counts as a change but keeps its bytes. */
    if (!facts.st_nlink)
        now.version[CHANGED] = file->shared.info.version[CHANGED];
    return tam_file_is_same(&now, &file->shared.info) ? 0 : changed_meanwhile(error);
}

static int read_range(const struct local_file *file, struct tam_transfer transfer,
                      tamis_error *error)
{
    const uint64_t start = file->start + transfer.from.start;

    for (size_t done = 0; done < transfer.from.size;) {
        const ssize_t n = pread(file->fd, (char *)transfer.to + done, transfer.from.size - done,
                                (off_t)(start + done));

        if (!n)
            return changed_meanwhile(error);
        if (n < 0 && errno != EINTR)
            return tam_call_failed(error, errno, "read");
        done += (size_t)TAM_MAX(n, 0);
    }
    return 0;
}

static int read_ranges(struct tam_file *shared, const struct tam_transfer *transfers, size_t n,
                       tamis_error *error)
{
    const struct local_file *file = (const struct local_file *)shared;

    for (size_t i = 0; i < n; i++)
        TAM_TRY(read_range(file, transfers[i], error));
    return check_version(file, error);
}

static void hint_range(struct tam_file *shared, struct tam_extent range)
{
    const struct local_file *file = (const struct local_file *)shared;

    (void)posix_fadvise(file->fd, (off_t)(file->start + range.start), (off_t)range.size,
                        POSIX_FADV_WILLNEED);
}

static void destroy_file(struct tam_ref *ref)
{
    struct local_file *file = (struct local_file *)ref;

    if (file->mapping)
        munmap(file->mapping, file->shared.info.size);
    else
        close(file->fd);
    free(file);
}

static int map_file(struct local_file *file, tamis_error *error)
{
    uint8_t *mapping = mmap(NULL, file->shared.info.size, PROT_READ, MAP_PRIVATE, file->fd, 0);

    if (mapping == MAP_FAILED && errno == ENOMEM)
        return TAM_FAIL(error, ENOMEM,
                        "cannot map: out of memory, or of mappings (vm.max_map_count): each batch "
                        "that is kept holds its file's");
    /* A file system that maps nothing can still be read. */
    if (mapping == MAP_FAILED)
        return errno == ENODEV ? 0 : tam_call_failed(error, errno, "map");
    close(file->fd);
    file->fd = -1;
    file->mapping = mapping;
    file->shared.memory = mapping + file->start;
    return 0;
}

/* Takes the descriptor, even on failure. */
static int open_regular(int fd, const struct stat *facts, uint64_t start, bool memory_map,
                        struct tam_file **out, tamis_error *error)
{
    struct local_file *file = malloc(sizeof *file);
    const struct tam_file_info info = info_of(facts);
    int status = 0;

    if (!file) {
        close(fd);
        return tam_out_of_memory(error);
    }
    *file = (struct local_file){.shared = {.info = info,
                                           .size = info.size - TAM_MIN(start, info.size),
                                           .gap = GAP,
                                           .read = read_ranges,
                                           .hint = hint_range},
                                .fd = fd,
                                .start = start};
    tam_ref_init(&file->shared.ref, destroy_file);
    tam_local_settle(&info);

    struct tam_file *opened = &file->shared;

    if (opened->size <= SMALL_FILE_SIZE)
        status = tam_file_load(&opened, error);
    else if (memory_map)
        status = map_file(file, error);
    if (status)
        tam_file_close(opened);
    else
        *out = opened;
    return status;
}

static int blame(int status, const char *name, tamis_error *error)
{
    if (status)
        tam_error_prefix(error, "%s", name);
    return status;
}

int tam_local_open_fd(int fd, const char *name, bool memory_map, struct tam_file **out,
                      tamis_error *error)
{
    struct stat facts;
    off_t start;

    *out = NULL;
    if (fstat(fd, &facts))
        return tam_file_failed(error, errno, name, "open");
    if (!S_ISREG(facts.st_mode) || (start = lseek(fd, 0, SEEK_CUR)) < 0)
        return 0;
    if ((fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) < 0)
        return tam_file_failed(error, errno, name, "open");
    return blame(open_regular(fd, &facts, (uint64_t)start, memory_map, out, error), name, error);
}

static int open_path(const struct tam_storage *storage, const char *path, struct tam_file **out,
                     tamis_error *error);

static const struct tam_storage reading = {stat_path, list_folder, open_path},
                                mapping = {stat_path, list_folder, open_path};

static int open_path(const struct tam_storage *storage, const char *path, struct tam_file **out,
                     tamis_error *error)
{
    struct stat facts;
    int fd, status;

    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    do
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    while (fd < 0 && errno == EINTR);
    if (fd < 0)
        return tam_file_failed(error, errno, path, "open");
    if (fstat(fd, &facts))
        status = tam_file_failed(error, errno, path, "open");
    else if (!S_ISREG(facts.st_mode))
        status = TAM_FAIL(error, EINVAL, "%s: not a regular file", path);
    else
        return blame(open_regular(fd, &facts, 0, storage == &mapping, out, error), path, error);
    close(fd);
    return status;
}

const struct tam_storage *tam_local_storage(bool memory_map)
{
    return memory_map ? &mapping : &reading;
}
