/* `tamis take`: writes the rows of a source that have given addresses. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static int set_rows(struct arguments *arguments, const struct flag *flag, char *value)
{
    uint64_t *addresses = calloc(strlen(value) / 2 + 1, sizeof *addresses);

    if (!addresses)
        return fail(EXIT_FAILED, "out of memory");
    arguments->query.row_addresses = arguments->address_storage = addresses;
    /* A list may be what another command printed, a number on each line. */
    for (const char *gaps = ", \t\r\n"; *(value += strspn(value, gaps));) {
        const size_t length = strcspn(value, gaps);

        errno = 0;
        addresses[arguments->query.n_row_addresses++] = strtoull(value, NULL, 10);
        if (errno || strspn(value, "0123456789") != length)
            return fail(EXIT_USAGE, "%s takes values of _rowaddr, not '%.*s'", flag->name,
                        (int)length, value);
        value += length;
    }
    return EXIT_OK;
}

static const struct flag take_flags[] = {
    {"--rows", "A,B", "the addresses of the rows, in the order wanted", set_rows, false},
    {0},
};

static int run_take(const struct arguments *arguments)
{
    if (!arguments->query.row_addresses)
        return fail(EXIT_USAGE, "--rows is missing; see `tamis take --help`");
    return write_scan(arguments, plan_query);
}

const struct command take_command = {
    .name = "take",
    .operand = "SOURCE",
    .summary = "Print or save the rows at given addresses",
    .details =
        "SOURCE is as for `tamis scan`, but not a pipe. An address is a value of the column\n"
        "_rowaddr, which `tamis scan --columns _rowaddr` gives.\n",
    .flag_groups = {take_flags, column_flags, reading_flags, version_flags, format_flags,
                    output_flags},
    .run = run_take,
};
