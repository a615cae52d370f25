/* The input has paths below ROOT, one a line. The first is opened, and may be a pattern. Each of
 * the others names a small file, and may lead through partitions. */
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

/* The file that seeds/queries.py writes beside the sample. */
static struct tam_bytes the_member(void)
{
    static struct tam_bytes member;
    struct tam_text path = {0};

    if (!member.data) {
        tam_text_printf(&path, "%s.parquet", getenv("TAMIS_FUZZ_SAMPLE"));
        member = read_file(tam_text_string(&path));
        tam_text_free(&path);
    }
    return member;
}

static struct tam_bytes take_line(struct tam_bytes *rest)
{
    const uint8_t *end = rest->size ? memchr(rest->data, '\n', rest->size) : NULL;
    const struct tam_bytes line = {rest->data, end ? (size_t)(end - rest->data) : rest->size};

    if (rest->size)
        *rest = (struct tam_bytes){line.data + line.size + !!end, rest->size - line.size - !!end};
    return line;
}

bool fuzz_folder(struct tam_bytes input)
{
    char *pattern = copy_text(take_line(&input));
    struct tam_text path = {0};
    struct rows all = {0};
    tamis_source *source;

    mount_bundle((struct tam_bytes){0});
    while (input.size)
        mount_another((struct file){take_line(&input), the_member()});
    tam_text_printf(&path, ROOT "/%s", pattern);
    if (open_source(tam_text_string(&path), &source)) {
        all = scan_every_way(source, true);
        tamis_source_free(source);
    }
    tam_text_free(&path);
    free(pattern);
    return all.is_whole;
}
