/* The constants and field numbers of the IPC format, from Arrow's Schema.fbs, Message.fbs and
 * File.fbs. */
#ifndef TAMIS_FORMATS_IPC_FORMAT_H
#define TAMIS_FORMATS_IPC_FORMAT_H

#include "base/error.h"

/* A file starts with the magic, padded, and ends with its footer's size and the magic. */
#define IPC_MAGIC "ARROW1"
enum { IPC_MAGIC_SIZE = 6, IPC_HEAD_SIZE = 8, IPC_TAIL_SIZE = 10 };

/* Comes before the size of each message's metadata, since Arrow 0.15. */
enum { IPC_CONTINUATION = -1, IPC_PREFIX_SIZE = 8 };

/* Of buffers: what the format asks for, and what it recommends and we write. */
enum { IPC_LEAST_ALIGNMENT = 8, IPC_ALIGNMENT = 64 };

static inline size_t ipc_padding(size_t size)
{
    return -size % IPC_ALIGNMENT;
}

enum { IPC_V4 = 3, IPC_V5 = 4 };

enum { IPC_END, IPC_SCHEMA, IPC_DICTIONARY_BATCH, IPC_RECORD_BATCH };

enum { IPC_LZ4_FRAME, IPC_ZSTD };

/* In place of the size that a buffer decompresses to. */
enum { IPC_NOT_COMPRESSED = -1 };

/* The null count of the C Data Interface, which nanoarrow writes as it finds it. */
enum { IPC_NOT_COUNTED = -1 };

enum ipc_type {
    IPC_NULL = 1,
    IPC_INT,
    IPC_FLOAT,
    IPC_BINARY,
    IPC_UTF8,
    IPC_BOOL,
    IPC_DECIMAL,
    IPC_DATE,
    IPC_TIME,
    IPC_TIMESTAMP,
    IPC_INTERVAL,
    IPC_LIST,
    IPC_STRUCT,
    IPC_UNION,
    IPC_FIXED_BINARY,
    IPC_FIXED_LIST,
    IPC_MAP,
    IPC_DURATION,
    IPC_LARGE_BINARY,
    IPC_LARGE_UTF8,
    IPC_LARGE_LIST,
    IPC_RUN_END,
    IPC_BINARY_VIEW,
    IPC_UTF8_VIEW,
    IPC_LIST_VIEW,
    IPC_LARGE_LIST_VIEW,
    IPC_TYPES
};

/* The members of tables. */
enum { MESSAGE_VERSION, MESSAGE_KIND, MESSAGE_HEADER, MESSAGE_BODY_SIZE, MESSAGE_METADATA };
enum { FOOTER_VERSION, FOOTER_SCHEMA, FOOTER_DICTIONARIES, FOOTER_BATCHES };
enum { SCHEMA_BIG_ENDIAN, SCHEMA_FIELDS, SCHEMA_METADATA };
enum {
    FIELD_NAME,
    FIELD_NULLABLE,
    FIELD_TYPE_KIND,
    FIELD_TYPE,
    FIELD_ENCODING,
    FIELD_CHILDREN,
    FIELD_METADATA
};
enum { ENCODING_ID, ENCODING_CODE_TYPE, ENCODING_ORDERED };
enum { PAIR_KEY, PAIR_VALUE };
enum { BATCH_LENGTH, BATCH_NODES, BATCH_BUFFERS, BATCH_COMPRESSION, BATCH_VARIADIC_COUNTS };
enum { COMPRESSION_CODEC, COMPRESSION_METHOD };
enum { DICTIONARY_ID, DICTIONARY_DATA, DICTIONARY_IS_DELTA };

/* The members of the types' tables. */
enum { INT_BITS, INT_SIGNED };
enum { FLOAT_PRECISION };
enum { DECIMAL_PRECISION, DECIMAL_SCALE, DECIMAL_BITS };
enum { TEMPORAL_UNIT, TIME_BITS = 1, TIMESTAMP_ZONE = 1 };
enum { UNION_DENSE, UNION_TYPE_IDS };
enum { FIXED_SIZE };
enum { MAP_KEYS_SORTED };

/* Structs, as they are stored. */
struct ipc_node {
    int64_t length, null_count;
};

struct ipc_buffer {
    int64_t offset, size;
};

struct ipc_block {
    int64_t offset;
    int32_t metadata_size, padding;
    int64_t body_size;
};

/* Marks a failure whose message is set as caused by damaged data. Returns EINVAL. */
static inline int ipc_damaged(tamis_error *error)
{
    tam_error_set_reason(error, TAMIS_REASON_CORRUPT_DATA);
    tam_error_advise(error, "; copy or write the data again");
    return EINVAL;
}

#define IPC_CORRUPT(error, ...)                                                                    \
    (tam_error_set(error, "corrupt Arrow data: " __VA_ARGS__), ipc_damaged(error))

#endif
