/* --param, which gives a filter a value that is never read as SQL. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli.h"

/* All that were given for one name. Several make a list. */
struct values {
    tamis_expr **members;
    size_t count;
};

static int add_name(struct parameters *all, const char *name)
{
    tamis_parameter *named = realloc(all->named, (all->count + 1) * sizeof *named);

    if (named)
        all->named = named;

    struct values *values = realloc(all->values, (all->count + 1) * sizeof *values);

    if (values)
        all->values = values;
    if (!named || !values)
        return fail(EXIT_FAILED, "out of memory");
    named[all->count] = (tamis_parameter){.name = name};
    values[all->count++] = (struct values){0};
    return EXIT_OK;
}

static int add_value(struct parameters *all, const char *name, tamis_expr *value)
{
    size_t i = 0;

    while (i < all->count && strcasecmp(all->named[i].name, name) != 0)
        i++;
    if (i == all->count && add_name(all, name))
        return EXIT_FAILED;

    struct values *values = &all->values[i];
    tamis_expr **members = realloc(values->members, (values->count + 1) * sizeof(void *));

    if (!members)
        return fail(EXIT_FAILED, "out of memory");
    values->members = members;
    members[values->count++] = value;
    return EXIT_OK;
}

int set_parameter(struct arguments *arguments, const struct flag *flag, char *value)
{
    struct parameters *all = &arguments->parameters;
    char *name = value, *text = strchr(value, '=');

    if (!text || !strcspn(name, ":="))
        return fail(EXIT_USAGE, "%s takes %s, not '%s'", flag->name, flag->value, value);
    if (!all->builder && tamis_builder_new(&all->builder, NULL))
        return fail(EXIT_FAILED, "out of memory");
    *text++ = '\0';

    char *type = strchr(name, ':');
    tamis_expr *expr = tamis_expr_string(all->builder, text, strlen(text));

    if (!expr)
        return fail(EXIT_FAILED, "out of memory");
    if (type) {
        *type++ = '\0';
        if (!(expr = tamis_expr_cast(all->builder, expr, type)))
            return fail(EXIT_USAGE, "%s %s: '%s' is not a value of the type '%s'", flag->name, name,
                        text, type);
    }
    return add_value(all, name, expr);
}

int finish_parameters(struct arguments *arguments)
{
    const struct parameters *all = &arguments->parameters;

    for (size_t i = 0; i < all->count; i++) {
        const struct values *values = &all->values[i];

        all->named[i].value = values->count == 1 ? values->members[0]
                                                 : tamis_expr_call(all->builder, "list",
                                                                   values->members, values->count);
        if (!all->named[i].value)
            return fail(EXIT_FAILED, "out of memory");
    }
    arguments->session.parameters = all->named;
    arguments->session.n_parameters = all->count;
    return EXIT_OK;
}

void free_parameters(struct parameters *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->values[i].members);
    free(all->values);
    free(all->named);
    tamis_builder_free(all->builder);
}
