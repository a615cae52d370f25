/* Iceberg's bucket transform, which partitions a table by a hash of a field. */
#ifndef TAMIS_FORMATS_FOLDER_BUCKET_H
#define TAMIS_FORMATS_FOLDER_BUCKET_H

#include "arrow/field.h"

struct tam_bucket {
    uint32_t number, count; /* number < count */
};

/* Returns false only if every writer puts the value in another bucket. The value is as Arrow stores
 * it. */
bool tam_bucket_may_hold(struct tam_bucket bucket, const struct tam_field *type,
                         struct tam_bytes value);

#endif
