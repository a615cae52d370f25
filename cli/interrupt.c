/* Delays Ctrl-C and similar signals while a file is being written. On some file systems the
 * unfinished file has a name, so the write must fail and remove it before the process ends. */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli.h"

enum { GRACE_SECONDS = 1 };

static atomic_int caught;
static int (*get_next)(struct ArrowArrayStream *stream, struct ArrowArray *out);

void handle_ending_signals(void (*handler)(int number))
{
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};

    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], handler) == SIG_IGN) /* as under nohup */
            signal(signals[i], SIG_IGN);
}

void end_by_signal(int number)
{
    wipe_meter(); /* NOLINT(bugprone-signal-handler): it only calls write() */
    signal(number, SIG_DFL);
    raise(number);
}

static void obey_signal(int unused)
{
    (void)unused;
    end_by_signal(caught);
}

static void note_signal(int number)
{
    /* NOLINTNEXTLINE(bugprone-signal-handler): POSIX allows errno here. */
    const int interrupted_errno = errno;

    caught = number;
    /* Closing standard input ends a wait for it; the alarm ends any other wait. */
    close(STDIN_FILENO);
    signal(SIGALRM, obey_signal);
    alarm(GRACE_SECONDS);
    errno = interrupted_errno;
}

bool poll_scan(void *unused)
{
    (void)unused;
    show_scan_progress();
    return caught;
}

/* Ctrl-C also ends the program that feeds this one, and that must not pass for the end of the
 * data. */
static int get_next_unless_interrupted(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    const int status = get_next(stream, out);

    if (status || !caught)
        return status;
    if (out->release)
        out->release(out);
    return ECANCELED;
}

int write_unless_interrupted(struct ArrowArrayStream *stream, const char *path,
                             const tamis_write_options *options, tamis_error *error)
{
    handle_ending_signals(note_signal);
    get_next = stream->get_next;
    stream->get_next = get_next_unless_interrupted;

    const int status = tamis_write(stream, path, options, error);

    if (caught)
        end_by_signal(caught);
    return status;
}
