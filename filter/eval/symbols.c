#include "filter/eval/symbols.h"

#include <stdlib.h>

#include "filter/eval/eval.h"

enum {
    ROWS_TO_JUDGE = 4096, /* before it is clear how many the codes settle */
    TILES_TO_REST = 32,
    /* A sieve reads all the codes of a block, which pays if one row in this many is still open. */
    SIEVED_SHARE = 16,
};

/* The two longest texts of a LIKE without a prefix. The second, or both, may be empty. */
static struct tam_bytes needle_of(const struct tam_like *like, size_t rank)
{
    if (like->suffix.size > like->infix.size)
        return rank ? like->infix : like->suffix;
    if (!rank)
        return like->infix;
    return like->suffix.size > like->next_infix.size ? like->suffix : like->next_infix;
}

static bool uses_sieve(const struct tam_node *node)
{
    return node->kind == TAM_NODE_LIKE && !node->like->prefix.size;
}

bool tam_symbols_are_useful(struct tam_symbol_verdicts *verdicts, const struct tam_node *node)
{
    if (uses_sieve(node) && !needle_of(node->like, 0).size)
        return false;
    if (!verdicts)
        return true;
    if (verdicts->rows_seen >= ROWS_TO_JUDGE) {
        verdicts->tiles_to_rest = 3 * verdicts->rows_left > verdicts->rows_seen ? TILES_TO_REST : 0;
        verdicts->rows_seen = verdicts->rows_left = 0;
    }
    if (verdicts->tiles_to_rest) {
        verdicts->tiles_to_rest--;
        return false;
    }
    return true;
}

static bool starts_with(struct tam_bytes text, struct tam_bytes start)
{
    return text.size >= start.size && !memcmp(text.data, start.data, start.size);
}

enum verdict { FAILS, PASSES, UNDECIDED };

/* The strings that start with a symbol are the symbol itself and a stretch of keys after it. They
 * share its verdict, unless a bound of the set lies among them. */
static enum verdict judge_by_set(struct tam_set set, struct tam_bytes symbol)
{
    const struct tam_interval *next = tam_set_seek(set, symbol);

    if (!next)
        return FAILS;

    const bool is_inside = tam_bytes_compare(next->start, symbol) <= 0;
    const struct tam_bytes bound = is_inside ? next->end : next->start;

    return bound.data && starts_with(bound, symbol) ? UNDECIDED : is_inside ? PASSES : FAILS;
}

static enum verdict judge(const struct tam_node *node, struct tam_bytes symbol)
{
    if (node->kind == TAM_NODE_SET)
        return judge_by_set(node->set, symbol);
    if (starts_with(node->like->prefix, symbol) || starts_with(symbol, node->like->prefix))
        return UNDECIDED;
    return node->negated ? PASSES : FAILS;
}

static void judge_symbols(struct tam_symbol_verdicts *verdicts, const struct tam_node *node)
{
    const struct tam_fsst *fsst = verdicts->fsst;

    memset(verdicts->may_pass, 0, sizeof verdicts->may_pass);
    memset(verdicts->undecided, 0, sizeof verdicts->undecided);
    for (size_t code = 0; code < 256; code++) {
        const struct tam_bytes symbol = {(const uint8_t *)&fsst->symbols[code], fsst->sizes[code]};
        const enum verdict verdict = code < fsst->count ? judge(node, symbol) : UNDECIDED;

        if (verdict != FAILS)
            tam_set_bit(verdicts->may_pass, code);
        if (verdict == UNDECIDED)
            tam_set_bit(verdicts->undecided, code);
    }
}

static void drop_table(const struct tam_symbol_verdicts *verdicts)
{
    if (verdicts->fsst)
        tam_release(verdicts->fsst->owner);
}

static void bind(struct tam_symbol_verdicts *verdicts, const struct tam_node *node,
                 const struct tam_fsst *fsst)
{
    if (verdicts->fsst == fsst)
        return;
    tam_retain(fsst->owner);
    drop_table(verdicts);
    verdicts->fsst = fsst;
    if (!uses_sieve(node))
        judge_symbols(verdicts, node);
    for (size_t i = 0; uses_sieve(node) && i < 2 && needle_of(node->like, i).size; i++)
        tam_fsst_sieve_init(&verdicts->sieves[i], fsst, needle_of(node->like, i));
}

/* One text that a test compares the start of each string with. */
struct anchor {
    struct tam_bytes text;
    bool is_prefix; /* or else the whole string must equal it */
    bool negate;
    bool is_whole_test;
};

static bool find_anchor(const struct tam_node *node, struct anchor *out)
{
    if (node->kind == TAM_NODE_LIKE) {
        *out = (struct anchor){node->like->prefix, true, node->negated, false};
        return true;
    }

    const struct tam_interval *intervals = node->set.intervals;
    const bool negate = node->set.count == 2 && !intervals[0].start.size && !intervals[1].end.data;

    if (node->set.count != 1 && !negate)
        return false;

    const struct tam_interval only =
        negate ? (struct tam_interval){intervals[0].end, intervals[1].start} : intervals[0];

    *out = (struct anchor){only.start, tam_interval_is_prefix(&only), negate, true};
    return out->is_prefix || tam_interval_is_string(&only);
}

/* Follows the codes of the undecided rows along the anchor. */
static void settle_by_anchor(const struct anchor *anchor, const struct tam_fsst *fsst,
                             const struct tam_fsst_input *strings, uint64_t *mask,
                             uint64_t *undecided, uint64_t *scratch)
{
    const size_t words = tam_words(strings->n);
    uint64_t *corrupt = tam_mask_copy(scratch, undecided, strings->n), *matching = scratch + words;

    tam_fsst_match(fsst, strings, anchor->text, anchor->is_prefix, corrupt, matching);
    for (size_t w = 0; w < words; w++) {
        const uint64_t left = corrupt[w] | (anchor->is_whole_test ? 0 : matching[w]);

        mask[w] &= ~(undecided[w] & ~left & (anchor->negate ? matching[w] : ~matching[w]));
        undecided[w] = left;
    }
}

static void settle_by_starts(const struct tam_symbol_verdicts *verdicts,
                             const struct tamis_kernels *kernels, const struct tam_node *node,
                             const struct tam_fsst_input *strings, uint64_t *mask,
                             uint64_t *undecided, void *scratch)
{
    const size_t n = strings->n;
    struct anchor anchor;

    tam_fsst_first_codes(scratch, strings);
    kernels->member.bitset[TAM_W8](mask, scratch, n,
                                   &(struct tam_bitset){verdicts->may_pass, 0, 256, false});
    kernels->member.bitset[TAM_W8](tam_mask_copy(undecided, mask, n), scratch, n,
                                   &(struct tam_bitset){verdicts->undecided, 0, 256, false});
    if (find_anchor(node, &anchor))
        settle_by_anchor(&anchor, verdicts->fsst, strings, mask, undecided, scratch);
}

static void settle_by_sieves(const struct tam_symbol_verdicts *verdicts,
                             const struct tamis_kernels *kernels, const struct tam_node *node,
                             const struct tam_fsst_input *strings, uint64_t *mask,
                             uint64_t *undecided, uint32_t *scratch)
{
    const size_t n = strings->n;
    uint64_t candidates[TAM_TILE_WORDS];

    tam_mask_copy(undecided, mask, n);
    for (size_t i = 0; i < 2 && needle_of(node->like, i).size &&
                       kernels->bitmap.count(undecided, 0, n) > n / SIEVED_SHARE;
         i++) {
        tam_fsst_sieve_run(&verdicts->sieves[i], kernels, strings, candidates, scratch);
        kernels->bitmap.logic[TAM_AND](undecided, candidates, 0, n);
    }
    if (!node->negated)
        tam_mask_copy(mask, undecided, n);
}

void tam_symbols_settle(struct tam_symbol_verdicts *verdicts, const struct tamis_kernels *kernels,
                        const struct tam_node *node, const struct tam_fsst *fsst,
                        const struct tam_fsst_input *strings, uint64_t *mask, uint64_t *undecided,
                        uint32_t *scratch)
{
    const size_t n = strings->n;

    bind(verdicts, node, fsst);
    if (uses_sieve(node))
        settle_by_sieves(verdicts, kernels, node, strings, mask, undecided, scratch);
    else
        settle_by_starts(verdicts, kernels, node, strings, mask, undecided, scratch);
    verdicts->rows_seen += n;
    verdicts->rows_left += kernels->bitmap.count(undecided, 0, n);
}

void tam_symbols_free(struct tam_symbol_verdicts *verdicts)
{
    if (verdicts)
        drop_table(verdicts);
    free(verdicts);
}
