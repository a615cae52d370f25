/* Hands the pages of a leaf column to a visitor, such as the filter, as blocks. A page stays loaded
 * for the output, so it is never decoded twice, and no request is declined for that. */
#include "formats/parquet/convert.h"
#include "formats/parquet/group.h"

/* A block has at most this many rows, so that its unpacked codes stay in the first cache. */
enum { PIECE = 4096 };

struct visiting {
    struct tam_parquet_pass pass; /* first, for the callbacks */
    const struct tam_parquet_leaf *leaf;
    struct tam_block_request *request;
};

static int judge(struct tam_parquet_pass *pass, const struct tam_dictionary *dictionary)
{
    struct tam_block_request *request = ((struct visiting *)pass)->request;

    return request->rules_out(request, dictionary, &pass->skips_codes);
}

static int visit_rows(const struct visiting *v, const struct tam_parquet_part *part,
                      struct tam_rows rows, size_t position)
{
    struct tam_decoder *decoder = v->pass.decoder;
    struct tam_block_part own = {&part->values, rows, .position = position};
    struct tam_block converted = {.count = rows.length, .width = v->leaf->type->width};

    if (part->page->validity) {
        own.validity = decoder->scratch->levels;
        decoder->kernels->bitmap.logic[TAM_COPY](decoder->scratch->levels, part->page->validity,
                                                 rows.start, rows.length);
    }
    if (v->leaf->conversion != PARQUET_AS_STORED && !part->values.dictionary) {
        converted.data =
            (struct tam_bytes){decoder->scratch->picked, rows.length * converted.width};
        tam_parquet_convert(v->leaf, decoder->scratch->picked,
                            part->values.data.data + rows.start * v->leaf->width, NULL,
                            rows.length);
        own.block = &converted;
        own.rows.start = 0;
    }
    return v->request->visit(v->request, decoder, &own);
}
_Static_assert(PIECE <= TAM_MOST_PICKED, "the converted values fit the scratch space");

static int visit_part(struct tam_parquet_pass *pass, const struct tam_parquet_part *part)
{
    const struct visiting *v = (const struct visiting *)pass;

    if (!part->page) {
        v->request->drop(v->request, (struct tam_span){part->position, part->rows.length});
        return 0;
    }
    for (size_t done = 0, n; (n = TAM_MIN(part->rows.length - done, PIECE)); done += n) {
        const struct tam_rows rows =
            tam_selected_rows(pass->decoder, pass->mask, part->position + done,
                              (struct tam_span){part->rows.start + done, n});

        if (rows.count)
            TAM_TRY(visit_rows(v, part, rows, part->position + done));
    }
    return 0;
}

int tam_parquet_read_blocks(struct tam_parquet_group *group, const tamis_read_request *request,
                            struct tam_block_request *blocks, tamis_error *error)
{
    const struct tam_parquet_leaf *leaf =
        tam_parquet_flat_leaf(&group->footer->schema, blocks->leaf);
    struct tam_decoder decoder = tam_parquet_decoder(group, error);
    const size_t rows = (size_t)request->rows;

    if (!leaf)
        return 0;

    const size_t n_needed =
        request->needed ? decoder.kernels->bitmap.count(request->needed, 0, rows) : rows;
    const bool is_dense = tam_parquet_is_dense(n_needed, rows);
    struct visiting v = {
        .pass = {.decoder = &decoder,
                 .start = (uint64_t)request->start,
                 .end = (uint64_t)(request->start + request->rows),
                 .mask = request->needed,
                 .is_dense = is_dense,
                 .reads_ahead = is_dense,
                 .judge = judge,
                 .visit = visit_part},
        .leaf = leaf,
        .request = blocks,
    };

    blocks->is_accepted = true;
    decoder.budget = tam_budget_of(request);

    int status = tam_decoder_begin(&decoder);

    if (!status)
        status = tam_parquet_group_walk(group, leaf, &v.pass);
    tam_decoder_end(&decoder);
    return tam_parquet_blame(status, group->rows, leaf, error);
}
