#include "formats/io/durable.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "formats/io/failure.h"
#include "formats/io/output.h"
#include "formats/io/path.h"

enum { LOCK_POLL_MS = 5, LOCK_PATIENCE_MS = 30000, LONGEST_TICK_MS = 100 };

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* Some file systems have nothing to sync in a folder, and say so with EINVAL. */
static bool synced(int fd)
{
    return !fsync(fd) || errno == EINVAL;
}

int tam_folder_sync(const char *path, tamis_error *error)
{
    const int fd = open_folder(path);
    const int status = fd >= 0 && synced(fd) ? 0 : tam_file_failed(error, errno, path, "sync");

    if (fd >= 0)
        close(fd);
    return status;
}

static int make_folders(char *path, tamis_error *error)
{
    char *slash = strrchr(path, '/');
    struct stat facts;
    int status = 0;

    if (!stat(path, &facts) || errno != ENOENT)
        return 0;
    if (slash && slash != path) {
        *slash = '\0';
        status = make_folders(path, error);
        *slash = '/';
    }
    TAM_TRY(status);
    if (mkdir(path, 0777) && errno != EEXIST)
        return tam_file_failed(error, errno, path, "create");
    if (!slash || slash == path)
        return tam_folder_sync(slash ? "/" : ".", error);
    *slash = '\0';
    status = tam_folder_sync(path, error);
    *slash = '/';
    return status;
}

int tam_folder_create(const char *path, tamis_error *error)
{
    char *copy = strdup(path);
    const int status = copy ? make_folders(copy, error) : tam_out_of_memory(error);

    free(copy);
    TAM_TRY(status);
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS))
        return tam_file_failed(error, errno, path, "write");
    return 0;
}

void tam_await_file_clock(void)
{
    struct timespec before, now;

    if (clock_gettime(CLOCK_REALTIME_COARSE, &before))
        return;
    for (int waited = 0; waited < LONGEST_TICK_MS; waited++) {
        poll(NULL, 0, 1);
        if (clock_gettime(CLOCK_REALTIME_COARSE, &now) || now.tv_nsec != before.tv_nsec)
            return;
    }
}

/* Where the file system has no locks, nobody can have the folder alone either. */
int tam_folder_share(const char *path, int *lock, tamis_error *error)
{
    if ((*lock = open_folder(path)) < 0)
        return tam_file_failed(error, errno, path, "open");
    for (int waited = 0; flock(*lock, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
         waited += LOCK_POLL_MS) {
        if (waited > LOCK_PATIENCE_MS)
            return TAM_FAIL(error, EBUSY, "%s: another process keeps it locked", path);
        poll(NULL, 0, LOCK_POLL_MS);
    }
    return 0;
}

bool tam_folder_try_alone(int lock)
{
    return lock >= 0 && !flock(lock, LOCK_EX | LOCK_NB);
}

/* A child process may have a copy of the descriptor, so closing it would not be enough. */
void tam_folder_unlock(int lock)
{
    if (lock >= 0)
        flock(lock, LOCK_UN);
    tam_folder_leave(lock);
}

void tam_folder_leave(int lock)
{
    if (lock >= 0)
        close(lock);
}

void tam_folder_discard(int lock, const char *name)
{
    unlinkat(lock, name, 0);
}

int tam_random_name(char name[TAM_RANDOM_DIGITS + 1], tamis_error *error)
{
    uint8_t bytes[TAM_RANDOM_DIGITS / 2];

    if (getentropy(bytes, sizeof bytes))
        return tam_file_failed(error, errno, "the system", "give random bytes");
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(name + 2 * i, 3, "%02x", bytes[i]);
    return 0;
}

static int write_synced(int fd, const char *name, struct tam_bytes bytes, tamis_error *error)
{
    struct tam_output *output;

    TAM_TRY(tam_output_open_fd(fd, name, &output, error));
    tam_output_write(output, bytes.data, bytes.size);

    const int status = tam_output_commit(output, error);

    tam_output_close(output);
    TAM_TRY(status);
    return synced(fd) ? 0 : tam_file_failed(error, errno, name, "write");
}

static int write_and_rename(const char *pending, const char *path, struct tam_bytes bytes,
                            tamis_error *error)
{
    const int fd = open(pending, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (fd < 0)
        return tam_file_failed(error, errno, path, "create");

    int status = write_synced(fd, path, bytes, error);

    if (close(fd) && errno != EINTR && !status)
        status = tam_file_failed(error, errno, path, "write");
    if (!status && rename(pending, path))
        status = tam_file_failed(error, errno, path, "replace");
    if (status)
        unlink(pending);
    return status;
}

int tam_file_publish(struct tam_arena *arena, const char *folder, const char *name,
                     struct tam_bytes bytes, tamis_error *error)
{
    char unique[TAM_RANDOM_DIGITS + sizeof TAM_PENDING_SUFFIX];

    TAM_TRY(tam_random_name(unique, error));
    memcpy(unique + TAM_RANDOM_DIGITS, TAM_PENDING_SUFFIX, sizeof TAM_PENDING_SUFFIX);

    const char *pending = tam_path_join(arena, folder, unique),
               *path = tam_path_join(arena, folder, name);

    if (!pending || !path)
        return tam_out_of_memory(error);
    TAM_TRY(write_and_rename(pending, path, bytes, error));

    const int status = tam_folder_sync(folder, error);

    return status == ENOMEM ? EIO : status;
}

int tam_file_remove(const char *path, tamis_error *error)
{
    return unlink(path) ? tam_file_failed(error, errno, path, "remove") : 0;
}
