/* The input is a Parquet file, or blocks of Snappy. */
#include <stdlib.h>

#include "base/varint.h"
#include "formats/parquet/snappy.h"
#include "tests/fuzz/fuzz.h"

bool fuzz_parquet(struct tam_bytes input)
{
    tamis_source *source;

    mount_file("input", input);
    if (!open_source(ROOT "/input", &source))
        return false;

    /* Statistics may be damaged, and yet agree with all that a read can see. */
    const struct rows all = scan_every_way(source, false);

    /* The first asks a Bloom filter, and both need only the start of a page. */
    scan_rows(source, (tamis_scan_options){.where = "n = 7"});
    scan_rows(source, (tamis_scan_options){.limit = 2});
    tamis_source_free(source);
    return all.is_whole;
}

/* A block gives the same bytes alone, in step with copies of itself, and as a prefix. */
bool fuzz_snappy(struct tam_bytes input)
{
    const size_t size = tam_take_varint(&(struct tam_byte_reader){input, false});
    struct tam_inflation blocks[1 + TAM_SNAPPY_BLOCKS];

    if (size > MAX_BUFFER_SIZE)
        return false;
    for (size_t i = 0; i < TAM_COUNT(blocks); i++) {
        const bool is_prefix = i == TAM_SNAPPY_BLOCKS;
        const size_t wanted = is_prefix ? size / 3 * 2 : size;

        blocks[i] = (struct tam_inflation){input, malloc(wanted + TAM_SLACK), wanted, is_prefix};
        REQUIRE(blocks[i].out);
    }

    const bool is_sound = tam_snappy_inflate(blocks, 1);

    REQUIRE(tam_snappy_inflate(blocks + 1, TAM_SNAPPY_BLOCKS) == is_sound);
    for (size_t i = TAM_COUNT(blocks); i--;) {
        REQUIRE(!is_sound || !memcmp(blocks->out, blocks[i].out, blocks[i].size));
        free(blocks[i].out);
    }
    return is_sound;
}
