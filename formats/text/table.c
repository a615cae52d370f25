/* The table output format: aligned columns for people to read. Rows are measured and written one
 * page at a time, to bound memory. When a page needs wider columns, the heading is repeated. */
#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#include "arrow/print.h"
#include "base/utf8.h"
#include "formats/text/json.h"
#include "formats/writer.h"

enum {
    PAGE_ROWS = 4096,
    PAGE_BYTES = 4 << 20,
    CELL_WIDTH = 100, /* on the screen; enough for any number */
    CELL_BYTES = 1024,
    GAP = 2,
};

/* In a page, a cell is this followed by its text. */
struct cell {
    uint16_t size, width;
};

struct column {
    size_t width;
    bool to_the_right;
};

struct table {
    const struct tam_field *schema;
    struct tam_output *output;
    struct column *columns;
    locale_t utf8; /* for wcwidth(); without it every character counts as one */
    struct tam_json json;
    struct tam_text heading, page;
    size_t page_rows;
    uint64_t rows;
    bool needs_heading;
};

static size_t character_width(const struct table *table, uint32_t c)
{
    if (c < 0x80 || !table->utf8)
        return 1;

    const locale_t callers = uselocale(table->utf8);
    const int width = wcwidth((wchar_t)c);

    uselocale(callers);
    return width < 0 ? 1 : (size_t)width;
}

/* Adds printable text to a page, cut short with an ellipsis if it is too long. */
static void add_cell(struct table *table, struct tam_text *page, size_t column, const char *text,
                     size_t size)
{
    static const char ellipsis[] = "\u2026";
    struct cell cell = {0}, shortened = {0};
    bool cut = false;

    while (cell.size < size && !cut) {
        uint32_t c = 0;

        if (cell.width < CELL_WIDTH)
            shortened = cell;
        cell.size += tam_utf8_decode((const uint8_t *)text + cell.size, size - cell.size, &c);
        cell.width += character_width(table, c);
        cut = cell.width > CELL_WIDTH || cell.size >= CELL_BYTES;
    }
    if (cut)
        cell = (struct cell){shortened.size + strlen(ellipsis), shortened.width + 1};
    tam_text_append(page, &cell, sizeof cell);
    tam_text_append(page, text, cut ? shortened.size : size);
    if (cut)
        tam_text_puts(page, ellipsis);

    if (cell.width > table->columns[column].width) {
        table->columns[column].width = cell.width;
        table->needs_heading = true;
    }
}

static void add_string(struct table *table, struct tam_text *page, size_t column, const void *bytes,
                       size_t size)
{
    struct tam_text *text = &table->json.text;

    text->size = 0;
    tam_text_printable(text, bytes, TAM_MIN(size, 2 * CELL_BYTES));
    add_cell(table, page, column, text->data, text->size);
}

/* A value looks as it does in JSON, less the outer quotes. */
static void add_value(struct table *table, size_t column, const struct ArrowArray *batch,
                      size_t row)
{
    const struct tam_field *field = &table->schema->children[column];
    const struct ArrowArray *array = batch->children[field->position];
    struct tam_text *text = &table->json.text;
    struct tam_cell cell;

    if (tam_cell_find(field, array, row, &cell) && cell.field->type == TAM_TYPE_STRING) {
        const struct tam_bytes string = tam_bytes_at(cell.field, cell.array, cell.slot);

        add_string(table, &table->page, column, string.data, string.size);
        return;
    }
    text->size = 0;
    tam_json_value(&table->json, field, array, row);
    if (text->failed)
        return;

    const size_t quote = text->data[0] == '"';

    add_cell(table, &table->page, column, text->data + quote, text->size - 2 * quote);
}

static void write_repeated(struct tam_output *output, char c, size_t count)
{
    char run[64];

    memset(run, c, sizeof run);
    for (size_t size; count; count -= size) {
        size = TAM_MIN(count, sizeof run);
        tam_output_write(output, run, size);
    }
}

/* Returns the next row's cells. */
static const char *write_row(const struct table *table, const char *cells)
{
    size_t spaces = 0; /* held back, so that no line ends in padding */

    for (size_t i = 0; i < table->schema->n_children; i++) {
        struct cell cell;

        memcpy(&cell, cells, sizeof cell);

        const size_t padding = table->columns[i].width - cell.width;
        const size_t before = table->columns[i].to_the_right ? padding : 0;

        spaces += before;
        if (cell.size) {
            write_repeated(table->output, ' ', spaces);
            tam_output_write(table->output, cells + sizeof cell, cell.size);
            spaces = 0;
        }
        spaces += padding - before + GAP;
        cells += sizeof cell + cell.size;
    }
    tam_output_write(table->output, "\n", 1);
    return cells;
}

static void write_heading(const struct table *table)
{
    if (table->rows)
        tam_output_write(table->output, "\n", 1);
    write_row(table, tam_text_string(&table->heading));
    for (size_t i = 0; i < table->schema->n_children; i++) {
        write_repeated(table->output, ' ', i ? GAP : 0);
        write_repeated(table->output, '-', table->columns[i].width);
    }
    tam_output_write(table->output, "\n", 1);
}

static int write_page(struct table *table, tamis_error *error)
{
    const char *cells = tam_text_string(&table->page);

    if (table->json.text.failed || table->heading.failed || table->page.failed)
        return tam_out_of_memory(error);
    if (table->needs_heading)
        write_heading(table);
    for (size_t row = 0; row < table->page_rows; row++)
        cells = write_row(table, cells);
    table->rows += table->page_rows;
    table->page_rows = table->page.size = 0;
    table->needs_heading = false;
    return tam_output_status(table->output, error);
}

static int table_begin(void *state, const struct tam_field *schema, struct tam_output *output,
                       tamis_error *error)
{
    struct table *table = state;

    table->schema = schema;
    table->output = output;
    table->json.limit = CELL_BYTES;
    table->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!table->utf8 && errno == ENOMEM)
        return tam_out_of_memory(error);
    if (!(table->columns = calloc(schema->n_children + 1, sizeof *table->columns)))
        return tam_out_of_memory(error);
    for (size_t i = 0; i < schema->n_children; i++) {
        const struct tam_field *field = &schema->children[i];

        table->columns[i].to_the_right = tam_type_is_number(tam_field_values(field)->type);
        add_string(table, &table->heading, i, field->name, strlen(field->name));
    }
    return 0;
}

static int table_batch(void *state, struct tam_held *held, tamis_error *error)
{
    struct table *table = state;
    const struct ArrowArray *batch = &held->array;

    for (size_t row = 0; row < (size_t)batch->length; row++) {
        for (size_t column = 0; column < table->schema->n_children; column++)
            add_value(table, column, batch, (size_t)batch->offset + row);
        if (++table->page_rows == PAGE_ROWS || table->page.size >= PAGE_BYTES)
            TAM_TRY(write_page(table, error));
    }
    return 0;
}

static int table_finish(void *state, tamis_error *error)
{
    struct table *table = state;

    TAM_TRY(write_page(table, error));
    tam_text_printf(&table->page, "(%" PRIu64 " row%s)\n", table->rows,
                    table->rows == 1 ? "" : "s");
    if (table->page.failed)
        return tam_out_of_memory(error);
    tam_output_write(table->output, table->page.data, table->page.size);
    return 0;
}

static void table_close(void *state)
{
    struct table *table = state;

    if (table->utf8)
        freelocale(table->utf8);
    free(table->columns);
    tam_text_free(&table->json.text);
    tam_text_free(&table->heading);
    tam_text_free(&table->page);
}

const struct tam_writer tam_table_writer = {
    .state_size = sizeof(struct table),
    .begin = table_begin,
    .batch = table_batch,
    .finish = table_finish,
    .close = table_close,
};
