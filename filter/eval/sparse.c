#include "filter/eval/sparse.h"

#include "arrow/strings.h"
#include "kernels/string_row.h"

/* A hint for a string is wasted if the CPU fetches its neighbours anyway. */
#define HINTED_BYTES 4

/* Rows that cluster leave whole words empty, which the kernels skip. */
static bool is_sparse(const uint64_t *mask, size_t n, size_t n_open, size_t width)
{
    size_t rows_read = 0;

    if (n_open * TAM_GATHER_BYTES >= n * width)
        return false;
    for (size_t w = 0; w < n / 64; w++)
        rows_read += mask[w] ? 64 : 0;
    return n_open * TAM_GATHER_BYTES < rows_read * width;
}

static TAM_INLINE void copy_rows(struct tam_gathered *out, const uint8_t *values, size_t width)
{
    for (size_t i = 0, count = out->count; i < count; i++)
        memcpy(out->values + i * width, values + out->rows[i] * width, width);
}

static TAM_INLINE void hint_strings(const struct tam_strings *s, const struct tam_gathered *rows,
                                    enum tam_string_layout layout)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct tam_bytes x = tam_string_at(s, rows->rows[i], layout);

        __builtin_prefetch(x.data);
        __builtin_prefetch(x.data + x.size);
    }
}

static void hint_text(const struct tam_cell *first, size_t n, const struct tam_gathered *rows)
{
    const struct tam_strings s = tam_strings_at(first->field, first->array, first->slot, n);

    if (s.layout == TAM_VIEWS)
        hint_strings(&s, rows, TAM_VIEWS);
    else
        hint_strings(&s, rows, s.layout == TAM_OFFSETS_32 ? TAM_OFFSETS_32 : TAM_OFFSETS_64);
}

bool tam_gather(const struct tamis_kernels *k, const struct tam_cell *first, const uint64_t *mask,
                size_t n, size_t n_open, bool reads_text, struct tam_gathered *out)
{
    const enum tam_layout layout = first->field->layout;
    const bool has_values = layout == TAM_LAYOUT_FIXED || layout == TAM_LAYOUT_VIEW;
    const size_t width = has_values                   ? first->field->width
                         : layout == TAM_LAYOUT_BYTES ? HINTED_BYTES
                                                      : 0;

    if ((width != 4 && width != 8 && width != 16) || !is_sparse(mask, n, n_open, width) ||
        !(out->count = k->bitmap.indices(out->rows, mask, n, 0)))
        return false;
    if (layout == TAM_LAYOUT_BYTES) {
        hint_text(first, n, out);
        return false;
    }

    const uint8_t *values = tam_value_at(first->field, first->array, first->slot);

    if (width == 4)
        copy_rows(out, values, 4);
    else if (width == 8)
        copy_rows(out, values, 8);
    else
        copy_rows(out, values, 16);
    if (layout == TAM_LAYOUT_VIEW && reads_text)
        hint_text(first, n, out);
    tam_mask_fill(out->mask, out->count);
    return true;
}

void tam_scatter(const struct tam_gathered *gathered, uint64_t *mask, size_t n)
{
    memset(mask, 0, tam_words(n) * 8);
    for (size_t w = 0; w < tam_words(gathered->count); w++) {
        for (uint64_t left = gathered->mask[w]; left; left &= left - 1) {
            const uint32_t row = gathered->rows[64 * w + tam_lowest_bit(left)];

            mask[row / 64] |= UINT64_C(1) << row % 64;
        }
    }
}
