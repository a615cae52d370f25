/* The slots for byte masks and lists of rows. Include after defining from_bytes(), to_bytes() and
 * listed_range(). */
#ifndef TAMIS_KERNELS_GENERIC_SELECTION_SLOTS_H
#define TAMIS_KERNELS_GENERIC_SELECTION_SLOTS_H

static size_t listed_32(uint32_t *out, const void *rows, size_t count, const void *values,
                        const struct tam_range *range)
{
    return listed_range(out, rows, count, values, range, TAM_SIGNED, 4);
}

static size_t listed_64(uint32_t *out, const void *rows, size_t count, const void *values,
                        const struct tam_range *range)
{
    return listed_range(out, rows, count, values, range, TAM_SIGNED, 8);
}

static size_t listed_f32(uint32_t *out, const void *rows, size_t count, const void *values,
                         const struct tam_range *range)
{
    return listed_range(out, rows, count, values, range, TAM_FLOAT, 4);
}

static size_t listed_f64(uint32_t *out, const void *rows, size_t count, const void *values,
                         const struct tam_range *range)
{
    return listed_range(out, rows, count, values, range, TAM_FLOAT, 8);
}

static void install_selection(struct tam_selection_slots *slots)
{
    slots->from_bytes = from_bytes;
    slots->to_bytes = to_bytes;
    slots->float_range[TAM_W32] = listed_f32;
    slots->float_range[TAM_W64] = listed_f64;
}

static void install_listed_integers(struct tam_selection_slots *slots)
{
    slots->integer_range[TAM_W32] = listed_32;
    slots->integer_range[TAM_W64] = listed_64;
}

#endif
