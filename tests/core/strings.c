/* Strings and binary, in every layout and encoding. */
#include <errno.h>

#include "tests/core/expect.h"

#define WORDS "'' oak oaken _ n\xc3\xa9t 5%_off a\\b an-oak-of-more-than-12-bytes"

static void check_words(struct data column)
{
    struct data batch = BATCH(column);

    expect_rows(&batch, "s = 'oak'", "1");
    expect_rows(&batch, "s NOT IN ('', 'oak', X'615c62')", "2 4 5 7");
    expect_rows(&batch, "s > 'nz' AND s <= 'oak'", "1 4");
    expect_rows(&batch, "s IS NULL OR starts_with(s, 'oak')", "1 2 3");
    expect_rows(&batch, "ends_with(s, 't') OR contains(s, '-oak-')", "4 7");
    expect_rows(&batch, "s NOT LIKE '%a%'", "0 4 5");
    expect_rows(&batch, "s LIKE 'a%o%-12%s'", "7");
    expect_rows(&batch, "s LIKE '_\\%\\_%'", "5");
    expect_rows(&batch, "s LIKE '5!%%' ESCAPE '!'", "5");
    expect_rows(&batch, "s LIKE 'a\\_' ESCAPE ''", "6");
    expect_rows(&batch, "starts_with('oakenshield', s)", "0 1 2");
    expect_refusal(&batch, "s LIKE 'a\\'", EINVAL, "ends in its escape character");
    expect_refusal(&batch, "s LIKE 'a' ESCAPE '!!'", EINVAL, "ESCAPE needs one character");
    expect_refusal(&batch, "s LIKE 'a' ESCAPE s", ENOTSUP, "ESCAPE with column s");
    expect_refusal(&batch, "s = 5", EINVAL, "with a number");
    data_free(&batch);
}

Test(strings, layouts)
{
    static const char *const formats[] = {"u", "U", "vu", "z", "Z", "vz"};

    for (size_t i = 0; i < TAM_COUNT(formats); i++)
        check_words(slice(column("s", formats[i], "a _ b " WORDS), 3, 8));
}

Test(strings, encodings)
{
    check_words(dictionary_of(column("s", "c", "1 2 3 4 5 6 7 8"), column("", "u", "x " WORDS)));
    check_words(dictionary_of(column("s", "L", "0 1 2 _ 4 5 6 7"), column("", "vu", WORDS)));
    check_words(slice(runs_of("s", "3 4 5 6 7 8 9 20", column("values", "u", WORDS)), 2, 8));
}

Test(strings, an_underscore_is_a_code_point_or_a_byte)
{
    struct data batch =
        BATCH(column("s", "u", "net n\xc3\xa9t noot"), column("b", "z", "net n\xc3\xa9t noot"));

    expect_rows(&batch, "s LIKE 'n_t'", "0 1");
    expect_rows(&batch, "b LIKE 'n__t'", "1 2");
    data_free(&batch);
}

Test(strings, a_uuid_is_read_for_16_bytes)
{
    struct data batch = BATCH(column("id", "w:16", "ABCDEFGHIJKLMNOP _ ABCDEFGHIJKLMNOQ"));

    expect_rows(&batch, "id = '41424344-4546-4748-494a-4B4C4D4E4F50'", "0");
    expect_rows(&batch, "id > 'ABCDEFGHIJKLMNOP'", "2");
    data_free(&batch);
}
