/* Parses the Schema table of an IPC message into an Arrow schema. */
#include "formats/ipc/schema.h"

#include <inttypes.h>
#include <stdlib.h>

#include "arrow/match.h"
#include "base/bits.h"
#include "base/ids.h"
#include "base/utf8.h"

/* Tables and strings may be shared, so a small message could describe a vast schema. Each field
 * and byte is charged to a budget that grows with the message. */
enum { FIELD_COST = 32, BUDGET_A_BYTE = 16, LEAST_BUDGET = 1 << 20 };

struct decoder {
    struct tam_arena *arena;
    struct tam_text scratch;
    int64_t budget;
    int64_t *ids; /* of each field with a dictionary, depth first */
    size_t n_ids;
    tamis_error *error;
};

const char *tam_ipc_plain_format(int64_t type)
{
    static const char *const formats[IPC_TYPES] = {
        [IPC_NULL] = "n",        [IPC_BINARY] = "z",       [IPC_UTF8] = "u",
        [IPC_BOOL] = "b",        [IPC_LIST] = "+l",        [IPC_STRUCT] = "+s",
        [IPC_MAP] = "+m",        [IPC_LARGE_BINARY] = "Z", [IPC_LARGE_UTF8] = "U",
        [IPC_LARGE_LIST] = "+L", [IPC_RUN_END] = "+r",     [IPC_BINARY_VIEW] = "vz",
        [IPC_UTF8_VIEW] = "vu",  [IPC_LIST_VIEW] = "+vl",  [IPC_LARGE_LIST_VIEW] = "+vL",
    };

    return type >= 0 && type < IPC_TYPES ? formats[type] : NULL;
}

static int charge(struct decoder *decoder, size_t cost)
{
    if ((decoder->budget -= (int64_t)cost) < 0)
        return IPC_CORRUPT(decoder->error, "the schema is far larger than its message");
    return 0;
}

static int keep(struct decoder *decoder, const void *bytes, size_t size, const char **out)
{
    TAM_TRY(charge(decoder, size));
    return (*out = tam_arena_copy(decoder->arena, bytes, size)) ? 0
                                                                : tam_out_of_memory(decoder->error);
}

/* Moves the scratch text to the arena. */
static int keep_scratch(struct decoder *decoder, const char **out)
{
    const size_t size = decoder->scratch.size;

    if (decoder->scratch.failed)
        return tam_out_of_memory(decoder->error);
    decoder->scratch.size = 0;
    return keep(decoder, tam_text_string(&decoder->scratch), size, out);
}

/* A choice that does not exist gives a format that importing refuses. */
static char pick(const char *choices, int64_t index)
{
    return (char)((uint64_t)index < strlen(choices) ? choices[index] : '?');
}

static void print_int(struct tam_text *text, struct tam_fb_table type)
{
    const int64_t bits = tam_fb_int(type, INT_BITS, 4, 0);
    const int64_t index = bits == 8 ? 0 : bits == 16 ? 1 : bits == 32 ? 2 : bits == 64 ? 3 : -1;

    tam_text_printf(text, "%c", pick(tam_fb_int(type, INT_SIGNED, 1, 0) ? "csil" : "CSIL", index));
}

static void print_decimal(struct tam_text *text, struct tam_fb_table type)
{
    const int64_t bits = tam_fb_int(type, DECIMAL_BITS, 4, 128);

    tam_text_printf(text, "d:%" PRId64 ",%" PRId64, tam_fb_int(type, DECIMAL_PRECISION, 4, 0),
                    tam_fb_int(type, DECIMAL_SCALE, 4, 0));
    if (bits != 128)
        tam_text_printf(text, ",%" PRId64, bits);
}

static void print_time(struct tam_text *text, struct tam_fb_table type)
{
    const int64_t bits = tam_fb_int(type, TIME_BITS, 4, 32);
    const char *units = bits == 32 ? "sm" : bits == 64 ? "??un" : "";

    tam_text_printf(text, "tt%c", pick(units, tam_fb_int(type, TEMPORAL_UNIT, 2, 1)));
}

/* False if the zone is not text. */
static bool print_timestamp(struct tam_text *text, struct tam_fb_table type)
{
    const struct tam_bytes zone = tam_fb_string(type, TIMESTAMP_ZONE);

    tam_text_printf(text, "ts%c:", pick("smun", tam_fb_int(type, TEMPORAL_UNIT, 2, 0)));
    tam_text_append(text, zone.data, zone.size);
    return tam_is_utf8(zone.data, zone.size) && !memchr(zone.data, 0, zone.size);
}

static void print_union(struct tam_text *text, struct tam_fb_table type, size_t n_children)
{
    const struct tam_fb_vector ids = tam_fb_vector(type, UNION_TYPE_IDS, 4);

    tam_text_printf(text, "+u%c:", pick("sd", tam_fb_int(type, UNION_DENSE, 2, 0)));
    for (size_t i = 0; i < (ids.count ? ids.count : n_children); i++)
        tam_text_printf(text, "%s%" PRId64, i ? "," : "",
                        ids.count ? tam_load_int(ids.items, i, 4) : (int64_t)i);
}

static int decode_type(struct decoder *decoder, struct tam_fb_table field, const char *name,
                       struct ArrowSchema *out)
{
    const int64_t kind = tam_fb_int(field, FIELD_TYPE_KIND, 1, 0);
    const struct tam_fb_table type = tam_fb_table(field, FIELD_TYPE);
    struct tam_text *text = &decoder->scratch;

    if (kind == IPC_MAP && tam_fb_int(type, MAP_KEYS_SORTED, 1, 0))
        out->flags |= ARROW_FLAG_MAP_KEYS_SORTED;
    if ((out->format = tam_ipc_plain_format(kind)))
        return 0;
    switch (kind) {
    case IPC_INT:
        if (tam_fb_int(type, INT_BITS, 4, 0) == 128)
            return TAM_FAIL(decoder->error, ENOTSUP,
                            "\"%s\" holds 128-bit integers, which Polars has but Arrow does not: "
                            "cast it to a decimal or a 64-bit integer",
                            name);
        print_int(text, type);
        break;
    case IPC_FLOAT:
        tam_text_printf(text, "%c", pick("efg", tam_fb_int(type, FLOAT_PRECISION, 2, 0)));
        break;
    case IPC_DECIMAL:
        print_decimal(text, type);
        break;
    case IPC_DATE:
        tam_text_printf(text, "td%c", pick("Dm", tam_fb_int(type, TEMPORAL_UNIT, 2, 1)));
        break;
    case IPC_TIME:
        print_time(text, type);
        break;
    case IPC_TIMESTAMP:
        if (!print_timestamp(text, type))
            return IPC_CORRUPT(decoder->error, "the time zone of \"%s\" is not text", name);
        break;
    case IPC_DURATION:
        tam_text_printf(text, "tD%c", pick("smun", tam_fb_int(type, TEMPORAL_UNIT, 2, 1)));
        break;
    case IPC_INTERVAL:
        tam_text_printf(text, "ti%c", pick("MDn", tam_fb_int(type, TEMPORAL_UNIT, 2, 0)));
        break;
    case IPC_UNION:
        print_union(text, type, (size_t)out->n_children);
        break;
    case IPC_FIXED_BINARY:
    case IPC_FIXED_LIST:
        tam_text_printf(text, "%sw:%" PRId64, kind == IPC_FIXED_LIST ? "+" : "",
                        tam_fb_int(type, FIXED_SIZE, 4, 0));
        break;
    default:
        if (kind < IPC_TYPES || field.fb->broken)
            return IPC_CORRUPT(decoder->error, "a field has no type");
        return TAM_FAIL(decoder->error, ENOTSUP, "Arrow's type number %" PRId64 " is unknown",
                        kind);
    }
    return keep_scratch(decoder, &out->format);
}

/* In the C Data Interface's form: a count, then strings that each follow their size. */
static int decode_metadata(struct decoder *decoder, struct tam_fb_table table, int member,
                           const char **out)
{
    const struct tam_fb_vector pairs = tam_fb_tables(table, member);

    if (!pairs.count)
        return 0;
    tam_text_append(&decoder->scratch, &pairs.count, sizeof(int32_t));
    for (size_t i = 0; i < pairs.count; i++) {
        for (int part = PAIR_KEY; part <= PAIR_VALUE; part++) {
            const struct tam_bytes text = tam_fb_string(tam_fb_item(table.fb, pairs, i), part);

            TAM_TRY(charge(decoder, text.size));
            tam_text_append(&decoder->scratch, &text.size, sizeof(int32_t));
            tam_text_append(&decoder->scratch, text.data, text.size);
        }
    }
    return keep_scratch(decoder, out);
}

static void mark_released(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static int new_schema(struct decoder *decoder, struct ArrowSchema **out)
{
    TAM_TRY(charge(decoder, FIELD_COST));
    if (!(*out = tam_arena_alloc(decoder->arena, 1, sizeof **out)))
        return tam_out_of_memory(decoder->error);
    (*out)->release = mark_released;
    return 0;
}

/* Makes `out` the codes of a dictionary, whose values are still to fill in. */
static int decode_encoding(struct decoder *decoder, struct tam_fb_table encoding,
                           struct ArrowSchema *out)
{
    const struct tam_fb_table codes = tam_fb_table(encoding, ENCODING_CODE_TYPE);

    decoder->ids = tam_arena_grow(decoder->arena, decoder->ids, decoder->n_ids, sizeof(int64_t));
    if (!decoder->ids)
        return tam_out_of_memory(decoder->error);
    decoder->ids[decoder->n_ids++] = tam_fb_int(encoding, ENCODING_ID, 8, 0);
    if (tam_fb_int(encoding, ENCODING_ORDERED, 1, 0))
        out->flags |= ARROW_FLAG_DICTIONARY_ORDERED;
    TAM_TRY(new_schema(decoder, &out->dictionary));
    out->dictionary->flags = ARROW_FLAG_NULLABLE;
    if (codes.at)
        print_int(&decoder->scratch, codes);
    else
        tam_text_puts(&decoder->scratch, "i");
    return keep_scratch(decoder, &out->format);
}

static int decode_children(struct decoder *decoder, struct tam_fb_table table, int member,
                           int depth, struct ArrowSchema *out);

static int decode_field(struct decoder *decoder, struct tam_fb_table table, int depth,
                        struct ArrowSchema *out)
{
    const struct tam_bytes name = tam_fb_string(table, FIELD_NAME);
    const struct tam_fb_table encoding = tam_fb_table(table, FIELD_ENCODING);

    TAM_TRY(keep(decoder, name.data, name.size, &out->name));
    if (strlen(out->name) != name.size)
        return TAM_FAIL(decoder->error, ENOTSUP, "the name of a field holds a NUL after \"%s\"",
                        out->name);
    if (!tam_is_utf8(name.data, name.size))
        return IPC_CORRUPT(decoder->error, "the name \"%s\" is not UTF-8", out->name);
    out->flags = tam_fb_int(table, FIELD_NULLABLE, 1, 0) ? ARROW_FLAG_NULLABLE : 0;
    TAM_TRY(decode_metadata(decoder, table, FIELD_METADATA, &out->metadata));
    if (encoding.at)
        TAM_TRY(decode_encoding(decoder, encoding, out));

    struct ArrowSchema *values = encoding.at ? out->dictionary : out;

    TAM_TRY(decode_children(decoder, table, FIELD_CHILDREN, depth, values));
    return decode_type(decoder, table, out->name, values);
}

static int decode_children(struct decoder *decoder, struct tam_fb_table table, int member,
                           int depth, struct ArrowSchema *out)
{
    const struct tam_fb_vector fields = tam_fb_tables(table, member);

    if (!fields.count)
        return 0;
    if (depth > TAM_MAX_TYPE_DEPTH)
        return TAM_FAIL(decoder->error, EOVERFLOW, "types are nested more than %d deep",
                        TAM_MAX_TYPE_DEPTH);
    out->n_children = (int64_t)fields.count;
    out->children = tam_arena_alloc(decoder->arena, fields.count, sizeof(struct ArrowSchema *));
    if (!out->children)
        return tam_out_of_memory(decoder->error);
    for (size_t i = 0; i < fields.count; i++) {
        TAM_TRY(new_schema(decoder, &out->children[i]));
        TAM_TRY(
            decode_field(decoder, tam_fb_item(table.fb, fields, i), depth + 1, out->children[i]));
    }
    return 0;
}

const struct tam_ipc_encoding *tam_ipc_schema_find(const struct tam_ipc_schema *schema, int64_t id)
{
    return bsearch(&id, schema->dictionaries, schema->n_dictionaries, sizeof *schema->dictionaries,
                   tam_compare_ids);
}

static int list_dictionaries(struct decoder *decoder, struct tam_ipc_schema *schema)
{
    struct tam_ipc_encoding *all = tam_arena_alloc(decoder->arena, decoder->n_ids, sizeof *all);

    if (!all)
        return tam_out_of_memory(decoder->error);
    for (size_t i = 0; i < decoder->n_ids; i++)
        all[i].id = decoder->ids[i];
    qsort(all, decoder->n_ids, sizeof *all, tam_compare_ids);
    for (size_t i = 0; i < decoder->n_ids; i++)
        if (!i || all[i].id != all[i - 1].id)
            all[schema->n_dictionaries++].id = all[i].id;
    schema->dictionaries = all;
    return 0;
}

/* Takes the ids in the order that decoding met them. */
static int lay_out(struct decoder *decoder, struct tam_ipc_schema *schema,
                   const struct tam_field *field, struct tam_ipc_layout *layout)
{
    const size_t index = layout->n_nodes++;
    struct tam_ipc_node node = {.field = field};

    if (!(layout->nodes = tam_arena_grow(decoder->arena, layout->nodes, index, sizeof node)))
        return tam_out_of_memory(decoder->error);
    if (field->dictionary) {
        struct tam_ipc_layout values = {0};

        node.dictionary =
            (size_t)(tam_ipc_schema_find(schema, *decoder->ids++) - schema->dictionaries);
        TAM_TRY(lay_out(decoder, schema, field->dictionary, &values));

        /* A type never equals one inside it, so this also rules out cycles. */
        struct tam_ipc_encoding *shared = &schema->dictionaries[node.dictionary];

        if (!shared->field)
            *shared = (struct tam_ipc_encoding){shared->id, field, values};
        else if (tam_match_types(shared->field->dictionary, field->dictionary, NULL))
            return IPC_CORRUPT(decoder->error, "\"%s\" and \"%s\" share a dictionary but no type",
                               shared->field->name, field->name);
    }
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(lay_out(decoder, schema, &field->children[i], layout));
    node.end = layout->n_nodes;
    layout->nodes[index] = node;
    return 0;
}

int tam_ipc_schema_read(struct tam_arena *arena, struct tam_fb_table table,
                        struct tam_ipc_schema *out, tamis_error *error)
{
    struct decoder decoder = {
        .arena = arena,
        .budget = LEAST_BUDGET + BUDGET_A_BYTE * (int64_t)table.fb->bytes.size,
        .error = error,
    };

    *out = (struct tam_ipc_schema){.arrow = {.format = "+s", .name = "", .release = mark_released}};

    const bool big_endian = tam_fb_int(table, SCHEMA_BIG_ENDIAN, 2, 0);
    int status = decode_children(&decoder, table, SCHEMA_FIELDS, 0, &out->arrow);

    if (!status)
        status = decode_metadata(&decoder, table, SCHEMA_METADATA, &out->arrow.metadata);
    tam_text_free(&decoder.scratch);
    if (table.fb->broken || !table.at)
        return IPC_CORRUPT(error, "the schema cannot be read");
    TAM_TRY(status);
    if (big_endian)
        return TAM_FAIL(error, EINVAL,
                        "the data is big-endian: read and write it with pyarrow on a "
                        "little-endian machine, which converts it");
    TAM_TRY(tam_schema_import(arena, &out->arrow, &out->root, error));
    TAM_TRY(list_dictionaries(&decoder, out));
    for (size_t i = 0; i < out->root->n_children; i++)
        TAM_TRY(lay_out(&decoder, out, &out->root->children[i], &out->layout));
    return 0;
}
