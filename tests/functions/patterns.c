/* What is concluded from the text of a pattern, against PCRE2's plain interpreter. */
#include "functions/match.h"
#include "tests/functions/call.h"

Test(patterns, the_required_text)
{
    static const char *const cases[][3] = {
        {"special.*requests", "", "requests"},
        {"^ab\\.cd?e", "", "ab.c"},
        {"abé*x", "", "ab"},
        {"abc+d", "", "abc"},
        {"abc{2,3}d", "", "ab"},
        {"(oak|elm)s [a-z|(]+ \\d\\x41", "", "s "},
        {"[[:alpha:]xyz]b(?s:.)\\pL\\p{Greek}", "s", "b"},
        {"a|b", "l", "a|b"},
        {"oak|elm", "", ""},
        {"oak", "i", ""},
        {"(?i)oak", "", ""},
        {"(?x)o a k", "", ""},
        {"o(*ACCEPT)ak", "", ""},
        {"a\uFFFD", "", ""},
    };

    for (size_t i = 0; i < TAM_COUNT(cases); i++) {
        struct bound bound;

        OK(bind_pattern("regexp", cases[i][0], cases[i][1], &bound));
        cr_expect_str_eq(
            text("%.*s", (int)bound.required.size, bound.required.size ? bound.required.data : ""),
            cases[i][2]);
        unbind(&bound);
    }
}

static const char *const common[] = {
    "a", "a",  "b",  "b", "ab", "é", ".", "(",   "(", ")",
    ")", ")*", ")+", "|", "*",  "+", "?", "(?:", "$",
};
static const char *const rare[] = {
    "^",    "[",    "]",     "[ab]",      "[^a]",    "[]a]",  "[[:alpha:]", "[:",   "\\",
    "\\.",  "\\]",  "\\)",   "\\b",       "\\w",     "\\x61", "\\x{62}",    "\\x",  "\\141",
    "\\pL", "\\1",  "\\Q",   "\\E",       "\\c",     "\\K",   "\\é",        "{",    "}",
    "{0}",  "{2}",  "{0,2}", "{1,}",      "{,1}",    "*?",    "*+",         "(?i)", "(?i:",
    "(?s)", "(?U)", "(?x)",  " ",         "#",       "(?#",   "(?=",        "(?!",  "(?<=",
    "(?>",  "(?|",  "(?1)",  "(*ACCEPT)", "(*SKIP)", "A",     "(a|ab)",     "(a*)", "(|b)",
};
static const char *const letters[] = {"a", "a", "a", "b", "b", "b", "é", "A", ".", "]"};

#define PICK(list, random) (list)[next_random(random) % TAM_COUNT(list)]

static void draw_pattern(char *out, uint64_t *random)
{
    for (size_t n = 1 + next_random(random) % 9; n; n--)
        out = stpcpy(out, next_random(random) % 4 ? PICK(common, random) : PICK(rare, random));
}

static void draw_subject(char *out, uint64_t *random)
{
    *out = 0;
    for (size_t n = next_random(random) % 8; n; n--)
        out = stpcpy(out, PICK(letters, random));
}

static pcre2_code *interpreted(const char *pattern, uint32_t options)
{
    size_t offset;
    int code;

    return pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options | PCRE2_UTF, &code,
                         &offset, NULL);
}

/* Has a code exceed its limit at once, so that short subjects reach the next one too. */
static void give_up(struct tam_regexp_code *code)
{
    pcre2_code_free(code->code);
    code->code = interpreted("(*LIMIT_MATCH=0)", 0);
    code->is_native = false;
}

/* Returns how many of the subjects that matched had to hold some text. */
static size_t try_subjects(const struct bound *bound, const char *pattern, const pcre2_code *plain,
                           uint64_t *random)
{
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    const tamis_string required = bound->required;
    size_t n_proofs = 0;

    for (int i = 0; i < 20; i++) {
        char subject[32];
        bool got;

        draw_subject(subject, random);

        const int want = pcre2_match(plain, (PCRE2_SPTR)subject, strlen(subject), 0, 0, data, NULL);

        if (want < PCRE2_ERROR_NOMATCH)
            break;
        if (want >= 0 && required.size) {
            if (!memmem(subject, strlen(subject), required.data, required.size))
                cr_assert_fail("%s does not require its text of %s", pattern, subject);
            n_proofs++;
        }
        /* The others have no shortcut, and some have results that depend on PCRE2's own. */
        if (((const struct tam_regexp *)bound->state)->facts.is_memoryless &&
            (match_one(bound, string_of(subject), &got) || got != (want >= 0)))
            cr_assert_fail("%s is wrong about %s in %s", bound->function->name, pattern, subject);
    }
    pcre2_match_data_free(data);
    return n_proofs;
}

Test(patterns, no_shortcut_changes_a_result)
{
    uint64_t random = 1;
    size_t n_proofs = 0;

    for (int round = 0; round < 60000; round++) {
        const bool is_whole = round % 2;
        char pattern[128];
        struct bound bound;

        draw_pattern(pattern, &random);

        pcre2_code *plain = interpreted(pattern, is_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);

        if (!plain)
            continue;
        OK(bind_pattern(is_whole ? "regexp_full_match" : "regexp", pattern, NULL, &bound));
        n_proofs += try_subjects(&bound, pattern, plain, &random);

        struct tam_regexp *regexp = bound.state;

        give_up(&regexp->quick);
        n_proofs += try_subjects(&bound, pattern, plain, &random);
        give_up(&regexp->metered);
        n_proofs += try_subjects(&bound, pattern, plain, &random);
        unbind(&bound);
        pcre2_code_free(plain);
    }
    cr_expect_gt(n_proofs, 10000);
}
