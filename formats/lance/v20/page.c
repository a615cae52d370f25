#include "formats/lance/v20/page.h"

#include <inttypes.h>

#include "arrow/validate.h"
#include "formats/lance/blob.h"
#include "formats/lance/v20/v20.pb-c.h"

enum { IN_PAGE, IN_COLUMN, IN_FILE };

struct parser {
    const struct tam_lance_file *file;
    const struct tam_lance_pages *column;
    const struct tam_lance_page *page;
    struct tam_arena *arena;
    size_t n_cached;
    tamis_error *error;
};

/* An encoding, with what a nullable one around it says. */
struct encoding {
    const TamV20__Array *values; /* NULL if all are null */
    const TamV20__Nullable__Sometimes *nulls;
};

/* The field of codes of 1, 2, 4 or 8 bytes. */
static const struct tam_field *codes_field(size_t width)
{
    static const struct tam_field fields[] = {
        {.name = "", .format = "C", .type = TAM_TYPE_UINT, .layout = TAM_LAYOUT_FIXED, .width = 1},
        {.name = "", .format = "S", .type = TAM_TYPE_UINT, .layout = TAM_LAYOUT_FIXED, .width = 2},
        {.name = "", .format = "I", .type = TAM_TYPE_UINT, .layout = TAM_LAYOUT_FIXED, .width = 4},
        {.name = "", .format = "L", .type = TAM_TYPE_UINT, .layout = TAM_LAYOUT_FIXED, .width = 8},
    };

    return &fields[tam_width_of(width)];
}

size_t tam_v20_packed_size(const struct tam_field *field)
{
    if (field->layout != TAM_LAYOUT_FIXED_LIST)
        return field->layout == TAM_LAYOUT_FIXED && !field->dictionary ? field->width : 0;

    const size_t size = field->width * tam_v20_packed_size(field->children);

    return size <= INT32_MAX ? size : 0;
}

static int refuse(const struct parser *p, uint32_t tag)
{
    static const char *const names[] = {[10] = "Bitpacked",
                                        "FixedSizeBinary",
                                        "BitpackedForNonNeg",
                                        "Constant",
                                        "InlineBitpacking",
                                        "OutOfLineBitpacking",
                                        "Variable",
                                        "PackedStructFixedWidthMiniBlock",
                                        "Block",
                                        "Rle",
                                        "GeneralMiniBlock",
                                        "ByteStreamSplit"};

    if (tag < TAM_COUNT(names) && names[tag])
        return TAM_FAIL(p->error, ENOTSUP, "the encoding %s is not supported in file format 2.0",
                        names[tag]);
    return TAM_FAIL(p->error, ENOTSUP, "encoding %" PRIu32 " of file format 2.0 is not supported",
                    tag);
}

static int misfit(const struct parser *p, const struct tam_field *field)
{
    return TAM_FAIL(p->error, EINVAL, "its encoding does not fit the type %s",
                    tam_type_name(field).text);
}

static int unpack(const struct parser *p, struct tam_bytes packed, const TamV20__Array **out)
{
    TAM_TRY(tam_lance_unpack(p->arena, &tam_v20__array__descriptor, packed, out, p->error));
    return (*out)->base.n_unknown_fields ? refuse(p, (*out)->base.unknown_fields->tag) : 0;
}

static int unwrap(const struct parser *p, struct tam_bytes packed, struct encoding *out)
{
    *out = (struct encoding){0};
    TAM_TRY(unpack(p, packed, &out->values));

    const TamV20__Nullable *nullable = out->values->nullable;

    if (!nullable)
        return 0;
    out->values = NULL;
    if (nullable->never)
        return unpack(p, tam_lance_bytes(nullable->never->values), &out->values);
    if ((out->nulls = nullable->sometimes))
        return unpack(p, tam_lance_bytes(out->nulls->values), &out->values);
    return nullable->has_always ? 0 : TAM_FAIL(p->error, EINVAL, "a nullable encoding is empty");
}

static int find_buffer(const struct parser *p, const TamV20__Buffer *buffer, struct tam_extent *out)
{
    if (buffer && buffer->home == IN_FILE)
        return tam_lance_file_global(p->file, buffer->index, out, p->error);
    if (buffer && buffer->home == IN_COLUMN && buffer->index < p->column->n_buffers)
        *out = p->column->buffers[buffer->index];
    else if (buffer && buffer->home == IN_PAGE && buffer->index < p->page->n_buffers)
        *out = p->page->buffers[buffer->index];
    else
        return TAM_FAIL(p->error, EINVAL, "its encoding names a buffer that it lacks");
    return 0;
}

static int parse_scheme(struct parser *p, const TamV20__Compression *compression,
                        struct tam_v20_buffer *out)
{
    const char *name;

    TAM_TRY(tam_lance_string(p->arena, compression->scheme, "a compression", &name, p->error));
    if (!strcmp(name, "none"))
        return 0;
    if (strcmp(name, "lz4") != 0 && strcmp(name, "zstd") != 0)
        return TAM_FAIL(p->error, ENOTSUP, "the compression '%s' is not supported", name);
    out->is_compressed = true;
    out->scheme = *name == 'l' ? TAM_GENERAL_LZ4 : TAM_GENERAL_ZSTD;
    out->number = p->n_cached++;
    return 0;
}

static int parse_buffer(const struct parser *p, const TamV20__Buffer *buffer, size_t count,
                        size_t bits, struct tam_v20_buffer *out)
{
    size_t all_bits;

    TAM_TRY(find_buffer(p, buffer, &out->stored));

    const bool overflows = __builtin_mul_overflow(count, bits, &all_bits);

    out->least_size = all_bits / 8 + (all_bits % 8 != 0);
    if (overflows || (!out->is_compressed && out->stored.size < out->least_size))
        return TAM_FAIL(p->error, EINVAL,
                        "a buffer of %" PRIu64 " bytes cannot hold %zu values of %zu bits",
                        out->stored.size, count, bits);
    return 0;
}

static int parse_flat(struct parser *p, const TamV20__Flat *flat, size_t count, size_t bits,
                      struct tam_v20_buffer *out)
{
    if (flat->bits != bits)
        return TAM_FAIL(p->error, EINVAL, "its values have %" PRIu64 " bits, not %zu", flat->bits,
                        bits);
    /* Lance never compresses a bitmap, whatever the encoding says. */
    if (flat->compression && bits > 1)
        TAM_TRY(parse_scheme(p, flat->compression, out));
    return parse_buffer(p, flat->buffer, count, bits, out);
}

/* A part of an encoding that is one buffer, without nulls. */
static int parse_plain(struct parser *p, ProtobufCBinaryData packed, size_t count, size_t bits,
                       struct tam_v20_buffer *out)
{
    struct encoding encoding;

    TAM_TRY(unwrap(p, tam_lance_bytes(packed), &encoding));
    if (!encoding.values || encoding.nulls || !encoding.values->flat)
        return TAM_FAIL(p->error, EINVAL, "its offsets, bytes or validity are not flat");
    return parse_flat(p, encoding.values->flat, count, bits, out);
}

static int parse_values(struct parser *p, struct encoding encoding, struct tam_v20_array *out);

static int parse_inner(struct parser *p, struct encoding encoding, const struct tam_field *field,
                       size_t rows, const struct tam_v20_array **out)
{
    struct tam_v20_array *array = tam_arena_alloc(p->arena, 1, sizeof *array);

    if (!(*out = array))
        return tam_out_of_memory(p->error);
    *array = (struct tam_v20_array){.field = field, .rows = rows};
    return parse_values(p, encoding, array);
}

static int parse_fixed_list(struct parser *p, const TamV20__FixedList *list,
                            struct tam_v20_array *out)
{
    const struct tam_field *field = out->field;
    struct encoding items;

    if (list->dimension != field->width)
        return misfit(p, field);
    if (field->width > TAM_MAX_ROWS / TAM_MAX(out->rows, 1))
        return TAM_FAIL(p->error, EINVAL, "it claims %zu lists of %zu", out->rows, field->width);
    if (field->children->n_children && field->children->layout != TAM_LAYOUT_FIXED_LIST)
        return TAM_FAIL(p->error, ENOTSUP, "the type %s is not supported in file format 2.0",
                        tam_type_name(field).text);
    out->kind = TAM_V20_FIXED_LIST;
    TAM_TRY(unwrap(p, tam_lance_bytes(list->items), &items));
    return parse_inner(p, items, field->children, out->rows * field->width, &out->items);
}

static int parse_packed(const struct parser *p, const TamV20__Packed *packed,
                        struct tam_v20_array *out)
{
    if (packed->n_fields == 2 && tam_lance_is_blob_v2(out->field)) {
        out->kind = TAM_V20_OLD_BLOBS;
        out->stride = 2 * sizeof(uint64_t);
        return parse_buffer(p, packed->buffer, out->rows, 8 * out->stride, &out->data);
    }
    /* Its bytes stay in each row, and nothing tells which they are. */
    if (packed->n_fields > out->field->n_children)
        return TAM_FAIL(p->error, ENOTSUP, "a packed struct with a dropped field is not supported");
    out->kind = TAM_V20_PACKED;
    for (size_t i = 0; i < out->field->n_children; i++) {
        const size_t size = tam_v20_packed_size(&out->field->children[i]);

        if (!size)
            return misfit(p, out->field);
        out->stride += size;
    }
    return parse_buffer(p, packed->buffer, out->rows, 8 * out->stride, &out->data);
}

static int low_bias(const struct parser *p)
{
    return TAM_FAIL(p->error, EINVAL, "its offsets cannot be told from those of nulls");
}

static int parse_strings(struct parser *p, const TamV20__Binary *binary, struct tam_v20_array *out)
{
    if (!binary)
        return misfit(p, out->field);
    if (!binary->null_bias)
        return low_bias(p);
    out->kind = TAM_V20_STRINGS;
    out->null_bias = binary->null_bias;
    TAM_TRY(parse_plain(p, binary->ends, out->rows, 64, &out->ends));
    return parse_plain(p, binary->data, 0, 8, &out->data);
}

static int parse_fsst(struct parser *p, const TamV20__Fsst *stored, struct tam_v20_array *out)
{
    struct tam_fsst *fsst = tam_arena_alloc(p->arena, 1, sizeof *fsst);
    const TamV20__Array *strings;

    if (!fsst)
        return tam_out_of_memory(p->error);
    TAM_TRY(tam_fsst_read(fsst, tam_lance_bytes(stored->symbols), p->error));
    out->fsst = fsst->plain ? NULL : fsst;
    TAM_TRY(unpack(p, tam_lance_bytes(stored->strings), &strings));
    return parse_strings(p, strings->binary, out);
}

static int parse_list(struct parser *p, const TamV20__List *list, struct tam_v20_array *out)
{
    if (list->items > TAM_MAX_ROWS)
        return TAM_FAIL(p->error, EINVAL, "it claims %" PRIu64 " items", list->items);
    if (list->null_bias <= list->items)
        return low_bias(p);
    out->kind = TAM_V20_LIST;
    out->null_bias = list->null_bias;
    out->n_items = list->items;
    return parse_plain(p, list->ends, out->rows, 64, &out->ends);
}

/* The codes may be wider than the field's, where a code for null did not fit in those. */
static int parse_dictionary(struct parser *p, const TamV20__Dictionary *dictionary,
                            struct tam_v20_array *out)
{
    const struct tam_field *field = out->field;
    const struct tam_field *values = field->dictionary ? field->dictionary : field;
    struct encoding codes, items;

    TAM_TRY(unwrap(p, tam_lance_bytes(dictionary->codes), &codes));
    TAM_TRY(unwrap(p, tam_lance_bytes(dictionary->values), &items));
    if (values->n_children || values->layout == TAM_LAYOUT_STRUCT || values->dictionary)
        return TAM_FAIL(p->error, ENOTSUP, "a dictionary of %s is not supported",
                        tam_type_name(values).text);

    const uint64_t bits = codes.values && codes.values->flat ? codes.values->flat->bits : 0;

    if ((items.values && items.values->dictionary) ||
        (bits != 8 && (!field->dictionary || (bits != 16 && bits != 32 && bits != 64))))
        return misfit(p, field);
    out->kind = field->dictionary ? TAM_V20_DICTIONARY : TAM_V20_FEW_STRINGS;
    out->number = p->n_cached++;
    TAM_TRY(parse_inner(p, codes, codes_field(bits / 8), out->rows, &out->codes));
    if (!field->dictionary && (codes.nulls || dictionary->count > UINT8_MAX))
        return misfit(p, field);
    return parse_inner(p, items, values, dictionary->count, &out->items);
}

static int parse_by_layout(struct parser *p, const TamV20__Array *values, struct tam_v20_array *out)
{
    const struct tam_field *field = out->field;
    const enum tam_layout layout = field->layout;

    if (field->dictionary || (layout == TAM_LAYOUT_BYTES && values->dictionary))
        return values->dictionary ? parse_dictionary(p, values->dictionary, out) : misfit(p, field);
    if (layout == TAM_LAYOUT_BYTES && values->list)
        return TAM_FAIL(p->error, ENOTSUP, "strings stored as lists of bytes are not supported");
    if (layout == TAM_LAYOUT_BYTES)
        return values->fsst ? parse_fsst(p, values->fsst, out)
                            : parse_strings(p, values->binary, out);
    if (layout == TAM_LAYOUT_LIST && values->list)
        return parse_list(p, values->list, out);
    if (layout == TAM_LAYOUT_FIXED_LIST && values->fixed_list)
        return parse_fixed_list(p, values->fixed_list, out);
    if (layout == TAM_LAYOUT_STRUCT && values->packed)
        return parse_packed(p, values->packed, out);
    if ((layout != TAM_LAYOUT_BITS && layout != TAM_LAYOUT_FIXED) || !values->flat)
        return misfit(p, field);
    out->kind = TAM_V20_FLAT;
    return parse_flat(p, values->flat, out->rows, layout == TAM_LAYOUT_BITS ? 1 : 8 * field->width,
                      &out->data);
}

/* Fills in an array that has its field and rows. Each call within it is for a field further down,
 * but for the items of a dictionary, which cannot be another. */
static int parse_values(struct parser *p, struct encoding encoding, struct tam_v20_array *out)
{
    if (!encoding.values) {
        out->kind = TAM_V20_NULLS;
        return out->field->layout == TAM_LAYOUT_LIST ? misfit(p, out->field) : 0;
    }
    TAM_TRY(parse_by_layout(p, encoding.values, out));
    if (!encoding.nulls)
        return 0;
    if (out->kind != TAM_V20_FLAT && out->kind != TAM_V20_FIXED_LIST)
        return misfit(p, out->field);
    out->has_validity = true;
    return parse_plain(p, encoding.nulls->validity, out->rows, 1, &out->validity);
}

static int check_column(const struct parser *p)
{
    const struct tam_lance_encoding *encoding = &p->column->encoding;
    const TamV20__Column *column;

    if (!*encoding->type)
        return 0;
    if (strcmp(encoding->type, "lance.encodings.ColumnEncoding") != 0)
        return TAM_FAIL(p->error, ENOTSUP, "the encoding %s is not supported", encoding->type);
    TAM_TRY(tam_lance_unpack(p->arena, &tam_v20__column__descriptor, encoding->message, &column,
                             p->error));
    if (column->has_zoned)
        return TAM_FAIL(p->error, ENOTSUP, "the encoding ZoneIndex is not supported");
    return column->base.n_unknown_fields ? refuse(p, column->base.unknown_fields->tag) : 0;
}

/* Leaves out->arrays NULL if the page says that the column is the parent of others. */
static int parse_page(struct parser *p, size_t index, const struct tam_field *field,
                      struct tam_v20_pages *out)
{
    struct tam_v20_array *array = &out->arrays[index];
    struct encoding encoding;

    p->page = &out->stored.pages[index];
    if (strcmp(p->page->encoding.type, "lance.encodings.ArrayEncoding") != 0)
        return TAM_FAIL(p->error, ENOTSUP, "the encoding '%s' is not supported in file format 2.0",
                        p->page->encoding.type);
    TAM_TRY(unwrap(p, p->page->encoding.message, &encoding));
    if (!index && field->layout == TAM_LAYOUT_STRUCT && encoding.values &&
        encoding.values->has_parent && !encoding.nulls && !tam_lance_is_blob(field)) {
        out->arrays = NULL;
        return 0;
    }
    *array =
        (struct tam_v20_array){.field = field, .rows = p->page->rows, .first_item = out->n_items};
    TAM_TRY(parse_values(p, encoding, array));
    out->n_items += array->n_items;
    return out->n_items > TAM_MAX_ROWS ? TAM_FAIL(p->error, EINVAL, "it claims too many items") : 0;
}

static int wrong_rows(const struct parser *p, size_t rows)
{
    return TAM_FAIL(p->error, EINVAL, "its pages have %" PRIu64 " rows, not %zu", p->column->rows,
                    rows);
}

int tam_v20_pages_read(const struct tam_lance_file *file, uint32_t column,
                       const struct tam_field *field, size_t rows, struct tam_arena *arena,
                       struct tam_v20_pages *out, tamis_error *error)
{
    struct parser p = {.file = file, .column = &out->stored, .arena = arena, .error = error};

    *out = (struct tam_v20_pages){0};
    TAM_TRY(tam_lance_file_pages(file, column, arena, &out->stored, error));
    TAM_TRY(check_column(&p));
    if (out->stored.rows > TAM_MAX_ROWS)
        return wrong_rows(&p, rows);
    if (!(out->arrays = tam_arena_alloc(arena, out->stored.count + 1, sizeof *out->arrays)))
        return tam_out_of_memory(error);
    for (size_t i = 0; out->arrays && i < out->stored.count; i++) {
        const int status = parse_page(&p, i, field, out);

        if (status) {
            tam_error_prefix(error, "page %zu", i);
            return status;
        }
    }
    /* Compaction by binary copy keeps only the first file's page of a parent. */
    return out->arrays && out->stored.rows != rows ? wrong_rows(&p, rows) : 0;
}
