#include "formats/parquet/column.h"

#include <stdlib.h>

#include "base/mask.h"
#include "encoding/dictionary.h"
#include "formats/parquet/convert.h"

enum {
    /* Pages are loaded together only if they are this near, and take no more of the file. */
    BATCH_PAGES_APART = 2 * TAM_PARQUET_BATCH,
    BATCH_BYTES = 8 << 20,
    /* How far a thread that would otherwise wait may load pages. */
    PASSES_AHEAD = 4,
    /* Decoding a page in part is worth the risk of doing it again if it spares one row in so many.
     */
    LEAST_SPARED_SHARE = 8,
};

/* Pages that one thread has claimed, and loads together. */
struct batch {
    size_t numbers[TAM_PARQUET_BATCH], count;
    struct tam_parquet_order orders[TAM_PARQUET_BATCH];
    bool has_parts; /* not all are ordered whole */
    struct tam_parquet_page *pages[TAM_PARQUET_BATCH];
};

int tam_parquet_column_new(const struct tam_parquet_origin *origin, struct tam_parquet_column **out,
                           tamis_error *error)
{
    if (!(*out = malloc(sizeof **out)))
        return tam_out_of_memory(error);
    **out = (struct tam_parquet_column){.origin = *origin,
                                        .lock = PTHREAD_MUTEX_INITIALIZER,
                                        .has_loaded = PTHREAD_COND_INITIALIZER,
                                        .dictionary_lock = PTHREAD_MUTEX_INITIALIZER};
    return 0;
}

void tam_parquet_column_free(struct tam_parquet_column *column)
{
    tam_parquet_directory_free(&column->directory);
    if (column->dictionary.held)
        tam_release(&column->dictionary.held->ref);
    tam_arena_free(&column->dictionary_arena);
    pthread_mutex_destroy(&column->dictionary_lock);
    pthread_cond_destroy(&column->has_loaded);
    pthread_mutex_destroy(&column->lock);
    free(column);
}

int tam_parquet_add_values(struct tam_values *values, const struct tam_parquet_leaf *leaf,
                           const struct tam_block *block, struct tam_rows rows)
{
    const struct tam_decoder *decoder = values->decoder;
    uint32_t *numbers = rows.mask ? decoder->scratch->codes : NULL;
    void *out;

    if (leaf->conversion == PARQUET_AS_STORED || block->dictionary)
        return tam_values_add(values, block, rows);
    if (numbers)
        decoder->kernels->bitmap.indices(numbers, rows.mask, rows.length, 0);
    TAM_TRY(tam_values_extend(values, rows.count, &out));
    tam_parquet_convert(leaf, out, block->data.data + rows.start * leaf->width, numbers,
                        rows.count);
    return 0;
}

/* The dictionary */

static int find_dictionary(const struct tam_decoder *decoder,
                           const struct tam_parquet_origin *origin, struct tam_extent *out)
{
    struct tam_parquet_header header;
    struct tam_slice bytes;
    const int status =
        tam_parquet_header_read(decoder, origin->file, origin->chunk.pages, &header, &bytes);

    tam_release(bytes.owner);
    TAM_TRY(status);
    if (header.kind != PARQUET_DICTIONARY_PAGE)
        return tam_corrupt(decoder, "a page has codes, but the column does not start with it");
    if (header.encoding != PARQUET_PLAIN && header.encoding != PARQUET_PLAIN_DICTIONARY)
        return TAM_FAIL(decoder->error, ENOTSUP, "its encoding is not supported");
    *out = (struct tam_extent){origin->chunk.pages.start, header.size + header.stored_size};
    return 0;
}

static int read_dictionary(struct tam_parquet_column *column, struct tam_decoder *decoder)
{
    const struct tam_parquet_origin *origin = &column->origin;
    const struct tam_budget budget = decoder->budget;
    struct tam_parquet_values stored = {0};
    struct tam_parquet_body body = {0};
    struct tam_values values;
    struct tam_pool *pool = decoder->pool;
    struct tam_parquet_order order = {0};
    int status;

    decoder->budget = TAM_NO_BUDGET;
    /* Only a field that has a dictionary hands it on to the consumer. */
    if (!origin->leaf->nesting.path[origin->leaf->nesting.depth - 1]->dictionary)
        decoder->pool = tam_pool_for_work(pool);
    tam_values_init(&values, decoder, origin->leaf->type, 0);
    if ((status = find_dictionary(decoder, origin, &order.extent)) ||
        (status = tam_parquet_bodies_read(decoder, origin, &order, 1, &body)) ||
        (status = tam_parquet_values_decode(decoder, origin->leaf, PARQUET_PLAIN, body.data, NULL,
                                            body.header.n_values, &stored)) ||
        (status = tam_parquet_add_values(&values, origin->leaf, &stored.block,
                                         tam_all_rows(0, stored.block.count))) ||
        (status = tam_dictionary_finish(&values, &column->dictionary_arena, &column->dictionary)))
        tam_error_prefix(decoder->error, "the dictionary");
    tam_values_free(&values);
    tam_parquet_values_free(&stored);
    tam_parquet_body_free(&body);
    decoder->budget = budget;
    decoder->pool = pool;
    return status;
}

/* Pages. The functions from here to get_page() are called with the lock held. */

static bool is_needed(const struct tam_parquet_pass *pass, const struct tam_parquet_place *place)
{
    if (place->is_coded && pass->skips_codes)
        return false;
    if (place->first_row >= pass->end)
        return pass->reads_ahead;

    const size_t start = TAM_MAX(place->first_row, pass->start) - pass->start;
    const size_t end = TAM_MIN(place->first_row + place->rows, pass->end) - pass->start;

    return !pass->mask || tam_next_set(pass->mask, start, end) < end;
}

/* How many rows of a needed page there are up to the last that a pass needs. */
static size_t rows_needed(const struct tam_parquet_pass *pass,
                          const struct tam_parquet_place *place)
{
    const size_t end = TAM_MIN(place->first_row + place->rows, pass->end) - pass->start;

    if (!pass->mask)
        return pass->start + end - place->first_row;

    size_t index = (end - 1) / 64;
    uint64_t word = pass->mask[index] & tam_low_bits(end - 64 * index);

    while (!word)
        word = pass->mask[--index];
    return pass->start + 64 * (index + 1) - (size_t)__builtin_clzll(word) - place->first_row;
}

/* The rest of a page is left undecoded if no later pass is likely to need it: the page ends within
 * this pass, or this one is short, as for a limit. A page is never decoded in part twice. */
static size_t rows_to_order(const struct tam_parquet_column *column,
                            const struct tam_parquet_pass *pass,
                            const struct tam_parquet_place *place)
{
    const size_t share = place->rows / LEAST_SPARED_SHARE;

    if (column->origin.leaf->nesting.max_rep || column->is_uneven || place->page ||
        place->has_failed || place->first_row >= pass->end ||
        (place->first_row + place->rows > pass->end && pass->end - pass->start > share))
        return 0;

    const size_t rows = rows_needed(pass, place);

    return rows < place->rows - share ? rows : 0;
}

/* Claims the first needed pages from `number` on that no thread has. If another thread is loading
 * that page, this one so works on later ones rather than wait. A page that failed in a batch is
 * loaded alone and only when its turn comes, so that its error is that of a needed page. */
static void claim(struct tam_parquet_column *column, const struct tam_parquet_pass *pass,
                  size_t number, struct batch *out)
{
    const struct tam_parquet_directory *directory = &column->directory;
    const size_t end = TAM_MIN(directory->count, number + BATCH_PAGES_APART);
    const uint64_t start = directory->places[number].extent.start;
    size_t most = column->origin.chunk.codec == PARQUET_SNAPPY ? TAM_PARQUET_BATCH : 1;

    for (size_t i = number; i < end && out->count < most; i++) {
        struct tam_parquet_place *place = &directory->places[i];

        if (i > number && place->extent.start + place->extent.size - start > BATCH_BYTES)
            break;
        if (place->is_loading ||
            (i > number && (place->page || place->has_failed || !is_needed(pass, place))))
            continue;
        if (place->has_failed)
            most = 1;
        place->is_loading = true;
        out->orders[out->count] =
            (struct tam_parquet_order){place->extent, rows_to_order(column, pass, place)};
        out->has_parts |= out->orders[out->count].first_rows > 0;
        out->numbers[out->count++] = i;
    }
}

/* Reads and decodes the pages of a batch. The lock is released meanwhile. */
static int load(struct tam_parquet_column *column, struct tam_decoder *decoder, struct batch *batch)
{
    pthread_mutex_unlock(&column->lock);

    int status =
        tam_parquet_pages_read(decoder, &column->origin, batch->orders, batch->count, batch->pages);

    pthread_mutex_lock(&column->lock);
    for (size_t i = 0; i < batch->count; i++) {
        struct tam_parquet_place *place = &column->directory.places[batch->numbers[i]];
        struct tam_parquet_page *page = batch->pages[i];

        if (page &&
            (page->rows != place->rows || (page->continues && column->directory.is_indexed))) {
            status = tam_corrupt(decoder, "it does not have the rows that the page index says");
            tam_parquet_page_release(page);
            page = NULL;
        }
        tam_parquet_page_release(place->page);
        place->page = page;
        place->has_failed = !page;
        place->is_loading = false;
    }
    column->is_uneven |= status && batch->has_parts;
    pthread_cond_broadcast(&column->has_loaded);
    return status;
}

/* The caller releases *out. */
static int get_page(struct tam_parquet_column *column, const struct tam_parquet_pass *pass,
                    size_t number, size_t rows, struct tam_parquet_page **out)
{
    struct tam_parquet_page *page = NULL;
    int status = 0;

    pthread_mutex_lock(&column->lock);
    while (!status && !((page = column->directory.places[number].page) && page->ready >= rows)) {
        struct batch batch = {0};

        claim(column, pass, number, &batch);
        if (!batch.count)
            pthread_cond_wait(&column->has_loaded, &column->lock);
        else if ((status = load(column, pass->decoder, &batch)) &&
                 (batch.count > 1 || batch.numbers[0] != number || batch.has_parts))
            status = 0;
    }
    if (!status)
        tam_retain(&(*out = page)->ref);
    pthread_mutex_unlock(&column->lock);
    return status;
}

/* Loads pages that later passes are likely to need, and returns whether there were any. Their
 * faults count when their turn comes. */
static bool load_ahead(struct tam_parquet_column *column, struct tam_parquet_pass pass)
{
    struct tam_parquet_directory *directory = &column->directory;
    const uint64_t end = TAM_MIN(pass.end + PASSES_AHEAD * (pass.end - pass.start),
                                 (uint64_t)column->origin.group->rows);
    struct batch batch = {0};

    pass.reads_ahead = true;
    pthread_mutex_lock(&column->lock);
    if (!tam_parquet_directory_reach(directory, pass.decoder, &column->origin, pass.start, end))
        for (size_t i = tam_parquet_directory_seek(directory, pass.end);
             !batch.count && i < directory->count && directory->places[i].first_row < end; i++) {
            const struct tam_parquet_place *place = &directory->places[i];

            if (!place->page && !place->has_failed && is_needed(&pass, place))
                claim(column, &pass, i, &batch);
        }

    const bool has_loaded = batch.count && !load(column, pass.decoder, &batch);

    pthread_mutex_unlock(&column->lock);
    return has_loaded;
}

/* A large dictionary takes as long as several passes, so a thread works rather than wait for it. */
static int need_dictionary(struct tam_parquet_column *column, const struct tam_parquet_pass *pass)
{
    bool may_work = pass->is_dense && !column->origin.leaf->nesting.max_rep;

    while (!column->has_dictionary) {
        if (!may_work) {
            pthread_mutex_lock(&column->dictionary_lock);
        } else if (pthread_mutex_trylock(&column->dictionary_lock)) {
            may_work = load_ahead(column, *pass);
            continue;
        }

        const int status = column->has_dictionary ? 0 : read_dictionary(column, pass->decoder);

        column->has_dictionary = !status;
        pthread_mutex_unlock(&column->dictionary_lock);
        TAM_TRY(status);
    }
    return 0;
}

/* Rows that were not decoded are visited as a page that is not needed. */
static int visit_page(struct tam_parquet_column *column, struct tam_parquet_pass *pass,
                      const struct tam_parquet_place *place, const struct tam_parquet_page *page)
{
    const uint64_t start = TAM_MAX(place->first_row, pass->start);
    const uint64_t end = TAM_MIN(place->first_row + place->rows, pass->end);
    const uint64_t ready = page ? TAM_MIN(place->first_row + page->ready, end) : start;
    struct tam_parquet_part part = {page, .rows = {start - place->first_row, ready - start},
                                    .position = start - pass->start};

    if (page) {
        part.values = page->values.block;
        if (page->values.is_coded) {
            TAM_TRY(need_dictionary(column, pass));
            part.values.dictionary = &column->dictionary;
        }
        if (end - start == place->rows)
            TAM_TRY(tam_budget_spend(&pass->decoder->budget, page->bytes, pass->decoder->error));
        TAM_TRY(pass->visit(pass, &part));
    }
    part = (struct tam_parquet_part){.rows = {ready - place->first_row, end - ready},
                                     .position = ready - pass->start};
    return ready < end ? pass->visit(pass, &part) : 0;
}

/* Frees a page early, so that its buffers serve the next column while they are still cached. */
static void let_go(struct tam_parquet_column *column, size_t number)
{
    pthread_mutex_lock(&column->lock);

    struct tam_parquet_place *place = &column->directory.places[number];

    tam_parquet_page_release(place->page);
    place->page = NULL;
    pthread_mutex_unlock(&column->lock);
}

static int take_page(struct tam_parquet_column *column, struct tam_parquet_pass *pass,
                     const struct tam_parquet_place *place, size_t number, bool *is_judged)
{
    struct tam_parquet_page *page = NULL;

    if (!*is_judged && place->is_coded && is_needed(pass, place)) {
        *is_judged = true;
        TAM_TRY(need_dictionary(column, pass));
        TAM_TRY(pass->judge(pass, &column->dictionary));
    }
    if (is_needed(pass, place))
        TAM_TRY(get_page(column, pass, number, rows_needed(pass, place), &page));

    const int status = visit_page(column, pass, place, page);

    if (!status && page && pass->is_last && place->first_row >= pass->start &&
        place->first_row + place->rows <= pass->end)
        let_go(column, number);
    tam_parquet_page_release(page);
    return status;
}

/* Copies a place, as another thread's walk may move it. Returns false past the rows of the pass. */
static bool find_place(struct tam_parquet_column *column, const struct tam_parquet_pass *pass,
                       size_t number, struct tam_parquet_place *out)
{
    pthread_mutex_lock(&column->lock);

    const bool is_found =
        number < column->directory.count && column->directory.places[number].first_row < pass->end;

    if (is_found)
        *out = column->directory.places[number];
    pthread_mutex_unlock(&column->lock);
    return is_found;
}

int tam_parquet_column_walk(struct tam_parquet_column *column, struct tam_parquet_pass *pass)
{
    const uint64_t rows = (uint64_t)column->origin.group->rows;
    struct tam_parquet_place place;
    bool is_judged = !pass->judge;

    pass->reads_ahead &= column->origin.chunk.codec == PARQUET_SNAPPY;

    const uint64_t ahead = pass->reads_ahead ? pass->end - pass->start : 0;

    pthread_mutex_lock(&column->lock);

    int status = tam_parquet_directory_reach(&column->directory, pass->decoder, &column->origin,
                                             pass->start, TAM_MIN(pass->end + ahead, rows));
    size_t number = tam_parquet_directory_seek(&column->directory, pass->start);

    pthread_mutex_unlock(&column->lock);
    for (; !status && find_place(column, pass, number, &place); number++)
        if ((status = take_page(column, pass, &place, number, &is_judged)))
            tam_error_prefix(pass->decoder->error, "page %zu", number);
    return status;
}

/* If the column is busy, the next call does this one's work. */
void tam_parquet_column_retire(struct tam_parquet_column *column, uint64_t end)
{
    if (pthread_mutex_trylock(&column->lock))
        return;
    for (const size_t n = tam_parquet_directory_seek(&column->directory, end);
         column->n_retired < n; column->n_retired++) {
        struct tam_parquet_place *place = &column->directory.places[column->n_retired];

        tam_parquet_page_release(place->page);
        place->page = NULL;
    }
    pthread_mutex_unlock(&column->lock);
}
