#include "arrow/array.h"

#include <stdlib.h>

#include "arrow/view.h"

/* One allocation: this, the children and the dictionary, then the lists of children, buffers and
 * owners. */
struct node {
    struct tam_ref **owners;
    size_t n_owners;
    struct ArrowArray below[];
};

static void release_node(struct ArrowArray *array)
{
    struct node *node = array->private_data;

    for (int64_t i = 0; i < array->n_children; i++)
        tam_array_release(array->children[i]);
    if (array->dictionary)
        tam_array_release(array->dictionary);
    for (size_t i = 0; i < node->n_owners; i++)
        tam_release(node->owners[i]);
    free(node);
    array->release = NULL;
}

int tam_array_new(const struct tam_field *field, size_t length, size_t n_data_buffers,
                  struct ArrowArray *out, tamis_error *error)
{
    const size_t n_children = field->n_children, n_below = n_children + (field->dictionary != NULL);
    const size_t n_buffers = tam_field_buffers(field) + n_data_buffers;
    const size_t size = sizeof(struct node) + n_below * sizeof(struct ArrowArray) +
                        (n_children + 3 * n_buffers + 1) * sizeof(void *);
    struct node *node = calloc(1, size);

    if (!node)
        return tam_out_of_memory(error);

    struct ArrowArray **children = (struct ArrowArray **)(node->below + n_below);
    const void **buffers = (const void **)(children + n_children);

    node->owners = (struct tam_ref **)(buffers + n_buffers);
    for (size_t i = 0; i < n_children; i++)
        children[i] = &node->below[i];
    *out = (struct ArrowArray){.length = (int64_t)length,
                               .null_count = field->layout == TAM_LAYOUT_NULL ? (int64_t)length : 0,
                               .n_buffers = (int64_t)n_buffers,
                               .n_children = (int64_t)n_children,
                               .buffers = buffers,
                               .children = children,
                               .dictionary = field->dictionary ? &node->below[n_children] : NULL,
                               .release = release_node,
                               .private_data = node};
    return 0;
}

void tam_array_keep(struct ArrowArray *array, struct tam_ref *owner)
{
    struct node *node = array->private_data;

    tam_retain(owner);
    node->owners[node->n_owners++] = owner;
}

void *tam_array_alloc(struct ArrowArray *array, size_t index, struct tam_pool *pool, size_t size)
{
    struct node *node = array->private_data;
    struct tam_buffer *buffer;

    if (tam_buffer_new(pool, size, &buffer, NULL))
        return NULL;
    node->owners[node->n_owners++] = &buffer->ref;
    array->buffers[index] = buffer->data;
    return buffer->data;
}

int tam_stream_status(struct ArrowArrayStream *stream, int status, tamis_error *error)
{
    if (!status)
        return 0;

    const tamis_error *cause = tamis_stream_error(stream);

    if (cause) {
        tam_error_copy(error, cause);
        tam_error_prefix(error, "the input stream failed");
        return status;
    }

    const char *message = stream->get_last_error ? stream->get_last_error(stream) : NULL;

    if (message && *message)
        return TAM_FAIL(error, status, "the input stream failed: %s", message);
    return TAM_FAIL(error, status, "the input stream failed with error %d", status);
}

static void destroy_held(struct tam_ref *ref)
{
    struct tam_held *held = (struct tam_held *)ref;

    tam_array_release(&held->array);
    free(held);
}

int tam_array_hold(struct ArrowArray *array, struct tam_held **out, tamis_error *error)
{
    struct tam_held *held = malloc(sizeof *held);

    if (!held) {
        tam_array_release(array);
        return tam_out_of_memory(error);
    }
    tam_ref_init(&held->ref, destroy_held);
    held->array = *array;
    array->release = NULL;
    *out = held;
    return 0;
}

int tam_array_share(const struct tam_field *field, const struct ArrowArray *array, size_t start,
                    size_t length, struct tam_ref *owner, struct ArrowArray *out,
                    tamis_error *error)
{
    int status = 0;

    TAM_TRY(tam_array_new(field, length, tam_data_buffers(field, array), out, error));
    tam_array_keep(out, owner);
    for (int64_t i = 0; i < out->n_buffers; i++)
        out->buffers[i] = array->buffers[i];
    out->offset = array->offset + (int64_t)start;
    if (length && tam_validity(field, array))
        out->null_count = out->length == array->length ? array->null_count : -1;
    else if (tam_field_has_validity(field))
        out->buffers[0] = NULL;

    for (size_t i = 0; !status && i < field->n_children; i++) {
        const struct ArrowArray *child = array->children[field->children[i].position];

        status = tam_array_share(&field->children[i], child, 0, (size_t)child->length, owner,
                                 out->children[i], error);
    }
    if (!status && field->dictionary)
        status = tam_array_share(field->dictionary, array->dictionary, 0,
                                 (size_t)array->dictionary->length, owner, out->dictionary, error);
    if (status)
        tam_array_release(out);
    return status;
}
