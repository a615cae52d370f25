#include <immintrin.h>

#include "kernels/packer.h"
#include "kernels/slots/compact.h"

static size_t compact_bits(uint64_t *out, const void *bits, size_t offset, const uint64_t *mask,
                           size_t n)
{
    struct tam_packer packer = {.out = out};
    const size_t shift = offset % 8;
    size_t w = 0;

    for (; w < n / 64; w++) {
        const uint8_t *at = (const uint8_t *)bits + offset / 8;
        const uint64_t word =
            tam_load_uint(at, w, 8) >> shift | tam_load_uint(at + (shift != 0), w, 8) << -shift % 8;

        tam_pack(&packer, _pext_u64(word, mask[w]), tam_popcount(mask[w]));
    }
    if (n % 64)
        tam_pack(&packer, _pext_u64(tam_load_bits(bits, offset + 64 * w, n % 64), mask[w]),
                 tam_popcount(mask[w]));
    return tam_packer_finish(&packer);
}

void tam_pext_avx2(struct tam_compact_slots *slots)
{
    slots->bits = compact_bits;
}
