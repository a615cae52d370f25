#include "kernels/slots/convert.h"
#include "kernels/float_mode.h"

static uint32_t widen_half(uint32_t half)
{
    const uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;

    if (magnitude >= 0x7c00) /* infinity, or a NaN to quiet */
        return sign | 0x7f800000 | magnitude << 13 | (uint32_t)(magnitude > 0x7c00) << 22;
    if (magnitude >= 0x400)
        return sign | ((magnitude << 13) + ((127 - 15) << 23));

    /* A denormal half is a normal float, so this is exact in any floating-point mode. */
    const float small = (float)(int32_t)magnitude * 0x1p-24f;
    return sign | (uint32_t)tam_load_uint(&small, 0, 4);
}

static TAM_INLINE void decode_element(uint8_t *out, uint64_t bits, tamis_element from,
                                      tamis_element to)
{
    float narrow;
    double wide;

    if (from == TAMIS_ELEMENT_FLOAT16)
        bits = widen_half((uint32_t)bits);
    else if (from == TAMIS_ELEMENT_BFLOAT16)
        bits <<= 16;
    memcpy(&narrow, &bits, 4);
    memcpy(&wide, &bits, 8);
    if (from == TAMIS_ELEMENT_INT8)
        narrow = (int8_t)bits;

    if (from != TAMIS_ELEMENT_FLOAT64)
        wide = narrow;
    else
        narrow = (float)wide;
    memcpy(out, to == TAMIS_ELEMENT_FLOAT32 ? (void *)&narrow : &wide, tam_element_width(to));
}

static TAM_INLINE size_t decode_rows(uint8_t *out, const struct tam_vectors *in,
                                     const uint64_t *mask, size_t n, tamis_element from,
                                     tamis_element to)
{
    const size_t width = tam_element_width(from), dim = in->dim, plane = in->plane;
    const uint64_t host = tam_mode_enter();
    size_t kept = 0;

    for (size_t i = 0; i < n; i++) {
        if (mask && !tam_bit(mask, i))
            continue;

        const uint8_t *row = in->data + i * in->stride;
        for (size_t j = 0; j < dim; j++, out += tam_element_width(to)) {
            uint64_t bits = plane ? 0 : tam_load_uint(row, j, width);

            for (size_t k = 0; plane && k < width; k++)
                bits |= (uint64_t)row[k * plane + j] << 8 * k;
            decode_element(out, bits, from, to);
        }
        kept++;
    }
    tam_mode_leave(host);
    return kept;
}

#include "kernels/generic/convert_slots.h"

static TAM_INLINE void unsplit_rows(uint8_t *out, const uint8_t *planes, size_t stride, size_t n,
                                    size_t width)
{
    for (size_t i = 0; i < n; i++)
        for (size_t byte = 0; byte < width; byte++)
            out[i * width + byte] = planes[byte * stride + i];
}

static void unsplit_16(void *out, const void *planes, size_t stride, size_t n)
{
    unsplit_rows(out, planes, stride, n, 2);
}

static void unsplit_32(void *out, const void *planes, size_t stride, size_t n)
{
    unsplit_rows(out, planes, stride, n, 4);
}

static void unsplit_64(void *out, const void *planes, size_t stride, size_t n)
{
    unsplit_rows(out, planes, stride, n, 8);
}

void tam_convert_scalar(struct tam_convert_slots *slots)
{
    install_decode(slots);
    slots->unsplit[TAM_W16] = unsplit_16;
    slots->unsplit[TAM_W32] = unsplit_32;
    slots->unsplit[TAM_W64] = unsplit_64;
}
