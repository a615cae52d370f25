#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static const struct command *const commands[] = {
    &scan_command, &explain_command, &schema_command, &cpu_command, NULL,
};

static void print_help(FILE *to)
{
    fputs("Filters Arrow data at the speed of memory.\n\n"
          "Usage: tamis COMMAND [ARGUMENT]...\n\n"
          "Commands:\n",
          to);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(to, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs(
        "\nExample:\n"
        "  tamis scan orders.arrow --where \"quantity < 24\" --columns id,price --limit 10\n\n"
        "`tamis COMMAND --help` lists a command's options; `tamis --version` gives the version.\n"
        "Exit status: 0, 1 for a failure, 2 for wrong usage, 3 for what Tamis does not support.\n",
        to);
}

static int run_command(const char *name, char **words)
{
    const struct command *const *command = commands;
    struct arguments arguments;

    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    if (!*command)
        return fail(EXIT_USAGE, "unknown command '%s'; see `tamis --help`", name);

    int status = parse_arguments(*command, words, &arguments);

    if (!status && arguments.help)
        print_command_help(*command);
    else if (!status)
        status = (*command)->run(&arguments);
    free_arguments(&arguments);
    return status;
}

/* Inputs are mapped, so this is how the system tells that one can no longer be read. */
static void lose_input(int unused)
{
    static const char message[] = "tamis: the source was cut short, or its disk failed, mid-scan\n";

    (void)unused;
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
        status = run_command(argv[2], (char *[]){"--help", NULL});
    else if (help)
        print_help(stdout);
    else if (!strcmp(argv[1], "--version"))
        printf("tamis %s\n", tamis_version());
    else
        status = run_command(argv[1], argv + 2);
    return status ? status : flush_standard_output();
}
