#include "formats/parquet/writer.h"

#include <stdlib.h>

#include "base/text.h"

struct tam_parquet_writer tam_parquet_writer_of(struct tam_bytes created_by)
{
    static const char *const names[] = {[WRITER_JAVA] = "parquet-mr",
                                        [WRITER_CPP] = "parquet-cpp",
                                        [WRITER_POLARS] = "Polars",
                                        [WRITER_FASTPARQUET] = "fastparquet"};
    static const char marker[] = " version ";
    struct tam_parquet_writer writer = {WRITER_UNNAMED, 0};
    char text[80] = "", *end;

    if (!created_by.size)
        return writer;
    writer.program = WRITER_OTHER;
    for (size_t i = WRITER_JAVA; i < TAM_COUNT(names); i++)
        if (tam_bytes_start_with(created_by, names[i]))
            writer.program = i;
    memcpy(text, created_by.data, TAM_MIN(created_by.size, sizeof text - 1));

    const char *version = strstr(text, marker);

    if (version) {
        const unsigned long major = strtoul(version + strlen(marker), &end, 10);
        const unsigned long minor = *end == '.' ? strtoul(end + 1, NULL, 10) : 0;

        writer.version = (unsigned)TAM_VERSION_OF(TAM_MIN(major, 9999), TAM_MIN(minor, 999));
    }
    return writer;
}
