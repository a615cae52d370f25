#include "orders.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum column { ID, DAY, QUANTITY, PRICE, DISCOUNT, MODE, COLUMNS };

enum { NEW_YEAR_2025 = 20089 /* days since 1970 */, CHUNK_ROWS = 65536 };

/* A range of rows: the whole fragment, which is used up chunk by chunk, or one of its chunks. */
struct rows {
    int64_t first, count;
};

/* One allocation holds a column. */
struct buffers {
    const void *pointers[3];
    int64_t values[]; /* 8 bytes a row: a number, or a string's offset and its letters */
};

static int out_of_memory(tamis_error *error)
{
    snprintf(error->message, sizeof error->message, "out of memory");
    return ENOMEM;
}

/* A number below `bound` that looks random, but depends on the cell alone. */
static int32_t draw(int64_t row, enum column column, uint32_t bound)
{
    uint64_t x = (uint64_t)(row * COLUMNS + column) * UINT64_C(0x9e3779b97f4a7c15);

    x = (x ^ x >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (int32_t)((x >> 32) % bound);
}

static void fill_modes(struct buffers *buffers, struct rows rows)
{
    static const char *const modes[] = {"AIR", "MAIL", "RAIL", "ROAD", "SEA"};
    int32_t *offsets = (int32_t *)buffers->values;
    char *letters = (char *)(offsets + rows.count + 1);

    offsets[0] = 0;
    for (int64_t i = 0; i < rows.count; i++) {
        const char *mode = modes[draw(rows.first + i, MODE, sizeof modes / sizeof *modes)];

        offsets[i + 1] = (int32_t)(stpcpy(letters + offsets[i], mode) - letters);
    }
    buffers->pointers[2] = letters;
}

static void fill_numbers(void *values, enum column column, struct rows rows)
{
    for (int64_t i = 0, row = rows.first; i < rows.count; i++, row++) {
        if (column == ID)
            ((int64_t *)values)[i] = row + 1;
        else if (column == DAY)
            ((int32_t *)values)[i] = (int32_t)(NEW_YEAR_2025 + row * 365 / ORDER_COUNT);
        else if (column == QUANTITY)
            ((int32_t *)values)[i] = 1 + draw(row, column, 50);
        else if (column == PRICE)
            ((int64_t *)values)[i] = 100 + draw(row, column, 99900);
        else
            ((float *)values)[i] = (float)draw(row, column, 11) / 100;
    }
}

static int new_rows(struct rows rows, void **out, tamis_error *error)
{
    if (!(*out = malloc(sizeof rows)))
        return out_of_memory(error);
    memcpy(*out, &rows, sizeof rows);
    return 0;
}

static int open_fragment(void *source, int64_t index, void **fragment, tamis_error *error)
{
    (void)source, (void)index;
    return new_rows((struct rows){0, ORDER_COUNT}, fragment, error);
}

static int next_chunk(void *fragment, void **chunk, int64_t *count, tamis_error *error)
{
    struct rows *left = fragment;
    const struct rows next = {left->first, left->count < CHUNK_ROWS ? left->count : CHUNK_ROWS};

    *left = (struct rows){left->first + next.count, left->count - next.count};
    *count = next.count;
    *chunk = NULL;
    return next.count ? new_rows(next, chunk, error) : 0;
}

static void release_column(struct ArrowArray *array)
{
    free(array->private_data);
    array->release = NULL;
}

static int read_column(void *chunk, const tamis_read_request *request, struct ArrowArray *out,
                       tamis_error *error)
{
    const struct rows rows = {((struct rows *)chunk)->first + request->start, request->rows};
    struct buffers *buffers = malloc(sizeof *buffers + (size_t)(rows.count + 1) * sizeof(int64_t));

    if (!buffers)
        return out_of_memory(error);
    buffers->pointers[0] = NULL; /* no nulls */
    buffers->pointers[1] = buffers->values;
    if (request->column == MODE)
        fill_modes(buffers, rows);
    else
        fill_numbers(buffers->values, (enum column)request->column, rows);
    *out = (struct ArrowArray){.length = rows.count,
                               .n_buffers = request->column == MODE ? 3 : 2,
                               .buffers = buffers->pointers,
                               .release = release_column,
                               .private_data = buffers};
    return 0;
}

static void release_static(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

int open_orders(tamis_source **out, tamis_error *error)
{
    static const tamis_source_callbacks callbacks = {
        .size = sizeof callbacks,
        .open_fragment = open_fragment,
        .next_chunk = next_chunk,
        .read = read_column,
        .close_chunk = free,
        .close_fragment = free,
    };
    struct ArrowSchema fields[COLUMNS] = {
        [ID] = {.name = "id", .format = "l"},
        [DAY] = {.name = "day", .format = "tdD"},
        [QUANTITY] = {.name = "quantity", .format = "i"},
        [PRICE] = {.name = "price", .format = "d:12,2,64"},
        [DISCOUNT] = {.name = "discount", .format = "f"},
        [MODE] = {.name = "mode", .format = "u"},
    };
    struct ArrowSchema *children[COLUMNS];
    const struct ArrowSchema schema = {
        .format = "+s", .n_children = COLUMNS, .children = children, .release = release_static};

    for (int i = 0; i < COLUMNS; i++) {
        fields[i].release = release_static;
        children[i] = &fields[i];
    }
    return tamis_source_new(&schema, 1, &callbacks, NULL, out, error);
}
