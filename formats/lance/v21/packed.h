/* Packed structs, whose fields lie side by side in each value of one column. Each field is read as
 * a leaf of its own, which picks its bytes out of those values. */
#ifndef TAMIS_FORMATS_LANCE_V21_PACKED_H
#define TAMIS_FORMATS_LANCE_V21_PACKED_H

#include "formats/lance/v21/encoding.h"

struct tam_v21_packed_field {
    size_t width; /* of the field, or of the length that comes before its bytes */
    bool is_variable;
};

struct tam_v21_packing {
    const struct tam_v21_packed_field *fields; /* NULL if the page is not packed */
    size_t n_fields;
    size_t chosen;         /* the position of the field that this leaf reads */
    size_t stride, offset; /* of a value, and of the chosen field in it; 0 if the values vary */
};

/* Reads the encoding of structs of n_fields. *values becomes that of the chosen field. */
TAM_MUST_USE int tam_v21_packing_parse(struct tam_arena *arena, ProtobufCBinaryData message,
                                       size_t n_fields, size_t chosen, struct tam_v21_packing *out,
                                       struct tam_v21_encoding *values, tamis_error *error);

/* Replaces a value by its chosen field. */
TAM_MUST_USE int tam_v21_unpack_value(const struct tam_decoder *decoder,
                                      const struct tam_v21_packing *packing,
                                      struct tam_bytes *value);

/* Replaces n values of one size by their chosen fields, which last until the next call. */
TAM_MUST_USE int tam_v21_unpack_values(struct tam_decoder *decoder,
                                       const struct tam_v21_packing *packing, size_t n,
                                       struct tam_bytes *values);

/* A blob column is stored as a packed struct of a position and a size. A null has no size, and its
 * definition level in bits 16 to 31 of its position. Writes the levels of n values. */
TAM_MUST_USE int tam_v21_blob_levels(const struct tam_decoder *decoder, struct tam_bytes values,
                                     size_t n, uint16_t *def);

#endif
