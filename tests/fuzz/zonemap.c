/* The input is a bundle of the files of a store, for the sample. Each is given its checksum. */
#include <stdlib.h>

#include "formats/store/store.h"
#include "tests/fuzz/fuzz.h"

enum { CHECKSUM_SIZE = 8, MOST_INDEXES = 3, ZONES = 40 };

static void mend_checksums(struct tam_bytes bundle)
{
    for (struct file file; next_file(&bundle, &file);) {
        struct tam_text mended = {0};

        if (file.bytes.size <= CHECKSUM_SIZE)
            continue;
        tam_text_append(&mended, file.bytes.data, file.bytes.size - CHECKSUM_SIZE);
        tam_envelope_end(&mended);
        memcpy((void *)file.bytes.data, mended.data, file.bytes.size);
        tam_text_free(&mended);
    }
}

/* The caller frees its data. */
static struct tam_bytes to_bytes(const tamis_zonemap *zonemap)
{
    void *bytes;
    size_t size;

    REQUIRE(!tamis_zonemap_to_bytes(zonemap, &bytes, &size, &failure));
    return (struct tam_bytes){bytes, size};
}

static void check_round_trip(const tamis_zonemap *zonemap)
{
    const struct tam_bytes first = to_bytes(zonemap);
    tamis_zonemap *copy;

    REQUIRE(!tamis_zonemap_from_bytes(first.data, first.size, &copy, &failure));

    const struct tam_bytes second = to_bytes(copy);

    REQUIRE(!tam_bytes_compare(first, second));
    tamis_zonemap_free(copy);
    tamis_free((void *)first.data);
    tamis_free((void *)second.data);
}

/* The sample may have the column with another type, or not at all. */
static void use_index(const tamis_zonemap *zonemap, const struct tam_index *index)
{
    const struct sample *sample = the_sample();
    struct tam_text path = {0}, where = {0};
    struct ArrowArrayStream zones;
    tamis_verdict verdicts[ZONES];
    tamis_filter *filter;

    for (size_t i = 0; i < index->column.depth; i++)
        tam_text_printf(&path, "%s`%s`", i ? "." : "", index->column.steps[i]->name);
    if (accepted(tamis_zonemap_zones(zonemap, path.data, &zones, &failure)))
        read_rows(&zones);

    tam_text_printf(&where, "%s %s OR %s IS NULL", path.data,
                    test_for(tam_column_values(&index->column)->type), path.data);
    if (accepted(tamis_filter_compile(&sample->schema, where.data, NULL, &filter, &failure))) {
        for (size_t i = 0; i < index->n_fragments; i++)
            accepted(tamis_zonemap_verdicts(zonemap, filter, index->fragments[i].id, verdicts,
                                            ZONES, &failure));
        count_rows(sample->source, (tamis_scan_options){.where = where.data, .zonemap = zonemap},
                   (struct rows){0});
    }
    tamis_filter_free(filter);
    tam_text_free(&path);
    tam_text_free(&where);
}

static void use(const tamis_zonemap *zonemap)
{
    char *chart;

    check_round_trip(zonemap);
    REQUIRE(!tamis_zonemap_chart(zonemap, NULL, 7, &chart, &failure));
    tamis_free(chart);
    for (size_t i = 0; i < TAM_MIN(zonemap->n_indexes, MOST_INDEXES); i++)
        use_index(zonemap, &zonemap->indexes[i]);
}

static void merge_files(struct tam_bytes bundle)
{
    tamis_zonemap *parts[4], *merged;
    size_t n = 0;

    for (struct file file; n < TAM_COUNT(parts) && next_file(&bundle, &file);) {
        void *bytes = copy_bytes(file.bytes);

        n += accepted(tamis_zonemap_from_bytes(bytes, file.bytes.size, &parts[n], &failure));
        free(bytes);
    }
    if (n &&
        accepted(tamis_zonemap_merge((const tamis_zonemap *const *)parts, n, &merged, &failure))) {
        check_round_trip(merged);
        tamis_zonemap_free(merged);
    }
    while (n)
        tamis_zonemap_free(parts[--n]);
}

bool fuzz_zonemap(struct tam_bytes input)
{
    const tamis_source *source = the_sample()->source;
    const struct tam_bytes bundle = {copy_bytes(input), input.size};
    struct ArrowArrayStream list;
    tamis_zonemap *zonemap;

    mend_checksums(bundle);
    merge_files(bundle);
    mount_bundle(bundle);
    if (accepted(tamis_store_list(source, &list, &failure)))
        read_rows(&list);

    const bool loads = accepted(tamis_store_load(source, NULL, &zonemap, &failure));

    if (loads)
        use(zonemap);
    tamis_zonemap_free(zonemap);
    mount_bundle((struct tam_bytes){0});
    free((void *)bundle.data);
    return loads;
}
