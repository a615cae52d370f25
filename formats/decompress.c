#include "formats/decompress.h"

#include <lz4frame.h>
#include <zstd.h>
#include <zstd_errors.h>

/* In LZ4 a byte lengthens a match by at most 255. In zstd four bytes fill at most one block. */
enum { LZ4_BEST_RATIO = 255, ZSTD_BEST_RATIO = ZSTD_BLOCKSIZE_MAX / 4 };

int tam_check_inflation(enum tam_codec codec, size_t input_size, size_t size, size_t limit,
                        tamis_error *error)
{
    if (size / (codec == TAM_CODEC_ZSTD ? ZSTD_BEST_RATIO : LZ4_BEST_RATIO) > input_size)
        return tam_wrong_inflation(size, error);
    if (size > limit)
        return TAM_FAIL(error, EOVERFLOW,
                        "a buffer decompresses to %zu bytes, but max_buffer_size is %zu", size,
                        limit);
    return 0;
}

static bool zstd_states_another(struct tam_bytes input, size_t size)
{
    const unsigned long long stated = ZSTD_getFrameContentSize(input.data, input.size);

    return stated != ZSTD_CONTENTSIZE_UNKNOWN && stated != size &&
           ZSTD_findFrameCompressedSize(input.data, input.size) == input.size;
}

int tam_zstd_failed(size_t result, tamis_error *error)
{
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return tam_out_of_memory(error);
    return TAM_FAIL(error, EINVAL, "zstd: %s", ZSTD_getErrorName(result));
}

/* LZ4's stable interface has names for its errors, but no codes. */
static int lz4_failed(size_t result, tamis_error *error)
{
    if (!strcmp(LZ4F_getErrorName(result), "ERROR_allocation_failed"))
        return tam_out_of_memory(error);
    return TAM_FAIL(error, EINVAL, "LZ4: %s", LZ4F_getErrorName(result));
}

static int from_zstd(struct tam_bytes input, void *out, size_t size, tamis_error *error)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();

    if (!context)
        return tam_out_of_memory(error);

    const size_t result = ZSTD_decompressDCtx(context, out, size, input.data, input.size);

    ZSTD_freeDCtx(context);
    if (ZSTD_isError(result))
        return tam_zstd_failed(result, error);
    return result == size ? 0 : tam_wrong_inflation(size, error);
}

int tam_inflate_lz4_frame(struct tam_bytes input, uint8_t *out, size_t size, tamis_error *error)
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
        return lz4_failed(awaited, error);
    return !awaited && filled == size ? 0 : tam_wrong_inflation(size, error);
}

int tam_decompress(enum tam_codec codec, struct tam_bytes input, size_t size, size_t limit,
                   struct tam_pool *pool, struct tam_buffer **out, tamis_error *error)
{
    struct tam_buffer *buffer;

    if (codec == TAM_CODEC_ZSTD && zstd_states_another(input, size))
        return tam_wrong_inflation(size, error);
    TAM_TRY(tam_check_inflation(codec, input.size, size, limit, error));
    TAM_TRY(tam_buffer_new(pool, size, &buffer, error));

    const int status = codec == TAM_CODEC_ZSTD
                           ? from_zstd(input, buffer->data, size, error)
                           : tam_inflate_lz4_frame(input, buffer->data, size, error);

    if (status)
        tam_release(&buffer->ref);
    else
        *out = buffer;
    return status;
}
