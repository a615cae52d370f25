/* Preloaded into the tool to log each call that changes a store, and to break one of them.
 *
 * FAULT_LOG names the log. The call numbered FAULT_AT, from 1, fails with the errno value in
 * FAULT_ERRNO; without that, the process is killed there. With FAULT_CLOCK, a second passes at each
 * look at the monotonic clock. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static long setting(const char *name)
{
    const char *value = getenv(name);

    return value ? strtol(value, NULL, 10) : 0;
}

static bool fails(const char *call)
{
    static atomic_long calls;
    const long number = ++calls;
    FILE *log = getenv("FAULT_LOG") ? fopen(getenv("FAULT_LOG"), "a") : NULL;

    if (log) {
        (void)fprintf(log, "%s\n", call);
        (void)fclose(log);
    }
    if (number != setting("FAULT_AT"))
        return false;
    if (!setting("FAULT_ERRNO"))
        (void)raise(SIGKILL);
    errno = (int)setting("FAULT_ERRNO");
    return true;
}

/* The C library's function, of the same type as ours. */
#define REAL(name) ((__typeof__(&(name)))(size_t)dlsym(RTLD_NEXT, #name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */

int mkdir(const char *path, mode_t mode)
{
    return fails("mkdir") ? -1 : REAL(mkdir)(path, mode);
}

int flock(int fd, int operation)
{
    return fails("flock") ? -1 : REAL(flock)(fd, operation);
}

ssize_t writev(int fd, const struct iovec *parts, int n_parts)
{
    return fails("write") ? -1 : REAL(writev)(fd, parts, n_parts);
}

int fsync(int fd)
{
    struct stat facts;

    return fails(!fstat(fd, &facts) && S_ISDIR(facts.st_mode) ? "sync folder" : "sync file")
               ? -1
               : REAL(fsync)(fd);
}

int rename(const char *from, const char *to)
{
    return fails("rename") ? -1 : REAL(rename)(from, to);
}

int unlink(const char *path)
{
    return fails("unlink") ? -1 : REAL(unlink)(path);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    static atomic_long seconds;
    const int status = REAL(clock_gettime)(clock, now);

    if (clock == CLOCK_MONOTONIC && setting("FAULT_CLOCK"))
        now->tv_sec += ++seconds;
    return status;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
