#include "formats/descriptor/descriptor.h"

#include <stdlib.h>

#include "scan/scan.h"

int tam_descriptor_new(tamis_descriptor **out, tamis_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return tam_out_of_memory(error);
    return tam_descriptor_settle(tamis_dataset_cache_new(1, &(*out)->cache, error), out);
}

int tam_descriptor_settle(int status, tamis_descriptor **descriptor)
{
    if (status) {
        tamis_descriptor_free(*descriptor);
        *descriptor = NULL;
    }
    return status;
}

int tam_descriptor_note_plan(tamis_descriptor *descriptor, const tamis_scan *scan,
                             tamis_estimate estimate, tamis_error *error)
{
    const struct tam_zonemap_list *list = &scan->zonemaps;
    tamis_descriptor *d = descriptor;

    d->is_planned = true;
    d->estimate = estimate;
    if (!(d->warnings = tam_arena_alloc(&d->arena, list->n_warnings, sizeof *d->warnings)))
        return tam_out_of_memory(error);
    for (; d->n_warnings < list->n_warnings; d->n_warnings++) {
        const char *text = list->warnings[d->n_warnings];

        if (!(d->warnings[d->n_warnings] = tam_arena_copy(&d->arena, text, strlen(text))))
            return tam_out_of_memory(error);
    }
    return 0;
}

void tamis_descriptor_free(tamis_descriptor *descriptor)
{
    if (!descriptor)
        return;
    tamis_dataset_cache_free(descriptor->cache);
    tamis_builder_free(descriptor->builder);
    json_decref(descriptor->json);
    json_decref(descriptor->table_schema);
    tam_arena_free(&descriptor->arena);
    free(descriptor);
}

static int check_size(size_t size, tamis_error *error)
{
    if (size > TAMIS_MAX_DESCRIPTOR_SIZE)
        return TAM_FAIL(error, EOVERFLOW, "the descriptor is longer than %d MiB",
                        TAMIS_MAX_DESCRIPTOR_SIZE >> 20);
    return 0;
}

int tamis_descriptor_from_json(const void *json, size_t size, tamis_descriptor **out,
                               tamis_error *error)
{
    int status;

    *out = NULL;
    TAM_TRY(check_size(size, error));
    TAM_TRY(tam_descriptor_new(out, error));
    if (!(status = tam_json_parse((struct tam_bytes){json, size}, "the descriptor", &(*out)->json,
                                  error)))
        status = tam_descriptor_read(*out, error);
    return tam_descriptor_settle(status, out);
}

int tamis_descriptor_to_json(const tamis_descriptor *descriptor, char **json, tamis_error *error)
{
    TAM_TRY(tam_json_print(descriptor->json, JSON_ENSURE_ASCII, json, error));

    /* With room for the end of a line. */
    const int status = check_size(strlen(*json) + 2, error);

    if (status) {
        free(*json);
        *json = NULL;
    }
    return status;
}

const char *tamis_descriptor_warning(const tamis_descriptor *descriptor, size_t index)
{
    return index < descriptor->n_warnings ? descriptor->warnings[index] : NULL;
}

const tamis_split *tamis_descriptor_splits(const tamis_descriptor *descriptor, size_t *n_splits)
{
    *n_splits = descriptor->query.n_splits;
    return descriptor->query.splits;
}

uint64_t tamis_descriptor_source_version(const tamis_descriptor *descriptor)
{
    return descriptor->open.version;
}
