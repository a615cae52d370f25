/* `tamis plan` and `tamis run`: write a scan descriptor as JSON, and run one. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

static int run_plan(const struct arguments *arguments)
{
    tamis_descriptor *descriptor = NULL;
    tamis_error error;
    char *json;
    int status;

    if (!strcmp(arguments->operand, "-"))
        return fail(EXIT_FALLBACK, "UNSUPPORTED_STORAGE: standard input cannot be read again");
    if (!(status = tamis_descriptor_plan(arguments->operand, &arguments->open, &arguments->query,
                                         &descriptor, &error)) &&
        !(status = tamis_descriptor_to_json(descriptor, &json, &error))) {
        for (size_t i = 0; tamis_descriptor_warning(descriptor, i); i++)
            warn(tamis_descriptor_warning(descriptor, i));
        print_and_free(json);
        putchar('\n');
    }
    tamis_descriptor_free(descriptor);
    return report(status, &error);
}

/* Reads one byte past the limit, for the library to refuse. Untouched pages cost nothing. */
static int read_descriptor(const char *path, tamis_descriptor **out)
{
    const bool is_piped = !strcmp(path, "-");
    const char *name = is_piped ? "standard input" : path;

    if (is_piped && isatty(STDIN_FILENO))
        return fail(EXIT_USAGE, "standard input is a terminal; pipe a descriptor in, or name one");

    FILE *file = is_piped ? stdin : fopen(path, "rb");
    char *json = file ? malloc(TAMIS_MAX_DESCRIPTOR_SIZE + 1) : NULL;
    const size_t size = json ? fread(json, 1, TAMIS_MAX_DESCRIPTOR_SIZE + 1, file) : 0;
    tamis_error error;
    int status;

    if (!json || ferror(file))
        status = fail(EXIT_FAILED, "%s: cannot read a descriptor: %s", name, strerror(errno));
    else if ((status = tamis_descriptor_from_json(json, size, out, &error)) && status != ENOTSUP)
        status = fail(EXIT_FAILED, "%s: %s", name, error.message);
    else
        status = report(status, &error);
    if (file && !is_piped)
        fclose(file);
    free(json);
    return status;
}

int scan_descriptor(const struct arguments *arguments, tamis_scan **out)
{
    const tamis_run_options options = {.size = sizeof options,
                                       .has_split = arguments->has_split,
                                       .split = arguments->split,
                                       .threads = arguments->query.threads,
                                       .max_buffer_size = arguments->open.max_buffer_size,
                                       .memory_map = arguments->open.memory_map,
                                       .interrupted = poll_scan,
                                       .full_batches = arguments->query.full_batches};
    tamis_descriptor *descriptor = NULL;
    tamis_error error;
    int status = read_descriptor(arguments->operand, &descriptor);

    if (!status)
        status = report(tamis_descriptor_scan(descriptor, &options, out, &error), &error);
    if (!status)
        print_warnings(*out);
    tamis_descriptor_free(descriptor);
    return status;
}

/* An IPC stream may start with a length, so with any byte; but its fourth is then zero or 0xff. */
bool is_descriptor(const char *path)
{
    struct stat info;
    FILE *file = !stat(path, &info) && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    char head[256] = {0};

    if (!file)
        return false;
    (void)!fread(head, 1, sizeof head - 1, file);
    fclose(file);
    return (strlen(head) >= 4 && head[strspn(head, "\xef\xbb\xbf \t\r\n")] == '{') ||
           !memcmp(head, "\xff\xfe{", 4) || !memcmp(head, "\xfe\xff\0{", 4);
}

static int run_run(const struct arguments *arguments)
{
    return write_scan(arguments, scan_descriptor);
}

static int set_split(struct arguments *arguments, const struct flag *flag, char *value)
{
    arguments->has_split = true;
    return parse_number(flag, value, 0, INT64_MAX, &arguments->split);
}

const struct flag split_flags[] = {
    {"--split", "K", "take only this split of the descriptor", set_split, false},
    {0},
};

const struct command plan_command = {
    .name = "plan",
    .operand = "SOURCE",
    .summary = "Print a scan's descriptor: JSON that `tamis run` executes",
    .details =
        "SOURCE is a Lance dataset or file, a Parquet or Arrow IPC file, or a folder of such "
        "files.\nA run gives at most --limit rows, whether of one split or of all.\n",
    .flag_groups = {query_flags, reading_flags, version_flags, index_flags},
    .run = run_plan,
};

const struct command run_command = {
    .name = "run",
    .operand = "DESCRIPTOR",
    .summary = "Run one split of a descriptor, or all of them",
    .details = "DESCRIPTOR is a file from `tamis plan`, or - for standard input.\n",
    .flag_groups = {split_flags, reading_flags, format_flags, output_flags},
    .run = run_run,
};
