/* The slots that compact strings. Include after defining offset_rows() and byte_rows(). */
#ifndef TAMIS_KERNELS_GENERIC_COMPACT_STRINGS_SLOTS_H
#define TAMIS_KERNELS_GENERIC_COMPACT_STRINGS_SLOTS_H

static size_t offsets_32(void *out, const void *offsets, const uint64_t *mask, size_t n)
{
    return offset_rows(out, offsets, mask, n, 4);
}

static size_t offsets_64(void *out, const void *offsets, const uint64_t *mask, size_t n)
{
    return offset_rows(out, offsets, mask, n, 8);
}

static void bytes_32(void *out, const void *data, const void *offsets, const uint64_t *mask,
                     size_t n)
{
    byte_rows(out, data, offsets, mask, n, 4);
}

static void bytes_64(void *out, const void *data, const void *offsets, const uint64_t *mask,
                     size_t n)
{
    byte_rows(out, data, offsets, mask, n, 8);
}

static void install_compact_strings(struct tam_compact_slots *slots)
{
    slots->offsets[TAM_W32] = offsets_32;
    slots->offsets[TAM_W64] = offsets_64;
    slots->bytes[TAM_W32] = bytes_32;
    slots->bytes[TAM_W64] = bytes_64;
}

#endif
