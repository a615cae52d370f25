/* Evaluates junctions, and learns in which order to try their children. It goes by counts of rows,
 * not by a clock, so the same data always takes the same path. */
#include "filter/eval/eval.h"

#include <stdlib.h>

#include "filter/eval/dictionary.h"
#include "filter/eval/sparse.h"
#include "filter/eval/symbols.h"
#include "filter/plan/threshold.h"

/* A junction's child, and how many of the rows that it has lately seen it settled. */
struct tam_edge {
    const struct tam_node *child;
    float seen, settled;
};

/* A junction under way. Each child sees only the rows still open: for AND those that passed so far,
 * for OR those that failed. */
struct tam_level {
    const struct tam_node *node;
    size_t n_tried, n_open;
    uint64_t *mask, *open;
    uint64_t *trial; /* what a child narrows. For AND, the three masks are one. */
    uint64_t *scratch;
};

/* The guess counts as this many rows, and older rows fade once there are this many. */
#define PRIOR_ROWS  256.0f
#define MEMORY_ROWS (8.0f * TAM_TILE_ROWS)

/* Returns how deep junctions nest. */
static size_t init_edges(struct tam_edge *edges, const struct tam_node *node)
{
    size_t depth = 0;

    for (size_t i = 0; tam_node_is_junction(node) && i < node->n_children; i++) {
        const struct tam_node *child = node->children[i];
        const size_t below = init_edges(edges, child);

        edges[node->state + i] =
            (struct tam_edge){child, PRIOR_ROWS, PRIOR_ROWS * tam_settled_share(node, child)};
        depth = TAM_MAX(depth, 1 + below);
    }
    return depth;
}

int tam_evaluator_init(struct tam_evaluator *e, const struct tamis_kernels *kernels,
                       const struct tam_program *program, tamis_error *error)
{
    e->kernels = kernels;
    e->program = program;
    e->edges = malloc((program->n_edges + 1) * sizeof *e->edges);
    e->dictionaries = calloc(program->n_dictionaries + 1, sizeof *e->dictionaries);
    e->symbols = calloc(program->n_symbol_tables + 1, sizeof(struct tam_symbol_verdicts *));
    e->masks = malloc((program->n_masks * TAM_TILE_WORDS + 1) * sizeof *e->masks);
    e->gathered = program->n_edges ? malloc(sizeof *e->gathered) : NULL;
    if (!e->edges || !e->dictionaries || !e->symbols || !e->masks ||
        (program->n_edges && !e->gathered))
        return tam_out_of_memory(error);
    e->levels = malloc((init_edges(e->edges, program->root) + 1) * sizeof *e->levels);
    return e->levels ? 0 : tam_out_of_memory(error);
}

void tam_evaluator_free(struct tam_evaluator *e)
{
    for (size_t i = 0; e->dictionaries && i < e->program->n_dictionaries; i++)
        tam_verdicts_free(&e->dictionaries[i]);
    for (size_t i = 0; e->symbols && i < e->program->n_symbol_tables; i++)
        tam_symbols_free(e->symbols[i]);
    free(e->dictionaries);
    free(e->symbols);
    free(e->edges);
    free(e->levels);
    free(e->masks);
    free(e->gathered);
    tam_workspace_free(&e->workspace);
}

int tam_eval_column(struct tam_evaluator *e, const struct tam_column *column,
                    const struct ArrowArray **out)
{
    const size_t position = column->steps[0]->position;

    if (!e->input->columns[position])
        TAM_TRY(e->input->load(e->input, position, e->error));
    *out = e->input->columns[position];
    return 0;
}

/* Returns how many rows are still open. */
static size_t record(const struct tam_evaluator *e, struct tam_edge *edge, size_t open_before,
                     const uint64_t *open)
{
    const size_t open_now = e->kernels->bitmap.count(open, 0, e->n);
    const float fade = edge->seen > MEMORY_ROWS ? 0.5f : 1.0f;

    edge->seen = edge->seen * fade + (float)open_before;
    edge->settled = edge->settled * fade + (float)(open_before - open_now);
    return open_now;
}

static float rank_of(const struct tam_edge *edge)
{
    return tam_rank(edge->child->cost, edge->settled / edge->seen);
}

/* One pass of a bubble sort a tile: it brings the best child to the front at once, and takes linear
 * time however long the chain. The margin keeps near ties from swapping back and forth. */
static void reorder(struct tam_edge *edges, size_t n)
{
    for (size_t i = n; i-- > 1;) {
        if (rank_of(&edges[i]) < 0.9f * rank_of(&edges[i - 1])) {
            const struct tam_edge better = edges[i];

            edges[i] = edges[i - 1];
            edges[i - 1] = better;
        }
    }
}

static struct tam_level enter(const struct tam_evaluator *e, const struct tam_node *node,
                              uint64_t *mask, uint64_t *scratch)
{
    const size_t n_open = e->kernels->bitmap.count(mask, 0, e->n);

    if (node->kind == TAM_NODE_AND)
        return (struct tam_level){node, 0, n_open, mask, mask, mask, scratch};
    return (struct tam_level){node,
                              0,
                              n_open,
                              mask,
                              tam_mask_copy(scratch, mask, e->n),
                              scratch + TAM_TILE_WORDS,
                              scratch + 2 * TAM_TILE_WORDS};
}

static void after_child(const struct tam_evaluator *e, struct tam_level *level)
{
    if (level->node->kind == TAM_NODE_OR)
        e->kernels->bitmap.logic[TAM_AND_NOT](level->open, level->trial, 0, e->n);
    level->n_open =
        record(e, &e->edges[level->node->state + level->n_tried++], level->n_open, level->open);
}

static void leave(const struct tam_evaluator *e, const struct tam_level *level)
{
    if (level->node->kind == TAM_NODE_OR)
        e->kernels->bitmap.logic[TAM_AND_NOT](level->mask, level->open, 0, e->n);
    reorder(e->edges + level->node->state, level->n_tried);
}

static TAM_NOINLINE int eval_threshold(struct tam_evaluator *e, const struct tam_node *node,
                                       uint64_t *mask, uint64_t *scratch)
{
    const struct tam_node test = tam_threshold_test(node);

    return tam_eval_leaf(e, &test, mask, scratch);
}

static int eval_test(struct tam_evaluator *e, const struct tam_node *node, uint64_t *mask,
                     uint64_t *scratch)
{
    if (node->kind == TAM_NODE_THRESHOLD)
        return eval_threshold(e, node, mask, scratch);
    if (!node->column.depth)
        return tam_eval_computed(e, node, NULL, mask, e->n);
    return node->kind == TAM_NODE_PAIR || node->kind == TAM_NODE_TEXT
               ? tam_eval_pair(e, node, mask, scratch)
               : tam_eval_leaf(e, node, mask, scratch);
}

/* Without recursion, since filters nest deep and hosts' stacks are small. */
static int eval_junction(struct tam_evaluator *e, const struct tam_node *root, uint64_t *mask)
{
    struct tam_level *level = e->levels;

    *level = enter(e, root, mask, e->masks);
    for (;;) {
        if (!level->n_open || level->n_tried == level->node->n_children) {
            leave(e, level);
            if (level == e->levels)
                return 0;
            after_child(e, --level);
            continue;
        }

        const struct tam_node *child = e->edges[level->node->state + level->n_tried].child;

        if (level->trial != level->open)
            tam_mask_copy(level->trial, level->open, e->n);
        if (tam_node_is_junction(child)) {
            level[1] = enter(e, child, level->trial, level->scratch);
            level++;
        } else {
            e->n_open = level->n_open;
            TAM_TRY(eval_test(e, child, level->trial, level->scratch));
            after_child(e, level);
        }
    }
}

int tam_eval(struct tam_evaluator *e, size_t start, size_t n, uint64_t *mask)
{
    const struct tam_node *root = e->program->root;

    if (tam_node_is_constant(root)) {
        if (root->kind == TAM_NODE_OR)
            memset(mask, 0, tam_words(n) * 8);
        return 0;
    }
    for (size_t done = 0; done < n; done += TAM_TILE_ROWS) {
        e->start = start + done;
        e->n_open = e->n = TAM_MIN(n - done, TAM_TILE_ROWS);
        TAM_TRY(tam_node_is_junction(root) ? eval_junction(e, root, mask + done / 64)
                                           : eval_test(e, root, mask + done / 64, e->masks));
    }
    return 0;
}
