#include "formats/sniff.h"

#include <string.h>

#include "base/utf8.h"

#define PARQUET_MAGIC "PAR1"

#define CONVERT(reader)                                                                            \
    "convert it first, as with pyarrow.feather.write_feather(pyarrow." reader "(path), new_path)"
#define UNPACK(command) "decompress it first, or pipe it through `" command "`"

struct known_format {
    const char *magic, *what, *advice;
};

static const struct known_format by_magic[] = {
    {PARQUET_MAGIC, "a Parquet file", "give its own path, or that of a folder of Parquet files"},
    {"PARE", "an encrypted Parquet file", CONVERT("parquet.read_table")},
    {"FEA1", "a Feather V1 file", CONVERT("feather.read_table")},
    {"ORC\n", "an ORC file", CONVERT("orc.read_table")},
    {"Obj\1", "an Avro file", "convert it first"},
    {"\x1f\x8b", "a gzip file", UNPACK("gzip -dc")},
    {"\x28\xb5\x2f\xfd", "a zstd file", UNPACK("zstd -dc")},
    {"\x04\x22\x4d\x18", "an LZ4 file", UNPACK("lz4 -dc")},
    {"\xfd\x37zXZ", "an xz file", UNPACK("xz -dc")},
    {"PK\3\4", "a zip archive", "unpack it first"},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the data with `git lfs pull`"},
};

static const struct known_format
    lance = {"LANC", "a Lance file",
             "give its own path, that of its dataset, or a folder of only such files"},
    json = {"", "JSON text", CONVERT("json.read_json")},
    csv = {"", "CSV or other text", CONVERT("csv.read_csv")};

static const struct known_format *recognise(struct tam_bytes bytes)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t size = TAM_MIN(bytes.size, TAM_SNIFF_SIZE), tail = strlen(lance.magic);
    size_t first = tam_bytes_start_with(bytes, byte_order_mark) ? strlen(byte_order_mark) : 0;

    for (size_t i = 0; i < TAM_COUNT(by_magic); i++)
        if (tam_bytes_start_with(bytes, by_magic[i].magic))
            return &by_magic[i];
    if (bytes.size >= tail && !memcmp(bytes.data + bytes.size - tail, lance.magic, tail))
        return &lance;
    if (tam_bytes_start_with(bytes, "\xff\xfe")) /* UTF-16, as spreadsheets export it */
        return &csv;
    for (size_t i = 0; i < size; i++)
        if (bytes.data[i] < ' ' && !tam_is_space(bytes.data[i]))
            return NULL;
    while (first + 1 < size && tam_is_space(bytes.data[first]))
        first++;
    return first < size && (bytes.data[first] == '{' || bytes.data[first] == '[') ? &json : &csv;
}

int tam_refuse_format(struct tam_bytes bytes, tamis_error *error)
{
    if (!bytes.size)
        return TAM_FAIL_BECAUSE(error, EINVAL, TAMIS_REASON_WRONG_FORMAT,
                                "it is empty, but even Arrow data without rows has a schema");

    const struct known_format *format = recognise(bytes);

    if (!format)
        return TAM_FAIL_BECAUSE(error, EINVAL, TAMIS_REASON_WRONG_FORMAT,
                                "this is not an Arrow IPC file or stream");
    tam_error_set(error, "this is %s, not Arrow IPC", format->what);
    tam_error_set_reason(error, tam_bytes_start_with(bytes, PARQUET_MAGIC)
                                    ? TAMIS_REASON_UNEXPECTED_PARQUET
                                    : TAMIS_REASON_WRONG_FORMAT);
    tam_error_advise(error, ": %s", format->advice);
    return EINVAL;
}

int tam_is_text_or_checksum(struct tam_file *file, bool *out, tamis_error *error)
{
    uint8_t head[TAM_SNIFF_SIZE];
    const struct tam_bytes bytes = {head, TAM_MIN(file->size, sizeof head)};

    TAM_TRY(tam_file_copy(file, &(struct tam_transfer){{0, bytes.size}, head}, 1, error));

    const struct known_format *format = recognise(bytes);

    *out = format == &json || format == &csv || tam_bytes_start_with(bytes, "crc");
    return 0;
}

int tam_refuse_file(struct tam_file *file, tamis_error *error)
{
    uint8_t ends[2 * TAM_SNIFF_SIZE];
    const size_t head = TAM_MIN(file->size, TAM_SNIFF_SIZE);
    const size_t tail = TAM_MIN(file->size - head, TAM_SNIFF_SIZE);
    const struct tam_transfer parts[] = {{{0, head}, ends},
                                         {{file->size - tail, tail}, ends + head}};

    TAM_TRY(tam_file_copy(file, parts, TAM_COUNT(parts), error));
    return tam_refuse_format((struct tam_bytes){ends, head + tail}, error);
}
