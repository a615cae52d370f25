/* Our Snappy decoder against Google's, on sound blocks and on damaged ones. */
#include "formats/parquet/snappy.h"

#include <snappy-c.h>
#include <stdlib.h>

#include "tests/formats/samples.h"

enum { ROUNDS = 300, LARGEST = 150000 };

struct block {
    uint8_t *plain, *compressed;
    struct tam_inflation inflation;
};

/* Literals, and copies that reach back as far as `reach`, also into themselves. Those from
 * 8 bytes back have a path of their own. */
static void fill(uint8_t *out, size_t size, uint64_t *seed)
{
    const size_t reach = (size_t)1 << next_random(seed) % 17, longest = 2 << next_random(seed) % 9;

    for (size_t at = 0; at < size;) {
        const size_t length = 1 + next_random(seed) % longest, end = TAM_MIN(size, at + length);
        const size_t near = reach % 3 == 1 && length % 2 ? 8 : 1 + next_random(seed) % reach;
        const size_t offset = next_random(seed) % 3 ? near : SIZE_MAX;

        for (; at < end; at++)
            out[at] = offset <= at ? out[at - offset] : (uint8_t)(next_random(seed) >> 8);
    }
}

/* The compressed bytes have none to spare, so that a sanitizer sees a read past them. */
static struct block make_block(uint64_t *seed)
{
    const size_t size = next_random(seed) % (next_random(seed) % 8 ? 3000 : LARGEST);
    size_t compressed_size = snappy_max_compressed_length(size);
    char *room = malloc(compressed_size);
    struct block block = {.plain = malloc(size + 1)};

    fill(block.plain, size, seed);
    cr_assert_eq(snappy_compress((char *)block.plain, size, room, &compressed_size), SNAPPY_OK);
    block.compressed = memcpy(malloc(compressed_size), room, compressed_size);
    block.inflation = (struct tam_inflation){
        {block.compressed, compressed_size}, malloc(size + TAM_SLACK), .size = size};
    free(room);
    return block;
}

/* Changes a byte. Returns whether Google's decoder still makes as many bytes, and takes those. */
static bool damage(const struct block *block, uint64_t *seed)
{
    const struct tam_bytes input = block->inflation.input;
    size_t size = block->inflation.size;

    block->compressed[next_random(seed) % input.size] = (uint8_t)(next_random(seed) >> 8);
    return snappy_uncompress((const char *)input.data, input.size, (char *)block->plain, &size) ==
               SNAPPY_OK &&
           size == block->inflation.size;
}

Test(snappy, any_number_of_blocks_decode_as_by_the_reference)
{
    size_t n_refused = 0;
    uint64_t seed = 1;

    for (size_t round = 0; round < 4 * ROUNDS; round++) {
        const size_t n = 1 + round / ROUNDS;
        struct tam_inflation inflations[TAM_SNAPPY_BLOCKS];
        struct block blocks[TAM_SNAPPY_BLOCKS];

        for (size_t i = 0; i < n; i++)
            inflations[i] = (blocks[i] = make_block(&seed)).inflation;

        const bool is_sound = round % 3 == 0 || damage(&blocks[round % n], &seed);

        cr_assert_eq(tam_snappy_inflate(inflations, n), is_sound, "round %zu", round);
        n_refused += !is_sound;
        for (size_t i = 0; i < n; i++) {
            cr_assert(!is_sound || !memcmp(inflations[i].out, blocks[i].plain, inflations[i].size),
                      "round %zu", round);
            free(blocks[i].plain);
            free(blocks[i].compressed);
            free(inflations[i].out);
        }
    }
    cr_assert_gt(n_refused, ROUNDS / 10);
}

Test(snappy, a_prefix_is_the_start_of_the_whole)
{
    uint64_t seed = 2;

    for (size_t round = 0; round < 4 * ROUNDS; round++) {
        const size_t n = 1 + round % TAM_SNAPPY_BLOCKS;
        struct tam_inflation inflations[TAM_SNAPPY_BLOCKS];
        struct block blocks[TAM_SNAPPY_BLOCKS];

        for (size_t i = 0; i < n; i++) {
            const struct tam_inflation whole = (blocks[i] = make_block(&seed)).inflation;
            const size_t size = next_random(&seed) % (whole.size + 1);

            inflations[i] =
                (struct tam_inflation){whole.input, malloc(size + TAM_SLACK), size, true};
        }
        cr_assert(tam_snappy_inflate(inflations, n), "round %zu", round);
        for (size_t i = 0; i < n; i++) {
            cr_assert(!memcmp(inflations[i].out, blocks[i].plain, inflations[i].size), "round %zu",
                      round);
            free(blocks[i].plain);
            free(blocks[i].compressed);
            free(blocks[i].inflation.out);
            free(inflations[i].out);
        }
    }
}

/* Google's encoder never writes these: a literal's length in four bytes, and an offset in four. */
Test(snappy, the_widest_elements)
{
    const uint8_t input[] = {8, 0xfc, 2, 0, 0, 0, 'a', 'b', 'c', 0x13, 3, 0, 0, 0};
    uint8_t out[8 + TAM_SLACK];

    cr_assert(
        tam_snappy_inflate(&(struct tam_inflation){{input, sizeof input}, out, .size = 8}, 1));
    cr_assert_arr_eq(out, "abcabcab", 8);
}
