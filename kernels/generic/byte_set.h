/* Sets of byte values, kept in registers. Include after the tier's lanes.h. */
#ifndef TAMIS_KERNELS_GENERIC_BYTE_SET_H
#define TAMIS_KERNELS_GENERIC_BYTE_SET_H

#ifndef OWN_BYTE_SET
struct byte_set {
    vec halves[2];
};

static TAM_INLINE struct byte_set load_byte_set(const uint64_t bits[4])
{
    return (struct byte_set){{vec_table(bits), vec_table(bits + 2)}};
}

static TAM_INLINE vmask in_byte_set(const struct byte_set *set, vec bytes)
{
    const vec index = vec_and(vec_shift_right(bytes, 3), vec_splat(15, 1));
    const vmask upper = vec_greater(vec_splat(0, 1), bytes, TAM_SIGNED, 1);
    const vec eights = vec_select(upper, vec_look_up(set->halves[1], index),
                                  vec_look_up(set->halves[0], index), 1);
    const vec bit = vec_look_up(vec_splat(0x8040201008040201, 8), vec_and(bytes, vec_splat(7, 1)));

    return vec_equal(vec_and(eights, bit), bit, 1);
}
#endif

/* A set of codes of up to 8 bits. Those of up to 4 need only one shuffle. */
struct code_set {
    struct byte_set bytes;
    vec nibbles; /* all ones for each of the first 16 codes that is in the set */
};

static TAM_INLINE struct code_set load_code_set(const uint64_t bits[4])
{
    const uint64_t repeated = (uint16_t)bits[0] * UINT64_C(0x0001000100010001);

    return (struct code_set){
        load_byte_set(bits),
        vec_select(vmask_load(&repeated, 0, 1), vec_splat(0xff, 1), vec_splat(0, 1), 1)};
}

static TAM_INLINE vmask in_code_set(const struct code_set *set, vec codes, bool are_nibbles)
{
    return are_nibbles
               ? vec_greater(vec_splat(0, 1), vec_look_up(set->nibbles, codes), TAM_SIGNED, 1)
               : in_byte_set(&set->bytes, codes);
}

static TAM_INLINE uint8_t greatest_byte(vec v)
{
    uint8_t first;

    for (size_t lanes = VEC_BYTES / 8; lanes > 1; lanes /= 2)
        v = vec_max(vec_even(v, v), vec_odd(v, v), TAM_UNSIGNED, 1);
    for (size_t bytes = 4; bytes; bytes /= 2)
        v = vec_max(v, vec_shift_right(v, 8 * bytes), TAM_UNSIGNED, 1);
    memcpy(&first, &v, 1);
    return first;
}

#endif
