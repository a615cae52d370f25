/* Changes either the footer of a Parquet file, or all that lies before it. */
#include <stdlib.h>

#include "base/bits.h"
#include "tests/fuzz/mutate.h"

enum { HEAD_SIZE = 4, TAIL_SIZE = 8, LONGEST_PIECE = 16 };

/* A few bytes grow or shrink, as a varint or a list does. Returns the new size. */
static size_t resize_piece(uint8_t *data, size_t size, size_t room)
{
    uint8_t piece[2 * LONGEST_PIECE];
    const size_t at = below(size), wanted = 1 + below(LONGEST_PIECE);
    const size_t old = TAM_MIN(size - at, wanted);

    memcpy(piece, data + at, old);

    const size_t new = LLVMFuzzerMutate(piece, old, TAM_MIN(sizeof piece, old + room - size));

    memmove(data + at + new, data + at + old, size - at - old);
    memcpy(data + at, piece, new);
    return size + new - old;
}

size_t change_parquet(uint8_t *data, size_t size, size_t room, bool wants_footer)
{
    uint8_t tail[TAIL_SIZE];
    size_t footer_size = size > TAIL_SIZE ? tam_load_uint(data + size - TAIL_SIZE, 0, 4) : 0;

    if (!footer_size || footer_size + HEAD_SIZE + TAIL_SIZE > size)
        return LLVMFuzzerMutate(data, size, room);

    const size_t start = size - TAIL_SIZE - footer_size;

    if (!wants_footer) {
        change_in_place(data + HEAD_SIZE, start - HEAD_SIZE);
        return size;
    }
    if (below(2)) {
        change_in_place(data + start, footer_size + (below(64) ? 0 : TAIL_SIZE));
        return size;
    }
    memcpy(tail, data + size - TAIL_SIZE, TAIL_SIZE);
    footer_size = resize_piece(data + start, footer_size, footer_size + room - size);
    tam_store_int(tail, 0, 4, (int64_t)footer_size);
    memcpy(data + start + footer_size, tail, TAIL_SIZE);
    return start + footer_size + TAIL_SIZE;
}
