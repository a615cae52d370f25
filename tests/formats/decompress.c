#include <stdlib.h>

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
