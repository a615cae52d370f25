/* Vector columns through the C interface, where the sanitizers see every byte. */
#include <errno.h>
#include <string.h>

#include "tests/core/data.h"

static const char *decoded(struct data data, tamis_vector_options options)
{
    const char *shown = "";
    tamis_matrix *matrix;
    tamis_error error;

    options.size = sizeof options;
    if (tamis_vector_decode(&data.schema, &data.array, 1, &options, &matrix, &error))
        shown = text("! %s", error.message);
    for (int64_t i = 0; matrix && i < matrix->rows * matrix->dimension; i++)
        shown = text("%s%s%g", shown,
                     !i                      ? ""
                     : i % matrix->dimension ? ","
                                             : " ",
                     (double)((const float *)matrix->values)[i]);
    tamis_free(matrix);
    data_free(&data);
    return shown;
}

/* Only the type of `like` counts. */
static const char *converted(struct data data, struct data like)
{
    tamis_error error;

    like.array.release(&like.array);

    const int status =
        tamis_vector_convert(&data.schema, &data.array, &like.schema, NULL, &like.array, &error);
    const char *shown = status ? text("! %s", error.message) : show(&like.schema, &like.array);

    cr_assert_null(data.array.release);
    data_free(&data);
    data_free(&like);
    return shown;
}

static struct data ragged(void)
{
    return list_of("v", "+l", "1 2 _ 2 2", slice(column("item", "c", "9 0 1 2 3 _ 5 6"), 1, 7));
}

static struct data pairs_of(const char *format)
{
    return list_of("v", "+w:2", "", column("item", format, ""));
}

Test(vectors, decode_in_every_tier)
{
    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        tamis_vector_options options = {.isa = isa, .fill_nulls = true, .fill = -1};

        cr_assert_str_eq(decoded(slice(ragged(), 1, 4), options), "1,2 -1,-1 3,-1 5,6");
        cr_assert_str_eq(decoded(ragged(), options),
                         "! column 'v', row 1: the vector has 2 elements, not 1");
        options.selection = &(uint8_t){0x12};
        cr_assert_str_eq(decoded(ragged(), options), "1,2 5,6");
    }
}

Test(vectors, fill_a_callers_buffer_exactly)
{
    float buffer[4];
    tamis_vector_options options = {
        .selection = &(uint8_t){0x12}, .buffer = buffer, .buffer_size = 15};

    cr_assert_not_null(strstr(decoded(ragged(), options), "need 16 bytes"));
    options.buffer_size = sizeof buffer;
    cr_assert_str_eq(decoded(ragged(), options), "1,2 5,6");
    cr_assert_eq(buffer[3], 6);
}

Test(vectors, convert_alone_and_under_parents)
{
    cr_assert_str_eq(converted(slice(ragged(), 1, 4), pairs_of("g")), "[1,2] _ [3,_] [5,6]");
    cr_assert_str_eq(converted(slice(ragged(), 4, 1), pairs_of("c")), "[5,6]");
    cr_assert_str_eq(converted(BATCH(STRUCT("s", "_ T T T _", ragged())),
                               BATCH(STRUCT("s", NULL, pairs_of("f")))),
                     "{_} {{[1,2]}} {{_}} {{[3,_]}} {_}");
    cr_assert_str_eq(converted(slice(list_of("l", "+l", "1 3 1", ragged()), 1, 2),
                               list_of("l", "+l", "", pairs_of("f"))),
                     "[[1,2],_,[3,_]] [[5,6]]");
    cr_assert_str_eq(converted(BATCH(ragged()), BATCH(pairs_of("f"))),
                     "! column 'v', row 0: the vector has 1 elements, not 2");
}

Test(vectors, are_converted_in_place)
{
    struct data data = list_of("v", "+l", "2", column("item", "f", "1 2")), like = pairs_of("g");
    tamis_error error;

    cr_assert_eq(
        tamis_vector_convert(&data.schema, &data.array, &like.schema, NULL, &data.array, &error),
        0);
    cr_assert_not_null(data.array.release);
    cr_assert_eq(((const double *)data.array.children[0]->buffers[1])[1], 2);
    data_free(&data);
    data_free(&like);
}
