#include "constant.h"

#include "types.h"

static tamis_expr *number(tamis_builder *b, duckdb_v2_value_handle value,
                          DUCKDB_V2_LOGICAL_TYPE_ID type)
{
    duckdb_v2_hugeint_t digits;
    uint8_t precision, scale = 0;
    double real;

    if (type == DUCKDB_V2_LOGICAL_TYPE_ID_FLOAT || type == DUCKDB_V2_LOGICAL_TYPE_ID_DOUBLE)
        return duckdb_v2_value_get_double(value, &real, NULL) ? NULL : tamis_expr_double(b, real);
    if (type == DUCKDB_V2_LOGICAL_TYPE_ID_DECIMAL
            ? duckdb_v2_value_get_decimal(value, &digits, &precision, &scale, NULL)
            : duckdb_v2_value_get_hugeint(value, &digits, NULL))
        return NULL;
    return tamis_expr_decimal(b, &digits, sizeof digits, scale);
}

/* DuckDB stores a UUID as a number with its top bit flipped. */
static tamis_expr *uuid(tamis_builder *b, duckdb_v2_value_handle value)
{
    duckdb_v2_hugeint_t bits;

    if (duckdb_v2_value_get_uuid(value, &bits, NULL))
        return NULL;

    const uint64_t bytes[] = {__builtin_bswap64((uint64_t)bits.upper ^ UINT64_C(1) << 63),
                              __builtin_bswap64(bits.lower)};

    return tamis_expr_string(b, bytes, sizeof bytes);
}

typedef error_code get_ticks(duckdb_v2_value_handle value, int64_t *out, error_slot err);

static tamis_expr *time_of_day(tamis_builder *b, duckdb_v2_value_handle value, get_ticks *get,
                               tamis_time_unit unit)
{
    int64_t ticks;

    return get(value, &ticks, NULL) ? NULL : tamis_expr_time(b, ticks, unit);
}

/* DuckDB's infinities are the ends of the range in any unit, so they stand for no one instant. */
static tamis_expr *timestamp(tamis_builder *b, duckdb_v2_value_handle value, get_ticks *get,
                             tamis_time_unit unit)
{
    int64_t ticks;

    if (get(value, &ticks, NULL) || ticks == INT64_MAX || ticks <= -INT64_MAX)
        return NULL;
    return tamis_expr_timestamp(b, ticks, unit);
}

tamis_expr *translate_constant(tamis_builder *b, duckdb_v2_value_handle value)
{
    const DUCKDB_V2_LOGICAL_TYPE_ID type = type_of_value(value);
    duckdb_v2_str text;
    int32_t days;
    bool flag;

    if (duckdb_v2_value_is_null(value, &flag, NULL))
        return NULL;
    if (flag)
        return tamis_expr_null(b);
    switch (type) {
    case DUCKDB_V2_LOGICAL_TYPE_ID_BOOLEAN:
        return duckdb_v2_value_get_bool(value, &flag, NULL) ? NULL : tamis_expr_bool(b, flag);
    case DUCKDB_V2_LOGICAL_TYPE_ID_FLOAT:
    case DUCKDB_V2_LOGICAL_TYPE_ID_DOUBLE:
    case DUCKDB_V2_LOGICAL_TYPE_ID_DECIMAL:
        return number(b, value, type);
    case DUCKDB_V2_LOGICAL_TYPE_ID_VARCHAR:
        return duckdb_v2_value_get_varchar(value, &text, NULL)
                   ? NULL
                   : tamis_expr_string(b, text.ptr, text.len);
    case DUCKDB_V2_LOGICAL_TYPE_ID_BLOB:
        return duckdb_v2_value_get_blob(value, &text, NULL)
                   ? NULL
                   : tamis_expr_string(b, text.ptr, text.len);
    case DUCKDB_V2_LOGICAL_TYPE_ID_UUID:
        return uuid(b, value);
    case DUCKDB_V2_LOGICAL_TYPE_ID_DATE:
        return duckdb_v2_value_get_date(value, &days, NULL) ? NULL : tamis_expr_date(b, days);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIME:
        return time_of_day(b, value, duckdb_v2_value_get_time, TAMIS_UNIT_MICROSECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIME_NS:
        return time_of_day(b, value, duckdb_v2_value_get_time_ns, TAMIS_UNIT_NANOSECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_SEC:
        return timestamp(b, value, duckdb_v2_value_get_timestamp_sec, TAMIS_UNIT_SECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_MS:
        return timestamp(b, value, duckdb_v2_value_get_timestamp_ms, TAMIS_UNIT_MILLISECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP:
        return timestamp(b, value, duckdb_v2_value_get_timestamp, TAMIS_UNIT_MICROSECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_NS:
        return timestamp(b, value, duckdb_v2_value_get_timestamp_ns, TAMIS_UNIT_NANOSECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_TZ:
        return timestamp(b, value, duckdb_v2_value_get_timestamp_tz, TAMIS_UNIT_MICROSECONDS);
    case DUCKDB_V2_LOGICAL_TYPE_ID_TIMESTAMP_TZ_NS:
        return timestamp(b, value, duckdb_v2_value_get_timestamp_tz_ns, TAMIS_UNIT_NANOSECONDS);
    default:
        return is_integer(type) ? number(b, value, type) : NULL;
    }
}
