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

    tamis_source_free(source);
    return all.is_whole;
}

/* A block gives the same bytes alone as in step with copies of itself. */
bool fuzz_snappy(struct tam_bytes input)
{
    const size_t size = tam_take_varint(&(struct tam_byte_reader){input, false});
    struct tam_inflation blocks[TAM_SNAPPY_BLOCKS];

    if (size > MAX_BUFFER_SIZE)
        return false;
    for (size_t i = 0; i < TAM_SNAPPY_BLOCKS; i++) {
        blocks[i] = (struct tam_inflation){input, malloc(size + TAM_SLACK), .size = size};
        REQUIRE(blocks[i].out);
    }

    const bool is_sound = tam_snappy_inflate(blocks, 1);

    REQUIRE(tam_snappy_inflate(blocks + 1, TAM_SNAPPY_BLOCKS - 1) == is_sound);
    for (size_t i = TAM_SNAPPY_BLOCKS; i--;) {
        REQUIRE(!is_sound || !memcmp(blocks->out, blocks[i].out, size));
        free(blocks[i].out);
    }
    return is_sound;
}
