/* The sink that counts the rows that pass. */
#include "scan/run.h"
#include "scan/take.h"

static const struct tam_sink count_sink = {.result_size = sizeof(struct tam_morsel_result)};

int tamis_scan_count(tamis_scan *scan, int64_t *count, tamis_error *error)
{
    struct tam_morsel_result *result;
    struct tam_run run;

    *count = 0;
    if (scan->take.keys)
        return tam_take_count(scan, count, error);
    TAM_TRY(tam_run_prepare(scan, &count_sink, error));

    int status = tam_run_begin(&run, scan, &count_sink, error);

    while (!status && !(status = tam_run_next(&run, &result, error)) && result)
        continue;

    *count = status ? 0 : tam_run_rows_out(&run);
    tam_run_report(&run, 0);
    tam_run_finish(&run);
    return status;
}
