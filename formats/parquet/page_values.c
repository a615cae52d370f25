#include "formats/parquet/page_values.h"

#include "encoding/spread.h"
#include "formats/parquet/convert.h"
#include "formats/parquet/delta.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/hybrid.h"

/* A short string is copied as this many bytes, which needs no branch on its length. */
enum { SHORT_STRING = 48 };

/* Decoding goes in steps, each of which reads the output of the one before. */
struct decoding {
    struct tam_decoder *decoder;
    const struct tam_parquet_leaf *leaf;
    struct tam_byte_reader input;
    size_t n; /* of the values that are stored */
    struct tam_parquet_values *out;
    struct tam_growing earlier; /* the buffer that was replaced last */
};

static int too_few(const struct decoding *d)
{
    return tam_corrupt(d->decoder, "its values are malformed, or fewer than its header says");
}

/* Replaces a buffer with one for `count` items. The old one lasts until the next is replaced. */
static int renew(struct decoding *d, struct tam_growing *buffer, uint64_t count, size_t size)
{
    tam_growing_free(&d->earlier);
    d->earlier = *buffer;
    *buffer = (struct tam_growing){0};
    return tam_growing_reserve(d->decoder, buffer, count * size);
}

static int renew_data(struct decoding *d, uint64_t count, size_t size)
{
    TAM_TRY(renew(d, &d->out->data, count, size));
    d->out->block.data = (struct tam_bytes){d->out->data.data, count * size};
    return 0;
}

static int renew_offsets(struct decoding *d, size_t count)
{
    TAM_TRY(renew(d, &d->out->offsets, (uint64_t)count + 1, 4));
    d->out->block.offsets = d->out->offsets.data;
    d->out->block.width = 4;
    return 0;
}

static int take_in_place(struct decoding *d, uint64_t size)
{
    d->out->block.data = tam_take(&d->input, size);
    return d->input.broken ? too_few(d) : 0;
}

static int join_runs(struct decoding *d, size_t bits)
{
    TAM_TRY(renew_data(d, ((uint64_t)d->n * bits + 7) / 8, 1));
    return tam_hybrid_join(d->out->data.data, d->input.rest, bits, d->n) ? 0 : too_few(d);
}

static int decode_codes(struct decoding *d)
{
    const size_t bits = tam_take_byte(&d->input);
    struct tam_block *block = &d->out->block;

    if (d->input.broken || bits > 32)
        return too_few(d);
    d->out->is_coded = true;
    *block = (struct tam_block){TAM_BLOCK_CODES, .width = 4, .packed_bits = TAM_MAX(bits, 1)};
    if (bits)
        return join_runs(d, bits);
    TAM_TRY(renew_data(d, (d->n + 7) / 8, 1));
    memset(d->out->data.data, 0, block->data.size);
    return 0;
}

/* Each string follows its size. They are moved end to end, as the kernels take them. */
static int decode_plain_strings(struct decoding *d)
{
    const uint8_t *in = d->input.rest.data;
    size_t left = d->input.rest.size, end = 0;
    const size_t n = d->n;

    if (n > left / 4)
        return too_few(d);
    TAM_TRY(renew_offsets(d, n));
    TAM_TRY(renew_data(d, left - 4 * n, 1));

    uint32_t *offsets = (uint32_t *)d->out->offsets.data;
    uint8_t *out = d->out->data.data;
    const size_t room = left - 4 * n;

    /* The strings so far fit `room`, so the input still has four bytes for each that is left. */
    for (size_t i = 0; i < n; i++) {
        const size_t size = tam_load_uint(in, 0, 4);

        if (size > room - end)
            return too_few(d);
        if (size <= SHORT_STRING && SHORT_STRING <= room - end)
            memcpy(out + end, in + 4, SHORT_STRING);
        else
            memcpy(out + end, in + 4, size);
        offsets[i] = (uint32_t)end;
        in += 4 + size;
        end += size;
    }
    offsets[n] = (uint32_t)end;
    return 0;
}

/* Takes the sizes of the strings, and then all their bytes. */
static int decode_sized_strings(struct decoding *d)
{
    uint64_t end = 0;

    TAM_TRY(renew_offsets(d, d->n));

    uint32_t *offsets = (uint32_t *)d->out->offsets.data;

    if (!tam_delta_take(&d->input, offsets + 1, 4, d->n))
        return too_few(d);
    offsets[0] = 0;
    for (size_t i = 1; i <= d->n; i++)
        offsets[i] = (uint32_t)(end += offsets[i]);
    return take_in_place(d, end);
}

/* Each string starts with `shared[i]` bytes of the one before, and ends in a suffix of its own. */
static int join_prefixes(struct decoding *d, uint32_t *shared)
{
    if (!tam_delta_take(&d->input, shared, 4, d->n))
        return too_few(d);
    TAM_TRY(decode_sized_strings(d));

    uint32_t *offsets = (uint32_t *)d->out->offsets.data;
    const uint8_t *suffixes = d->out->block.data.data;
    uint64_t total = 0;

    for (size_t i = 0, size = 0; i < d->n; i++) {
        if (shared[i] > size)
            return too_few(d);
        total += size = shared[i] + (offsets[i + 1] - offsets[i]);
    }
    if (total > INT32_MAX)
        return TAM_FAIL(d->decoder->error, EOVERFLOW, "the strings of one page exceed 2 GiB");
    TAM_TRY(renew_data(d, total, 1));

    uint8_t *out = d->out->data.data;

    for (size_t i = 0, before = 0, start = 0, from = 0; i < d->n; i++) {
        const size_t size = offsets[i + 1] - from;

        memcpy(out + start, out + before, shared[i]);
        memcpy(out + start + shared[i], suffixes + from, size);
        from += size;
        before = start;
        offsets[i + 1] = (uint32_t)(start += shared[i] + size);
    }
    return 0;
}

static int decode_prefixed_strings(struct decoding *d)
{
    struct tam_growing shared = {0};
    int status = tam_growing_reserve(d->decoder, &shared, 4 * d->n);

    if (!status)
        status = join_prefixes(d, (uint32_t *)shared.data);
    tam_growing_free(&shared);
    return status;
}

static int decode_split(struct decoding *d)
{
    const size_t width = d->leaf->width, n = d->n;
    const struct tam_bytes planes = d->input.rest;

    if (planes.size != (uint64_t)n * width)
        return too_few(d);
    TAM_TRY(renew_data(d, n, width));

    uint8_t *out = d->out->data.data;

    if (width == 2 || width == 4 || width == 8) {
        d->decoder->kernels->convert.unsplit[tam_width_of(width)](out, planes.data, n, n);
        return 0;
    }
    for (size_t i = 0; i < n; i++)
        for (size_t byte = 0; byte < width; byte++)
            out[i * width + byte] = planes.data[byte * n + i];
    return 0;
}

static int decode(struct decoding *d, int64_t encoding)
{
    const enum tam_parquet_physical physical = d->leaf->physical;
    const bool is_boolean = physical == PARQUET_BOOLEAN, is_string = physical == PARQUET_BYTE_ARRAY;
    const bool is_integer = physical == PARQUET_INT32 || physical == PARQUET_INT64;

    /* A page of nulls may have no bytes at all, whatever its encoding. */
    if (encoding == PARQUET_PLAIN || !d->n)
        return is_string ? decode_plain_strings(d)
                         : take_in_place(d, is_boolean ? (d->n + 7) / 8
                                                       : (uint64_t)d->n * d->leaf->width);
    if (tam_parquet_is_coded(encoding))
        return decode_codes(d);
    if (encoding == PARQUET_RLE && is_boolean) {
        tam_take(&d->input, 4); /* the size of the runs */
        return join_runs(d, 1);
    }
    if (encoding == PARQUET_DELTA_BINARY_PACKED && is_integer) {
        TAM_TRY(renew_data(d, d->n, d->leaf->width));
        return tam_delta_take(&d->input, d->out->data.data, d->leaf->width, d->n) ? 0 : too_few(d);
    }
    if (encoding == PARQUET_DELTA_LENGTH_BYTE_ARRAY && physical >= PARQUET_BYTE_ARRAY)
        return decode_sized_strings(d);
    if (encoding == PARQUET_DELTA_BYTE_ARRAY && physical >= PARQUET_BYTE_ARRAY)
        return decode_prefixed_strings(d);
    if (encoding == PARQUET_BYTE_STREAM_SPLIT && !is_boolean && !is_string)
        return decode_split(d);
    TAM_TRY(tam_parquet_check_encoding(encoding, d->decoder->error));
    return TAM_FAIL(d->decoder->error, ENOTSUP, "encoding number %d is not supported for its type",
                    (int)encoding);
}

/* Decimals, and values of a fixed size that came as strings, become words. */
static int strings_to_words(struct decoding *d)
{
    struct tam_block *block = &d->out->block;
    const struct tam_block strings = *block;
    const size_t width = d->leaf->width;
    const bool has_one_size = d->leaf->physical == PARQUET_FIXED_LEN_BYTE_ARRAY;

    block->offsets = NULL;
    block->width = width;
    if (!has_one_size)
        TAM_TRY(renew_data(d, d->n, width));
    for (size_t i = 0; i < d->n; i++) {
        const size_t start = tam_load_uint(strings.offsets, i, 4);
        const struct tam_bytes value = {strings.data.data + start,
                                        tam_load_uint(strings.offsets, i + 1, 4) - start};

        if (has_one_size ? value.size != width
                         : !tam_parquet_resize_decimal(d->out->data.data + i * width, width, value))
            return tam_corrupt(d->decoder, "a value does not have the size of its type");
    }
    return 0;
}

static int spread(struct decoding *d, const uint64_t *validity, size_t n)
{
    struct tam_block *block = &d->out->block;
    const struct tam_block stored = *block;

    if (stored.offsets) {
        TAM_TRY(renew_offsets(d, n));
        tam_spread_offsets(d->out->offsets.data, stored.offsets, 4, validity, n);
    } else if (stored.kind == TAM_BLOCK_CODES) {
        TAM_TRY(renew_data(d, 64 * tam_words(d->n), 4));
        d->decoder->kernels->packed.unpack((uint32_t *)d->out->data.data, stored.data.data,
                                           stored.packed_bits, d->n);
        block->kind = TAM_BLOCK_FLAT;
        return spread(d, validity, n);
    } else if (!stored.width) { /* booleans, unless they are codes */
        TAM_TRY(renew_data(d, tam_words(n), 8));
        tam_spread_bits((uint64_t *)d->out->data.data, stored.data.data, validity, n);
    } else {
        TAM_TRY(renew_data(d, n, stored.width));
        tam_spread_words(d->out->data.data, stored.data.data, stored.width, validity, n);
    }
    return 0;
}

int tam_parquet_values_decode(struct tam_decoder *decoder, const struct tam_parquet_leaf *leaf,
                              int64_t encoding, struct tam_slice stored, const uint64_t *validity,
                              size_t n, struct tam_parquet_values *out)
{
    struct decoding d = {.decoder = decoder,
                         .leaf = leaf,
                         .input = {stored.bytes, false},
                         .n = validity ? decoder->kernels->bitmap.count(validity, 0, n) : n,
                         .out = out};

    tam_retain(out->data.owner = stored.owner);
    out->block.width = leaf->width;

    int status = decode(&d, encoding);

    if (!status && out->block.offsets && leaf->width)
        status = strings_to_words(&d);
    if (!status && leaf->conversion == PARQUET_JULIAN && !out->is_coded)
        status = tam_parquet_check_julian(leaf, out->block.data.data, d.n, decoder->error);
    if (!status && d.n < n)
        status = spread(&d, validity, n);
    out->block.count = n;
    tam_growing_free(&d.earlier);
    return status;
}
