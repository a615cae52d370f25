/* The table of many types that seeds/queries.py writes, for the targets whose input holds no rows.
 */
#include <stdlib.h>

#include "tests/fuzz/fuzz.h"

static void load(struct sample *sample)
{
    const char *path = getenv("TAMIS_FUZZ_SAMPLE");
    struct ArrowArrayStream stream;

    REQUIRE(path);
    sample->file = read_file(path);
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
