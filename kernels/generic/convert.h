/* Decoding of vectors. Include after the tier's compress.h.
 *
 * A row is moved in steps of one size, the last of which overlaps the one before, so nothing
 * outside it is touched. Rows that lie end to end and are all selected count as one long row. */
#ifndef TAMIS_KERNELS_GENERIC_CONVERT_H
#define TAMIS_KERNELS_GENERIC_CONVERT_H

#include "kernels/float_mode.h"
#include "kernels/generic/convert_step.h"
#include "kernels/generic/indices.h"
#include "kernels/slots/convert.h"

enum {
    /* An output this large would only push itself out of the caches. */
    STREAM_BYTES = 16 << 20,
    STREAM_RAGGED_DIM = 1 << 16,
    /* Room for split elements, between joining and converting them. */
    JOINED_BYTES = 4096,
    PREFETCH_BYTES = 512,
    ROWS_AHEAD = 6,
    PART_ELEMENTS = 8192,
};

/* Some rows of `in`, by number. */
struct rows {
    struct tam_vectors in;
    const uint32_t *picked;
    size_t count;
    bool stream, scattered;
};

static const uint32_t first_row[1];

/* For rows of `step` elements or more, but less than twice that. */
static TAM_INLINE void move_short_rows(uint8_t *out, struct rows rows, size_t step,
                                       struct move move)
{
    const size_t last = rows.in.dim - step, size = rows.in.dim * tam_element_width(move.to);
    size_t i = 0;

    /* Only the usual dimensions are worth the code. */
    for (; !move.join && step >= 4 && !last && i + 4 <= rows.count; i += 4, out += 4 * size) {
        TAM_UNROLL
        for (size_t k = 0; k < 4; k++)
            move_step(out + k * size, rows.in.data + rows.picked[i + k] * rows.in.stride, 0, step,
                      move, false);
    }
    for (; i < rows.count; i++, out += size) {
        const uint8_t *row = rows.in.data + rows.picked[i] * rows.in.stride;

        move_step(out, row, 0, step, move, false);
        if (step > 1 && last)
            move_step(out, row, last, step, move, false);
    }
}

/* The CPU is slow to fetch planes that lie a power of two apart. Other input gains nothing. */
static TAM_INLINE void prefetch_planes(const uint8_t *at, struct move move)
{
    const size_t width = tam_element_width(move.from);

    TAM_UNROLL
    for (size_t k = 0; k < width; k++)
        __builtin_prefetch(at + k * move.plane);
}

/* The CPU cannot guess where the next selected row starts. It follows a long one by itself. */
static TAM_INLINE void prefetch_row(const uint8_t *row, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch(row + at);
    if (size)
        __builtin_prefetch(row + size - 1);
}

/* In step, as two streams come from memory faster than one. */
static TAM_INLINE void stream_two_parts(uint8_t *out, const uint8_t *row, size_t first,
                                        struct move move)
{
    enum { TURN = 64 };

    for (size_t j = first; j < first + PART_ELEMENTS; j += TURN)
        for (size_t part = 0; part < 2 * PART_ELEMENTS; part += PART_ELEMENTS)
            for (size_t k = 0; k < TURN; k += FLOAT_LANES)
                move_step(out, row, j + part + k, FLOAT_LANES, move, true);
}

static TAM_INLINE void move_long_rows(uint8_t *out, struct rows rows, struct move move)
{
    const size_t step = full_step(move), width = tam_element_width(move.to);
    const size_t last = rows.in.dim - step;
    /* A cache line that gets both kinds of store costs as much as kilobytes do. */
    const bool whole_steps = (uintptr_t)out % VEC_BYTES == 0 && rows.in.dim % step == 0;
    const bool stream = rows.stream && (whole_steps || rows.in.dim >= STREAM_RAGGED_DIM);
    const size_t ahead =
        rows.scattered ? TAM_MIN(rows.in.dim * tam_element_width(move.from), PREFETCH_BYTES) : 0;

    for (size_t i = 0; i < rows.count; i++, out += rows.in.dim * width) {
        const uint8_t *row = rows.in.data + rows.picked[i] * rows.in.stride;
        /* Stores that straddle cache lines are slow, so the second step starts aligned. */
        size_t j = -(uintptr_t)out % VEC_BYTES / width;

        if (!move.join && i + ROWS_AHEAD < rows.count)
            prefetch_row(rows.in.data + rows.picked[i + ROWS_AHEAD] * rows.in.stride, ahead);
        if (j)
            move_step(out, row, 0, step, move, false);
        if (stream) {
            for (; !move.join && j + 2 * PART_ELEMENTS <= last; j += 2 * PART_ELEMENTS)
                stream_two_parts(out, row, j, move);
            for (; j <= last; j += step) {
                if (move.join)
                    prefetch_planes(row + TAM_MIN(j + PREFETCH_BYTES, last), move);
                move_step(out, row, j, step, move, true);
            }
        } else {
            for (; !move.join && j + 3 * step <= last; j += 4 * step) {
                TAM_UNROLL
                for (size_t k = 0; k < 4; k++)
                    move_step(out, row, j + k * step, step, move, false);
            }
            for (; j <= last; j += step)
                move_step(out, row, j, step, move, false);
        }
        if (j < rows.in.dim)
            move_step(out, row, last, step, move, false);
    }
}

static TAM_INLINE void move_rows(uint8_t *out, const struct rows *rows, tamis_element from,
                                 tamis_element to, bool join)
{
    const struct move move = {from, to, join, rows->in.plane};
    const size_t dim = rows->in.dim, full = full_step(move);

    if (dim >= full)
        move_long_rows(out, *rows, move);
    else if (full > 32 && dim >= 32)
        move_short_rows(out, *rows, 32, move);
    else if (full > 16 && dim >= 16)
        move_short_rows(out, *rows, 16, move);
    else if (full > 8 && dim >= 8)
        move_short_rows(out, *rows, 8, move);
    else if (full > 4 && dim >= 4)
        move_short_rows(out, *rows, 4, move);
    else if (dim >= 2)
        move_short_rows(out, *rows, 2, move);
    else if (dim)
        move_short_rows(out, *rows, 1, move);
}

typedef void mover(uint8_t *out, const struct rows *rows);

static void move_float32_to_float32(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, false);
}

static void move_float64_to_float32(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT32, false);
}

static void move_float16_to_float32(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT32, false);
}

static void move_bfloat16_to_float32(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_BFLOAT16, TAMIS_ELEMENT_FLOAT32, false);
}

static void move_int8_to_float32(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_INT8, TAMIS_ELEMENT_FLOAT32, false);
}

static void move_float32_to_float64(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT64, false);
}

static void move_float64_to_float64(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64, false);
}

static void move_float16_to_float64(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT64, false);
}

static void move_bfloat16_to_float64(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_BFLOAT16, TAMIS_ELEMENT_FLOAT64, false);
}

static void move_int8_to_float64(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_INT8, TAMIS_ELEMENT_FLOAT64, false);
}

static void join_16(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT16, true);
}

static void join_32(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32, true);
}

static void join_64(uint8_t *out, const struct rows *rows)
{
    move_rows(out, rows, TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64, true);
}

static mover *const converters[TAMIS_ELEMENT_FLOAT64 + 1][TAM_ELEMENTS] = {
    [TAMIS_ELEMENT_FLOAT32] =
        {
            [TAMIS_ELEMENT_FLOAT32] = move_float32_to_float32,
            [TAMIS_ELEMENT_FLOAT64] = move_float64_to_float32,
            [TAMIS_ELEMENT_FLOAT16] = move_float16_to_float32,
            [TAMIS_ELEMENT_BFLOAT16] = move_bfloat16_to_float32,
            [TAMIS_ELEMENT_INT8] = move_int8_to_float32,
        },
    [TAMIS_ELEMENT_FLOAT64] =
        {
            [TAMIS_ELEMENT_FLOAT32] = move_float32_to_float64,
            [TAMIS_ELEMENT_FLOAT64] = move_float64_to_float64,
            [TAMIS_ELEMENT_FLOAT16] = move_float16_to_float64,
            [TAMIS_ELEMENT_BFLOAT16] = move_bfloat16_to_float64,
            [TAMIS_ELEMENT_INT8] = move_int8_to_float64,
        },
};

static mover *const joiners[] = {[TAM_W16] = join_16, [TAM_W32] = join_32, [TAM_W64] = join_64};

/* Joins as many rows at a time as fit in L1, or a piece of one, and converts them from there. */
static void join_and_convert(uint8_t *out, const struct rows *rows, tamis_element from,
                             tamis_element to)
{
    const size_t width = tam_element_width(from), room = JOINED_BYTES / width, dim = rows->in.dim;
    const size_t batch = TAM_MAX(room / dim, 1);
    _Alignas(64) uint8_t joined[JOINED_BYTES];
    struct rows piece = {.in = rows->in},
                whole = {{.data = joined}, first_row, 1, rows->stream, false};

    for (size_t i = 0; i < rows->count; i += batch) {
        piece.picked = rows->picked + i;
        piece.count = TAM_MIN(rows->count - i, batch);
        for (size_t j = 0; j < dim; j += room) {
            piece.in.data = rows->in.data + j;
            piece.in.dim = TAM_MIN(dim - j, room);
            whole.in.dim = piece.count * piece.in.dim;
            joiners[tam_width_of(width)](joined, &piece);
            converters[to][from](out, &whole);
            out += whole.in.dim * tam_element_width(to);
        }
    }
}

static void decode_picked(uint8_t *out, const struct rows *rows, tamis_element from,
                          tamis_element to)
{
    if (!rows->in.plane || from == TAMIS_ELEMENT_INT8)
        converters[to][from](out, rows);
    else if (from == to)
        joiners[tam_width_of(tam_element_width(from))](out, rows);
    else
        join_and_convert(out, rows, from, to);
}

static TAM_NOINLINE size_t decode_rows(uint8_t *out, const struct tam_vectors *in,
                                       const uint64_t *mask, size_t n, tamis_element from,
                                       tamis_element to)
{
    const size_t total = mask ? tam_mask_count(mask, n) : n, size = in->dim * tam_element_width(to);
    const bool packed = in->stride == in->dim * (in->plane ? 1 : tam_element_width(from));
    const bool large = total * size >= STREAM_BYTES && (uintptr_t)out % tam_element_width(to) == 0;
    const size_t chunk = packed && total == n ? n : CHUNK_ROWS;
    uint32_t picked[CHUNK_INDICES];

    if (!total || !size)
        return total;

    const uint64_t host = tam_mode_enter();
    for (size_t first = 0; first < n; first += chunk) {
        const size_t length = TAM_MIN(n - first, chunk);
        const size_t count = total == n ? length : tam_mask_count(mask + first / 64, length);
        struct rows rows = {*in, picked, count, large, count < length};

        rows.in.data += first * in->stride;
        if (count < length) {
            chunk_indices(picked, mask + first / 64, length, 0, count);
        } else if (packed) {
            rows.in.dim *= count;
            rows.picked = first_row;
            rows.count = 1;
        } else if (!first || total < n) {
            for (uint32_t i = 0; i < count; i++)
                picked[i] = i;
        }
        decode_picked(out, &rows, from, to);
        out += count * size;
    }
    if (large)
        vec_stream_end();
    tam_mode_leave(host);
    return total;
}

#include "kernels/generic/convert_slots.h"

#endif
