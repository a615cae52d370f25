#include "formats/parquet/delta.h"

#include "base/bits.h"

/* Writes n running sums, which wrap, and returns the last. `rest` starts at the differences. */
static TAM_INLINE uint64_t add_up(uint8_t *out, size_t width, struct tam_bytes rest, size_t bits,
                                  size_t n, uint64_t least, uint64_t sum)
{
    const bool loads_words = bits <= 56 && n * bits / 8 + 8 <= rest.size;
    const uint64_t kept = tam_low_bits(bits);

    for (size_t i = 0, at = 0; loads_words && i < n; i++, at += bits) {
        sum += least + (tam_load_uint(rest.data + at / 8, 0, 8) >> at % 8 & kept);
        tam_store_int(out, i, width, (int64_t)sum);
    }
    for (size_t i = 0; !loads_words && i < n; i++) {
        sum += least + (bits ? tam_load_bits(rest.data, i * bits, bits) : 0);
        tam_store_int(out, i, width, (int64_t)sum);
    }
    return sum;
}

static TAM_INLINE bool take_blocks(struct tam_byte_reader *reader, uint8_t *out, size_t n,
                                   size_t n_miniblocks, size_t per_miniblock, uint64_t sum,
                                   size_t width)
{
    for (size_t done = 1; done < n && !reader->broken;) {
        const uint64_t least = (uint64_t)tam_unzigzag(tam_take_varint(reader));
        const struct tam_bytes widths = tam_take(reader, n_miniblocks);

        /* The miniblocks after the last value have any width, and no bytes. */
        for (size_t i = 0; i < widths.size && done < n; i++) {
            const size_t bits = widths.data[i], count = TAM_MIN(per_miniblock, n - done);

            if (bits > 64 || ((uint64_t)count * bits + 7) / 8 > reader->rest.size)
                return false;
            sum = add_up(out + done * width, width, reader->rest, bits, count, least, sum);
            tam_take(reader, TAM_MIN((uint64_t)per_miniblock / 8 * bits, reader->rest.size));
            done += count;
        }
    }
    return !reader->broken;
}

bool tam_delta_take(struct tam_byte_reader *reader, void *out, size_t width, size_t n)
{
    const uint64_t per_block = tam_take_varint(reader), n_miniblocks = tam_take_varint(reader);
    const uint64_t count = tam_take_varint(reader);
    const uint64_t first = (uint64_t)tam_unzigzag(tam_take_varint(reader));

    if (count != n || !per_block || per_block > INT32_MAX || !n_miniblocks ||
        n_miniblocks > per_block || per_block % (8 * n_miniblocks))
        return false;
    if (n)
        tam_store_int(out, 0, width, (int64_t)first);
    return width == 4
               ? take_blocks(reader, out, n, n_miniblocks, per_block / n_miniblocks, first, 4)
               : take_blocks(reader, out, n, n_miniblocks, per_block / n_miniblocks, first, 8);
}
