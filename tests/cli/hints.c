/* Preloaded into the tool to log how it reads files and asks for them to be fetched ahead.
 *
 * HINT_LOG names the log, which gets a line "CALL START SIZE" for each call. With HINT_UNCACHED, no
 * byte seems to be in the page cache; without it, all do. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

static void note(const char *call, off_t start, size_t size)
{
    FILE *log = fopen(getenv("HINT_LOG"), "a");

    if (log) {
        (void)fprintf(log, "%s %lld %zu\n", call, (long long)start, size);
        (void)fclose(log);
    }
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */

ssize_t pread(int fd, void *bytes, size_t size, off_t start)
{
    note("read", start, size);
    return preadv(fd, &(struct iovec){bytes, size}, 1, start);
}

ssize_t preadv2(int fd, const struct iovec *parts, int n_parts, off_t start, int flags)
{
    note("probe", start, parts->iov_len);
    if (!(flags & RWF_NOWAIT) || !getenv("HINT_UNCACHED"))
        return preadv(fd, parts, n_parts, start);
    errno = EAGAIN;
    return -1;
}

int posix_fadvise(int fd, off_t start, off_t size, int advice)
{
    (void)fd;
    note(advice == POSIX_FADV_WILLNEED ? "hint" : "other", start, (size_t)size);
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
