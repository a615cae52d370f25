/* Turns the selected rows of a column into an Arrow array, one leaf after another. */
#include "base/mask.h"
#include "encoding/dictionary.h"
#include "encoding/relayout.h"
#include "formats/parquet/group.h"

/* Rows or entries are taken this many at a time, so that their codes stay in the cache. */
enum { PIECE = 8192 };

/* One leaf's work for one request. */
struct gathering {
    struct tam_parquet_pass pass; /* first, for add_part() */
    const struct tam_parquet_leaf *leaf;
    bool has_values;
    bool keeps_rows;  /* the rows outside the mask may be blank, but are not left out */
    bool keeps_codes; /* the field has a dictionary */
    struct tam_shape shape;
    struct tam_values values;
    struct tam_coded_parts parts; /* if it keeps codes */
};

static const struct tam_field *field_of(const struct tam_parquet_leaf *leaf)
{
    return leaf->nesting.path[leaf->nesting.depth - 1];
}

static int add_values(struct gathering *g, const struct tam_block *block, struct tam_rows rows)
{
    if (!g->has_values || !rows.count)
        return 0;
    if (g->keeps_codes)
        return tam_coded_parts_add(&g->parts, &g->values, block, rows);
    return tam_parquet_add_values(&g->values, g->leaf, block, rows);
}

/* Appends the selected ones of some entries of a page, which is NULL for blanks. */
static int add_levels(struct gathering *g, const struct tam_parquet_page *page,
                      struct tam_rows entries)
{
    const struct tam_levels levels = {.rep = page && page->rep ? page->rep + entries.start : NULL,
                                      .def = page && page->def ? page->def + entries.start : NULL,
                                      .n = entries.length,
                                      .layers = g->leaf->layers,
                                      .max_def = g->leaf->max_def};

    if (page && page->validity && !page->def)
        return tam_bitmap_add(g->pass.decoder, &g->shape.nodes->validity, page->validity, 1,
                              entries);
    return tam_shape_add(&g->shape, &levels, entries.mask);
}

static int add_flat_rows(struct gathering *g, const struct tam_parquet_part *part)
{
    const uint64_t *mask = g->keeps_rows ? NULL : g->pass.mask;

    for (size_t done = 0, n; (n = TAM_MIN(part->rows.length - done, PIECE)); done += n) {
        const struct tam_rows rows =
            tam_selected_rows(g->pass.decoder, mask, part->position + done,
                              (struct tam_span){part->rows.start + done, n});

        if (!rows.count)
            continue;
        TAM_TRY(add_levels(g, part->page, rows));
        TAM_TRY(part->page      ? add_values(g, &part->values, rows)
                : g->has_values ? tam_values_add_blanks(&g->values, n)
                                : 0);
    }
    return 0;
}

/* Selects those of some entries whose row is selected. *row is that of the first, and moves on to
 * that of the entry after the last. */
static void select_entries(const struct gathering *g, const struct tam_parquet_part *part,
                           size_t *row, struct tam_rows *entries)
{
    const struct tam_decoder *decoder = g->pass.decoder;
    const uint32_t *starts = part->page->row_starts;
    const size_t first = entries->start, end = first + entries->length;
    uint64_t *mask = memset(decoder->scratch->levels, 0, 8 * tam_words(entries->length));

    for (; starts[*row] < end; ++*row) {
        if (tam_bit(g->pass.mask, part->position + *row - part->rows.start))
            tam_mask_assign(mask, TAM_MAX(starts[*row], first) - first,
                            TAM_MIN(starts[*row + 1], end) - first, true);
        if (starts[*row + 1] > end)
            break;
    }
    entries->mask = mask;
    entries->count = decoder->kernels->bitmap.count(mask, 0, entries->length);
}

/* The slots of some entries, of which the first would be `start`. */
static struct tam_rows slots_of(const struct gathering *g, const uint64_t *has_slot,
                                struct tam_rows entries, size_t start)
{
    const struct tamis_kernels *kernels = g->pass.decoder->kernels;
    struct tam_decoder_scratch *scratch = g->pass.decoder->scratch;

    if (!has_slot)
        return entries;
    if (!entries.mask)
        return tam_all_rows(start, kernels->bitmap.count(has_slot, entries.start, entries.length));
    kernels->bitmap.logic[TAM_COPY](scratch->rows, has_slot, entries.start, entries.length);

    const size_t n =
        kernels->compact.bits(scratch->values, entries.mask, 0, scratch->rows, entries.length);

    return (struct tam_rows){start, n, scratch->values,
                             kernels->bitmap.count(scratch->values, 0, n)};
}

static int add_list_rows(struct gathering *g, const struct tam_parquet_part *part)
{
    const struct tam_parquet_page *page = part->page;
    const size_t end = page->row_starts[part->rows.start + part->rows.length];
    size_t row = part->rows.start, entry = page->row_starts[row];
    size_t slot = page->slots ? g->pass.decoder->kernels->bitmap.count(page->slots, 0, entry) : 0;

    for (size_t n; (n = TAM_MIN(end - entry, PIECE)); entry += n) {
        struct tam_rows entries = tam_all_rows(entry, n);

        if (g->pass.mask)
            select_entries(g, part, &row, &entries);

        const struct tam_rows slots = slots_of(g, page->slots, entries, slot);

        slot += slots.length;
        if (!entries.count)
            continue;
        TAM_TRY(add_levels(g, page, entries));
        TAM_TRY(add_values(g, &part->values, slots));
    }
    return 0;
}

static int add_part(struct tam_parquet_pass *pass, const struct tam_parquet_part *part)
{
    struct gathering *g = (struct gathering *)pass;

    if (!part->page && !g->keeps_rows)
        return 0;
    return part->page && part->page->row_starts ? add_list_rows(g, part) : add_flat_rows(g, part);
}

static int finish_leaf(struct gathering *g, struct ArrowArray *out)
{
    const struct tam_bitmap *validity = tam_shape_leaf_validity(&g->shape);
    const struct tam_field *field = field_of(g->leaf);

    if (field->type == TAM_TYPE_NULL) {
        TAM_TRY(tam_array_new(field, validity->length, 0, out, g->pass.decoder->error));
        out->null_count = out->length;
        return 0;
    }
    if (g->values.count != validity->length)
        return tam_corrupt(g->pass.decoder, "the levels do not match the values");
    TAM_TRY(g->keeps_codes ? tam_coded_parts_finish(&g->parts, &g->values, validity, field, out)
                           : tam_values_finish(&g->values, out));
    tam_bitmap_give_validity(g->pass.decoder, validity, out);
    return 0;
}

struct reading {
    struct tam_parquet_group *group;
    const tamis_read_request *request;
    struct tam_decoder decoder;
    const struct tam_field *column; /* as stored */
    struct ArrowArray *out;
    size_t n_made; /* the fields on the path to the next leaf that have an array already */
    bool allows_blanks;
};

static int gather(const struct reading *r, struct gathering *g, size_t depth)
{
    const struct tam_nesting *nesting = &g->leaf->nesting;
    struct ArrowArray *array = r->out;

    TAM_TRY(tam_parquet_group_walk(r->group, g->leaf, &g->pass));
    for (size_t step = 0; step < depth; step++) {
        if (step)
            array = array->children[nesting->path[step]->position];
        if (step >= r->n_made)
            TAM_TRY(step + 1 < nesting->depth ? tam_shape_finish(&g->shape, step, array)
                                              : finish_leaf(g, array));
    }
    return 0;
}

/* Makes the arrays of the first `depth` fields on a leaf's path. */
static int read_leaf(struct reading *r, const struct tam_parquet_leaf *leaf, size_t depth)
{
    const tamis_read_request *request = r->request;
    const struct tam_field coded = tam_field_coded(leaf->type);
    const size_t rows = (size_t)request->selected;
    struct gathering g;

    /* Member by member, as most of the shape is never used. */
    g.leaf = leaf;
    g.has_values = depth == leaf->nesting.depth && leaf->type->type != TAM_TYPE_NULL;
    g.keeps_codes = field_of(leaf)->dictionary;
    g.keeps_rows = r->allows_blanks && !leaf->nesting.max_rep && !g.keeps_codes;
    g.parts = (struct tam_coded_parts){0};
    g.pass =
        (struct tam_parquet_pass){.decoder = &r->decoder,
                                  .start = (uint64_t)request->start,
                                  .end = (uint64_t)(request->start + request->rows),
                                  .mask = g.keeps_rows ? request->needed : request->selection,
                                  .is_dense = tam_parquet_is_dense(rows, (size_t)request->rows),
                                  .is_last = true,
                                  .visit = add_part};
    /* A blank code may have no value to stand for, so it must be null. */
    tam_shape_init(&g.shape, &r->decoder, leaf->nesting, r->n_made, g.keeps_codes, rows);
    tam_values_init(&g.values, &r->decoder, g.keeps_codes ? &coded : leaf->type, rows);

    const int status = gather(r, &g, depth);

    tam_coded_parts_free(&g.parts);
    tam_values_free(&g.values);
    tam_shape_free(&g.shape);
    return tam_parquet_blame(status, r->group->rows, leaf, r->decoder.error);
}

/* A field of which no child is wanted gets its nulls and offsets from its first leaf. */
static int read_field(struct reading *r, const struct tam_field *field, size_t depth)
{
    const struct tam_parquet_schema *schema = &r->group->footer->schema;
    bool is_made = false;

    for (size_t i = 0; i < field->n_children; i++) {
        if (!r->request->wanted[field->children[i].id - r->column->id])
            continue;
        TAM_TRY(read_field(r, &field->children[i], depth + 1));
        r->n_made = depth;
        is_made = true;
    }
    return is_made ? 0 : read_leaf(r, &schema->leaves[schema->first_leaf[field->id]], depth);
}

/* Checks that the leaves agree on the length of each field. */
static int check_lengths(const struct tam_field *field, const struct ArrowArray *array,
                         size_t length, tamis_error *error)
{
    if (!array->release)
        return 0;
    if ((size_t)array->length != length)
        return TAM_FAIL(error, EINVAL, "the levels give \"%s\" %zu values instead of %zu",
                        field->name, (size_t)array->length, length);
    if (field->layout == TAM_LAYOUT_LIST)
        length = tam_offset_at(field, array, length);
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(check_lengths(&field->children[i], array->children[i], length, error));
    if (field->type == TAM_TYPE_MAP && array->children[0]->release &&
        array->children[0]->children[0]->null_count)
        return TAM_FAIL(error, EINVAL, "the map \"%s\" has a null key", field->name);
    return 0;
}

static bool has_fixed_list(const struct tam_field *field)
{
    for (size_t i = 0; i < field->n_children; i++)
        if (has_fixed_list(&field->children[i]))
            return true;
    return field->layout == TAM_LAYOUT_FIXED_LIST;
}

static int read_column(struct reading *r)
{
    const struct tam_field *presented =
        &r->group->footer->schema.presented.children[r->request->column];
    int status;

    /* Only a struct's nulls tell why a list in it lacks its fixed size, and a blank hides them. */
    r->allows_blanks = r->request->needed && !has_fixed_list(presented);
    TAM_TRY(tam_decoder_begin(&r->decoder));
    TAM_TRY(read_field(r, r->column, 1));
    if ((status =
             check_lengths(r->column, r->out, (size_t)r->request->selected, r->decoder.error)) ||
        (status = tam_relayout(&r->decoder, r->column, presented, r->out)))
        tam_error_prefix(r->decoder.error, "row group %zu, column \"%s\"", r->group->rows->number,
                         presented->name);
    return status;
}

int tam_parquet_read(struct tam_parquet_group *group, const tamis_read_request *request,
                     struct ArrowArray *out, tamis_error *error)
{
    struct reading r = {group, request, tam_parquet_decoder(group, error),
                        &group->footer->schema.stored.children[request->column], .out = out};

    r.decoder.budget = tam_budget_of(request);

    const int status = read_column(&r);

    tam_decoder_end(&r.decoder);
    if (status)
        tam_array_release(out);
    return status;
}
