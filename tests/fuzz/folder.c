/* The input has paths below ROOT, one a line. The first is opened, and may be a pattern. Each of
 * the others names a small file, and may lead through partitions. */
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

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
    static struct tam_bytes member;
    char *pattern = copy_text(take_line(&input));
    struct tam_text path = {0};
    struct rows all = {0};
    tamis_source *source;

    if (!member.data)
        member = read_beside_sample(".parquet");
    mount_bundle((struct tam_bytes){0});
    while (input.size)
        mount_another((struct file){take_line(&input), member});
    tam_text_printf(&path, ROOT "/%s", pattern);
    if (open_source(tam_text_string(&path), &source)) {
        all = scan_every_way(source, true);
        tamis_source_free(source);
    }
    tam_text_free(&path);
    free(pattern);
    return all.is_whole;
}
