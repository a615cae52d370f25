/* Hands the blocks of a leaf column to a visitor, such as the filter, without decoding them. */
#include "formats/lance/v21/plan.h"
#include "formats/lance/v21/read.h"

static const struct tam_v21_leaf *find_leaf(const struct tam_v21_plan *plan,
                                            const struct tam_field *field)
{
    for (size_t i = 0; i < plan->n_tasks; i++)
        if (tam_v21_leaf_field(&plan->tasks[i].leaf)->id == field->id)
            return &plan->tasks[i].leaf;
    return NULL;
}

static bool has_blocks(const struct tam_v21_page *page, const struct tam_block_request *request)
{
    const bool is_wanted =
        !request->only_codes || (request->takes_fsst && page->values.has_symbols);

    return page->has_dictionary || (page->layout == TAM_V21_MINI_BLOCK && is_wanted);
}

static int visit_page(struct tam_v21_read *read)
{
    return read->page->layout == TAM_V21_MINI_BLOCK ? tam_v21_read_mini_block(read)
                                                    : tam_v21_visit_constant(read);
}

int tam_v21_read_blocks(void *state, const tamis_read_request *request,
                        struct tam_block_request *blocks, tamis_error *error)
{
    const struct tam_v21_plan *plan = state;
    const struct tam_v21_leaf *leaf = find_leaf(plan, blocks->leaf);
    const struct tam_span rows = {(size_t)request->start, (size_t)request->rows};

    /* In these cases a leaf's own levels do not tell which of its rows are null. */
    if (!leaf || leaf->is_packed || plan->is_split)
        return 0;

    const struct tam_span pages = tam_v21_pages_of(leaf, rows);

    for (size_t i = 0; i < pages.length; i++)
        if (!has_blocks(&leaf->pages[pages.start + i], blocks))
            return 0;
    blocks->is_accepted = true;

    struct tam_decoder decoder = tam_lance_decoder(plan->column.context, request, error);
    struct tam_v21_inflater inflater = {0};
    struct tam_v21_read read = {.decoder = &decoder,
                                .inflater = &inflater,
                                .leaf = leaf,
                                .blocks = blocks,
                                .mask = request->needed};
    int status = tam_decoder_begin(&decoder);

    for (size_t i = 0; !status && i < pages.length; i++)
        status = tam_v21_read_page(&read, pages.start + i, rows, visit_page);
    tam_v21_inflater_free(&inflater);
    tam_decoder_end(&decoder);
    return status;
}
