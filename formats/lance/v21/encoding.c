#include "formats/lance/v21/encoding.h"

#include <inttypes.h>

#include "base/varint.h"
#include "formats/lance/v21/layout.pb-c.h"

enum { SCHEME_LZ4 = 1, SCHEME_ZSTD = 2 };

static int refuse(const char *what, tamis_error *error)
{
    return TAM_FAIL(error, ENOTSUP, "%s is not supported", what);
}

static int unpack(struct tam_arena *arena, ProtobufCBinaryData message, TamV21__Encoding **out,
                  tamis_error *error)
{
    TAM_TRY(tam_lance_unpack(arena, &tam_v21__encoding__descriptor, tam_lance_bytes(message), out,
                             error));

    const TamV21__Encoding *node = *out;

    if (!message.len)
        return TAM_FAIL(error, EINVAL, "an encoding is missing");
    if (node->base.n_unknown_fields)
        return TAM_FAIL(error, ENOTSUP, "encoding number %" PRIu32 " is not supported",
                        node->base.unknown_fields[0].tag);
    if (node->packed || node->variable_packed)
        return refuse("a packed struct within another encoding or type", error);
    if (node->has_dictionary)
        return refuse("a dictionary encoding within a chunk", error);
    if ((node->flat && node->flat->compression) ||
        (node->variable && node->variable->compression) ||
        (node->inline_packed && node->inline_packed->compression))
        return refuse("compression of a single buffer of an encoding", error);
    return 0;
}

/* For the parts of an encoding that are always flat; `otherwise` names the alternative. */
static int parse_flat(struct tam_arena *arena, ProtobufCBinaryData message, const char *otherwise,
                      size_t *bits, tamis_error *error)
{
    TamV21__Encoding *node;

    TAM_TRY(unpack(arena, message, &node, error));
    if (!node->flat)
        return refuse(otherwise, error);
    *bits = node->flat->bits;
    return 0;
}

static int parse_runs(struct tam_arena *arena, const TamV21__Runs *runs,
                      struct tam_v21_encoding *out, tamis_error *error)
{
    const char *nested = "run-length encoding with compressed parts";
    size_t length_bits;

    TAM_TRY(parse_flat(arena, runs->values, nested, &out->bits, error));
    TAM_TRY(parse_flat(arena, runs->lengths, nested, &length_bits, error));
    return length_bits == 8 ? 0 : refuse("run-length encoding with wide lengths", error);
}

static int parse_form(struct tam_arena *arena, const TamV21__Encoding *node,
                      struct tam_v21_encoding *out, tamis_error *error)
{
    if (node->flat) {
        out->form = TAM_V21_FLAT;
        out->bits = node->flat->bits;
        return 0;
    }
    if (node->constant && !node->constant->has_value) {
        out->form = TAM_V21_NULLS;
        return 0;
    }
    if (out->n_lists)
        return refuse("a fixed-size list with compressed items", error);
    if (node->variable) {
        out->form = TAM_V21_VARIABLE;
        return parse_flat(arena, node->variable->offsets, "compression of offsets", &out->bits,
                          error);
    }
    if (node->inline_packed) {
        out->form = TAM_V21_INLINE_PACKED;
        out->bits = node->inline_packed->bits;
        return 0;
    }
    if (node->out_of_line) {
        out->form = TAM_V21_OUT_OF_LINE_PACKED;
        out->bits = node->out_of_line->bits;
        return parse_flat(arena, node->out_of_line->packed, "compression of bit-packed blocks",
                          &out->packed_bits, error);
    }
    if (node->runs) {
        out->form = TAM_V21_RUNS;
        return parse_runs(arena, node->runs, out, error);
    }
    if (node->split) {
        out->form = TAM_V21_SPLIT;
        return parse_flat(arena, node->split->inner, "byte-stream split with compressed streams",
                          &out->bits, error);
    }
    return refuse(node->constant ? "the constant encoding within a chunk"
                                 : "this nesting of encodings",
                  error);
}

static bool is_word(size_t bits)
{
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool has_possible_bits(const struct tam_v21_encoding *encoding)
{
    switch (encoding->form) {
    case TAM_V21_FLAT:
    case TAM_V21_NULLS:
        return true;
    case TAM_V21_VARIABLE:
        return encoding->bits == 32 || encoding->bits == 64;
    case TAM_V21_RUNS:
        return is_word(encoding->bits) || encoding->bits == 128;
    case TAM_V21_SPLIT:
        return is_word(encoding->bits) && encoding->bits > 8;
    default:
        return is_word(encoding->bits);
    }
}

int tam_v21_encoding_parse(struct tam_arena *arena, ProtobufCBinaryData message,
                           struct tam_v21_encoding *out, tamis_error *error)
{
    TamV21__Encoding *node;

    TAM_TRY(unpack(arena, message, &node, error));
    if (node->general) {
        const uint32_t scheme = node->general->compression ? node->general->compression->scheme : 0;

        if (scheme != SCHEME_LZ4 && scheme != SCHEME_ZSTD)
            return TAM_FAIL(error, ENOTSUP, "compression scheme %" PRIu32 " is not supported",
                            scheme);
        out->is_compressed = true;
        out->scheme = scheme == SCHEME_LZ4 ? TAM_GENERAL_LZ4 : TAM_GENERAL_ZSTD;
        TAM_TRY(unpack(arena, node->general->inner, &node, error));
    }
    if (node->fsst) {
        out->has_symbols = true;
        out->symbols = tam_lance_bytes(node->fsst->symbols);
        TAM_TRY(unpack(arena, node->fsst->inner, &node, error));
        if (!node->variable)
            return refuse("compression within FSST", error);
    }
    for (; node->fixed_list; out->n_lists++) {
        if (out->n_lists == TAM_MOST_FIXED_LISTS)
            return refuse("such deep nesting of fixed-size lists", error);
        out->lists[out->n_lists].size = (uint32_t)TAM_MIN(node->fixed_list->size, UINT32_MAX);
        out->lists[out->n_lists].has_validity = node->fixed_list->has_validity;
        TAM_TRY(unpack(arena, node->fixed_list->inner, &node, error));
    }
    TAM_TRY(parse_form(arena, node, out, error));
    if (!has_possible_bits(out))
        return TAM_FAIL(error, ENOTSUP, "an encoding of words of %zu bits is not supported",
                        out->bits);
    return 0;
}

bool tam_v21_yields_words(const struct tam_v21_encoding *encoding)
{
    return !encoding->n_lists && encoding->form != TAM_V21_VARIABLE && is_word(encoding->bits);
}

size_t tam_v21_count_buffers(const struct tam_v21_encoding *encoding)
{
    size_t count = encoding->form == TAM_V21_RUNS ? 2 : encoding->form != TAM_V21_NULLS;

    for (size_t i = 0; i < encoding->n_lists; i++)
        count += encoding->lists[i].has_validity;
    return count;
}

int tam_v21_inflate(struct tam_decoder *decoder, struct tam_v21_inflater *inflater,
                    const struct tam_v21_encoding *encoding, struct tam_bytes *bytes)
{
    size_t size;

    if (!encoding->is_compressed)
        return 0;
    TAM_TRY(tam_general_size(&inflater->general, encoding->scheme, *bytes, decoder->max_buffer_size,
                             &size, decoder->error));
    TAM_TRY(tam_growing_reserve(decoder, &inflater->inflated, size));
    TAM_TRY(tam_general_decode(&inflater->general, encoding->scheme, *bytes,
                               inflater->inflated.data, size, decoder->error));
    *bytes = (struct tam_bytes){inflater->inflated.data, size};
    return 0;
}

static int cut_short(const struct tam_decoder *decoder)
{
    return tam_corrupt(decoder, "a buffer is too short for its values");
}

static bool holds(struct tam_bytes buffer, size_t n, size_t bits_each)
{
    size_t bits;

    return !__builtin_mul_overflow(n, bits_each, &bits) && bits <= 8 * buffer.size;
}

int tam_v21_block_of(const struct tam_decoder *decoder, const struct tam_v21_encoding *encoding,
                     const struct tam_bytes *buffers, size_t n, struct tam_block *out)
{
    size_t items = 1;

    *out = (struct tam_block){.count = n, .width = encoding->bits / 8, .data = buffers[0]};
    switch (encoding->form) {
    case TAM_V21_INLINE_PACKED:
    case TAM_V21_OUT_OF_LINE_PACKED:
        out->kind = TAM_BLOCK_PACKED;
        /* No stored number of bits may pass for the special one. */
        out->packed_bits = encoding->form == TAM_V21_INLINE_PACKED
                               ? TAM_BITS_IN_HEADER
                               : TAM_MIN(encoding->packed_bits, TAM_BITS_IN_HEADER - 1);
        return 0;
    case TAM_V21_RUNS:
        out->kind = TAM_BLOCK_RUNS;
        out->run_lengths = buffers[1];
        return 0;
    case TAM_V21_SPLIT:
        out->kind = TAM_BLOCK_SPLIT;
        return 0;
    case TAM_V21_VARIABLE:
        out->offsets = buffers[0].data;
        return holds(buffers[0], n + 1, encoding->bits) ? 0 : cut_short(decoder);
    default:
        break;
    }
    for (size_t i = 0; i < encoding->n_lists; i++) {
        items *= encoding->lists[i].size;
        if (!encoding->lists[i].has_validity)
            continue;
        if (!holds(*buffers, n, items))
            return cut_short(decoder);
        out->item_validity[i] = buffers++->data;
    }
    out->has_null_items = encoding->form == TAM_V21_NULLS;
    out->data = out->has_null_items ? (struct tam_bytes){0} : *buffers;
    if (out->has_null_items)
        return 0;
    return holds(*buffers, n, items * encoding->bits) ? 0 : cut_short(decoder);
}

static uint64_t take_word(struct tam_byte_reader *reader, size_t width)
{
    const struct tam_bytes word = tam_take(reader, width);

    return word.size ? tam_load_uint(word.data, 0, width) : 0;
}

/* Makes the buffers of a chunk out of a single one. Runs start with the size of their values. */
static int unframe(const struct tam_decoder *decoder, const struct tam_v21_encoding *encoding,
                   struct tam_bytes bytes, struct tam_bytes buffers[2])
{
    struct tam_byte_reader reader = {.rest = bytes};

    buffers[0] =
        tam_take(&reader, encoding->form == TAM_V21_RUNS ? take_word(&reader, 8) : bytes.size);
    buffers[1] = reader.rest;
    return reader.broken ? cut_short(decoder) : 0;
}

int tam_v21_decode_levels(const struct tam_decoder *decoder,
                          const struct tam_v21_encoding *encoding, struct tam_bytes bytes, size_t n,
                          void *out)
{
    struct tam_bytes buffers[2];
    struct tam_block block;

    TAM_TRY(unframe(decoder, encoding, bytes, buffers));
    TAM_TRY(tam_v21_block_of(decoder, encoding, buffers, n, &block));
    if (tam_block_needs_flattening(&block))
        return tam_block_write_words(decoder, &block, out);
    memcpy(out, block.data.data, 2 * n);
    return 0;
}

int tam_v21_dictionary_block(const struct tam_decoder *decoder,
                             const struct tam_v21_encoding *encoding, struct tam_bytes bytes,
                             size_t n, struct tam_block *out)
{
    struct tam_bytes buffers[TAM_V21_MOST_BUFFERS] = {0};

    TAM_TRY(unframe(decoder, encoding, bytes, buffers));
    if (encoding->form != TAM_V21_VARIABLE)
        return tam_v21_block_of(decoder, encoding, buffers, n, out);

    /* Strings start with the bits of an offset and the position of their bytes, a word each. Early
     * writers put the bits in one byte, and the number of strings after it. */
    const size_t width = encoding->bits / 8;
    struct tam_byte_reader reader = {.rest = buffers[0]};

    if (take_word(&reader, width) != encoding->bits)
        tam_take(&reader, 1);

    const uint64_t start = take_word(&reader, width);
    const struct tam_bytes offsets = tam_take(&reader, (n + 1) * width);

    if (reader.broken || start != buffers[0].size - reader.rest.size)
        return tam_corrupt(decoder, "a dictionary does not match its number of strings");
    *out = (struct tam_block){
        .count = n, .width = width, .data = reader.rest, .offsets = offsets.data};
    return 0;
}
