#include "tests/functions/call.h"

tamis_error error;

const tamis_function *function_named(const char *name)
{
    const tamis_catalog *catalog = tamis_standard_catalog();

    for (size_t i = 0; i < catalog->n_functions; i++)
        if (strcmp(catalog->functions[i].name, name) == 0)
            return &catalog->functions[i];
    cr_assert_fail("there is no function %s", name);
    return NULL;
}

int bind_pattern(const char *name, const char *pattern, const char *flags, struct bound *out)
{
    const tamis_function *function = function_named(name);
    const tamis_string texts[] = {string_of(pattern), string_of(flags ? flags : "")};
    const tamis_argument constants[] = {{0}, {.strings = &texts[0]}, {.strings = &texts[1]}};
    tamis_binding binding = {constants, flags ? 3 : 2, function->context, {0}};
    const int status = function->bind(&binding, &error);

    *out = (struct bound){function, binding.state, binding.required};
    return status;
}

void unbind(struct bound *bound)
{
    bound->function->release(bound->state);
}

int match_one(const struct bound *bound, tamis_string subject, bool *out)
{
    const tamis_argument arguments[2] = {{.strings = &subject}};
    uint64_t rows = 1;
    int64_t result = 0;
    tamis_call call = {arguments, 2, 1, &rows, .integers = &result};
    const int status = bound->function->run(bound->state, &call, &error);

    *out = result;
    return status;
}

char *repeated(const char *piece, size_t times, const char *end)
{
    char *text = malloc(strlen(piece) * times + strlen(end) + 1), *at = text;

    cr_assert(text);
    for (size_t i = 0; i < times; i++)
        at = stpcpy(at, piece);
    stpcpy(at, end);
    return text;
}
