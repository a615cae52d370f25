/* Arrow values as JSON that is also safe on a terminal. docs/cli.md lists the spellings. */
#ifndef TAMIS_FORMATS_TEXT_JSON_H
#define TAMIS_FORMATS_TEXT_JSON_H

#include "arrow/view.h"
#include "base/shortest.h"
#include "formats/io/output.h"

/* Starts zeroed. A list can be far longer than the memory that it takes, so the text is bounded:
 * once it is longer than `limit` it moves to `output`, or, without one, the list is left
 * unfinished. */
struct tam_json {
    struct tam_text text;
    size_t limit;
    struct tam_output *output;
    struct tam_powers powers;
};

/* Appends a row of an array. */
void tam_json_value(struct tam_json *json, const struct tam_field *field,
                    const struct ArrowArray *array, size_t row);

/* Moves the text to the output. */
void tam_json_flush(struct tam_json *json);

/* Applies the limit, and returns whether more text is of any use. */
bool tam_json_make_room(struct tam_json *json);

#endif
