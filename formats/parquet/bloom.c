#include "formats/parquet/bloom.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "filter/value/key.h"
#include "kernels/split_block.h"
#include "kernels/value.h"

enum { MOST_HEADER_BYTES = 64 };

struct filter {
    struct tam_file *file;
    uint64_t start, n_blocks; /* no blocks if it cannot be used */
};

static int open_filter(const struct tam_parquet_origin *origin, struct filter *out,
                       tamis_error *error)
{
    const uint64_t start = origin->chunk.bloom_filter;
    const size_t size = TAM_MIN(origin->footer->start - start, MOST_HEADER_BYTES);
    uint8_t bytes[MOST_HEADER_BYTES];
    struct tam_byte_reader reader = {{bytes, size}, false};
    struct tam_thrift_struct header;

    TAM_TRY(tam_file_copy(origin->file, &(struct tam_transfer){{start, size}, bytes}, 1, error));
    tam_thrift_take_struct(&reader, &header);

    const int64_t bitset_size = tam_thrift_int(header.fields[BLOOM_SIZE], -1);

    *out = (struct filter){origin->file, start + size - reader.rest.size, 0};
    /* The first member of each union: blocks, XXH64, and no compression. */
    for (int id = BLOOM_ALGORITHM; id <= BLOOM_COMPRESSION; id++)
        if (tam_thrift_choice(header.fields[id]) != 1)
            return 0;
    if (tam_parquet_holds(origin->footer, (int64_t)out->start, bitset_size) &&
        bitset_size <= INT32_MAX && !(bitset_size % TAM_SPLIT_BLOCK_BYTES))
        out->n_blocks = (uint64_t)bitset_size / TAM_SPLIT_BLOCK_BYTES;
    return 0;
}

/* Sets *is_found if the filter may hold a value, given as a PLAIN page stores it. */
static int probe(const struct filter *filter, struct tam_bytes value, bool *is_found,
                 tamis_error *error)
{
    const uint64_t hash = XXH64(value.data, value.size, 0);
    const uint64_t start = filter->start + tam_split_block_start(hash, (uint32_t)filter->n_blocks);
    uint8_t block[TAM_SPLIT_BLOCK_BYTES];

    TAM_TRY(tam_file_copy(filter->file, &(struct tam_transfer){{start, sizeof block}, block}, 1,
                          error));
    *is_found |= tam_split_block_has(block, hash);
    return 0;
}

/* Zero has two spellings, and a NaN has too many. */
static int probe_float(const struct filter *filter, struct tam_bytes value, bool *is_found,
                       tamis_error *error)
{
    const size_t width = value.size;
    const uint64_t sign = tam_sign_bit(width);
    const uint64_t bits = tam_load_uint(value.data, 0, width), other_zero = bits ^ sign;

    *is_found |= tam_bits_are_nan(bits, width);
    if (!(bits & ~sign))
        TAM_TRY(probe(filter, (struct tam_bytes){(const uint8_t *)&other_zero, width}, is_found,
                      error));
    return probe(filter, value, is_found, error);
}

static int probe_value(const struct filter *filter, const struct tam_parquet_leaf *leaf,
                       struct tam_bytes value, bool *is_found, tamis_error *error)
{
    const struct tam_field *type = leaf->type;
    uint8_t stored[TAM_MAX_KEY];

    if (type->type == TAM_TYPE_FLOAT)
        return probe_float(filter, value, is_found, error);
    if (leaf->conversion == PARQUET_AS_STORED)
        return probe(filter, value, is_found, error);

    const bool is_negative = type->type != TAM_TYPE_UINT && value.data[value.size - 1] >> 7;

    for (size_t i = 0; i < leaf->width; i++)
        stored[leaf->conversion == PARQUET_BIG_ENDIAN ? leaf->width - 1 - i : i] =
            i < value.size ? value.data[i] : (uint8_t)-is_negative;
    return probe(filter, (struct tam_bytes){stored, leaf->width}, is_found, error);
}

/* Whether each value of the leaf's type is stored in just one way, or in two if it is zero. */
static bool can_probe(const struct tam_parquet_leaf *leaf)
{
    if (leaf->conversion == PARQUET_BIG_ENDIAN)
        return leaf->physical == PARQUET_FIXED_LEN_BYTE_ARRAY && leaf->width <= TAM_MAX_KEY;
    return leaf->physical != PARQUET_BOOLEAN && leaf->physical != PARQUET_INT96;
}

int tam_parquet_may_hold(struct tam_parquet_group *group, const struct tam_parquet_leaf *leaf,
                         const struct tam_bytes *values, size_t n, bool *out, tamis_error *error)
{
    struct tam_parquet_column *column;
    struct filter filter;

    *out = true;
    if (!can_probe(leaf) || tam_parquet_group_column(group, leaf, &column, NULL) ||
        !column->origin.chunk.bloom_filter)
        return 0;
    TAM_TRY(open_filter(&column->origin, &filter, error));
    *out = !filter.n_blocks;
    for (size_t i = 0; i < n && !*out; i++)
        TAM_TRY(probe_value(&filter, leaf, values[i], out, error));
    return 0;
}
