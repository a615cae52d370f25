/* Byte-stream-split values of any type, by the steps that decode split vectors. */
#ifndef TAMIS_KERNELS_GENERIC_UNSPLIT_H
#define TAMIS_KERNELS_GENERIC_UNSPLIT_H

#include "kernels/generic/convert_step.h"
#include "kernels/slots/convert.h"

/* `like` only gives the width: a join never looks at the bits. */
static TAM_INLINE void unsplit_rows(uint8_t *out, const uint8_t *planes, size_t stride, size_t n,
                                    tamis_element like)
{
    const struct move move = {like, like, true, stride};
    const size_t width = tam_element_width(like);

    if (n < VEC_BYTES) {
        for (size_t i = 0; i < n * width; i++)
            out[i] = planes[i % width * stride + i / width];
        return;
    }
    /* The last step overlaps the one before. */
    for (size_t i = 0; i < n; i += VEC_BYTES)
        move_step(out, planes, TAM_MIN(i, n - VEC_BYTES), VEC_BYTES, move, false);
}

static void unsplit_16(void *out, const void *planes, size_t stride, size_t n)
{
    unsplit_rows(out, planes, stride, n, TAMIS_ELEMENT_FLOAT16);
}

static void unsplit_32(void *out, const void *planes, size_t stride, size_t n)
{
    unsplit_rows(out, planes, stride, n, TAMIS_ELEMENT_FLOAT32);
}

static void unsplit_64(void *out, const void *planes, size_t stride, size_t n)
{
    unsplit_rows(out, planes, stride, n, TAMIS_ELEMENT_FLOAT64);
}

static void install_unsplit(struct tam_convert_slots *slots)
{
    if (!VEC_NATIVE)
        return;
    slots->unsplit[TAM_W16] = unsplit_16;
    slots->unsplit[TAM_W32] = unsplit_32;
    slots->unsplit[TAM_W64] = unsplit_64;
}

#endif
