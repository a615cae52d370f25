#include "encoding/fsst.h"

#include "base/mask.h"

enum { HEADER_SIZE = 8, MAGIC = 0x46535354 };

/* The most codes that are decoded as one stream, with no branch at the ends of their strings. */
enum { TILE = 2048, INSIDE_ESCAPE = UINT16_MAX };

int tam_fsst_read(struct tam_fsst *fsst, struct tam_bytes table, tamis_error *error)
{
    if (table.size < HEADER_SIZE || tam_load_uint(table.data, 1, 4) != MAGIC)
        return TAM_FAIL(error, EINVAL, "an FSST symbol table lacks its header");

    const uint8_t *symbols = table.data + HEADER_SIZE;
    const size_t count = table.data[0];

    *fsst = (struct tam_fsst){.count = count, .plain = !(table.data[3] & 1)};
    if (fsst->plain)
        return 0;
    if (table.size < HEADER_SIZE + 9 * count)
        return TAM_FAIL(error, EINVAL, "an FSST table of %zu symbols is cut short", count);
    memcpy(fsst->symbols, symbols, 8 * count);
    for (size_t i = 0; i < count; i++) {
        fsst->sizes[i] = symbols[8 * count + i];
        if (!fsst->sizes[i] || fsst->sizes[i] > 8)
            return TAM_FAIL(error, EINVAL, "an FSST symbol has %zu bytes", fsst->sizes[i]);
    }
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

/* Whether any byte of `codes` is above the one that fills `greatest`. */
static TAM_INLINE bool any_above(uint64_t codes, uint64_t greatest)
{
    const uint64_t tops = 0x8080808080808080, lows = (codes & ~tops) + (~greatest & ~tops);

    return ((codes & ~greatest) | ((codes | ~greatest) & lows)) & tops;
}

/* Decodes from code i on, eight at a time, for as long as all eight are symbols. Returns where it
 * stopped. It places them all before it copies any: on Zen 3 that takes 1.25 ns a code, and one
 * loop for both 1.6. */
static TAM_INLINE size_t decode_eights(const struct tam_fsst *fsst, struct tam_bytes codes,
                                       size_t i, uint8_t *out, size_t *size, uint16_t *starts)
{
    const uint64_t greatest = (fsst->count - 1) * 0x0101010101010101;
    const size_t first = i, n = fsst->count ? codes.size : 0;

    for (; i + 8 <= n && !any_above(tam_load_uint(codes.data + i, 0, 8), greatest); i += 8) {
        TAM_UNROLL
        for (size_t k = 0; k < 8; k++) {
            starts[i + k] = (uint16_t)*size;
            *size += fsst->sizes[codes.data[i + k]];
        }
    }
    for (size_t j = first; j < i; j += 8) {
        size_t places[8];

        TAM_UNROLL
        for (size_t k = 0; k < 8; k++)
            places[k] = starts[j + k];
        TAM_UNROLL
        for (size_t k = 0; k < 8; k++)
            memcpy(out + places[k], &fsst->symbols[codes.data[j + k]], 8);
    }
    return i;
}

/* Returns the size of the result, or SIZE_MAX. `starts` learns where the result of each code
 * starts, and where the last ends. */
static TAM_NOINLINE size_t decode_tile(const struct tam_fsst *fsst, struct tam_bytes codes,
                                       uint8_t *out, uint16_t starts[static TILE + 1])
{
    const size_t count = fsst->count;
    size_t size = 0;

    for (size_t i = 0; i < codes.size; i++) {
        i = decode_eights(fsst, codes, i, out, &size, starts);
        for (; i < codes.size && codes.data[i] < count; i++) {
            const size_t code = codes.data[i], step = fsst->sizes[code];

            starts[i] = (uint16_t)size;
            memcpy(out + size, &fsst->symbols[code], 8);
            size += step;
        }
        if (i == codes.size)
            break;
        if (codes.data[i] != TAM_FSST_ESCAPE || ++i == codes.size)
            return SIZE_MAX;
        starts[i - 1] = (uint16_t)size;
        starts[i] = INSIDE_ESCAPE;
        out[size++] = codes.data[i];
    }
    starts[codes.size] = (uint16_t)size;
    return size;
}

/* The first tile of a string. It must not part an escape from its byte, which may look like one. */
static struct tam_bytes first_tile(struct tam_bytes codes)
{
    size_t escapes = 0;

    if (codes.size <= TILE)
        return codes;
    while (escapes < TILE && codes.data[TILE - 1 - escapes] == TAM_FSST_ESCAPE)
        escapes++;
    return (struct tam_bytes){codes.data, TILE - escapes % 2};
}

int tam_fsst_decode(const struct tam_fsst *fsst, struct tam_bytes codes, void *out, size_t *size,
                    tamis_error *error)
{
    uint16_t starts[TILE + 1];

    *size = fsst->plain ? codes.size : 0;
    if (*size)
        memcpy(out, codes.data, codes.size);
    while (!fsst->plain && codes.size) {
        const struct tam_bytes tile = first_tile(codes);
        const size_t added = decode_tile(fsst, tile, (uint8_t *)out + *size, starts);

        if (added == SIZE_MAX)
            return bad_codes(error);
        *size += added;
        codes = (struct tam_bytes){codes.data + tile.size, codes.size - tile.size};
    }
    return 0;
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
        const size_t first = tam_fsst_offset(&input, row);
        size_t last = tam_fsst_offset(&input, row + 1), stop = row + 1, size;

        for (; stop < end && tam_fsst_offset(&input, stop + 1) - first <= TILE; stop++) {
            if (tam_fsst_offset(&input, stop + 1) < last)
                return bad_offsets(error);
            last = tam_fsst_offset(&input, stop + 1);
        }
        if (tam_fsst_offset(&input, row + 1) < first || last > input.codes.size)
            return bad_offsets(error);

        const struct tam_bytes codes = {input.codes.data + first, last - first};

        if (stop == row + 1 || fsst->plain) {
            TAM_TRY(tam_fsst_decode(fsst, codes, to.data + to.size, &size, error));
            while (++row < stop)
                push_end(&to, to.size + tam_fsst_offset(&input, row) - first);
        } else {
            size = decode_tile(fsst, codes, to.data + to.size, starts);
            if (size == SIZE_MAX)
                return bad_codes(error);
            while (++row < stop) {
                const size_t start = starts[tam_fsst_offset(&input, row) - first];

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
        if (tam_fsst_offset(input, start) < floor)
            return bad_offsets(error);
        TAM_TRY(decode_run(fsst, *input, start, end, output, error));
        floor = tam_fsst_offset(input, end);
    }
    if (output->width == 4 && output->size > INT32_MAX)
        return TAM_FAIL(error, EOVERFLOW, "strings of %zu bytes outgrow offsets of 32 bits",
                        output->size);
    return 0;
}
