#include "formats/ipc/dictionary.h"

#include <pthread.h>
#include <stdlib.h>

#include "arrow/validate.h"
#include "encoding/concat.h"
#include "formats/ipc/column.h"

struct tam_ipc_dictionary {
    struct tam_ref ref;
    const struct tam_field *field;
    const struct tam_ipc_context *context;
    size_t length, n_bound;

    pthread_mutex_t lock; /* over all below */
    struct tam_arena arena;
    struct tam_ipc_batch **parts;
    size_t n_parts;
    struct tam_held *values;   /* of the parts read so far */
    struct tam_concat *joined; /* the parts as one array, once there are several */
    size_t n_joined, joined_length;
};

static void destroy(struct tam_ref *ref)
{
    struct tam_ipc_dictionary *dictionary = (struct tam_ipc_dictionary *)ref;

    if (dictionary->values)
        tam_release(&dictionary->values->ref);
    tam_concat_free(dictionary->joined);
    for (size_t i = 0; i < dictionary->n_parts; i++)
        tam_ipc_batch_release(dictionary->parts[i]);
    tam_arena_free(&dictionary->arena);
    pthread_mutex_destroy(&dictionary->lock);
    free(dictionary);
}

int tam_ipc_dictionary_new(const struct tam_field *values, const struct tam_ipc_context *context,
                           struct tam_ipc_dictionary **out, tamis_error *error)
{
    struct tam_ipc_dictionary *dictionary = malloc(sizeof *dictionary);

    if (!dictionary)
        return tam_out_of_memory(error);
    *dictionary = (struct tam_ipc_dictionary){
        .field = values, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
    tam_ref_init(&dictionary->ref, destroy);
    *out = dictionary;
    return 0;
}

size_t tam_ipc_dictionary_length(const struct tam_ipc_dictionary *dictionary)
{
    return dictionary->length;
}

void tam_ipc_dictionary_retain(struct tam_ipc_dictionary *dictionary)
{
    tam_retain(&dictionary->ref);
}

void tam_ipc_dictionary_release(struct tam_ipc_dictionary *dictionary)
{
    if (dictionary)
        tam_release(&dictionary->ref);
}

int tam_ipc_dictionary_append(struct tam_ipc_dictionary *dictionary, struct tam_ipc_batch *batch,
                              tamis_error *error)
{
    const size_t length = dictionary->length + batch->rows;
    struct tam_ipc_batch **parts;

    if (length > TAM_MAX_ROWS) {
        tam_ipc_batch_release(batch);
        return IPC_CORRUPT(error, "a dictionary has %zu values", length);
    }
    pthread_mutex_lock(&dictionary->lock);
    parts = tam_arena_grow(&dictionary->arena, dictionary->parts, dictionary->n_parts,
                           sizeof(struct tam_ipc_batch *));
    if (parts) {
        parts[dictionary->n_parts++] = batch;
        dictionary->parts = parts;
        dictionary->length = length;
    }
    pthread_mutex_unlock(&dictionary->lock);
    if (parts)
        return 0;
    tam_ipc_batch_release(batch);
    return tam_out_of_memory(error);
}

int tam_ipc_dictionary_bind(struct tam_ipc_dictionary *dictionary,
                            struct tam_ipc_dictionary *const *dictionaries, tamis_error *error)
{
    while (dictionary->n_bound < dictionary->n_parts) {
        struct tam_ipc_batch *part = dictionary->parts[dictionary->n_bound++];

        tam_ipc_batch_bind(part, dictionaries);
        if (!tam_ipc_batch_bound_alike(dictionary->parts[0], part))
            return TAM_FAIL(error, ENOTSUP,
                            "a dictionary is extended after one inside it was replaced");
    }
    return 0;
}

static int read_part(struct tam_ipc_batch *part, struct tam_held **out, tamis_error *error)
{
    struct ArrowArray array;

    TAM_TRY(tam_ipc_read_whole(part, &array, error));
    return tam_array_hold(&array, out, error);
}

static int join_parts(struct tam_ipc_dictionary *dictionary, size_t length, struct tam_held **out,
                      tamis_error *error)
{
    const struct tam_ipc_context *context = dictionary->context;
    struct tam_decoder decoder = tam_decoder_unlimited(&context->kernels, context->pool, error);
    struct ArrowArray array;

    if (!dictionary->joined)
        TAM_TRY(tam_concat_new(&decoder, dictionary->field, 0, &dictionary->joined));
    while (dictionary->joined_length < length) {
        struct tam_held *part;

        TAM_TRY(read_part(dictionary->parts[dictionary->n_joined++], &part, error));

        const int status = tam_concat_append(&decoder, dictionary->joined, part);

        dictionary->joined_length += (size_t)part->array.length;
        tam_release(&part->ref);
        TAM_TRY(status);
    }
    TAM_TRY(tam_concat_snapshot(&decoder, dictionary->joined, &array));
    return tam_array_hold(&array, out, error);
}

/* Makes `values` at least that long. A lone batch is used without a copy. */
static int load(struct tam_ipc_dictionary *dictionary, size_t length, tamis_error *error)
{
    struct tam_held *values;

    if (dictionary->values && (size_t)dictionary->values->array.length >= length)
        return 0;

    const int status = length && length == dictionary->parts[0]->rows
                           ? read_part(dictionary->parts[0], &values, error)
                           : join_parts(dictionary, length, &values, error);

    if (status) {
        tam_concat_free(dictionary->joined);
        dictionary->joined = NULL;
        dictionary->n_joined = dictionary->joined_length = 0;
        tam_error_prefix(error, "its dictionary");
        return status;
    }
    if (dictionary->values)
        tam_release(&dictionary->values->ref);
    dictionary->values = values;
    return 0;
}

int tam_ipc_dictionary_read(struct tam_ipc_dictionary *dictionary, size_t length,
                            struct ArrowArray *out, tamis_error *error)
{
    pthread_mutex_lock(&dictionary->lock);

    int status = load(dictionary, length, error);

    if (!status)
        status = tam_array_share(dictionary->field, &dictionary->values->array, 0, length,
                                 &dictionary->values->ref, out, error);
    pthread_mutex_unlock(&dictionary->lock);
    return status;
}
