#include "formats/lance/codecs/general.h"

#include <limits.h>
#include <lz4.h>
#include <zstd.h>

#include "formats/decompress.h"

void tam_general_clear(struct tam_general *context)
{
    ZSTD_freeDCtx(context->zstd);
    context->zstd = NULL;
}

static int start_zstd(struct tam_general *context, tamis_error *error)
{
    if (!context->zstd)
        context->zstd = ZSTD_createDCtx();
    return context->zstd ? 0 : tam_out_of_memory(error);
}

static bool starts_frame(struct tam_bytes input, size_t at)
{
    return input.size >= at + 4 && tam_load_uint(input.data + at, 0, 4) == ZSTD_MAGICNUMBER;
}

static size_t prefix_size(enum tam_general_scheme scheme, struct tam_bytes input)
{
    if (scheme == TAM_GENERAL_LZ4)
        return 4;
    return starts_frame(input, 0) && !starts_frame(input, 8) ? 0 : 8;
}

/* Decodes a bare frame only to count its bytes, and stops once they pass `limit`. */
static int measure_frame(struct tam_general *context, struct tam_bytes input, size_t limit,
                         size_t *size, tamis_error *error)
{
    ZSTD_inBuffer from = {input.data, input.size, 0};
    uint8_t discarded[4096];
    size_t awaited;

    TAM_TRY(start_zstd(context, error));
    ZSTD_DCtx_reset(context->zstd, ZSTD_reset_session_only);
    *size = 0;
    do {
        ZSTD_outBuffer to = {discarded, sizeof discarded, 0};

        awaited = ZSTD_decompressStream(context->zstd, &to, &from);
        if (ZSTD_isError(awaited))
            return tam_zstd_failed(awaited, error);
        if (awaited && !to.pos && from.pos == from.size)
            return TAM_FAIL(error, EINVAL, "a zstd frame is cut short");
        *size += to.pos;
    } while ((awaited || from.pos < from.size) && *size <= limit);
    return 0;
}

int tam_general_size(struct tam_general *context, enum tam_general_scheme scheme,
                     struct tam_bytes input, size_t limit, size_t *size, tamis_error *error)
{
    const size_t prefix = prefix_size(scheme, input);

    if (!input.size)
        *size = 0;
    else if (input.size < prefix)
        return TAM_FAIL(error, EINVAL, "a compressed buffer of %zu bytes has no size", input.size);
    else if (prefix)
        *size = tam_load_uint(input.data, 0, prefix);
    else
        TAM_TRY(measure_frame(context, input, limit, size, error));

    return tam_check_inflation(scheme == TAM_GENERAL_LZ4 ? TAM_CODEC_LZ4_FRAME : TAM_CODEC_ZSTD,
                               input.size, *size, limit, error);
}

int tam_general_decode(struct tam_general *context, enum tam_general_scheme scheme,
                       struct tam_bytes input, void *out, size_t size, tamis_error *error)
{
    const size_t prefix = prefix_size(scheme, input);

    if (input.size <= prefix)
        return size ? tam_wrong_inflation(size, error) : 0;
    input = (struct tam_bytes){input.data + prefix, input.size - prefix};

    if (scheme == TAM_GENERAL_LZ4) {
        if (input.size > INT_MAX || size > INT_MAX ||
            LZ4_decompress_safe((const char *)input.data, out, (int)input.size, (int)size) !=
                (int)size)
            return tam_wrong_inflation(size, error);
        return 0;
    }
    TAM_TRY(start_zstd(context, error));

    const size_t result = ZSTD_decompressDCtx(context->zstd, out, size, input.data, input.size);

    if (ZSTD_isError(result))
        return tam_zstd_failed(result, error);
    return result == size ? 0 : tam_wrong_inflation(size, error);
}
