/* The public functions that copy and compare a host's schemas. */
#include <tamis/schema.h>

#include "arrow/match.h"

int tamis_schema_copy(const struct ArrowSchema *schema, struct ArrowSchema *out, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_field *field;
    int status = tam_field_import(&arena, schema, &field, error);

    if (!status)
        status = tam_field_export(field, out, error);
    tam_arena_free(&arena);
    return status;
}

int tamis_schema_check(const struct ArrowSchema *expected, const struct ArrowSchema *found,
                       tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_field *ours, *theirs;
    int status = tam_schema_import(&arena, expected, &ours, error);

    if (!status)
        status = tam_schema_import(&arena, found, &theirs, error);
    if (!status)
        status = tam_match_columns(ours, theirs, error);
    tam_arena_free(&arena);
    return status;
}
