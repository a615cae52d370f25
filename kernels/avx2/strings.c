#include "kernels/avx2/lanes.h"

#define VIEW_STREAMS 4
#include "kernels/generic/strings.h"

static TAM_INLINE vec vec_zip_low(vec a, vec b, size_t width)
{
    return width == 4 ? _mm256_unpacklo_epi32(a, b) : _mm256_unpacklo_epi64(a, b);
}

static TAM_INLINE vec vec_zip_high(vec a, vec b, size_t width)
{
    return width == 4 ? _mm256_unpackhi_epi32(a, b) : _mm256_unpackhi_epi64(a, b);
}

static TAM_INLINE bool vmask_any(vmask m)
{
    return _mm256_movemask_epi8(m);
}

static TAM_INLINE vec vec_keep_bytes(vmask keep, vec v)
{
    return vec_and(keep, v);
}

void tam_strings_avx2(struct tam_strings_slots *slots)
{
    install_strings(slots);
}

static void equal_in_streams(uint64_t *mask, const struct tam_strings *s, size_t n,
                             const struct tam_bytes *needles, size_t count)
{
    match(mask, s, n, needles, count, WHOLE, true);
}

static void start_in_streams(uint64_t *mask, const struct tam_strings *s, size_t n,
                             struct tam_bytes needle)
{
    match(mask, s, n, &needle, 1, AT_START, true);
}

void tam_strings_streams(struct tam_strings_slots *slots)
{
    slots->equal = equal_in_streams;
    slots->start = start_in_streams;
}
