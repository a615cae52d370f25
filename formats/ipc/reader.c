#include "formats/ipc/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/ipc/dictionary.h"

static int reset_dictionary(struct tam_ipc_reader *reader, size_t index, tamis_error *error)
{
    struct tam_ipc_dictionary *empty;

    TAM_TRY(tam_ipc_dictionary_new(reader->schema.dictionaries[index].field->dictionary,
                                   reader->context, &empty, error));
    tam_ipc_dictionary_release(reader->dictionaries[index]);
    reader->dictionaries[index] = empty;
    return 0;
}

/* Dictionaries start empty: a column of nulls may come before its dictionary does. */
static int read_schema(struct tam_ipc_reader *reader, tamis_error *error)
{
    TAM_TRY(tam_ipc_schema_read(&reader->arena, reader->messages.current.header, &reader->schema,
                                error));
    reader->dictionaries = tam_arena_alloc(&reader->arena, reader->schema.n_dictionaries,
                                           sizeof(struct tam_ipc_dictionary *));
    if (!reader->dictionaries)
        return tam_out_of_memory(error);
    for (size_t i = 0; i < reader->schema.n_dictionaries; i++)
        TAM_TRY(reset_dictionary(reader, i, error));
    return 0;
}

int tam_ipc_reader_open(const struct tam_ipc_context *context, struct tam_input input,
                        struct tam_ipc_reader **out, tamis_error *error)
{
    struct tam_ipc_reader *reader = calloc(1, sizeof *reader);
    int status;

    if (!reader) {
        tam_input_close(&input);
        return tam_out_of_memory(error);
    }
    reader->context = context;
    if ((status = tam_ipc_messages_open(&reader->messages, input, context->pool, error)) ||
        (status = read_schema(reader, error)))
        tam_ipc_reader_close(reader);
    else
        *out = reader;
    return status;
}

void tam_ipc_reader_close(struct tam_ipc_reader *reader)
{
    if (!reader)
        return;
    for (size_t i = 0; reader->dictionaries && i < reader->schema.n_dictionaries; i++)
        tam_ipc_dictionary_release(reader->dictionaries[i]);
    tam_ipc_messages_close(&reader->messages);
    tam_arena_free(&reader->arena);
    free(reader);
}

static int read_dictionary(struct tam_ipc_reader *reader, tamis_error *error)
{
    const struct tam_ipc_message *message = &reader->messages.current;
    const int64_t id = tam_fb_int(message->header, DICTIONARY_ID, 8, 0);
    const struct tam_ipc_encoding *encoding = tam_ipc_schema_find(&reader->schema, id);
    struct tam_ipc_batch *batch;

    if (!encoding)
        return IPC_CORRUPT(error, "no field uses dictionary %" PRId64, id);

    const size_t index = (size_t)(encoding - reader->schema.dictionaries);

    if (!tam_fb_int(message->header, DICTIONARY_IS_DELTA, 1, 0)) {
        /* In a file nothing tells which batches came before the replacement. */
        if (reader->messages.footer && tam_ipc_dictionary_length(reader->dictionaries[index]))
            return IPC_CORRUPT(error, "the dictionary of \"%s\" is replaced within a file",
                               encoding->field->name);
        TAM_TRY(reset_dictionary(reader, index, error));
    }
    TAM_TRY(tam_ipc_batch_new(reader->context, &encoding->layout, message,
                              tam_fb_table(message->header, DICTIONARY_DATA), &batch, error));
    return tam_ipc_dictionary_append(reader->dictionaries[index], batch, error);
}

int tam_ipc_reader_next(struct tam_ipc_reader *reader, struct tam_ipc_batch **out,
                        tamis_error *error)
{
    const struct tam_ipc_message *message = &reader->messages.current;

    *out = NULL;
    while (message->kind != IPC_END) {
        TAM_TRY(tam_ipc_messages_next(&reader->messages, error));
        if (message->kind == IPC_SCHEMA)
            return IPC_CORRUPT(error, "a second schema follows the first");
        if (message->kind == IPC_RECORD_BATCH)
            break;
        if (message->kind == IPC_DICTIONARY_BATCH)
            TAM_TRY(read_dictionary(reader, error));
    }
    if (message->kind == IPC_END)
        return 0;

    /* Only now, as a dictionary may come before one that its values use. */
    for (size_t i = 0; i < reader->schema.n_dictionaries; i++)
        TAM_TRY(tam_ipc_dictionary_bind(reader->dictionaries[i], reader->dictionaries, error));
    TAM_TRY(tam_ipc_batch_new(reader->context, &reader->schema.layout, message, message->header,
                              out, error));
    tam_ipc_batch_bind(*out, reader->dictionaries);
    return 0;
}
