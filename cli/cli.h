/* Declarations shared by the commands of the `tamis` tool. To add a command, define a `struct
 * command` in a file of its own, and list it in main.c.
 *
 * A function that can fail prints the cause on standard error, and returns an exit status. */
#ifndef TAMIS_CLI_H
#define TAMIS_CLI_H

#include <tamis/descriptor.h>
#include <tamis/formats.h>
#include <tamis/tamis.h>

enum exit_status { EXIT_OK, EXIT_FAILED, EXIT_USAGE, EXIT_FALLBACK };

enum format { FORMAT_UNSET, FORMAT_TABLE, FORMAT_JSONL, FORMAT_ARROW };

struct parameters {
    tamis_builder *builder;
    tamis_parameter *named;
    struct values *values; /* for each of those */
    size_t count;
};

/* A parsed command line. */
struct arguments {
    const char *operand;
    tamis_scan_options query;
    tamis_session session; /* that of `query` */
    struct parameters parameters;
    void *column_storage, *address_storage;
    tamis_open_options open;
    bool has_split;
    int64_t split;
    const char *name; /* of a zonemap */
    int64_t rows_per_zone, max_zones;
    tamis_store_layout layout;
    enum format format;
    const char *output;
    bool count, stats, help;
    const char *query_flag; /* the last query flag given; a descriptor allows none */
};

struct flag {
    const char *name;
    const char *value; /* its name in the help; NULL if the flag takes none */
    const char *help;
    int (*set)(struct arguments *arguments, const struct flag *flag, char *value);
    bool repeats;
};

enum { MAX_FLAG_GROUPS = 6 };

struct command {
    const char *name;    /* one word or two */
    const char *operand; /* its name in the help; NULL if the command takes none */
    const char *summary, *details;
    const struct flag *flag_groups[MAX_FLAG_GROUPS]; /* each ends with a flag without a name */
    int (*run)(const struct arguments *arguments);
};

extern const struct command scan_command, take_command, explain_command, plan_command, run_command,
    schema_command, cpu_command, zonemap_build_command, zonemap_list_command, zonemap_show_command,
    zonemap_drop_command;

/* arguments.c */

/* `words` follow the command's name, end in NULL, and may be modified. */
int parse_arguments(const struct command *command, char **words, struct arguments *out);
void free_arguments(struct arguments *arguments);
void print_command_help(const struct command *command);
bool asks_for_help(const char *word);

int parse_number(const struct flag *flag, const char *value, int64_t min, int64_t max,
                 int64_t *out);
/* Finds the value among the choices that the flag lists, as in "sql|ieee". */
int parse_choice(const struct flag *flag, const char *value, int *index);

/* parameters.c */

int set_parameter(struct arguments *arguments, const struct flag *flag, char *value);
/* Gives them to the session, after the last flag. */
int finish_parameters(struct arguments *arguments);
void free_parameters(struct parameters *all);

/* query.c */

#define SOURCE_HELP                                                                                \
    "SOURCE is a Lance dataset or file, a Parquet or Arrow IPC file, a folder of such files,\n"    \
    "a pattern, several of these side by side, or - for standard input.\n"

extern const struct flag query_flags[], reading_flags[], index_flags[], version_flags[];
extern const struct flag column_flags[]; /* those of query_flags that choose no rows */

int open_source(const struct arguments *arguments, tamis_source **out);
int plan_scan(const struct arguments *arguments, tamis_source *source, tamis_scan **out);
/* Calls open_source(), then plan_scan(). */
int plan_query(const struct arguments *arguments, tamis_scan **out);

/* descriptor.c */

extern const struct flag split_flags[];

bool is_descriptor(const char *path);
int scan_descriptor(const struct arguments *arguments, tamis_scan **out);

/* format.c: a NULL path is standard output. */

bool is_terminal(const char *path);
/* Chooses the format when --format is not given. Fails rather than change an existing file's. */
int guess_format(const char *path, tamis_output_format *out);

/* output.c */

extern const struct flag output_flags[], format_flags[];

/* Checks the output flags, and chooses the format. */
int choose_output(const struct arguments *arguments, tamis_write_options *out);
/* Makes a scan, runs it, and writes its rows or their number. */
int write_scan(const struct arguments *arguments,
               int (*make)(const struct arguments *arguments, tamis_scan **out));

/* interrupt.c */

/* Gives a handler to those of SIGHUP, SIGINT and SIGTERM that are not ignored. */
void handle_ending_signals(void (*handler)(int number));
/* Wipes the meter, and lets the signal end the process. */
void end_by_signal(int number);
/* As tamis_write(), but a signal that ends the process first lets it remove the unfinished file. */
int write_unless_interrupted(struct ArrowArrayStream *stream, const char *path,
                             const tamis_write_options *options, tamis_error *error);
/* The `interrupted` callback for tamis_scan_options. It also keeps the meter going. */
bool poll_scan(void *unused);

/* meter.c: all of these do nothing unless standard error is a terminal. */

/* `scan` is for show_scan_progress(), and may be NULL. */
void start_meter(tamis_scan *scan);
void show_scan_progress(void);
/* The `progress` callback for tamis_zonemap_options. */
void show_build_progress(void *unused, int64_t done, int64_t fragments, int64_t rows);
void stop_meter(void);
/* For signal handlers. */
void wipe_meter(void);

/* report.c */

__attribute__((format(printf, 2, 3))) int fail(enum exit_status status, const char *format, ...);
void warn(const char *message);
void print_warnings(const tamis_scan *scan);
/* Prints the library's error if `status` is a failure. Returns the exit status. */
int report(int status, const tamis_error *error);
/* Prints text from the command line, with '?' for control characters other than tab and newline. */
void print_harmless(const char *text);
/* Prints text that the library returned, and frees it. */
void print_and_free(char *text);
/* Fails if anything printed to standard output did not arrive. */
int flush_standard_output(void);

#endif
