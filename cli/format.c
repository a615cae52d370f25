/* Chooses the output format when --format is not given. A file that is being replaced keeps its
 * format; otherwise the file's extension decides. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

#define SAY_WHICH "choose another name, or give --format to replace it"

enum { SAMPLE_SIZE = 512 };

/* The first and the last bytes of a file, which may be the same ones. A NUL follows each. */
struct sample {
    char head[SAMPLE_SIZE + 1], tail[SAMPLE_SIZE + 1];
    size_t size;
};

bool is_terminal(const char *path)
{
    struct stat file;

    if (!path)
        return isatty(STDOUT_FILENO);
    if (stat(path, &file) || !S_ISCHR(file.st_mode))
        return false;

    const int fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK);
    const bool terminal = isatty(fd);

    if (fd >= 0)
        close(fd);
    return terminal;
}

/* `extensions` ends in NULL. */
static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = path ? strrchr(path, '.') : NULL;

    for (; dot && *extensions; extensions++)
        if (!strcasecmp(dot + 1, *extensions))
            return true;
    return false;
}

static int format_of_name(const char *path, tamis_output_format *out)
{
    /* JSON lines under such a name would mislead, and a later release could not write the real
     * thing. */
    static const char *const foreign[] = {"parquet", "pq",  "lance", "orc", "avro",
                                          "csv",     "tsv", "xlsx",  "gz",  "zst",
                                          "lz4",     "bz2", "xz",    "zip", NULL};

    if (has_extension(path, foreign))
        return fail(EXIT_USAGE, "%s: Tamis does not write this format; use .arrow or .jsonl", path);
    if (has_extension(path, (const char *[]){"arrow", "feather", "ipc", NULL}))
        *out = TAMIS_OUTPUT_IPC_FILE;
    else if (has_extension(path, (const char *[]){"arrows", NULL}))
        *out = TAMIS_OUTPUT_IPC_STREAM;
    else if (has_extension(path, (const char *[]){"txt", NULL}) || is_terminal(path))
        *out = TAMIS_OUTPUT_TABLE;
    else
        *out = TAMIS_OUTPUT_JSONL;
    return EXIT_OK;
}

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static bool ends_with(const struct sample *sample, const char *suffix)
{
    const size_t size = strlen(suffix);

    return sample->size >= size && !memcmp(sample->tail + sample->size - size, suffix, size);
}

/* Whether the output replaces a file. A path that names an open file descriptor is written in
 * place. */
static bool replaces_content(const char *path)
{
    struct stat file;

    return path && !starts_with(path, "/dev/std") && !starts_with(path, "/dev/fd/") &&
           !starts_with(path, "/proc/") && !stat(path, &file) && S_ISREG(file.st_mode) &&
           file.st_size;
}

static bool read_sample(FILE *file, struct sample *out)
{
    out->size = fread(out->head, 1, SAMPLE_SIZE, file);
    return !ferror(file) && !fseek(file, -(long)out->size, SEEK_END) &&
           fread(out->tail, 1, out->size, file) == out->size;
}

static bool is_text(const struct sample *sample)
{
    for (size_t i = 0; i < sample->size; i++) {
        const unsigned char c = (unsigned char)sample->head[i];

        if (c < ' ' && c != '\t' && c != '\n' && c != '\r')
            return false;
    }
    return true;
}

/* Whether the first line is an object, as that of a JSON document with indents is not. */
static bool is_json_lines(FILE *file)
{
    int first = 0, last = 0;

    if (fseek(file, 0, SEEK_SET))
        return false;
    for (int c; (c = getc(file)) != EOF && c != '\n';) {
        if (c == ' ' || c == '\t' || c == '\r')
            continue;
        first = first ? first : c;
        last = c;
    }
    return first == '{' && last == '}';
}

/* Our tables end with their number of rows. */
static bool is_table(const struct sample *sample)
{
    return ends_with(sample, " rows)\n") || ends_with(sample, "(1 row)\n");
}

/* One short line without fields, such as `echo > FILE` leaves, is in no format. */
static bool is_placeholder(const struct sample *sample)
{
    const size_t plain = strcspn(sample->head, ",;|\t{[<\r\n");

    return sample->size < SAMPLE_SIZE && plain + ends_with(sample, "\n") == sample->size;
}

/* Streams from before Arrow 0.15 start with no marker, so only reading one tells. */
static bool is_ipc_stream(const char *path, const struct sample *sample)
{
    tamis_source *source = NULL;
    const bool is_stream = starts_with(sample->head, "\xff\xff\xff\xff") ||
                           !tamis_source_open(path, NULL, &source, NULL);

    tamis_source_free(source);
    return is_stream;
}

static int refuse(const char *path, const char *content)
{
    return fail(EXIT_USAGE, "%s holds %s, which Tamis does not write: " SAY_WHICH, path, content);
}

/* Leaves *out unchanged if the file is in no known format. */
static int format_of_content(const char *path, FILE *file, const struct sample *sample,
                             tamis_output_format *out)
{
    if (starts_with(sample->head, "ARROW1") && !is_text(sample))
        *out = TAMIS_OUTPUT_IPC_FILE;
    else if (starts_with(sample->head, "PAR1") && ends_with(sample, "PAR1"))
        return refuse(path, "Parquet");
    else if (ends_with(sample, "LANC"))
        return refuse(path, "Lance");
    else if (!is_text(sample) && is_ipc_stream(path, sample))
        *out = TAMIS_OUTPUT_IPC_STREAM;
    else if (!is_text(sample))
        return refuse(path, "an unknown format");
    else if (is_table(sample))
        *out = TAMIS_OUTPUT_TABLE;
    else if (is_json_lines(file))
        *out = TAMIS_OUTPUT_JSONL;
    else if (!is_placeholder(sample))
        return refuse(path, "CSV or other text");
    return EXIT_OK;
}

int guess_format(const char *path, tamis_output_format *out)
{
    struct sample sample = {0};
    int status = format_of_name(path, out);

    if (status || !replaces_content(path))
        return status;

    FILE *file = fopen(path, "rbe");

    if (file && read_sample(file, &sample))
        status = format_of_content(path, file, &sample, out);
    else
        status = fail(EXIT_FAILED, "%s: cannot read it to keep its format (%s): " SAY_WHICH, path,
                      strerror(errno));
    if (file)
        fclose(file);
    return status;
}
