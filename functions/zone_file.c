#include "functions/zone_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/utf8.h"
#include "functions/tzif.h"

/* Real files have a few KiB. */
enum { MOST_FILE_BYTES = 1 << 20 };

/* A name may come from a descriptor, and must not lead out of the folder. So it has no dots, and is
 * not "localtime", which links to the machine's own setting. */
static bool is_zone_name(const char *name)
{
    const char *slash = strrchr(name, '/');

    for (const char *at = name; *at; at++) {
        const int c = tam_to_lower(*at);

        if ((c < 'a' || c > 'z') && !tam_is_digit(c) && !strchr("/_+-", c))
            return false;
    }
    return *name && *name != '/' && strcmp(slash ? slash + 1 : name, "localtime") != 0;
}

/* This and the next return an errno value, which is ENOENT for what cannot be a zone's file. */
static int read_all(int fd, struct tam_text *out)
{
    struct stat status;
    char piece[4096];

    if (fstat(fd, &status))
        return errno;
    if (!S_ISREG(status.st_mode))
        return ENOENT;
    while (!out->failed && out->size <= MOST_FILE_BYTES) {
        const ssize_t size = read(fd, piece, sizeof piece);

        if (!size)
            return 0;
        if (size > 0)
            tam_text_append(out, piece, (size_t)size);
        else if (errno != EINTR)
            return errno;
    }
    return out->failed ? ENOMEM : ENOENT;
}

static int read_file(const char *folder, const char *name, struct tam_text *out)
{
    struct tam_text path = {0};

    tam_text_printf(&path, "%s/%s", folder, name);

    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    const int fd = path.failed ? -1 : open(path.data, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const int status = fd >= 0 ? read_all(fd, out) : path.failed ? ENOMEM : errno;

    if (fd >= 0)
        close(fd);
    tam_text_free(&path);
    return status == ENOTDIR || status == ENAMETOOLONG ? ENOENT : status;
}

static int unknown(const char *folder, const char *name, tamis_error *error)
{
    if (access(folder, F_OK))
        return TAM_FAIL(error, EINVAL,
                        "unknown time zone '%s': %s does not exist; install tzdata, or set TZDIR",
                        name, folder);
    return TAM_FAIL(error, EINVAL,
                    "unknown time zone '%s': use a name such as 'Europe/Paris', or an offset such "
                    "as '+02:00'",
                    name);
}

int tam_named_zone_open(const char *name, void **zone, tamis_error *error)
{
    const char *setting = getenv("TZDIR");
    const char *folder = setting && *setting ? setting : "/usr/share/zoneinfo";
    struct tam_text file = {0};
    int status = is_zone_name(name) ? read_file(folder, name, &file) : ENOENT;
    const struct tam_bytes bytes = {(const uint8_t *)file.data, file.size};

    if (status == ENOENT || (!status && !tam_bytes_start_with(bytes, TAM_TZIF_MAGIC))) {
        status = unknown(folder, name, error);
    } else if (status == ENOMEM) {
        status = tam_out_of_memory(error);
    } else if (status) {
        tam_error_set(error, "cannot read the time zone '%s' in %s: %s", name, folder,
                      strerror(status));
    } else {
        struct tam_named_zone *parsed;

        status = tam_tzif_parse(bytes, &parsed, error);
        if (status)
            tam_error_prefix(error, "the time zone '%s'", name);
        else
            *zone = parsed;
    }
    tam_text_free(&file);
    return status;
}
