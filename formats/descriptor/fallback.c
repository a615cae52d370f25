#include "formats/descriptor/fallback.h"

#include "arrow/name.h"
#include "filter/plan/program.h"
#include "filter/syntax/lexer.h"
#include "formats/io/local.h"
#include "scan/source.h"

static const char *const reasons[] = {
    [TAM_MISSING_RESOLVED_VERSION] = "MISSING_RESOLVED_VERSION",
    [TAM_MISSING_SPLIT_STATE] = "MISSING_SPLIT_STATE",
    [TAM_UNSAFE_V1_STATE] = "UNSAFE_V1_STATE",
    [TAM_UNSUPPORTED_DESCRIPTOR_VERSION] = "UNSUPPORTED_DESCRIPTOR_VERSION",
    [TAM_UNKNOWN_FIELD] = "UNKNOWN_FIELD",
    [TAM_UNSUPPORTED_FILTER] = "UNSUPPORTED_FILTER",
    [TAM_UNSUPPORTED_TYPE] = "UNSUPPORTED_TYPE",
    [TAM_UNSUPPORTED_STORAGE] = "UNSUPPORTED_STORAGE",
    [TAM_UNSUPPORTED_FORMAT] = "UNSUPPORTED_FORMAT",
    [TAM_SCHEMA_MISMATCH] = "SCHEMA_MISMATCH",
};

void tam_name_reason(enum tam_reason reason, tamis_error *error)
{
    tam_error_prefix(error, "%s", reasons[reason]);
}

const char *tamis_fallback_reason(int status, const tamis_error *error)
{
    for (size_t i = 0; status == ENOTSUP && error && i < TAM_COUNT(reasons); i++) {
        const size_t length = strlen(reasons[i]);

        if (!strncmp(error->message, reasons[i], length) && error->message[length] == ':')
            return reasons[i];
    }
    return NULL;
}

bool tam_filter_is_at_fault(const tamis_source *source, const tamis_scan_options *options,
                            int status)
{
    const struct tam_where where = {.text = options->where, .float_order = options->float_order};
    struct tam_arena arena = {0};
    struct tam_program program;
    const bool fails_alike = status != ENOMEM && tam_program_compile(&arena, source->schema, &where,
                                                                     &program, NULL) == status;

    tam_arena_free(&arena);
    return fails_alike;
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
            return TAM_FALL_BACK(error, TAM_UNSUPPORTED_FILTER,
                                 "%.*s may be a literal or the column of that name: quote the "
                                 "column, or CAST the literal",
                                 (int)at.length, at.text);
        starts_list = tam_lexer_at(&before, "IN") && tam_lexer_at(&at, "(");
    }
    return 0;
}

int tam_check_storage(const char *path, enum tam_file_kind *kind, tamis_error *error)
{
    struct tam_file_info info;

    TAM_TRY(tam_local_stat(path, &info, error));
    *kind = info.kind;
    if (info.kind == TAM_FILE_SPECIAL)
        return TAM_FALL_BACK(error, TAM_UNSUPPORTED_STORAGE,
                             "%s: a pipe or a device cannot be read again", path);
    return 0;
}
