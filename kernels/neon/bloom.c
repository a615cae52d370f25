#include "kernels/neon/lanes.h"
#include "kernels/split_block.h"

/* For 32-bit lanes below 32: a lane with that one bit. */
static TAM_INLINE vec single_bits(lanes_32 places)
{
#ifdef TAM_PORTABLE
    /* SSE shifts all lanes alike. So each byte looks up the place less that of its own first bit,
     * and finds 0 unless that is below 8. */
    const vec copies =
        vec_look_up((vec)places, vec_from_words(0x0404040400000000, 0x0c0c0c0c08080808));

    return vec_look_up(vec_from_words(0x8040201008040201, 0),
                       vec_xor(copies, vec_splat(0x18100800, 4)));
#else
    return (vec)((lanes_32)vec_splat(1, 4) << places);
#endif
}

static TAM_INLINE bool block_has(const uint8_t *block, uint32_t hash)
{
    vec_words missing = {0};

    TAM_UNROLL
    for (size_t half = 0; half < 2; half++) {
        const lanes_32 places = (lanes_32)vec_load(tam_split_block_salts + 4 * half) * hash >> 27;

        missing |= (vec_words)vec_and_not(single_bits(places), vec_load(block + 16 * half));
    }
    return !(missing[0] | missing[1]);
}

#define HASH_LANES_FROM 65 /* never: NEON has no product of 64 bits */
#include "kernels/generic/bloom.h"

void TAM_NEON(tam_bloom)(struct tam_bloom_slots *slots)
{
    install_bloom(slots);
}
