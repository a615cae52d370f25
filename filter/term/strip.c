#include "filter/term/strip.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

void tam_workspace_free(struct tam_workspace *workspace)
{
    tam_arena_free(&workspace->overflow);
    free(workspace->block);
    if (workspace->nested)
        tam_workspace_free(workspace->nested);
    free(workspace->nested);
    *workspace = (struct tam_workspace){0};
}

struct tam_workspace *tam_workspace_nested(struct tam_workspace *workspace)
{
    if (!workspace->nested)
        workspace->nested = calloc(1, sizeof *workspace->nested);
    return workspace->nested;
}

/* If the block cannot grow, the arena serves for as long as that lasts. */
void tam_strip_begin(struct tam_strip *strip)
{
    struct tam_workspace *workspace = strip->workspace;

    if (workspace->used > workspace->size) {
        const size_t size = workspace->used + workspace->used / 4;

        tam_workspace_free(workspace);
        workspace->block = calloc(1, size + CACHE_LINE);
        workspace->size = workspace->block ? size : 0;
    }
    workspace->used = 0;
}

void *tam_strip_alloc(const struct tam_strip *strip, size_t size)
{
    struct tam_workspace *workspace = strip->workspace;
    const size_t start = workspace->used;

    workspace->used += (size / CACHE_LINE + 1) * CACHE_LINE;
    if (workspace->used > workspace->size)
        return tam_arena_alloc(&workspace->overflow, size, 1);
    return workspace->block + -(uintptr_t)workspace->block % CACHE_LINE + start;
}

/* The arguments' values are in the workspace, which keeps the frames of the recursion small. */
int tam_strip_compute(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *out)
{
    struct tam_strip_values *arguments =
        tam_strip_alloc(strip, term->n_arguments * sizeof *arguments);

    if (!arguments)
        return tam_out_of_memory(strip->error);
    for (size_t i = 0; !term->primitive->is_lazy && i < term->n_arguments; i++)
        TAM_TRY(tam_strip_compute(strip, term->arguments[i], &arguments[i]));

    const int status = (term->primitive->run ? term->primitive->run
                                             : tam_strip_by_rows)(strip, term, arguments, out);

    return status == ENOMEM ? tam_out_of_memory(strip->error) : status;
}

int64_t *tam_strip_integers(const struct tam_strip *strip, double bound,
                            struct tam_strip_values *out)
{
    int64_t *integers = tam_strip_array(strip, sizeof *integers);

    *out = (struct tam_strip_values){.narrow = integers, .bound = bound};
    return integers;
}

int tam_strip_booleans(const struct tam_strip *strip, const uint64_t *mask,
                       struct tam_strip_values *out)
{
    int64_t *results = tam_strip_integers(strip, 1, out);

    if (!results)
        return ENOMEM;
    memset(results, 0, strip->n * sizeof *results);
    for (size_t w = 0; w < tam_words(strip->n); w++)
        for (uint64_t left = mask[w]; left; left &= left - 1)
            results[64 * w + tam_lowest_bit(left)] = 1;
    return 0;
}

int tam_strip_narrow(const struct tam_strip *strip, const struct tam_wide *wide,
                     struct tam_strip_values *out)
{
    int64_t *narrow = tam_strip_integers(strip, 0x1p63, out);

    if (!narrow)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        if (!tam_wide_fits_64(wide[i])) {
            *out = (struct tam_strip_values){.wide = wide};
            break;
        }
        narrow[i] = (int64_t)wide[i].words[0];
    }
    return 0;
}

void tam_strip_tighten(const struct tam_strip *strip, struct tam_strip_values *values)
{
    const bool all_live = tam_mask_find(strip->live, 0, strip->n, UINT64_MAX) == strip->n;
    struct tam_extremes extremes;

    strip->kernels->minmax.numbers[TAM_SIGNED][TAM_W64](&extremes, values->narrow,
                                                        all_live ? NULL : strip->live, 0, strip->n);
    values->bound = extremes.null_count == strip->n
                        ? 0
                        : TAM_MAX(-(double)(int64_t)extremes.min.words[0],
                                  (double)(int64_t)extremes.max.words[0]);
}

bool tam_strip_try_bound(const struct tam_strip *strip, struct tam_strip_values *values,
                         int64_t most)
{
    const struct tam_range range = {.lo = {{(uint64_t)-most}}, .hi = {{(uint64_t)most}}};
    uint64_t within[TAM_STRIP_ROWS / 64];

    strip->kernels->range.integers[TAM_W64](tam_mask_copy(within, strip->live, strip->n),
                                            values->narrow, strip->n, &range);
    if (memcmp(within, strip->live, 8 * tam_words(strip->n)))
        return false;
    values->bound = TAM_MIN(values->bound, (double)most);
    return true;
}

int tam_strip_by_rows(struct tam_strip *strip, const struct tam_term *term,
                      struct tam_strip_values *arguments, struct tam_strip_values *out)
{
    struct tam_wide *results = tam_strip_array(strip, sizeof *results);

    if (!results)
        return ENOMEM;
    for (size_t i = tam_next_live(strip, 0); i < strip->n; i = tam_next_live(strip, i + 1)) {
        const struct tam_wide row[] = {tam_exact_at(arguments, i),
                                       tam_exact_at(arguments + term->n_arguments - 1, i)};

        if (!term->primitive->of_row(term, row, &results[i]))
            tam_clear_bit(strip->live, i);
    }
    return tam_strip_narrow(strip, results, out);
}

int tam_strip_pack(const struct tam_strip *strip, const tamis_string *strings,
                   struct tam_strip_values *out)
{
    uint64_t *offsets = tam_strip_alloc(strip, (strip->n + 1) * sizeof *offsets);

    if (!offsets)
        return ENOMEM;
    offsets[0] = 0;
    for (size_t i = 0; i < strip->n; i++)
        offsets[i + 1] = offsets[i] + (tam_bit(strip->live, i) ? strings[i].size : 0);

    uint8_t *data = tam_strip_alloc(strip, offsets[strip->n]);

    if (!data)
        return ENOMEM;
    for (size_t i = 0; i < strip->n; i++)
        if (offsets[i + 1] > offsets[i])
            memcpy(data + offsets[i], strings[i].data, strings[i].size);
    out->strings = (struct tam_strings){.layout = TAM_OFFSETS_64,
                                        .rows = (const uint8_t *)offsets,
                                        .width = sizeof *offsets,
                                        .data = data,
                                        .begin = data,
                                        .end = data + offsets[strip->n]};
    return 0;
}

tamis_string *tam_strip_list(const struct tam_strip *strip, const struct tam_strip_values *values)
{
    tamis_string *strings = tam_strip_array(strip, sizeof *strings);

    for (size_t w = 0; strings && w < tam_words(strip->n); w++) {
        for (uint64_t left = strip->live[w]; left; left &= left - 1) {
            const size_t i = 64 * w + tam_lowest_bit(left);
            const struct tam_bytes value = tam_text_at(values, i);

            strings[i] = (tamis_string){(const char *)value.data, value.size};
        }
    }
    return strings;
}
