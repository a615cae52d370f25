/* Formats Arrow values as JSON that is also safe to print on a terminal. docs/cli.md lists how each
 * type is written. */
#ifndef TAMIS_FORMATS_TEXT_JSON_H
#define TAMIS_FORMATS_TEXT_JSON_H

#include "arrow/view.h"
#include "base/shortest.h"
#include "formats/io/output.h"

/* Zero-initialize it before use. The text of a list can be far larger than the list's own memory,
 * so it is bounded. Once `text` is longer than `limit`, it is flushed to `output`. Without an
 * output, the list is left unfinished. */
struct tam_json {
    struct tam_text text;
    size_t limit;
    struct tam_output *output;
    struct tam_powers powers;
};

/* Appends the value of one row of an array. */
void tam_json_value(struct tam_json *json, const struct tam_field *field,
                    const struct ArrowArray *array, size_t row);

/* Moves the text to the output. */
void tam_json_flush(struct tam_json *json);

/* Flushes the text if it is over the limit. Returns false if appending more would be useless. */
bool tam_json_make_room(struct tam_json *json);

#endif
