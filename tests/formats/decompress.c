#include <lz4.h>
#include <stdlib.h>

#include "formats/parquet/codec.h"
#include "tests/formats/samples.h"

enum { SIZE = 300000 };

static uint8_t plain[SIZE];
static struct tam_pool *pool;
static tamis_error error;

static void set_up(void)
{
    uint64_t seed = 1;

    for (size_t i = 0; i < SIZE; i++)
        plain[i] = next_random(&seed) % 4;
    OK(tam_pool_new(NULL, &pool, &error));
}

static void tear_down(void)
{
    tam_pool_close(pool);
}

TestSuite(decompress, .init = set_up, .fini = tear_down);

static int unpack(enum tam_codec codec, size_t cut, size_t size, size_t limit)
{
    const struct blob frame = compress(codec, plain, SIZE);
    struct tam_buffer *out;
    const int status = tam_decompress(codec, (struct tam_bytes){frame.data, frame.size - cut}, size,
                                      limit, pool, &out, &error);

    if (!status) {
        cr_assert_arr_eq(out->data, plain, SIZE);
        tam_release(&out->ref);
    }
    free(frame.data);
    return status;
}

Test(decompress, gives_exactly_the_stated_size)
{
    for (enum tam_codec codec = TAM_CODEC_LZ4_FRAME; codec <= TAM_CODEC_ZSTD; codec++) {
        OK(unpack(codec, 0, SIZE, SIZE));
        cr_assert_eq(unpack(codec, 0, SIZE - 1, SIZE_MAX), EINVAL);
        cr_assert_eq(unpack(codec, 0, SIZE + 1, SIZE_MAX), EINVAL);
        cr_assert_eq(unpack(codec, 1, SIZE, SIZE_MAX), EINVAL);
    }
}

Test(decompress, allocates_nothing_for_a_size_out_of_reach_or_above_the_limit)
{
    for (enum tam_codec codec = TAM_CODEC_LZ4_FRAME; codec <= TAM_CODEC_ZSTD; codec++) {
        cr_assert_eq(unpack(codec, 0, (size_t)1 << 50, SIZE_MAX), EINVAL);
        cr_assert_eq(unpack(codec, 0, SIZE, SIZE - 1), EOVERFLOW);
        cr_assert(strstr(error.message, "max_buffer_size"), "%s", error.message);
    }
}

static uint8_t *put_big_endian(uint8_t *out, size_t size)
{
    tam_store_int(out, 0, 4, __builtin_bswap32((uint32_t)size));
    return out + 4;
}

/* As Hadoop's BlockCompressorStream writes a short value, and then one beyond its buffer. */
Test(decompress, a_frame_of_hadoop_lz4_may_have_several_blocks)
{
    enum { BLOCK = SIZE / 3 };
    static uint8_t stored[2 * SIZE], out[SIZE + TAM_SLACK];
    uint8_t *end = stored;

    for (size_t i = 0; i < 3; i++) {
        if (i < 2)
            end = put_big_endian(end, (i + 1) * BLOCK);

        const int size =
            LZ4_compress_default((const char *)plain + i * BLOCK, (char *)end + 4, BLOCK, SIZE / 2);

        end = put_big_endian(end, (size_t)size) + size;
    }

    struct tam_inflation page = {{stored, (size_t)(end - stored)}, out, SIZE, false};

    OK(tam_parquet_inflate(NULL, PARQUET_LZ4, &page, 1, &error));
    cr_assert_arr_eq(out, plain, SIZE);
    page.input.size--;
    cr_assert_eq(tam_parquet_inflate(NULL, PARQUET_LZ4, &page, 1, &error), EINVAL);
}

Test(decompress, a_page_of_the_older_lz4_may_be_a_frame)
{
    static uint8_t out[SIZE + TAM_SLACK];
    const struct blob frame = compress(TAM_CODEC_LZ4_FRAME, plain, SIZE);
    struct tam_inflation page = {{frame.data, frame.size}, out, SIZE, false};

    OK(tam_parquet_inflate(NULL, PARQUET_LZ4, &page, 1, &error));
    cr_assert_arr_eq(out, plain, SIZE);
    cr_assert_eq(tam_parquet_inflate(NULL, PARQUET_LZ4_RAW, &page, 1, &error), EINVAL);
    page.input.size--;
    cr_assert_eq(tam_parquet_inflate(NULL, PARQUET_LZ4, &page, 1, &error), EINVAL);
    free(frame.data);
}
