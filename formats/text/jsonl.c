/* The JSON lines output format: one object for each row. */
#include "formats/text/json.h"
#include "formats/writer.h"

enum { FLUSH_SIZE = 64 * 1024 };

struct jsonl {
    const struct tam_field *schema;
    struct tam_json json;
};

static int jsonl_begin(void *state, const struct tam_field *schema, struct tam_output *output,
                       tamis_error *error)
{
    struct jsonl *jsonl = state;

    (void)error;
    jsonl->schema = schema;
    jsonl->json.output = output;
    jsonl->json.limit = FLUSH_SIZE;
    return 0;
}

static int jsonl_finish(void *state, tamis_error *error)
{
    struct jsonl *jsonl = state;

    tam_json_flush(&jsonl->json);
    return jsonl->json.text.failed ? tam_out_of_memory(error) : 0;
}

static int jsonl_batch(void *state, struct tam_held *batch, tamis_error *error)
{
    struct jsonl *jsonl = state;

    for (size_t row = 0; row < (size_t)batch->array.length && tam_json_make_room(&jsonl->json);
         row++) {
        tam_json_value(&jsonl->json, jsonl->schema, &batch->array, row);
        tam_text_puts(&jsonl->json.text, "\n");
    }
    return jsonl_finish(state, error);
}

static void jsonl_close(void *state)
{
    struct jsonl *jsonl = state;

    tam_text_free(&jsonl->json.text);
}

const struct tam_writer tam_jsonl_writer = {
    .state_size = sizeof(struct jsonl),
    .begin = jsonl_begin,
    .batch = jsonl_batch,
    .finish = jsonl_finish,
    .close = jsonl_close,
};
