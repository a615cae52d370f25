#include "tests/kernels/check_decode.h"

#include "kernels/chunk.h"

/* Mostly short, so that every size of a row's first and last step comes up. */
static size_t random_dimension(struct trial *t)
{
    static const size_t limits[] = {4, 9, 20, 70, 300};
    const size_t limit = limits[random_below(t, TAM_COUNT(limits))];

    return 1 + random_below(t, TAM_MIN(limit, 1 + 6000 / (t->n + 1)));
}

void check_decode(struct trial *t)
{
    const tamis_element to = (tamis_element)(t->slot / TAM_ELEMENTS);
    const tamis_element from = (tamis_element)(t->slot % TAM_ELEMENTS);
    const size_t n = t->n, width = tam_element_width(from), dim = random_dimension(t);
    const bool split = !random_below(t, 3);
    const size_t row = split ? dim : dim * width;
    const size_t stride = row + random_below(t, 2) * random_below(t, split ? 3 : 18);
    const size_t span = n ? (n - 1) * stride + row : 0;
    const size_t plane = split ? span + 1 + random_below(t, 5) : 0;
    const size_t size = span + (width - 1) * plane;
    const uint64_t *mask = random_below(t, 3) ? random_mask(t) : NULL;
    const size_t count = mask ? tam_mask_count(mask, n) : n;
    uint8_t *data = trial_buffer(t, size, 1);

    t->n = n * dim;
    const uint8_t *values = random_values(t, width > 1 ? TAM_FLOAT : TAM_SIGNED, width);
    t->n = n;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < dim; j++)
            for (size_t k = 0; k < width; k++)
                data[i * stride + (split ? k * plane + j : j * width + k)] = *values++;

    const struct tam_vectors in = {count ? data : trial_unreadable(t), dim, stride, plane};
    const size_t out_size = count * dim * tam_element_width(to);
    void *want = trial_buffer(t, out_size, 1), *got = trial_buffer(t, out_size, 1);
    const size_t wanted = t->reference->convert.decode[to][from](want, &in, mask, n);
    const size_t kept = t->tested->convert.decode[to][from](got, &in, mask, n);

    trial_same(t, "count", &wanted, &kept, sizeof kept);
    trial_same(t, "elements", want, got, out_size);
}
