#include "formats/parquet/hybrid.h"

#include "base/bits.h"
#include "base/varint.h"

/* Each function appends to `out`, which has `at` bits so far. Whatever follows those is junk, and
 * they leave junk of their own. */

/* For runs longer than these, a call of memcpy() pays. */
enum { LONG_RUN_BYTES = 64, LONG_RUN_VALUES = 72 };

/* `readable` counts the bytes from the start of the run to the end of all runs. */
static TAM_INLINE void append_packed(uint8_t *out, size_t at, struct tam_bytes run, size_t readable)
{
    const size_t shift = at % 8;

    out += at / 8;
    if (!shift && run.size > LONG_RUN_BYTES) {
        memcpy(out, run.data, run.size);
        return;
    }

    uint64_t carry = shift ? *out & tam_low_bits(shift) : 0;
    size_t i = 0;

    for (; i < run.size; i += 8) {
        const uint64_t word = i + 8 <= readable
                                  ? tam_load_uint(run.data + i, 0, 8)
                                  : tam_load_bits(run.data, 8 * i, 8 * (readable - i));

        tam_store_int(out + i, 0, 8, (int64_t)(carry | word << shift));
        carry = word >> 1 >> (63 - shift);
    }
    out[i] = (uint8_t)carry;
}

/* `pattern` has the value in as many whole places as fit 56 bits, which take `step` bits. */
static TAM_INLINE void append_repeated(uint8_t *out, size_t at, uint64_t pattern, size_t step,
                                       size_t bits, size_t count)
{
    const size_t first = (at + 7) / 8, end = (at + count * bits + 7) / 8;

    for (const size_t stop = at + TAM_MIN(count, LONG_RUN_VALUES) * bits; at < stop; at += step) {
        const uint64_t before = at % 8 ? out[at / 8] & tam_low_bits(at % 8) : 0;

        tam_store_int(out + at / 8, 0, 8, (int64_t)(before | pattern << at % 8));
    }
    /* Whole bytes repeat after every 8 values, so those of 64 values can be doubled. */
    for (size_t done = 8 * bits; count > LONG_RUN_VALUES && first + done < end; done *= 2)
        memcpy(out + first + done, out + first, TAM_MIN(done, end - first - done));
}

bool tam_hybrid_join(uint8_t *out, struct tam_bytes runs, size_t bits, size_t n)
{
    const size_t step = 56 / bits * bits, value_size = (bits + 7) / 8;
    const uint64_t ones = tam_low_bits(step) / tam_low_bits(bits);
    struct tam_byte_reader reader = {runs, false};

    for (size_t done = 0, count; done < n; done += count) {
        const uint64_t head = tam_take_varint(&reader);
        const size_t length = TAM_MIN(head >> 1, n), readable = reader.rest.size;

        count = TAM_MIN(head & 1 ? 8 * length : length, n - done);

        /* Some writers leave out the padding of the last run. */
        const struct tam_bytes run =
            tam_take(&reader, head & 1 ? (count * bits + 7) / 8 : value_size);

        if (reader.broken)
            return false;
        if (head & 1) {
            append_packed(out, done * bits, run, readable);
            continue;
        }

        const uint64_t value = tam_load_bits(run.data, 0, 8 * value_size);

        if (value >> bits)
            return false;
        append_repeated(out, done * bits, value * ones, step, bits, count);
    }

    const size_t size = n * bits;

    tam_store_int(out + size / 8, 0, 8,
                  size % 8 ? out[size / 8] & (int64_t)tam_low_bits(size % 8) : 0);
    return true;
}

bool tam_hybrid_repeats(struct tam_bytes runs, uint8_t value, size_t n)
{
    struct tam_byte_reader reader = {runs, false};
    const uint64_t head = tam_take_varint(&reader);

    return !(head & 1) && head >> 1 >= n && tam_take_byte(&reader) == value && !reader.broken;
}
