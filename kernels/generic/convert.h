/* Conversions to float32. Include after the tier's vector.h. */
#ifndef TAMIS_KERNELS_GENERIC_CONVERT_H
#define TAMIS_KERNELS_GENERIC_CONVERT_H

/* The tier defines these: a vector of floats from VEC_BYTES / 4 values. */
static TAM_INLINE vec load_float16(const uint8_t *at);
static TAM_INLINE vec load_float64(const uint8_t *at);

static TAM_INLINE void convert_rows(uint8_t *out, const uint8_t *values, size_t n, size_t width)
{
    enum { LANES = VEC_BYTES / 4 };
    const bool few = n < LANES;
    uint8_t few_in[8 * LANES] = {0}, few_out[4 * LANES];

    if (!n)
        return;
    if (few)
        values = memcpy(few_in, values, n * width);

    /* The last vector overlaps the one before. */
    const size_t last = few ? 0 : n - LANES;
    for (size_t i = 0; i < last; i += LANES)
        vec_store(out + 4 * i,
                  width == 2 ? load_float16(values + 2 * i) : load_float64(values + 8 * i));
    vec_store(few ? few_out : out + 4 * last,
              width == 2 ? load_float16(values + 2 * last) : load_float64(values + 8 * last));
    if (few)
        memcpy(out, few_out, 4 * n);
}

static void from_float16(void *out, const void *values, size_t n)
{
    convert_rows(out, values, n, 2);
}

static void from_float64(void *out, const void *values, size_t n)
{
    convert_rows(out, values, n, 8);
}

static void install_convert(struct tamis_kernels *kernels)
{
    kernels->to_float32[TAM_W16] = from_float16;
    if (VEC_NATIVE) /* emulated, scalar is faster */
        kernels->to_float32[TAM_W64] = from_float64;
}

#endif
