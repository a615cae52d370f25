#include "formats/io/system.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "formats/io/failure.h"

int tam_read_at(int fd, uint64_t start, const struct tam_transfer *transfers, size_t n,
                tamis_error *error)
{
    for (const struct tam_transfer *t = transfers; t < transfers + n; t++) {
        for (size_t done = 0; done < t->from.size;) {
            const ssize_t got = pread(fd, (char *)t->to + done, t->from.size - done,
                                      (off_t)(start + t->from.start + done));

            if (!got)
                return tam_changed_meanwhile(error);
            if (got < 0 && errno != EINTR)
                return tam_call_failed(error, errno, "read");
            done += (size_t)TAM_MAX(got, 0);
        }
    }
    return 0;
}

/* Linux grants a read lease only while nobody has the file open for writing. A writer that comes
 * meanwhile raises a signal, so that is made one which processes ignore by default. */
bool tam_has_no_writer(int fd)
{
    if (fcntl(fd, F_SETSIG, SIGURG) || fcntl(fd, F_SETLEASE, F_RDLCK))
        return false;
    (void)fcntl(fd, F_SETLEASE, F_UNLCK); /* fails if another thread has just done so */
    return true;
}
