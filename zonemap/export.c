/* Exports the zones of a column as an Arrow table, with a row for each zone. */
#include "arrow/table.h"
#include "base/utf8.h"
#include "zonemap/zonemap.h"

/* Raising a character may make it a byte longer. */
enum { BOUND_ROOM = TAM_BOUND_BYTES + 1 };

/* Where the character that ends a string starts. */
static size_t last_character(struct tam_bytes text)
{
    size_t start = text.size - 1;

    while (start && tam_utf8_is_continuation(text.data[start]))
        start--;
    return start;
}

/* A cut may have split a character, which a string must not show. */
static struct tam_bytes whole_characters(struct tam_bytes text)
{
    const size_t last = last_character(text);
    uint32_t code_point;

    if (!tam_utf8_decode(text.data + last, text.size - last, &code_point))
        text.size = last;
    return text;
}

/* A string above all that start with `prefix`; `data` is NULL if there is none. */
static struct tam_bytes above(struct tam_bytes prefix, bool is_text, uint8_t room[BOUND_ROOM])
{
    memcpy(room, prefix.data, prefix.size);
    for (size_t last; prefix.size; prefix.size = last) {
        uint32_t code_point;

        last = is_text ? last_character(prefix) : prefix.size - 1;
        if (!is_text && room[last] < 0xff) {
            room[last]++;
            return (struct tam_bytes){room, prefix.size};
        }
        if (is_text && tam_utf8_decode(room + last, prefix.size - last, &code_point) &&
            code_point < 0x10ffff) {
            code_point = code_point == 0xd7ff ? 0xe000 : code_point + 1;
            return (struct tam_bytes){room, last + tam_utf8_encode(room + last, code_point)};
        }
    }
    return TAM_NO_KEY;
}

static struct tam_bytes shown_bound(const struct tam_field *type, struct tam_bytes bound,
                                    bool is_max, uint8_t room[BOUND_ROOM])
{
    const bool is_text = type->type == TAM_TYPE_STRING;

    if (bound.size < TAM_BOUND_BYTES)
        return bound;
    if (is_text)
        bound = whole_characters(bound);
    return is_max ? above(bound, is_text, room) : bound;
}

static const char *bound_format(const struct tam_field *type, size_t rows)
{
    const bool is_large = rows > INT32_MAX / BOUND_ROOM;

    if (type->type == TAM_TYPE_STRING)
        return is_large ? "U" : "u";
    if (type->type == TAM_TYPE_BINARY)
        return is_large ? "Z" : "z";
    return type->format;
}

static void add_zone(struct tam_table *table, const struct tam_fragment_zones *fragment,
                     size_t number)
{
    const struct tam_zone zone = tam_zone_at(&fragment->zones, number);
    uint8_t room[BOUND_ROOM];

    tam_table_add_int64(table, fragment->id);
    tam_table_add_int64(table, zone.start);
    tam_table_add_int64(table, zone.length);
    tam_table_add(table, shown_bound(fragment->zones.type, zone.min, false, room));
    tam_table_add(table, shown_bound(fragment->zones.type, zone.max, true, room));
    tam_table_add_int64(table, zone.null_count);
    tam_table_add_int64(table, zone.nan_count);
}

int tamis_zonemap_zones(const tamis_zonemap *zonemap, const char *column,
                        struct ArrowArrayStream *out, tamis_error *error)
{
    const struct tam_index *index;
    struct tam_table *table;

    TAM_TRY(tam_zonemap_index(zonemap, column, &index, error));

    const char *format =
        bound_format(tam_column_values(&index->column), tam_index_count_zones(index));
    const struct tam_table_column columns[] = {
        {"fragment_id", "l", false}, {"zone_start", "l", false}, {"zone_length", "l", false},
        {"min", format, true},       {"max", format, true},      {"null_count", "l", false},
        {"nan_count", "l", false}};

    TAM_TRY(tam_table_new(columns, TAM_COUNT(columns), &table, error));
    for (size_t i = 0; i < index->n_fragments; i++)
        for (size_t j = 0; j < index->fragments[i].zones.count; j++)
            add_zone(table, &index->fragments[i], j);
    return tam_table_finish(table, out, error);
}
