/* tamis_source_estimate_rows(). */
#include "scan/source.h"

/* Of the fragments that must be opened to learn their size, at most this many are. */
enum { SAMPLE_SIZE = 16 };

static int count_rows(const tamis_source *source, int64_t position, tamis_fragment_info *info,
                      tamis_error *error)
{
    struct tam_fragment *fragment;
    int64_t total = 0, rows = 0;
    int status = 0;

    TAM_TRY(tam_fragment_open(source, position, info, &fragment, error));
    while (fragment->info.rows == TAMIS_UNKNOWN && !status && rows != TAMIS_UNKNOWN) {
        total += rows;
        status = tam_chunk_skip(fragment, total, &rows, error);
    }
    info->rows = TAM_MAX(fragment->info.rows, total);
    tam_release(&fragment->ref);
    return status;
}

int tamis_source_estimate_rows(const tamis_source *source, int64_t *rows, tamis_error *error)
{
    const int64_t stride = source->n_fragments / SAMPLE_SIZE + 1;
    int64_t n_unknown = 0, n_known = 0;
    double known_rows = 0;

    *rows = TAMIS_UNKNOWN;
    if (!tam_source_is_listed(source))
        return 0;
    for (int64_t position = 0; position < source->n_fragments; position++) {
        tamis_fragment_info info;

        TAM_TRY(tam_source_describe(source, position, &info, error));
        if (info.rows == TAMIS_UNKNOWN && n_unknown++ % stride)
            continue;
        if (info.rows == TAMIS_UNKNOWN)
            TAM_TRY(count_rows(source, position, &info, error));
        known_rows += (double)(info.rows - TAM_MAX(info.deleted_rows, 0));
        n_known++;
    }

    const double total = n_known ? known_rows * (double)source->n_fragments / (double)n_known : 0;

    *rows = total < (double)INT64_MAX ? (int64_t)total : INT64_MAX;
    return 0;
}
