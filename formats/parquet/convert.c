#include "formats/parquet/convert.h"

#include "formats/parquet/calendar.h"

#define JULIAN_DAY_OF_1970 2440588
#define NANOS_PER_DAY      INT64_C(86400000000000)

static TAM_INLINE void store_extended(uint8_t *out, size_t width, int64_t value)
{
    tam_store_int(out, 0, TAM_MIN(width, 8), value);
    for (size_t limb = 1; limb < width / 8; limb++)
        tam_store_int(out, limb, 8, value >> 63);
}

/* INT96 is the nanoseconds of a day, and then the day. The sums wrap, so a blank does no harm. */
static TAM_INLINE int64_t from_julian(const uint8_t *word, bool keeps_nanos)
{
    const int64_t nanos = tam_load_int(word, 0, 8);
    const uint64_t days = (uint64_t)(tam_load_int(word + 8, 0, 4) - JULIAN_DAY_OF_1970);

    return (int64_t)(keeps_nanos ? days * NANOS_PER_DAY + (uint64_t)nanos
                                 : days * (NANOS_PER_DAY / 1000) + (uint64_t)(nanos / 1000));
}

/* Whether 64 bits hold some days and a part of one. */
static TAM_INLINE bool fits_64_bits(int64_t days, int64_t part, int64_t per_day)
{
    /* On the earliest day that fits, its start does not. */
    const int64_t lent = days < 0 && part > 0;
    int64_t sum;

    return !__builtin_mul_overflow(days + lent, per_day, &sum) &&
           !__builtin_add_overflow(sum, part - lent * per_day, &sum);
}

int tam_parquet_check_julian(const struct tam_parquet_leaf *leaf, const uint8_t *words, size_t n,
                             tamis_error *error)
{
    const bool keeps_nanos = leaf->type->unit == TAMIS_UNIT_NANOSECONDS;
    const int64_t micros_per_day = NANOS_PER_DAY / 1000;

    for (; n--; words += leaf->width) {
        const int64_t nanos = tam_load_int(words, 0, 8), day = tam_load_int(words + 8, 0, 4);

        if (leaf->has_old_calendar && day < JULIAN_DAY_OF_1970 + TAM_DAY_OF_1900)
            return tam_parquet_refuse_calendar(error);
        if (keeps_nanos && !fits_64_bits(day - JULIAN_DAY_OF_1970, nanos, NANOS_PER_DAY))
            return TAM_FAIL(error, ENOTSUP,
                            "an INT96 timestamp lies outside the years 1677 to 2262, and its "
                            "column is read in nanoseconds, which do not reach it");
        if (keeps_nanos)
            continue;
        if (nanos % 1000)
            return TAM_FAIL(error, ENOTSUP,
                            "an INT96 timestamp has nanoseconds, and its column is read in "
                            "microseconds, as its first values had none");
        /* Spark's count from Julian day 0 wraps for its latest times, and ours wraps back. */
        if (!fits_64_bits(day - JULIAN_DAY_OF_1970, nanos / 1000, micros_per_day) &&
            !fits_64_bits(day, nanos / 1000, micros_per_day))
            return TAM_FAIL(error, ENOTSUP, "an INT96 timestamp is too far off for microseconds");
    }
    return 0;
}

static TAM_INLINE void from_big_endian(uint8_t *out, size_t width, const uint8_t *word, size_t size)
{
    if (size <= 8) {
        store_extended(out, width,
                       (int64_t)__builtin_bswap64(tam_load_uint(word, 0, 8)) >> (64 - 8 * size));
    } else if (size <= 16 && width == 16) {
        tam_store_int(out, 0, 8, (int64_t)__builtin_bswap64(tam_load_uint(word + size - 8, 0, 8)));
        tam_store_int(out, 1, 8,
                      (int64_t)__builtin_bswap64(tam_load_uint(word, 0, 8)) >> (128 - 8 * size));
    } else {
        for (size_t i = 0; i < width; i++)
            out[i] = i < size ? word[size - 1 - i] : (uint8_t) - (*word >> 7);
    }
}

static TAM_INLINE void convert_words(const struct tam_parquet_leaf *leaf, uint8_t *out,
                                     const uint8_t *words, const uint32_t *rows, size_t n,
                                     size_t width)
{
    const enum tam_parquet_conversion conversion = leaf->conversion;
    const size_t size = leaf->width;

    for (size_t i = 0; conversion == PARQUET_RESIZED && size == 4 && i < n; i++)
        store_extended(out + i * width, width, tam_load_int(words, rows ? rows[i] : i, 4));
    /* Apart, as this loop widens whole dictionaries of decimals, and compilers vectorize it. */
    for (size_t i = 0; conversion == PARQUET_RESIZED && size == 8 && !rows && i < n; i++)
        store_extended(out + i * width, width, tam_load_int(words, i, 8));
    for (size_t i = 0; conversion == PARQUET_RESIZED && size == 8 && rows && i < n; i++)
        store_extended(out + i * width, width, tam_load_int(words, rows[i], 8));
    for (size_t i = 0; conversion == PARQUET_BIG_ENDIAN && i < n; i++)
        from_big_endian(out + i * width, width, words + (rows ? rows[i] : i) * size, size);
}

void tam_parquet_convert(const struct tam_parquet_leaf *leaf, void *out, const uint8_t *words,
                         const uint32_t *rows, size_t n)
{
    const bool keeps_nanos = leaf->type->unit == TAMIS_UNIT_NANOSECONDS;

    for (size_t i = 0; leaf->conversion == PARQUET_JULIAN && i < n; i++)
        tam_store_int(out, i, 8,
                      from_julian(words + (rows ? rows[i] : i) * leaf->width, keeps_nanos));
    switch (leaf->type->width) {
    case 1:
        convert_words(leaf, out, words, rows, n, 1);
        break;
    case 2:
        convert_words(leaf, out, words, rows, n, 2);
        break;
    case 4:
        convert_words(leaf, out, words, rows, n, 4);
        break;
    case 8:
        convert_words(leaf, out, words, rows, n, 8);
        break;
    case 16:
        convert_words(leaf, out, words, rows, n, 16);
        break;
    default:
        convert_words(leaf, out, words, rows, n, 32);
    }
}

bool tam_parquet_resize_decimal(uint8_t *out, size_t size, struct tam_bytes value)
{
    if (!value.size)
        return false;

    const uint8_t sign = (uint8_t) - (*value.data >> 7);

    for (; value.size > size; value.data++, value.size--)
        if (*value.data != sign || (value.data[1] ^ sign) >> 7)
            return false;
    memset(out, sign, size - value.size);
    memcpy(out + size - value.size, value.data, value.size);
    return true;
}
