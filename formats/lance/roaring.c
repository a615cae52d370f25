/* Before its release 2, CRoaring prints to stderr about a set that is cut short, takes a negative
 * count of containers, and never checks their order. So a set is measured before it is loaded, and
 * is then only walked, which is safe whatever its containers hold. */
#include "formats/lance/roaring.h"

#include <inttypes.h>
#include <roaring/roaring.h>

#include "kernels/bits.h"

enum { COOKIE_WITHOUT_RUNS = 12346, MOST_CONTAINERS = 1 << 16, SMALLEST_SET = 8 };

struct walk {
    uint64_t least, end;
    void (*visit)(void *state, uint32_t member);
    void *state;
    uint32_t member;
};

static bool step(uint32_t member, void *state)
{
    struct walk *walk = state;

    walk->member = member;
    if (member < walk->least || member >= walk->end)
        return false;
    walk->least = (uint64_t)member + 1;
    walk->visit(walk->state, member);
    return true;
}

static bool is_whole(struct tam_bytes bytes)
{
    if (bytes.size < SMALLEST_SET || (tam_load_uint(bytes.data, 0, 4) == COOKIE_WITHOUT_RUNS &&
                                      tam_load_uint(bytes.data, 1, 4) > MOST_CONTAINERS))
        return false;
    return roaring_bitmap_portable_deserialize_size((const char *)bytes.data, bytes.size) ==
           bytes.size;
}

int tam_lance_roaring_visit(struct tam_bytes bytes, uint64_t end,
                            void (*visit)(void *state, uint32_t member), void *state,
                            tamis_error *error)
{
    struct walk walk = {.end = end, .visit = visit, .state = state};
    roaring_bitmap_t *set =
        is_whole(bytes)
            ? roaring_bitmap_portable_deserialize_safe((const char *)bytes.data, bytes.size)
            : NULL;

    if (!set)
        return TAM_FAIL(error, EINVAL, "the Roaring bitmap is cut short or malformed");

    const bool is_sound = roaring_iterate(set, step, &walk);

    roaring_bitmap_free(set);
    if (is_sound)
        return 0;
    return TAM_FAIL(error, EINVAL, "the Roaring bitmap holds %" PRIu32 ", which is out of %s",
                    walk.member, walk.member >= end ? "range" : "order");
}
