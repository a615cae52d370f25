#include "formats/parquet/page.h"

#include <stdlib.h>

#include "formats/parquet/hybrid.h"

/* Levels are unpacked this many at a time, so that they stay in the first cache. */
enum { LEVEL_TILE = 2048 };

/* One kind of level, as a page stores it. */
struct levels {
    struct tam_bytes bytes;
    bool is_hybrid; /* otherwise packed from the highest bit, as the oldest writers did */
    size_t max, bits;
};

struct decoding {
    struct tam_decoder *decoder;
    const struct tam_parquet_leaf *leaf;
    struct tam_parquet_page *page;
};

static void destroy_page(struct tam_ref *ref)
{
    struct tam_parquet_page *page = (struct tam_parquet_page *)ref;

    tam_parquet_values_free(&page->values);
    for (size_t i = 0; i < page->n_buffers; i++)
        tam_release(page->buffers[i]);
    free(page);
}

static int allocate(const struct decoding *d, size_t size, void **out)
{
    struct tam_growing buffer = {0};

    TAM_TRY(tam_growing_reserve(d->decoder, &buffer, size));
    d->page->buffers[d->page->n_buffers++] = buffer.owner;
    d->page->bytes += size;
    *out = buffer.data;
    return 0;
}

static int bad_levels(const struct decoding *d)
{
    return tam_corrupt(d->decoder, "its levels are malformed, or out of range");
}

static struct levels levels_of(struct tam_bytes bytes, size_t max)
{
    return (struct levels){bytes, true, max, max ? 64 - (size_t)__builtin_clzll(max) : 0};
}

static int take_v1_levels(const struct decoding *d, struct tam_byte_reader *reader,
                          int64_t encoding, size_t n, struct levels *out)
{
    if (!out->max)
        return 0;
    if (encoding == PARQUET_RLE) {
        const struct tam_bytes size = tam_take(reader, 4);

        out->bytes = tam_take(reader, size.size ? tam_load_uint(size.data, 0, 4) : 0);
    } else if (encoding == PARQUET_BIT_PACKED) {
        out->is_hybrid = false;
        out->bytes = tam_take(reader, ((uint64_t)n * out->bits + 7) / 8);
    } else {
        return bad_levels(d);
    }
    return reader->broken ? bad_levels(d) : 0;
}

/* Writes the levels end to end from the lowest bit, as tam_hybrid_join() does. */
static int pack_levels(const struct decoding *d, const struct levels *levels, uint64_t *out)
{
    const size_t n = d->page->n_entries, bits = levels->bits;

    if (levels->is_hybrid)
        return tam_hybrid_join((uint8_t *)out, levels->bytes, bits, n) ? 0 : bad_levels(d);
    memset(out, 0, 8 * tam_words(n * bits));
    for (size_t at = 0; at < n * bits; at++)
        if (tam_bit(levels->bytes.data, at ^ 7))
            tam_set_bit(out, at - at % bits + bits - 1 - at % bits);
    return 0;
}

/* Each level becomes `map[level]`, or without a map, the greatest level minus it. */
static int unpack_levels(const struct decoding *d, const struct levels *levels, const uint8_t *map,
                         const uint16_t **out)
{
    struct tam_decoder *decoder = d->decoder;
    const size_t n = d->page->n_entries, max = levels->max;
    uint32_t *tile = decoder->scratch->codes;
    uint16_t table[UINT8_MAX + 1], faults = 0;
    void *memory;

    for (size_t level = 0; level < (size_t)1 << levels->bits; level++)
        table[level] = level > max ? UINT16_MAX : map ? map[level] : (uint16_t)(max - level);
    TAM_TRY(tam_growing_reserve(decoder, &decoder->words, 8 * tam_words(n * levels->bits)));
    TAM_TRY(pack_levels(d, levels, (uint64_t *)decoder->words.data));
    TAM_TRY(allocate(d, n * sizeof **out, &memory));

    uint16_t *mapped = memory;

    for (size_t done = 0, count; (count = TAM_MIN(n - done, LEVEL_TILE)); done += count) {
        decoder->kernels->packed.unpack(tile, decoder->words.data + done / 8 * levels->bits,
                                        levels->bits, count);
        for (size_t i = 0; i < count; i++)
            faults |= mapped[done + i] = table[tile[i]];
    }
    *out = mapped;
    return faults == UINT16_MAX ? bad_levels(d) : 0;
}

static int find_rows(const struct decoding *d, const struct levels *rep)
{
    struct tam_decoder *decoder = d->decoder;
    struct tam_parquet_page *page = d->page;
    const size_t n = page->n_entries;
    void *memory;

    TAM_TRY(unpack_levels(d, rep, NULL, &page->rep));

    uint64_t *starts = (uint64_t *)decoder->words.data; /* it had at least a bit for each */

    TAM_TRY(tam_levels_find_rows(decoder, page->rep, n, d->leaf->nesting.max_rep, starts));
    page->continues = !tam_bit(starts, 0);
    tam_set_bit(starts, 0);
    page->ready = page->rows = decoder->kernels->bitmap.count(starts, 0, n);
    TAM_TRY(allocate(d, (page->rows + 1) * sizeof *page->row_starts, &memory));
    decoder->kernels->bitmap.indices(memory, starts, n, 0);
    tam_store_int(memory, page->rows, 4, (int64_t)n);
    page->row_starts = memory;
    return 0;
}

/* Sets *n_slots, and the page's validity and slots. */
static int find_values(const struct decoding *d, const struct levels *def, size_t *n_slots)
{
    const struct tamis_kernels *kernels = d->decoder->kernels;
    const struct tam_nesting *nesting = &d->leaf->nesting;
    struct tam_parquet_page *page = d->page;
    const size_t n = *n_slots = page->n_entries;
    void *validity, *slots;

    if (!def->max || (def->is_hybrid && tam_hybrid_repeats(def->bytes, (uint8_t)def->max, n)))
        return 0;
    TAM_TRY(allocate(d, 8 * tam_words(n), &validity));
    if (nesting->depth == 1) {
        TAM_TRY(pack_levels(d, def, validity));
    } else {
        TAM_TRY(unpack_levels(d, def, d->leaf->def_levels, &page->def));
        kernels->unpack.levels_up_to(nesting->max_rep ? (void *)d->decoder->words.data : validity,
                                     page->def, n, 0);
    }
    if (nesting->max_rep) {
        TAM_TRY(allocate(d, 8 * tam_words(n), &slots));
        kernels->unpack.levels_up_to(slots, page->def, n,
                                     d->leaf->layers[nesting->depth - 1].visible);
        *n_slots = kernels->compact.bits(validity, d->decoder->words.data, 0, slots, n);
        page->slots = *n_slots < n ? slots : NULL;
    }
    page->validity = kernels->bitmap.count(validity, 0, *n_slots) < *n_slots ? validity : NULL;
    return 0;
}

static int decode(const struct decoding *d, const struct tam_parquet_body *body)
{
    const struct tam_parquet_header *header = &body->header;
    const uint8_t *v2_levels = body->levels.bytes.data;
    struct tam_parquet_page *page = d->page;
    struct tam_byte_reader reader = {body->data.bytes, false};
    struct levels rep =
        levels_of((struct tam_bytes){v2_levels, header->rep_size}, d->leaf->nesting.max_rep);
    struct levels def = levels_of(
        (struct tam_bytes){v2_levels + header->rep_size, header->def_size}, d->leaf->max_def);
    size_t n_slots;

    if (!tam_parquet_has_rows(header) || !header->n_values)
        return tam_corrupt(d->decoder, "it has no rows, where the page index says that it does");
    page->rows = header->n_values;
    page->ready = page->n_entries = body->n_values;
    if (header->kind == PARQUET_DATA_PAGE) {
        TAM_TRY(take_v1_levels(d, &reader, header->rep_encoding, header->n_values, &rep));
        TAM_TRY(take_v1_levels(d, &reader, header->def_encoding, header->n_values, &def));
    }
    if (rep.max)
        TAM_TRY(find_rows(d, &rep));
    TAM_TRY(find_values(d, &def, &n_slots));
    page->values.block.count = n_slots;
    if (d->leaf->type->type == TAM_TYPE_NULL)
        return 0;
    TAM_TRY(tam_parquet_values_decode(d->decoder, d->leaf, header->encoding,
                                      (struct tam_slice){reader.rest, body->data.owner},
                                      page->validity, n_slots, &page->values));
    page->bytes += page->values.block.data.size + page->values.offsets.capacity;
    return 0;
}

int tam_parquet_page_decode(struct tam_decoder *decoder, const struct tam_parquet_leaf *leaf,
                            const struct tam_parquet_body *body, struct tam_parquet_page **out)
{
    struct tam_parquet_page *page = calloc(1, sizeof *page);

    if (!page)
        return tam_out_of_memory(decoder->error);
    tam_ref_init(&page->ref, destroy_page);

    const int status = decode(&(struct decoding){decoder, leaf, page}, body);

    if (status)
        tam_release(&page->ref);
    else
        *out = page;
    return status;
}
