/* Strings and binary, in every layout and encoding. */
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>

#include "filter/filter.h"
#include "filter/plan/print.h"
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

/* Enough rows for whole words of every vector loop, judged by libc. */
enum { ROWS = 1500, SKIPPED = 5, LONGEST = 40 };

static char words[2][ROWS][LONGEST + 1];
static bool valid[ROWS];

static struct data random_words(size_t side, const char *format, size_t shortest, size_t longest)
{
    const char *pointers[ROWS];
    char fixed[ROWS * LONGEST];
    uint64_t random = side + 1;

    for (size_t i = 0; i < ROWS; i++) {
        const size_t size = shortest + next_random(&random) % (longest - shortest + 1);

        for (size_t j = 0; j < size; j++)
            words[side][i][j] = "aaaaaaabc"[next_random(&random) % 9];
        words[side][i][size] = 0;
        pointers[i] = words[side][i];
        memcpy(fixed + i * longest, pointers[i], size);
        valid[i] = i % 13;
    }
    return slice(column_of(side ? "t" : "s", format, *format == 'w' ? (void *)fixed : pointers,
                           side ? NULL : valid, ROWS),
                 SKIPPED, ROWS - SKIPPED);
}

static void expect_passing(const struct data *batch, const char *where, const bool *passes)
{
    for (tamis_isa isa = next_isa(0); isa; isa = next_isa(isa)) {
        tamis_filter *filter = compile(batch, where, (tamis_filter_options){.isa = isa});
        uint8_t bitmap[ROWS / 8 + 1];
        tamis_error error;
        size_t wrong = 0;

        OK(tamis_filter_mask(filter, &batch->array, bitmap, &error));
        for (size_t i = 0; i < ROWS - SKIPPED; i++)
            wrong += (bitmap[i / 8] >> i % 8 & 1) != (valid[SKIPPED + i] && passes[SKIPPED + i]);
        cr_expect_eq(wrong, 0, "%.100s, in %s", where, tamis_isa_name(isa));
        tamis_filter_free(filter);
    }
}

static void check_pattern(const struct data *batch, const char *pattern)
{
    char glob[LONGEST] = {0};
    bool passes[ROWS];

    for (size_t i = 0; pattern[i]; i++)
        glob[i] = (char)(pattern[i] == '%' ? '*' : pattern[i] == '_' ? '?' : pattern[i]);
    for (int negated = 0; negated < 2; negated++) {
        for (size_t i = 0; i < ROWS; i++)
            passes[i] = (fnmatch(glob, words[0][i], 0) == 0) != negated;
        expect_passing(batch, text("s %s LIKE '%s'", negated ? "NOT" : "", pattern), passes);
    }
}

/* The first words of t, as a list and as prefixes. */
static void check_list(const struct data *batch, size_t count)
{
    char in[4096] = "s NOT IN (", prefixes[4096] = "";
    bool absent[ROWS], starts[ROWS] = {0};

    memset(absent, true, sizeof absent);
    for (size_t j = 0; j < count; j++) {
        const char *word = words[1][j];

        snprintf(strchr(in, 0), 64, "'%s'%s", word, j + 1 < count ? "," : ")");
        snprintf(strchr(prefixes, 0), 64, "%s s LIKE '%.9sc%%'", j ? " OR" : "", word);
        for (size_t i = 0; i < ROWS; i++) {
            const size_t size = strnlen(word, 9);

            absent[i] &= strcmp(words[0][i], word) != 0;
            starts[i] |= !strncmp(words[0][i], word, size) && words[0][i][size] == 'c';
        }
    }
    expect_passing(batch, in, absent);
    expect_passing(batch, prefixes, starts);
}

static void check_many_words(const char *format, const char *other, size_t shortest, size_t longest)
{
    static const char *const patterns[] = {
        "aa",       "aaaaa", "aaaaaaaaaaaaaa", "ab%", "aaaaaab%",  "aaaaaaaaaaaaa%", "%ba",
        "%aaaaaab", "%c%",   "%abaac%",        "a%b", "%bc%ab%a%", "_b%c_"};
    struct data batch = BATCH(random_words(0, format, shortest, longest),
                              random_words(1, other, shortest, longest));
    bool passes[4][ROWS];

    for (size_t i = 0; i < TAM_COUNT(patterns); i++)
        check_pattern(&batch, patterns[i]);
    for (size_t count = 1; count <= 81; count *= 3)
        check_list(&batch, count);
    for (size_t i = 0; i < ROWS; i++) {
        const char *s = words[0][i];

        passes[0][i] = strcmp(s, "aaaaaaaaaaaab") > 0;
        passes[1][i] = strcmp(s, "aab") < 0 || strcmp(s, "abaaaa") > 0;
        passes[2][i] = strcmp(s, words[1][i]) <= 0;
        passes[3][i] = strcmp(s, words[1][i]) != 0;
    }
    expect_passing(&batch, "s > 'aaaaaaaaaaaab'", passes[0]);
    expect_passing(&batch, "s NOT BETWEEN 'aab' AND 'abaaaa'", passes[1]);
    expect_passing(&batch, "s <= t", passes[2]);
    expect_passing(&batch, "s <> t", passes[3]);
    data_free(&batch);
}

Test(strings, many_rows_agree_with_libc)
{
    static const char *const formats[] = {"u", "U", "vu"};

    for (size_t i = 0; i < TAM_COUNT(formats); i++) {
        check_many_words(formats[i], formats[i], 0, 6);
        check_many_words(formats[i], formats[(i + 1) % 3], 1, LONGEST);
    }
    check_many_words("w:2", "w:2", 2, 2);
    check_many_words("w:14", "vz", 14, 14);
}

Test(strings, plans_show_what_a_pattern_means)
{
    static const char *const plans[][2] = {
        {"s LIKE 'a#%_b' ESCAPE '#'", "s LIKE 'a#%_b' ESCAPE '#'\n"},
        {"s NOT LIKE 'a_b'", "NOT (s LIKE 'a_b')\n"},
        {"s LIKE '%b'", "s ends with 'b'\n"},
        {"s NOT LIKE t ESCAPE ''", "NOT (s LIKE t ESCAPE '')\n"},
        {"starts_with('oak', t)", "'oak' starts with t\n"},
        {"contains(s, t) IS NOT FALSE", "s contains t, or null\n"},
        {"ends_with(s, t) IS NOT NULL", "(s ends with t) IS NOT NULL\n"},
    };
    struct data batch = BATCH(column("s", "u", "oak"), column("t", "u", "o"));

    for (size_t i = 0; i < TAM_COUNT(plans); i++) {
        tamis_filter *filter = compile(&batch, plans[i][0], (tamis_filter_options){0});
        struct tam_text plan = {0};

        tam_node_print(&plan, filter->program.root, 0);
        cr_expect_str_eq(tam_text_string(&plan), plans[i][1]);
        tam_text_free(&plan);
        tamis_filter_free(filter);
    }
    data_free(&batch);
}
