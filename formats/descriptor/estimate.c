#include "formats/descriptor/estimate.h"

#include "formats/descriptor/descriptor.h"
#include "formats/format.h"

/* Files may claim any size, and no sum of these overflows a double or an int64_t. */
#define MOST (INT64_MAX / 4)

static uint64_t stored_bytes(const tamis_source *source, const struct tam_listed_fragment *fragment)
{
    const struct tam_format *format = tam_dataset_format(source);

    return format ? format->stored_bytes(source->state, fragment->position)
                  : ((const struct tam_data_file *)fragment->info.context)->info.size;
}

tamis_estimate tam_estimate_part(const tamis_source *source,
                                 const struct tam_listed_fragment *fragment,
                                 const struct tam_part_list *parts, size_t index)
{
    const int64_t rows = parts->rows[index];
    const int64_t bytes = (int64_t)TAM_MIN(stored_bytes(source, fragment), MOST);

    if (rows <= 0)
        return (tamis_estimate){rows, bytes};
    return (tamis_estimate){TAM_MIN(rows - TAM_MAX(fragment->info.deleted_rows, 0), MOST),
                            (int64_t)((double)rows / (double)parts->fragment_rows * (double)bytes)};
}

void tam_estimate_add(tamis_estimate *total, tamis_estimate more)
{
    total->bytes = TAM_MIN(total->bytes + more.bytes, MOST);
    total->rows = total->rows == TAMIS_UNKNOWN || more.rows == TAMIS_UNKNOWN
                      ? TAMIS_UNKNOWN
                      : TAM_MIN(total->rows + more.rows, MOST);
}

tamis_estimate tamis_descriptor_estimate(const tamis_descriptor *descriptor)
{
    return descriptor->is_planned ? descriptor->estimate
                                  : (tamis_estimate){TAMIS_UNKNOWN, TAMIS_UNKNOWN};
}
