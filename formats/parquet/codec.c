#include "formats/parquet/codec.h"

#include <brotli/decode.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <lz4.h>
#include <zstd.h>

#include "base/bits.h"
#include "base/varint.h"
#include "formats/decompress.h"

/* A page whose window is larger than this power of two is decompressed whole, which needs none. */
enum { ZSTD_WINDOW_BITS = 23 };

#define LZ4_FRAME_MAGIC "\x04\x22\x4d\x18"

int tam_parquet_check_codec(int64_t codec, tamis_error *error)
{
    if (codec == PARQUET_LZO)
        return TAM_FAIL(error, ENOTSUP, "the codec LZO is not supported");
    if (codec < 0 || codec > PARQUET_LZ4_RAW)
        return TAM_FAIL(error, ENOTSUP, "codec number %" PRId64 " is not supported", codec);
    return 0;
}

int tam_parquet_check_ratio(enum tam_parquet_codec codec, size_t input_size, size_t size,
                            tamis_error *error)
{
    /* The most bytes that one byte can yield. Brotli has no useful bound. */
    static const size_t best_ratios[] = {
        [PARQUET_SNAPPY] = 22, [PARQUET_GZIP] = 1032,  [PARQUET_BROTLI] = SIZE_MAX,
        [PARQUET_LZ4] = 255,   [PARQUET_ZSTD] = 32768, [PARQUET_LZ4_RAW] = 255,
    };

    return size / best_ratios[codec] > input_size ? tam_wrong_inflation(size, error) : 0;
}

/* A page may be several gzip members, one after the other. */
static int from_gzip(struct tam_inflation page, tamis_error *error)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    size_t read = 0, written = 0;

    if (!inflater)
        return tam_out_of_memory(error);
    for (size_t in, out;
         written < page.size &&
         !libdeflate_gzip_decompress_ex(inflater, page.input.data + read, page.input.size - read,
                                        page.out + written, page.size - written, &in, &out);) {
        read += in;
        written += out;
    }
    libdeflate_free_decompressor(inflater);
    return written == page.size ? 0 : tam_wrong_inflation(page.size, error);
}

static int from_brotli(struct tam_inflation page, tamis_error *error)
{
    BrotliDecoderState *state = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    size_t room = page.size;

    if (!state)
        return tam_out_of_memory(error);

    const BrotliDecoderResult result = BrotliDecoderDecompressStream(
        state, &page.input.size, &page.input.data, &room, &page.out, NULL);
    const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(state);

    BrotliDecoderDestroyInstance(state);
    if (code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
        code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES)
        return tam_out_of_memory(error);
    return result == BROTLI_DECODER_RESULT_SUCCESS && !room ? 0
                                                            : tam_wrong_inflation(page.size, error);
}

/* Returns how many bytes the block yields, or a negative number if it is malformed or too long. */
static int lz4_block(struct tam_bytes input, uint8_t *out, size_t room)
{
    return LZ4_decompress_safe((const char *)input.data, (char *)out, (int)input.size, (int)room);
}

static size_t take_big_endian(struct tam_byte_reader *reader)
{
    const struct tam_bytes bytes = tam_take(reader, 4);

    return bytes.size ? __builtin_bswap32((uint32_t)tam_load_uint(bytes.data, 0, 4)) : 0;
}

/* Hadoop writes frames. Each has the size that it yields, and then blocks that follow their stored
 * sizes. There are several if the writer was handed more than its buffer holds, as a long value. */
static bool from_hadoop_lz4(struct tam_inflation page)
{
    struct tam_byte_reader reader = {page.input, false};

    while (page.size) {
        size_t left = take_big_endian(&reader);

        if (reader.broken || left > page.size)
            return false;
        page.size -= left;
        do {
            const struct tam_bytes block = tam_take(&reader, take_big_endian(&reader));
            const int size = reader.broken ? -1 : lz4_block(block, page.out, left);

            if (size < 0)
                return false;
            page.out += size;
            left -= (size_t)size;
        } while (left);
    }
    return true;
}

/* As a stream, zstd decodes only the blocks that are asked for, into a window of its own. */
static size_t zstd_prefix(ZSTD_DCtx *context, struct tam_inflation page)
{
    ZSTD_inBuffer in = {page.input.data, page.input.size, 0};
    ZSTD_outBuffer out = {page.out, page.size, 0};

    ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, ZSTD_WINDOW_BITS);

    const size_t result = ZSTD_decompressStream(context, &out, &in);

    return ZSTD_isError(result) ? result : out.pos;
}

static int from_zstd(struct tam_parquet_inflaters *inflaters, struct tam_inflation page,
                     tamis_error *error)
{
    ZSTD_DCtx *context = NULL;

    for (size_t i = 0; !context && i < TAM_COUNT(inflaters->idle); i++)
        context = atomic_exchange(&inflaters->idle[i], NULL);
    if (!context && !(context = ZSTD_createDCtx()))
        return tam_out_of_memory(error);

    const size_t result = page.is_prefix ? zstd_prefix(context, page)
                                         : ZSTD_decompressDCtx(context, page.out, page.size,
                                                               page.input.data, page.input.size);

    for (size_t i = 0; context && i < TAM_COUNT(inflaters->idle); i++)
        context = atomic_exchange(&inflaters->idle[i], context);
    ZSTD_freeDCtx(context);
    if (ZSTD_isError(result))
        return tam_zstd_failed(result, error);
    return result == page.size ? 0 : tam_wrong_inflation(page.size, error);
}

void tam_parquet_inflaters_free(struct tam_parquet_inflaters *inflaters)
{
    for (size_t i = 0; i < TAM_COUNT(inflaters->idle); i++)
        ZSTD_freeDCtx(inflaters->idle[i]);
}

bool tam_parquet_prefix_pays(enum tam_parquet_codec codec, size_t prefix, size_t size)
{
    /* zstd decodes whole blocks, and must then copy them. */
    if (codec == PARQUET_ZSTD)
        return prefix + prefix / 8 + ZSTD_BLOCKSIZE_MAX < size;
    return codec == PARQUET_SNAPPY && prefix < size;
}

static int inflate_one(struct tam_parquet_inflaters *inflaters, enum tam_parquet_codec codec,
                       struct tam_inflation page, tamis_error *error)
{
    if (codec == PARQUET_GZIP)
        return from_gzip(page, error);
    if (codec == PARQUET_BROTLI)
        return from_brotli(page, error);
    if (codec == PARQUET_ZSTD)
        return from_zstd(inflaters, page, error);

    /* Writers disagreed on what the older of the two LZ4 codecs means: Hadoop's frames, a bare
     * block, or in early arrow-rs LZ4's own frame. */
    if ((codec == PARQUET_LZ4 && from_hadoop_lz4(page)) ||
        lz4_block(page.input, page.out, page.size) == (int)page.size)
        return 0;
    if (codec == PARQUET_LZ4 && tam_bytes_start_with(page.input, LZ4_FRAME_MAGIC))
        return tam_inflate_lz4_frame(page.input, page.out, page.size, error);
    return tam_wrong_inflation(page.size, error);
}

int tam_parquet_inflate(struct tam_parquet_inflaters *inflaters, enum tam_parquet_codec codec,
                        const struct tam_inflation *pages, size_t n, tamis_error *error)
{
    if (codec == PARQUET_SNAPPY)
        return tam_snappy_inflate(pages, n) ? 0 : tam_wrong_inflation(pages->size, error);
    for (size_t i = 0; i < n; i++)
        TAM_TRY(inflate_one(inflaters, codec, pages[i], error));
    return 0;
}
