#include "kernels/layers.h"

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

static void from_float16(void *out, const void *values, size_t n)
{
    for (size_t i = 0; i < n; i++)
        tam_store_int(out, i, 4, widen_half((uint32_t)tam_load_uint(values, i, 2)));
}

static void from_float64(void *out, const void *values, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        double wide;

        memcpy(&wide, (const uint8_t *)values + 8 * i, 8);
        const float narrow = (float)wide;
        memcpy((uint8_t *)out + 4 * i, &narrow, 4);
    }
}

void tam_convert_scalar(struct tamis_kernels *kernels)
{
    kernels->to_float32[TAM_W16] = from_float16;
    kernels->to_float32[TAM_W64] = from_float64;
}
