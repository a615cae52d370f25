/* The flags that choose rows and columns, and the steps that open a SOURCE and plan its scan. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static int set_where(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag;
    arguments->query.where = value;
    return EXIT_OK;
}

/* The first comma outside quotes, or else the end. A quote that is never closed is a character. */
static char *end_of_column(char *text)
{
    for (; *text && *text != ','; text++) {
        char *closing = *text == '"' || *text == '`' ? strchr(text + 1, *text) : NULL;

        if (closing)
            text = closing;
    }
    return text;
}

static int set_columns(struct arguments *arguments, const struct flag *flag, char *value)
{
    const char **columns = calloc(strlen(value) / 2 + 1, sizeof *columns);

    if (!columns)
        return fail(EXIT_FAILED, "out of memory");
    arguments->query.columns = arguments->column_storage = columns;
    for (bool more = true; more;) {
        char *name = value + strspn(value, " "), *end = end_of_column(name);

        more = *end == ',';
        value = end + 1;
        while (end > name && end[-1] == ' ')
            end--;
        if (end == name)
            return fail(EXIT_USAGE, "%s holds an empty name", flag->name);
        *end = '\0';
        columns[arguments->query.n_columns++] = name;
    }
    return EXIT_OK;
}

static int set_limit(struct arguments *arguments, const struct flag *flag, char *value)
{
    arguments->query.has_limit = true;
    return parse_number(flag, value, 0, INT64_MAX, &arguments->query.limit);
}

static int set_offset(struct arguments *arguments, const struct flag *flag, char *value)
{
    return parse_number(flag, value, 0, INT64_MAX, &arguments->query.offset);
}

static int set_float_order(struct arguments *arguments, const struct flag *flag, char *value)
{
    int index;
    const int status = parse_choice(flag, value, &index);

    arguments->query.float_order = index ? TAMIS_FLOAT_IEEE : TAMIS_FLOAT_SQL;
    return status;
}

static int set_time_zone(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag;
    arguments->session.time_zone = value;
    return EXIT_OK;
}

static int set_vectors(struct arguments *arguments, const struct flag *flag, char *value)
{
    int index;
    const int status = parse_choice(flag, value, &index);

    arguments->query.vectors_as_lists = true;
    arguments->query.vector_element = index == 0   ? TAMIS_ELEMENT_FLOAT32
                                      : index == 1 ? TAMIS_ELEMENT_FLOAT64
                                                   : TAMIS_ELEMENT_DEFAULT;
    return status;
}

static int set_threads(struct arguments *arguments, const struct flag *flag, char *value)
{
    int64_t threads;
    const int status = parse_number(flag, value, 0, INT_MAX, &threads);

    arguments->query.threads = (int)threads;
    return status;
}

static int set_max_buffer_size(struct arguments *arguments, const struct flag *flag, char *value)
{
    return parse_number(flag, value, 1, INT64_MAX, &arguments->open.max_buffer_size);
}

static int set_memory_map(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag, (void)value;
    arguments->open.memory_map = true;
    return EXIT_OK;
}

static int set_batch_size(struct arguments *arguments, const struct flag *flag, char *value)
{
    return parse_number(flag, value, 1, INT64_MAX, &arguments->query.batch_size);
}

static int set_index(struct arguments *arguments, const struct flag *flag, char *value)
{
    arguments->open.index_folder = value;
    return *value ? EXIT_OK : fail(EXIT_USAGE, "%s needs the name of a folder", flag->name);
}

/* No tag holds a colon, so `tag:` can mark one that looks like a number. */
static int set_version(struct arguments *arguments, const struct flag *flag, char *value)
{
    static const char mark[] = "tag:";
    const char *digits = value + (*value == '-');

    if (digits[strspn(digits, "0123456789")]) {
        arguments->open.tag = value + (strncmp(value, mark, strlen(mark)) ? 0 : strlen(mark));
        return EXIT_OK;
    }
    errno = 0;
    arguments->open.version = strtoull(digits, NULL, 10);
    if (errno || digits != value || !arguments->open.version)
        return fail(EXIT_USAGE, "%s takes a version, from 1 on, or a tag, not '%s'", flag->name,
                    value);
    return EXIT_OK;
}

static int set_no_index(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag, (void)value;
    arguments->query.ignore_stored_zonemaps = true;
    return EXIT_OK;
}

static int set_no_statistics(struct arguments *arguments, const struct flag *flag, char *value)
{
    (void)flag, (void)value;
    arguments->query.ignore_statistics = true;
    return EXIT_OK;
}

const struct flag query_flags[] = {
    {"--where", "SQL", "keep the rows for which this is true", set_where, false},
    {"--param", "NAME[:TYPE]=VALUE", "give $NAME a value; repeat it for a list", set_parameter,
     true},
    {"--time-zone", "ZONE", "read the filter's times in this zone (default UTC)", set_time_zone,
     false},
    {"--columns", "a,b.c", "keep these columns, in this order", set_columns, false},
    {"--limit", "N", "stop after N rows", set_limit, false},
    {"--offset", "N", "first skip N of the rows that pass", set_offset, false},
    {"--float-order", "sql|ieee", "NaN is greatest (sql, default) or unordered", set_float_order,
     false},
    {"--vectors", "float32|float64|stored", "give vectors as fixed-size lists of this", set_vectors,
     false},
    {"--no-index", NULL, "use no stored zonemap", set_no_index, false},
    {"--no-statistics", NULL, "do not trust the statistics in files", set_no_statistics, false},
    {"--batch-size", "N", "put at most N rows in a batch (default 65536)", set_batch_size, false},
    {0},
};

const struct flag column_flags[] = {
    {"--columns", "a,b.c", "keep these columns, in this order", set_columns, false},
    {"--vectors", "float32|float64|stored", "give vectors as fixed-size lists of this", set_vectors,
     false},
    {"--batch-size", "N", "put at most N rows in a batch (default 65536)", set_batch_size, false},
    {0},
};

const struct flag reading_flags[] = {
    {"--threads", "N", "use N threads (default 0: one for each CPU)", set_threads, false},
    {"--max-buffer-size", "BYTES", "decompress no larger buffer (default 2 GiB)",
     set_max_buffer_size, false},
    {"--memory-map", NULL, "map files, which must then never change", set_memory_map, false},
    {0},
};

const struct flag version_flags[] = {
    {"--at-version", "V", "read this version or tag of a Lance dataset", set_version, false},
    {0},
};

const struct flag index_flags[] = {
    {"--index", "DIR", "zonemaps are stored in DIR, not beside the data", set_index, false},
    {0},
};

int open_source(const struct arguments *arguments, tamis_source **out)
{
    const char *path = arguments->operand;
    tamis_error error;

    if (strcmp(path, "-") != 0)
        return report(tamis_source_open(path, &arguments->open, out, &error), &error);
    if (isatty(STDIN_FILENO))
        return fail(EXIT_USAGE, "standard input is a terminal; pipe Arrow data in, or name a file");
    return report(
        tamis_source_open_fd(STDIN_FILENO, "standard input", &arguments->open, out, &error),
        &error);
}

int plan_scan(const struct arguments *arguments, tamis_source *source, tamis_scan **out)
{
    static const char *const no_columns[] = {NULL};
    tamis_scan_options options = arguments->query;
    tamis_error error;

    options.interrupted = poll_scan;
    /* All columns would take the schema of every file of a folder. */
    if (arguments->count && !options.columns && !options.vectors_as_lists)
        options.columns = no_columns;

    const int status = report(tamis_scan_new(source, &options, out, &error), &error);

    if (!status)
        print_warnings(*out);
    return status;
}

int plan_query(const struct arguments *arguments, tamis_scan **out)
{
    tamis_source *source = NULL;
    int status = open_source(arguments, &source);

    if (!status)
        status = plan_scan(arguments, source, out);
    tamis_source_free(source);
    return status;
}
