#include "cli.h"

static int run_explain(const struct arguments *arguments)
{
    tamis_scan *scan = NULL;
    tamis_error error;
    char *text;
    int status;

    if (!(status = plan_query(arguments, &scan)) &&
        !(status = report(tamis_scan_explain(scan, &text, &error), &error)))
        print_and_free(text);
    tamis_scan_free(scan);
    return status;
}

const struct command explain_command = {
    .name = "explain",
    .operand = "SOURCE",
    .summary = "Show the plan of a scan without running it",
    .details = SOURCE_HELP,
    .flag_groups = {query_flags, thread_flags, version_flags, source_flags},
    .run = run_explain,
};
