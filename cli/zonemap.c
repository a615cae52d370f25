/* `tamis zonemap build`, `list`, `show` and `drop`: manage the stored zonemaps of a source. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static int add_column(struct arguments *arguments, const struct flag *flag, char *value)
{
    const size_t count = arguments->query.n_columns;
    const char **columns = realloc(arguments->column_storage, (count + 1) * sizeof *columns);

    (void)flag;
    if (!columns)
        return fail(EXIT_FAILED, "out of memory");
    columns[arguments->query.n_columns++] = value;
    arguments->query.columns = arguments->column_storage = columns;
    return EXIT_OK;
}

static int set_name(struct arguments *arguments, const struct flag *flag, char *value)
{
    arguments->name = value;
    return *value ? EXIT_OK : fail(EXIT_USAGE, "%s needs a name", flag->name);
}

static int set_rows_per_zone(struct arguments *arguments, const struct flag *flag, char *value)
{
    return parse_number(flag, value, 1, INT64_MAX, &arguments->rows_per_zone);
}

static int set_layout(struct arguments *arguments, const struct flag *flag, char *value)
{
    int index;
    const int status = parse_choice(flag, value, &index);

    arguments->layout = index ? TAMIS_STORE_CONSOLIDATED : TAMIS_STORE_SEGMENTS;
    return status;
}

static int set_most_zones(struct arguments *arguments, const struct flag *flag, char *value)
{
    return parse_number(flag, value, 1, INT64_MAX, &arguments->max_zones);
}

static int build(const struct arguments *arguments, tamis_source *source)
{
    const tamis_zonemap_options options = {.size = sizeof options,
                                           .rows_per_zone = arguments->rows_per_zone,
                                           .threads = arguments->query.threads,
                                           .progress = show_build_progress};
    tamis_store_report built = {.size = sizeof built};
    tamis_error error;

    start_meter(NULL);

    const int status =
        tamis_store_build(source, arguments->name, arguments->query.columns,
                          arguments->query.n_columns, arguments->layout, &options, &built, &error);

    stop_meter();
    if (!status)
        printf("fragments: %" PRId64 " read, %" PRId64 " reused; rows read: %" PRId64
               "; bytes stored: %" PRId64 "\n",
               built.fragments - built.fragments_reused, built.fragments_reused, built.rows_read,
               built.bytes);
    return report(status, &error);
}

/* Prints and releases the stream, or reports the failure of the call that was to make it. */
static int print_rows(int status, struct ArrowArrayStream *stream,
                      const tamis_write_options *output, tamis_error *error)
{
    if (!status)
        status = tamis_write_fd(stream, STDOUT_FILENO, "standard output", output, error);
    return report(status, error);
}

static int list(const struct arguments *arguments, tamis_source *source)
{
    struct ArrowArrayStream stream;
    tamis_write_options output;
    tamis_error error;
    const int status = choose_output(arguments, &output);

    return status ? status
                  : print_rows(tamis_store_list(source, &stream, &error), &stream, &output, &error);
}

static int show_zonemap(const struct arguments *arguments, const tamis_zonemap *zonemap)
{
    const char *column = arguments->query.n_columns ? *arguments->query.columns : NULL;
    struct ArrowArrayStream stream;
    tamis_write_options output;
    tamis_error error;
    char *text;
    int status;

    if (arguments->format) {
        if ((status = choose_output(arguments, &output)))
            return status;
        return print_rows(tamis_zonemap_zones(zonemap, column, &stream, &error), &stream, &output,
                          &error);
    }
    if (!(status =
              tamis_zonemap_chart(zonemap, column, (size_t)arguments->max_zones, &text, &error)))
        print_and_free(text);
    return report(status, &error);
}

static bool has_column(const tamis_zonemap *zonemap, const char *column)
{
    struct ArrowArrayStream zones;

    if (tamis_zonemap_zones(zonemap, column, &zones, NULL))
        return false;
    zones.release(&zones);
    return true;
}

/* The first zonemap that has the column, among the names in a batch of tamis_store_list(). */
static tamis_zonemap *find_among(tamis_source *source, const struct ArrowArray *names,
                                 const char *column)
{
    const int32_t *offsets = (const int32_t *)names->buffers[1] + names->offset;

    for (int64_t i = 0; i < names->length; i++) {
        char *name = strndup((const char *)names->buffers[2] + offsets[i],
                             (size_t)(offsets[i + 1] - offsets[i]));
        tamis_zonemap *zonemap = NULL;
        const bool is_loaded = name && !tamis_store_load(source, name, &zonemap, NULL);

        free(name);
        if (is_loaded && has_column(zonemap, column))
            return zonemap;
        tamis_zonemap_free(zonemap);
    }
    return NULL;
}

static tamis_zonemap *find_with_column(tamis_source *source, const char *column)
{
    struct ArrowArrayStream stored;
    struct ArrowArray batch;
    tamis_zonemap *found = NULL;

    if (tamis_store_list(source, &stored, NULL))
        return NULL;
    while (!found && !stored.get_next(&stored, &batch) && batch.release) {
        found = find_among(source, batch.children[0], column);
        batch.release(&batch);
    }
    stored.release(&stored);
    return found;
}

/* Without a name, a column chooses the zonemap that is named after it, or else any that has it. */
static int choose(const struct arguments *arguments, tamis_source *source, tamis_zonemap **out,
                  tamis_error *error)
{
    if (!arguments->name && arguments->query.n_columns) {
        const char *column = *arguments->query.columns;
        const int status = tamis_store_load(source, column, out, error);

        if (status != ENOENT)
            return status;
        if ((*out = find_with_column(source, column)))
            return 0;
    }
    return tamis_store_load(source, arguments->name, out, error);
}

static int show(const struct arguments *arguments, tamis_source *source)
{
    tamis_zonemap *zonemap = NULL;
    tamis_error error;
    int status = report(choose(arguments, source, &zonemap, &error), &error);

    if (!status)
        status = show_zonemap(arguments, zonemap);
    tamis_zonemap_free(zonemap);
    return status;
}

static int drop(const struct arguments *arguments, tamis_source *source)
{
    tamis_error error;

    return report(tamis_store_drop(source, arguments->name, &error), &error);
}

static int with_source(const struct arguments *arguments,
                       int (*run)(const struct arguments *arguments, tamis_source *source))
{
    tamis_source *source = NULL;
    int status = open_source(arguments, &source);

    if (!status)
        status = run(arguments, source);
    tamis_source_free(source);
    return status;
}

static int run_build(const struct arguments *arguments)
{
    if (!arguments->query.n_columns)
        return fail(EXIT_USAGE, "--column is missing; see `tamis zonemap build --help`");
    return with_source(arguments, build);
}

static int run_list(const struct arguments *arguments)
{
    return with_source(arguments, list);
}

static int run_show(const struct arguments *arguments)
{
    if (arguments->format && arguments->max_zones)
        return fail(EXIT_USAGE, "--sample is for the chart: leave out --format");
    return with_source(arguments, show);
}

static int run_drop(const struct arguments *arguments)
{
    return with_source(arguments, drop);
}

#define STORE_HELP                                                                                 \
    "SOURCE is a Lance dataset or file, a Parquet or Arrow IPC file, or a folder of those.\n"

static const struct flag build_flags[] = {
    {"--column", "C", "index this column or field; may be repeated", add_column, true},
    {"--name", "NAME", "replace the zonemap of this name (default: C)", set_name, false},
    {"--rows-per-zone", "N", "default 8192", set_rows_per_zone, false},
    {"--layout", "segments|consolidated", "a file for each worker, or one (default)", set_layout,
     false},
    {0},
};

static const struct flag name_flags[] = {
    {"--name", "NAME", "which zonemap, if there are several", set_name, false},
    {0},
};

static const struct flag show_flags[] = {
    {"--column", "C", "which column; enough to find its zonemap", add_column, false},
    {"--sample", "N", "draw only N zones, evenly spread", set_most_zones, false},
    {0},
};

const struct command zonemap_build_command = {
    .name = "zonemap build",
    .operand = "SOURCE",
    .summary = "Store a zonemap, which later scans use to skip rows",
    .details =
        STORE_HELP "Fragments that have not changed since the last build are not read again.\n",
    .flag_groups = {build_flags, reading_flags, version_flags, index_flags},
    .run = run_build,
};

const struct command zonemap_list_command = {
    .name = "zonemap list",
    .operand = "SOURCE",
    .summary = "List the stored zonemaps, and what they still cover",
    .details = STORE_HELP,
    .flag_groups = {format_flags, version_flags, index_flags},
    .run = run_list,
};

const struct command zonemap_show_command = {
    .name = "zonemap show",
    .operand = "SOURCE",
    .summary = "Draw the range of each zone",
    .details = STORE_HELP "Short bars prune well. With --format it gives the numbers instead.\n",
    .flag_groups = {name_flags, show_flags, format_flags, version_flags, index_flags},
    .run = run_show,
};

const struct command zonemap_drop_command = {
    .name = "zonemap drop",
    .operand = "SOURCE",
    .summary = "Remove a stored zonemap",
    .details = STORE_HELP,
    .flag_groups = {name_flags, version_flags, index_flags},
    .run = run_drop,
};
