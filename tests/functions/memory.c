/* Each allocation of the catalog fails in turn. */
#include "tests/functions/call.h"
#include "tests/support/scarcity.h"

static void starve(int (*job)(void))
{
    for (size_t failing = 0;; failing++) {
        scarcity_begin(failing, false);

        const int status = job();

        if (!scarcity_end().ran_out) {
            cr_assert(!status && failing, "%s", error.message);
            return;
        }
        /* PCRE2 interprets a pattern if it cannot translate it. */
        cr_assert(!status || status == ENOMEM, "allocation %zu: %s", failing, error.message);
    }
}

/* The subject needs a repair, and is too much for the quick code. */
static int match(void)
{
    struct bound bound;
    bool is_match;
    int status = bind_pattern("regexp", "^(a+)+b|c", NULL, &bound);

    if (status)
        return status;
    status = match_one(&bound, string_of("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\xff c"), &is_match);
    unbind(&bound);
    return status || is_match ? status : EDOM;
}

static int open_zone(void)
{
    void *zone;
    const int status = tamis_standard_catalog()->open_zone("Europe/Paris", &zone, &error);

    if (!status)
        tamis_standard_catalog()->close_zone(zone);
    return status;
}

Test(function_memory, regular_expressions)
{
    starve(match);
}

Test(function_memory, zones)
{
    starve(open_zone);
}
