/* A bitmap at any offset, combined into a mask. Include after the tier's vector.h. */
#ifndef TAMIS_KERNELS_GENERIC_LOGIC_H
#define TAMIS_KERNELS_GENERIC_LOGIC_H

static TAM_INLINE void logic_rows(uint64_t *mask, const uint8_t *bits, size_t offset, size_t n,
                                  enum tam_logic op)
{
    size_t row = 0;

    for (; row + 8 * VEC_BYTES <= n; row += 8 * VEC_BYTES, mask += VEC_BYTES / 8) {
        const vec v = vec_load_bits(bits + offset / 8 + row / 8, offset % 8);

        vec_store(mask, op == TAM_COPY  ? v
                        : op == TAM_AND ? vec_and(vec_load(mask), v)
                        : op == TAM_OR  ? vec_or(vec_load(mask), v)
                                        : vec_and_not(vec_load(mask), v));
    }
    for (; row < n; row += 64, mask++)
        tam_combine(mask, tam_load_bits(bits, offset + row, TAM_MIN(n - row, 64)), op);
}

#endif
