#include "tests/kernels/check_selection.h"

void check_from_bytes(struct trial *t)
{
    const size_t size = 8 * tam_words(t->n);
    const uint64_t *kept = random_mask(t);
    uint8_t *bytes = random_values(t, TAM_SIGNED, 1);
    uint64_t *want = trial_buffer(t, size, 8), *got = trial_buffer(t, size, 8);

    for (size_t i = 0; i < t->n; i++)
        bytes[i] = tam_bit(kept, i) ? bytes[i] : 0;
    t->reference->selection.from_bytes(want, bytes, t->n);
    t->tested->selection.from_bytes(got, bytes, t->n);
    trial_same(t, "mask", want, got, size);
}

void check_to_bytes(struct trial *t)
{
    const uint64_t *mask = random_mask(t);
    uint8_t *want = trial_buffer(t, t->n, 1), *got = trial_buffer(t, t->n, 1);

    t->reference->selection.to_bytes(want, mask, t->n);
    t->tested->selection.to_bytes(got, mask, t->n);
    trial_same(t, "bytes", want, got, t->n);
}

static void check_listed(struct trial *t, enum tam_order order)
{
    const size_t width = (size_t)1 << t->slot;
    const uint8_t *values = random_values(t, order, width);
    const struct tam_range range = random_range(t, values, order, width);
    const uint64_t *mask = random_mask(t);
    const size_t count = t->reference->bitmap.count(mask, 0, t->n);
    uint32_t *want = trial_buffer(t, 4 * count + TAM_SLACK, 4);
    uint8_t *rows = trial_buffer(t, 4 * count, 1);
    const struct tam_selection_slots *reference = &t->reference->selection;
    const struct tam_selection_slots *tested = &t->tested->selection;

    t->reference->bitmap.indices(want, mask, t->n, 0);
    memcpy(rows, want, 4 * count);

    const size_t kept =
        (order == TAM_FLOAT ? reference->float_range
                            : reference->integer_range)[t->slot](want, rows, count, values, &range);
    uint32_t *got = trial_buffer(t, 4 * kept + TAM_SLACK, 4);

    trial_same_size(t, "count", kept,
                    (order == TAM_FLOAT ? tested->float_range : tested->integer_range)[t->slot](
                        got, rows, count, values, &range));
    trial_same(t, "rows", want, got, 4 * kept);
}

void check_listed_integers(struct trial *t)
{
    check_listed(t, random_below(t, 2) ? TAM_SIGNED : TAM_UNSIGNED);
}

void check_listed_floats(struct trial *t)
{
    check_listed(t, TAM_FLOAT);
}
