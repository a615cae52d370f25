#include "formats/decompress.h"

#include <lz4frame.h>
#include <zstd.h>

/* In LZ4 a byte lengthens a match by at most 255. In zstd four bytes fill at most one block. */
enum { LZ4_BEST_RATIO = 255, ZSTD_BEST_RATIO = ZSTD_BLOCKSIZE_MAX / 4 };

static int wrong_size(size_t size, tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "a buffer does not decompress to its stated %zu bytes", size);
}

static bool can_reach(enum tam_codec codec, struct tam_bytes input, size_t size)
{
    if (codec == TAM_CODEC_LZ4_FRAME)
        return size / LZ4_BEST_RATIO <= input.size;

    const unsigned long long stated = ZSTD_getFrameContentSize(input.data, input.size);

    if (stated != ZSTD_CONTENTSIZE_UNKNOWN && stated != size &&
        ZSTD_findFrameCompressedSize(input.data, input.size) == input.size)
        return false;
    return size / ZSTD_BEST_RATIO <= input.size;
}

static int from_zstd(struct tam_bytes input, void *out, size_t size, tamis_error *error)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();

    if (!context)
        return tam_out_of_memory(error);

    const size_t result = ZSTD_decompressDCtx(context, out, size, input.data, input.size);

    ZSTD_freeDCtx(context);
    if (ZSTD_isError(result))
        return TAM_FAIL(error, EINVAL, "zstd: %s", ZSTD_getErrorName(result));
    return result == size ? 0 : wrong_size(size, error);
}

static int from_lz4(struct tam_bytes input, uint8_t *out, size_t size, tamis_error *error)
{
    const LZ4F_decompressOptions_t options = {.stableDst = 1};
    size_t filled = 0, awaited, written, read;
    LZ4F_dctx *context;

    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        return tam_out_of_memory(error);
    do {
        written = size - filled;
        read = input.size;
        awaited = LZ4F_decompress(context, out + filled, &written, input.data, &read, &options);
        filled += written;
        input = (struct tam_bytes){input.data + read, input.size - read};
    } while (!LZ4F_isError(awaited) && (awaited || filled < size) && (read || written));
    LZ4F_freeDecompressionContext(context);
    if (LZ4F_isError(awaited))
        return TAM_FAIL(error, EINVAL, "LZ4: %s", LZ4F_getErrorName(awaited));
    return !awaited && filled == size ? 0 : wrong_size(size, error);
}

int tam_decompress(enum tam_codec codec, struct tam_bytes input, size_t size, size_t limit,
                   struct tam_pool *pool, struct tam_buffer **out, tamis_error *error)
{
    struct tam_buffer *buffer;

    if (!can_reach(codec, input, size))
        return wrong_size(size, error);
    if (size > limit)
        return TAM_FAIL(error, EOVERFLOW,
                        "a buffer decompresses to %zu bytes, but max_buffer_size is %zu", size,
                        limit);
    TAM_TRY(tam_buffer_new(pool, size, &buffer, error));

    const int status = codec == TAM_CODEC_ZSTD ? from_zstd(input, buffer->data, size, error)
                                               : from_lz4(input, buffer->data, size, error);

    if (status)
        tam_release(&buffer->ref);
    else
        *out = buffer;
    return status;
}
