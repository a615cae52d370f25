/* The input is a bundle of the files of a dataset. Its tag `t`, if it has one, is opened too, and
 * its file data/pages.lance is also read as a lone file. */
#include "tests/fuzz/fuzz.h"

bool fuzz_lance(struct tam_bytes input)
{
    const tamis_open_options tagged = {sizeof tagged, .tag = "t"};
    tamis_source *source;

    mount_bundle(input);
    if (accepted(tamis_source_open(ROOT, &tagged, &source, &failure)))
        tamis_source_free(source);
    if (open_source(ROOT "/data/pages.lance", &source)) {
        scan_every_way(source, false);
        tamis_source_free(source);
    }
    if (!open_source(ROOT, &source))
        return false;

    /* An index or a page's own may be damaged, and yet agree with all that a read can see. */
    const struct rows all = scan_every_way(source, false);

    tamis_source_free(source);
    return all.is_whole;
}
