#include "formats/io/output.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "formats/io/failure.h"
#include "formats/io/local.h"
#include "formats/io/path.h"

enum {
    BUFFER_SIZE = 256 << 10,
    DIRECT_SIZE = 32 << 10, /* from here on, a system call costs less than a copy */
    MOST_LINKS = 40,
    MOST_NAME_TRIES = 100,
};

struct tam_output {
    const char *name;
    int fd, failure;
    bool owns_fd, awaited;
    uint64_t position;
    size_t used;
    char target[PATH_MAX];    /* empty if the output is written in place */
    char temporary[PATH_MAX]; /* empty while the new file has no name */
    uint8_t buffer[BUFFER_SIZE];
};

/* Writes without the signal that a closed pipe or a limit on file sizes raises, which would end
 * the host. Returns minus the errno value on failure. */
static ssize_t write_quietly(int fd, const struct iovec *parts, int n_parts)
{
    sigset_t signals, before;

    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &before);

    const ssize_t n = writev(fd, parts, n_parts);
    const int failure = errno;

    /* Even a write that succeeds in part may raise one. A host that blocks them keeps its own. */
    if (sigismember(&before, SIGPIPE))
        sigdelset(&signals, SIGPIPE);
    if (sigismember(&before, SIGXFSZ))
        sigdelset(&signals, SIGXFSZ);
    if (n < 0 || (size_t)n < parts[0].iov_len + parts[n_parts - 1].iov_len)
        sigtimedwait(&signals, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return n < 0 ? -failure : n;
}

/* Sends the buffer, and then `bytes`. */
static void drain(struct tam_output *output, const void *bytes, size_t size)
{
    struct iovec parts[] = {{output->buffer, output->used}, {(void *)bytes, size}};

    output->used = 0;
    while (!output->failure && parts[0].iov_len + parts[1].iov_len) {
        ssize_t n = write_quietly(output->fd, parts, TAM_COUNT(parts));

        if (n == -EAGAIN)
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
        else if (n <= 0 && n != -EINTR)
            output->failure = n ? (int)-n : ENOSPC;
        for (size_t i = 0; n > 0 && i < TAM_COUNT(parts); i++) {
            const size_t sent = TAM_MIN((size_t)n, parts[i].iov_len);

            parts[i].iov_base = (char *)parts[i].iov_base + sent;
            parts[i].iov_len -= sent;
            n -= (ssize_t)sent;
        }
    }
}

void tam_output_write(struct tam_output *output, const void *bytes, size_t size)
{
    output->position += size;
    if (size >= DIRECT_SIZE || size > BUFFER_SIZE - output->used) {
        drain(output, bytes, size);
    } else if (size) {
        memcpy(output->buffer + output->used, bytes, size);
        output->used += size;
    }
}

uint64_t tam_output_position(const struct tam_output *output)
{
    return output->position;
}

void tam_output_deliver(struct tam_output *output)
{
    if (output->awaited)
        drain(output, NULL, 0);
}

int tam_output_status(const struct tam_output *output, tamis_error *error)
{
    return output->failure ? tam_file_failed(error, output->failure, output->name, "write") : 0;
}

int tam_output_open_fd(int fd, const char *name, struct tam_output **out, tamis_error *error)
{
    struct tam_output *output = malloc(sizeof *output);
    struct stat status;

    if (!output)
        return tam_out_of_memory(error);
    memset(output, 0, offsetof(struct tam_output, buffer));
    output->name = name;
    output->fd = fd;
    output->awaited = fd >= 0 && !fstat(fd, &status) && !S_ISREG(status.st_mode);
    *out = output;
    return 0;
}

/* The length of a path up to and with its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (int)(slash + 1 - path) : 0;
}

/* The descriptor that a path such as /dev/fd/1 stands for, or -1. Opening such a path anew would
 * lose the descriptor's position, and replacing its file would cut off whoever redirected it. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};

    for (size_t i = 0; i < TAM_COUNT(folders); i++) {
        const size_t length = strlen(folders[i]);
        char *end;

        if (strncmp(path, folders[i], length) != 0)
            continue;

        const long fd = strtol(path + length, &end, 10);

        if (end > path + length && !*end && fd >= 0 && fd <= INT_MAX)
            return (int)fd;
    }
    return -1;
}

/* The functions below return an errno value, without a message. */

/* Follows links, also to a file that is not there yet, so that the links stay as they are. */
static int find_target(char target[PATH_MAX], const char *path)
{
    char link[PATH_MAX];

    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int i = 0; i < MOST_LINKS; i++) {
        const ssize_t n = descriptor_named(target) < 0 ? readlink(target, link, sizeof link) : -1;

        if (n <= 0)
            return 0;

        const int kept = link[0] == '/' ? 0 : folder_length(target);

        if (kept + n >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)n);
        target[kept + n] = '\0';
    }
    return ELOOP;
}

static void name_descriptor(char path[32], int fd)
{
    snprintf(path, 32, "/proc/self/fd/%d", fd);
}

/* Gives the new file, which is created if need be, a name that readers of its folder pass over. */
static int name_temporary(struct tam_output *output)
{
    char unnamed[32];
    int failure = EEXIST;

    name_descriptor(unnamed, output->fd);
    for (int i = 0; failure == EEXIST && i < MOST_NAME_TRIES; i++) {
        struct timespec now;

        clock_gettime(CLOCK_REALTIME, &now);
        if (snprintf(output->temporary, PATH_MAX, "%.*s.tamis-%x-%lx.tmp",
                     folder_length(output->target), output->target, (unsigned)getpid(),
                     (unsigned long)now.tv_nsec + (unsigned long)i) >= PATH_MAX)
            failure = ENAMETOOLONG;
        else if (output->fd >= 0
                     ? linkat(AT_FDCWD, unnamed, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW)
                     : (output->fd = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                                          0666)) < 0)
            failure = errno;
        else
            return 0;
    }
    output->temporary[0] = '\0';
    return failure;
}

/* A file without a name vanishes even if the process is killed. Naming it later takes /proc. */
static int open_unnamed(const char *target)
{
#ifdef O_TMPFILE
    char path[PATH_MAX + 1];

    snprintf(path, sizeof path, "%.*s.", folder_length(target), target);

    const int fd = open(path, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);

    name_descriptor(path, fd);
    if (fd < 0 || !access(path, F_OK))
        return fd;
    close(fd);
#endif
    (void)target;
    return -1;
}

static int open_replacement(struct tam_output *output, const struct stat *old)
{
    if ((output->fd = open_unnamed(output->target)) < 0)
        TAM_TRY(name_temporary(output));
    if (old) {
        /* Only some users may keep the owner, and only some file systems the mode. */
        if (fchown(output->fd, old->st_uid, old->st_gid))
            (void)!fchown(output->fd, (uid_t)-1, old->st_gid);
        fchmod(output->fd, old->st_mode & 0777);
    }
    return 0;
}

static int open_path(struct tam_output *output, const char *path)
{
    struct stat old;
    const bool exists = !stat(path, &old);

    if (!exists && (errno != ENOENT || !*path))
        return errno;
    TAM_TRY(find_target(output->target, path));
    output->fd = descriptor_named(output->target);
    output->owns_fd = output->fd < 0;
    output->awaited = exists && !S_ISREG(old.st_mode);
    if (output->owns_fd && !output->awaited) {
        if (exists && faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS))
            return errno;
        return open_replacement(output, exists ? &old : NULL);
    }

    output->target[0] = '\0';
    while (output->fd < 0)
        if ((output->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY)) < 0 && errno != EINTR)
            return errno;
    return 0;
}

int tam_output_create(const char *path, struct tam_output **out, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_output *output;

    TAM_TRY(tam_output_open_fd(-1, path, &output, error));

    const char *anchored = tam_path_anchor(&arena, path);
    const int failure = anchored ? open_path(output, anchored) : ENOMEM;

    tam_arena_free(&arena);
    if (failure) {
        tam_output_close(output);
        return tam_file_failed(error, failure, path, "create");
    }
    *out = output;
    return 0;
}

static void discard(struct tam_output *output)
{
    if (output->owns_fd && output->fd >= 0)
        close(output->fd);
    if (output->temporary[0])
        unlink(output->temporary);
    output->fd = -1;
    output->temporary[0] = '\0';
}

int tam_output_restart(struct tam_output *output, struct tam_file **old, tamis_error *error)
{
    struct stat facts;

    *old = NULL;
    if (!output->target[0])
        return 0;
    drain(output, NULL, 0);
    TAM_TRY(tam_output_status(output, error));
    if (fstat(output->fd, &facts) || lseek(output->fd, 0, SEEK_SET))
        return tam_file_failed(error, errno, output->name, "read");
    TAM_TRY(tam_local_open_fd(output->fd, output->name, false, old, error));
    discard(output);
    output->position = 0;
    output->failure = open_replacement(output, &facts);
    return 0;
}

static int replace_target(struct tam_output *output)
{
    const int fd = output->fd;

    if (!output->temporary[0])
        TAM_TRY(name_temporary(output));
    /* A network file system may tell of a full disk only now. */
    output->fd = -1;
    if ((close(fd) && errno != EINTR) || rename(output->temporary, output->target))
        return errno;
    output->temporary[0] = '\0';
    return 0;
}

int tam_output_commit(struct tam_output *output, tamis_error *error)
{
    drain(output, NULL, 0);
    if (!output->failure && output->target[0])
        output->failure = replace_target(output);
    return tam_output_status(output, error);
}

void tam_output_close(struct tam_output *output)
{
    if (!output)
        return;
    discard(output);
    free(output);
}
