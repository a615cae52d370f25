#include "formats/lance/v21/buffer.h"

#include "base/mask.h"

/* A guess comes from a few values, so it is trusted only this far. */
#define MOST_EXPECTED ((size_t)64 << 20)

int tam_v21_job_begin(struct tam_v21_job *job, const struct tam_lance_context *context,
                      struct tam_budget budget, tamis_error *error)
{
    struct tam_buffer *memory;

    *job = (struct tam_v21_job){
        .context = context, .kernels = &context->kernels, .error = error, .budget = budget};
    TAM_TRY(tam_buffer_new(context->pool, sizeof *job->scratch, &memory, error));
    job->memory.owner = &memory->ref;
    job->scratch = memory->data;
    return 0;
}

void tam_v21_job_end(struct tam_v21_job *job)
{
    tam_v21_buffer_free(&job->memory);
    tam_v21_buffer_free(&job->inflated);
    tam_v21_buffer_free(&job->decoded);
    tam_v21_buffer_free(&job->offsets);
    tam_general_clear(&job->general);
}

int tam_v21_grow(struct tam_v21_job *job, struct tam_v21_buffer *buffer, size_t more)
{
    const size_t limit = job->context->max_buffer_size;
    const size_t guess = TAM_MAX(2 * buffer->capacity, TAM_MIN(buffer->expected, MOST_EXPECTED));
    struct tam_buffer *larger;

    if (more > limit - buffer->size)
        return TAM_FAIL(job->error, EOVERFLOW,
                        "a decoded buffer is larger than max_buffer_size, %zu bytes", limit);
    TAM_TRY(tam_budget_check(&job->budget, buffer->size + more, job->error));

    const size_t most = TAM_MIN(limit, job->budget.left);
    const size_t capacity = TAM_MAX(buffer->size + more, TAM_MIN(guess, most));

    TAM_TRY(tam_buffer_new(job->context->pool, capacity, &larger, job->error));
    if (buffer->data)
        memcpy(larger->data, buffer->data, buffer->size);
    tam_release(buffer->owner);
    buffer->owner = &larger->ref;
    buffer->data = larger->data;
    buffer->capacity = capacity;
    return 0;
}

int tam_v21_give(struct tam_v21_job *job, struct tam_v21_buffer *buffer, struct ArrowArray *array,
                 size_t index)
{
    TAM_TRY(tam_v21_reserve(job, buffer, 0));
    TAM_TRY(tam_budget_spend(&job->budget, buffer->size, job->error));
    tam_array_keep(array, buffer->owner);
    array->buffers[index] = buffer->data;
    return 0;
}

/* Extends the stored words, with zeros, to hold n more bits. */
static int extend(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap, size_t n)
{
    struct tam_v21_buffer *words = &bitmap->words;
    const size_t more = 8 * tam_words(bitmap->length + n) - words->size;
    const bool was_stored = words->data;

    TAM_TRY(tam_v21_reserve(job, words, more));
    memset(tam_v21_end(words), 0, more);
    words->size += more;
    if (!was_stored)
        tam_mask_fill((uint64_t *)words->data, bitmap->length);
    return 0;
}

int tam_v21_add_same(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap, bool bit, size_t n)
{
    TAM_TRY(extend(job, bitmap, n));
    if (bit)
        tam_mask_assign((uint64_t *)bitmap->words.data, bitmap->length, bitmap->length + n, true);
    bitmap->length += n;
    return 0;
}

int tam_v21_add_ones(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap, size_t n)
{
    if (bitmap->words.data)
        return tam_v21_add_same(job, bitmap, true, n);
    bitmap->length += n;
    return 0;
}

static void append(const struct tamis_kernels *kernels, struct tam_v21_bitmap *bitmap,
                   const void *bits, size_t offset, size_t n)
{
    uint64_t *word = (uint64_t *)bitmap->words.data + bitmap->length / 64;
    const size_t lead = TAM_MIN(-bitmap->length % 64, n);

    if (lead)
        *word++ |= tam_load_bits(bits, offset, lead) << bitmap->length % 64;
    kernels->logic[TAM_COPY](word, bits, offset + lead, n - lead);
    bitmap->length += n;
}

int tam_v21_add_bits(struct tam_v21_job *job, struct tam_v21_bitmap *bitmap, const void *bits,
                     size_t per_row, struct tam_rows rows)
{
    const struct tamis_kernels *kernels = job->kernels;

    TAM_TRY(extend(job, bitmap, rows.count * per_row));
    if (!rows.mask) {
        append(kernels, bitmap, bits, rows.start * per_row, rows.length * per_row);
    } else if (per_row == 1) {
        kernels->compact_bits(job->scratch->compacted, bits, rows.start, rows.mask, rows.length);
        append(kernels, bitmap, job->scratch->compacted, 0, rows.count);
    } else {
        for (size_t from, to = 0; tam_next_run(rows.mask, rows.length, &from, &to);)
            append(kernels, bitmap, bits, (rows.start + from) * per_row, (to - from) * per_row);
    }
    return 0;
}

void tam_v21_give_validity(const struct tam_v21_job *job, const struct tam_v21_bitmap *bitmap,
                           struct ArrowArray *array)
{
    const void *words = bitmap->words.data;
    const size_t nulls = words ? bitmap->length - job->kernels->count(words, 0, bitmap->length) : 0;

    if (!nulls)
        return;
    tam_array_keep(array, bitmap->words.owner);
    array->buffers[0] = words;
    array->null_count = (int64_t)nulls;
}
