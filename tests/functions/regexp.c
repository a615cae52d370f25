/* What regular expressions match, what they refuse, and their limits. */
#include <pthread.h>

#include "tests/functions/call.h"

enum { MEGABYTE = 1 << 20 };

static bool matches(const char *name, const char *subject, const char *pattern, const char *flags)
{
    struct bound bound;
    bool result;

    OK(bind_pattern(name, pattern, flags, &bound));
    OK(match_one(&bound, string_of(subject), &result));
    unbind(&bound);
    return result;
}

/* The results are DuckDB's. */
Test(regexp, known_matches)
{
    static const struct {
        const char *subject, *pattern, *flags;
        bool anywhere, whole;
    } cases[] = {
        {"an oak", "o.k", NULL, true, false},
        {"oak", "o|oak", NULL, true, true},
        {"", "", NULL, true, true},
        {"oak", "", NULL, true, false},
        {"oak\n", "oak$", NULL, false, false},
        {"oak\n", "oak", NULL, true, false},
        {"oak\nelm", "(?m)oak$", NULL, true, false},
        {"oak\n", "(?m)^$", NULL, true, false},
        {"a\nb", "a.b", NULL, false, false},
        {"a\rb", "a.b", NULL, true, true},
        {"a\nb", "a.b", "s", true, true},
        {"é", "^.$", NULL, true, true},
        {"é", "\\w", NULL, false, false},
        {"ééé", "\\D\\S\\W", NULL, true, true},
        {"é", "\\p{L}", "", true, true},
        {"ÉTÉ", "été", "i", true, true},
        {"ÉTÉ", "été", "ic", false, false},
        {"a.(", "a.(", "l", true, true},
        {"ab(", "a.(", "l", false, false},
        {"xA.", "a.", "lis", true, false},
    };
    static const char *const names[] = {"regexp_matches", "regexp_like", "rlike", "regexp",
                                        "regexp_full_match"};

    for (size_t i = 0; i < TAM_COUNT(cases); i++)
        for (size_t j = 0; j < TAM_COUNT(names); j++)
            cr_expect_eq(matches(names[j], cases[i].subject, cases[i].pattern, cases[i].flags),
                         j < 4 ? cases[i].anywhere : cases[i].whole, "%s, case %zu", names[j], i);
}

Test(regexp, a_byte_that_is_not_utf8_is_one_unknown_character)
{
    cr_expect(matches("regexp", "\xff oak \xe2\x82", "oak", NULL));
    cr_expect(matches("regexp_full_match", "0123456789 é\xe2\x82", "\\d+ é..", NULL));
    cr_expect(matches("regexp", "\xf0", "\uFFFD", NULL));
    cr_expect_not(matches("regexp", "\xe9", "é", NULL));
    cr_expect_not(matches("regexp_full_match", "\x80oak", "oak", NULL));
}

Test(regexp, only_the_rows_asked_for_are_read)
{
    tamis_string subjects[130];
    const tamis_argument arguments[2] = {{.strings = subjects}};
    uint64_t rows[] = {2, 0, 3};
    int64_t got[130];
    tamis_call call = {arguments, 2, 130, rows, .integers = got};
    struct bound bound;

    for (size_t i = 0; i < 130; i++)
        subjects[i] = (tamis_string){NULL, 9};
    subjects[1] = string_of("elm");
    subjects[128] = (tamis_string){NULL, 0};
    subjects[129] = (tamis_string){"oaks", 3};
    OK(bind_pattern("rlike", "^(oak)?$", NULL, &bound));
    OK(bound.function->run(bound.state, &call, &error));
    cr_expect(got[1] == 0 && got[128] == 1 && got[129] == 1);
    cr_expect(rows[0] == 2 && rows[2] == 3);
    unbind(&bound);
}

static void expect_refusal(const char *pattern, const char *flags, int status, const char *words)
{
    struct bound bound;

    cr_expect_eq(bind_pattern("regexp", pattern, flags, &bound), status, "%.40s", pattern);
    cr_expect(strstr(error.message, words), "%s", error.message);
}

Test(regexp, refusals)
{
    char *deep = repeated("(", 200, ""), *lengthy = repeated("a.", 20000, "");

    expect_refusal("ab(c", NULL, EINVAL, "position 4: missing closing parenthesis");
    expect_refusal("a\xff", NULL, EINVAL, "position 1");
    expect_refusal("a", "m", ENOTSUP, "(?m)");
    expect_refusal("a", "ig", ENOTSUP, "'ig'");
    expect_refusal("\\C", NULL, ENOTSUP, "\\C");
    expect_refusal(deep, NULL, ENOTSUP, "nested");
    expect_refusal(lengthy, NULL, ENOTSUP, "too large");
    free(deep);
    free(lengthy);

    for (size_t varying = 1; varying <= 2; varying++) {
        const tamis_string letter = string_of("i");
        tamis_argument constants[] = {{0}, {.strings = &letter}, {.strings = &letter}};
        tamis_binding binding = {.constants = constants, .n_arguments = 3};

        constants[varying].strings = NULL;
        cr_expect_eq(function_named("regexp")->bind(&binding, &error), ENOTSUP);
        cr_expect(strstr(error.message, varying == 1 ? "pattern" : "flags"));
    }
}

struct long_case {
    const char *pattern, *piece;
    size_t times;
    const char *end;
    int status;
    bool result;
};

static void *run_long_case(void *argument)
{
    struct long_case *c = argument;
    char *subject = repeated(c->piece, c->times, c->end);
    struct bound bound;

    c->status = bind_pattern("regexp", c->pattern, NULL, &bound);
    if (!c->status) {
        c->status = match_one(&bound, string_of(subject), &c->result);
        unbind(&bound);
    }
    free(subject);
    return NULL;
}

static void expect_on_a_small_stack(struct long_case want)
{
    struct long_case got = want;
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    cr_assert_eq(pthread_create(&thread, &attributes, run_long_case, &got), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    cr_expect_eq(got.status, want.status, "%s: %s", want.pattern, error.message);
    cr_expect_eq(got.result, want.result, "%s", want.pattern);
}

Test(regexp, ordinary_patterns_take_long_subjects)
{
    static const struct long_case cases[] = {
        {"(a|b)*c", "ab", MEGABYTE / 2, "c", 0, true},
        {"(a|b)*c", "ab", MEGABYTE / 2, "", 0, false},
        {"(a|b)*c", "ab", MEGABYTE / 2, "xc", 0, true},
        {"(a|b)*c", "ab", 5000, "xc", 0, true},
        {"(a|b)+[cd]", "ab", MEGABYTE / 2, "", 0, false},
        {"^(\\w+ )*end$", "some words ", MEGABYTE / 11, "end", 0, true},
        {".*oak.*elm", "an oak, ", MEGABYTE / 8, "elm", 0, true},
        {"\\w+@\\w+\\.org", "some words ", MEGABYTE / 11, "a@b.org", 0, true},
        {"(*NO_JIT)(a|b)*c", "ab", 50000, "c", 0, true},
        {"oak.*[0-9]", "an oak, ", MEGABYTE / 8, "", 0, false},
        {"\\w+\\s*[:=]", "a", MEGABYTE, "!a=", 0, true},
        {"^(a+)+$", "a", 100, "!", 0, false},
    };

    for (size_t i = 0; i < TAM_COUNT(cases); i++)
        expect_on_a_small_stack(cases[i]);
}

Test(regexp, the_deepest_pattern_compiles_on_a_small_stack)
{
    char *closing = repeated(")+", 99, ""), *pattern = repeated("(b|a", 99, closing);

    expect_on_a_small_stack((struct long_case){pattern, "a", 99, "", 0, true});
    free(closing);
    free(pattern);
}

Test(regexp, too_much_work_is_an_error)
{
    static const struct long_case cases[] = {
        {"^(a+)+\\1$", "a", 100, "!", EOVERFLOW, false},
        {"(*NO_JIT)^(a+)+$", "a", 100, "!", EOVERFLOW, false},
        {"^(a|aa){1,90}$", "a", 100, "!", EOVERFLOW, false},
        /* Few steps, each of which runs over the rest of the subject. */
        {"a(?>[ab]*)[cd]", "a", 100000, "", EOVERFLOW, false},
    };

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        expect_on_a_small_stack(cases[i]);
        cr_expect(strstr(error.message, "too much time"), "%s", error.message);
    }
}

Test(regexp, too_much_stack_is_an_error)
{
    char *groups = repeated("()", 100, "a)*$");

    expect_on_a_small_stack(
        (struct long_case){text("^(%s", groups), "a", 20000, "", EOVERFLOW, false});
    cr_expect(strstr(error.message, "too much stack for a string of 20000 bytes"), "%s",
              error.message);
    free(groups);
}
