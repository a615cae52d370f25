/* Tiles in which few rows are left. A kernel reads the whole of each word that has one, and meets
 * the cache misses of scattered strings one after the other. */
#ifndef TAMIS_FILTER_EVAL_SPARSE_H
#define TAMIS_FILTER_EVAL_SPARSE_H

#include "arrow/view.h"
#include "filter/eval/eval.h"

/* To gather a row takes as long as to test this many bytes of rows in the cache. */
#define TAM_GATHER_BYTES    96
#define TAM_WIDEST_GATHERED 16
#define TAM_MOST_GATHERED   (TAM_TILE_ROWS * TAM_WIDEST_GATHERED / TAM_GATHER_BYTES)

/* The rows that are left, side by side. */
struct tam_gathered {
    size_t count;
    uint64_t mask[TAM_MOST_GATHERED / 64 + 1];
    uint32_t rows[TAM_MOST_GATHERED + TAM_SLACK / 4];
    uint8_t values[TAM_MOST_GATHERED * TAM_WIDEST_GATHERED];
};

/* For a mask of a tile with at most `n_open` rows. Returns true if it pays to gather their values,
 * or views, and has done so. With `reads_text`, it may also start to fetch their strings. */
bool tam_gather(const struct tamis_kernels *k, const struct tam_cell *first, const uint64_t *mask,
                size_t n, size_t n_open, bool reads_text, struct tam_gathered *out);

/* Sets the mask of n rows to the gathered ones that are left. */
void tam_scatter(const struct tam_gathered *gathered, uint64_t *mask, size_t n);

#endif
