/* An engine filters a batch of its own. Usage: filter_batch ["quantity < 24 AND price > 10"] */
#include <stdio.h>

#include <tamis/tamis.h>

enum { ROWS = 6, COLUMNS = 2 };

/* The engine's columns. Tamis reads them where they are. */
static const int32_t quantities[ROWS] = {17, 36, 8, 0, 24, 2};
static const uint8_t quantity_is_valid = 0x37; /* row 3 is null */
static const double prices[ROWS] = {21.5, 45.0, 13.25, 28.0, 22.75, 9.5};

/* Nothing here is on the heap, so there is nothing to free. */
static void release_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    array->release = NULL;
}

static struct ArrowSchema field(const char *name, const char *format)
{
    return (struct ArrowSchema){
        .name = name, .format = format, .flags = ARROW_FLAG_NULLABLE, .release = release_schema};
}

static struct ArrowArray array(const void **buffers, int64_t n_buffers, int64_t nulls)
{
    return (struct ArrowArray){.length = ROWS,
                               .null_count = nulls,
                               .n_buffers = n_buffers,
                               .buffers = buffers,
                               .release = release_array};
}

int main(int argc, char **argv)
{
    const char *where = argc > 1 ? argv[1] : "quantity < 24 AND price > 10";

    /* Describe the batch in the terms of the Arrow C Data Interface: a struct of columns. */
    struct ArrowSchema fields[COLUMNS] = {field("quantity", "i"), field("price", "g")};
    struct ArrowSchema schema = field("", "+s");
    struct ArrowArray columns[COLUMNS] = {
        array((const void *[]){&quantity_is_valid, quantities}, 2, 1),
        array((const void *[]){NULL, prices}, 2, 0),
    };
    struct ArrowArray batch = array((const void *[]){NULL}, 1, 0);

    schema.n_children = batch.n_children = COLUMNS;
    schema.children = (struct ArrowSchema *[]){&fields[0], &fields[1]};
    batch.children = (struct ArrowArray *[]){&columns[0], &columns[1]};

    /* Compile once; then ask, for each batch, which rows pass or for a copy of them. */
    tamis_filter *filter = NULL;
    tamis_error error;
    uint8_t mask[(ROWS + 7) / 8];
    struct ArrowArray kept;

    if (tamis_filter_compile(&schema, where, NULL, &filter, &error) ||
        tamis_filter_mask(filter, &batch, mask, &error) ||
        tamis_filter_apply(filter, &batch, &kept, &error)) {
        fprintf(stderr, "%s\n", error.message);
        tamis_filter_free(filter);
        return 1;
    }

    printf("rows:");
    for (int row = 0; row < ROWS; row++)
        if (mask[row / 8] >> row % 8 & 1)
            printf(" %d", row);

    const struct ArrowArray *price = kept.children[1];

    printf("\nprices:");
    for (int64_t row = 0; row < kept.length; row++)
        printf(" %.2f", ((const double *)price->buffers[1])[price->offset + kept.offset + row]);
    printf("\n");

    kept.release(&kept);
    tamis_filter_free(filter);
    return 0;
}
