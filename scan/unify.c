/* tamis_scan_new(): chooses the schema to plan on, for a source whose fragments may differ in
 * theirs. Reading them all is slow, so a scan that names its columns looks only at a sample of the
 * fragments that it may read. */
#include "scan/scan.h"

/* The first fragments, and the last, which is mostly the newest. */
enum { SAMPLE_SIZE = 64 };

struct sampler {
    struct tam_visitor visitor;
    int64_t positions[SAMPLE_SIZE];
    size_t seen;
};

static int add_to_sample(void *context, int64_t position, const tamis_fragment_info *info,
                         tamis_error *error)
{
    struct sampler *s = context;

    (void)info;
    (void)error;
    s->positions[TAM_MIN(s->seen, SAMPLE_SIZE - 1)] = position;
    /* Counting rows towards a limit opens the fragment, which only those of the sample are worth.
     */
    s->visitor.may_count = ++s->seen <= SAMPLE_SIZE;
    return 0;
}

/* Leaves *out NULL if the schema that the scan was planned on will do. */
static int unify_sample(const tamis_scan *scan, tamis_source **out, tamis_error *error)
{
    const tamis_source *source = scan->spec.source;
    struct sampler s = {.visitor = {.visit = add_to_sample, .context = &s}};
    struct tam_scan_spec spec = scan->spec;

    /* A test that the first fragment's type decides may not be so for another's. */
    if (scan->program.has_folded_test)
        return tam_source_unify(source, out, error);

    /* These count in each split, and so say nothing about the fragments of all. */
    if (scan->n_splits > 1) {
        spec.offset = 0;
        spec.end = INT64_MAX;
    }
    TAM_TRY(tam_visit_fragments(&spec, &s.visitor, &scan->control, &(int64_t){0}, error));

    const struct tam_sample sample = {s.positions, TAM_MIN(s.seen, SAMPLE_SIZE),
                                      s.seen <= SAMPLE_SIZE, scan->used};

    return source->reader.unify(source->state, &sample, out, error);
}

/* Sets *out to a scan on the source's own schema if that will do, and else *unified to a source. */
static int try_own_schema(tamis_source *source, const tamis_scan_options *options, tamis_scan **out,
                          tamis_source **unified, tamis_error *error)
{
    if (!options->columns && !options->output_schema)
        return tam_source_unify(source, unified, error);

    int status = tam_scan_new(source, source->store, options, out, error);

    /* Another fragment may have the column that the first lacks, or a type that suits the query. */
    if (status == EINVAL || status == ENOTSUP)
        return tam_source_unify(source, unified, error);
    if (!status)
        status = unify_sample(*out, unified, error);
    if (status || *unified) {
        tamis_scan_free(*out);
        *out = NULL;
    }
    return status;
}

int tamis_scan_new(tamis_source *source, const tamis_scan_options *options, tamis_scan **out,
                   tamis_error *error)
{
    tamis_source *unified = NULL;
    tamis_scan_options ours;

    *out = NULL;
    if (!source)
        return TAM_FAIL(error, EINVAL, "the source is NULL");
    TAM_TRY(tam_options_copy(&ours, sizeof ours, options, error));
    if (!source->reader.unify)
        return tam_scan_new(source, source->store, &ours, out, error);
    TAM_TRY(try_own_schema(source, &ours, out, &unified, error));

    const int status = unified ? tam_scan_new(unified, source->store, &ours, out, error) : 0;

    tamis_source_free(unified);
    return status;
}
