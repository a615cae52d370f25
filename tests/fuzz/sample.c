/* The table of many types that seeds/queries.py writes, for the targets whose input holds no rows.
 */
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

struct tam_bytes read_beside_sample(const char *suffix)
{
    const char *sample = getenv("TAMIS_FUZZ_SAMPLE");
    struct tam_text path = {0};

    REQUIRE(sample);
    tam_text_printf(&path, "%s%s", sample, suffix);

    const struct tam_bytes file = read_file(tam_text_string(&path));

    tam_text_free(&path);
    return file;
}

static void load(struct sample *sample)
{
    struct ArrowArrayStream stream;

    sample->file = read_beside_sample("");
    mount_file(SAMPLE_NAME, sample->file);
    REQUIRE(open_source(ROOT "/" SAMPLE_NAME, &sample->source));
    REQUIRE(start_scan(sample->source, (tamis_scan_options){0}, &stream));
    REQUIRE(!stream.get_schema(&stream, &sample->schema));
    REQUIRE(!stream.get_next(&stream, &sample->batch) && sample->batch.length == SAMPLE_ROWS);
    stream.release(&stream);
}

const struct sample *the_sample(void)
{
    static struct sample sample;

    if (!sample.source)
        load(&sample);
    return &sample;
}
