/* tamis_descriptor_narrow(): plans an engine's query on the data that a descriptor pins. */
#include <math.h>
#include <stdlib.h>

#include "base/ids.h"
#include "base/utf8.h"
#include "filter/syntax/lexer.h"
#include "formats/descriptor/estimate.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/splits.h"

#define DEFAULT_SPLIT_BYTES (128 << 20)

struct narrower {
    const tamis_descriptor *wide;
    tamis_narrow_options options;
    tamis_run_options run;
    struct tam_arena arena;
    int64_t *allowed; /* the ids in the splits of `wide`, sorted */
    size_t n_allowed;
    tamis_descriptor *draft; /* the new query, on all the fragments as one split */
    tamis_scan *scan;        /* of the draft */

    int64_t *ids; /* of the parts that remain */
    double *weights;
    size_t n_parts;
    tamis_estimate estimate;
    tamis_error *error;
};

/* Sets *length to that of the filter without a closing semicolon or comment, so that it can stand
 * in parentheses. Any other fault of it is left to the parser. */
static int measure_filter(const char *where, int *length, tamis_error *error)
{
    struct tam_lexer at = tam_lexer_begin(where);
    size_t end = 0;
    int depth = 0;

    if (strlen(where) > TAMIS_MAX_DESCRIPTOR_SIZE || !tam_is_utf8(where, strlen(where)))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
                             "the filter is too long, or is not UTF-8");
    for (; depth >= 0 && !tam_lexer_is_stuck(&at); tam_lexer_next(&at)) {
        depth += tam_lexer_at(&at, "(") - tam_lexer_at(&at, ")");
        if (!tam_lexer_at(&at, ";"))
            end = (size_t)(at.text - where) + at.length;
    }
    if (depth || at.token != TAM_TOKEN_END)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
                             "the filter has a stray character, quote or parenthesis");
    *length = (int)end;
    return 0;
}

static int write_filter(const struct narrower *n, json_t *json)
{
    const char *earlier = n->wide->query.where, *further = n->options.where;
    int earlier_length, further_length;

    TAM_TRY(measure_filter(further, &further_length, n->error));
    if (!earlier)
        return tam_json_set(json, "pushedFilterSql", json_string(further), n->error);
    TAM_TRY(measure_filter(earlier, &earlier_length, n->error));
    return tam_json_set(
        json, "pushedFilterSql",
        json_sprintf("(%.*s) AND (%.*s)", earlier_length, earlier, further_length, further),
        n->error);
}

static int list_allowed(struct narrower *n)
{
    const tamis_scan_options *query = &n->wide->query;
    size_t count = 0;

    for (size_t i = 0; i < query->n_splits; i++)
        count += query->splits[i].n_fragment_ids;
    if (!(n->allowed = tam_arena_alloc(&n->arena, count, sizeof *n->allowed)))
        return tam_out_of_memory(n->error);
    for (size_t i = 0; i < query->n_splits; i++)
        for (size_t j = 0; j < query->splits[i].n_fragment_ids; j++)
            n->allowed[n->n_allowed++] = query->splits[i].fragment_ids[j];
    qsort(n->allowed, count, sizeof *n->allowed, tam_compare_ids);
    return 0;
}

static bool is_allowed(const struct narrower *n, int64_t id)
{
    return bsearch(&id, n->allowed, n->n_allowed, sizeof id, tam_compare_ids);
}

/* Each file is named whole, so that it is opened once and not for each of its parts. */
static int write_fragments(struct narrower *n, json_t *splits)
{
    int64_t *ids = tam_arena_alloc(&n->arena, n->n_allowed, sizeof *ids);
    size_t count = 0;

    if (!ids)
        return tam_out_of_memory(n->error);
    for (size_t i = 0; i < n->n_allowed; i++)
        ids[i] = n->wide->pinned.count ? tam_fragment_of_part(n->allowed[i]) : n->allowed[i];
    qsort(ids, n->n_allowed, sizeof *ids, tam_compare_ids);
    for (size_t i = 0; i < n->n_allowed; i++)
        if (!count || ids[i] != ids[count - 1])
            ids[count++] = ids[i];
    return tam_descriptor_add_split(splits, &(tamis_split){0, ids, count}, n->error);
}

static int write_draft(struct narrower *n)
{
    const char *schema = n->options.schema_json;
    json_t *splits;

    TAM_TRY(tam_descriptor_new(&n->draft, n->error));
    TAM_TRY(tam_descriptor_copy_without_splits(n->wide, n->draft, &splits, n->error));
    TAM_TRY(write_fragments(n, splits));
    if (n->options.where)
        TAM_TRY(write_filter(n, n->draft->json));
    if (schema && !tam_is_utf8(schema, strlen(schema)))
        return TAM_FAIL(n->error, EINVAL, "the schema is not UTF-8");
    if (schema)
        TAM_TRY(
            tam_json_set(n->draft->json, "projectedReadSchemaJson", json_string(schema), n->error));
    return tam_descriptor_read(n->draft, n->error);
}

static int add_part(struct narrower *n, int64_t id, tamis_estimate estimate)
{
    if (!(n->ids = tam_arena_grow(&n->arena, n->ids, n->n_parts, sizeof *n->ids)) ||
        !(n->weights = tam_arena_grow(&n->arena, n->weights, n->n_parts, sizeof *n->weights)))
        return tam_out_of_memory(n->error);
    n->ids[n->n_parts] = id;
    /* Old Lance manifests give no sizes. */
    n->weights[n->n_parts++] = (double)TAM_MAX(estimate.bytes, TAM_MAX(estimate.rows / 8, 1));
    tam_estimate_add(&n->estimate, estimate);
    return 0;
}

static int find_parts(struct narrower *n)
{
    const bool limits = n->options.has_limit && !n->draft->query.where;
    struct tam_fragment_list list;
    struct tam_part_list parts;
    int64_t wanted = n->options.limit; /* more rows, if it limits */

    TAM_TRY(tam_list_fragments(&n->arena, n->scan, &list, n->error));
    for (size_t i = 0; i < list.n_fragments && (!limits || wanted > 0); i++) {
        const struct tam_listed_fragment *fragment = &list.fragments[i];
        const int64_t whole = fragment->info.id;

        TAM_TRY(tam_list_parts(n->scan, fragment, &parts, n->error));
        for (size_t j = 0; j < parts.count && (!limits || wanted > 0); j++) {
            const int64_t id = parts.ids[j];
            const tamis_estimate estimate =
                tam_estimate_part(n->scan->spec.source, fragment, &parts, j);

            /* A fragment of one part has two ids. */
            if (!is_allowed(n, whole) && !is_allowed(n, id == whole ? tam_part_id(id, 0) : id))
                continue;
            TAM_TRY(add_part(n, id, estimate));
            if (limits && estimate.rows > 0 && fragment->info.deleted_rows != TAMIS_UNKNOWN)
                wanted -= estimate.rows;
        }
    }
    return 0;
}

/* Whole rounds of tasks, so that no core idles through the last. */
static double count_splits(const struct narrower *n, double total)
{
    const int64_t size = n->options.split_bytes ? n->options.split_bytes : DEFAULT_SPLIT_BYTES;
    const double round = (double)TAM_MAX(n->options.parallelism, 1);

    return ceil(total / (double)size / round) * round;
}

/* Cuts the parts, in their order, into splits of about equal weight. */
static int write_splits(const struct narrower *n, json_t *splits)
{
    double left = 0, taken = 0;

    for (size_t i = 0; i < n->n_parts; i++)
        left += n->weights[i];

    double splits_left = count_splits(n, left);

    for (size_t start = 0, end = 1; end <= n->n_parts; end++) {
        const tamis_split split = {(int64_t)json_array_size(splits), n->ids + start, end - start};

        taken += n->weights[end - 1];
        if (end < n->n_parts && (double)(n->n_parts - end) >= splits_left &&
            taken + n->weights[end] / 2 <= left / splits_left)
            continue;
        TAM_TRY(tam_descriptor_add_split(splits, &split, n->error));
        left -= taken;
        taken = 0;
        splits_left = TAM_MAX(splits_left - 1, 1);
        start = end;
    }
    return 0;
}

static int narrow(struct narrower *n, tamis_descriptor *out)
{
    const tamis_narrow_options *options = &n->options;
    json_t *splits;

    if (n->wide->query.has_limit || n->wide->query.offset)
        return TAM_FAIL(n->error, EINVAL, "a descriptor with a limit or an offset is final");
    if (options->split_bytes < 0 || options->parallelism < 0)
        return TAM_FAIL(n->error, EINVAL, "split_bytes or parallelism is negative");
    if (n->run.has_split)
        return TAM_FAIL(n->error, EINVAL, "to narrow one split, extract it first");
    TAM_TRY(list_allowed(n));
    TAM_TRY(write_draft(n));
    TAM_TRY(tamis_descriptor_scan(n->draft, &n->run, &n->scan, n->error));
    TAM_TRY(tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT, find_parts(n), n->error));

    TAM_TRY(tam_descriptor_copy_without_splits(n->draft, out, &splits, n->error));
    TAM_TRY(write_splits(n, splits));
    if (options->has_limit)
        TAM_TRY(tam_json_set(out->json, "limit", json_integer(options->limit), n->error));
    TAM_TRY(tam_descriptor_read(out, n->error));
    return tam_descriptor_note_plan(out, n->scan, n->estimate, n->error);
}

int tamis_descriptor_narrow(const tamis_descriptor *descriptor, const tamis_narrow_options *options,
                            const tamis_run_options *run, tamis_descriptor **out,
                            tamis_error *error)
{
    struct narrower n = {.wide = descriptor, .error = error};

    *out = NULL;
    TAM_TRY(tam_options_copy(&n.options, sizeof n.options, options, error));
    TAM_TRY(tam_options_copy(&n.run, sizeof n.run, run, error));
    TAM_TRY(tam_descriptor_new(out, error));
    n.run.size = sizeof n.run;
    n.run.skip_value_check = true;

    const int status = narrow(&n, *out);

    tamis_scan_free(n.scan);
    tamis_descriptor_free(n.draft);
    tam_arena_free(&n.arena);
    return tam_descriptor_settle(status, out);
}
