/* The table of the functions that need another library. */
#include <stdlib.h>

#include <tamis/function.h>

#include "functions/case.h"
#include "functions/regexp.h"
#include "functions/zone.h"
#include "functions/zone_file.h"

#define CASE(function_name, run_function)                                                          \
    {                                                                                              \
        .name = (function_name), .result = TAMIS_VALUE_STRING, .arguments = {TAMIS_VALUE_STRING},  \
        .min_arguments = 1, .max_arguments = 1, .run = (run_function),                             \
    }

#define REGEXP(function_name, bind_function)                                                       \
    {                                                                                              \
        .name = (function_name), .result = TAMIS_VALUE_BOOL,                                       \
        .arguments = {TAMIS_VALUE_STRING, TAMIS_VALUE_STRING, TAMIS_VALUE_STRING},                 \
        .min_arguments = 2, .max_arguments = 3, .bind = (bind_function), .run = tam_regexp_run,    \
        .release = tam_regexp_release,                                                             \
    }

static const tamis_function functions[] = {
    CASE("lower", tam_unicode_lower),
    CASE("upper", tam_unicode_upper),
    REGEXP("regexp_matches", tam_regexp_bind_anywhere),
    REGEXP("regexp_like", tam_regexp_bind_anywhere),
    REGEXP("rlike", tam_regexp_bind_anywhere),
    REGEXP("regexp", tam_regexp_bind_anywhere),
    REGEXP("regexp_full_match", tam_regexp_bind_whole),
};

const tamis_catalog *tamis_standard_catalog(void)
{
    static const tamis_catalog catalog = {
        .size = sizeof catalog,
        .functions = functions,
        .n_functions = TAM_COUNT(functions),
        .open_zone = tam_named_zone_open,
        .find_period = tam_named_zone_period,
        .close_zone = free,
    };

    return &catalog;
}
