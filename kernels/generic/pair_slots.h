/* The slots for pairs of columns. Include after defining pair_rows() and int64_rows(). */
#ifndef TAMIS_KERNELS_GENERIC_PAIR_SLOTS_H
#define TAMIS_KERNELS_GENERIC_PAIR_SLOTS_H

static void pair_u8(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_UNSIGNED, 1);
}

static void pair_u16(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_UNSIGNED, 2);
}

static void pair_u32(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_UNSIGNED, 4);
}

static void pair_u64(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_UNSIGNED, 8);
}

static void pair_i8(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_SIGNED, 1);
}

static void pair_i16(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_SIGNED, 2);
}

static void pair_i32(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_SIGNED, 4);
}

static void pair_i64(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_SIGNED, 8);
}

static void pair_i128(uint64_t *mask, const void *a, const void *b, size_t n,
                      struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_SIGNED, 16);
}

static void pair_i256(uint64_t *mask, const void *a, const void *b, size_t n,
                      struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_SIGNED, 32);
}

static void pair_f16(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_FLOAT, 2);
}

static void pair_f32(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_FLOAT, 4);
}

static void pair_f64(uint64_t *mask, const void *a, const void *b, size_t n, struct tam_pairing how)
{
    pair_rows(mask, a, b, n, how, TAM_FLOAT, 8);
}

static void from_u8(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_UNSIGNED, 1);
}

static void from_u16(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_UNSIGNED, 2);
}

static void from_u32(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_UNSIGNED, 4);
}

static void from_u64(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_UNSIGNED, 8);
}

static void from_i8(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_SIGNED, 1);
}

static void from_i16(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_SIGNED, 2);
}

static void from_i32(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_SIGNED, 4);
}

static void from_i64(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_SIGNED, 8);
}

static void from_i128(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_SIGNED, 16);
}

static void from_i256(uint64_t *mask, int64_t *out, const void *values, size_t n, int64_t factor)
{
    int64_rows(mask, out, values, n, factor, TAM_SIGNED, 32);
}

static void install_pair(struct tam_pair_slots *slots)
{
    slots->compare[TAM_UNSIGNED][TAM_W8] = pair_u8;
    slots->compare[TAM_UNSIGNED][TAM_W16] = pair_u16;
    slots->compare[TAM_UNSIGNED][TAM_W32] = pair_u32;
    slots->compare[TAM_UNSIGNED][TAM_W64] = pair_u64;
    slots->compare[TAM_SIGNED][TAM_W8] = pair_i8;
    slots->compare[TAM_SIGNED][TAM_W16] = pair_i16;
    slots->compare[TAM_SIGNED][TAM_W32] = pair_i32;
    slots->compare[TAM_SIGNED][TAM_W64] = pair_i64;
    slots->compare[TAM_SIGNED][TAM_W128] = pair_i128;
    slots->compare[TAM_SIGNED][TAM_W256] = pair_i256;
    slots->compare[TAM_FLOAT][TAM_W16] = pair_f16;
    slots->compare[TAM_FLOAT][TAM_W32] = pair_f32;
    slots->compare[TAM_FLOAT][TAM_W64] = pair_f64;
    slots->to_int64[TAM_UNSIGNED][TAM_W8] = from_u8;
    slots->to_int64[TAM_UNSIGNED][TAM_W16] = from_u16;
    slots->to_int64[TAM_UNSIGNED][TAM_W32] = from_u32;
    slots->to_int64[TAM_UNSIGNED][TAM_W64] = from_u64;
    slots->to_int64[TAM_SIGNED][TAM_W8] = from_i8;
    slots->to_int64[TAM_SIGNED][TAM_W16] = from_i16;
    slots->to_int64[TAM_SIGNED][TAM_W32] = from_i32;
    slots->to_int64[TAM_SIGNED][TAM_W64] = from_i64;
    slots->to_int64[TAM_SIGNED][TAM_W128] = from_i128;
    slots->to_int64[TAM_SIGNED][TAM_W256] = from_i256;
}

#endif
