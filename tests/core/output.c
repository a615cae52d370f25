/* Filtered batches: every layout passes through, projections, and batches that are refused. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tests/core/expect.h"

static tamis_error error;

/* Eight rows, of which the last six are in the batch. */
static struct data mixed_batch(void)
{
    const char *words = "x y oak _ '' more-than-twelve-bytes elm also-more-than-twelve";
    const struct data columns[] = {
        column("k", "i", "8 9 0 1 2 3 4 5"),
        column("flag", "b", "T T T F _ T F T"),
        column("string", "u", words),
        column("binary", "Z", words),
        column("view", "vu", words),
        column("code", "w:3", "xxx yyy aaa bbb _ ddd eee fff"),
        column("wide", "d:70,0,256", "0 0 -1 2 -3 _ -5 6"),
        column("none", "n", "_ _ _ _ _ _ _ _"),
        list_of(
            "dense", "+w:3", "3 3 3 _ 3 3 3 3",
            slice(column("item", "f", "9 9 0 0 0 0 0 0 1 2 3 0 0 0 4 5 6 7 8 9 10 11 12 13 14 15"),
                  2, 24)),
        list_of("holed", "+w:2", "2 2 2 2 _ 2 2 2",
                column("item", "s", "0 0 0 0 1 _ 3 4 0 0 _ 6 7 8 9 10")),
        list_of("list", "+L", "1 0 2 _ 0 1 3 1", column("item", "u", "x a b c d _ f g")),
        STRUCT("box", "T T _ T T T _ T", slice(column("kg", "c", "0 0 0 1 2 _ 4 5 6"), 1, 8)),
        dictionary_of(column("tint", "C", "0 0 2 1 _ 0 2 2"),
                      column("", "vu", "red _ a-very-dark-green")),
        runs_of("run", "3 6 8", column("values", "l", "7 _ 9")),
    };

    return slice(struct_of("", NULL, columns, TAM_COUNT(columns)), 2, 6);
}

static const char *selected_rows(const struct data *batch, uint8_t selection)
{
    const char *rows = "";

    for (size_t i = 0; i < (size_t)batch->array.length; i++)
        if (selection >> i & 1)
            rows =
                text("%s%s%s", rows, *rows ? " " : "", show_row(&batch->schema, &batch->array, i));
    return rows;
}

/* The output is read only after the input and the filter are gone. */
static void check_selection(tamis_isa isa, uint8_t selection, bool consume)
{
    struct data batch = mixed_batch(), out;
    tamis_filter *filter = compile(&batch, "k < 8", (tamis_filter_options){.isa = isa});
    const char *expected = selected_rows(&batch, selection);

    OK(tamis_filter_schema(filter, &out.schema, &error));
    if (consume)
        OK(tamis_filter_consume(filter, &batch.array, &selection, &out.array, &error));
    else
        OK(tamis_filter_apply_selected(filter, &batch.array, &selection, &out.array, &error));
    cr_assert_eq(!batch.array.release, consume);
    data_free(&batch);
    tamis_filter_free(filter);
    cr_assert_str_eq(show(&out.schema, &out.array), expected);
    data_free(&out);
}

Test(output, every_selection_of_every_layout)
{
    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa))
        for (int i = 0; i < 128; i++)
            check_selection(isa, (uint8_t)(i / 2), i % 2);
}

/* The filtered batch in the notation of data.h. */
static const char *filtered(const struct data *batch, const char *where, const char *const *columns,
                            size_t n)
{
    tamis_filter *filter =
        compile(batch, where, (tamis_filter_options){.columns = columns, .n_columns = n});
    struct data out;

    OK(tamis_filter_schema(filter, &out.schema, &error));
    OK(tamis_filter_apply(filter, &batch->array, &out.array, &error));

    const char *rows = show(&out.schema, &out.array);

    data_free(&out);
    tamis_filter_free(filter);
    return rows;
}

Test(output, apply)
{
    struct data batch = mixed_batch();

    cr_expect_str_eq(filtered(&batch, "k IN (0, 3)", NULL, 0),
                     "{0,T,oak,oak,oak,aaa,-1,_,[1,2,3],[1,_],[a,b],_,a-very-dark-green,7} "
                     "{3,T,more-than-twelve-bytes,more-than-twelve-bytes,more-than-twelve-bytes,"
                     "ddd,_,_,[7,8,9],[_,6],[c],{4},red,_}");
    cr_expect_str_eq(filtered(&batch, "k > 3", (const char *[]){""}, 0), "{} {}");
    data_free(&batch);
}

#define PROJECTED(batch, ...)                                                                      \
    filtered(batch, "k = 2", (const char *[]){__VA_ARGS__},                                        \
             TAM_COUNT(((const char *[]){__VA_ARGS__})))

static struct data pairs(const char *name)
{
    return STRUCT(name, NULL, column("a", "i", "10 20"), column("b", "u", "x y"));
}

Test(output, projections)
{
    const struct data entries = STRUCT("entries", NULL, column("key", "u", "p q"), pairs("value"));
    struct data batch =
        BATCH(column("k", "i", "1 2"), pairs("s"), column("s.a", "i", "7 8"),
              list_of("l", "+l", "0 2", pairs("item")), list_of("m", "+m", "1 1", entries));

    cr_expect_str_eq(PROJECTED(&batch, "s.b", "K", "k"), "{{y},2}");
    cr_expect_str_eq(PROJECTED(&batch, "s.a"), "{8}");
    cr_expect_str_eq(PROJECTED(&batch, "s.b", "\"s\".a"), "{{y,20}}");
    cr_expect_str_eq(PROJECTED(&batch, "s.b", "s", "s.b"), "{{20,y}}");
    cr_expect_str_eq(PROJECTED(&batch, "l.b"), "{[{x},{y}]}");
    cr_expect_str_eq(PROJECTED(&batch, "m.key"), "{[{q,{20,y}}]}");
    cr_expect_str_eq(PROJECTED(&batch, "m.b"), "{[{q,{y}}]}");
    cr_expect_str_eq(PROJECTED(&batch, "m.key", "m.value.b"), "{[{q,{y}}]}");
    cr_expect_str_eq(PROJECTED(&batch, "m.value.b", "m.key"), "{[{q,{y}}]}");
    data_free(&batch);
}

Test(output, a_pruned_extension_keeps_its_other_metadata)
{
    static const char metadata[] =
        "\2\0\0\0\24\0\0\0ARROW:extension:name\3\0\0\0geo\2\0\0\0id\1\0\0\0x";
    static const char pruned[] = "\1\0\0\0\2\0\0\0id\1\0\0\0x";
    const char *const columns[] = {"part.b", "whole"};
    struct data batch = BATCH(pairs("part"), pairs("whole"));
    struct ArrowSchema schema;

    batch.schema.metadata = batch.schema.children[0]->metadata =
        batch.schema.children[1]->metadata = metadata;

    tamis_filter *filter =
        compile(&batch, "TRUE", (tamis_filter_options){.columns = columns, .n_columns = 2});

    OK(tamis_filter_schema(filter, &schema, &error));
    cr_expect_arr_eq(schema.metadata, metadata, sizeof metadata - 1);
    cr_expect_arr_eq(schema.children[0]->metadata, pruned, sizeof pruned - 1);
    cr_expect_arr_eq(schema.children[1]->metadata, metadata, sizeof metadata - 1);
    schema.release(&schema);
    tamis_filter_free(filter);
    data_free(&batch);
}

/* The batch has a bitmap, but no null in its slice. Arrow C++ imports no batch with an offset. */
Test(output, consume_shares_a_batch_that_passes_whole)
{
    struct data batch = slice(STRUCT("", "_ T T T", column("k", "i", "0 1 2 3")), 1, 3);
    tamis_filter *filter = compile(&batch, "k > 0", (tamis_filter_options){0});
    const int32_t *values = batch.array.children[0]->buffers[1];
    struct ArrowArray out;

    OK(tamis_filter_consume(filter, &batch.array, NULL, &out, &error));
    cr_expect(!out.offset && !out.null_count && !out.buffers[0]);
    cr_expect_eq(out.children[0]->buffers[1], values + 1);
    cr_expect_str_eq(show(&batch.schema, &out), "{1} {2} {3}");
    out.release(&out);
    tamis_filter_free(filter);
    data_free(&batch);
}

Test(output, a_child_outlives_its_parent)
{
    struct data batch =
        BATCH(column("k", "i", "1 2"), column("s", "vu", "a more-than-twelve-bytes"));
    tamis_filter *filter = compile(&batch, "k = 2", (tamis_filter_options){0});
    struct ArrowArray out;

    OK(tamis_filter_consume(filter, &batch.array, NULL, &out, &error));
    tamis_filter_free(filter);

    struct ArrowArray child = *out.children[1];

    out.children[1]->release = NULL;
    out.release(&out);
    cr_expect_str_eq(show(batch.schema.children[1], &child), "more-than-twelve-bytes");
    child.release(&child);
    data_free(&batch);
}

static void expect_refused(tamis_filter *filter, struct data batch, const char *part)
{
    struct ArrowArray out;
    uint8_t bitmap;

    cr_expect_eq(tamis_filter_mask(filter, &batch.array, &bitmap, &error), EINVAL);
    cr_expect(strstr(error.message, part), "%s", error.message);
    cr_expect_eq(tamis_filter_consume(filter, &batch.array, NULL, &out, NULL), EINVAL);
    cr_expect(!batch.array.release);
    data_free(&batch);
}

Test(output, wrong_batches_are_refused)
{
    struct data batch = BATCH(column("k", "i", "1 2")), too_long = BATCH(column("k", "i", "1 2"));
    tamis_filter *filter = compile(&batch, "k = 2", (tamis_filter_options){0});
    struct ArrowArray out;

    too_long.array.length++;
    expect_refused(filter, too_long, "the array of 'k' has 2 rows, but needs 3");
    expect_refused(filter, BATCH(column("k", "u", "1 2")), "does not match its type, int32");
    expect_refused(filter, pairs(""), "the batch has 2 columns, but the schema has 1");
    expect_refused(filter, STRUCT("", "T _", column("k", "i", "1 2")),
                   "row 1 of the batch is null");
    expect_refused(filter, (struct data){0}, "missing or released");
    cr_expect_eq(tamis_filter_consume(filter, NULL, NULL, &out, NULL), EINVAL);
    cr_expect_str_eq(passing_rows(filter, &batch), "1");
    tamis_filter_free(filter);
    data_free(&batch);
}

Test(output, views_need_the_sizes_of_their_data)
{
    struct data batch = BATCH(column("s", "vu", "longer_than_twelve_bytes"));
    const struct ArrowArray *views = batch.array.children[0];
    const void **last = &views->buffers[views->n_buffers - 1], *sizes = *last;
    tamis_filter *filter = compile(&batch, "s = 'oak'", (tamis_filter_options){0});
    uint8_t bitmap;

    *last = NULL;
    cr_expect_eq(tamis_filter_mask(filter, &batch.array, &bitmap, &error), EINVAL);
    cr_expect(strstr(error.message, "sizes of the data buffers"), "%s", error.message);
    *last = sizes;
    tamis_filter_free(filter);
    data_free(&batch);
}

Test(output, validation_passes_every_layout_and_finds_a_falling_offset)
{
    struct data batch = mixed_batch();
    int32_t *offsets = (int32_t *)batch.array.children[2]->buffers[1];

    OK(tamis_array_validate(&batch.schema, &batch.array, &error));
    offsets[4] = -1;
    cr_expect_eq(tamis_array_validate(&batch.schema, &batch.array, &error), EINVAL);
    cr_expect(strstr(error.message, "'string': row 3 has the offsets 5 to -1"), "%s",
              error.message);
    batch.array.release(&batch.array);
    cr_expect_eq(tamis_array_validate(&batch.schema, &batch.array, &error), EINVAL);
    data_free(&batch);
}

Test(output, a_released_schema_is_not_copied)
{
    struct data data = column("k", "i", "1");
    struct ArrowSchema copy;

    data.schema.release(&data.schema);
    cr_expect_eq(tamis_schema_copy(&data.schema, &copy, &error), EINVAL);
    cr_expect(strstr(error.message, "released"), "%s", error.message);
    data_free(&data);
}

Test(output, wrong_schemas_and_options_are_refused)
{
    struct data batch = column("k", "i", "1");
    const struct {
        tamis_filter_options known;
        size_t later;
    } newer = {{.size = sizeof newer}, 1};
    tamis_filter *filter;

    expect_refusal(&batch, "TRUE", EINVAL, "must be a struct, not int32");
    batch = BATCH(batch);
    cr_expect_eq(tamis_filter_compile(&batch.schema, NULL, NULL, &filter, NULL), EINVAL);
    cr_expect_eq(
        tamis_filter_compile(&batch.schema, "TRUE", &(tamis_filter_options){0}, &filter, NULL),
        EINVAL);
    cr_expect_eq(tamis_filter_compile(&batch.schema, "TRUE", &newer.known, &filter, NULL), ENOTSUP);
    data_free(&batch);
    expect_refusal(&batch, "TRUE", EINVAL, "the schema is missing or released");
    batch = BATCH(column_of("k", "i?", NULL, NULL, 0));
    expect_refusal(&batch, "TRUE", ENOTSUP, "unknown Arrow format 'i?'");
    data_free(&batch);
}
