#include <stdio.h>

#include "cli.h"

static void print_part(const char *label, const char *sql)
{
    printf("%s: ", label);
    print_harmless(sql ? sql : "none");
    putchar('\n');
}

/* After a fallback, which may have had another cause than the filter. */
static int explain_pushdown(const tamis_scan_options *query, const tamis_source *source)
{
    struct ArrowSchema schema;
    tamis_pushdown *pushdown = NULL;
    tamis_error error;
    int status = tamis_source_schema(source, &schema, &error);

    if (!status) {
        status = tamis_pushdown_new(&schema, query->where, query->float_order, &pushdown, &error);
        schema.release(&schema);
    }
    if (!status && tamis_pushdown_sql(pushdown, TAMIS_RESIDUAL)) {
        print_part("pushed", tamis_pushdown_sql(pushdown, TAMIS_PUSHED));
        print_part("residual", tamis_pushdown_sql(pushdown, TAMIS_RESIDUAL));
    }
    tamis_pushdown_free(pushdown);
    return status ? report(status, &error) : EXIT_FALLBACK;
}

static int explain(const struct arguments *arguments, tamis_source *source)
{
    tamis_scan *scan = NULL;
    tamis_error error;
    char *text;
    int status = plan_scan(arguments, source, &scan);

    if (status == EXIT_FALLBACK && arguments->query.where)
        return explain_pushdown(&arguments->query, source);
    if (!status && !(status = report(tamis_scan_explain(scan, &text, &error), &error)))
        print_and_free(text);
    tamis_scan_free(scan);
    return status;
}

static int run_explain(const struct arguments *arguments)
{
    tamis_source *source = NULL;
    int status = open_source(arguments, &source);

    if (!status)
        status = explain(arguments, source);
    tamis_source_free(source);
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
