#include "formats/io/local.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "formats/io/failure.h"
#include "formats/io/system.h"
#include "formats/io/tmpfs.h"

enum {
    /* Up to this size a file is read whole when it is opened, and keeps no descriptor. */
    SMALL_FILE_SIZE = 64 << 10,
    /* The page cache copies about this much in the time of one system call. */
    GAP = 4 << 10,
    /* The kernel stamps files by a clock that ticks at least this often. */
    LONGEST_TICK_MS = 20,
    /* Open files hold at most one in this many of the descriptors that the process may have. */
    SHARE_OF_DESCRIPTORS = 4,
};

#define MILLISECOND INT64_C(1000000)
#define SECOND      (1000 * MILLISECOND)

/* The words of a version. A tool can put back the time of modification, but not that of change. */
enum { INODE, MODIFIED, CHANGED };

struct local_file {
    struct tam_file shared;
    int fd;         /* -1 if it is mapped, or if each read opens `path` anew */
    uint64_t start; /* of what can be read */
    void *mapping;
    struct tam_tmpfs_guard guard; /* all zeros if it needs none */
    char path[];                  /* empty for a host's descriptor */
};

static const struct tam_storage reading, mapping;

/* How many file descriptors the open local files of the process hold. */
static atomic_size_t descriptors_held;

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

bool tam_stamp_has_settled(uint64_t stamp)
{
    return time_to_settle(stamp) <= 0;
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

static int open_to_read(const char *path)
{
    int fd;

    /* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
    do
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    while (fd < 0 && errno == EINTR);
    return fd;
}

/* A small file costs less to hash than to watch, and a host's descriptor is not ours to lease. */
static int guard_file(int fd, const char *path, struct tam_file_info *info,
                      struct tam_tmpfs_guard *out, tamis_error *error)
{
    TAM_TRY(tam_tmpfs_guard(fd, info->size, *path && info->size > SMALL_FILE_SIZE, out, error));
    info->local_version = out->token;
    return 0;
}

static int stat_path(const struct tam_storage *storage, const char *path, struct tam_file_info *out,
                     tamis_error *error)
{
    struct tam_tmpfs_guard guard;
    struct stat facts;

    if (stat(path, &facts))
        return tam_file_failed(error, errno, path, "open");
    *out = info_of(&facts);
    out->is_on_tmpfs = out->kind == TAM_FILE_REGULAR && tam_is_on_tmpfs(&facts, -1, path);

    /* A file that cannot be opened is reported if it is needed. */
    const int fd = out->is_on_tmpfs && storage == &reading ? open_to_read(path) : -1;

    if (fd < 0)
        return 0;

    const int status = guard_file(fd, path, out, &guard, error);

    free(guard.hashes);
    close(fd);
    return tam_blame(status, path, error);
}

static int list_entries(DIR *folder, struct tam_arena *arena, const char *path,
                        struct tam_folder_entries *out, tamis_error *error)
{
    *out = (struct tam_folder_entries){0};
    for (;;) {
        errno = 0;

        const struct dirent *entry = readdir(folder);

        if (!entry)
            return errno ? tam_file_failed(error, errno, path, "list") : 0;
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;

        char *name = tam_arena_copy(arena, entry->d_name, strlen(entry->d_name));

        if (!name ||
            !(out->items = tam_arena_grow(arena, out->items, out->count, sizeof *out->items)))
            return tam_out_of_memory(error);
        out->items[out->count++] = (struct tam_folder_entry){.name = name};
    }
}

static int list_folder(const struct tam_storage *storage, struct tam_arena *arena, const char *path,
                       bool recursive, struct tam_folder_entries *out, tamis_error *error)
{
    DIR *folder = opendir(path);

    (void)storage;
    (void)recursive;
    if (!folder)
        return tam_file_failed(error, errno, path, "list");

    const int status = list_entries(folder, arena, path, out, error);

    closedir(folder);
    return status;
}

/* A write sets the times before it changes a byte. So once await_writers() has returned, bytes that
 * were read before this check passes are of the version that was opened. */
static int check_version(const struct local_file *file, int fd, tamis_error *error)
{
    struct stat facts;

    if (fstat(fd, &facts))
        return tam_call_failed(error, errno, "read");

    struct tam_file_info now = info_of(&facts);

    now.local_version = file->shared.info.local_version; /* which the guard checks */

    /* Removing a file, or renaming another over it, counts as a change but keeps its bytes. */
    if (!facts.st_nlink)
        now.version[CHANGED] = file->shared.info.version[CHANGED];
    return tam_file_is_same(&now, &file->shared.info) ? 0 : tam_changed_meanwhile(error);
}

/* Deals with the writers that could change bytes without changing the times again. */
static void await_writers(const struct local_file *file)
{
    struct statfs system;

    if (*file->path && tam_has_no_writer(file->fd))
        return;

    /* A write that is under way has set the times already. Seeking data waits for its end. */
    (void)lseek(file->fd, 0, SEEK_DATA);
    (void)lseek(file->fd, (off_t)file->start, SEEK_SET);

    /* A store through a mapping sets the times only if its page is clean, so all are made so.
     * overlayfs passes only the slower call on to the file that has the pages. */
    if (!fstatfs(file->fd, &system) && system.f_type == OVERLAYFS_SUPER_MAGIC)
        (void)fdatasync(file->fd);
    else
        (void)sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
}

static void drop_descriptor(struct local_file *file)
{
    close(file->fd);
    file->fd = -1;
    descriptors_held--;
}

static bool holds_too_many_descriptors(void)
{
    struct rlimit limit;

    return !getrlimit(RLIMIT_NOFILE, &limit) &&
           descriptors_held > limit.rlim_cur / SHARE_OF_DESCRIPTORS;
}

static int read_ranges(struct tam_file *shared, const struct tam_transfer *transfers, size_t n,
                       tamis_error *error)
{
    struct local_file *file = (struct local_file *)shared;
    const int fd = file->fd < 0 ? open_to_read(file->path) : file->fd;

    if (fd < 0)
        return tam_call_failed(error, errno, "open");

    int status = file->guard.token
                     ? tam_tmpfs_read(&file->guard, fd, file->start, transfers, n, error)
                     : tam_read_at(fd, file->start, transfers, n, error);

    if (!status)
        status = check_version(file, fd, error);
    if (file->fd < 0)
        close(fd);
    return status;
}

/* False also where the file system cannot tell, as on tmpfs. */
static bool is_uncached(int fd, uint64_t position)
{
    char byte;

    return preadv2(fd, &(struct iovec){&byte, 1}, 1, (off_t)position, RWF_NOWAIT) < 0 &&
           errno == EAGAIN;
}

/* Advice costs time for each page even if all are cached, so the last byte is tried first. */
static bool hint_range(struct tam_file *shared, struct tam_extent range)
{
    const struct local_file *file = (const struct local_file *)shared;
    const uint64_t start = file->start + range.start;

    return file->fd >= 0 && is_uncached(file->fd, start + range.size - 1) &&
           !posix_fadvise(file->fd, (off_t)start, (off_t)range.size, POSIX_FADV_WILLNEED);
}

static void destroy_file(struct tam_ref *ref)
{
    struct local_file *file = (struct local_file *)ref;

    if (file->mapping)
        munmap(file->mapping, file->shared.info.size);
    if (file->fd >= 0)
        drop_descriptor(file);
    free(file->guard.hashes);
    free(file);
}

static int map_file(struct local_file *file, tamis_error *error)
{
    uint8_t *mapped = mmap(NULL, file->shared.info.size, PROT_READ, MAP_PRIVATE, file->fd, 0);

    if (mapped == MAP_FAILED && errno == ENOMEM)
        return TAM_FAIL(error, ENOMEM,
                        "cannot map: out of memory, or of mappings (vm.max_map_count): each batch "
                        "that is kept holds its file's");
    /* A file system that maps nothing can still be read. */
    if (mapped == MAP_FAILED)
        return errno == ENODEV ? 0 : tam_call_failed(error, errno, "map");
    drop_descriptor(file);
    file->mapping = mapped;
    file->shared.memory = mapped + file->start;
    return 0;
}

/* Readies a file for reads of one version. It may replace *opened with a copy in memory. */
static int prepare(struct tam_file **opened, bool memory_map, tamis_error *error)
{
    struct local_file *file = (struct local_file *)*opened;
    struct tam_file_info *info = &file->shared.info;

    tam_local_settle(info);
    if (!memory_map)
        await_writers(file);
    if (!memory_map && info->is_on_tmpfs)
        TAM_TRY(guard_file(file->fd, file->path, info, &file->guard, error));
    if (file->shared.size <= SMALL_FILE_SIZE)
        return tam_file_load(opened, error);
    if (memory_map)
        return map_file(file, error);
    if (*file->path && holds_too_many_descriptors())
        drop_descriptor(file);
    return 0;
}

/* Takes the descriptor, even on failure. */
static int open_regular(int fd, const char *path, const struct stat *facts, uint64_t start,
                        bool memory_map, struct tam_file **out, tamis_error *error)
{
    struct local_file *file = malloc(sizeof *file + strlen(path) + 1);
    struct tam_file_info info = info_of(facts);

    if (!file) {
        close(fd);
        return tam_out_of_memory(error);
    }
    info.is_on_tmpfs = tam_is_on_tmpfs(facts, fd, path);
    *file = (struct local_file){.shared = {.info = info,
                                           .size = info.size - TAM_MIN(start, info.size),
                                           .gap = GAP,
                                           .read = read_ranges,
                                           .hint = hint_range},
                                .fd = fd,
                                .start = start};
    tam_ref_init(&file->shared.ref, destroy_file);
    memcpy(file->path, path, strlen(path) + 1);
    descriptors_held++;

    struct tam_file *opened = &file->shared;
    const int status = prepare(&opened, memory_map, error);

    if (status)
        tam_file_close(opened);
    else
        *out = opened;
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
    return tam_blame(open_regular(fd, "", &facts, (uint64_t)start, memory_map, out, error), name,
                     error);
}

static int open_path(const struct tam_storage *storage, const char *path,
                     const struct tam_file_info *known, struct tam_file **out, tamis_error *error)
{
    struct stat facts;
    const int fd = open_to_read(path);
    int status;

    (void)known;
    if (fd < 0)
        return tam_file_failed(error, errno, path, "open");
    if (fstat(fd, &facts))
        status = tam_file_failed(error, errno, path, "open");
    else if (!S_ISREG(facts.st_mode))
        status = TAM_FAIL(error, EINVAL, "%s: not a regular file", path);
    else
        return tam_blame(open_regular(fd, path, &facts, 0, storage == &mapping, out, error), path,
                         error);
    close(fd);
    return status;
}

static const struct tam_storage reading = {stat_path, list_folder, .open = open_path},
                                mapping = {stat_path, list_folder, .open = open_path};

const struct tam_storage *tam_local_storage(bool memory_map)
{
    return memory_map ? &mapping : &reading;
}
