#include "formats/lance/blob.h"

#include "arrow/metadata.h"

#define BLOB_KEY   "lance-encoding:blob"
#define PACKED_KEY "lance-encoding:packed"

struct member {
    const char *name, *format;
};

static const struct member v1_members[] = {{"position", "L"}, {"size", "L"}};
static const struct member v2_members[TAM_BLOB_MEMBERS] = {
    {"kind", "C"}, {"position", "L"}, {"size", "L"}, {"blob_id", "I"}, {"blob_uri", "u"}};

static bool has_v2_extension(const struct tam_field *field)
{
    const struct tam_bytes name = tam_metadata_get(field, "ARROW:extension:name");

    return name.data && !tam_bytes_compare(name, tam_bytes_of("lance.blob.v2"));
}

bool tam_lance_is_blob(const struct tam_field *field)
{
    return tam_metadata_get(field, BLOB_KEY).data || has_v2_extension(field);
}

int tam_lance_describe_blob(struct tam_arena *arena, struct tam_field *field, tamis_error *error)
{
    /* A manifest names the extension, while a data file has a packed struct. */
    const bool is_v2 = has_v2_extension(field) || (field->layout == TAM_LAYOUT_STRUCT &&
                                                   tam_metadata_get(field, PACKED_KEY).data);
    const struct member *members = is_v2 ? v2_members : v1_members;

    field->n_children = is_v2 ? TAM_COUNT(v2_members) : TAM_COUNT(v1_members);
    if (!(field->children = tam_arena_alloc(arena, field->n_children, sizeof *field)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < field->n_children; i++) {
        field->children[i] = (struct tam_field){.name = members[i].name,
                                                .format = members[i].format,
                                                .flags = is_v2 ? 0 : ARROW_FLAG_NULLABLE,
                                                .position = i};
        TAM_TRY(tam_field_parse_format(arena, &field->children[i], error));
    }
    field->format = "+s";
    field->metadata = (struct tam_bytes){0};
    if (is_v2)
        TAM_TRY(tam_metadata_set(arena, field, PACKED_KEY, "true", error));
    TAM_TRY(tam_metadata_set(arena, field, BLOB_KEY, "true", error));
    return tam_field_parse_format(arena, field, error);
}
