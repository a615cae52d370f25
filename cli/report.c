/* Prints errors and warnings safely, and turns the library's statuses into exit statuses. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

/* Returns the length of the character at `c` if it could control a terminal, or else 0. Those are
 * C0 and C1 controls, line separators, and overrides of the writing direction. */
static size_t control_length(const unsigned char *c)
{
    if (c[0] == 0xc2)
        return c[1] >= 0x80 && c[1] < 0xa0 ? 2 : 0;
    if (c[0] == 0xe2)
        return (c[1] == 0x80 && c[2] >= 0xa8 && c[2] <= 0xae) ||
                       (c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9)
                   ? 3
                   : 0;
    return c[0] < ' ' || c[0] == 0x7f;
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
        memset(c, '?', control_length(c));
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
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const size_t hidden = *c == '\t' || *c == '\n' ? 0 : control_length(c);

        putchar(hidden ? '?' : *c);
        c += hidden ? hidden : 1;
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
