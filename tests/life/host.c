/* A host's storage over local files, for the paths that start with "host://". Any one of its calls
 * can be made to fail. */
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/life/jobs.h"

#define SCHEME "host://"

static atomic_int n_storages;
static atomic_size_t n_calls, failing_call = SIZE_MAX;

static bool is_to_fail(void)
{
    return n_calls++ == failing_call;
}

static int describe(int folder, const char *name, tamis_file_info *info)
{
    struct stat facts;

    if (fstatat(folder, name, &facts, 0))
        return errno;
    *info = (tamis_file_info){sizeof *info, S_ISDIR(facts.st_mode), (uint64_t)facts.st_size,
                              .tag = facts.st_ino};
    return 0;
}

static int stat_path(void *state, const char *path, tamis_file_info *info, tamis_error *error)
{
    (void)state;
    return is_to_fail() ? TAM_FAIL(error, EIO, "a planted fault")
                        : describe(AT_FDCWD, path + strlen(SCHEME), info);
}

static int list_folder(void *state, const char *path, bool recursive, tamis_file_list *list,
                       tamis_error *error)
{
    (void)state;
    (void)recursive;
    if (is_to_fail())
        return TAM_FAIL(error, EIO, "a planted fault");

    DIR *folder = opendir(path + strlen(SCHEME));
    int status = folder ? 0 : errno;
    tamis_file_info info;

    for (const struct dirent *entry; folder && !status && (entry = readdir(folder));)
        if (*entry->d_name != '.' && !(status = describe(dirfd(folder), entry->d_name, &info)))
            status = tamis_file_list_add(list, entry->d_name, &info, error);
    if (folder)
        closedir(folder);
    return status;
}

static int read_range(void *state, const char *path, const tamis_file_info *info, uint64_t start,
                      size_t *size, void *out, tamis_error *error)
{
    (void)state;
    REQUIRE(*size && start + *size <= info->bytes, "a range lies outside %s", path);
    if (is_to_fail())
        return TAM_FAIL(error, EIO, "a planted fault");

    const int fd = open(path + strlen(SCHEME), O_RDONLY);

    *size = (size_t)pread(fd, out, *size, (off_t)start);
    close(fd);
    return 0;
}

static void close_storage(void *state)
{
    (void)state;
    n_storages--;
}

/* With so little memory, pieces are dropped and fetched again. */
int open_place(const char *path, tamis_open_options options, tamis_source **out, tamis_error *error)
{
    const tamis_storage_callbacks callbacks = {
        sizeof callbacks,       stat_path,      list_folder,           read_range,
        .close = close_storage, .max_calls = 4, .max_bytes = 256 << 10};

    if (!strncmp(path, SCHEME, strlen(SCHEME))) {
        n_storages++;
        TAM_TRY(tamis_storage_new(&callbacks, NULL, &options.storage, error));
    }

    const int status = tamis_source_open(path, &options, out, error);

    tamis_storage_free(options.storage);
    return status;
}

void await_storages(void)
{
    while (n_storages)
        sched_yield();
}

/* A scan may do without the answer, as for a zonemap. Otherwise it must pass the failure on. */
int fail_each_call(const struct order *order, struct desk *d)
{
    struct order scan = *order;

    scan.job = find_job("scan");

    char *expected = do_job(&scan);
    size_t n_failed = 0;

    for (failing_call = 0;; failing_call++) {
        struct desk *trial = new_desk();

        await_storages();
        n_calls = 0;

        const int status = scan.job->run(&scan, trial);
        const char *message = trial->error.message;

        clear_desk(trial);
        REQUIRE(!status || (status == EIO && strstr(message, "a planted fault") &&
                            strstr(message, order->path)),
                "call %zu: status %d, %s", (size_t)failing_call, status, message);
        n_failed += status != 0;
        if (status)
            free(take_answer(trial));
        else
            require_answer(take_answer(trial), expected);
        await_storages();
        if (n_calls <= failing_call)
            break;
    }
    say(d, "%zu\n%s", n_failed, expected);
    free(expected);
    return 0;
}
