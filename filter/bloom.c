/* The Bloom filter of <tamis/join.h>. */
#include <tamis/join.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "filter/term/membership.h"
#include "kernels/split_block.h"

struct tamis_bloom {
    struct tam_membership membership;
    uint8_t *blocks;
    uint32_t n_blocks;
    size_t width; /* of Parquet's physical type, unless that holds bytes */
};

static uint64_t hash_of(const tamis_bloom *bloom, const struct tam_key_strip *keys, size_t row)
{
    if (keys->words)
        return tam_split_block_hash(&keys->words[row], bloom->width);

    const struct tam_bytes key = tam_key_string(keys, row);
    const void *data = key.data;

    return data ? XXH64(data, key.size, 0) : XXH64("", 0, 0);
}

static int probe(struct tam_membership *membership, const struct tam_key_strip *keys)
{
    const tamis_bloom *bloom = (const tamis_bloom *)membership;
    const size_t n = keys->strip->n;
    const void *values = keys->words;

    if (!values) {
        for (size_t i = tam_next_key(keys, 0); i < n; i = tam_next_key(keys, i + 1)) {
            const uint64_t hash = hash_of(bloom, keys, i);

            if (!tam_split_block_has(bloom->blocks + tam_split_block_start(hash, bloom->n_blocks),
                                     hash))
                tam_clear_bit(keys->rows, i);
        }
        return 0;
    }
    if (bloom->width == 4) {
        uint32_t *halves = tam_strip_array(keys->strip, sizeof *halves);

        if (!(values = halves))
            return ENOMEM;
        for (size_t i = 0; i < n; i++)
            halves[i] = (uint32_t)keys->words[i];
    }
    keys->strip->kernels->bloom.probe[tam_width_of(bloom->width)](keys->rows, values, n,
                                                                  bloom->blocks, bloom->n_blocks);
    return 0;
}

static int add(struct tam_membership *membership, const struct tam_key_strip *keys)
{
    const tamis_bloom *bloom = (const tamis_bloom *)membership;
    const size_t n = keys->strip->n;

    for (size_t i = tam_next_key(keys, 0); i < n; i = tam_next_key(keys, i + 1)) {
        const uint64_t hash = hash_of(bloom, keys, i);

        tam_split_block_add(bloom->blocks + tam_split_block_start(hash, bloom->n_blocks), hash);
    }
    return 0;
}

static int init(tamis_bloom *bloom, const void *bits, size_t size, tamis_error *error)
{
    struct tam_arena *arena = &bloom->membership.arena;
    const struct tam_field *type = tam_field_values(bloom->membership.field);

    /* Parquet stores a decimal in one of four ways, and hashes equal floats, as 0 and -0, apart. */
    if (type->type == TAM_TYPE_DECIMAL || type->type == TAM_TYPE_FLOAT ||
        type->type == TAM_TYPE_BOOL)
        return TAM_FAIL(error, ENOTSUP, "a Bloom filter cannot be of type %s",
                        tam_type_name(type).text);
    if (!size || size % TAM_SPLIT_BLOCK_BYTES || size / TAM_SPLIT_BLOCK_BYTES > UINT32_MAX)
        return TAM_FAIL(error, EINVAL,
                        "a Bloom filter has from 1 to 2^32 - 1 blocks of 32 bytes, not %zu bytes",
                        size);
    bloom->n_blocks = (uint32_t)(size / TAM_SPLIT_BLOCK_BYTES);
    bloom->width = type->type == TAM_TYPE_DATE || type->width <= 4 ? 4 : 8;
    bloom->blocks = bits ? tam_arena_copy(arena, bits, size) : tam_arena_alloc(arena, size, 1);
    return bloom->blocks ? 0 : tam_out_of_memory(error);
}

int tamis_bloom_new(const struct ArrowSchema *type, const void *bits, size_t size,
                    tamis_bloom **out, tamis_error *error)
{
    struct tam_membership *membership;
    int status = tam_membership_new(sizeof **out, type, probe, &membership, error);

    *out = (tamis_bloom *)membership;
    if (status || (status = init(*out, bits, size, error))) {
        tamis_bloom_free(*out);
        *out = NULL;
    }
    return status;
}

void tamis_bloom_free(tamis_bloom *bloom)
{
    tam_release((struct tam_ref *)bloom);
}

int tamis_bloom_add(tamis_bloom *bloom, const struct ArrowArray *keys, tamis_error *error)
{
    return tam_membership_read(&bloom->membership, keys, add, &(bool){false}, error);
}

const void *tamis_bloom_bits(const tamis_bloom *bloom)
{
    return bloom->blocks;
}

tamis_expr *tamis_expr_bloom(tamis_builder *builder, tamis_bloom *bloom)
{
    return tam_expr_membership(builder, (struct tam_membership *)bloom);
}
