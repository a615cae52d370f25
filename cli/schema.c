/* `tamis schema`: prints the columns of a source, and their types. */
#include "cli.h"

static int run_schema(const struct arguments *arguments)
{
    struct ArrowSchema schema = {0};
    tamis_source *source = NULL;
    tamis_error error;
    char *text;
    int status;

    if (!(status = open_source(arguments, &source)) &&
        !(status = report(tamis_source_schema(source, &schema, &error), &error)) &&
        !(status = report(tamis_schema_describe(&schema, &text, &error), &error)))
        print_and_free(text);
    if (schema.release)
        schema.release(&schema);
    tamis_source_free(source);
    return status;
}

const struct command schema_command = {
    .name = "schema",
    .operand = "SOURCE",
    .summary = "List the columns and their types",
    .details = SOURCE_HELP,
    .flag_groups = {version_flags},
    .run = run_schema,
};
