#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

static const struct target targets[] = {
    {"filter", fuzz_filter, SUBJECT_BYTES},
    {"ipc", fuzz_ipc, SUBJECT_IN_PLACE},
    {"lance-manifest", fuzz_lance, SUBJECT_MANIFESTS},
    {"lance-data", fuzz_lance, SUBJECT_DATA_FILES},
    {"parquet-footer", fuzz_parquet, SUBJECT_FOOTER},
    {"parquet-pages", fuzz_parquet, SUBJECT_PAGES},
    {"snappy", fuzz_snappy, SUBJECT_BYTES},
    {"folder", fuzz_folder, SUBJECT_BYTES},
    {"zonemap", fuzz_zonemap, SUBJECT_BYTES},
    {"descriptor", fuzz_descriptor, SUBJECT_BYTES},
    {"vector", fuzz_vector, SUBJECT_BYTES},
    {"tzif", fuzz_tzif, SUBJECT_BYTES},
};

tamis_error failure;

const struct target *find_target(const char *name)
{
    for (size_t i = 0; i < TAM_COUNT(targets); i++)
        if (!strcmp(targets[i].name, name))
            return &targets[i];
    fprintf(stderr, "There is no fuzz target '%s'\n", name);
    exit(2);
}

void broken(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: required: %s\nThe last failure: %s\n", file, line, what,
            failure.message);
    abort();
}

bool accepted(int status)
{
    if (!status)
        return true;
    REQUIRE(status == EINVAL || status == ENOTSUP || status == EOVERFLOW || status == ENOENT ||
            status == ESTALE || status == ECANCELED);
    REQUIRE(*failure.message);
    for (const char *at = failure.message; *at; at++)
        REQUIRE((uint8_t)*at >= ' ' && *at != 0x7f);
    return false;
}

void *copy_bytes(struct tam_bytes bytes)
{
    void *copy = malloc(TAM_MAX(bytes.size, 1));

    REQUIRE(copy);
    return bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy;
}

char *copy_text(struct tam_bytes bytes)
{
    char *copy = strndup(bytes.size ? (const char *)bytes.data : "", bytes.size);

    REQUIRE(copy);
    return copy;
}

struct tam_bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");

    REQUIRE(file && !fseek(file, 0, SEEK_END));

    const size_t size = (size_t)ftell(file);
    uint8_t *bytes = malloc(TAM_MAX(size, 1));

    REQUIRE(bytes && !fseek(file, 0, SEEK_SET) && fread(bytes, 1, size, file) == size);
    fclose(file);
    return (struct tam_bytes){bytes, size};
}
