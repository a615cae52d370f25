#include "formats/parquet/body.h"

#include <libdeflate.h>

/* A header is small unless it has long bounds. */
enum { USUAL_HEADER = 256, HEADER_GROWTH = 64, LARGEST_HEADER = 64 << 20 };

enum { PREFIX_MARGIN = 4096 };

/* Sets *is_sound to false for a size that is absent or out of range. */
static size_t size_of(struct tam_thrift_value value, bool *is_sound)
{
    const int64_t size = tam_thrift_int(value, -1);

    *is_sound &= size >= 0 && size <= INT32_MAX;
    return (size_t)size;
}

static bool parse_header(struct tam_bytes bytes, struct tam_parquet_header *out)
{
    struct tam_byte_reader reader = {bytes, false};
    struct tam_thrift_struct page;
    bool is_sound = true;

    tam_thrift_take_struct(&reader, &page);
    *out = (struct tam_parquet_header){.kind = tam_thrift_int(page.fields[PAGE_KIND], -1),
                                       .size = bytes.size - reader.rest.size,
                                       .crc = page.fields[PAGE_CRC],
                                       .is_compressed = true};
    out->stored_size = size_of(page.fields[PAGE_STORED_SIZE], &is_sound);
    out->raw_size = size_of(page.fields[PAGE_RAW_SIZE], &is_sound);
    if (out->kind == PARQUET_DATA_PAGE_V2) {
        const struct tam_thrift_struct v2 = tam_thrift_fields(page.fields[PAGE_V2]);

        out->n_values = size_of(v2.fields[V2_VALUES], &is_sound);
        out->rep_size = size_of(v2.fields[V2_REP_SIZE], &is_sound);
        out->def_size = size_of(v2.fields[V2_DEF_SIZE], &is_sound);
        out->encoding = tam_thrift_int(v2.fields[V2_ENCODING], -1);
        out->statistics = v2.fields[V2_STATISTICS];
        /* parquet-cpp 1 compressed pages that it said it did not. */
        out->is_compressed =
            tam_thrift_int(v2.fields[V2_IS_COMPRESSED], true) || out->stored_size != out->raw_size;
    } else if (out->kind == PARQUET_DATA_PAGE || out->kind == PARQUET_DICTIONARY_PAGE) {
        /* The header of a dictionary begins with the same two fields. */
        const struct tam_thrift_struct v1 = tam_thrift_fields(
            page.fields[out->kind == PARQUET_DATA_PAGE ? PAGE_V1 : PAGE_DICTIONARY]);

        out->n_values = size_of(v1.fields[V1_VALUES], &is_sound);
        out->encoding = tam_thrift_int(v1.fields[V1_ENCODING], -1);
        out->rep_encoding = tam_thrift_int(v1.fields[V1_REP_ENCODING], -1);
        out->def_encoding = tam_thrift_int(v1.fields[V1_DEF_ENCODING], -1);
        out->statistics = v1.fields[V1_STATISTICS];
    }
    return is_sound && out->rep_size + out->def_size <= TAM_MIN(out->stored_size, out->raw_size);
}

static int bad_header(const struct tam_decoder *decoder)
{
    return tam_corrupt(decoder, "its header is malformed");
}

static int check_size(const struct tam_decoder *decoder, const struct tam_parquet_header *header,
                      uint64_t room)
{
    return header->stored_size > room - header->size
               ? tam_corrupt(decoder, "it claims more bytes than its column has")
               : 0;
}

int tam_parquet_header_read(const struct tam_decoder *decoder, struct tam_file *file,
                            struct tam_extent range, struct tam_parquet_header *out,
                            struct tam_slice *bytes)
{
    for (uint64_t size = USUAL_HEADER;; size *= HEADER_GROWTH) {
        const struct tam_extent start = {range.start, TAM_MIN(size, range.size)};

        TAM_TRY(tam_file_read(file, decoder->pool, start, bytes, decoder->error));
        if (parse_header(bytes->bytes, out))
            return check_size(decoder, out, range.size);
        if (size >= TAM_MIN(range.size, LARGEST_HEADER))
            return bad_header(decoder);
        tam_release(bytes->owner);
    }
}

static struct tam_slice share(struct tam_ref *owner, struct tam_bytes bytes)
{
    tam_retain(owner);
    return (struct tam_slice){bytes, owner};
}

/* Sets out->n_values, and returns how many of the `size` bytes of data are likely to hold those. */
static size_t choose_prefix(struct tam_parquet_body *out, size_t first_rows, size_t size)
{
    const struct tam_parquet_header *header = &out->header;
    const size_t n = out->n_values = header->n_values;

    /* The other encodings do not keep each value in one place, or must be decoded to their end. */
    if (!first_rows || first_rows >= n ||
        (header->encoding != PARQUET_PLAIN && !tam_parquet_is_coded(header->encoding)))
        return size;
    out->n_values = first_rows;

    const uint64_t share = (uint64_t)size * first_rows / n;
    const size_t levels = header->kind == PARQUET_DATA_PAGE ? n / 7 : 0;

    return TAM_MIN(levels + share + share / 16 + PREFIX_MARGIN, size);
}

/* Takes a page apart. If its data is compressed, makes room for it and fills in *inflation. */
static int open_body(struct tam_decoder *decoder, enum tam_parquet_codec codec,
                     struct tam_slice page, size_t first_rows, struct tam_parquet_body *out,
                     struct tam_inflation *inflation)
{
    const struct tam_parquet_header *header = &out->header;

    if (!parse_header(page.bytes, &out->header))
        return bad_header(decoder);
    TAM_TRY(check_size(decoder, header, page.bytes.size));

    const uint8_t *body = page.bytes.data + header->size;
    const size_t levels_size = header->rep_size + header->def_size;
    const struct tam_bytes data = {body + levels_size, header->stored_size - levels_size};
    const size_t size = header->raw_size - levels_size;
    const size_t prefix = choose_prefix(out, first_rows, size);
    struct tam_growing room = {0};

    if (header->crc.kind &&
        libdeflate_crc32(0, body, header->stored_size) != (uint32_t)header->crc.number)
        return tam_corrupt(decoder, "its checksum does not match");
    out->levels = share(page.owner, (struct tam_bytes){body, levels_size});
    if (codec == PARQUET_UNCOMPRESSED || !header->is_compressed || !size) {
        out->data = share(page.owner, (struct tam_bytes){data.data, TAM_MIN(data.size, size)});
        return 0;
    }
    TAM_TRY(tam_parquet_check_ratio(codec, data.size, size, decoder->error));

    const size_t wanted = tam_parquet_prefix_pays(codec, prefix, size) ? prefix : size;

    TAM_TRY(tam_growing_reserve(decoder, &room, wanted));
    out->data = (struct tam_slice){{room.data, wanted}, room.owner};
    *inflation = (struct tam_inflation){data, room.data, wanted, wanted < size};
    return 0;
}

int tam_parquet_bodies_read(struct tam_decoder *decoder, const struct tam_parquet_origin *origin,
                            const struct tam_parquet_order *pages, size_t n,
                            struct tam_parquet_body *out)
{
    const enum tam_parquet_codec codec = origin->chunk.codec;
    const uint64_t start = pages->extent.start;
    const struct tam_extent last = pages[n - 1].extent,
                            span = {start, last.start + last.size - start};
    struct tam_inflation inflations[TAM_PARQUET_BATCH] = {0};
    struct tam_sparse_read read;
    struct tam_slice stored;
    size_t n_compressed = 0;

    tam_sparse_begin(&read, origin->file, decoder->pool, span, decoder->error);
    for (size_t i = 0; i < n; i++)
        tam_sparse_add(&read, pages[i].extent.start - start,
                       pages[i].extent.start + pages[i].extent.size - start);

    int status = tam_sparse_end(&read, &stored);

    for (size_t i = 0; !status && i < n; i++) {
        const struct tam_extent extent = pages[i].extent;
        const struct tam_slice page = {{stored.bytes.data + (extent.start - start), extent.size},
                                       stored.owner};

        status = open_body(decoder, codec, page, pages[i].first_rows, &out[i],
                           &inflations[n_compressed]);
        n_compressed += inflations[n_compressed].out != NULL;
    }
    if (!status)
        status =
            tam_parquet_inflate(origin->inflaters, codec, inflations, n_compressed, decoder->error);
    tam_release(stored.owner);
    return status;
}
