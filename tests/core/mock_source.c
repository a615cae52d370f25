#include "tests/core/mock_source.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

/* A fragment, or a chunk of one: rows [next, end) of the source. */
struct part {
    struct mock *mock;
    int64_t next, end;
};

int64_t mock_value(int column, int64_t id)
{
    uint64_t seed = (uint64_t)id + 1;

    if (column == DICE)
        return (int64_t)(next_random(&seed) % 6);
    return column == DAY ? id / 1000 : id;
}

static struct part *new_part(struct mock *mock, int64_t start, int64_t end)
{
    struct part *part = malloc(sizeof *part);

    cr_assert(part && pthread_equal(pthread_self(), mock->owner));
    *part = (struct part){mock, start, end};
    return part;
}

static int64_t multiples_of_seven_below(int64_t id)
{
    return (id + 6) / 7;
}

static void identify_column(const void *context, const char *name, uint64_t identity[2])
{
    const struct mock *mock = context;

    if (!strcmp(name, "day"))
        identity[1] += mock->day_identity - mock->identity;
}

static int check(void *source, int64_t index, const uint8_t *wanted, tamis_error *error)
{
    const struct mock *mock = source;

    (void)error;
    return index && index == mock->unreadable && wanted[1 + DICE] ? ENOTSUP : 0;
}

static int describe(void *source, int64_t index, tamis_fragment_info *info, tamis_error *error)
{
    struct mock *mock = source;
    const int64_t number = mock->first_fragment + index, start = number * mock->fragment_rows;

    (void)error;
    mock->descriptions++;
    if (mock->has_falling_ids)
        info->id = -index;
    if (!mock->hides_rows && number < mock->n_fragments)
        info->rows = mock->fragment_rows;
    if (mock->identity)
        info->identity[1] = mock->identity + (uint64_t)number;
    if (mock->day_identity)
        info->identify_column = identify_column;
    info->identity_is_unique = !mock->identity_is_a_version;
    info->context = mock;
    if (!mock->deletes_every_seventh)
        info->deleted_rows = 0;
    else if (!mock->hides_rows)
        info->deleted_rows =
            multiples_of_seven_below(start + mock->fragment_rows) - multiples_of_seven_below(start);
    return 0;
}

static int open_fragment(void *source, int64_t index, void **fragment, tamis_error *error)
{
    struct mock *mock = source;
    const int64_t number = mock->first_fragment + index;

    (void)error;
    if (number == mock->n_fragments)
        return 0;
    if (number && number == mock->failing_open)
        return EACCES;
    *fragment = new_part(mock, number * mock->fragment_rows, (number + 1) * mock->fragment_rows);
    mock->fragments_opened++;
    mock->open_fragments++;
    mock->most_open_fragments = TAM_MAX(mock->most_open_fragments, mock->open_fragments);
    return 0;
}

static int next_chunk(void *state, void **chunk, int64_t *rows, tamis_error *error)
{
    struct part *fragment = state;

    (void)error;
    *rows = TAM_MIN(fragment->mock->chunk_rows, fragment->end - fragment->next);
    if (!*rows)
        return 0;
    *chunk = new_part(fragment->mock, fragment->next, fragment->next + *rows);
    fragment->next += *rows;
    fragment->mock->chunks_opened++;
    fragment->mock->open_chunks++;
    return 0;
}

struct answer {
    const void *buffers[2], *dictionary_buffers[2];
    struct ArrowArray dictionary;
    int64_t values[];
};

static void release_answer(struct ArrowArray *array)
{
    free(array->private_data);
    array->release = NULL;
}

static void release_nothing(struct ArrowArray *array)
{
    array->release = NULL;
}

static void encode_dice(struct ArrowArray *array)
{
    static const int64_t faces[] = {5, 4, 3, 2, 1, 0};
    struct answer *answer = array->private_data;

    for (size_t i = 0; i < (size_t)array->length; i++)
        tam_store_int(answer->values, i, 4, 5 - answer->values[i]);
    answer->dictionary_buffers[1] = faces;
    answer->dictionary = (struct ArrowArray){.length = 6,
                                             .n_buffers = 2,
                                             .buffers = answer->dictionary_buffers,
                                             .release = release_nothing};
    array->dictionary = &answer->dictionary;
}

static int read_rows(void *state, const tamis_read_request *request, struct ArrowArray *out,
                     tamis_error *error)
{
    const struct part *chunk = state;
    struct mock *mock = chunk->mock;
    const int64_t first = chunk->next + request->start,
                  rows = request->rows + mock->extra_rows_read;
    int64_t length = 0;

    if (request->start < 0 || first + request->rows > chunk->end || !*request->wanted)
        return ERANGE;
    mock->columns_begun |= 1U << request->column;
    while (mock->reads_in_pairs && mock->columns_begun == 1U << request->column)
        sched_yield();
    if (request->column == DICE && mock->failing_row && mock->failing_row >= first &&
        mock->failing_row < first + rows) {
        (void)snprintf(error->message, sizeof error->message, "bad\nsector");
        return EIO;
    }

    const int64_t n_long =
        TAM_MIN(first + rows, mock->long_rows[1]) - TAM_MAX(first, mock->long_rows[0]);

    if (request->max_bytes && n_long > request->max_bytes >> 20) {
        mock->reads_refused++;
        return EOVERFLOW;
    }

    struct answer *answer = calloc(1, sizeof *answer + (size_t)rows * sizeof *answer->values);

    if (!answer)
        return ENOMEM;
    for (int64_t i = 0; i < rows; i++)
        if (!mock->reads_selected_only || !request->selection ||
            tam_bit(request->selection, (size_t)i))
            answer->values[length++] = mock_value((int)request->column, first + i);
    for (int64_t i = 0; mock->decodes && request->needed && i < rows; i++)
        if (!tam_bit(request->needed, (size_t)i))
            answer->values[i] = -77;
    answer->buffers[1] = answer->values;
    *out = (struct ArrowArray){.length = length,
                               .n_buffers = 2,
                               .buffers = answer->buffers,
                               .release = release_answer,
                               .private_data = answer};
    if (mock->decodes && request->column == DICE && request->accepts_codes) {
        encode_dice(out);
        mock->coded_reads++;
    }
    mock->rows_read[request->column] += length;
    mock->reads_off_thread += !pthread_equal(pthread_self(), mock->owner);
    return 0;
}

static int live_rows(void *state, int64_t start, int64_t rows, uint64_t *bitmap, tamis_error *error)
{
    const struct part *chunk = state;

    (void)error;
    for (int64_t i = 0; i < rows; i++)
        if ((chunk->next + start + i) % 7 == 0)
            tam_clear_bit(bitmap, (size_t)i);
    return 0;
}

static void close_chunk(void *state)
{
    struct part *chunk = state;

    cr_assert(pthread_equal(pthread_self(), chunk->mock->owner) && chunk->mock->open_fragments);
    chunk->mock->open_chunks--;
    free(chunk);
}

static void close_fragment(void *state)
{
    struct part *fragment = state;

    fragment->mock->open_fragments--;
    free(fragment);
}

static void close_source(void *source)
{
    struct mock *mock = source;

    cr_assert(!mock->closed && !mock->open_fragments && !mock->open_chunks);
    mock->closed = true;
}

tamis_source *mock_source(struct mock *mock)
{
    const tamis_source_callbacks callbacks = {.size = sizeof callbacks,
                                              .describe = describe,
                                              .open_fragment = open_fragment,
                                              .next_chunk = next_chunk,
                                              .read = read_rows,
                                              .live_rows = live_rows,
                                              .close_chunk = close_chunk,
                                              .close_fragment = close_fragment,
                                              .close_source = close_source,
                                              .one_pass = mock->one_pass,
                                              .check = mock->unreadable ? check : NULL,
                                              .decodes = mock->decodes};
    const int64_t n_fragments = mock->n_fragments - mock->first_fragment;
    struct data empty =
        BATCH(column("id", "l", ""), column("day", "l", ""), column("dice", "l", ""));
    tamis_source *source;
    tamis_error error;

    mock->owner = pthread_self();
    if (!mock->chunk_rows)
        mock->chunk_rows = mock->fragment_rows;
    OK(tamis_source_new(&empty.schema, mock->hides_fragments ? TAMIS_UNKNOWN : n_fragments,
                        &callbacks, mock, &source, &error));
    data_free(&empty);
    return source;
}
