#include "arrow/match.h"

#include <string.h>

/* `names` tells whether the names of the children count. */
static bool same_type(const struct tam_field *a, const struct tam_field *b, bool names)
{
    if (strcmp(a->format, b->format) != 0 || a->n_children != b->n_children ||
        !a->dictionary != !b->dictionary)
        return false;
    names = names && (a->type == TAM_TYPE_STRUCT || a->type == TAM_TYPE_UNION);
    for (size_t i = 0; i < a->n_children; i++)
        if ((names && strcmp(a->children[i].name, b->children[i].name) != 0) ||
            !same_type(&a->children[i], &b->children[i], a->type != TAM_TYPE_MAP))
            return false;
    return !a->dictionary || same_type(a->dictionary, b->dictionary, true);
}

int tam_match_types(const struct tam_field *expected, const struct tam_field *found,
                    tamis_error *error)
{
    if (same_type(expected, found, true))
        return 0;
    return TAM_FAIL(error, EINVAL, "column \"%s\" is %s, not %s", found->name,
                    tam_type_name(found).text, tam_type_name(expected).text);
}

int tam_match_columns(const struct tam_field *expected, const struct tam_field *found,
                      tamis_error *error)
{
    const size_t n = TAM_MIN(expected->n_children, found->n_children);

    for (size_t i = 0; i < n; i++) {
        const struct tam_field *ours = &expected->children[i], *theirs = &found->children[i];

        if (strcmp(ours->name, theirs->name) != 0)
            return TAM_FAIL(error, EINVAL, "column %zu is \"%s\", not \"%s\"", i + 1, theirs->name,
                            ours->name);
        TAM_TRY(tam_match_types(ours, theirs, error));
    }
    if (n < expected->n_children)
        return TAM_FAIL(error, EINVAL, "column \"%s\" is missing", expected->children[n].name);
    if (n < found->n_children)
        return TAM_FAIL(error, EINVAL, "column \"%s\" is extra", found->children[n].name);
    return 0;
}
