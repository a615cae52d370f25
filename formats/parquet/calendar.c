#include "formats/parquet/calendar.h"

#include "arrow/metadata.h"
#include "formats/parquet/statistics.h"

#define FIRST_GREGORIAN_DAY (-141427)

/* Spark too compares the versions as text. */
static bool is_marked(const struct tam_field *root, const char *key, const char version[3])
{
    const struct tam_bytes writer = tam_metadata_get(root, "org.apache.spark.version");

    return writer.size >= 3 &&
           (memcmp(writer.data, version, 3) < 0 || tam_metadata_get(root, key).data);
}

void tam_parquet_mark_old_calendar(struct tam_parquet_schema *schema)
{
    const bool int96 = is_marked(&schema->presented, "org.apache.spark.legacyINT96", "3.1");
    const bool others = is_marked(&schema->presented, "org.apache.spark.legacyDateTime", "3.0");

    for (struct tam_parquet_leaf *leaf = schema->leaves; leaf < schema->leaves + schema->n_leaves;
         leaf++) {
        const struct tam_field *type = leaf->type;
        const bool is_moved =
            type->type == TAM_TYPE_DATE || (type->type == TAM_TYPE_TIMESTAMP && *type->zone);

        leaf->has_old_calendar = is_moved && (leaf->physical == PARQUET_INT96 ? int96 : others);
    }
}

int tam_parquet_refuse_calendar(tamis_error *error)
{
    return TAM_FAIL(error, ENOTSUP,
                    "it may hold a date before 1582 or a time before 1900 in Spark's old calendar: "
                    "use Spark's own reader, or write the file again with that");
}

/* Spark writes no unit finer than microseconds. */
static int64_t first_unmoved(const struct tam_field *type)
{
    const int64_t millis = TAM_DAY_OF_1900 * INT64_C(86400000);

    if (type->type == TAM_TYPE_DATE)
        return FIRST_GREGORIAN_DAY;
    return type->unit == TAMIS_UNIT_MILLISECONDS ? millis : millis * 1000;
}

int tam_parquet_check_calendar(const struct tam_parquet_footer *footer,
                               const struct tam_parquet_leaf *leaf, tamis_error *error)
{
    if (!leaf->has_old_calendar || leaf->physical == PARQUET_INT96)
        return 0;
    for (size_t i = 0; i < footer->n_groups; i++) {
        const struct tam_parquet_row_group *group = &footer->groups[i];
        struct tam_parquet_chunk chunk;

        /* A chunk that cannot be parsed is reported by whatever reads it. */
        if (!tam_parquet_chunk_of(footer, group, leaf, &chunk, NULL) &&
            tam_parquet_least_integer(leaf, &chunk) < first_unmoved(leaf->type))
            return tam_parquet_blame(tam_parquet_refuse_calendar(error), group, leaf, error);
    }
    return 0;
}
