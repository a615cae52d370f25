/* A set is a cookie, a key and a count for each container, and then the containers: each holds the
 * low 16 bits of its members as runs, as an array or as a bitmap. See RoaringFormatSpec. */
#include "formats/lance/roaring.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/varint.h"

enum {
    COOKIE_WITHOUT_RUNS = 12346,
    COOKIE_WITH_RUNS = 12347, /* in the low half; the high one counts the containers */
    MOST_CONTAINERS = 1 << 16,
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

static int malformed(tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "the Roaring bitmap is cut short or malformed");
}

static int walk_runs(struct walk *w, uint64_t base)
{
    const size_t n_runs = take_number(w, 2);
    const struct tam_bytes runs = tam_take(&w->in, 4 * n_runs);

    for (size_t i = 0; i < runs.size / 4; i++) {
        const uint64_t first = tam_load_uint(runs.data, 2 * i, 2);
        const uint64_t last = first + tam_load_uint(runs.data, 2 * i + 1, 2);

        if (last > UINT16_MAX)
            return malformed(w->error);
        for (uint64_t low = first; low <= last; low++)
            TAM_TRY(step(w, base + low));
    }
    return 0;
}

static int walk_array(struct walk *w, uint64_t base, size_t count)
{
    const struct tam_bytes lows = tam_take(&w->in, 2 * count);

    for (size_t i = 0; i < lows.size / 2; i++)
        TAM_TRY(step(w, base + tam_load_uint(lows.data, i, 2)));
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

int tam_lance_roaring_visit(struct tam_bytes bytes, uint64_t end,
                            void (*visit)(void *state, uint32_t member), void *state,
                            tamis_error *error)
{
    struct walk w = {{bytes, false}, 0, TAM_MIN(end, UINT64_C(1) << 32), visit, state, error};
    const uint32_t cookie = take_number(&w, 4);
    const bool has_runs = (cookie & 0xffff) == COOKIE_WITH_RUNS;
    const size_t n = has_runs ? (cookie >> 16) + 1 : take_number(&w, 4);
    const uint8_t *is_runs = tam_take(&w.in, has_runs ? (n + 7) / 8 : 0).data;
    const struct tam_bytes heads = tam_take(&w.in, 4 * n);

    tam_take(&w.in, !has_runs || n >= LEAST_WITH_OFFSETS ? 4 * n : 0);
    if ((!has_runs && cookie != COOKIE_WITHOUT_RUNS) || n > MOST_CONTAINERS)
        return malformed(error);
    for (size_t i = 0; i < n && !w.in.broken; i++) {
        const uint64_t base = tam_load_uint(heads.data, 2 * i, 2) << 16;
        const size_t count = tam_load_uint(heads.data, 2 * i + 1, 2) + 1;

        TAM_TRY(has_runs && tam_bit(is_runs, i) ? walk_runs(&w, base)
                : count <= LARGEST_ARRAY        ? walk_array(&w, base, count)
                                                : walk_bits(&w, base));
    }
    return w.in.broken || w.in.rest.size ? malformed(error) : 0;
}
