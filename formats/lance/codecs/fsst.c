#include "formats/lance/codecs/fsst.h"

#include "column/mask.h"

enum { HEADER_SIZE = 8, MAGIC = 0x46535354, ESCAPE = 255 };

/* The most codes that are decoded as one stream, with no branch at the ends of their strings. */
enum { TILE = 2048, INSIDE_ESCAPE = UINT16_MAX };

int tam_fsst_read(struct tam_fsst *fsst, struct tam_bytes table, tamis_error *error)
{
    if (table.size < HEADER_SIZE || tam_load_uint(table.data, 1, 4) != MAGIC)
        return TAM_FAIL(error, EINVAL, "an FSST symbol table lacks its header");

    const uint8_t *symbols = table.data + HEADER_SIZE;
    const size_t count = table.data[0];

    *fsst = (struct tam_fsst){.plain = !(table.data[3] & 1)};
    if (fsst->plain)
        return 0;
    if (table.size < HEADER_SIZE + 9 * count)
        return TAM_FAIL(error, EINVAL, "an FSST table of %zu symbols is cut short", count);
    memcpy(fsst->symbols, symbols, 8 * count);
    memcpy(fsst->sizes, symbols + 8 * count, count);
    for (size_t i = 0; i < count; i++)
        if (!fsst->sizes[i] || fsst->sizes[i] > 8)
            return TAM_FAIL(error, EINVAL, "an FSST symbol has %d bytes", fsst->sizes[i]);
    return 0;
}

static int bad_codes(tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "an FSST string has an unknown code, or ends in an escape");
}

static int bad_offsets(tamis_error *error)
{
    return TAM_FAIL(error, EINVAL, "the offsets of FSST strings fall, or pass their buffer");
}

/* Returns the size of the result, or SIZE_MAX. `starts`, if given, learns where the result of each
 * code starts, and where the last ends. */
static TAM_INLINE size_t decode_codes(const struct tam_fsst *fsst, const uint8_t *codes, size_t n,
                                      uint8_t *out, uint16_t *starts)
{
    size_t size = 0;

    for (size_t i = 0; i < n; i++) {
        /* Eight at a time, up to the first that is no symbol. */
        while (i + 8 < n) {
            TAM_UNROLL
            for (size_t k = 0; k < 8; k++, i++) {
                const size_t code = codes[i], step = fsst->sizes[code];

                if (__builtin_expect(!step, 0))
                    goto singly;
                if (starts)
                    starts[i] = (uint16_t)size;
                memcpy(out + size, &fsst->symbols[code], 8);
                size += step;
            }
        }
    singly:;
        const size_t code = codes[i], step = fsst->sizes[code];

        if (starts)
            starts[i] = (uint16_t)size;
        if (step) {
            memcpy(out + size, &fsst->symbols[code], 8);
            size += step;
            continue;
        }
        if (code != ESCAPE || ++i == n)
            return SIZE_MAX;
        if (starts)
            starts[i] = INSIDE_ESCAPE;
        out[size++] = codes[i];
    }
    if (starts)
        starts[n] = (uint16_t)size;
    return size;
}

int tam_fsst_decode(const struct tam_fsst *fsst, struct tam_bytes codes, void *out, size_t *size,
                    tamis_error *error)
{
    if (fsst->plain && codes.size)
        memcpy(out, codes.data, codes.size);
    *size = fsst->plain ? codes.size : decode_codes(fsst, codes.data, codes.size, out, NULL);
    return *size == SIZE_MAX ? bad_codes(error) : 0;
}

static TAM_INLINE size_t offset_at(const struct tam_fsst_input *input, size_t i)
{
    return input->width == 4 ? tam_load_uint(input->offsets, i, 4)
                             : tam_load_uint(input->offsets, i, 8);
}

static TAM_INLINE void push_end(struct tam_fsst_output *output, size_t end)
{
    if (output->width == 4)
        tam_store_int(output->offsets, ++output->n, 4, (int64_t)end);
    else
        tam_store_int(output->offsets, ++output->n, 8, (int64_t)end);
}

/* Strings [row, end). The structs are copies, which no store of a byte can alias. */
static int decode_run(const struct tam_fsst *fsst, const struct tam_fsst_input input, size_t row,
                      size_t end, struct tam_fsst_output *output, tamis_error *error)
{
    struct tam_fsst_output to = *output;
    uint16_t starts[TILE + 1];

    while (row < end) {
        const size_t first = offset_at(&input, row);
        size_t last = offset_at(&input, row + 1), stop = row + 1, size;

        for (; stop < end && offset_at(&input, stop + 1) - first <= TILE; stop++) {
            if (offset_at(&input, stop + 1) < last)
                return bad_offsets(error);
            last = offset_at(&input, stop + 1);
        }
        if (offset_at(&input, row + 1) < first || last > input.codes.size)
            return bad_offsets(error);

        const struct tam_bytes codes = {input.codes.data + first, last - first};

        if (stop == row + 1 || fsst->plain) {
            TAM_TRY(tam_fsst_decode(fsst, codes, to.data + to.size, &size, error));
            while (++row < stop)
                push_end(&to, to.size + offset_at(&input, row) - first);
        } else {
            size = decode_codes(fsst, codes.data, codes.size, to.data + to.size, starts);
            if (size == SIZE_MAX)
                return bad_codes(error);
            while (++row < stop) {
                const size_t start = starts[offset_at(&input, row) - first];

                if (start == INSIDE_ESCAPE)
                    return bad_codes(error);
                push_end(&to, to.size + start);
            }
        }
        to.size += size;
        push_end(&to, to.size);
    }
    *output = to;
    return 0;
}

int tam_fsst_decode_strings(const struct tam_fsst *fsst, const struct tam_fsst_input *input,
                            struct tam_fsst_output *output, tamis_error *error)
{
    const size_t base = input->mask_offset, limit = base + input->n;
    size_t floor = 0;

    for (size_t row = 0, end; row < input->n; row = end) {
        const size_t start = input->mask ? tam_next_set(input->mask, base + row, limit) - base : 0;

        for (; input->keeps_rows && row < start; row++)
            push_end(output, output->size);
        if (start == input->n)
            break;
        end = input->mask ? tam_mask_find(input->mask, base + start, limit, UINT64_MAX) - base
                          : input->n;

        /* Runs that shared codes would outgrow the output. */
        if (offset_at(input, start) < floor)
            return bad_offsets(error);
        TAM_TRY(decode_run(fsst, *input, start, end, output, error));
        floor = offset_at(input, end);
    }
    if (output->width == 4 && output->size > INT32_MAX)
        return TAM_FAIL(error, EOVERFLOW, "strings of %zu bytes outgrow offsets of 32 bits",
                        output->size);
    return 0;
}
