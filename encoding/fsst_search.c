#include "encoding/fsst_search.h"

#include "base/mask.h"
#include "kernels/string_row.h"
#include "kernels/table.h"

/* The codes that are sieved at once. */
enum { SIEVE_TILE = 4096 };

/* Two more bits of a sieve's tables. A lone code pairs with any other, and an escape with a byte
 * that the needle has. */
enum { LONE = 1 << 0, ESCAPED = 1 << 8 };

static TAM_INLINE void find_first_codes(uint8_t *restrict out, const uint8_t *codes,
                                        const void *offsets, size_t n, size_t width)
{
    size_t start = tam_load_uint(offsets, 0, width);

    for (size_t i = 0; i < n; i++) {
        const size_t end = tam_load_uint(offsets, i + 1, width);

        out[i] = codes[start] | (uint8_t) - (start == end);
        start = end;
    }
}

void tam_fsst_first_codes(uint8_t *out, const struct tam_fsst_input *strings)
{
    size_t n = strings->n;

    _Static_assert(TAM_FSST_ESCAPE == UINT8_MAX, "an empty string sets every bit");
    /* Empty strings at the very end have no byte that could be loaded. */
    while (n && tam_fsst_offset(strings, n - 1) == strings->codes.size)
        out[--n] = TAM_FSST_ESCAPE;
    if (strings->width == 4)
        find_first_codes(out, strings->codes.data, strings->offsets, n, 4);
    else
        find_first_codes(out, strings->codes.data, strings->offsets, n, 8);
}

/* Up to 8 bytes of the text from `at`, with zeros after its end. */
static uint64_t text_at(struct tam_bytes text, size_t at)
{
    const size_t left = text.size - at;

    return left >= 8 ? tam_load_uint(text.data + at, 0, 8) : tam_load_short(text.data + at, left);
}

static bool agree(uint64_t a, uint64_t b, size_t n_bytes)
{
    return !((a ^ b) & tam_low_bits(8 * n_bytes));
}

enum outcome { DIFFERS, MATCHES, IS_CORRUPT };

static enum outcome match_string(const struct tam_fsst *fsst, const uint8_t *code,
                                 const uint8_t *end, struct tam_bytes text, bool is_prefix)
{
    size_t at = 0;

    for (; code < end && at < text.size; code++) {
        uint64_t symbol = fsst->symbols[*code];
        size_t size = fsst->sizes[*code];

        if (*code >= fsst->count) {
            if (*code != TAM_FSST_ESCAPE || ++code == end)
                return IS_CORRUPT;
            symbol = *code;
            size = 1;
        }
        if (!agree(symbol, text_at(text, at), TAM_MIN(size, text.size - at)))
            return DIFFERS;
        at += size;
    }
    return (is_prefix ? at >= text.size : at == text.size && code == end) ? MATCHES : DIFFERS;
}

void tam_fsst_match(const struct tam_fsst *fsst, const struct tam_fsst_input *strings,
                    struct tam_bytes text, bool is_prefix, uint64_t *rows, uint64_t *matching)
{
    const uint8_t *codes = strings->codes.data;

    for (size_t w = 0; w < tam_words(strings->n); w++) {
        uint64_t found = 0, corrupt = 0;

        for (uint64_t left = rows[w]; left; left &= left - 1) {
            const size_t bit = tam_lowest_bit(left), row = 64 * w + bit;
            const enum outcome outcome =
                match_string(fsst, codes + tam_fsst_offset(strings, row),
                             codes + tam_fsst_offset(strings, row + 1), text, is_prefix);

            found |= (uint64_t)(outcome == MATCHES) << bit;
            corrupt |= (uint64_t)(outcome == IS_CORRUPT) << bit;
        }
        matching[w] = found;
        rows[w] = corrupt;
    }
}

static void add_symbol(struct tam_fsst_sieve *sieve, size_t code, uint64_t symbol, size_t size)
{
    const size_t length = sieve->needle.size;
    const uint64_t needle = text_at(sieve->needle, 0);

    for (size_t start = 0; start < size; start++) {
        const size_t k = size - start;

        if (!agree(symbol >> 8 * start, needle, TAM_MIN(k, length)))
            continue;
        if (k >= length)
            tam_set_bit(sieve->lone, code);
        else
            sieve->ends_with[code] |= (uint16_t)(1 << k);
    }
    for (size_t k = 1; k < length; k++)
        if (agree(symbol, needle >> 8 * k, TAM_MIN(size, length - k)))
            sieve->goes_on[code] |= (uint16_t)(1 << k);
    if (sieve->ends_with[code])
        tam_set_bit(sieve->first, code);
    if (sieve->goes_on[code])
        tam_set_bit(sieve->second, code);
}

void tam_fsst_sieve_init(struct tam_fsst_sieve *sieve, const struct tam_fsst *fsst,
                         struct tam_bytes needle)
{
    *sieve = (struct tam_fsst_sieve){.needle = {needle.data, TAM_MIN(needle.size, 8)}};
    for (size_t code = 0; code < fsst->count; code++)
        add_symbol(sieve, code, fsst->symbols[code], fsst->sizes[code]);
    tam_mask_assign(sieve->lone, fsst->count, 256, true);
    for (size_t code = 0; code < 256; code++) {
        const bool is_lone = tam_bit(sieve->lone, code) && code != TAM_FSST_ESCAPE;
        const bool is_in_needle = memchr(sieve->needle.data, (int)code, sieve->needle.size);

        sieve->ends_with[code] |= is_lone ? LONE : code == TAM_FSST_ESCAPE ? ESCAPED : 0;
        sieve->goes_on[code] |= LONE | (is_in_needle ? ESCAPED : 0);
    }
}

static void keep_codes(const struct tamis_kernels *kernels, uint64_t *mask, const uint8_t *codes,
                       size_t n, const uint64_t *set)
{
    kernels->member.bitset[TAM_W8](mask, codes, n, &(struct tam_bitset){set, 0, 256, false});
}

/* Writes the mask of the n codes that are lone, or that make a pair with the next one. `n_pairs` of
 * them have a next one. */
static void find_hits(const struct tam_fsst_sieve *sieve, const struct tamis_kernels *kernels,
                      const uint8_t *codes, size_t n, size_t n_pairs, uint64_t *hits)
{
    uint64_t pairs[SIEVE_TILE / 64];

    tam_mask_fill(hits, n);
    keep_codes(kernels, hits, codes, n, sieve->lone);
    pairs[(n - 1) / 64] = 0; /* the last code may be alone in its word, and have no next one */
    tam_mask_fill(pairs, n_pairs);
    keep_codes(kernels, pairs, codes, n_pairs, sieve->first);
    keep_codes(kernels, pairs, codes + 1, n_pairs, sieve->second);
    kernels->bitmap.logic[TAM_OR](hits, pairs, 0, n);
}

/* Whether a hit holds up, given the code after it. The byte after an escape may look like any code,
 * which can only add false hits. */
static bool is_true_hit(const struct tam_fsst_sieve *sieve, uint8_t code, uint8_t next)
{
    return sieve->ends_with[code] & sieve->goes_on[next];
}

/* Marks the strings that hold the codes at some positions. The searches have no branch, so the CPU
 * works on several at once. */
static TAM_INLINE void mark_rows(uint64_t *mask, const void *offsets, size_t n,
                                 const uint32_t *positions, size_t count, size_t base, size_t width)
{
    for (size_t i = 0; i < count; i++) {
        const size_t position = base + positions[i];
        size_t row = 0;

        for (size_t left = n; left > 1; left -= left / 2)
            row += left / 2 & -(size_t)(tam_load_uint(offsets, row + left / 2, width) <= position);
        tam_set_bit(mask, row);
    }
}

void tam_fsst_sieve_run(const struct tam_fsst_sieve *sieve, const struct tamis_kernels *kernels,
                        const struct tam_fsst_input *strings, uint64_t *mask, uint32_t *scratch)
{
    const size_t end = tam_fsst_offset(strings, strings->n);
    uint64_t hits[SIEVE_TILE / 64];

    memset(mask, 0, 8 * tam_words(strings->n));
    for (size_t start = tam_fsst_offset(strings, 0); start < end; start += SIEVE_TILE) {
        const size_t n = TAM_MIN(end - start, SIEVE_TILE), last = end - start - 1;
        const uint8_t *codes = strings->codes.data + start;
        size_t count = 0;

        find_hits(sieve, kernels, codes, n, TAM_MIN(last, n), hits);
        for (size_t i = 0, n_hits = kernels->bitmap.indices(scratch, hits, n, 0); i < n_hits; i++) {
            const uint32_t at = scratch[i];

            scratch[count] = at;
            count += at == last || is_true_hit(sieve, codes[at], codes[at + 1]);
        }
        if (strings->width == 4)
            mark_rows(mask, strings->offsets, strings->n, scratch, count, start, 4);
        else
            mark_rows(mask, strings->offsets, strings->n, scratch, count, start, 8);
    }
}
