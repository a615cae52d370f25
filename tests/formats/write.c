/* What tamis_write() makes of a host's own arrays, which no scan has trimmed. */
#include "tests/formats/samples.h"

#include <string.h>

/* Only the value of the second row is to be written. */
static struct data secrets(const char *format)
{
    return column("x", format, "the-first-SECRET the-only-row-kept the-last-SECRET");
}

static struct data layout(size_t index)
{
    static const char *const under_null[] = {"a-hidden-SECRET", "the-only-row-kept", "SECRET"};

    switch (index) {
    case 0:
        return secrets("u");
    case 1:
        return secrets("vu");
    case 2:
        return list_of("x", "+l", "1 1 1", secrets("vu"));
    case 3:
        return list_of("x", "+w:1", "1 1 1", STRUCT("item", NULL, secrets("U")));
    case 4:
        return runs_of("x", "1 2 3", secrets("vu"));
    case 5:
        return list_of("x", "+L", "0 3 0", STRUCT("item", "_ T _", secrets("vu")));
    default:
        return list_of("x", "+l", "0 3 0",
                       column_of("item", "u", under_null, (bool[]){false, true, false}, 3));
    }
}

static bool holds(struct blob blob, const char *part)
{
    return memmem(blob.data, blob.size, part, strlen(part));
}

Test(write, a_slice_brings_no_other_rows)
{
    for (size_t i = 0; i < 7; i++) {
        for (tamis_output_format format = 0; format <= TAMIS_OUTPUT_TABLE; format++) {
            struct data batches[] = {slice(BATCH(layout(i)), 1, 1), BATCH(slice(layout(i), 1, 1))};
            const struct blob blob = encode(batches, TAM_COUNT(batches), format);

            cr_expect(holds(blob, "the-only-row-kept"), "layout %zu, format %d", i, format);
            cr_expect(!holds(blob, "SECRET"), "layout %zu, format %d", i, format);
            free(blob.data);
        }
    }
}
