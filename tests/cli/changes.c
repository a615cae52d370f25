/* Preloaded into the tool to change a file under it, or to give it a file system with whole
 * seconds.
 *
 * Just before the pread() numbered CHANGE_AT, from 1, the file CHANGE_PATH is treated as CHANGE_HOW
 * says: "cut" in half, "removed", "rewritten" in place with the bytes of the file CHANGE_TO, or
 * "replaced" by that file. CHANGE_LOG names a file that gets a line for each pread(): the time.
 *
 * With CHANGE_AGE, every file was last written that many seconds before the process began. Time
 * then passes only while the process sleeps. */
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The C library's function, of the same type as ours. */
#define REAL(name) ((__typeof__(&(name)))(size_t)dlsym(RTLD_NEXT, #name))

enum { START_SECONDS = 1700000000 };

static atomic_long slept_ms;

static long setting(const char *name)
{
    const char *value = getenv(name);

    return value ? strtol(value, NULL, 10) : 0;
}

/* Puts the time of modification back, as `cp -p` of a file with the same one would. */
static int rewrite(const char *path, const char *source, const struct stat *old)
{
    const int to = open(path, O_WRONLY), from = open(source, O_RDONLY);
    const int failed = sendfile(to, from, NULL, (size_t)old->st_size) != old->st_size ||
                       futimens(to, (struct timespec[]){old->st_atim, old->st_mtim});

    close(to);
    close(from);
    return failed;
}

static void change(const char *how, const char *path, const char *other)
{
    struct stat old;

    if (stat(path, &old) || (!strcmp(how, "cut")         ? truncate(path, old.st_size / 2)
                             : !strcmp(how, "removed")   ? unlink(path)
                             : !strcmp(how, "rewritten") ? rewrite(path, other, &old)
                                                         : rename(other, path)))
        abort();
}

static int stamp(int status, struct stat *facts)
{
    if (getenv("CHANGE_AGE"))
        facts->st_mtim = facts->st_ctim =
            (struct timespec){START_SECONDS - setting("CHANGE_AGE"), 0};
    return status;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */

ssize_t pread(int fd, void *bytes, size_t size, off_t position)
{
    static atomic_long calls;
    const char *how = getenv("CHANGE_HOW"), *path = getenv("CHANGE_PATH"),
               *to = getenv("CHANGE_TO");
    const char *log_path = getenv("CHANGE_LOG");
    FILE *log = log_path ? fopen(log_path, "a") : NULL;

    if (log) {
        (void)fprintf(log, "%ld\n", slept_ms);
        (void)fclose(log);
    }
    if (++calls == setting("CHANGE_AT") && how && path && to)
        change(how, path, to);
    return REAL(pread)(fd, bytes, size, position);
}

int stat(const char *path, struct stat *facts)
{
    return stamp(REAL(stat)(path, facts), facts);
}

int fstat(int fd, struct stat *facts)
{
    return stamp(REAL(fstat)(fd, facts), facts);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_REALTIME_COARSE || !getenv("CHANGE_AGE"))
        return REAL(clock_gettime)(clock, now);
    *now = (struct timespec){START_SECONDS + slept_ms / 1000, slept_ms % 1000 * 1000000};
    return 0;
}

int poll(struct pollfd *fds, nfds_t n_fds, int timeout_ms)
{
    if (n_fds || !getenv("CHANGE_AGE"))
        return REAL(poll)(fds, n_fds, timeout_ms);
    slept_ms += timeout_ms;
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
