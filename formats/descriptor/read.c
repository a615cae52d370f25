/* Parses and checks the JSON of a descriptor. The result is either the options of a scan, or a
 * reason for the engine to fall back. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/ids.h"
#include "base/utf8.h"
#include "formats/descriptor/descriptor.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/parameters.h"
#include "formats/descriptor/spark.h"
#include "formats/uri.h"
#include "scan/source.h"

#define FILTER_KEY "pushedFilterSql"

/* clang-format off */
static const char *const descriptor_fields[] = {
    /* lance-spark's. Those of the last line tell where it found the dataset, and change no row. */
    "descriptorVersion", "scanId", "datasetUri", "resolvedVersion", "sparkReadSchemaJson",
    "projectedReadSchemaJson", FILTER_KEY, "limit", "offset", "batchSize", "splits",
    "storageOptions", "namespaceImpl", "namespaceProperties", "tableId", "catalogName",
    /* ours */
    "datasetIdentity", "files", "floatOrder", "timeZone", "now", "parameters", "indexFolder", "hostStorage",
    "useIndex", "ignoreStatistics", "sparkTimes", "notes", NULL,
};
/* clang-format on */
static const char *const split_fields[] = {"splitIndex", "fragmentIds", "notes", NULL};
static const char *const file_fields[] = {"fragmentId",  "name",  "identity",
                                          "givesSchema", "notes", NULL};

static bool says_nothing(const json_t *value)
{
    return json_is_null(value) || json_is_false(value) ||
           (!json_is_true(value) && !json_is_number(value) && !json_string_length(value) &&
            !json_array_size(value) && !json_object_size(value));
}

/* The first key that has a value and is not in the list, or NULL. */
static const char *unknown_field(json_t *object, const char *const *known)
{
    const char *key;
    json_t *value;

    json_object_foreach(object, key, value)
    {
        const char *const *name = known;

        while (*name && strcmp(*name, key) != 0)
            name++;
        if (!*name && !says_nothing(value))
            return key;
    }
    return NULL;
}

#define ADVICE "which may change the rows; put what does not under \"notes\""

static int refuse_unknown_in_items(const json_t *json, const char *array, const char *const *known,
                                   tamis_error *error)
{
    json_t *item;
    size_t i;

    json_array_foreach(json_object_get(json, array), i, item)
    {
        const char *key = unknown_field(item, known);

        if (key)
            return TAM_FALL_BACK(error, TAMIS_REASON_UNKNOWN_FIELD,
                                 "\"%s\"[%zu] has the field \"%.80s\", " ADVICE, array, i, key);
    }
    return 0;
}

static int refuse_unknown_fields(json_t *json, tamis_error *error)
{
    const char *key = unknown_field(json, descriptor_fields);

    if (key)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNKNOWN_FIELD,
                             "the descriptor has the field \"%.80s\", " ADVICE, key);
    TAM_TRY(refuse_unknown_in_items(json, "splits", split_fields, error));
    return refuse_unknown_in_items(json, "files", file_fields, error);
}

static int check_version(const json_t *json, tamis_error *error)
{
    int64_t version;

    if (!tam_json_whole(json_object_get(json, "descriptorVersion"), &version))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_DESCRIPTOR_VERSION,
                             "\"descriptorVersion\" is missing, or is no whole number");
    if (version != TAM_DESCRIPTOR_VERSION)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_DESCRIPTOR_VERSION,
                             "\"descriptorVersion\" is %" PRId64 ", and this release reads only %d",
                             version, TAM_DESCRIPTOR_VERSION);
    return 0;
}

static bool parse_identity(const char *digits, uint64_t out[2])
{
    if (strlen(digits) != TAM_IDENTITY_DIGITS ||
        strspn(digits, "0123456789abcdef") != TAM_IDENTITY_DIGITS)
        return false;
    for (size_t i = 0; i < TAM_IDENTITY_DIGITS; i++) {
        uint64_t *half = &out[2 * i / TAM_IDENTITY_DIGITS];

        *half = *half << 4 | (uint64_t)tam_hex_value(digits[i]);
    }
    return true;
}

static int read_pin(struct tam_arena *arena, const json_t *object, struct tam_pinned_file *out,
                    tamis_error *error)
{
    const char *name = "", *identity = "";

    out->id = -1;
    TAM_TRY(tam_json_integer(object, "fragmentId", &out->id, error));
    TAM_TRY(tam_json_string(object, "name", &name, error));
    TAM_TRY(tam_json_string(object, "identity", &identity, error));
    TAM_TRY(tam_json_boolean(object, "givesSchema", &out->gives_schema, error));
    if (out->id < 0 || !*name || !parse_identity(identity, out->identity))
        return TAM_FAIL(error, EINVAL, "it needs a \"fragmentId\", a \"name\" and an \"identity\"");
    return tam_uri_unescape(arena, name, &out->name, error);
}

static int read_pins(tamis_descriptor *d, const json_t *files, tamis_error *error)
{
    const size_t n = json_array_size(files);
    struct tam_pinned_file *pins = tam_arena_alloc(&d->arena, n, sizeof *pins);
    struct tam_pinned_file *givers = tam_arena_alloc(&d->arena, n, sizeof *givers);

    if (!pins || !givers)
        return tam_out_of_memory(error);
    d->schema_files.files = givers;
    d->pinned = (struct tam_pinned_files){pins, n};
    for (size_t i = 0; i < n; i++) {
        int status = read_pin(&d->arena, json_array_get(files, i), &pins[i], error);

        if (!status && i && pins[i].id <= pins[i - 1].id)
            status = TAM_FAIL(error, EINVAL, "its \"fragmentId\" does not rise");
        if (status) {
            tam_error_prefix(error, "\"files\"[%zu]", i);
            return status;
        }
        if (!i || pins[i].gives_schema)
            givers[d->schema_files.count++] = pins[i];
    }
    return 0;
}

static int read_snapshot(tamis_descriptor *d, tamis_error *error)
{
    const json_t *files = NULL;
    const char *identity = NULL;
    int64_t version = -1;

    TAM_TRY(tam_json_integer(d->json, "resolvedVersion", &version, error));
    TAM_TRY(tam_json_string(d->json, "datasetIdentity", &identity, error));
    TAM_TRY(tam_json_array(d->json, "files", &files, error));
    if (version < 0 || (!version && !json_array_size(files)))
        return TAM_FALL_BACK(error, TAMIS_REASON_MISSING_RESOLVED_VERSION,
                             "\"resolvedVersion\" pins no version of a dataset, nor is it 0 with "
                             "\"files\" that pin files");
    if (json_array_size(files) && (version || identity))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE,
                             "it pins both a Lance dataset and \"files\"");
    if (identity && !parse_identity(identity, d->identity))
        return TAM_FAIL(error, EINVAL, "\"datasetIdentity\" must be %d hexadecimal digits",
                        TAM_IDENTITY_DIGITS);
    d->has_identity = identity;
    d->open.version = (uint64_t)version;
    return read_pins(d, files, error);
}

static int read_split(struct tam_arena *arena, const json_t *object, tamis_split *out,
                      tamis_error *error)
{
    const json_t *array = NULL;

    if (json_is_null(object))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE, "a split is null");
    if (!json_is_object(object))
        return TAM_FAIL(error, EINVAL, "a split must be an object");
    TAM_TRY(tam_json_integer(object, "splitIndex", &out->index, error));
    TAM_TRY(tam_json_array(object, "fragmentIds", &array, error));
    if (!array)
        return TAM_FALL_BACK(error, TAMIS_REASON_MISSING_SPLIT_STATE,
                             "split %" PRId64 " has no \"fragmentIds\"", out->index);

    int64_t *ids = tam_arena_alloc(arena, json_array_size(array), sizeof *ids);

    if (!ids)
        return tam_out_of_memory(error);
    out->fragment_ids = ids;
    out->n_fragment_ids = json_array_size(array);
    for (size_t i = 0; i < out->n_fragment_ids; i++) {
        const json_t *id = json_array_get(array, i);

        if (!json_is_null(id) && !tam_json_whole(id, &ids[i]))
            return TAM_FAIL(error, EINVAL,
                            "the \"fragmentIds\" of split %" PRId64 " must be whole numbers",
                            out->index);
        if (json_is_null(id) || ids[i] < 0)
            return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE,
                                 "split %" PRId64 " has a null or negative fragment id",
                                 out->index);
    }
    return 0;
}

/* Sorts the numbers. */
static int check_distinct(int64_t *numbers, size_t n, const char *what, tamis_error *error)
{
    const int64_t *repeat = tam_find_repeat(numbers, n);

    if (repeat)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE, "%s %" PRId64 " is listed twice",
                             what, *repeat);
    return 0;
}

static int check_disjoint(struct tam_arena *arena, const tamis_split *splits, size_t n_splits,
                          bool has_files, tamis_error *error)
{
    size_t n_ids = 0;

    for (size_t i = 0; i < n_splits; i++)
        n_ids += splits[i].n_fragment_ids;

    int64_t *indexes = tam_arena_alloc(arena, n_splits + n_ids, sizeof *indexes);

    if (!indexes)
        return tam_out_of_memory(error);
    for (size_t i = 0, at = n_splits; i < n_splits; at += splits[i++].n_fragment_ids) {
        indexes[i] = splits[i].index;
        memcpy(indexes + at, splits[i].fragment_ids, splits[i].n_fragment_ids * sizeof *indexes);
    }
    TAM_TRY(check_distinct(indexes, n_splits, "split", error));
    TAM_TRY(check_distinct(indexes + n_splits, n_ids, "fragment", error));

    /* Nor may a file be listed both whole and in parts. */
    for (const int64_t *ids = indexes + n_splits, *id = ids; has_files && id < ids + n_ids; id++) {
        const int64_t whole = tam_fragment_of_part(*id);

        if (whole != *id && bsearch(&whole, ids, n_ids, sizeof *ids, tam_compare_ids))
            return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE,
                                 "fragment %" PRId64 " is listed twice", whole);
    }
    return 0;
}

static int read_splits(tamis_descriptor *d, tamis_error *error)
{
    const json_t *array = NULL;

    TAM_TRY(tam_json_array(d->json, "splits", &array, error));
    if (!array)
        return TAM_FALL_BACK(error, TAMIS_REASON_MISSING_SPLIT_STATE, "\"splits\" is missing");

    tamis_split *splits = tam_arena_alloc(&d->arena, json_array_size(array), sizeof *splits);

    if (!splits)
        return tam_out_of_memory(error);
    d->query.splits = splits;
    d->query.n_splits = json_array_size(array);
    for (size_t i = 0; i < d->query.n_splits; i++) {
        splits[i].index = (int64_t)i;
        TAM_TRY(read_split(&d->arena, json_array_get(array, i), &splits[i], error));
    }
    TAM_TRY(check_disjoint(&d->arena, splits, d->query.n_splits, d->pinned.count, error));

    tamis_split *sorted = tam_arena_copy(&d->arena, splits, d->query.n_splits * sizeof *splits);

    if (!(d->splits_by_index = sorted))
        return tam_out_of_memory(error);
    qsort(sorted, d->query.n_splits, sizeof *sorted, tam_compare_ids);
    return 0;
}

static int require(const json_t *json, const char *key, tamis_error *error)
{
    if (!tam_json_get(json, key))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE, "\"%s\" is missing", key);
    return 0;
}

static int read_place(tamis_descriptor *d, tamis_error *error)
{
    const char *uri = "", *index = NULL;
    bool use_index = true;

    TAM_TRY(require(d->json, "datasetUri", error));
    TAM_TRY(tam_json_string(d->json, "datasetUri", &uri, error));
    TAM_TRY(tam_json_string(d->json, "indexFolder", &index, error));
    TAM_TRY(tam_json_boolean(d->json, "useIndex", &use_index, error));
    TAM_TRY(tam_json_boolean(d->json, "ignoreStatistics", &d->query.ignore_statistics, error));
    TAM_TRY(tam_json_boolean(d->json, "sparkTimes", &d->open.spark_times, error));
    d->query.ignore_stored_zonemaps = !use_index;
    if (!*uri)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE, "\"datasetUri\" is empty");
    TAM_TRY(tam_json_boolean(d->json, "hostStorage", &d->is_remote, error));
    d->is_remote |= tam_is_remote_uri(uri);
    d->path = uri;
    d->open.index_folder = index;
    if (!d->is_remote)
        TAM_TRY(tam_local_path(&d->arena, uri, &d->path, error));
    if (!index || (d->is_remote && tam_is_remote_uri(index)))
        return 0;
    return tam_because(TAMIS_REASON_UNSUPPORTED_STORAGE,
                       tam_local_path(&d->arena, index, &d->open.index_folder, error), error);
}

/* A schema is JSON in a string, or in place. The caller drops the reference. */
static int parse_schema(const json_t *json, const char *key, json_t **out, tamis_error *error)
{
    json_t *value = tam_json_get(json, key);

    TAM_TRY(require(json, key, error));
    if (json_is_string(value))
        return tam_json_parse((struct tam_bytes){(const uint8_t *)json_string_value(value),
                                                 json_string_length(value)},
                              key, out, error);
    *out = json_incref(value);
    return json_is_object(value) ? 0 : TAM_FAIL(error, EINVAL, "\"%s\" must be a string", key);
}

static int read_schemas(tamis_descriptor *d, tamis_error *error)
{
    static const char key[] = "projectedReadSchemaJson";
    json_t *projected = NULL;
    int status;

    if (!(status = parse_schema(d->json, "sparkReadSchemaJson", &d->table_schema, error)) &&
        !(status = parse_schema(d->json, key, &projected, error)) &&
        (status = tam_spark_schema_read(&d->arena, projected, &d->output, error))) {
        tam_error_prefix(error, "%s", key);
        tam_because(TAMIS_REASON_UNSUPPORTED_TYPE, status, error);
    }
    json_decref(projected);
    return status;
}

static int read_count(const json_t *json, const char *key, int64_t *out, tamis_error *error)
{
    TAM_TRY(tam_json_integer(json, key, out, error));
    return *out < 0 ? TAM_FAIL(error, EINVAL, "\"%s\" is negative", key) : 0;
}

static int read_rows(const json_t *json, tamis_scan_options *query, tamis_error *error)
{
    const json_t *filter = tam_json_get(json, FILTER_KEY);
    const char *where = "", *order = "sql";

    if (json_is_string(filter) && !tam_json_text(filter))
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER, "the filter holds a NUL");
    TAM_TRY(tam_json_string(json, FILTER_KEY, &where, error));
    TAM_TRY(tam_json_string(json, "floatOrder", &order, error));
    TAM_TRY(read_count(json, "limit", &query->limit, error));
    TAM_TRY(read_count(json, "offset", &query->offset, error));
    TAM_TRY(read_count(json, "batchSize", &query->batch_size, error));
    query->where = *where ? where : NULL;
    query->has_limit = tam_json_get(json, "limit");
    query->float_order = strcmp(order, "ieee") ? TAMIS_FLOAT_SQL : TAMIS_FLOAT_IEEE;
    if (query->float_order == TAMIS_FLOAT_SQL && strcmp(order, "sql") != 0)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSUPPORTED_FILTER,
                             "\"floatOrder\" is neither \"sql\" nor \"ieee\"");
    if (query->offset && query->n_splits > 1)
        return TAM_FALL_BACK(error, TAMIS_REASON_UNSAFE_V1_STATE,
                             "an \"offset\" has no one meaning over %zu splits", query->n_splits);
    return 0;
}

int tam_descriptor_read(tamis_descriptor *d, tamis_error *error)
{
    d->open.size = sizeof d->open;
    d->query.size = sizeof d->query;
    TAM_TRY(check_version(d->json, error));
    TAM_TRY(refuse_unknown_fields(d->json, error));
    TAM_TRY(read_snapshot(d, error));
    TAM_TRY(read_splits(d, error));
    TAM_TRY(read_place(d, error));
    TAM_TRY(read_schemas(d, error));
    d->session = (tamis_session){sizeof d->session, .catalog = tamis_standard_catalog()};
    d->query.session = &d->session;
    TAM_TRY(tam_json_string(d->json, "timeZone", &d->session.time_zone, error));
    TAM_TRY(tam_json_integer(d->json, "now", &d->session.now, error));
    TAM_TRY(tam_parameters_read(d, error));
    return read_rows(d->json, &d->query, error);
}
