/* Messages and exit statuses. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

/* Whether a C0 or C1 control character starts here, in UTF-8. */
static bool is_control(const unsigned char *c)
{
    return c[0] < ' ' || c[0] == 0x7f || (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0);
}

int fail(enum exit_status status, const char *format, ...)
{
    char message[2 * sizeof(tamis_error)];
    va_list args;

    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);

    /* Messages quote the command line, which must not steer the terminal. */
    for (unsigned char *c = (unsigned char *)message; *c; c++)
        if (is_control(c))
            memset(c, '?', *c == 0xc2 ? 2 : 1);
    fprintf(stderr, "tamis: %s\n", message);
    return status;
}

void warn(const char *message)
{
    fprintf(stderr, "tamis: warning: %s\n", message);
}

void print_warnings(const tamis_scan *scan)
{
    for (size_t i = 0; tamis_scan_warning(scan, i); i++)
        warn(tamis_scan_warning(scan, i));
}

int report(int status, const tamis_error *error)
{
    /* A reader that closes the pipe, as `head` does, has all that it wants. */
    if (!status || status == EPIPE)
        return EXIT_OK;
    return fail(status == ENOTSUP ? EXIT_FALLBACK : EXIT_FAILED, "%s", error->message);
}

void print_harmless(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const bool hidden = is_control(c) && *c != '\t' && *c != '\n';

        putchar(hidden ? '?' : *c);
        c += hidden && *c == 0xc2;
    }
}

void print_and_free(char *text)
{
    fputs(text, stdout);
    tamis_free(text);
}

int flush_standard_output(void)
{
    if ((!fflush(stdout) && !ferror(stdout)) || errno == EPIPE)
        return EXIT_OK;
    return fail(EXIT_FAILED, "standard output: cannot write: %s", strerror(errno));
}
