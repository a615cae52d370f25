#include "formats/parquet/snappy.h"

#include "base/bits.h"
#include "base/varint.h"

/* An element is a literal, or a copy of earlier output. Its first byte, the tag, has its kind in
 * the lowest two bits. */
enum { LITERAL, COPY_1, COPY_2, COPY_4 };

enum {
    QUICK_BYTES = 16,   /* a quick step moves this many, whatever the element's length */
    SHORT_LITERAL = 60, /* the longest whose length is in its tag */
    MOST_PER_STEP = 64, /* bytes of input or output, for any element but a longer literal */
    /* The input of a lone block is taken in windows, in which each position fits a byte. */
    WINDOW = 192,
    WINDOW_OUTPUT = WINDOW / 2 * QUICK_BYTES, /* the most that its quick steps yield */
};

/* What a quick step needs to know of a tag. A copy's offset is `base` plus the masked two bytes
 * after the tag. A literal has no mask, and its length as `base`. So an element can be moved in one
 * piece exactly if its offset is at least its length, and other tags fail that test too. */
struct tag {
    uint8_t length, advance;
    uint16_t base;
    uint32_t mask;
};

#define KIND(t)     ((t) % 4)
#define LENGTH(t)   (KIND(t) == COPY_1 ? 4 + (t) / 4 % 8 : 1 + (t) / 4)
#define IS_QUICK(t) (KIND(t) != COPY_4 && LENGTH(t) <= QUICK_BYTES)
#define ADVANCE(t)  (1 + (KIND(t) == LITERAL ? LENGTH(t) : KIND(t)))
#define BASE(t)     ((KIND(t) == LITERAL) * LENGTH(t) + (KIND(t) == COPY_1) * ((t) / 32 * 256))
#define MASK(t)     ((1U << 8 * KIND(t)) - 1)
/* clang-format off */
#define TAG(t)      {LENGTH(t), ADVANCE(t), IS_QUICK(t) * BASE(t), IS_QUICK(t) * MASK(t)}
/* clang-format on */
#define TAGS_4(t)  TAG(t), TAG((t) + 1), TAG((t) + 2), TAG((t) + 3)
#define TAGS_16(t) TAGS_4(t), TAGS_4((t) + 4), TAGS_4((t) + 8), TAGS_4((t) + 12)
#define TAGS_64(t) TAGS_16(t), TAGS_16((t) + 16), TAGS_16((t) + 32), TAGS_16((t) + 48)

static const struct tag tags[256] = {TAGS_64(0), TAGS_64(64), TAGS_64(128), TAGS_64(192)};

struct stream {
    const uint8_t *in, *in_end;
    uint8_t *out, *out_start, *out_end;
    bool is_prefix;
};

/* All bytes are loaded before any is stored, so the two may overlap. */
static TAM_INLINE void move_bytes(uint8_t *to, const uint8_t *from)
{
    uint8_t bytes[QUICK_BYTES];

    memcpy(bytes, from, sizeof bytes);
    memcpy(to, bytes, sizeof bytes);
}

/* A copy may reach into its own output, and then repeats the last `offset` bytes. */
static void repeat(uint8_t *out, size_t offset, size_t length)
{
    const uint8_t *from = out - offset, *end = out + length;

    /* In columns of numbers these offsets are the usual ones, and their pattern fits a word. */
    if (offset <= 8 && !(offset & (offset - 1))) {
        static const uint64_t ones[] = {
            [1] = 0x0101010101010101, [2] = 0x0001000100010001, [4] = 0x0000000100000001, [8] = 1};
        const uint64_t word = (tam_load_uint(from, 0, 8) & tam_low_bits(8 * offset)) * ones[offset];

        TAM_UNROLL
        for (size_t i = 0; i < MOST_PER_STEP / 8; i++)
            tam_store_int(out, i, 8, (int64_t)word);
        return;
    }
    for (; out < end && out - from < QUICK_BYTES; out += out - from)
        move_bytes(out, from);
    for (; out < end; out += QUICK_BYTES, from += QUICK_BYTES)
        move_bytes(out, from);
}

/* Takes any element, with every check. */
static TAM_NOINLINE bool careful_step(struct stream *s)
{
    const unsigned tag = *s->in++, kind = KIND(tag);
    const size_t left = (size_t)(s->in_end - s->in), room = (size_t)(s->out_end - s->out);
    size_t length = tags[tag].length, number = 0;
    const size_t extra = kind != LITERAL          ? (size_t)1 << (kind - 1)
                         : length > SHORT_LITERAL ? length - SHORT_LITERAL
                                                  : 0;

    if (extra > left)
        return false;
    if (left >= 4)
        number = tam_load_uint(s->in, 0, 4) & tam_low_bits(8 * extra);
    else if (extra)
        number = tam_load_bits(s->in, 0, 8 * extra);
    s->in += extra;
    if (kind == LITERAL) {
        length = extra ? number + 1 : length;
        if (!length || length > left - extra)
            return false;
        memcpy(s->out, s->in, TAM_MIN(length, room));
        s->in += length;
    } else {
        const size_t offset = kind == COPY_1 ? number + tags[tag].base : number;

        if (!offset || offset > (size_t)(s->out - s->out_start))
            return false;
        repeat(s->out, offset, TAM_MIN(length, room));
    }
    s->out += TAM_MIN(length, room);
    return length <= room || s->is_prefix;
}

/* Takes the usual element without a branch on its kind or length, or else returns false. The caller
 * moves on in the input. */
static TAM_INLINE bool quick_step(const uint8_t *in, uint8_t **out, const struct stream *s)
{
    const struct tag *tag = &tags[*in];
    const size_t length = tag->length, mask = tag->mask;
    const size_t offset = (tam_load_uint(in + 1, 0, 2) & mask) + tag->base;
    const uintptr_t copied = (uintptr_t)*out - offset, literal = (uintptr_t)in + 1;

    if (__builtin_expect(offset < length || copied < (uintptr_t)s->out_start, false))
        return false;

    const uintptr_t from = TAM_UNPREDICTABLE(mask) ? copied : literal;

    move_bytes(*out, (const uint8_t *)from); /* NOLINT(performance-no-int-to-ptr) */
    *out += length;
    return true;
}

/* A value of 8 bytes that repeats is the usual element that is not quick, in sorted keys. */
static TAM_INLINE bool repeat_step(const uint8_t *in, uint8_t **out, const struct stream *s)
{
    const size_t kind = KIND(*in), bytes = tam_load_uint(in, 0, 4);
    const size_t offset = TAM_UNPREDICTABLE(kind == COPY_1) ? (bytes & 0xffe0) : (bytes & 0xffff00);

    if ((unsigned)(kind - COPY_1) > COPY_2 - COPY_1 || offset != 8 << 8 || *out - s->out_start < 8)
        return false;

    const int64_t word = tam_load_int(*out - 8, 0, 8);

    TAM_UNROLL
    for (size_t i = 0; i < MOST_PER_STEP / 8; i++)
        tam_store_int(*out, i, 8, word);
    *out += tags[*in].length;
    return true;
}

/* How many steps a stream can take before it may come near the end of its input or output. */
static size_t safe_steps(const struct stream *s)
{
    return TAM_MIN((size_t)(s->in_end - s->in), (size_t)(s->out_end - s->out)) / MOST_PER_STEP;
}

/* Takes up to `steps` steps in each of n streams. */
static TAM_INLINE bool step_together(struct stream *streams, size_t steps, size_t n)
{
    const uint8_t *in[TAM_SNAPPY_BLOCKS];
    uint8_t *out[TAM_SNAPPY_BLOCKS];

    TAM_UNROLL
    for (size_t i = 0; i < n; i++) {
        in[i] = streams[i].in;
        out[i] = streams[i].out;
    }
    for (; steps; steps--) {
        TAM_UNROLL
        for (size_t i = 0; i < n; i++) {
            const size_t advance = tags[*in[i]].advance;

            if (quick_step(in[i], &out[i], &streams[i]) ||
                repeat_step(in[i], &out[i], &streams[i])) {
                in[i] += advance;
                continue;
            }
            streams[i].in = in[i];
            streams[i].out = out[i];
            if (!careful_step(&streams[i]))
                return false;
            if (streams[i].in - in[i] > MOST_PER_STEP || streams[i].out - out[i] > MOST_PER_STEP)
                steps = 1;
            in[i] = streams[i].in;
            out[i] = streams[i].out;
        }
    }
    TAM_UNROLL
    for (size_t i = 0; i < n; i++) {
        streams[i].in = in[i];
        streams[i].out = out[i];
    }
    return true;
}

/* Finds where the next element would start if a short one started at each byte of a window. The
 * compiler vectorizes that, and a step then waits for one load where it would wait for two. */
static TAM_INLINE void find_successors(uint8_t *restrict next, const uint8_t *restrict in)
{
    uint8_t after_tag = 1;

    for (size_t i = 0; i < WINDOW; i++, after_tag++) {
        const uint8_t kind = KIND(in[i]), literal = (uint8_t)(in[i] / 4 + 1);

        next[i] = (uint8_t)(after_tag + (kind == LITERAL ? literal : kind));
    }
}

static bool has_room_for_window(const uint8_t *out, const struct stream *s)
{
    return s->out_end - out >= WINDOW_OUTPUT + MOST_PER_STEP;
}

static bool take_window(struct stream *s)
{
    const struct stream own = *s; /* which stores to the output cannot change */
    uint8_t next[WINDOW], *out = own.out;
    size_t at = 0;

    find_successors(next, own.in);
    while (at < WINDOW) {
        if (quick_step(own.in + at, &out, &own)) {
            at = next[at];
            continue;
        }
        if (repeat_step(own.in + at, &out, &own)) {
            at = next[at];
        } else {
            s->in = own.in + at;
            s->out = out;
            if (!careful_step(s))
                return false;
            at = (size_t)(s->in - own.in);
            out = s->out;
        }
        if (!has_room_for_window(out, &own))
            break;
    }
    s->in = own.in + at;
    s->out = out;
    return true;
}

/* Takes all the rest of one stream. */
static TAM_NOINLINE bool finish(struct stream *s)
{
    while (s->in_end - s->in >= WINDOW + MOST_PER_STEP && has_room_for_window(s->out, s))
        if (!take_window(s))
            return false;
    for (size_t steps; (steps = safe_steps(s));)
        if (!step_together(s, steps, 1))
            return false;
    while (s->in < s->in_end && !(s->is_prefix && s->out == s->out_end))
        if (!careful_step(s))
            return false;
    return s->out == s->out_end;
}

bool tam_snappy_inflate(const struct tam_inflation *blocks, size_t n)
{
    struct stream streams[TAM_SNAPPY_BLOCKS];

    for (size_t i = 0; i < n; i++) {
        struct tam_byte_reader reader = {blocks[i].input, false};
        uint8_t *out = blocks[i].out;
        const uint64_t size = tam_take_varint(&reader);

        if (reader.broken || (blocks[i].is_prefix ? size < blocks[i].size : size != blocks[i].size))
            return false;
        streams[i] = (struct stream){
            reader.rest.data,   reader.rest.data + reader.rest.size, out, out, out + blocks[i].size,
            blocks[i].is_prefix};
    }
    while (n) {
        struct stream *shortest = streams;

        for (size_t i = 1; i < n; i++)
            if (safe_steps(&streams[i]) < safe_steps(shortest))
                shortest = &streams[i];

        /* Two streams in step are no faster than each alone. */
        const size_t steps = n > 2 ? safe_steps(shortest) : 0;

        if (!steps) {
            if (!finish(shortest))
                return false;
            *shortest = streams[--n];
        } else if (n == 3 ? !step_together(streams, steps, 3)
                          : !step_together(streams, steps, TAM_SNAPPY_BLOCKS)) {
            return false;
        }
    }
    return true;
}
