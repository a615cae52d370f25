#include "kernels/member.h"
#include "kernels/slots/member.h"

enum form { LIST, BITSET, BLOOM };

static TAM_INLINE bool passes(const uint8_t *value, const void *set, enum form form, size_t width)
{
    const struct tam_list *list = set;
    const struct tam_bitset *bitset = set;
    const struct tam_bloom *bloom = set;
    bool found = false;

    if (form == BLOOM)
        return tam_bit(bloom->bits, tam_bloom_place(value, bloom->shift, width));
    if (form == BITSET)
        return tam_bitset_has(bitset, value, width) != bitset->negate;
    for (size_t i = 0; i < list->count; i++)
        found |= !tam_distance(value, list->values[i], width);
    return found != list->negate;
}

static TAM_INLINE void member_rows(uint64_t *mask, const uint8_t *values, size_t n, const void *set,
                                   enum form form, size_t width)
{
    for (size_t w = 0; w < tam_words(n); w++) {
        uint64_t passing = 0;

        for (uint64_t left = mask[w]; left; left &= left - 1) {
            const size_t i = tam_lowest_bit(left);

            passing |= (uint64_t)passes(values + (64 * w + i) * width, set, form, width) << i;
        }
        mask[w] = passing;
    }
}

#include "kernels/generic/member_slots.h"

void tam_member_scalar(struct tam_member_slots *slots, struct tam_member_costs *costs)
{
    install_member(slots);
    /* Timed on Zen 3. */
    *costs = (struct tam_member_costs){
        .compare = 0.7f, .small_bitset = 2.3f, .fetch = 2.3f, .scalar_step = 1.5f};
}
