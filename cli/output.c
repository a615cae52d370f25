/* Writes a scan's rows, count and statistics, as the output flags ask. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

static int set_count(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag, (void)value;
    arguments->count = true;
    return EXIT_OK;
}

static int set_format(struct arguments *arguments, const struct flag *flag, char *value)
{
    int index;
    const int status = parse_choice(flag, value, &index);

    arguments->format = FORMAT_TABLE + index;
    return status;
}

static int set_output(struct arguments *arguments, const struct flag *flag, char *value)
{
    arguments->output = strcmp(value, "-") ? value : NULL;
    return *value ? EXIT_OK : fail(EXIT_USAGE, "%s needs the name of a file", flag->name);
}

static int set_full_batches(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag, (void)value;
    arguments->query.full_batches = true;
    return EXIT_OK;
}

static int set_stats(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag, (void)value;
    arguments->stats = true;
    return EXIT_OK;
}

const struct flag format_flags[] = {
    {"--format", "table|jsonl|arrow", "default: table on a terminal, else jsonl", set_format,
     false},
    {0},
};

const struct flag output_flags[] = {
    {"--count", NULL, "print only the number of rows", set_count, false},
    {"--output", "FILE", "write to FILE, in the format it has, or its extension's", set_output,
     false},
    {"--full-batches", NULL, "fill each batch of Arrow output but the last", set_full_batches,
     false},
    {"--stats", NULL, "print what was read, as JSON on standard error", set_stats, false},
    {0},
};

int choose_output(const struct arguments *arguments, tamis_write_options *out)
{
    *out = (tamis_write_options){.size = sizeof *out};
    if (arguments->count)
        return arguments->output ? fail(EXIT_USAGE, "--count prints a number: leave out --output")
                                 : EXIT_OK;
    switch (arguments->format) {
    case FORMAT_UNSET:
        return guess_format(arguments->output, &out->format);
    case FORMAT_TABLE:
        out->format = TAMIS_OUTPUT_TABLE;
        break;
    case FORMAT_JSONL:
        out->format = TAMIS_OUTPUT_JSONL;
        break;
    case FORMAT_ARROW:
        if (is_terminal(arguments->output))
            return fail(EXIT_USAGE, "Arrow data is binary, and is not written to a terminal; "
                                    "use --output FILE or a pipe");
        out->format = arguments->output ? TAMIS_OUTPUT_IPC_FILE : TAMIS_OUTPUT_IPC_STREAM;
    }
    return EXIT_OK;
}

/* Whether the output may show on the terminal. The program at the end of a pipe may print it. */
static bool may_reach_terminal(const char *path)
{
    struct stat file;

    if (path ? stat(path, &file) : fstat(STDOUT_FILENO, &file))
        return false;
    return S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode) || is_terminal(path);
}

static int print_count(tamis_scan *scan)
{
    tamis_error error;
    int64_t count;

    if (is_terminal(NULL) || !may_reach_terminal(NULL))
        start_meter(scan);

    const int status = tamis_scan_count(scan, &count, &error);

    stop_meter();
    if (status)
        return report(status, &error);
    printf("%" PRId64 "\n", count);
    return flush_standard_output();
}

static int write_rows(tamis_scan *scan, const char *path, const tamis_write_options *options)
{
    struct ArrowArrayStream stream;
    tamis_error error;

    if (!may_reach_terminal(path))
        start_meter(scan);

    int status = tamis_scan_stream(scan, &stream, &error);

    if (!status)
        status = path ? write_unless_interrupted(&stream, path, options, &error)
                      : tamis_write_fd(&stream, STDOUT_FILENO, "standard output", options, &error);
    stop_meter();
    return report(status, &error);
}

static int print_stats(tamis_scan *scan)
{
    tamis_scan_stats stats = {.size = sizeof stats};

    tamis_scan_get_stats(scan, &stats, NULL);
    fprintf(stderr,
            "{\"fragments_total\":%" PRId64 ",\"fragments_read\":%" PRId64 ",\"rows_read\":%" PRId64
            ",\"rows_skipped\":%" PRId64 ",\"rows_accepted\":%" PRId64 ",\"rows_out\":%" PRId64
            "}\n",
            stats.fragments_total, stats.fragments_read, stats.rows_read, stats.rows_skipped,
            stats.rows_accepted, stats.rows_out);
    /* There is nowhere left to say why. */
    return ferror(stderr) && errno != EPIPE ? EXIT_FAILED : EXIT_OK;
}

int write_scan(const struct arguments *arguments,
               int (*make)(const struct arguments *arguments, tamis_scan **out))
{
    tamis_write_options options;
    tamis_scan *scan = NULL;
    int status;

    if (!(status = choose_output(arguments, &options)) && !(status = make(arguments, &scan)))
        status =
            arguments->count ? print_count(scan) : write_rows(scan, arguments->output, &options);
    if (!status && arguments->stats)
        status = print_stats(scan);
    tamis_scan_free(scan);
    return status;
}
