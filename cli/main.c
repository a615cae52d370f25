/* The entry point of the `tamis` tool: finds the command that the arguments name, and runs it. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static const struct command *const commands[] = {
    &scan_command,         &take_command,         &explain_command,       &plan_command,
    &run_command,          &schema_command,       &zonemap_build_command, &zonemap_list_command,
    &zonemap_show_command, &zonemap_drop_command, &cpu_command,           NULL,
};

static void print_help(FILE *to)
{
    fputs("Filters Arrow data at the speed of memory.\n\n"
          "Usage: tamis COMMAND [ARGUMENT]...\n\n"
          "Commands:\n",
          to);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(to, "  %-14s %s\n", (*command)->name, (*command)->summary);
    fputs(
        "\nExample:\n"
        "  tamis scan orders.arrow --where \"quantity < 24\" --columns id,price --limit 10\n\n"
        "`tamis COMMAND --help` lists a command's options; `tamis --version` gives the version.\n"
        "Exit status: 0, 1 for a failure, 2 for wrong usage, 3 for what Tamis does not support.\n",
        to);
}

/* How many of the words spell the start of a command's name. Sets *whole if they spell it all. */
static size_t match_name(const char *name, char **words, bool *whole)
{
    size_t count = 0;

    for (*whole = false; !*whole && words[count]; count++) {
        const size_t length = strcspn(name, " ");

        if (strlen(words[count]) != length || strncmp(words[count], name, length) != 0)
            break;
        *whole = !name[length];
        name += length + 1;
    }
    return count;
}

static int dispatch(char **words, bool help)
{
    const struct command *const *command = commands;
    struct arguments arguments;
    size_t count = 0, longest = 0;

    for (bool whole; *command; command++) {
        count = match_name((*command)->name, words, &whole);
        longest = count > longest ? count : longest;
        if (whole)
            break;
    }
    if (!*command && longest && (help || (words[1] && asks_for_help(words[1])))) {
        print_help(stdout);
        return EXIT_OK;
    }
    if (!*command && longest)
        return fail(EXIT_USAGE,
                    "`tamis %s` needs one of the words that `tamis --help` lists after it", *words);
    if (!*command)
        return fail(EXIT_USAGE, "unknown command '%s'; see `tamis --help`", *words);

    int status =
        parse_arguments(*command, help ? (char *[]){"--help", NULL} : words + count, &arguments);

    if (!status && arguments.help)
        print_command_help(*command);
    else if (!status)
        status = (*command)->run(&arguments);
    free_arguments(&arguments);
    return status;
}

/* Handles SIGBUS, by which the system reports that a mapped input can no longer be read. */
static void lose_input(int unused)
{
    static const char message[] = "tamis: the source was cut short, or its disk failed, mid-scan\n";

    (void)unused;
    wipe_meter(); /* NOLINT(bugprone-signal-handler): it only calls write() */
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILED);
}

int main(int argc, char **argv)
{
    int status = EXIT_OK;

    signal(SIGPIPE, SIG_IGN);
    signal(SIGBUS, lose_input);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }

    const bool help = asks_for_help(argv[1]) || !strcmp(argv[1], "help");

    if (help && argc > 2)
        status = dispatch(argv + 2, true);
    else if (help)
        print_help(stdout);
    else if (!strcmp(argv[1], "--version"))
        printf("tamis %s\n", tamis_version());
    else
        status = dispatch(argv + 1, false);
    return status ? status : flush_standard_output();
}
