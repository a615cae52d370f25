/* One step of decoding: a few elements, from memory to memory. Include after the tier's vector.h.
 */
#ifndef TAMIS_KERNELS_GENERIC_CONVERT_STEP_H
#define TAMIS_KERNELS_GENERIC_CONVERT_STEP_H

#include "kernels/elements.h"

#define FLOAT_LANES (VEC_BYTES / 4)

struct vec_pair {
    vec low, high;
};

/* The tier defines these. `size` is a constant power of two, up to VEC_BYTES. */
static TAM_INLINE vec vec_load_low(const uint8_t *at, size_t size);
static TAM_INLINE void vec_store_low(uint8_t *at, vec v, size_t size);

/* The lanes of `width` bytes of a and b in turns. Only `size` bytes of each matter. */
static TAM_INLINE struct vec_pair vec_zip(vec a, vec b, size_t width, size_t size);

/* Floats from the first FLOAT_LANES elements: float16, bfloat16 or int8. */
static TAM_INLINE vec floats_from_narrow(vec v, tamis_element from);

/* Only the first `count` elements matter. */
static TAM_INLINE vec floats_from_doubles(struct vec_pair doubles, size_t count);
static TAM_INLINE struct vec_pair doubles_from_floats(vec floats);

/* What a loop does to each element: converts it, or else joins its bytes, which lie `plane` apart.
 */
struct move {
    tamis_element from, to;
    bool join;
    size_t plane;
};

/* The most elements of a step. */
static TAM_INLINE size_t full_step(struct move move)
{
    return move.join ? VEC_BYTES : FLOAT_LANES;
}

static TAM_INLINE void store_vectors(uint8_t *out, const vec *v, size_t size, bool stream)
{
    TAM_UNROLL
    for (size_t i = 0; i < (size + VEC_BYTES - 1) / VEC_BYTES; i++) {
        if (stream)
            vec_stream(out + i * VEC_BYTES, v[i]);
        else
            vec_store_low(out + i * VEC_BYTES, v[i], TAM_MIN(size, VEC_BYTES));
    }
}

static TAM_INLINE void convert_step(vec *v, const uint8_t *in, size_t count, struct move move)
{
    const size_t size = count * tam_element_width(move.from);

    v[0] = vec_load_low(in, TAM_MIN(size, VEC_BYTES));
    if (move.from == TAMIS_ELEMENT_FLOAT64) {
        v[1] = size > VEC_BYTES ? vec_load(in + VEC_BYTES) : v[0];
        if (move.to == TAMIS_ELEMENT_FLOAT32)
            v[0] = floats_from_doubles((struct vec_pair){v[0], v[1]}, count);
        return;
    }
    if (move.from != TAMIS_ELEMENT_FLOAT32)
        v[0] = floats_from_narrow(v[0], move.from);
    if (move.to == TAMIS_ELEMENT_FLOAT64) {
        const struct vec_pair doubles = doubles_from_floats(v[0]);

        v[0] = doubles.low;
        v[1] = doubles.high;
    }
}

/* Each `part` vectors hold `part` bytes of every element. Zips them in pairs, to twice as many. */
static TAM_INLINE void join_parts(vec *v, size_t count, size_t part, size_t width)
{
    vec parts[8];

    TAM_UNROLL
    for (size_t i = 0; i < width; i++)
        parts[i] = v[i];
    TAM_UNROLL
    for (size_t i = 0; i < width / 2; i++) {
        const size_t first = i + i / part * part;
        const struct vec_pair zipped =
            vec_zip(parts[first], parts[first + part], part, count * part);

        v[2 * i] = zipped.low;
        v[2 * i + 1] = zipped.high;
    }
}

static TAM_INLINE void join_step(vec *v, const uint8_t *in, size_t count, struct move move)
{
    const size_t width = tam_element_width(move.from);

    TAM_UNROLL
    for (size_t k = 0; k < width; k++)
        v[k] = vec_load_low(in + k * move.plane, count);
    join_parts(v, count, 1, width);
    if (width > 2)
        join_parts(v, count, 2, width);
    if (width > 4)
        join_parts(v, count, 4, width);
}

/* Moves `count` elements of a row from the j-th on: a constant power of two, up to a full step. */
static TAM_INLINE void move_step(uint8_t *out, const uint8_t *row, size_t j, size_t count,
                                 struct move move, bool stream)
{
    const size_t width = tam_element_width(move.to);
    vec v[8];

    if (move.join)
        join_step(v, row + j, count, move);
    else
        convert_step(v, row + j * tam_element_width(move.from), count, move);
    store_vectors(out + j * width, v, count * width, stream);
}

#endif
