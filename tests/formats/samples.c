#include "tests/formats/samples.h"

#include <lz4frame.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "formats/ipc/schema.h"
#include "formats/ipc/source.h"

static void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(TAM_MAX(size, 1));

    if (!copy)
        abort();
    return memcpy(copy, bytes, size);
}

static void forget_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    *out = *((struct batches *)stream->private_data)->schema;
    out->release = forget_schema;
    return 0;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    struct batches *batches = stream->private_data;

    out->release = NULL;
    if (batches->next == batches->end)
        return batches->failure;
    *out = batches->next->array;
    batches->next++->array.release = NULL;
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "the producer gave up";
}

static void forget_stream(struct ArrowArrayStream *stream)
{
    stream->release = NULL;
}

struct ArrowArrayStream stream_of(struct batches *batches)
{
    batches->schema = &batches->next->schema;
    return (struct ArrowArrayStream){get_schema, get_next, get_last_error, forget_stream, batches};
}

struct blob encode(struct data *batches, size_t n, tamis_output_format format)
{
    struct batches state = {.next = batches, .end = batches + n};
    struct ArrowArrayStream stream = stream_of(&state);
    const tamis_write_options options = {sizeof options, format};
    const int fd = memfd_create("sample", 0);
    tamis_error error;

    OK(tamis_write_fd(&stream, fd, "sample", &options, &error));
    for (size_t i = 0; i < n; i++)
        data_free(&batches[i]);

    const size_t size = (size_t)lseek(fd, 0, SEEK_CUR);
    const struct blob blob = {malloc(size), size};

    cr_assert_eq(pread(fd, blob.data, size, 0), (ssize_t)size);
    close(fd);
    return blob;
}

/* Gives an array other buffers, and its schema another format. */
static struct data recast(struct data data, const char *format, const struct blob *buffers,
                          size_t n)
{
    for (int64_t i = 0; i < data.array.n_buffers; i++)
        free((void *)data.array.buffers[i]);
    free(data.array.buffers);
    free((void *)data.schema.format);
    data.schema.format = copy_of(format, strlen(format) + 1);
    data.array.buffers = copy_of((const void *[3]){0}, 3 * sizeof(void *));
    data.array.n_buffers = (int64_t)n;
    data.array.null_count = 0;
    for (size_t i = 0; i < n; i++)
        data.array.buffers[i] = buffers[i].size ? copy_of(buffers[i].data, buffers[i].size) : NULL;
    return data;
}

static struct data words(const char *format)
{
    return column("x", format, "oak _ '' a-name-too-long-to-inline another-of-that-same-kind");
}

static struct data union_of(bool dense)
{
    uint8_t tags[] = {7, 3, 3, 7, 3};
    int32_t offsets[] = {0, 1, 3, 2, 4};
    const struct blob buffers[] = {{tags, sizeof tags}, {(uint8_t *)offsets, sizeof offsets}};

    return recast(STRUCT("x", NULL, words("u"), column("n", "s", "1 2 _ 4 5")),
                  dense ? "+ud:3,7" : "+us:3,7", buffers, 1 + dense);
}

static struct data list_views(void)
{
    int32_t offsets[] = {3, 0, 1, 5, 2}, sizes[] = {2, 4, 1, 0, 2};
    const struct blob buffers[] = {
        {0}, {(uint8_t *)offsets, sizeof offsets}, {(uint8_t *)sizes, sizeof sizes}};

    return recast(STRUCT("x", NULL, words("u")), "+vl", buffers, 3);
}

/* The dictionaries of the first batch differ from those of the second. */
static struct data sample_column(size_t index, bool first)
{
    switch (index) {
    case 0:
        return STRUCT("x", "T _ T T T", column("d", "d:9,2", "1 _ 3 4 5"),
                      column("t", "tsu:UTC", "1 2 3 _ 5"), column("none", "n", "_ _ _ _ _"));
    case 1:
        return words("u");
    case 2:
        return words("Z");
    case 3:
        return words("vu");
    case 4:
        return list_of("x", "+l", "2 _ 0 1 1", list_of("item", "+L", "1 2 _ 2", words("u")));
    case 5:
        return list_of("x", "+w:2", "2 2 _ 2 2", column("item", "f", "1 2 3 4 5 6 7 8 9 10"));
    case 6:
        return list_of("x", "+m", "1 _ 2 0 2",
                       STRUCT("entries", NULL, column("key", "c", "1 2 3 4 5"), words("u")));
    case 7:
        return list_views();
    case 8:
    case 9:
        return union_of(index == 9);
    case 10:
        return runs_of("x", "2 3 5", column("values", "u", "oak _ elm"));
    case 11:
        return list_of("x", "+l", "2 _ 0 3 1", runs_of("item", "1 4 6", column("v", "b", "T _ F")));
    case 12:
        return dictionary_of(column("x", "c", "2 _ 0 1 2"),
                             column("", "u", first ? "oak elm _" : "ash oak yew"));
    case 13:
        return dictionary_of(column("x", "L", "4 _ 0 3 2"),
                             first ? words("vu")
                                   : column("x", "vu", "a more-than-twelve-bytes _ b c"));
    default:
        return dictionary_of(
            column("x", "S", "1 0 _ 1 0"),
            list_of("", "+l", "1 2",
                    dictionary_of(column("item", "i", "1 0 _"),
                                  column("", "u", first ? "oak elm" : "elm ash"))));
    }
}

struct blob sample(size_t index, tamis_output_format format)
{
    struct data batches[] = {
        BATCH(sample_column(index, true), column("keep", "b", "T F T T _")),
        BATCH(sample_column(index, false), column("keep", "b", "F T F T T")),
    };

    return encode(batches, TAM_COUNT(batches), format);
}

struct blob compress(enum tam_codec codec, const void *bytes, size_t size)
{
    const size_t room = ZSTD_compressBound(size) + LZ4F_compressFrameBound(size, NULL);
    struct blob out = {malloc(room), 0};

    out.size = codec == TAM_CODEC_ZSTD ? ZSTD_compress(out.data, room, bytes, size, 1)
                                       : LZ4F_compressFrame(out.data, room, bytes, size, NULL);
    cr_assert_leq(out.size, room);
    return out;
}

static struct ipc_buffer add_compressed(struct tam_text *body, enum tam_codec codec,
                                        const void *bytes, size_t size)
{
    tam_text_append(body, &(int64_t){0}, -body->size % IPC_LEAST_ALIGNMENT);

    const size_t start = body->size;
    const struct blob frame = compress(codec, bytes, size);

    tam_text_append(body, &size, sizeof size);
    tam_text_append(body, frame.data, frame.size);
    free(frame.data);
    return (struct ipc_buffer){(int64_t)start, (int64_t)(body->size - start)};
}

struct blob compressed_sample(enum tam_codec codec)
{
    struct data batch = BATCH(words("u"), column("keep", "b", "T F T T F"));
    const void **strings = batch.array.children[0]->buffers;
    const struct ipc_node nodes[] = {{5, 1}, {5, 0}};
    struct ipc_buffer buffers[5] = {0};
    struct tam_text body = {0}, metadata = {0}, out = {0};

    buffers[0] = add_compressed(&body, codec, strings[0], 1);
    buffers[1] = add_compressed(&body, codec, strings[1], 6 * sizeof(int32_t));
    buffers[2] = add_compressed(&body, codec, strings[2], (size_t)((int32_t *)strings[1])[5]);
    buffers[4] = add_compressed(&body, codec, batch.array.children[1]->buffers[1], 1);

    const int64_t message[] = {IPC_V5, IPC_RECORD_BATCH, TAM_FB_LATER, (int64_t)body.size};
    const int64_t header[] = {5, TAM_FB_LATER, TAM_FB_LATER, TAM_FB_LATER};
    const int64_t compression = codec == TAM_CODEC_ZSTD ? IPC_ZSTD : IPC_LZ4_FRAME;
    size_t table = tam_fb_add_table(&metadata, 0, message, TAM_COUNT(message));

    table = tam_fb_add_table(&metadata, tam_fb_member(table, MESSAGE_HEADER), header,
                             TAM_COUNT(header));
    tam_fb_add_vector(&metadata, tam_fb_member(table, BATCH_NODES), nodes, 2, sizeof *nodes);
    tam_fb_add_vector(&metadata, tam_fb_member(table, BATCH_BUFFERS), buffers, 5, sizeof *buffers);
    tam_fb_add_table(&metadata, tam_fb_member(table, BATCH_COMPRESSION), &compression, 1);

    /* Without its array, the batch gives a schema and the end marker. */
    batch.array.release(&batch.array);

    const struct blob empty = encode(&batch, 1, TAMIS_OUTPUT_IPC_STREAM);

    tam_text_append(&out, empty.data, empty.size - IPC_PREFIX_SIZE);
    tam_text_append(&out, (int32_t[]){IPC_CONTINUATION, (int32_t)metadata.size}, IPC_PREFIX_SIZE);
    tam_text_append(&out, metadata.data, metadata.size);
    tam_text_append(&out, body.data, body.size);
    free(empty.data);
    tam_text_free(&metadata);
    tam_text_free(&body);
    return (struct blob){(uint8_t *)out.data, out.size};
}

struct bytes_file {
    struct tam_file shared;
    uint8_t bytes[];
};

static void free_file(struct tam_ref *ref)
{
    free(ref);
}

static int read_ranges(struct tam_file *file, const struct tam_transfer *transfers, size_t n,
                       tamis_error *error)
{
    (void)error;
    for (size_t i = 0; i < n; i++) {
        if (!tam_file_holds(file, transfers[i].from))
            cr_assert_fail("a read lies outside the file");
        memcpy(transfers[i].to, ((struct bytes_file *)file)->bytes + transfers[i].from.start,
               transfers[i].from.size);
    }
    return 0;
}

int open_bytes(const uint8_t *bytes, size_t size, bool is_mapped, tamis_source **out,
               tamis_error *error)
{
    const tamis_open_options options = {sizeof options, .max_buffer_size = 1 << 20};
    struct bytes_file *file = malloc(sizeof *file + size);

    memcpy(file->bytes, bytes, size);
    file->shared = (struct tam_file){.info.kind = TAM_FILE_SPECIAL,
                                     .size = size,
                                     .memory = is_mapped ? file->bytes : NULL,
                                     .read = read_ranges};
    tam_ref_init(&file->shared.ref, free_file);
    *out = NULL;
    return tam_ipc_open_input(tam_input_of(&file->shared), "sample", &options, out, error);
}
