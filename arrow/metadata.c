#include "arrow/metadata.h"

#include "base/bits.h"

enum { LENGTH_SIZE = 4 };

static struct tam_bytes take(struct tam_bytes metadata, size_t *at)
{
    const struct tam_bytes item = {metadata.data + *at + LENGTH_SIZE,
                                   tam_load_uint(metadata.data + *at, 0, LENGTH_SIZE)};

    *at += LENGTH_SIZE + item.size;
    return item;
}

static void put(uint8_t *metadata, size_t *at, struct tam_bytes item)
{
    tam_store_int(metadata + *at, 0, LENGTH_SIZE, (int64_t)item.size);
    if (item.size)
        memcpy(metadata + *at + LENGTH_SIZE, item.data, item.size);
    *at += LENGTH_SIZE + item.size;
}

struct tam_bytes tam_metadata_get(const struct tam_field *field, const char *key)
{
    for (size_t at = LENGTH_SIZE; at < field->metadata.size;) {
        const struct tam_bytes name = take(field->metadata, &at);
        const struct tam_bytes value = take(field->metadata, &at);

        if (!tam_bytes_compare(name, tam_bytes_of(key)))
            return value;
    }
    return (struct tam_bytes){0};
}

int tam_metadata_set(struct tam_arena *arena, struct tam_field *field, const char *key,
                     const char *value, tamis_error *error)
{
    const size_t added = value ? strlen(key) + strlen(value) : 0;
    uint8_t *copy =
        tam_arena_alloc(arena, field->metadata.size + 3 * (size_t)LENGTH_SIZE + added, 1);
    size_t size = LENGTH_SIZE;
    int64_t n_pairs = 0;

    if (!copy)
        return tam_out_of_memory(error);
    for (size_t at = LENGTH_SIZE; at < field->metadata.size;) {
        const struct tam_bytes name = take(field->metadata, &at);
        const struct tam_bytes kept = take(field->metadata, &at);

        if (tam_bytes_compare(name, tam_bytes_of(key))) {
            put(copy, &size, name);
            put(copy, &size, kept);
            n_pairs++;
        }
    }
    if (value) {
        put(copy, &size, tam_bytes_of(key));
        put(copy, &size, tam_bytes_of(value));
        n_pairs++;
    }
    tam_store_int(copy, 0, LENGTH_SIZE, n_pairs);
    field->metadata = (struct tam_bytes){copy, n_pairs ? size : 0};
    return 0;
}

int tam_metadata_assign(struct tam_arena *arena, struct tam_field *field,
                        const struct tam_metadata_pair *pairs, size_t n_pairs, tamis_error *error)
{
    size_t size = LENGTH_SIZE, at = LENGTH_SIZE;

    for (size_t i = 0; i < n_pairs; i++)
        size += 2 * (size_t)LENGTH_SIZE + pairs[i].key.size + pairs[i].value.size;
    if (size > INT32_MAX)
        return TAM_FAIL(error, EOVERFLOW, "the metadata exceeds 2 GiB");

    uint8_t *metadata = tam_arena_alloc(arena, size, 1);

    if (!metadata)
        return tam_out_of_memory(error);
    tam_store_int(metadata, 0, LENGTH_SIZE, (int64_t)n_pairs);
    for (size_t i = 0; i < n_pairs; i++) {
        put(metadata, &at, pairs[i].key);
        put(metadata, &at, pairs[i].value);
    }
    field->metadata = (struct tam_bytes){metadata, n_pairs ? size : 0};
    return 0;
}

int tam_metadata_drop_extension(struct tam_arena *arena, struct tam_field *field,
                                tamis_error *error)
{
    if (!field->metadata.size)
        return 0;
    TAM_TRY(tam_metadata_set(arena, field, "ARROW:extension:name", NULL, error));
    return tam_metadata_set(arena, field, "ARROW:extension:metadata", NULL, error);
}
