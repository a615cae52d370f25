#include "formats/descriptor/fallback.h"

#include "arrow/name.h"
#include "filter/syntax/lexer.h"

const char *tamis_fallback_reason(int status, const tamis_error *error)
{
    const bool is_fallback = status == ENOTSUP && tam_error_details(error).is_fallback;

    return is_fallback ? tamis_reason_name(tamis_error_reason(error)) : NULL;
}

/* Whether lance-spark would mean a column by what we read as a literal, or the other way round. */
static bool may_be_misread(const struct tam_lexer *before, const struct tam_lexer *at,
                           bool starts_list)
{
    struct tam_lexer next = *at;

    if (tam_lexer_at_any(at, "NAN INFINITY"))
        return starts_list || tam_lexer_at_any(before, "== = < <= > >= , -");
    if (!tam_lexer_at_any(at, "NULL TRUE FALSE") || tam_lexer_at(before, "."))
        return false;
    tam_lexer_next(&next);
    return tam_lexer_at_any(&next, "== = < <= > >= IS IN");
}

int tam_check_unambiguous(const struct tam_field *schema, const char *where, tamis_error *error)
{
    struct tam_lexer at = tam_lexer_begin(where ? where : ""), before = {.text = ""};

    for (bool starts_list = false; at.token != TAM_TOKEN_END; before = at, tam_lexer_next(&at)) {
        const struct tam_bytes word = {(const uint8_t *)at.text, at.length};

        if (may_be_misread(&before, &at, starts_list) &&
            tam_next_child_ignoring_case(schema, word, NULL))
            return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
                                 "%.*s may be a literal or the column of that name: quote the "
                                 "column, or CAST the literal",
                                 (int)at.length, at.text);
        starts_list = tam_lexer_at(&before, "IN") && tam_lexer_at(&at, "(");
    }
    return 0;
}

int tam_check_storage(const struct tam_place *place, tamis_error *error)
{
    if (place->info.kind == TAM_FILE_SPECIAL)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_STORAGE,
                             "%s: a pipe or a device cannot be read again", place->path);
    return 0;
}
