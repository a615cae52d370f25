/* Writes a zonemap as bytes, and reads it back. docs/zonemap-format.md is the specification. */
#include "filter/plan/compare.h"
#include "zonemap/envelope.h"
#include "zonemap/zonemap.h"

/* The flags of a zone: which of its parts are written. */
enum { HAS_NULLS = 1, HAS_NANS = 2, MIN_MOVES = 4, MAX_MOVES = 8, ALL_FLAGS = 15 };

/* The bound before, against which the next is written. In a column it starts as zero or empty. */
struct bound {
    uint8_t bytes[TAM_BOUND_BYTES];
    size_t size;
};

static struct bound first_bound(const struct tam_field *type)
{
    return (struct bound){.size = tam_type_is_bytes(type->type) ? 0 : tam_value_width(type)};
}

static struct tam_bytes bytes_of(const struct bound *bound)
{
    return (struct tam_bytes){bound->bytes, bound->size};
}

static void put_text(struct tam_text *out, const char *text)
{
    tam_put_varint(out, strlen(text));
    tam_text_puts(out, text);
}

static void put_bound(struct tam_text *out, const struct tam_field *type, struct bound *last,
                      struct tam_bytes next)
{
    const size_t word = TAM_MIN(next.size, 8);
    size_t shared = 0;

    if (tam_type_is_bytes(type->type)) {
        while (shared < TAM_MIN(last->size, next.size) && last->bytes[shared] == next.data[shared])
            shared++;
        tam_put_varint(out, shared);
        tam_put_varint(out, next.size - shared);
        tam_text_append(out, next.data + shared, next.size - shared);
    } else {
        for (size_t i = 0; i * word < next.size; i++) {
            const uint64_t step =
                tam_load_uint(next.data, i, word) - tam_load_uint(last->bytes, i, word);

            tam_put_varint(out, tam_zigzag(tam_load_int(&step, 0, word)));
        }
    }
    memcpy(last->bytes, next.data, last->size = next.size);
}

static void put_zone(struct tam_text *out, const struct tam_field *type, struct bound *last,
                     struct tam_zone zone)
{
    const uint8_t flags =
        (zone.null_count ? HAS_NULLS : 0) | (zone.nan_count ? HAS_NANS : 0) |
        (zone.min.data && tam_bytes_compare(zone.min, bytes_of(last)) ? MIN_MOVES : 0) |
        (zone.min.data && tam_bytes_compare(zone.max, zone.min) ? MAX_MOVES : 0);

    tam_text_append(out, &flags, 1);
    if (flags & HAS_NULLS)
        tam_put_varint(out, (uint64_t)zone.null_count);
    if (flags & HAS_NANS)
        tam_put_varint(out, (uint64_t)zone.nan_count);
    if (flags & MIN_MOVES)
        put_bound(out, type, last, zone.min);
    if (flags & MAX_MOVES)
        put_bound(out, type, last, zone.max);
}

/* Bytes outlive a batch's buffers, so they hold the hash of its values. */
static struct tam_identity lasting_identity(const struct tam_index *index,
                                            const struct tam_fragment_zones *fragment)
{
    if (!fragment->batch)
        return fragment->identity;
    if (!tam_identity_equals(fragment->identity,
                             tam_identify_buffers(fragment->batch, &index->column)))
        return TAM_UNKNOWN_IDENTITY;
    return tam_identify_content(fragment->batch, &index->column);
}

static void put_index(struct tam_text *out, const struct tam_index *index)
{
    const struct tam_field *type = tam_column_values(&index->column);
    struct bound last = first_bound(type);
    size_t n_fragments = 0;

    tam_put_varint(out, index->column.depth);
    for (size_t i = 0; i < index->column.depth; i++)
        put_text(out, index->column.steps[i]->name);
    put_text(out, type->format);
    for (size_t i = 0; i < index->n_fragments; i++)
        n_fragments += !index->fragments[i].lost;
    tam_put_varint(out, n_fragments);

    for (size_t i = 0; i < index->n_fragments; i++) {
        const struct tam_fragment_zones *fragment = &index->fragments[i];

        if (fragment->lost)
            continue;

        const struct tam_identity identity = lasting_identity(index, fragment);

        tam_put_varint(out, tam_zigzag(fragment->id));
        tam_text_append(out, identity.words, sizeof identity.words);
        tam_put_varint(out, (uint64_t)fragment->rows);
        for (size_t j = 0; j < fragment->zones.count; j++)
            put_zone(out, type, &last, tam_zone_at(&fragment->zones, j));
    }
}

int tamis_zonemap_to_bytes(const tamis_zonemap *zonemap, void **bytes, size_t *size,
                           tamis_error *error)
{
    struct tam_text out = {0};
    char *data = NULL;

    tam_envelope_begin(&tam_zonemap_envelope, &out);
    tam_put_varint(&out, (uint64_t)zonemap->rows_per_zone);
    tam_put_varint(&out, zonemap->n_indexes);
    for (size_t i = 0; i < zonemap->n_indexes; i++)
        put_index(&out, &zonemap->indexes[i]);
    tam_envelope_end(&out);
    *size = out.size;

    const int status = tam_text_finish(&out, &data, error);

    *bytes = data;
    return status;
}

struct loader {
    struct tam_byte_reader in;
    tamis_zonemap *zonemap;
    tamis_error *error;
};

static int require(struct loader *l, bool holds, const char *fault)
{
    if (holds && !l->in.broken)
        return 0;
    return TAM_FAIL(l->error, EINVAL, "the zonemap is damaged: %s",
                    l->in.broken ? "it is cut short" : fault);
}

static int take_text(struct loader *l, const char **out)
{
    const struct tam_bytes text = tam_take(&l->in, tam_take_varint(&l->in));

    TAM_TRY(require(l, !memchr(text.data, 0, text.size), "a name holds a NUL"));
    *out = tam_arena_copy(&l->zonemap->arena, text.data, text.size);
    return *out ? 0 : tam_out_of_memory(l->error);
}

static int take_bound(struct loader *l, const struct tam_field *type, struct bound *last)
{
    const size_t word = TAM_MIN(last->size, 8);

    if (!tam_type_is_bytes(type->type)) {
        for (size_t i = 0; i * word < last->size; i++) {
            const uint64_t step = (uint64_t)tam_unzigzag(tam_take_varint(&l->in));

            tam_store_int(last->bytes, i, word,
                          (int64_t)(tam_load_uint(last->bytes, i, word) + step));
        }
        return 0;
    }

    const uint64_t shared = tam_take_varint(&l->in);
    const struct tam_bytes rest = tam_take(&l->in, tam_take_varint(&l->in));

    TAM_TRY(require(l, shared <= last->size && rest.size <= TAM_BOUND_BYTES - shared,
                    "a bound is too long"));
    memcpy(last->bytes + shared, rest.data, rest.size);
    last->size = shared + rest.size;
    return 0;
}

static bool are_bounds(const struct tam_field *type, struct tam_bytes min, struct tam_bytes max)
{
    if (type->type == TAM_TYPE_FLOAT &&
        (tam_value_is_nan(type, min) || tam_value_is_nan(type, max)))
        return false;
    return !tam_bound_less(type, max, min) && (type->type != TAM_TYPE_BOOL || *max.data <= 1);
}

static int take_zone(struct loader *l, struct tam_zone_list *zones, struct bound *last,
                     struct tam_zone zone)
{
    const struct tam_field *type = zones->type;
    const uint64_t length = (uint64_t)zone.length, flags = tam_take_byte(&l->in);
    const uint64_t nulls = flags & HAS_NULLS ? tam_take_varint(&l->in) : 0;
    const uint64_t nans = flags & HAS_NANS ? tam_take_varint(&l->in) : 0;

    TAM_TRY(require(l,
                    flags <= ALL_FLAGS && nulls <= length && nans <= length - nulls &&
                        (!nans || type->type == TAM_TYPE_FLOAT),
                    "a zone's counts are impossible"));
    zone.null_count = (int64_t)nulls;
    zone.nan_count = (int64_t)nans;
    if (flags & MIN_MOVES)
        TAM_TRY(take_bound(l, type, last));

    const struct bound min = *last;

    if (flags & MAX_MOVES)
        TAM_TRY(take_bound(l, type, last));
    if (nulls + nans < length) {
        zone.min = bytes_of(&min);
        zone.max = bytes_of(last);
        TAM_TRY(require(l, are_bounds(type, zone.min, zone.max), "a zone's bounds are impossible"));
    }
    return tam_zone_append(zones, &zone, l->error);
}

static int take_fragment(struct loader *l, struct tam_index *index, struct bound *last)
{
    const int64_t id = tam_unzigzag(tam_take_varint(&l->in));
    struct tam_fragment_zones *fragment;
    const struct tam_bytes identity = tam_take(&l->in, sizeof fragment->identity);
    const int64_t rows = (int64_t)tam_take_varint(&l->in);

    TAM_TRY(require(
        l, rows >= 0 && (!index->n_fragments || id > index->fragments[index->n_fragments - 1].id),
        "a fragment is out of order, or has too many rows"));
    TAM_TRY(tam_index_cover(index, id, &fragment, l->error));
    memcpy(&fragment->identity, identity.data, identity.size);
    while (fragment->rows < rows) {
        const struct tam_zone zone = {
            .start = fragment->rows,
            .length = TAM_MIN(rows - fragment->rows, l->zonemap->rows_per_zone)};

        TAM_TRY(take_zone(l, &fragment->zones, last, zone));
        fragment->rows += zone.length;
    }
    return 0;
}

static int take_index(struct loader *l)
{
    const char *names[TAM_MAX_TYPE_DEPTH + 1], *format;
    const uint64_t depth = tam_take_varint(&l->in);
    struct tam_index *index;

    TAM_TRY(require(l, depth && depth <= TAM_COUNT(names), "a column's path is impossible"));
    for (size_t i = 0; i < depth; i++)
        TAM_TRY(take_text(l, &names[i]));
    TAM_TRY(take_text(l, &format));
    TAM_TRY(tam_zonemap_add_index(l->zonemap, names, depth, format, &index, l->error));

    struct bound last = first_bound(tam_column_values(&index->column));

    for (uint64_t n = tam_take_varint(&l->in); n; n--)
        TAM_TRY(take_fragment(l, index, &last));
    return 0;
}

static int take_zonemap(struct loader *l)
{
    const int64_t rows_per_zone = (int64_t)tam_take_varint(&l->in);
    uint64_t n_indexes = tam_take_varint(&l->in);

    TAM_TRY(require(l, rows_per_zone > 0 && n_indexes, "it has no columns, or zones without rows"));
    TAM_TRY(tam_zonemap_create(rows_per_zone, &l->zonemap, l->error));
    for (; n_indexes; n_indexes--)
        TAM_TRY(take_index(l));
    return require(l, !l->in.rest.size, "bytes follow its end");
}

int tamis_zonemap_from_bytes(const void *bytes, size_t size, tamis_zonemap **out,
                             tamis_error *error)
{
    struct loader l = {.error = error};

    *out = NULL;
    TAM_TRY(
        tam_envelope_open(&tam_zonemap_envelope, (struct tam_bytes){bytes, size}, &l.in, error));

    const int status = take_zonemap(&l);

    return tam_zonemap_hand_over(status, l.zonemap, out);
}
