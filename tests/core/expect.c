#include "tests/core/expect.h"

#include <stdlib.h>
#include <string.h>

tamis_filter *compile(const struct data *batch, const char *where, tamis_filter_options options)
{
    tamis_filter *filter;
    tamis_error error;

    options.size = sizeof options;
    cr_assert_eq(tamis_filter_compile(&batch->schema, where, &options, &filter, &error), 0,
                 "%.200s: %s", where, error.message);
    return filter;
}

const char *passing_rows(tamis_filter *filter, const struct data *batch)
{
    uint32_t *indices = malloc(TAM_MAX((size_t)batch->array.length, 1) * sizeof *indices);
    tamis_error error;
    int64_t count;

    OK(tamis_filter_indices(filter, &batch->array, NULL, indices, &count, &error));

    struct data list = column_of("", "I", indices, NULL, (size_t)count);
    const char *rows = show(&list.schema, &list.array);

    data_free(&list);
    free(indices);
    return rows;
}

static void expect_in_order(const struct data *batch, const char *where, tamis_float_order order,
                            const char *rows)
{
    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        tamis_filter *filter =
            compile(batch, where, (tamis_filter_options){.isa = isa, .float_order = order});
        const char *found = passing_rows(filter, batch);

        cr_expect_str_eq(found, rows, "%.200s: rows [%s] in %s, not [%s]", where, found,
                         tamis_isa_name(isa), rows);
        tamis_filter_free(filter);
    }
}

void expect_rows(const struct data *batch, const char *where, const char *rows)
{
    expect_in_order(batch, where, TAMIS_FLOAT_SQL, rows);
}

void expect_ieee_rows(const struct data *batch, const char *where, const char *rows)
{
    expect_in_order(batch, where, TAMIS_FLOAT_IEEE, rows);
}

void expect_refusal(const struct data *batch, const char *where, int status, const char *part)
{
    tamis_filter *filter;
    tamis_error error = {"no error"};
    const int found = tamis_filter_compile(&batch->schema, where, NULL, &filter, &error);

    cr_expect(found == status && !filter && strstr(error.message, part),
              "%.200s: status %d and \"%s\", not %d and \"%s\"", where, found, error.message,
              status, part);
    tamis_filter_free(filter);
    cr_expect_eq(tamis_filter_compile(&batch->schema, where, NULL, &filter, NULL), status);
    tamis_filter_free(filter);
}
