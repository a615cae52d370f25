#include "formats/lance/v21/packed.h"

#include "base/varint.h"
#include "formats/lance/v21/layout.pb-c.h"

static int misfit(tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "the values do not suit a packed struct");
}

static int parse_width(uint64_t bits, struct tam_v21_packed_field *field, tamis_error *error)
{
    if (bits % 8 || bits / 8 > INT32_MAX || (field->is_variable && bits != 32 && bits != 64))
        return misfit(error);
    field->width = bits / 8;
    return 0;
}

static int parse_fixed(struct tam_arena *arena, const TamV21__Packed *stored,
                       struct tam_v21_packed_field *fields, struct tam_v21_packing *out,
                       struct tam_v21_encoding *values, tamis_error *error)
{
    for (size_t i = 0; i < out->n_fields; i++) {
        TAM_TRY(parse_width(stored->bits[i], &fields[i], error));
        if (i == out->chosen)
            out->offset = out->stride;
        out->stride += fields[i].width;
    }
    TAM_TRY(tam_v21_encoding_parse(arena, stored->values, values, error));
    if (values->form != TAM_V21_FLAT || values->n_lists || values->is_compressed)
        return TAM_FAIL(error, ENOTSUP, "compression within a packed struct is not supported");
    if (!out->stride || values->bits != 8 * out->stride)
        return misfit(error);
    values->bits = stored->bits[out->chosen];
    return 0;
}

static int parse_variable(struct tam_arena *arena, const TamV21__VariablePacked *stored,
                          struct tam_v21_packed_field *fields, const struct tam_v21_packing *out,
                          struct tam_v21_encoding *values, tamis_error *error)
{
    for (size_t i = 0; i < out->n_fields; i++) {
        const TamV21__VariablePacked__Field *field = stored->fields[i];

        fields[i].is_variable = field->has_length_bits;
        TAM_TRY(parse_width(field->has_length_bits ? field->length_bits : field->value_bits,
                            &fields[i], error));
    }
    TAM_TRY(tam_v21_encoding_parse(arena, stored->fields[out->chosen]->values, values, error));
    return fields[out->chosen].is_variable == (values->form == TAM_V21_VARIABLE) ? 0
                                                                                 : misfit(error);
}

int tam_v21_packing_parse(struct tam_arena *arena, ProtobufCBinaryData message, size_t n_fields,
                          size_t chosen, struct tam_v21_packing *out,
                          struct tam_v21_encoding *values, tamis_error *error)
{
    struct tam_v21_packed_field *fields = tam_arena_alloc(arena, n_fields, sizeof *fields);
    const TamV21__Encoding *node;

    if (!fields)
        return tam_out_of_memory(error);
    TAM_TRY(tam_lance_unpack(arena, &tam_v21__encoding__descriptor, tam_lance_bytes(message), &node,
                             error));
    if (node->general || node->base.n_unknown_fields)
        return TAM_FAIL(error, ENOTSUP, "this encoding of a packed struct is not supported");
    if (!node->packed && !node->variable_packed)
        return misfit(error);

    const size_t n = node->packed ? node->packed->n_bits : node->variable_packed->n_fields;

    /* Its bytes stay in each value, and nothing tells which they are. */
    if (n > n_fields)
        return TAM_FAIL(error, ENOTSUP, "a packed struct with a dropped field is not supported");
    if (n < n_fields)
        return misfit(error);
    *out = (struct tam_v21_packing){.fields = fields, .n_fields = n, .chosen = chosen};
    return node->packed ? parse_fixed(arena, node->packed, fields, out, values, error)
                        : parse_variable(arena, node->variable_packed, fields, out, values, error);
}

static int wrong_size(const struct tam_decoder *decoder)
{
    return tam_corrupt(decoder, "packed values do not match the sizes of their fields");
}

int tam_v21_unpack_value(const struct tam_decoder *decoder, const struct tam_v21_packing *packing,
                         struct tam_bytes *value)
{
    struct tam_byte_reader reader = {.rest = *value};

    for (size_t i = 0; i < packing->n_fields; i++) {
        const struct tam_v21_packed_field field = packing->fields[i];
        struct tam_bytes bytes = tam_take(&reader, field.width);

        if (field.is_variable && !reader.broken)
            bytes = tam_take(&reader, tam_load_uint(bytes.data, 0, field.width));
        if (i == packing->chosen)
            *value = bytes;
    }
    return reader.broken || reader.rest.size ? wrong_size(decoder) : 0;
}

static TAM_INLINE void gather(uint8_t *to, const uint8_t *from, size_t stride, size_t width,
                              size_t n)
{
    for (size_t i = 0; i < n; i++)
        memcpy(to + i * width, from + i * stride, width);
}

int tam_v21_unpack_values(struct tam_decoder *decoder, const struct tam_v21_packing *packing,
                          size_t n, struct tam_bytes *values)
{
    const size_t width = packing->fields[packing->chosen].width, stride = packing->stride;

    if (values->size / stride < n)
        return wrong_size(decoder);
    TAM_TRY(tam_growing_reserve(decoder, &decoder->words, n * width));

    const uint8_t *from = values->data + packing->offset;

    if (width == 4)
        gather(decoder->words.data, from, stride, 4, n);
    else if (width == 8)
        gather(decoder->words.data, from, stride, 8, n);
    else
        gather(decoder->words.data, from, stride, width, n);
    *values = (struct tam_bytes){decoder->words.data, n * width};
    return 0;
}

int tam_v21_blob_levels(const struct tam_decoder *decoder, struct tam_bytes values, size_t n,
                        uint16_t *def)
{
    if (values.size / (2 * sizeof(uint64_t)) < n)
        return wrong_size(decoder);
    for (size_t i = 0; i < n; i++) {
        const uint64_t position = tam_load_uint(values.data, 2 * i, 8);

        def[i] = tam_load_uint(values.data, 2 * i + 1, 8) ? 0 : (uint16_t)(position >> 16);
    }
    return 0;
}
