#include "formats/remote/host.h"

#include <inttypes.h>

#include "formats/io/failure.h"
#include "formats/io/local.h"
#include "formats/io/system.h"

enum { DEFAULT_CALLS = 32, MOST_CALLS = 1024, DEFAULT_BYTES = 256 << 20, DEFAULT_MS = 120000 };

/* The words of a version. The time is where tam_local_settle() looks for it. */
enum { TAG, MODIFIED = 2 };

int tam_host_init(struct tam_host *host, const tamis_storage_callbacks *callbacks, void *state,
                  tamis_error *error)
{
    tamis_storage_callbacks *calls = &host->calls;

    *host = (struct tam_host){.state = state};
    TAM_TRY(tam_options_copy(calls, sizeof *calls, callbacks, error));
    if (!calls->stat || !calls->list || !calls->read)
        return TAM_FAIL(error, EINVAL, "a storage needs the callbacks stat, list and read");
    if (calls->max_calls < 0 || calls->max_bytes < 0 || calls->timeout_ms < 0)
        return TAM_FAIL(error, EINVAL, "a limit of the storage is negative");
    calls->max_calls = calls->max_calls ? TAM_MIN(calls->max_calls, MOST_CALLS) : DEFAULT_CALLS;
    calls->max_bytes = calls->max_bytes ? calls->max_bytes : DEFAULT_BYTES;
    calls->timeout_ms = calls->timeout_ms ? calls->timeout_ms : DEFAULT_MS;
    return 0;
}

/* Readers would take EINVAL, ENOTSUP or EOVERFLOW for a fault of the content, so those give EIO. */
static int failed(int status, const char *action, tamis_error *theirs, tamis_error *error)
{
    if (status < 0 || status == EINVAL || status == ENOTSUP || status == EOVERFLOW)
        status = EIO;
    theirs->message[sizeof theirs->message - 1] = '\0';
    return *theirs->message ? TAM_FAIL(error, status, "cannot %s: %s", action, theirs->message)
                            : tam_call_failed(error, status, action);
}

static struct tam_file_info info_of(const tamis_file_info *theirs)
{
    static _Atomic uint64_t n_sightings;
    const uint64_t modified = theirs->tag ? 0 : (uint64_t)theirs->modified;
    const bool is_too_new = !theirs->tag && (!modified || !tam_stamp_has_settled(modified));

    if (theirs->is_folder)
        return (struct tam_file_info){.kind = TAM_FILE_FOLDER};
    return (struct tam_file_info){.size = TAM_MIN(theirs->bytes, (uint64_t)INT64_MAX),
                                  .version = {[TAG] = theirs->tag, [MODIFIED] = modified},
                                  .is_too_new = is_too_new,
                                  .node = {is_too_new ? ++n_sightings : 0}};
}

int tam_host_stat(const struct tam_host *host, const char *path, struct tam_file_info *out,
                  tamis_error *error)
{
    tamis_file_info info = {.size = sizeof info};
    tamis_error theirs = {0};
    const int status = host->calls.stat(host->state, path, &info, &theirs);

    *out = info_of(&info);
    return status ? failed(status, "open", &theirs, error) : 0;
}

static bool stays_below(const char *name)
{
    for (size_t length;; name += length + 1) {
        length = strcspn(name, "/");
        if (length <= 2 && strspn(name, ".") == length)
            return false;
        if (!name[length])
            return true;
    }
}

int tamis_file_list_add(tamis_file_list *list, const char *name, const tamis_file_info *info,
                        tamis_error *error)
{
    tamis_file_info theirs;

    if (!list || !name || !info)
        return TAM_FAIL(error, EINVAL, "the list, the name or its facts are NULL");
    if (!stays_below(name))
        return TAM_FAIL(error, EINVAL, "'%s' is not the name of a file below the folder", name);
    TAM_TRY(tam_options_copy(&theirs, sizeof theirs, info, error));

    const struct tam_file_info ours = info_of(&theirs);
    const struct tam_folder_entry entry = {tam_arena_copy(&list->arena, name, strlen(name)),
                                           .info =
                                               tam_arena_copy(&list->arena, &ours, sizeof ours)};
    struct tam_folder_entry *entries =
        tam_arena_grow(&list->arena, list->entries, list->count, sizeof entry);

    if (!entries || !entry.name || !entry.info)
        return tam_out_of_memory(error);
    list->entries = entries;
    entries[list->count++] = entry;
    return 0;
}

int tam_host_list(const struct tam_host *host, const char *path, bool recursive,
                  tamis_file_list *out, tamis_error *error)
{
    tamis_error theirs = {0};
    const int status = host->calls.list(host->state, path, recursive, out, &theirs);

    return status ? failed(status, "list", &theirs, error) : 0;
}

int tam_host_check(const struct tam_host *host, const char *path, const struct tam_file_info *info,
                   tamis_error *error)
{
    struct tam_file_info now;
    const int status = tam_host_stat(host, path, &now, error);

    if (status == ESTALE || (!status && !tam_file_is_same(info, &now)))
        return tam_changed_meanwhile(error);
    return status;
}

int tam_host_read(const struct tam_host *host, const char *path, const struct tam_file_info *info,
                  struct tam_transfer transfer, tamis_error *error)
{
    const tamis_file_info wanted = {sizeof wanted, false, info->size, info->version[TAG],
                                    (int64_t)info->version[MODIFIED]};
    size_t size = transfer.from.size;
    tamis_error theirs = {0};
    const int status = host->calls.read(host->state, path, &wanted, transfer.from.start, &size,
                                        transfer.to, &theirs);

    if (!status && size == transfer.from.size)
        return 0;
    /* A range of a file that has shrunk fails in many ways. */
    if (status == ESTALE || tam_host_check(host, path, info, NULL) == ESTALE)
        return tam_changed_meanwhile(error);
    if (status)
        return failed(status, "read", &theirs, error);
    return TAM_FAIL(error, EIO, "the storage gave %zu of the %" PRIu64 " bytes at %" PRIu64, size,
                    transfer.from.size, transfer.from.start);
}
