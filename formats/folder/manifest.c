#include "formats/folder/manifest.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/name.h"
#include "base/utf8.h"

static bool is_value_of(const struct tam_field *type, tamis_value_bytes value)
{
    if (!value.data || type->dictionary || !tam_type_has_order(type->type))
        return false;
    if (type->layout == TAM_LAYOUT_BYTES || type->layout == TAM_LAYOUT_VIEW)
        return true;
    return value.size == tam_value_width(type) &&
           (type->type != TAM_TYPE_BOOL || *(const uint8_t *)value.data <= 1);
}

static int add_fill(struct tam_arena *arena, const struct tam_field *field, tamis_value_bytes value,
                    struct tam_fills *fills, tamis_error *error)
{
    if (!is_value_of(field, value) ||
        (field->type == TAM_TYPE_STRING && !tam_is_utf8(value.data, value.size)))
        return TAM_FAIL(error, EINVAL, "the constant of \"%s\" is no value of %s", field->name,
                        tam_type_name(field).text);

    const struct tam_fill fill = {field->id,
                                  {tam_arena_copy(arena, value.data, value.size), value.size}};

    fills->items = tam_arena_grow(arena, fills->items, fills->count, sizeof fill);
    if (!fills->items || !fill.value.data)
        return tam_out_of_memory(error);
    fills->items[fills->count++] = fill;
    return 0;
}

/* `entry` has room for the zone. */
static int add_zone(struct tam_arena *arena, const struct tam_field *field,
                    const tamis_file_field *given, struct tam_manifest_entry *entry,
                    tamis_error *error)
{
    struct tam_zone zone = {.length = entry->rows, .null_count = entry->rows};

    if (!given->has_only_nulls) {
        if (!is_value_of(field, given->min) || !is_value_of(field, given->max))
            return 0;

        const size_t min_size = TAM_MIN(given->min.size, TAM_BOUND_BYTES);
        const size_t max_size = TAM_MIN(given->max.size, TAM_BOUND_BYTES);
        uint8_t *min = tam_arena_copy(arena, given->min.data, min_size);
        uint8_t *max = tam_arena_copy(arena, given->max.data, max_size);

        if (!min || !max)
            return tam_out_of_memory(error);
        zone = (struct tam_zone){.length = entry->rows,
                                 .null_count = !given->has_no_nulls,
                                 .nan_count = field->type == TAM_TYPE_FLOAT && !given->has_no_nans,
                                 .min = {min, min_size},
                                 .max = {max, max_size}};
        if (!tam_bounds_accept(field, &zone, min, max))
            return 0;
    }
    entry->zones[entry->n_zones++] = (struct tam_field_zone){field->id, zone};
    return 0;
}

static int add_bucket(struct tam_arena *arena, const struct tam_field *field,
                      const tamis_file_field *given, struct tam_manifest_entry *entry,
                      tamis_error *error)
{
    const struct tam_field_bucket bucket = {field->id, {given->bucket, given->n_buckets}};

    if (given->bucket >= given->n_buckets)
        return TAM_FAIL(error, EINVAL, "\"%s\" is in bucket %" PRIu32 ", but there are %" PRIu32,
                        field->name, given->bucket, given->n_buckets);
    if (!(entry->buckets = tam_arena_grow(arena, entry->buckets, entry->n_buckets, sizeof bucket)))
        return tam_out_of_memory(error);
    entry->buckets[entry->n_buckets++] = bucket;
    return 0;
}

static int copy_entry(struct tam_arena *arena, const struct tam_field_ids *ids,
                      const tamis_snapshot_file *file, struct tam_manifest_entry *out,
                      tamis_error *error)
{
    if (file->rows < 0 || (file->n_fields && !file->fields))
        return TAM_FAIL(error, EINVAL, "its number of rows is negative, or its fields are NULL");
    out->rows = file->rows;
    out->has_deletions = file->has_deletions;
    if (!(out->zones = tam_arena_alloc(arena, file->n_fields, sizeof *out->zones)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < file->n_fields; i++) {
        const tamis_file_field *given = &file->fields[i];
        const struct tam_field *field = tam_field_with_id(ids, given->id);

        if (!field)
            return TAM_FAIL(error, EINVAL, "the schema has no field with the id %" PRId32,
                            given->id);
        if (given->constant.data)
            TAM_TRY(add_fill(arena, field, given->constant, &out->fills, error));
        if (given->n_buckets)
            TAM_TRY(add_bucket(arena, field, given, out, error));
        if (file->rows)
            TAM_TRY(add_zone(arena, field, given, out, error));
    }
    return 0;
}

int tam_manifest_copy(struct tam_arena *arena, const tamis_snapshot *snapshot,
                      const struct tam_manifest **out, tamis_error *error)
{
    struct tam_manifest *m = tam_arena_alloc(arena, 1, sizeof *m);

    if (!m || !(m->entries = tam_arena_alloc(arena, snapshot->n_files, sizeof *m->entries)))
        return tam_out_of_memory(error);
    m->version = snapshot->version;
    m->mark_deleted = snapshot->mark_deleted;
    m->state = snapshot->state;
    TAM_TRY(tam_schema_import(arena, snapshot->schema, &m->schema, error));
    TAM_TRY(tam_index_names(arena, m->schema, error));
    TAM_TRY(
        tam_field_ids_index(arena, m->schema, snapshot->names, snapshot->n_names, &m->ids, error));
    for (size_t i = 0; i < snapshot->n_files; i++) {
        const tamis_snapshot_file *file = &snapshot->files[i];
        const int status =
            file->has_deletions && !m->mark_deleted
                ? TAM_FAIL(error, EINVAL, "it has deleted rows, but mark_deleted is NULL")
                : copy_entry(arena, &m->ids, file, &m->entries[i], error);

        if (status) {
            tam_error_prefix(error, "%s", file->path);
            return status;
        }
    }
    *out = m;
    return 0;
}

const struct tam_zone *tam_manifest_zone(const struct tam_manifest_entry *entry,
                                         const struct tam_field *field)
{
    for (size_t i = 0; i < entry->n_zones; i++)
        if (entry->zones[i].id == field->id)
            return &entry->zones[i].zone;
    return NULL;
}

bool tam_manifest_may_hold(const struct tam_manifest_entry *entry, const struct tam_field *field,
                           const struct tam_bytes *values, size_t n)
{
    for (size_t i = 0; i < entry->n_buckets; i++) {
        if (entry->buckets[i].id != field->id)
            continue;
        for (size_t k = 0; k < n; k++)
            if (tam_bucket_may_hold(entry->buckets[i].bucket, tam_field_values(field), values[k]))
                return true;
        return false;
    }
    return true;
}

int tam_manifest_deletions(const struct tam_manifest *manifest, size_t position, uint64_t **out,
                           tamis_error *error)
{
    const struct tam_manifest_entry *entry = &manifest->entries[position];
    tamis_error said;

    *out = NULL;
    if (!entry->has_deletions)
        return 0;
    if (!(*out = calloc(tam_words((size_t)entry->rows) + 1, sizeof **out)))
        return tam_out_of_memory(error);
    tam_error_clear(&said);

    const int status = manifest->mark_deleted(manifest->state, position, *out, &said);

    if (status && !*said.message)
        return TAM_FAIL(error, status, "its deleted rows cannot be read");
    return status ? TAM_FAIL_AS(error, status, &said) : 0;
}
