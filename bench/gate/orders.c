/* The table that the gate's filters and scans read. */
#include "bench/gate/gate.h"

enum column { ID, DAY, QUANTITY, DISCOUNT, WEIGHT, MODE, NOTE, COLUMNS };

enum { ROWS = ORDER_BATCH_ROWS, NEW_YEAR_2025 = 20089, MOST_LETTERS = 32 };

struct strings {
    int32_t offsets[ROWS + 1];
    char letters[ROWS * MOST_LETTERS];
};

static struct batch {
    _Alignas(64) int64_t id[ROWS];
    int32_t day[ROWS], quantity[ROWS];
    int64_t discount[ROWS][2];
    double weight[ROWS];
    uint8_t has_weight[ROWS / 8];
    struct strings mode, note;

    const void *buffers[COLUMNS][3];
    struct ArrowArray columns[COLUMNS], *children[COLUMNS];
} batches[ORDER_BATCHES];

static void keep_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static void keep_array(struct ArrowArray *array)
{
    array->release = NULL;
}

const struct ArrowSchema *orders_schema(void)
{
    static struct ArrowSchema *children[COLUMNS],
        fields[COLUMNS] = {
            [ID] = {"l", .name = "id"},
            [DAY] = {"tdD", .name = "day"},
            [QUANTITY] = {"i", .name = "quantity"},
            [DISCOUNT] = {"d:15,2", .name = "discount"},
            [WEIGHT] = {"g", .name = "weight", .flags = ARROW_FLAG_NULLABLE},
            [MODE] = {"u", .name = "mode"},
            [NOTE] = {"u", .name = "note"},
        };
    static const struct ArrowSchema schema = {"+s", "", .n_children = COLUMNS, .children = children,
                                              .release = keep_schema};

    for (size_t i = 0; i < COLUMNS; i++) {
        fields[i].release = keep_schema;
        children[i] = &fields[i];
    }
    return &schema;
}

/* Appends `count` words of a list of eight to a row. */
static void write_words(struct strings *strings, size_t row, const char *const words[8],
                        size_t count, uint64_t random)
{
    char *end = strings->letters + strings->offsets[row];

    for (size_t i = 0; i < count; i++, random /= 8)
        end = stpcpy(end, words[random % 8]);
    strings->offsets[row + 1] = (int32_t)(end - strings->letters);
}

static void fill_rows(struct batch *b, size_t index)
{
    static const char *const modes[] = {"AIR", "MAIL", "RAIL",  "ROAD",
                                        "SEA", "FOB",  "TRUCK", "REG AIR"};
    static const char *const words[] = {"ask ",  "fragile ", "gift ", "late ",
                                        "paid ", "return ",  "to ",   "urgent "};
    struct job dice = {.random = index};

    for (size_t i = 0, row = index * ROWS; i < ROWS; i++, row++) {
        b->id[i] = (int64_t)row;
        b->day[i] = (int32_t)(NEW_YEAR_2025 + row * 365 / ROWS / ORDER_BATCHES);
        b->quantity[i] = (int32_t)(1 + job_random(&dice) % 50);
        b->discount[i][0] = (int64_t)(job_random(&dice) % 11);
        b->weight[i] = (double)(job_random(&dice) % 4000) / 4;
        b->has_weight[i / 8] |= (job_random(&dice) % 10 != 0) << i % 8;
        write_words(&b->mode, i, modes, 1, job_random(&dice));
        write_words(&b->note, i, words, 3, job_random(&dice));
    }
}

struct ArrowArray orders_batch(size_t index)
{
    static const void *no_nulls[1];
    struct batch *b = &batches[index];
    const void *const buffers[COLUMNS][3] = {
        [ID] = {NULL, b->id},
        [DAY] = {NULL, b->day},
        [QUANTITY] = {NULL, b->quantity},
        [DISCOUNT] = {NULL, b->discount},
        [WEIGHT] = {b->has_weight, b->weight},
        [MODE] = {NULL, b->mode.offsets, b->mode.letters},
        [NOTE] = {NULL, b->note.offsets, b->note.letters},
    };

    if (!b->children[0])
        fill_rows(b, index);
    memcpy(b->buffers, buffers, sizeof buffers);
    for (size_t i = 0; i < COLUMNS; i++) {
        b->columns[i] =
            (struct ArrowArray){ROWS, buffers[i][0] ? -1 : 0, .n_buffers = buffers[i][2] ? 3 : 2,
                                .buffers = b->buffers[i], .release = keep_array};
        b->children[i] = &b->columns[i];
    }
    return (struct ArrowArray){ROWS,
                               .n_buffers = 1,
                               .n_children = COLUMNS,
                               .buffers = no_nulls,
                               .children = b->children,
                               .release = keep_array};
}
