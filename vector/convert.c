#include "vector/convert.h"

#include "arrow/rescale.h"
#include "base/mask.h"
#include "vector/rows.h"

struct converter {
    const struct tam_selector *s;
    struct tam_recast_fault *fault;
};

/* Makes the nodes of n vectors, and returns the one that holds their elements. */
static int new_nodes(const struct converter *c, const struct tam_recast *plan, size_t n,
                     struct ArrowArray *out, struct ArrowArray **elements)
{
    TAM_TRY(tam_array_new(plan->to, n, 0, out, c->s->error));
    *elements = plan->to->n_children ? out->children[0] : out;
    if (*elements == out)
        return 0;
    return tam_array_new(plan->to->children, n * plan->type.dim, 0, *elements, c->s->error);
}

static uint64_t *all_valid(const struct converter *c, struct ArrowArray *array)
{
    const size_t n = (size_t)array->length;
    uint64_t *bits = tam_array_alloc(array, 0, c->s->pool, tam_words(n) * 8);

    if (bits)
        tam_mask_fill(bits, n);
    return bits;
}

static void count_nulls(const struct converter *c, struct ArrowArray *array)
{
    if (array->buffers[0])
        array->null_count = array->length - (int64_t)c->s->kernels->bitmap.count(
                                                array->buffers[0], 0, (size_t)array->length);
}

static int write_rows(const struct converter *c, const struct tam_recast *plan,
                      const struct tam_vector_rows *rows, struct ArrowArray *out,
                      struct ArrowArray *elements)
{
    static const uint64_t zero;
    const size_t size = (size_t)out->length * plan->type.dim * tam_element_width(plan->element);
    struct tam_vector_output output = {.element = plan->element, .fill = &zero};

    if (!(output.values = tam_array_alloc(elements, 1, c->s->pool, size)) ||
        (rows->first_null < rows->n && !(output.validity = all_valid(c, out))) ||
        (rows->first_null_element < rows->n && !(output.element_validity = all_valid(c, elements))))
        return tam_out_of_memory(c->s->error);
    tam_vector_write(rows, &output);

    /* Rows that only a parent makes null stay valid, in case the field allows no nulls. */
    if (!tam_validity(rows->first.field, rows->first.array))
        out->buffers[0] = NULL;
    count_nulls(c, out);
    count_nulls(c, elements);
    return 0;
}

static int refuse_row(const struct converter *c, const struct tam_recast *plan,
                      const struct tam_vector_rows *rows, size_t row, int status)
{
    c->fault->column = &plan->from;
    c->fault->row = rows->selected ? c->s->kernels->bitmap.count(rows->selected, 0, row) : row;
    return status;
}

static int convert_rows(const struct converter *c, const struct tam_recast *plan,
                        struct tam_vector_rows *rows, size_t count, struct ArrowArray *out)
{
    const size_t width = tam_element_width(plan->element);
    const int status = tam_vector_check_rows(rows, c->s->error);
    struct ArrowArray *elements;

    if (status)
        return refuse_row(c, plan, rows, rows->failed_row, status);
    if (rows->first_null_element < rows->n && !plan->to->n_children)
        return refuse_row(c, plan, rows, rows->first_null_element,
                          TAM_FAIL(c->s->error, EINVAL, "binary cannot hold a null element"));
    TAM_TRY(new_nodes(c, plan, count, out, &elements));
    if (!rows->evenly_from || (uintptr_t)rows->evenly_from % width || rows->selected ||
        plan->element != plan->type.element || rows->first_null < rows->n ||
        rows->first_null_element < rows->n)
        return write_rows(c, plan, rows, out, elements);
    elements->buffers[1] = rows->evenly_from;
    tam_array_keep(elements, c->s->owner);
    return 0;
}

/* The mask of the rows that are valid and under valid parents; *out stays NULL if all are. */
static int find_valid(const struct converter *c, const struct tam_field *field,
                      const struct ArrowArray *array, struct tam_rows rows, const uint64_t *parents,
                      struct tam_buffer **out)
{
    const void *validity = tam_validity(field, array);

    *out = NULL;
    if (!validity && !parents)
        return 0;
    TAM_TRY(tam_buffer_new(c->s->pool, tam_words(rows.length) * 8, out, c->s->error));

    uint64_t *mask = memset((*out)->data, 0, tam_words(rows.length) * 8);

    for (size_t i = 0; i < rows.length; i++)
        if ((!parents || tam_bit(parents, i)) &&
            (!validity || tam_bit(validity, (size_t)array->offset + rows.start + i)))
            tam_set_bit(mask, i);
    return 0;
}

/* The mask of a list's items that lie in such rows. A null row may have items, of any length. */
static int find_valid_items(const struct converter *c, const struct tam_field *field,
                            const struct ArrowArray *array, const uint64_t *parents,
                            struct tam_buffer **out)
{
    const void *validity = tam_validity(field, array);
    const size_t size = tam_words((size_t)array->children[0]->length) * 8;

    *out = NULL;
    if (!validity && !parents)
        return 0;
    TAM_TRY(tam_buffer_new(c->s->pool, size, out, c->s->error));

    uint64_t *mask = memset((*out)->data, 0, size);

    for (size_t row = 0; row < (size_t)array->length; row++) {
        if ((parents && !tam_bit(parents, row)) || (validity && !tam_bit(validity, row)))
            continue;

        const struct tam_span items = tam_items_at(field, array, row);

        tam_mask_assign(mask, items.start, items.start + items.length, true);
    }
    return 0;
}

static int convert_vectors(const struct converter *c, const struct tam_recast *plan,
                           const struct ArrowArray *array, struct tam_rows rows,
                           const uint64_t *parents, struct ArrowArray *out)
{
    struct tam_buffer *valid;

    TAM_TRY(find_valid(c, plan->from.field, array, rows, parents, &valid));

    struct tam_vector_rows vectors = {
        .kernels = c->s->kernels,
        .type = plan->type,
        .first = {plan->from.field, array, (size_t)array->offset + rows.start},
        .n = rows.length,
        .selected = rows.count < rows.length ? rows.mask : NULL,
        .valid = valid ? valid->data : NULL};
    const int status = convert_rows(c, plan, &vectors, rows.count, out);

    tam_drop_buffer(valid);
    return status;
}

/* The row of a list or a struct in which a row of its child lies. */
static size_t row_above(const struct tam_field *field, const struct ArrowArray *array, size_t below)
{
    if (field->type == TAM_TYPE_STRUCT)
        return below;
    for (size_t row = 0; row < (size_t)array->length; row++) {
        const struct tam_span items = tam_items_at(field, array, row);

        if (below >= items.start && below - items.start < items.length)
            return row;
    }
    return 0;
}

/* Replaces a node, which tam_select() made, by one that keeps it alive if it shares its buffers. */
static int replace_vectors(const struct converter *c, const struct tam_recast *plan,
                           struct ArrowArray *array, const uint64_t *parents)
{
    struct tam_selector selector = *c->s;
    struct tam_held *old;

    TAM_TRY(tam_array_hold(array, &old, c->s->error));
    selector.owner = &old->ref;

    const int status = convert_vectors(&(struct converter){&selector, c->fault}, plan, &old->array,
                                       tam_all_rows(0, (size_t)old->array.length), parents, array);

    tam_release(&old->ref);
    return status;
}

static int replace_values(const struct converter *c, const struct tam_recast *plan,
                          struct ArrowArray *array, const uint64_t *parents)
{
    struct ArrowArray old = *array;

    *array = (struct ArrowArray){0};

    const int status = tam_rescale(c->s, plan->from.field, plan->to, plan->floors, &old, parents,
                                   array, &c->fault->row);

    if (status == EINVAL)
        c->fault->column = &plan->from;
    old.release(&old);
    return status;
}

static int replace(const struct converter *c, const struct tam_recast *plan,
                   struct ArrowArray *array, const uint64_t *parents);

static int convert_children(const struct converter *c, const struct tam_recast *plan,
                            struct ArrowArray *array, const uint64_t *parents)
{
    const struct tam_field *field = plan->from.field;
    struct tam_buffer *valid = NULL;
    int status = 0;

    if (field->type == TAM_TYPE_STRUCT)
        TAM_TRY(
            find_valid(c, field, array, tam_all_rows(0, (size_t)array->length), parents, &valid));
    else
        TAM_TRY(find_valid_items(c, field, array, parents, &valid));
    for (size_t i = 0; !status && i < field->n_children; i++)
        status = replace(c, &plan->children[i], array->children[i], valid ? valid->data : NULL);
    if (c->fault->column)
        c->fault->row = row_above(field, array, c->fault->row);
    tam_drop_buffer(valid);
    return status;
}

static int replace(const struct converter *c, const struct tam_recast *plan,
                   struct ArrowArray *array, const uint64_t *parents)
{
    if (plan->element)
        return replace_vectors(c, plan, array, parents);
    if (plan->rescales)
        return replace_values(c, plan, array, parents);
    return plan->children ? convert_children(c, plan, array, parents) : 0;
}

int tam_recast(const struct tam_selector *selector, const struct tam_recast *plan,
               const struct ArrowArray *array, struct tam_rows rows, struct ArrowArray *out,
               struct tam_recast_fault *fault)
{
    const struct converter c = {selector, fault};
    int status;

    *fault = (struct tam_recast_fault){0};
    *out = (struct ArrowArray){0};
    if (plan->element)
        status = convert_vectors(&c, plan, array, rows, NULL, out);
    else if (!(status = tam_select(selector, plan->from.field, array, rows, out)))
        status = replace(&c, plan, out, NULL);
    if (status)
        tam_array_release(out);
    return status;
}
