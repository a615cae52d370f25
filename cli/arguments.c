/* Parses a command's flags and operand, and prints its help. Unlike getopt_long(), it refuses
 * abbreviations, which a new flag would break, and repeated flags, which would silently drop a
 * filter. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

/* Returns the command's flag of this index, or NULL past the last. A command has under 64. */
static const struct flag *flag_at(const struct command *command, size_t index)
{
    for (size_t i = 0; i < MAX_FLAG_GROUPS && command->flag_groups[i]; i++)
        for (const struct flag *flag = command->flag_groups[i]; flag->name; flag++)
            if (!index--)
                return flag;
    return NULL;
}

static bool is_among(const struct flag *flag, const struct flag *group)
{
    while (group->name && group != flag)
        group++;
    return group == flag;
}

static bool spells(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && !memcmp(text, word, length);
}

/* Parses `--name`, `--name=value` or `--name value`, and leaves *words at the last word used. */
static int parse_flag(const struct command *command, char ***words, uint64_t *seen,
                      struct arguments *out)
{
    char *word = **words;
    const size_t length = strcspn(word, "=");
    char *value = word[length] ? word + length + 1 : NULL;
    const struct flag *flag;
    size_t index = 0;

    while ((flag = flag_at(command, index)) && !spells(word, length, flag->name))
        index++;
    if (!flag)
        return fail(EXIT_USAGE, "unknown option '%.*s'; see `tamis %s --help`", (int)length, word,
                    command->name);
    if (*seen >> index & 1 && !flag->repeats)
        return fail(EXIT_USAGE, "%s is given twice", flag->name);
    *seen |= UINT64_C(1) << index;
    if (!is_among(flag, reading_flags) && !is_among(flag, split_flags))
        out->query_flag = flag->name;

    if (!flag->value && value)
        return fail(EXIT_USAGE, "%s takes no value", flag->name);
    if (flag->value && !value && !(value = *++*words))
        return fail(EXIT_USAGE, "%s needs a value: %s", flag->name, flag->value);
    return flag->set(out, flag, value);
}

bool asks_for_help(const char *word)
{
    return !strcmp(word, "--help") || !strcmp(word, "-h");
}

int parse_arguments(const struct command *command, char **words, struct arguments *out)
{
    bool flags_ended = false;
    char **last_operand = NULL;
    uint64_t seen = 0;

    *out =
        (struct arguments){.query.size = sizeof out->query,
                           .query.session = &out->session,
                           .open.size = sizeof out->open,
                           .session = {sizeof out->session, .catalog = tamis_standard_catalog()}};
    for (; *words && !out->help; words++) {
        const char *word = *words;
        int status = EXIT_OK;

        if (flags_ended || word[0] != '-' || !word[1]) {
            /* Only paths that stand together are a list, as a shell gives one. Any other word is
             * more likely part of a filter without quotes. */
            const bool is_listed = last_operand && last_operand + 1 == words &&
                                   !strcmp(command->operand, "SOURCE") &&
                                   strcmp(out->operand, "-") != 0;

            if ((out->operand && !is_listed) || !command->operand)
                return fail(EXIT_USAGE, "unexpected argument '%s'; see `tamis %s --help`", word,
                            command->name);
            if (!is_listed)
                out->operand = word;
            else if (!out->open.n_more_paths++)
                out->open.more_paths = (const char *const *)words;
            last_operand = words;
        } else if (!strcmp(word, "--")) {
            flags_ended = true;
        } else if (asks_for_help(word)) {
            out->help = true;
        } else if ((status = parse_flag(command, &words, &seen, out))) {
            return status;
        }
    }
    if (command->operand && !out->operand && !out->help)
        return fail(EXIT_USAGE, "%s is missing; see `tamis %s --help`", command->operand,
                    command->name);
    return finish_parameters(out);
}

void free_arguments(struct arguments *arguments)
{
    free_parameters(&arguments->parameters);
    free(arguments->column_storage);
    free(arguments->address_storage);
}

void print_command_help(const struct command *command)
{
    enum { HELP_COLUMN = 36 };
    const struct flag *flag = flag_at(command, 0);

    printf("%s.\n\nUsage: tamis %s", command->summary, command->name);
    if (command->operand)
        printf(" %s", command->operand);
    printf("%s\n\n%s%s", flag ? " [OPTION]..." : "", command->details, flag ? "\nOptions:\n" : "");
    for (size_t i = 0; (flag = flag_at(command, i)); i++) {
        const int width = printf("  %s %s", flag->name, flag->value ? flag->value : "");

        printf("%*s%s\n", HELP_COLUMN - width, "", flag->help);
    }
}

int parse_number(const struct flag *flag, const char *value, int64_t min, int64_t max, int64_t *out)
{
    char *end;

    errno = 0;
    *out = strtoll(value, &end, 10);
    if (end == value || *end || *out < min)
        return fail(EXIT_USAGE, "%s takes a whole number of at least %" PRId64 ", not '%s'",
                    flag->name, min, value);
    if (errno || *out > max)
        return fail(EXIT_USAGE, "%s takes at most %" PRId64 ", not '%s'", flag->name, max, value);
    return EXIT_OK;
}

int parse_choice(const struct flag *flag, const char *value, int *index)
{
    const char *choice = flag->value;

    for (*index = 0; *choice; ++*index) {
        const size_t length = strcspn(choice, "|");

        if (spells(choice, length, value))
            return EXIT_OK;
        choice += length + (choice[length] == '|');
    }
    return fail(EXIT_USAGE, "%s takes %s, not '%s'", flag->name, flag->value, value);
}
