#include "formats/lance/identity.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "arrow/name.h"

static void add_number(XXH3_state_t *hash, uint64_t number)
{
    XXH3_128bits_update(hash, &number, sizeof number);
}

static void add_string(XXH3_state_t *hash, const char *string)
{
    XXH3_128bits_update(hash, string, strlen(string) + 1);
}

/* Names count, as zones are found by them: two children of a struct may swap theirs. */
static void add_field(XXH3_state_t *hash, const struct tam_lance_fragment *fragment,
                      const struct tam_field *field)
{
    const int32_t id = fragment->dataset->schema.fields[field->id].id;
    const struct tam_lance_holding *holding = tam_lance_holding_of(fragment, id);

    add_string(hash, field->name);
    add_string(hash, field->format);
    add_number(hash, (uint64_t)id);
    add_string(hash, holding ? fragment->files[holding->file].name : "");
    if (holding)
        add_number(hash, holding->column);
    add_number(hash, field->n_children);
    for (size_t i = 0; i < field->n_children; i++)
        add_field(hash, fragment, &field->children[i]);
}

static void begin(XXH3_state_t *hash, const struct tam_lance_fragment *fragment)
{
    XXH3_INITSTATE(hash);
    XXH3_128bits_reset(hash);
    add_number(hash, (uint64_t)fragment->id);
    add_number(hash, (uint64_t)fragment->rows);
}

static void finish(const XXH3_state_t *hash, uint64_t identity[2])
{
    const XXH128_hash_t digest = XXH3_128bits_digest(hash);

    identity[0] = digest.low64;
    identity[1] = digest.high64;
}

void tam_lance_identify_fragment(const struct tam_lance_fragment *fragment, uint64_t identity[2])
{
    XXH3_state_t hash;

    begin(&hash, fragment);
    add_field(&hash, fragment, &fragment->dataset->schema.root);
    finish(&hash, identity);
}

void tam_lance_identify_column(const void *fragment, const char *column, uint64_t identity[2])
{
    const struct tam_field *root =
        &((const struct tam_lance_fragment *)fragment)->dataset->schema.root;
    XXH3_state_t hash;

    begin(&hash, fragment);
    for (const struct tam_field *field = NULL;
         (field = tam_next_child_ignoring_case(root, tam_bytes_of(column), field));)
        if (!strcmp(field->name, column))
            add_field(&hash, fragment, field);
    finish(&hash, identity);
}
