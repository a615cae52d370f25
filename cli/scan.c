/* `tamis scan`: writes the rows of a source that pass a filter. */
#include "cli.h"

static int run_scan(const struct arguments *arguments)
{
    return write_scan(arguments, plan_query);
}

const struct command scan_command = {
    .name = "scan",
    .operand = "SOURCE",
    .summary = "Print or save the rows that pass a filter",
    .details = SOURCE_HELP "The arrow format is an IPC stream on standard output, and an IPC file "
                           "with --output.\n",
    .flag_groups = {query_flags, reading_flags, version_flags, index_flags, format_flags,
                    output_flags},
    .run = run_scan,
};
