/* A page as it is stored: its header, and its body read, checked and decompressed. */
#ifndef TAMIS_FORMATS_PARQUET_BODY_H
#define TAMIS_FORMATS_PARQUET_BODY_H

#include "formats/parquet/origin.h"

/* The most pages that are read and decompressed together. */
#define TAM_PARQUET_BATCH TAM_SNAPPY_BLOCKS

struct tam_parquet_header {
    int64_t kind, encoding;
    size_t size, stored_size, raw_size; /* of the header; of the body, stored and inflated */
    size_t n_values;                    /* with nulls and empty lists */
    struct tam_thrift_value crc, statistics;

    int64_t rep_encoding, def_encoding; /* of version 1 */
    size_t rep_size, def_size;          /* of version 2, whose levels are not compressed */
    bool is_compressed;
};

struct tam_parquet_body {
    struct tam_parquet_header header;
    struct tam_slice levels; /* of version 2 */
    struct tam_slice data;   /* all the rest, or with fewer values than the header's, a prefix */
    size_t n_values;         /* that are to be decoded */
};

/* A request for one page, or for its first rows. */
struct tam_parquet_order {
    struct tam_extent extent;
    /* 0 for all. Otherwise the column has no lists, and only this many rows are needed. The bytes
     * that they take are a guess, so a sound page may then fail to decode. */
    size_t first_rows;
};

/* Reads the header at the start of a range, and checks that its page lies within that. The header
 * points into *bytes, which the caller releases, also after a failure. */
TAM_MUST_USE int tam_parquet_header_read(const struct tam_decoder *decoder, struct tam_file *file,
                                         struct tam_extent range, struct tam_parquet_header *out,
                                         struct tam_slice *bytes);

/* Reads up to TAM_PARQUET_BATCH pages, whose ranges rise. The bodies start zeroed, and the caller
 * frees them, also after a failure. */
TAM_MUST_USE int tam_parquet_bodies_read(struct tam_decoder *decoder,
                                         const struct tam_parquet_origin *origin,
                                         const struct tam_parquet_order *pages, size_t n,
                                         struct tam_parquet_body *out);

static inline void tam_parquet_body_free(struct tam_parquet_body *body)
{
    tam_release(body->levels.owner);
    tam_release(body->data.owner);
}

static inline bool tam_parquet_has_rows(const struct tam_parquet_header *header)
{
    return header->kind == PARQUET_DATA_PAGE || header->kind == PARQUET_DATA_PAGE_V2;
}

#endif
