/* From a descriptor's JSON to the scan that it means, or to the reason to fall back. */
#include <inttypes.h>
#include <stdlib.h>

#include "column/ids.h"
#include "column/utf8.h"
#include "formats/descriptor/descriptor.h"
#include "formats/descriptor/fallback.h"
#include "formats/descriptor/spark.h"
#include "formats/uri.h"

#define FILTER_KEY "pushedFilterSql"

/* Version 1 has no field for work that we cannot do, so a writer who has pushed some will have made
 * up a name. To pass over it as unknown would drop its meaning. In lance-spark's order. */
static const struct {
    const char *words;
    enum tam_reason reason;
} foreign_work[] = {
    {"aggregation", TAM_PUSHED_AGGREGATION},
    {"aggregate", TAM_PUSHED_AGGREGATION},
    {"groupby", TAM_PUSHED_AGGREGATION},
    {"topn", TAM_TOP_N},
    {"topk", TAM_TOP_N},
    {"sortorder", TAM_TOP_N},
    {"orderby", TAM_TOP_N},
    {"nearest", TAM_TOP_N},
    {"fulltext", TAM_FULL_TEXT_SEARCH},
    {"fts", TAM_FULL_TEXT_SEARCH},
};

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool parts_words(char c)
{
    return c && strchr("_-. ", c);
}

static bool starts_word(const char *key, const char *at)
{
    return at == key || !is_lower(*at) || parts_words(at[-1]);
}

/* Whether a key, in camelCase or in parts, holds these words in a row, or their plural. */
static bool has_words(const char *key, const char *words)
{
    for (const char *start = key; *start; start++) {
        const char *at = start, *word = words;

        for (; *word && tam_to_lower(*at) == *word; word++)
            at += 1 + (word[1] && parts_words(at[1]));
        if (!*word && starts_word(key, start) && !is_lower(at[*at == 's']))
            return true;
    }
    return false;
}

static bool says_nothing(const json_t *value)
{
    return json_is_null(value) || json_is_false(value) ||
           (!json_is_true(value) && !json_is_number(value) && !json_string_length(value) &&
            !json_array_size(value) && !json_object_size(value));
}

static int refuse_foreign_work(json_t *json, tamis_error *error)
{
    const char *key;
    json_t *value;

    for (size_t i = 0; i < TAM_COUNT(foreign_work); i++) {
        json_object_foreach(json, key, value)
        {
            if (has_words(key, foreign_work[i].words) && !says_nothing(value))
                return TAM_FALL_BACK(error, foreign_work[i].reason,
                                     "\"%.80s\" asks for more than a filter, columns and a limit",
                                     key);
        }
    }
    return 0;
}

/* Comet calls it `filter_sql`. To pass over that would return rows that nobody checks again. */
static int refuse_misnamed_filter(json_t *json, tamis_error *error)
{
    const char *key;
    json_t *value;

    json_object_foreach(json, key, value)
    {
        if (has_words(key, "filtersql") && !says_nothing(value) &&
            !json_equal(value, json_object_get(json, FILTER_KEY)))
            return TAM_FALL_BACK(error, TAM_UNSUPPORTED_FILTER,
                                 "\"%.80s\" holds a filter that \"" FILTER_KEY "\" does not", key);
    }
    return 0;
}

static int check_version(const json_t *json, tamis_error *error)
{
    int64_t version;

    if (!tam_json_whole(json_object_get(json, "descriptorVersion"), &version))
        return TAM_FALL_BACK(error, TAM_UNSUPPORTED_DESCRIPTOR_VERSION,
                             "\"descriptorVersion\" is missing, or is no whole number");
    if (version != TAM_DESCRIPTOR_VERSION)
        return TAM_FALL_BACK(error, TAM_UNSUPPORTED_DESCRIPTOR_VERSION,
                             "\"descriptorVersion\" is %" PRId64 ", and this release reads only %d",
                             version, TAM_DESCRIPTOR_VERSION);
    return 0;
}

static int read_pin(struct tam_arena *arena, const json_t *object, struct tam_pinned_file *out,
                    tamis_error *error)
{
    const char *name = "", *identity = "";

    out->id = -1;
    TAM_TRY(tam_json_integer(object, "fragmentId", &out->id, error));
    TAM_TRY(tam_json_string(object, "name", &name, error));
    TAM_TRY(tam_json_string(object, "identity", &identity, error));
    if (out->id < 0 || !*name || strlen(identity) != TAM_IDENTITY_DIGITS ||
        strspn(identity, "0123456789abcdef") != TAM_IDENTITY_DIGITS)
        return TAM_FAIL(error, EINVAL, "it needs a \"fragmentId\", a \"name\" and an \"identity\"");
    for (size_t i = 0; i < TAM_IDENTITY_DIGITS; i++) {
        uint64_t *half = &out->identity[2 * i / TAM_IDENTITY_DIGITS];

        *half = *half << 4 | (uint64_t)tam_hex_value(identity[i]);
    }
    return tam_uri_unescape(arena, name, &out->name, error);
}

static int read_pins(tamis_descriptor *d, const json_t *files, tamis_error *error)
{
    const size_t n = json_array_size(files);
    struct tam_pinned_file *pins = tam_arena_alloc(&d->arena, n, sizeof *pins);

    if (!pins)
        return tam_out_of_memory(error);
    d->pinned = (struct tam_pinned_files){pins, n};
    for (size_t i = 0; i < n; i++) {
        int status = read_pin(&d->arena, json_array_get(files, i), &pins[i], error);

        if (!status && i && pins[i].id <= pins[i - 1].id)
            status = TAM_FAIL(error, EINVAL, "its \"fragmentId\" does not rise");
        if (status) {
            tam_error_prefix(error, "\"files\"[%zu]", i);
            return status;
        }
    }
    return 0;
}

static int read_snapshot(tamis_descriptor *d, tamis_error *error)
{
    const json_t *files = NULL;
    int64_t version = -1;

    TAM_TRY(tam_json_integer(d->json, "resolvedVersion", &version, error));
    if (!version)
        TAM_TRY(tam_json_array(d->json, "files", &files, error));
    if (version < 1 && !json_array_size(files))
        return TAM_FALL_BACK(error, TAM_MISSING_RESOLVED_VERSION,
                             "\"resolvedVersion\" pins no version of a dataset, nor is it 0 with "
                             "\"files\" that pin IPC files");
    d->open.version = (uint64_t)version;
    return read_pins(d, files, error);
}

static int read_split(struct tam_arena *arena, const json_t *object, tamis_split *out,
                      tamis_error *error)
{
    const json_t *array = NULL;

    if (json_is_null(object))
        return TAM_FALL_BACK(error, TAM_UNSAFE_V1_STATE, "a split is null");
    if (!json_is_object(object))
        return TAM_FAIL(error, EINVAL, "a split must be an object");
    TAM_TRY(tam_json_integer(object, "splitIndex", &out->index, error));
    TAM_TRY(tam_json_array(object, "fragmentIds", &array, error));
    if (!array)
        return TAM_FALL_BACK(error, TAM_MISSING_SPLIT_STATE,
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
            return TAM_FALL_BACK(error, TAM_UNSAFE_V1_STATE,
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
        return TAM_FALL_BACK(error, TAM_UNSAFE_V1_STATE, "%s %" PRId64 " is listed twice", what,
                             *repeat);
    return 0;
}

static int check_disjoint(struct tam_arena *arena, const tamis_split *splits, size_t n_splits,
                          tamis_error *error)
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
    return check_distinct(indexes + n_splits, n_ids, "fragment", error);
}

static int read_splits(tamis_descriptor *d, tamis_error *error)
{
    const json_t *array = NULL;

    TAM_TRY(tam_json_array(d->json, "splits", &array, error));
    if (!array)
        return TAM_FALL_BACK(error, TAM_MISSING_SPLIT_STATE, "\"splits\" is missing");

    tamis_split *splits = tam_arena_alloc(&d->arena, json_array_size(array), sizeof *splits);

    if (!splits)
        return tam_out_of_memory(error);
    d->query.splits = splits;
    d->query.n_splits = json_array_size(array);
    for (size_t i = 0; i < d->query.n_splits; i++) {
        splits[i].index = (int64_t)i;
        TAM_TRY(read_split(&d->arena, json_array_get(array, i), &splits[i], error));
    }
    return check_disjoint(&d->arena, splits, d->query.n_splits, error);
}

static int require(const json_t *json, const char *key, tamis_error *error)
{
    if (!tam_json_get(json, key))
        return TAM_FALL_BACK(error, TAM_UNSAFE_V1_STATE, "\"%s\" is missing", key);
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
    d->query.ignore_stored_zonemaps = !use_index;
    if (!*uri)
        return TAM_FALL_BACK(error, TAM_UNSAFE_V1_STATE, "\"datasetUri\" is empty");
    TAM_TRY(tam_because(TAM_UNSUPPORTED_STORAGE, tam_local_path(&d->arena, uri, &d->path, error),
                        error));
    if (!index)
        return 0;
    return tam_because(TAM_UNSUPPORTED_STORAGE,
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
        tam_because(TAM_UNSUPPORTED_TYPE, status, error);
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
        return TAM_FALL_BACK(error, TAM_UNSUPPORTED_FILTER, "the filter holds a NUL");
    TAM_TRY(tam_json_string(json, FILTER_KEY, &where, error));
    TAM_TRY(tam_json_string(json, "floatOrder", &order, error));
    TAM_TRY(read_count(json, "limit", &query->limit, error));
    TAM_TRY(read_count(json, "offset", &query->offset, error));
    TAM_TRY(read_count(json, "batchSize", &query->batch_size, error));
    query->where = *where ? where : NULL;
    query->has_limit = tam_json_get(json, "limit");
    query->float_order = strcmp(order, "ieee") ? TAMIS_FLOAT_SQL : TAMIS_FLOAT_IEEE;
    if (query->float_order == TAMIS_FLOAT_SQL && strcmp(order, "sql") != 0)
        return TAM_FALL_BACK(error, TAM_UNSUPPORTED_FILTER,
                             "\"floatOrder\" is neither \"sql\" nor \"ieee\"");
    if (query->offset && query->n_splits > 1)
        return TAM_FALL_BACK(error, TAM_UNSAFE_V1_STATE,
                             "an \"offset\" has no one meaning over %zu splits", query->n_splits);
    return 0;
}

int tam_descriptor_read(tamis_descriptor *d, tamis_error *error)
{
    d->open.size = sizeof d->open;
    d->query.size = sizeof d->query;
    TAM_TRY(check_version(d->json, error));
    TAM_TRY(refuse_foreign_work(d->json, error));
    TAM_TRY(read_snapshot(d, error));
    TAM_TRY(read_splits(d, error));
    TAM_TRY(read_place(d, error));
    TAM_TRY(read_schemas(d, error));
    TAM_TRY(refuse_misnamed_filter(d->json, error));
    return read_rows(d->json, &d->query, error);
}
