/* `tamis explain`: prints the plan of a query or of a scan descriptor. */
#include <stdio.h>

#include "cli.h"

static void print_part(const char *label, const char *sql)
{
    printf("%s: ", label);
    print_harmless(sql ? sql : "none");
    putchar('\n');
}

/* Explains which conjuncts Tamis could evaluate, after the whole scan was refused. The filter need
 * not have been the cause. */
static int explain_pushdown(const tamis_scan_options *query, const tamis_source *source)
{
    const tamis_filter_options options = {
        .size = sizeof options, .float_order = query->float_order, .session = query->session};
    struct ArrowSchema schema;
    tamis_pushdown *pushdown = NULL;
    tamis_error error;
    int status = tamis_source_schema(source, &schema, &error);

    if (!status) {
        status = tamis_pushdown_new(&schema, query->where, &options, &pushdown, &error);
        schema.release(&schema);
    }
    if (!status && tamis_pushdown_sql(pushdown, TAMIS_PART_RESIDUAL)) {
        print_part("pushed", tamis_pushdown_sql(pushdown, TAMIS_PART_PUSHED));
        print_part("residual", tamis_pushdown_sql(pushdown, TAMIS_PART_RESIDUAL));
    }
    tamis_pushdown_free(pushdown);
    return status ? report(status, &error) : EXIT_FALLBACK;
}

static int print_plan(const tamis_scan *scan)
{
    tamis_error error;
    char *text;
    const int status = tamis_scan_explain(scan, &text, &error);

    if (!status)
        print_and_free(text);
    return report(status, &error);
}

static int run_explain(const struct arguments *arguments)
{
    tamis_source *source = NULL;
    tamis_scan *scan = NULL;
    int status;

    if (arguments->has_split || (!arguments->open.more_paths && is_descriptor(arguments->operand)))
        status = arguments->query_flag
                     ? fail(EXIT_USAGE, "%s is not for a descriptor, which holds its own query",
                            arguments->query_flag)
                     : scan_descriptor(arguments, &scan);
    else if (!(status = open_source(arguments, &source)) &&
             (status = plan_scan(arguments, source, &scan)) == EXIT_FALLBACK &&
             arguments->query.where)
        status = explain_pushdown(&arguments->query, source);
    if (!status)
        status = print_plan(scan);
    tamis_scan_free(scan);
    tamis_source_free(source);
    return status;
}

const struct command explain_command = {
    .name = "explain",
    .operand = "SOURCE",
    .summary = "Show the plan of a scan without running it",
    .details = SOURCE_HELP "It may also be a descriptor from `tamis plan`.\n",
    .flag_groups = {query_flags, reading_flags, version_flags, index_flags, split_flags},
    .run = run_explain,
};
