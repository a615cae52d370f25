/* Our walk over a portable set, against sets that CRoaring made and wrote. */
#include <roaring/roaring.h>
#include <stdlib.h>

#include "formats/lance/roaring.h"
#include "tests/core/data.h"

static void add(void *set, uint32_t member)
{
    roaring_bitmap_add(set, member);
}

/* An array, the largest array, the smallest bitmap, and a run. */
static void add_container(roaring_bitmap_t *set, uint32_t key, size_t kind)
{
    static const uint32_t counts[] = {3, 4096, 4097, 500}, steps[] = {32767, 2, 15, 1};

    for (uint32_t i = 0; i < counts[kind]; i++)
        roaring_bitmap_add(set, key << 16 | (65535 - i * steps[kind]));
}

Test(roaring, every_kind_of_container_and_header)
{
    for (uint32_t trial = 0; trial < 20; trial++) {
        roaring_bitmap_t *set = roaring_bitmap_create(), *found = roaring_bitmap_create();
        tamis_error error;

        for (uint32_t i = 0; i < trial / 2; i++)
            add_container(set, 65535 - 7 * i, (i + 3) % 4);
        if (trial % 2)
            roaring_bitmap_run_optimize(set);

        uint8_t *bytes = malloc(roaring_bitmap_portable_size_in_bytes(set));
        const size_t size = roaring_bitmap_portable_serialize(set, (char *)bytes);

        OK(tam_lance_roaring_visit((struct tam_bytes){bytes, size}, UINT64_MAX, add, found,
                                   &error));
        cr_expect(roaring_bitmap_equals(found, set), "trial %u", trial);
        roaring_bitmap_free(found);
        roaring_bitmap_free(set);
        free(bytes);
    }
}
