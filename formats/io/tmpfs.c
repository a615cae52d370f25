#include "formats/io/tmpfs.h"

#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/io/system.h"

enum { BLOCK_SIZE = 8 << 10 };

bool tam_is_on_tmpfs(const struct stat *facts, int fd, const char *path)
{
    struct statfs system;

    /* A file system on a disk has a major device number, which spares the call. */
    if (major(facts->st_dev) || (fd < 0 ? statfs(path, &system) : fstatfs(fd, &system)))
        return false;
    return system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC ||
           system.f_type == HUGETLBFS_MAGIC;
}

/* One for the process, and never closed: a user may have only 128, and closing one takes
 * milliseconds. Its events are never read. Returns -1 if there is none to be had. */
static int inotify_instance(void)
{
    static atomic_int shared = -1;

    if (shared < 0) {
        const int fresh = inotify_init1(IN_CLOEXEC);

        if (fresh >= 0 && !atomic_compare_exchange_strong(&shared, &(int){-1}, fresh))
            close(fresh);
    }
    return shared;
}

/* Returns a number that stays the same until someone opens the file for writing, or 0 if someone
 * has it open so, or if that cannot be told. Linux gives the same number for each watch of a file
 * until that ends, which it does when a writer closes the file and has unmapped it. */
static uint64_t watch_writers(int fd)
{
    char path[sizeof "/proc/self/fd/2147483647"];

    if (!tam_has_no_writer(fd))
        return 0;
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    const int watch = inotify_add_watch(inotify_instance(), path, IN_CLOSE_WRITE | IN_ONESHOT);

    return watch < 0 ? 0 : (uint64_t)watch + 1;
}

static struct tam_extent block_at(const struct tam_tmpfs_guard *guard, uint64_t index)
{
    const uint64_t start = index * BLOCK_SIZE;

    return (struct tam_extent){start, TAM_MIN(guard->size - start, BLOCK_SIZE)};
}

int tam_tmpfs_guard(int fd, uint64_t size, bool may_watch, struct tam_tmpfs_guard *out,
                    tamis_error *error)
{
    const size_t n_blocks = (size + BLOCK_SIZE - 1) / BLOCK_SIZE;
    uint8_t bytes[BLOCK_SIZE];

    *out = (struct tam_tmpfs_guard){.token = may_watch ? watch_writers(fd) : 0,
                                    .size = size,
                                    .lease = PTHREAD_MUTEX_INITIALIZER};
    if (out->token)
        return 0;
    if (!(out->hashes = calloc(n_blocks + 1, sizeof *out->hashes)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < n_blocks; i++) {
        const struct tam_transfer block = {block_at(out, i), bytes};

        TAM_TRY(tam_read_at(fd, 0, &block, 1, error));
        out->hashes[i] = XXH3_64bits(bytes, block.from.size);
    }
    out->token = XXH3_64bits(out->hashes, n_blocks * sizeof *out->hashes) | 1;
    return 0;
}

static int read_hashed(const struct tam_tmpfs_guard *guard, int fd, struct tam_extent range,
                       uint8_t *out, tamis_error *error)
{
    uint8_t bytes[BLOCK_SIZE];

    for (uint64_t at = range.start, end = at + range.size, size; at < end; at += size) {
        const struct tam_transfer block = {block_at(guard, at / BLOCK_SIZE), bytes};

        TAM_TRY(tam_read_at(fd, 0, &block, 1, error));
        if (XXH3_64bits(bytes, block.from.size) != guard->hashes[at / BLOCK_SIZE])
            return tam_changed_meanwhile(error);
        size = TAM_MIN(end, block.from.start + block.from.size) - at;
        memcpy(out + (at - range.start), bytes + at % BLOCK_SIZE, size);
    }
    return 0;
}

int tam_tmpfs_read(struct tam_tmpfs_guard *guard, int fd, uint64_t start,
                   const struct tam_transfer *transfers, size_t n, tamis_error *error)
{
    if (!guard->hashes) {
        TAM_TRY(tam_read_at(fd, start, transfers, n, error));
        pthread_mutex_lock(&guard->lease);

        const uint64_t token = watch_writers(fd);

        pthread_mutex_unlock(&guard->lease);
        return token == guard->token ? 0 : tam_changed_meanwhile(error);
    }
    for (size_t i = 0; i < n; i++) {
        const struct tam_extent range = {start + transfers[i].from.start, transfers[i].from.size};

        TAM_TRY(read_hashed(guard, fd, range, transfers[i].to, error));
    }
    return 0;
}
