/* tamis_scan_explain(): describes a scan's plan, and what its zonemaps would skip. */
#include <inttypes.h>

#include "filter/plan/print.h"
#include "scan/batches.h"
#include "scan/scan.h"

static const char not_used[] = ": not used, as it is not known to be of these rows";

/* What zonemaps make of a whole source. */
struct pruning {
    int64_t fragments, fragments_covered, fragments_skipped;
    int64_t rows[3]; /* by verdict, in the covered fragments */
};

static void print_count(struct tam_text *text, int64_t count, const char *noun)
{
    tam_text_printf(text, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_columns(struct tam_text *text, const char *label, const struct tam_field *schema)
{
    tam_text_puts(text, label);
    for (size_t i = 0; i < schema->n_children; i++) {
        tam_text_puts(text, i ? ", " : "");
        tam_name_print(text, schema->children[i].name);
    }
    tam_text_puts(text, schema->n_children ? "\n" : "no columns\n");
}

static int print_source(struct tam_text *text, const struct tam_scan_spec *spec, tamis_error *error)
{
    const tamis_source *source = spec->source;
    int64_t rows = 0;

    if (!tam_source_is_listed(source)) {
        tam_text_puts(text, "source: a stream\n");
        return 0;
    }
    for (int64_t i = 0; i < spec->fragments.count && rows != TAMIS_UNKNOWN; i++) {
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(source, tam_position_at(spec->fragments, i), &info, error));
        if (info.rows == TAMIS_UNKNOWN || info.deleted_rows == TAMIS_UNKNOWN ||
            __builtin_add_overflow(rows, info.rows - info.deleted_rows, &rows))
            rows = TAMIS_UNKNOWN;
    }
    tam_text_puts(text, "source: ");
    print_count(text, spec->fragments.count, "fragment");
    if (rows != TAMIS_UNKNOWN) {
        tam_text_puts(text, ", ");
        print_count(text, rows, "row");
    }
    tam_text_puts(text, "\n");
    return 0;
}

static void tally_fragment(struct tam_pruner *pruner, struct pruning *out)
{
    const int64_t rows = pruner->rows;

    out->fragments_covered++;
    for (int64_t start = 0, end; start < rows; start = end) {
        end = rows;

        const tamis_verdict verdict = tam_pruner_judge(pruner, start, &end);

        out->rows[verdict] += end - start;
        out->fragments_skipped += verdict == TAMIS_VERDICT_NONE && end - start == rows;
    }
}

static int tally(const tamis_scan *scan, const tamis_zonemap *const *zonemaps, size_t n_zonemaps,
                 struct pruning *out, tamis_error *error)
{
    const tamis_source *source = scan->spec.source;
    struct tam_pruner pruner;
    int status = tam_pruner_init(&pruner, &scan->program, zonemaps, n_zonemaps, false, error);

    *out = (struct pruning){0};
    for (; !status && pruner.n_cursors && out->fragments < scan->spec.fragments.count;
         out->fragments++) {
        tamis_fragment_info info;

        status = tam_source_describe(source, tam_position_at(scan->spec.fragments, out->fragments),
                                     &info, error);
        if (!status && tam_pruner_enter(&pruner, &info))
            tally_fragment(&pruner, out);
    }
    tam_pruner_free(&pruner);
    return status;
}

static int print_pruning(struct tam_text *text, const tamis_scan *scan,
                         const tamis_zonemap *const *zonemaps, size_t n_zonemaps,
                         tamis_error *error)
{
    const tamis_source *source = scan->spec.source;
    struct pruning pruning;

    if (!tam_source_is_listed(source)) {
        bool may_cover = false;

        for (size_t i = 0; i < n_zonemaps; i++)
            may_cover |= tam_stream_may_be_covered(source, zonemaps[i]);
        tam_text_puts(text, may_cover ? ": applied as the stream is read, to the batches that it "
                                        "is known to be of"
                                      : not_used);
        tam_text_puts(text, "\n");
        return 0;
    }
    TAM_TRY(tally(scan, zonemaps, n_zonemaps, &pruning, error));
    if (!pruning.fragments) {
        tam_text_puts(text, ": of no use to this filter\n");
        return 0;
    }
    if (!pruning.fragments_covered) {
        tam_text_printf(text, "%s; not covered: ", not_used);
        print_count(text, pruning.fragments, "fragment");
        tam_text_puts(text, "\n");
        return 0;
    }
    tam_text_printf(text, ": skips %" PRId64 " of ", pruning.fragments_skipped);
    print_count(text, pruning.fragments, "fragment");
    tam_text_printf(text, "; rows: %" PRId64 " skipped, %" PRId64 " accepted, %" PRId64 " to test",
                    pruning.rows[TAMIS_VERDICT_NONE], pruning.rows[TAMIS_VERDICT_ALL],
                    pruning.rows[TAMIS_VERDICT_SOME]);
    if (pruning.fragments_covered < pruning.fragments) {
        tam_text_puts(text, "; not covered: ");
        print_count(text, pruning.fragments - pruning.fragments_covered, "fragment");
    }
    tam_text_puts(text, "\n");
    return 0;
}

static int print_zonemaps(struct tam_text *text, const tamis_scan *scan, tamis_error *error)
{
    const struct tam_scan_spec *spec = &scan->spec;

    for (size_t i = 0; i < spec->n_zonemaps; i++) {
        const tamis_zonemap *zonemap = spec->zonemaps[i];

        tam_text_puts(text, "zonemap ");
        if (zonemap->name)
            tam_quote(text, tam_bytes_of(zonemap->name), '\'');
        tam_text_puts(text, zonemap->name ? " on " : "on ");
        tam_zonemap_print_columns(text, zonemap);
        TAM_TRY(print_pruning(text, scan, spec->zonemaps + i, 1, error));
    }
    if (spec->n_zonemaps > 1) {
        tam_text_puts(text, "zonemaps together");
        return print_pruning(text, scan, spec->zonemaps, spec->n_zonemaps, error);
    }
    tam_text_puts(text, spec->n_zonemaps ? "" : "zonemap: none\n");
    return 0;
}

static int print_plan(struct tam_text *text, const tamis_scan *scan, tamis_error *error)
{
    const struct tam_node *root = scan->program.root;
    const struct tam_scan_spec *spec = &scan->spec;
    const char *scope = scan->n_splits > 1 ? " in each split" : "";

    TAM_TRY(print_source(text, spec, error));
    if (spec->ranges.items) {
        tam_text_puts(text, scan->take.keys ? "taken by address: " : "only within: ");
        print_count(text, (int64_t)(scan->take.keys ? scan->take.n_keys : spec->ranges.count),
                    scan->take.keys ? "row" : "row range");
        tam_text_puts(text, "\n");
    }
    if (tam_node_is_constant(root)) {
        tam_text_puts(text, root->kind == TAM_NODE_AND ? "filter: every row passes\n"
                                                       : "filter: no row passes\n");
    } else {
        tam_text_puts(text, "filter, in the order it starts with:\n");
        tam_node_print(text, root, 2);
        TAM_TRY(print_zonemaps(text, scan, error));
        print_columns(text, "read to filter: ", &scan->program.inputs);
    }
    print_columns(text, "read where rows pass: ", &scan->output);
    if (spec->offset)
        tam_text_printf(text, "offset: %" PRId64 "%s\n", spec->offset, scope);
    if (spec->end < INT64_MAX)
        tam_text_printf(text, "limit: %" PRId64 "%s\n", spec->end - spec->offset, scope);
    tam_text_printf(text, "kernels: %s, on up to ", tamis_isa_name(scan->kernels.isa));
    print_count(text, scan->control.threads, "thread");
    tam_text_puts(text, "\n");
    return 0;
}

int tamis_scan_explain(const tamis_scan *scan, char **out, tamis_error *error)
{
    struct tam_text text = {0};
    const int status = print_plan(&text, scan, error);

    *out = NULL;
    if (!status)
        return tam_text_finish(&text, out, error);
    tam_text_free(&text);
    return status;
}
