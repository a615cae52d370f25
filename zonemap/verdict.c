/* Judges a filter by statistics that the host keeps itself. */
#include <tamis/zonemap.h>

#include "filter/filter.h"
#include "filter/plan/compare.h"
#include "filter/value/key.h"
#include "zonemap/pruner.h"

static int make_zone(const struct tam_field *type, const tamis_statistics *given, int64_t rows,
                     struct tam_zone *out, tamis_error *error)
{
    const bool is_bytes = tam_type_is_bytes(type->type), is_all_null = given->null_count == rows;
    const struct tam_bytes min = {given->min, is_bytes ? given->min_size : tam_value_width(type)};
    const struct tam_bytes max = {given->max, is_bytes ? given->max_size : tam_value_width(type)};

    /* A verdict asks only whether there may be nulls, or NaNs. */
    *out = (struct tam_zone){.length = rows,
                             .null_count = given->null_count != 0,
                             .nan_count = type->type == TAM_TYPE_FLOAT && !given->has_no_nans &&
                                          !is_all_null};
    if (is_all_null)
        return 0;
    out->min = tam_bound_cut(min);
    out->max = tam_bound_cut(max);
    if (tam_value_is_nan(type, min) || tam_value_is_nan(type, max) ||
        tam_bound_less(type, out->max, out->min))
        return TAM_FAIL(error, EINVAL, "the bounds of column \"%s\" are NaN or in the wrong order",
                        given->column);
    return 0;
}

static int add_statistics(struct tam_pruner *pruner, const struct tam_field *schema,
                          const tamis_statistics *given, int64_t rows, tamis_error *error)
{
    struct tam_column column;
    struct tam_path path;
    struct tam_zone zone;

    TAM_TRY(tam_path_parse(&pruner->arena, schema, given->column, &path, error));
    TAM_TRY(tam_column_find(&pruner->arena, schema, path, &column, error));
    if (given->null_count < TAMIS_UNKNOWN || given->null_count > rows)
        return TAM_FAIL(error, EINVAL, "column \"%s\" cannot have that many nulls", given->column);
    if (given->null_count != rows && (!given->min || !given->max))
        return 0;
    for (size_t i = 0; i < pruner->n_format_zones; i++) {
        struct tam_format_zones *zones = &pruner->format_zones[i];

        if (tam_column_field(&zones->column) == tam_column_field(&column) &&
            !zones->levels->count) {
            TAM_TRY(make_zone(tam_column_values(&column), given, rows, &zone, error));
            return tam_zone_append(zones->levels, &zone, error);
        }
    }
    return 0;
}

int tamis_filter_verdict(const tamis_filter *filter, int64_t rows,
                         const tamis_statistics *statistics, size_t n_statistics,
                         tamis_verdict *out, tamis_error *error)
{
    struct tam_pruner pruner;
    int64_t end = rows;

    *out = rows ? TAMIS_VERDICT_SOME : TAMIS_VERDICT_NONE;
    if (rows <= 0)
        return rows ? TAM_FAIL(error, EINVAL, "the number of rows is negative") : 0;
    if (n_statistics && !statistics)
        return TAM_FAIL(error, EINVAL, "the %zu statistics are NULL", n_statistics);

    int status = tam_pruner_init(&pruner, &filter->program, NULL, 0, true, error);

    for (size_t i = 0; !status && i < n_statistics; i++)
        status = add_statistics(&pruner, filter->schema, &statistics[i], rows, error);
    if (!status)
        *out = tam_pruner_judge(&pruner, 0, &end);
    tam_pruner_free(&pruner);
    return status;
}
