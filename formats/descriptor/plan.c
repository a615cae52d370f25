/* tamis_descriptor_plan(): plans a query, and writes the plan as the JSON of a descriptor. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "formats/descriptor/descriptor.h"
#include "formats/descriptor/estimate.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/parameters.h"
#include "formats/descriptor/preflight.h"
#include "formats/descriptor/spark.h"
#include "formats/descriptor/splits.h"
#include "formats/format.h"
#include "formats/io/durable.h"
#include "formats/io/local.h"
#include "formats/io/path.h"
#include "formats/open.h"
#include "formats/uri.h"
#include "scan/conform.h"
#include "scan/fragment_list.h"

struct planner {
    struct tam_arena arena;
    tamis_open_options open;
    tamis_scan_options query;
    const char *path; /* absolute */
    tamis_source *source;
    tamis_scan *scan;
    struct tam_fragment_list needed;
    tamis_estimate estimate;
    json_t *json;
    tamis_error *error;
};

static int set_integer(const struct planner *p, const char *key, int64_t value)
{
    return tam_json_set(p->json, key, json_integer(value), p->error);
}

static int set_string(const struct planner *p, const char *key, const char *value)
{
    return tam_json_set(p->json, key, value ? json_string(value) : NULL, p->error);
}

static json_t *identity_json(const uint64_t identity[2])
{
    return json_sprintf("%016" PRIx64 "%016" PRIx64, identity[0], identity[1]);
}

/* JSON holds only Unicode, so a path of other bytes goes as a URI. */
static int set_path(struct planner *p, const char *key, const char *path)
{
    const bool is_text = path && tam_is_utf8(path, strlen(path));

    return set_string(p, key, is_text || !path ? path : tam_uri_escape(&p->arena, "file://", path));
}

/* NULL when out of memory. */
static const char *absolute_folder(struct planner *p, const char *folder)
{
    char *path = tam_path_resolve(&p->arena, folder);

    for (size_t end = path ? strlen(path) : 0; end > 1 && path[end - 1] == '/'; end--)
        path[end - 1] = '\0';
    return path;
}

/* A file keeps its own name even if that is a link, as its identity and its zonemaps go by it. */
static int resolve(struct planner *p, const char *path, enum tam_file_kind kind)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

    if (p->open.storage) {
        if (!tam_is_utf8(path, strlen(path)))
            return TAM_FALL_BACK(p->error, TAMIS_REASON_UNSUPPORTED_STORAGE,
                                 "a remote path is not UTF-8");
        p->path = path;
    } else if (kind == TAM_FILE_FOLDER) {
        p->path = absolute_folder(p, path);
    } else {
        const char *folder = tam_arena_copy(&p->arena, path, (size_t)(name - path));

        if (folder && (folder = absolute_folder(p, folder)))
            p->path = tam_path_join(&p->arena, folder, name);
    }
    return p->path ? 0 : tam_out_of_memory(p->error);
}

/* A descriptor has the schema of all the files. */
static int open_source(struct planner *p, const char *path)
{
    struct tam_place place;
    tamis_source *opened;

    TAM_TRY(tam_because(TAMIS_REASON_UNSUPPORTED_STORAGE,
                        tam_place_find(&p->arena, path, &p->open, &place, p->error), p->error));
    TAM_TRY(tam_check_storage(&place, p->error));
    TAM_TRY(resolve(p, place.path, place.info.kind));
    place.path = p->path;

    int status = tam_open_pinned(&place, &p->open, (struct tam_pinned_files){0}, &opened, p->error);

    if (!status)
        status = tam_source_unify(opened, &p->source, p->error);
    /* No other thread has the source yet. */
    if (!status && p->source != opened) {
        tam_retain(&opened->store->ref);
        tam_source_set_store(p->source, opened->store);
    }
    tamis_source_free(opened);
    return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT, status, p->error);
}

static int find_fragments(struct planner *p)
{
    tamis_error *error = p->error;
    const int status = tamis_scan_new(p->source, &p->query, &p->scan, error);

    if (status)
        return tam_because(tamis_error_reason(error) == TAMIS_REASON_UNSUPPORTED_FILTER
                               ? TAMIS_REASON_UNSUPPORTED_FILTER
                               : TAMIS_REASON_UNSUPPORTED_TYPE,
                           status, error);
    TAM_TRY(tam_check_unambiguous(p->source->schema, p->query.where, error));
    TAM_TRY(tam_check_readable(p->scan, error));
    return tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT,
                       tam_list_fragments(&p->arena, p->scan, &p->needed, error), error);
}

/* A random UUID. */
static int write_id(const struct planner *p)
{
    char digits[TAM_RANDOM_DIGITS + 1];

    TAM_TRY(tam_random_name(digits, p->error));
    return tam_json_set(p->json, "scanId",
                        json_sprintf("%.8s-%.4s-4%.3s-%c%.3s-%.12s", digits, digits + 8,
                                     digits + 13, "89ab"[tam_hex_value(digits[16]) & 3],
                                     digits + 17, digits + 20),
                        p->error);
}

static int write_place(struct planner *p)
{
    const struct tam_format *format = tam_dataset_format(p->source);
    const struct tam_dataset_version version =
        format ? format->version(p->source->state)
               : (struct tam_dataset_version){.folder = p->path};

    if (version.number > INT64_MAX)
        return TAM_FALL_BACK(p->error, TAMIS_REASON_MISSING_RESOLVED_VERSION,
                             "a descriptor cannot pin a detached version");
    TAM_TRY(set_path(p, "datasetUri", version.folder));
    return set_integer(p, "resolvedVersion", (int64_t)version.number);
}

static int write_schema(const struct planner *p, const char *key, const struct tam_field *schema,
                        bool skip_unsupported)
{
    char *text;

    TAM_TRY(tam_because(TAMIS_REASON_UNSUPPORTED_TYPE,
                        tam_spark_schema_write(schema, skip_unsupported, &text, p->error),
                        p->error));

    const int status = set_string(p, key, text);

    free(text);
    return status;
}

/* A zone also tells a run that the filter's functions have the meaning that Tamis gives them. */
static int write_session(const struct planner *p)
{
    const struct tam_program *program = &p->scan->program;
    tamis_session session;

    TAM_TRY(tam_options_copy(&session, sizeof session, p->query.session, p->error));
    if (program->has_calls && session.catalog && session.catalog != tamis_standard_catalog())
        return TAM_FALL_BACK(p->error, TAMIS_REASON_UNSUPPORTED_FILTER,
                             "a descriptor cannot hold functions of the host");
    TAM_TRY(tam_parameters_write(p->json, &session, p->error));
    if (session.time_zone || program->has_calls)
        TAM_TRY(set_string(p, "timeZone", session.time_zone ? session.time_zone : "UTC"));
    return program->now ? set_integer(p, "now", program->now) : 0;
}

static int write_rows(const struct planner *p)
{
    const tamis_scan_options *query = &p->query;

    if (query->where && !tam_is_utf8(query->where, strlen(query->where)))
        return TAM_FALL_BACK(p->error, TAMIS_REASON_UNSUPPORTED_FILTER, "the filter is not UTF-8");
    if (query->where)
        TAM_TRY(set_string(p, "pushedFilterSql", query->where));
    TAM_TRY(write_session(p));
    if (query->float_order == TAMIS_FLOAT_IEEE)
        TAM_TRY(set_string(p, "floatOrder", "ieee"));
    if (query->has_limit)
        TAM_TRY(set_integer(p, "limit", query->limit));
    if (p->needed.offset)
        TAM_TRY(set_integer(p, "offset", p->needed.offset));
    return set_integer(p, "batchSize", query->batch_size);
}

static int write_storage(struct planner *p)
{
    TAM_TRY(tam_json_set(p->json, "storageOptions", json_object(), p->error));
    if (p->open.storage)
        TAM_TRY(tam_json_set(p->json, "hostStorage", json_true(), p->error));
    if (p->open.spark_times)
        TAM_TRY(tam_json_set(p->json, "sparkTimes", json_true(), p->error));
    if (p->query.ignore_statistics)
        TAM_TRY(tam_json_set(p->json, "ignoreStatistics", json_true(), p->error));
    if (p->query.ignore_stored_zonemaps)
        return tam_json_set(p->json, "useIndex", json_false(), p->error);

    const char *index = p->open.index_folder;

    if (index && p->open.storage && tam_is_remote_uri(index))
        return set_string(p, "indexFolder", index);
    return index ? set_path(p, "indexFolder", absolute_folder(p, index)) : 0;
}

/* An offset counts rows across all the fragments, so they are one split. */
static int write_one_split(struct planner *p, json_t *splits)
{
    const size_t n = p->needed.n_fragments;
    int64_t *ids = tam_arena_alloc(&p->arena, n, sizeof *ids);

    if (!ids)
        return tam_out_of_memory(p->error);
    for (size_t i = 0; i < n; i++)
        ids[i] = p->needed.fragments[i].info.id;
    p->estimate = (tamis_estimate){TAMIS_UNKNOWN, TAMIS_UNKNOWN};
    return tam_descriptor_add_split(splits, &(tamis_split){0, ids, n}, p->error);
}

/* A split for each fragment, or for each of its parts. Drops the fragments that have none left. */
static int write_splits(struct planner *p)
{
    struct tam_fragment_list *needed = &p->needed;
    json_t *splits = json_array();
    struct tam_part_list parts;
    size_t kept = 0;

    TAM_TRY(tam_json_set(p->json, "splits", splits, p->error));
    if (needed->offset)
        return write_one_split(p, splits);
    for (size_t i = 0; i < needed->n_fragments; i++) {
        TAM_TRY(tam_because(TAMIS_REASON_UNSUPPORTED_FORMAT,
                            tam_list_parts(p->scan, &needed->fragments[i], &parts, p->error),
                            p->error));
        for (size_t j = 0; j < parts.count; j++) {
            const tamis_split split = {(int64_t)json_array_size(splits), &parts.ids[j], 1};

            TAM_TRY(tam_descriptor_add_split(splits, &split, p->error));
            tam_estimate_add(&p->estimate,
                             tam_estimate_part(p->source, &needed->fragments[i], &parts, j));
        }
        if (parts.count)
            needed->fragments[kept++] = needed->fragments[i];
    }
    needed->n_fragments = kept;
    return 0;
}

static int pin_file(struct planner *p, json_t *files, const tamis_fragment_info *info)
{
    const struct tam_data_file *data = info->context;
    const char *name = tam_uri_escape(&p->arena, "", data->name);
    uint64_t identity[2];

    if (!data->info.version[0] && !data->info.version[2])
        return TAM_FALL_BACK(p->error, TAMIS_REASON_UNSUPPORTED_STORAGE,
                             "%s: its storage gives it no version to pin", data->path);
    tam_local_settle(&data->info);
    TAM_TRY(tam_data_file_identity(data, identity, p->error));

    json_t *file = json_object();

    TAM_TRY(tam_json_append(files, file, p->error));
    TAM_TRY(tam_json_set(file, "fragmentId", json_integer(info->id), p->error));
    TAM_TRY(tam_json_set(file, "name", name ? json_string(name) : NULL, p->error));
    if (info->id && data->gives_schema)
        TAM_TRY(tam_json_set(file, "givesSchema", json_true(), p->error));
    return tam_json_set(file, "identity", identity_json(identity), p->error);
}

/* The first file is always there, with any others that give the schema. */
static int pin_files(struct planner *p)
{
    const struct tam_listed_fragment *next = p->needed.fragments;
    json_t *files = json_array();

    TAM_TRY(tam_json_set(p->json, "files", files, p->error));
    for (int64_t i = 0, left = (int64_t)p->needed.n_fragments; i < p->source->n_fragments; i++) {
        const bool is_needed = left && next->position == i;
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(p->source, i, &info, p->error));
        if (is_needed || !i || ((const struct tam_data_file *)info.context)->gives_schema)
            TAM_TRY(pin_file(p, files, &info));
        if (is_needed) {
            next++;
            left--;
        }
    }
    tam_await_file_clock();
    return 0;
}

static int pin_dataset(const struct planner *p)
{
    uint64_t identity[2];

    tam_dataset_format(p->source)->identify_version(p->source->state, identity);
    return tam_json_set(p->json, "datasetIdentity", identity_json(identity), p->error);
}

static int write_descriptor(struct planner *p)
{
    TAM_TRY(set_integer(p, "descriptorVersion", TAM_DESCRIPTOR_VERSION));
    TAM_TRY(write_id(p));
    TAM_TRY(write_place(p));
    TAM_TRY(write_schema(p, "sparkReadSchemaJson", p->source->schema, true));
    TAM_TRY(write_schema(p, "projectedReadSchemaJson", &p->scan->output, false));
    TAM_TRY(write_rows(p));
    TAM_TRY(write_storage(p));
    TAM_TRY(write_splits(p));
    return tam_dataset_format(p->source) ? pin_dataset(p) : pin_files(p);
}

/* Whether a run can give the types that Spark has for the output. */
static int check_output(struct planner *p, const tamis_descriptor *descriptor)
{
    struct tam_conformed conformed;
    struct ArrowSchema schema;
    struct tam_field *wanted;
    int status;

    TAM_TRY(tam_field_export(&descriptor->output, &schema, p->error));
    if (!(status = tam_schema_import(&p->arena, &schema, &wanted, p->error)))
        status = tam_conform(&p->arena, p->scan->schema, wanted, &conformed, p->error);
    schema.release(&schema);
    /* Two fields of one name can be scanned, but a schema cannot choose between them. */
    if (status == EINVAL)
        return tam_because(TAMIS_REASON_SCHEMA_MISMATCH, ENOTSUP, p->error);
    return tam_because(TAMIS_REASON_UNSUPPORTED_TYPE, status, p->error);
}

static int plan(struct planner *p, const char *path, tamis_descriptor *descriptor)
{
    if (!path)
        return TAM_FAIL(p->error, EINVAL, "the path is NULL");
    if (p->query.expr || p->query.splits)
        return TAM_FAIL(p->error, EINVAL, "a descriptor is planned from SQL text, without splits");
    if (p->query.row_ranges || p->query.row_addresses)
        return TAM_FAIL(
            p->error, EINVAL,
            "a descriptor holds no row ranges or row addresses: filter on _rowaddr instead");
    TAM_TRY(open_source(p, path));
    TAM_TRY(find_fragments(p));
    p->json = descriptor->json = json_object();
    TAM_TRY(write_descriptor(p));
    TAM_TRY(tam_descriptor_read(descriptor, p->error));
    TAM_TRY(check_output(p, descriptor));
    return tam_descriptor_note_plan(descriptor, p->scan, p->estimate, p->error);
}

int tamis_descriptor_plan(const char *path, const tamis_open_options *open,
                          const tamis_scan_options *query, tamis_descriptor **out,
                          tamis_error *error)
{
    struct planner p = {.error = error};

    *out = NULL;
    TAM_TRY(tam_options_copy(&p.open, sizeof p.open, open, error));
    TAM_TRY(tam_options_copy(&p.query, sizeof p.query, query, error));
    TAM_TRY(tam_descriptor_new(out, error));
    p.open.size = sizeof p.open;
    p.query.size = sizeof p.query;

    const int status = plan(&p, path, *out);

    tamis_scan_free(p.scan);
    tamis_source_free(p.source);
    tam_arena_free(&p.arena);
    return tam_descriptor_settle(status, out);
}
