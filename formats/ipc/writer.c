/* The output formats for Arrow IPC files and streams. */
#include "formats/writer.h"

#include "formats/ipc/body.h"
#include "formats/ipc/schema.h"

enum { COPY_SIZE = 256 << 10 };

/* A field with a dictionary. Its place in the writer's list is its id. */
struct encoded {
    size_t end; /* the id after those within its values */
    /* The dictionary last met. While it is kept, the same addresses mean the same values. */
    const struct ArrowArray *last;
    struct tam_ref *owner;
    /* For files. The merge is begun when the dictionary first changes. */
    struct tam_merge merge;
    size_t written; /* the values in the block that the footer lists */
    struct ipc_block block;
};

struct writer {
    const struct tam_field *schema;
    struct tam_output *output;
    bool is_file, is_open;
    struct tamis_kernels kernels;
    struct tam_selector selector; /* its owner and error are those of the call under way */
    struct tam_arena arena;
    struct encoded *encoded;
    size_t n_encoded;
    struct tam_code_map *maps; /* for the batch being written, in the body's order */
    size_t n_maps;
    struct tam_text metadata;
    struct tam_ipc_body body;
    struct tam_stack blocks; /* of a file's record batches */
    size_t head_size;        /* of all before the first dictionary or batch */
    bool has_merged;
};

/* Messages */

/* Returns the place of the reference to its header. */
static size_t begin_message(struct writer *w, int64_t kind)
{
    const int64_t members[] = {
        [MESSAGE_VERSION] = IPC_V5,
        [MESSAGE_KIND] = kind,
        [MESSAGE_HEADER] = TAM_FB_LATER,
        [MESSAGE_BODY_SIZE] = (int64_t)w->body.size,
    };

    w->metadata.size = 0;
    return tam_fb_member(tam_fb_add_table(&w->metadata, 0, members, TAM_COUNT(members)),
                         MESSAGE_HEADER);
}

static int check_metadata(const struct writer *w)
{
    if (w->metadata.failed)
        return tam_out_of_memory(w->selector.error);
    if (w->metadata.size > INT32_MAX - 2 * IPC_ALIGNMENT)
        return TAM_FAIL(w->selector.error, EOVERFLOW, "the metadata is too large for Arrow IPC");
    return 0;
}

static void write_prefix(struct writer *w, size_t metadata_size)
{
    const int32_t prefix[] = {IPC_CONTINUATION, (int32_t)metadata_size};

    tam_output_write(w->output, prefix, sizeof prefix);
}

static int end_message(struct writer *w, struct ipc_block *block)
{
    static const uint8_t zeros[IPC_ALIGNMENT];
    const size_t start = tam_output_position(w->output);
    const size_t size = IPC_PREFIX_SIZE + w->metadata.size, padding = ipc_padding(start + size);

    TAM_TRY(check_metadata(w));
    *block = (struct ipc_block){.offset = (int64_t)start,
                                .metadata_size = (int32_t)(size + padding),
                                .body_size = (int64_t)w->body.size};
    write_prefix(w, w->metadata.size + padding);
    tam_output_write(w->output, w->metadata.data, w->metadata.size);
    tam_output_write(w->output, zeros, padding);
    tam_ipc_body_write(&w->body, w->output);
    tam_ipc_body_clear(&w->body);
    return 0;
}

/* Dictionaries */

/* Writes a dictionary's values from `start` on, as one message. */
static int write_dictionary(struct writer *w, size_t id, const struct ArrowArray *values,
                            size_t start, bool is_delta)
{
    struct encoded *encoded = &w->encoded[id];
    const struct tam_span rows = {start, (size_t)values->length - start};
    const int64_t members[] = {
        [DICTIONARY_ID] = (int64_t)id,
        [DICTIONARY_DATA] = TAM_FB_LATER,
        [DICTIONARY_IS_DELTA] = is_delta,
    };

    TAM_TRY(
        tam_ipc_body_add(&w->body, &w->selector, encoded->merge.field->dictionary, values, rows));

    const size_t header = begin_message(w, IPC_DICTIONARY_BATCH);
    const size_t table = tam_fb_add_table(&w->metadata, header, members, TAM_COUNT(members));

    tam_ipc_body_describe(&w->body, rows.length, &w->metadata,
                          tam_fb_member(table, DICTIONARY_DATA));
    if (is_delta)
        return end_message(w, &(struct ipc_block){0});
    encoded->written = (size_t)values->length;
    return end_message(w, &encoded->block);
}

/* Compares some bits of two bitmaps. A bitmap that is NULL counts as all set. */
static bool same_bits(const void *a, const void *b, struct tam_span slots)
{
    for (size_t i = 0; a != b && i < slots.length; i += 64) {
        const size_t n = TAM_MIN(slots.length - i, 64);

        if ((a ? tam_load_bits(a, slots.start + i, n) : tam_low_bits(n)) !=
            (b ? tam_load_bits(b, slots.start + i, n) : tam_low_bits(n)))
            return false;
    }
    return true;
}

/* Whether the rows that two arrays both have lie at the same addresses. Bitmaps go by their
 * content: an array that grows gets new ones, as their last byte changes. */
static bool same_memory(const struct tam_field *field, const struct ArrowArray *a,
                        const struct ArrowArray *b)
{
    const struct tam_span slots = {(size_t)a->offset, (size_t)TAM_MIN(a->length, b->length)};
    const size_t n_buffers =
        field->layout == TAM_LAYOUT_VIEW ? (size_t)a->n_buffers - 1 : tam_field_buffers(field);

    if (a->offset != b->offset || a->n_buffers != b->n_buffers ||
        !same_bits(tam_validity(field, a), tam_validity(field, b), slots))
        return false;
    if (field->layout == TAM_LAYOUT_BITS)
        return same_bits(a->buffers[1], b->buffers[1], slots);
    for (size_t i = tam_field_has_validity(field); i < n_buffers; i++)
        if (a->buffers[i] != b->buffers[i])
            return false;
    for (size_t i = 0; i < field->n_children; i++)
        if (!same_memory(&field->children[i], a->children[i], b->children[i]))
            return false;
    return !field->dictionary || same_memory(field->dictionary, a->dictionary, b->dictionary);
}

/* What is done to each array of codes in a tree, without entering its dictionary. */
typedef int visitor(struct writer *w, size_t id, const struct ArrowArray *codes);

static int visit_codes(struct writer *w, const struct tam_field *field,
                       const struct ArrowArray *array, size_t *id, visitor *visit)
{
    if (field->dictionary) {
        TAM_TRY(visit(w, *id, array));
        *id = w->encoded[*id].end;
    }
    for (size_t i = 0; i < field->n_children; i++)
        TAM_TRY(visit_codes(w, &field->children[i], array->children[i], id, visit));
    return 0;
}

/* Recodes an array in place, so it must be a copy that the writer made. */
static int recode(struct writer *w, size_t id, const struct ArrowArray *codes)
{
    const struct tam_merge *merge = &w->encoded[id].merge;
    const struct tam_code_map map = tam_merge_map(merge);

    if (!map.codes)
        return 0;
    return tam_recode(&map, merge->field, codes, (struct tam_span){0, (size_t)codes->length},
                      (void *)codes->buffers[1], w->selector.error);
}

static struct tam_decoder decoder_of(const struct writer *w)
{
    return tam_decoder_unlimited(w->selector.kernels, w->selector.pool, w->selector.error);
}

static int merge_dictionary(struct writer *w, size_t id, const struct ArrowArray *values,
                            size_t known)
{
    struct encoded *encoded = &w->encoded[id];
    struct tam_merge *merge = &encoded->merge;
    struct tam_selector of_last = w->selector;
    struct tam_decoder decoder = decoder_of(w);
    struct ArrowArray fresh;

    of_last.owner = encoded->owner;
    if (!merge->values)
        TAM_TRY(tam_merge_begin(merge, &of_last, encoded->last));
    TAM_TRY(tam_merge_index(merge, &w->selector, values, known, NULL, &fresh));

    int status = visit_codes(w, merge->field->dictionary, &fresh, &(size_t){id + 1}, recode);

    /* For those who read a file from a pipe as a stream. */
    if (!status && fresh.length)
        status = write_dictionary(w, id, &fresh, 0, true);
    if (!status)
        return tam_merge_append(merge, &decoder, &fresh);
    tam_array_release(&fresh);
    return status;
}

static visitor update_dictionary;

/* Writes a dictionary that differs from the last, after those within its values. With `extends`, it
 * starts with the values of the last. */
static int replace_dictionary(struct writer *w, size_t id, const struct ArrowArray *values,
                              bool extends)
{
    const struct encoded *encoded = &w->encoded[id];

    TAM_TRY(visit_codes(w, encoded->merge.field->dictionary, values, &(size_t){id + 1},
                        update_dictionary));

    /* Arrow C++ takes no delta of values that are encoded in turn. */
    const size_t known = extends && encoded->end == id + 1 ? (size_t)encoded->last->length : 0;

    return w->is_file && encoded->last ? merge_dictionary(w, id, values, known)
                                       : write_dictionary(w, id, values, known, known != 0);
}

/* Makes the output's dictionary serve these codes. */
static int update_dictionary(struct writer *w, size_t id, const struct ArrowArray *codes)
{
    struct encoded *encoded = &w->encoded[id];
    const struct tam_field *field = encoded->merge.field->dictionary;
    const struct ArrowArray *values = codes->dictionary, *last = encoded->last;
    const bool extends = last && last->length <= values->length && same_memory(field, last, values);
    bool is_same = extends && last->length == values->length;

    /* Each batch may bring its own copy of one dictionary, which is still written only once. */
    if (last && !extends)
        TAM_TRY(tam_same_values(field, last, values, &is_same, w->selector.error));
    if (!is_same)
        TAM_TRY(replace_dictionary(w, id, values, extends));
    tam_retain(w->selector.owner);
    tam_release(encoded->owner);
    encoded->owner = w->selector.owner;
    encoded->last = values;
    return 0;
}

static int prepare_codes(struct writer *w, size_t id, const struct ArrowArray *codes)
{
    TAM_TRY(update_dictionary(w, id, codes));
    w->maps[w->n_maps++] = tam_merge_map(&w->encoded[id].merge);
    return 0;
}

/* A dictionary that grew is written again whole, and the footer lists only that one: not every
 * reader of files takes deltas. */
static int write_merged(struct writer *w, size_t id)
{
    struct tam_decoder decoder = decoder_of(w);
    const struct encoded *encoded = &w->encoded[id];
    struct ArrowArray values;
    struct tam_held *held;

    if (encoded->merge.length <= encoded->written)
        return 0;
    TAM_TRY(tam_concat_snapshot(&decoder, encoded->merge.values, &values));
    TAM_TRY(tam_array_hold(&values, &held, w->selector.error));
    w->selector.owner = &held->ref;

    w->has_merged = true;

    const int status = write_dictionary(w, id, &held->array, 0, false);

    tam_release(&held->ref);
    return status;
}

static int copy_range(struct writer *w, struct tam_file *from, uint64_t start, uint64_t end,
                      tamis_error *error)
{
    for (struct tam_slice part; start < end; start += part.bytes.size) {
        TAM_TRY(tam_file_read(from, w->selector.pool,
                              (struct tam_extent){start, TAM_MIN(end - start, COPY_SIZE)}, &part,
                              error));
        tam_output_write(w->output, part.bytes.data, part.bytes.size);
        tam_release(part.owner);
    }
    return 0;
}

/* Every message starts aligned, so it can move. */
static int copy_message(struct writer *w, struct tam_file *from, struct ipc_block *block,
                        tamis_error *error)
{
    const int64_t start = block->offset, end = start + block->metadata_size + block->body_size;

    block->offset = (int64_t)tam_output_position(w->output);
    return copy_range(w, from, (uint64_t)start, (uint64_t)end, error);
}

static int copy_listed(struct writer *w, struct tam_file *draft, tamis_error *error)
{
    struct ipc_block *batches = w->blocks.items;

    TAM_TRY(copy_range(w, draft, 0, w->head_size, error));
    for (size_t id = w->n_encoded; id--;)
        TAM_TRY(copy_message(w, draft, &w->encoded[id].block, error));
    for (size_t i = 0; i < w->blocks.count; i++)
        TAM_TRY(copy_message(w, draft, &batches[i], error));
    return 0;
}

/* A file may not replace a dictionary, so it is written anew with just what its footer lists. */
static int drop_superseded(struct writer *w, tamis_error *error)
{
    struct tam_file *draft;

    TAM_TRY(tam_output_restart(w->output, &draft, error));

    const int status = draft ? copy_listed(w, draft, error) : 0;

    tam_file_close(draft);
    return status;
}

static bool list_encoded(struct writer *w, const struct tam_field *field)
{
    const size_t id = w->n_encoded;

    if (field->dictionary) {
        struct encoded *list = tam_arena_grow(&w->arena, w->encoded, id, sizeof *list);

        if (!list)
            return false;
        w->encoded = list;
        w->encoded[w->n_encoded++] =
            (struct encoded){.merge = {.field = field,
                                       .advice = ", and a file can hold only one: write a stream, "
                                                 "which may replace its dictionaries",
                                       .keeps_order = true}};
        if (!list_encoded(w, field->dictionary))
            return false;
        w->encoded[id].end = w->n_encoded;
    }
    for (size_t i = 0; i < field->n_children; i++)
        if (!list_encoded(w, &field->children[i]))
            return false;
    return true;
}

/* The formats */

static int begin_stream(void *state, const struct tam_field *schema, struct tam_output *output,
                        tamis_error *error)
{
    struct writer *w = state;

    w->schema = schema;
    w->output = output;
    w->selector = (struct tam_selector){.kernels = &w->kernels, .error = error};
    TAM_TRY(tam_kernels_init(&w->kernels, TAMIS_ISA_BEST, error));
    TAM_TRY(tam_pool_new(NULL, &w->selector.pool, error));
    if (!list_encoded(w, schema) ||
        !(w->maps = tam_arena_alloc(&w->arena, w->n_encoded, sizeof *w->maps)))
        return tam_out_of_memory(error);
    TAM_TRY(tam_ipc_schema_write(&w->metadata, begin_message(w, IPC_SCHEMA), schema, error));
    TAM_TRY(end_message(w, &(struct ipc_block){0}));
    w->head_size = tam_output_position(output);
    w->is_open = true;
    return 0;
}

static int begin_file(void *state, const struct tam_field *schema, struct tam_output *output,
                      tamis_error *error)
{
    static const char head[IPC_HEAD_SIZE] = IPC_MAGIC;

    ((struct writer *)state)->is_file = true;
    tam_output_write(output, head, sizeof head);
    return begin_stream(state, schema, output, error);
}

static int write_batch(void *state, struct tam_held *batch, tamis_error *error)
{
    struct writer *w = state;
    const struct tam_span rows = {(size_t)batch->array.offset, (size_t)batch->array.length};
    struct ipc_block unlisted, *block = &unlisted;

    w->selector.owner = &batch->ref;
    w->selector.error = error;
    w->n_maps = 0;
    TAM_TRY(visit_codes(w, w->schema, &batch->array, &(size_t){0}, prepare_codes));
    w->body.maps = w->maps;
    for (size_t i = 0; i < w->schema->n_children; i++)
        TAM_TRY(tam_ipc_body_add(&w->body, &w->selector, &w->schema->children[i],
                                 batch->array.children[i], rows));
    tam_ipc_body_describe(&w->body, rows.length, &w->metadata, begin_message(w, IPC_RECORD_BATCH));
    if (w->is_file && !(block = tam_stack_push(&w->blocks, sizeof *block)))
        return tam_out_of_memory(error);
    return end_message(w, block);
}

static int finish_stream(void *state, tamis_error *error)
{
    struct writer *w = state;

    (void)error;
    write_prefix(w, 0);
    w->is_open = false;
    return 0;
}

static int write_footer(struct writer *w, tamis_error *error)
{
    const int64_t members[] = {
        [FOOTER_VERSION] = IPC_V5,
        [FOOTER_SCHEMA] = TAM_FB_LATER,
        [FOOTER_DICTIONARIES] = TAM_FB_LATER,
        [FOOTER_BATCHES] = TAM_FB_LATER,
    };
    const size_t n_dictionaries = w->blocks.count ? w->n_encoded : 0;
    struct ipc_block *dictionaries =
        tam_arena_alloc(&w->arena, n_dictionaries, sizeof *dictionaries);
    struct tam_text *footer = &w->metadata;

    if (!dictionaries)
        return tam_out_of_memory(error);
    /* By falling id, so that each comes after those within its values. */
    for (size_t i = 0; i < n_dictionaries; i++)
        dictionaries[i] = w->encoded[n_dictionaries - 1 - i].block;
    footer->size = 0;

    const size_t table = tam_fb_add_table(footer, 0, members, TAM_COUNT(members));

    TAM_TRY(tam_ipc_schema_write(footer, tam_fb_member(table, FOOTER_SCHEMA), w->schema, error));
    tam_fb_add_vector(footer, tam_fb_member(table, FOOTER_DICTIONARIES), dictionaries,
                      n_dictionaries, sizeof(struct ipc_block));
    tam_fb_add_vector(footer, tam_fb_member(table, FOOTER_BATCHES), w->blocks.items,
                      w->blocks.count, sizeof(struct ipc_block));
    TAM_TRY(check_metadata(w));
    tam_output_write(w->output, footer->data, footer->size);
    tam_output_write(w->output, &(int32_t){(int32_t)footer->size}, sizeof(int32_t));
    tam_output_write(w->output, IPC_MAGIC, IPC_MAGIC_SIZE);
    return 0;
}

static int finish_file(void *state, tamis_error *error)
{
    struct writer *w = state;

    w->selector.error = error;
    for (size_t id = w->n_encoded; id--;)
        TAM_TRY(write_merged(w, id));
    if (w->has_merged)
        TAM_TRY(drop_superseded(w, error));
    TAM_TRY(finish_stream(w, error));
    return write_footer(w, error);
}

static void close_writer(void *state)
{
    struct writer *w = state;

    /* A stream may end after any message, so one that failed ends inside a message: whoever reads
     * the pipe then fails too, and does not take a part for the whole. */
    if (w->is_open) {
        write_prefix(w, IPC_ALIGNMENT);
        tam_output_deliver(w->output);
    }
    for (size_t id = 0; id < w->n_encoded; id++) {
        tam_release(w->encoded[id].owner);
        tam_merge_free(&w->encoded[id].merge);
    }
    tam_ipc_body_free(&w->body);
    tam_text_free(&w->metadata);
    free(w->blocks.items);
    tam_arena_free(&w->arena);
    tam_pool_close(w->selector.pool);
}

const struct tam_writer tam_ipc_file_writer = {
    sizeof(struct writer), begin_file, write_batch, finish_file, close_writer,
};

const struct tam_writer tam_ipc_stream_writer = {
    sizeof(struct writer), begin_stream, write_batch, finish_stream, close_writer,
};
