/* A set is a cookie, a key and a count for each container, and then the containers. CRoaring
 * measures it but does not load it: Debian's release crashes or prints when out of memory. */
#include "formats/lance/roaring.h"

#include <inttypes.h>
#include <roaring/roaring.h>

#include "base/bits.h"
#include "base/varint.h"

enum {
    COOKIE_WITHOUT_RUNS = 12346,
    MOST_CONTAINERS = 1 << 16,
    SMALLEST_SET = 8,
    LEAST_WITH_OFFSETS = 4, /* containers, in a set that may have runs */
    LARGEST_ARRAY = 4096,
    CONTAINER_WORDS = (1 << 16) / 64,
};

struct walk {
    struct tam_byte_reader in;
    uint64_t least, end;
    void (*visit)(void *state, uint32_t member);
    void *state;
    tamis_error *error;
};

static uint32_t take_number(struct walk *w, size_t width)
{
    const struct tam_bytes bytes = tam_take(&w->in, width);

    return bytes.size ? (uint32_t)tam_load_uint(bytes.data, 0, width) : 0;
}

static int step(struct walk *w, uint64_t member)
{
    if (member < w->least || member >= w->end)
        return TAM_FAIL(w->error, EINVAL,
                        "the Roaring bitmap holds %" PRIu64 ", which is out of %s", member,
                        member >= w->end ? "range" : "order");
    w->least = member + 1;
    w->visit(w->state, (uint32_t)member);
    return 0;
}

static int walk_runs(struct walk *w, uint64_t base)
{
    for (uint32_t n_runs = take_number(w, 2); n_runs; n_runs--) {
        const uint64_t first = base + take_number(w, 2), last = first + take_number(w, 2);

        for (uint64_t member = first; member <= last; member++)
            TAM_TRY(step(w, member));
    }
    return 0;
}

static int walk_array(struct walk *w, uint64_t base, size_t count)
{
    for (size_t i = 0; i < count; i++)
        TAM_TRY(step(w, base + take_number(w, 2)));
    return 0;
}

static int walk_bits(struct walk *w, uint64_t base)
{
    const struct tam_bytes words = tam_take(&w->in, CONTAINER_WORDS * sizeof(uint64_t));

    for (size_t i = 0; i < words.size / sizeof(uint64_t); i++)
        for (uint64_t word = tam_load_uint(words.data, i, 8); word; word &= word - 1)
            TAM_TRY(step(w, base + i * 64 + (uint64_t)__builtin_ctzll(word)));
    return 0;
}

/* Before its release 2, CRoaring takes a negative count of containers. */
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
    struct walk w = {{bytes, false}, 0, TAM_MIN(end, UINT64_C(1) << 32), visit, state, error};

    if (!is_whole(bytes))
        return TAM_FAIL(error, EINVAL, "the Roaring bitmap is cut short or malformed");

    const uint32_t cookie = take_number(&w, 4);
    const bool has_runs = cookie != COOKIE_WITHOUT_RUNS;
    const size_t n = has_runs ? (cookie >> 16) + 1 : take_number(&w, 4);
    const uint8_t *is_runs = tam_take(&w.in, has_runs ? (n + 7) / 8 : 0).data;
    const struct tam_bytes heads = tam_take(&w.in, 4 * n);

    tam_take(&w.in, !has_runs || n >= LEAST_WITH_OFFSETS ? 4 * n : 0);
    for (size_t i = 0; i < heads.size / 4; i++) {
        const uint64_t base = tam_load_uint(heads.data, 2 * i, 2) << 16;
        const size_t count = tam_load_uint(heads.data, 2 * i + 1, 2) + 1;

        TAM_TRY(has_runs && tam_bit(is_runs, i) ? walk_runs(&w, base)
                : count <= LARGEST_ARRAY        ? walk_array(&w, base, count)
                                                : walk_bits(&w, base));
    }
    return 0;
}
