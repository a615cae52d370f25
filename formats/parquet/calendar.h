/* Spark before 3.0, and later ones on request, wrote times in Java's old calendar, which is Julian
 * before 1582 and has other zone offsets before 1900. Spark moves such values as it reads them.
 * Tamis does not, so for `spark_times` it refuses them. */
#ifndef TAMIS_FORMATS_PARQUET_CALENDAR_H
#define TAMIS_FORMATS_PARQUET_CALENDAR_H

#include "formats/parquet/footer.h"

#define TAM_DAY_OF_1900 (-25567)

/* Sets `has_old_calendar` in the leaves whose early values Spark would move. */
void tam_parquet_mark_old_calendar(struct tam_parquet_schema *schema);

/* ENOTSUP unless the statistics of such a leaf show that it has no early value. INT96 has no
 * statistics, so its pages are checked as they are read. */
TAM_MUST_USE int tam_parquet_check_calendar(const struct tam_parquet_footer *footer,
                                            const struct tam_parquet_leaf *leaf,
                                            tamis_error *error);

TAM_MUST_USE int tam_parquet_refuse_calendar(tamis_error *error);

#endif
