/* Hive partitions: folders named `key=value`, which give a column to the files below them. */
#ifndef TAMIS_FORMATS_FOLDER_PARTITIONS_H
#define TAMIS_FORMATS_FOLDER_PARTITIONS_H

#include "arrow/field.h"
#include "formats/listing.h"

struct tam_partition {
    const char *key, *value; /* without escapes; the value may be NULL */
};

/* The partitions of one file, from the outermost. */
struct tam_partitions {
    struct tam_partition *items;
    size_t count;
};

/* Parses the names of a listing's files into `of_files`, which has room for each. Sets *keys to a
 * struct with a field for each key, whose type is the first of int32, int64, date32 and string that
 * holds all its values. Marks the files that decide those as giving the schema. */
TAM_MUST_USE int tam_partitions_parse(struct tam_arena *arena, struct tam_listing *listing,
                                      struct tam_partitions *of_files, struct tam_field *keys,
                                      tamis_error *error);

/* The innermost partition with this key, or NULL. */
const struct tam_partition *tam_partition_of(struct tam_partitions partitions, const char *key);

/* Sets *out to the value as Arrow stores it, perhaps in `room`; its `data` is NULL for a null.
 * Returns false unless the type is a plain integer, date32 or string that holds the value. */
bool tam_partition_value(const struct tam_partition *partition, const struct tam_field *type,
                         uint8_t room[8], struct tam_bytes *out);

#endif
