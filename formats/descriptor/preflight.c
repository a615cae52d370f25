#include "formats/descriptor/preflight.h"

#include "arrow/rescale.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/scan.h"

static int open_and_close(void *source, int64_t position, const tamis_fragment_info *info,
                          tamis_error *error)
{
    struct tam_fragment *fragment;

    TAM_TRY(tam_fragment_open(source, position, info, &fragment, error));
    tam_release(&fragment->ref);
    return 0;
}

static int examine_files(tamis_scan *scan, tamis_error *error)
{
    const struct tam_visitor opener = {open_and_close, scan->spec.source, .may_count = true,
                                       .reads_files = true};
    struct ArrowArrayStream stream;

    /* A reader without a `check` finds what it cannot read when it opens a fragment. */
    if (!scan->spec.source->reader.check)
        return tam_visit_fragments(&scan->spec, &opener, &scan->control, &(int64_t){0}, error);
    TAM_TRY(tamis_scan_stream(scan, &stream, error));
    stream.release(&stream);
    return 0;
}

int tam_check_readable(tamis_scan *scan, tamis_error *error)
{
    return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT, examine_files(scan, error), error);
}

static bool may_fail(const struct tam_recast *plan)
{
    const struct tam_field *from = plan->from.field;

    /* Only these layouts vouch for the length of a vector. */
    if (plan->element)
        return from->layout != TAM_LAYOUT_FIXED && from->layout != TAM_LAYOUT_FIXED_LIST;
    if (plan->rescales)
        return tam_rescale_may_overflow(from, plan->to);
    for (size_t i = 0; plan->children && i < from->n_children; i++)
        if (may_fail(&plan->children[i]))
            return true;
    return false;
}

/* Sets *out to `schema`, the scan's projection or its output, with only the columns that may fail.
 */
static int keep_doubtful(struct tam_arena *arena, const tamis_scan *scan,
                         const struct tam_field *schema, struct tam_field *out, tamis_error *error)
{
    *out = *schema;
    out->n_children = 0;
    if (!(out->children = tam_arena_alloc(arena, schema->n_children, sizeof *out->children)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < schema->n_children; i++)
        if (may_fail(&scan->recast.children[i]))
            out->children[out->n_children++] = schema->children[i];
    return 0;
}

static int drain(tamis_scan *scan, tamis_error *error)
{
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    int status;

    TAM_TRY(tamis_scan_stream(scan, &stream, error));
    while (!(status = stream.get_next(&stream, &batch)) && batch.release)
        batch.release(&batch);
    if (status)
        tam_error_copy(error, tamis_stream_error(&stream));
    stream.release(&stream);
    return status;
}

/* Reads the doubtful columns in the types of `schema`, and drops their rows. */
static int rehearse(const tamis_scan *scan, const tamis_scan_options *query,
                    const struct tam_field *schema, tamis_error *error)
{
    struct tam_arena arena = {0};
    struct tam_field columns;
    struct ArrowSchema wanted = {0};
    tamis_scan_options options = *query;
    tamis_scan *trial = NULL;
    int status;

    options.output_schema = &wanted;
    /* A run converts all of the morsel in which it meets its limit, and may cut that otherwise. */
    if (options.has_limit && options.limit)
        options.limit += TAM_MIN((int64_t)scan->spec.morsel_rows, INT64_MAX - options.limit);
    if (!(status = keep_doubtful(&arena, scan, schema, &columns, error)) &&
        !(status = tam_field_export(&columns, &wanted, error)) &&
        !(status = tam_descriptor_scan_new(scan->spec.source, &options, &trial, error)))
        status = drain(trial, error);
    tamis_scan_free(trial);
    if (wanted.release)
        wanted.release(&wanted);
    tam_arena_free(&arena);
    return status;
}

int tam_check_values(const tamis_scan *scan, const tamis_scan_options *query, tamis_error *error)
{
    if (!may_fail(&scan->recast))
        return 0;

    const int status = rehearse(scan, query, &scan->output, error);

    if (status != EINVAL)
        return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT, status, error);

    /* Damaged data fails in its stored types too, and is no reason to fall back. */
    tamis_error damage;
    const int unconverted = rehearse(scan, query, &scan->projection, &damage);

    if (unconverted)
        return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT,
                           TAM_FAIL_AS(error, unconverted, &damage), error);
    return tam_because(TAMIS_REASON_UNSUPPORTED_TYPE, ENOTSUP, error);
}
