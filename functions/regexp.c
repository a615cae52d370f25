#include "functions/regexp.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "functions/match.h"

/* PCRE2 compiles nested groups by recursion, on a thread whose stack may be small. */
enum { MOST_NESTED_GROUPS = 100 };

/* DuckDB's flags, but for m, n and p: DataFusion gives m another meaning. */
static int choose_options(tamis_string flags, uint32_t *options, tamis_error *error)
{
    for (size_t i = 0; i < flags.size; i++) {
        if (flags.data[i] == 'c')
            *options &= ~PCRE2_CASELESS;
        else if (flags.data[i] == 'i')
            *options |= PCRE2_CASELESS;
        else if (flags.data[i] == 's')
            *options |= PCRE2_DOTALL;
        else if (flags.data[i] == 'l')
            *options |= PCRE2_LITERAL;
        else
            return TAM_FAIL(error, ENOTSUP,
                            "the flags '%.*s' of a regular expression are not supported: use c, i, "
                            "l or s, or start the pattern with (?m) for ^ and $ at each line",
                            (int)TAM_MIN(flags.size, 20), flags.data);
    }
    /* PCRE2 refuses options that mean nothing for a literal. The others are as in RE2. */
    if (*options & PCRE2_LITERAL)
        *options &= ~PCRE2_DOTALL;
    else
        *options |= PCRE2_DOLLAR_ENDONLY | PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C;
    return 0;
}

static int compile_error(int code, size_t offset, tamis_error *error)
{
    PCRE2_UCHAR reason[128];

    if (code == PCRE2_ERROR_HEAP_FAILED)
        return tam_out_of_memory(error);
    pcre2_get_error_message(code, reason, sizeof reason);
    if (code == PCRE2_ERROR_PATTERN_TOO_LARGE || code == PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP ||
        code == PCRE2_ERROR_PATTERN_TOO_COMPLICATED ||
        code == PCRE2_ERROR_BACKSLASH_C_CALLER_DISABLED)
        return TAM_FAIL(error, ENOTSUP, "the regular expression is not supported: %s",
                        (const char *)reason);
    return TAM_FAIL(error, EINVAL, "the regular expression is invalid at its position %zu: %s",
                    offset, (const char *)reason);
}

static int compile(tamis_string pattern, uint32_t options, struct tam_regexp_code *out,
                   tamis_error *error)
{
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    size_t offset, native_size = 0;
    int code;

    if (!context)
        return tam_out_of_memory(error);
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(context, MOST_NESTED_GROUPS);
    out->code =
        pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, options, &code, &offset, context);
    pcre2_compile_context_free(context);
    if (!out->code)
        return compile_error(code, offset, error);
    /* Where the system or the pattern forbids native code, PCRE2 interprets. */
    if (!pcre2_jit_compile(out->code, PCRE2_JIT_COMPLETE))
        pcre2_pattern_info(out->code, PCRE2_INFO_JITSIZE, &native_size);
    out->pattern_size = pattern.size;
    out->is_native = native_size > 0;
    return 0;
}

static struct tam_pattern_facts study(tamis_string pattern, uint32_t options, char *room)
{
    struct tam_pattern_facts facts = options & PCRE2_LITERAL
                                         ? (struct tam_pattern_facts){pattern, false}
                                         : tam_pattern_study(pattern, room);

    /* Each of these also matches other bytes than its own. */
    if (options & PCRE2_CASELESS || !facts.required.size ||
        memmem(facts.required.data, facts.required.size, TAM_REPLACEMENT_CHARACTER,
               strlen(TAM_REPLACEMENT_CHARACTER)))
        facts.required = (tamis_string){0};
    return facts;
}

static int compile_all(struct tam_regexp *regexp, tamis_string pattern, uint32_t options,
                       tamis_error *error)
{
    TAM_TRY(compile(pattern, options, &regexp->quick, error));
    TAM_TRY(compile(pattern, options | PCRE2_AUTO_CALLOUT, &regexp->metered, error));
    regexp->facts = study(pattern, options, regexp->text + pattern.size);
    if (!regexp->facts.is_memoryless)
        return 0;

    char *text = malloc(3 * pattern.size + 1);

    if (!text)
        return tam_out_of_memory(error);

    const tamis_string grouped = {text, tam_pattern_group_repeats(pattern, text)};
    const int status = compile(grouped, options | PCRE2_AUTO_CALLOUT, &regexp->linear, NULL);

    free(text);
    /* If the groups make it too large, it does without. */
    return status == ENOMEM ? tam_out_of_memory(error) : 0;
}

static int bind(tamis_binding *binding, uint32_t options, tamis_error *error)
{
    for (size_t i = 1; i < binding->n_arguments; i++)
        if (!binding->constants[i].strings)
            return TAM_FAIL(error, ENOTSUP, "the %s of a regular expression must be a constant",
                            i == 1 ? "pattern" : "flags");

    const tamis_string flags =
        binding->n_arguments > 2 ? binding->constants[2].strings[0] : (tamis_string){0};

    TAM_TRY(choose_options(flags, &options, error));

    const tamis_string given = binding->constants[1].strings[0];
    struct tam_regexp *regexp = calloc(1, sizeof *regexp + 2 * given.size + 1);

    if (!regexp)
        return tam_out_of_memory(error);
    if (given.size)
        memcpy(regexp->text, given.data, given.size);

    const int status =
        compile_all(regexp, (tamis_string){regexp->text, given.size}, options, error);

    if (status) {
        tam_regexp_release(regexp);
        return status;
    }
    binding->state = regexp;
    binding->required = regexp->facts.required;
    return 0;
}

int tam_regexp_bind_anywhere(tamis_binding *binding, tamis_error *error)
{
    return bind(binding, PCRE2_UTF, error);
}

int tam_regexp_bind_whole(tamis_binding *binding, tamis_error *error)
{
    return bind(binding, PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED, error);
}

int tam_regexp_run(void *state, tamis_call *call, tamis_error *error)
{
    return tam_regexp_match_rows(state, call, error);
}

void tam_regexp_release(void *state)
{
    struct tam_regexp *regexp = state;

    pcre2_code_free(regexp->quick.code);
    pcre2_code_free(regexp->metered.code);
    pcre2_code_free(regexp->linear.code);
    free(regexp);
}
