/* tamis_vector_decode(): turns a vector column into one dense matrix. All rows are checked before
 * any is written. */
#include "arrow/column.h"
#include "base/mask.h"
#include "base/pool.h"
#include "vector/rows.h"

enum { ALIGNMENT = 64 };

struct decoder {
    tamis_vector_options options;
    struct tamis_kernels kernels;
    struct tam_arena arena;
    struct tam_field_chain *path; /* from the schema down to the vector */
    size_t depth;
    struct tam_vector_type type;

    struct tam_vector_rows *parts; /* one for each array */
    size_t n_parts, rows;
    bool has_nulls, has_null_elements;
    tamis_error *error;
};

static const struct tam_field_chain *vector_of(const struct decoder *d)
{
    return &d->path[d->depth];
}

static int blame(const struct decoder *d, int status, int64_t row)
{
    return tam_error_prefix_column(status, vector_of(d), row, d->error);
}

static int find_column(struct decoder *d, const struct tam_field *root, struct tam_column *column)
{
    struct tam_path names;

    if (!d->options.column && root->type != TAM_TYPE_STRUCT)
        return 0;
    if (root->type != TAM_TYPE_STRUCT)
        return TAM_FAIL(d->error, EINVAL, "the array has no column '%s': it is %s",
                        d->options.column, tam_type_name(root).text);
    if (!d->options.column && root->n_children != 1)
        return TAM_FAIL(d->error, EINVAL, "there are %zu columns: name the one with the vectors",
                        root->n_children);
    TAM_TRY(tam_path_parse(&d->arena, root,
                           d->options.column ? d->options.column : root->children->name, &names,
                           d->error));
    return tam_column_find(&d->arena, root, names, column, d->error);
}

static int expect_dimension(struct decoder *d)
{
    const size_t expected = (size_t)d->options.dimension;

    if (d->type.dim && d->type.dim != expected)
        return TAM_FAIL(d->error, EINVAL, "its dimension is %zu, not %zu", d->type.dim, expected);
    d->type.dim = expected;
    return tam_dimension_check(expected, d->error);
}

static int check_type(struct decoder *d)
{
    const struct tam_field_chain *at = vector_of(d);
    const char *given = d->options.descriptor;
    struct tam_vector_columns listed;

    for (size_t i = 0; i < d->depth; i++)
        if (d->path[i].field->type != TAM_TYPE_STRUCT)
            return TAM_FAIL(d->error, ENOTSUP, "it lies under a dictionary or runs");
    TAM_TRY(tam_vector_columns_read(&d->arena, d->path->field, &listed, d->error));
    TAM_TRY(tam_vector_type_of(at->field,
                               given ? tam_bytes_of(given) : tam_vector_columns_find(&listed, at),
                               &d->type, d->error));
    if (d->type.element)
        return d->options.dimension ? expect_dimension(d) : 0;
    if (tam_is_fixed_binary(at->field))
        return TAM_FAIL(d->error, EINVAL, "%s needs a descriptor, such as VECTOR(%zu)",
                        tam_type_name(at->field).text, TAM_MAX(at->field->width / 4, 1));
    if (at->field->type == TAM_TYPE_BINARY)
        return TAM_FAIL(d->error, EINVAL, "%s needs a descriptor, of the form VECTOR(dimension)",
                        tam_type_name(at->field).text);
    return TAM_FAIL(d->error, EINVAL, "%s is no vector: that is a list of floats or of int8",
                    tam_type_name(at->field).text);
}

static int find_vector(struct decoder *d, const struct ArrowSchema *schema)
{
    struct tam_column column = {0};
    struct tam_field *root;

    TAM_TRY(tam_field_import(&d->arena, schema, &root, d->error));
    TAM_TRY(find_column(d, root, &column));
    d->depth = column.depth;
    if (!(d->path = tam_arena_alloc(&d->arena, d->depth + 1, sizeof *d->path)))
        return tam_out_of_memory(d->error);
    d->path[0].field = root;
    for (size_t i = 0; i < column.depth; i++)
        d->path[i + 1] = (struct tam_field_chain){&d->path[i], column.steps[i]};
    return blame(d, check_type(d), -1);
}

/* Narrows a mask, which is made when first needed, by a bitmap. */
static int narrow(struct decoder *d, const uint64_t **mask, const void *bits, size_t offset,
                  size_t n)
{
    uint64_t *words = *mask ? (uint64_t *)*mask : tam_arena_alloc(&d->arena, tam_words(n), 8);

    if (!words)
        return tam_out_of_memory(d->error);
    d->kernels.bitmap.logic[*mask ? TAM_AND : TAM_COPY](words, bits, offset, n);
    *mask = words;
    return 0;
}

static int locate(struct decoder *d, const struct ArrowArray *array, size_t first_row,
                  struct tam_vector_rows *part)
{
    struct tam_cell *at = &part->first;

    if (!array->release)
        return TAM_FAIL(d->error, EINVAL, "an array is released");
    TAM_TRY(tam_array_check(d->path[0].field, array, 0, d->error));
    part->kernels = &d->kernels;
    part->n = (size_t)array->length;
    if (d->options.selection)
        TAM_TRY(narrow(d, &part->selected, d->options.selection, first_row, part->n));
    for (size_t i = 0; i <= d->depth; i++) {
        at->field = d->path[i].field;
        at->array = i ? at->array->children[at->field->position] : array;
        at->slot += (size_t)at->array->offset;
        if (tam_validity(at->field, at->array))
            TAM_TRY(narrow(d, &part->valid, at->array->buffers[0], at->slot, part->n));
    }
    return 0;
}

/* A plain list has the dimension of its first row that is valid: a selected one, if any is. */
static int learn_dimension(struct decoder *d, bool only_selected)
{
    for (size_t i = 0, first_row = 0; i < d->n_parts; first_row += d->parts[i++].n) {
        const struct tam_vector_rows *part = &d->parts[i];

        for (size_t row = 0; !d->type.dim && row < part->n; row++) {
            if ((part->valid && !tam_bit(part->valid, row)) ||
                (only_selected && part->selected && !tam_bit(part->selected, row)))
                continue;
            d->type.dim =
                tam_items_at(part->first.field, part->first.array, part->first.slot + row).length;
            if (only_selected)
                TAM_TRY(blame(d, tam_dimension_check(d->type.dim, d->error),
                              (int64_t)(first_row + row)));
        }
    }
    return 0;
}

static int check_part(struct decoder *d, struct tam_vector_rows *part, size_t first_row)
{
    part->type = d->type;

    const int status = tam_vector_check_rows(part, d->error);
    const size_t null_row = TAM_MIN(part->first_null, part->first_null_element);

    TAM_TRY(blame(d, status, (int64_t)(first_row + part->failed_row)));
    if (null_row < part->n && !d->options.fill_nulls)
        return blame(d,
                     TAM_FAIL(d->error, EINVAL, "the vector %s, and no fill value is given",
                              null_row == part->first_null ? "is null" : "has a null element"),
                     (int64_t)(first_row + null_row));
    d->has_nulls |= part->first_null < part->n;
    d->has_null_elements |= part->first_null_element < part->n;
    d->rows += part->selected ? d->kernels.bitmap.count(part->selected, 0, part->n) : part->n;
    return 0;
}

static int check_parts(struct decoder *d, const struct ArrowArray *arrays)
{
    if (!(d->parts = tam_arena_alloc(&d->arena, d->n_parts, sizeof *d->parts)))
        return tam_out_of_memory(d->error);
    for (size_t i = 0, first_row = 0; i < d->n_parts; first_row += d->parts[i++].n)
        TAM_TRY(locate(d, &arrays[i], first_row, &d->parts[i]));
    TAM_TRY(learn_dimension(d, true));
    TAM_TRY(learn_dimension(d, false));
    for (size_t i = 0, first_row = 0; i < d->n_parts; first_row += d->parts[i++].n)
        TAM_TRY(check_part(d, &d->parts[i], first_row));
    if (!d->type.dim && d->rows)
        return blame(d, TAM_FAIL(d->error, EINVAL, "no row tells the dimension: give a descriptor"),
                     -1);
    return 0;
}

/* The array's own values, if they are the matrix already. */
static const void *borrowable(const struct decoder *d)
{
    const size_t width = tam_element_width(d->type.element);

    if (d->options.buffer || d->options.element != d->type.element || d->has_nulls ||
        d->has_null_elements)
        return NULL;
    for (size_t i = 0; i < d->n_parts; i++) {
        const struct tam_vector_rows *part = &d->parts[i];
        size_t start = 0, end = part->selected ? 0 : part->n;

        if (part->selected)
            tam_next_run(part->selected, part->n, &start, &end);
        if (part->evenly_from && end - start == d->rows &&
            (uintptr_t)part->evenly_from % width == 0)
            return part->evenly_from + start * d->type.dim * width;
    }
    return NULL;
}

static size_t padded(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Takes a bitmap of n set bits from an allocation; NULL for none. */
static uint64_t *take_bitmap(uint8_t **next, size_t n)
{
    uint64_t *bitmap = n ? (uint64_t *)(void *)*next : NULL;

    if (bitmap)
        tam_mask_fill(bitmap, n);
    *next += padded(tam_words(n) * 8);
    return bitmap;
}

static int check_room(const struct decoder *d, size_t *size)
{
    const size_t row_size = d->type.dim * tam_element_width(d->options.element);

    if (__builtin_mul_overflow(d->rows, row_size, size) || *size > PTRDIFF_MAX / 2)
        return TAM_FAIL(d->error, EOVERFLOW, "the size of %zu rows of %zu bytes overflows", d->rows,
                        row_size);
    if (d->options.buffer && d->options.buffer_size < *size)
        return TAM_FAIL(d->error, EOVERFLOW,
                        "%zu rows of dimension %zu need %zu bytes, but the buffer has %zu", d->rows,
                        d->type.dim, *size, d->options.buffer_size);
    for (size_t i = 0; d->options.buffer && i < d->n_parts; i++)
        if (tam_vector_overlaps(&d->parts[i], d->options.buffer, *size))
            return TAM_FAIL(d->error, EINVAL, "the buffer would overwrite the vectors themselves");
    return 0;
}

/* One allocation holds the struct, the bitmaps and the values. */
static int make_matrix(const struct decoder *d, tamis_matrix **out)
{
    const void *borrowed = borrowable(d);
    const size_t row_bits = d->has_nulls ? d->rows : 0;
    const size_t element_bits = d->has_null_elements ? d->rows * d->type.dim : 0;
    const float narrow_fill = (float)d->options.fill;
    size_t size;

    TAM_TRY(blame(d, check_room(d, &size), -1));

    tamis_matrix *matrix = tam_malloc_large(
        sizeof *matrix + ALIGNMENT + padded(tam_words(row_bits) * 8) +
        padded(tam_words(element_bits) * 8) + (borrowed || d->options.buffer ? 0 : size));

    if (!matrix)
        return tam_out_of_memory(d->error);

    uint8_t *next = (uint8_t *)(matrix + 1) + (-(uintptr_t)(matrix + 1) & (ALIGNMENT - 1));
    struct tam_vector_output output = {.element = d->options.element, .fill = &d->options.fill};

    if (output.element == TAMIS_ELEMENT_FLOAT32)
        output.fill = &narrow_fill;
    output.validity = take_bitmap(&next, row_bits);
    output.element_validity = take_bitmap(&next, element_bits);
    output.values = d->options.buffer ? d->options.buffer : next;
    for (size_t i = 0; !borrowed && i < d->n_parts; i++)
        tam_vector_write(&d->parts[i], &output);
    *matrix = (tamis_matrix){.values = borrowed ? borrowed : output.values,
                             .rows = (int64_t)d->rows,
                             .dimension = (int64_t)d->type.dim,
                             .is_borrowed = borrowed,
                             .validity = (const uint8_t *)output.validity,
                             .element_validity = (const uint8_t *)output.element_validity};
    *out = matrix;
    return 0;
}

static int decode(struct decoder *d, const struct ArrowSchema *schema,
                  const struct ArrowArray *arrays, tamis_matrix **out)
{
    tamis_vector_options *options = &d->options;

    if ((unsigned)options->element > TAMIS_ELEMENT_FLOAT64)
        return TAM_FAIL(d->error, ENOTSUP, "a matrix is of float32 or float64, not of %s",
                        tam_element_name(options->element));
    if (!options->element)
        options->element = TAMIS_ELEMENT_FLOAT32;
    TAM_TRY(tam_kernels_init(&d->kernels, options->isa, d->error));
    TAM_TRY(find_vector(d, schema));
    TAM_TRY(check_parts(d, arrays));
    return make_matrix(d, out);
}

int tamis_vector_decode(const struct ArrowSchema *schema, const struct ArrowArray *arrays,
                        size_t n_arrays, const tamis_vector_options *options, tamis_matrix **out,
                        tamis_error *error)
{
    struct decoder d = {.n_parts = n_arrays, .error = error};

    *out = NULL;
    TAM_TRY(tam_options_copy(&d.options, sizeof d.options, options, error));

    const int status = decode(&d, schema, arrays, out);

    tam_arena_free(&d.arena);
    return status;
}
