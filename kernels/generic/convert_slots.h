/* The slots of `decode`, for every tier. Include after decode_rows(). */
#ifndef TAMIS_KERNELS_GENERIC_CONVERT_SLOTS_H
#define TAMIS_KERNELS_GENERIC_CONVERT_SLOTS_H

static size_t float32_to_float32(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                 size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT32);
}

static size_t float64_to_float32(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                 size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT32);
}

static size_t float16_to_float32(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                 size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT32);
}

static size_t bfloat16_to_float32(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                  size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_BFLOAT16, TAMIS_ELEMENT_FLOAT32);
}

static size_t int8_to_float32(void *out, const struct tam_vectors *in, const uint64_t *mask,
                              size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_INT8, TAMIS_ELEMENT_FLOAT32);
}

static size_t float32_to_float64(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                 size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_FLOAT32, TAMIS_ELEMENT_FLOAT64);
}

static size_t float64_to_float64(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                 size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_FLOAT64, TAMIS_ELEMENT_FLOAT64);
}

static size_t float16_to_float64(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                 size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_FLOAT16, TAMIS_ELEMENT_FLOAT64);
}

static size_t bfloat16_to_float64(void *out, const struct tam_vectors *in, const uint64_t *mask,
                                  size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_BFLOAT16, TAMIS_ELEMENT_FLOAT64);
}

static size_t int8_to_float64(void *out, const struct tam_vectors *in, const uint64_t *mask,
                              size_t n)
{
    return decode_rows(out, in, mask, n, TAMIS_ELEMENT_INT8, TAMIS_ELEMENT_FLOAT64);
}

static void install_decode(struct tam_convert_slots *slots)
{
    slots->decode[TAMIS_ELEMENT_FLOAT32][TAMIS_ELEMENT_FLOAT32] = float32_to_float32;
    slots->decode[TAMIS_ELEMENT_FLOAT32][TAMIS_ELEMENT_FLOAT64] = float64_to_float32;
    slots->decode[TAMIS_ELEMENT_FLOAT32][TAMIS_ELEMENT_FLOAT16] = float16_to_float32;
    slots->decode[TAMIS_ELEMENT_FLOAT32][TAMIS_ELEMENT_BFLOAT16] = bfloat16_to_float32;
    slots->decode[TAMIS_ELEMENT_FLOAT32][TAMIS_ELEMENT_INT8] = int8_to_float32;
    slots->decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_FLOAT32] = float32_to_float64;
    slots->decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_FLOAT64] = float64_to_float64;
    slots->decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_FLOAT16] = float16_to_float64;
    slots->decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_BFLOAT16] = bfloat16_to_float64;
    slots->decode[TAMIS_ELEMENT_FLOAT64][TAMIS_ELEMENT_INT8] = int8_to_float64;
}

#endif
