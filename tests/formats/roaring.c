/* Sets in Roaring's portable format: some that CRoaring wrote, and larger ones that follow the
 * format's specification. */
#include <errno.h>
#include <stdlib.h>

#include "formats/lance/roaring.h"
#include "tests/core/data.h"

struct members {
    uint32_t values[1 << 15];
    size_t count;
};

struct stored {
    uint8_t bytes[1 << 16];
    size_t size;
};

static void add(void *state, uint32_t member)
{
    struct members *members = state;

    cr_assert_lt(members->count, TAM_COUNT(members->values));
    members->values[members->count++] = member;
}

/* From an exact copy, so that ASan sees a read past the end. */
static int visit(const uint8_t *bytes, size_t size, struct members *found, tamis_error *error)
{
    uint8_t *copy = memcpy(malloc(TAM_MAX(size, 1)), bytes, size);

    found->count = 0;

    const int status =
        tam_lance_roaring_visit((struct tam_bytes){copy, size}, UINT64_MAX, add, found, error);

    free(copy);
    return status;
}

static void expect_members(const struct stored *set, const uint32_t *members, size_t count)
{
    static struct members found;
    tamis_error error;

    OK(visit(set->bytes, set->size, &found, &error));
    cr_assert_eq(found.count, count);
    cr_expect_arr_eq(found.values, members, count * sizeof *members);
}

static void expect_malformed(const struct stored *set, size_t size)
{
    static struct members found;
    tamis_error error;

    cr_assert_eq(visit(set->bytes, size, &found, &error), EINVAL, "%zu bytes", size);
    cr_expect(strstr(error.message, "cut short or malformed"), "%s", error.message);
}

static void put(struct stored *set, uint32_t value, size_t width)
{
    memcpy(set->bytes + set->size, &value, width);
    set->size += width;
}

static struct stored *from_hex(const char *hex)
{
    static struct stored set;

    for (set.size = 0; *hex; hex += 2)
        put(&set, (uint32_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16), 1);
    return &set;
}

/* What CRoaring 0.2.66 wrote for the first `count` of these: without runs, with runs in too few
 * containers to have offsets, and with both. */
static const uint32_t sample[] = {5, 6, 7, 8, 9, 65538, 66236, 196608, UINT32_MAX};
static const struct {
    size_t count;
    const char *hex;
} written[] = {
    {9, "3a30000004000000000004000100010003000000ffff000028000000320000003600000038000000"
        "050006000700080009000200bc020000ffff"},
    {7, "3b3001000100000400010001000100050004000200bc02"},
    {9, "3b30030001000004000100010003000000ffff0000250000002b0000002f00000031000000"
        "0100050004000200bc020000ffff"},
};

Test(roaring, reads_what_croaring_wrote)
{
    for (size_t i = 0; i < TAM_COUNT(written); i++)
        expect_members(from_hex(written[i].hex), sample, written[i].count);
}

Test(roaring, refuses_any_other_length)
{
    for (size_t i = 0; i < TAM_COUNT(written); i++) {
        const struct stored *set = from_hex(written[i].hex);

        for (size_t size = 0; size <= set->size + 2; size++)
            if (size != set->size)
                expect_malformed(set, size);
    }
}

Test(roaring, refuses_a_wrong_header_or_run)
{
    static const char *const sets[] = {
        "3930000000000000",               /* an unknown cookie */
        "3a30010000000000",               /* one that is right only in its low half */
        "3a300000ffffffff",               /* more containers than keys */
        "3b30000001000001000100ffff0100", /* a run that leaves its container */
    };

    for (size_t i = 0; i < TAM_COUNT(sets); i++) {
        const struct stored *set = from_hex(sets[i]);

        expect_malformed(set, set->size);
    }
}

/* A run, an array, the largest array and the smallest bitmap, in turn. Each ends at 65535. */
static const uint32_t counts[] = {500, 3, 4096, 4097}, steps[] = {1, 32767, 2, 15};

static void put_container(struct stored *set, uint32_t key, size_t kind, bool as_run,
                          struct members *members)
{
    const uint32_t count = counts[kind], first = 65535 - (count - 1) * steps[kind];
    uint8_t *bitmap = set->bytes + set->size;

    if (as_run) {
        put(set, 1, 2);
        put(set, first | (count - 1) << 16, 4);
    } else if (count > 4096) {
        memset(bitmap, 0, 8192);
        set->size += 8192;
    }
    for (uint32_t low = first; low <= 65535; low += steps[kind]) {
        add(members, key << 16 | low);
        if (count > 4096)
            bitmap[low / 8] |= 1 << low % 8;
        else if (!as_run)
            put(set, low, 2);
    }
}

static void write_set(struct stored *set, uint32_t n, bool has_runs, struct members *members)
{
    const bool has_offsets = !has_runs || n >= 4;

    set->size = members->count = 0;
    put(set, has_runs ? 12347 | (n - 1) << 16 : 12346, 4);
    put(set, has_runs ? 0x11111111 : n, has_runs ? (n + 7) / 8 : 4);
    for (uint32_t i = 0; i < n; i++)
        put(set, 7 * i | (counts[i % 4] - 1) << 16, 4);

    uint8_t *offsets = set->bytes + set->size;

    set->size += has_offsets ? 4 * n : 0;
    for (uint32_t i = 0; i < n; i++) {
        if (has_offsets)
            memcpy(offsets + 4 * i, &set->size, 4);
        put_container(set, 7 * i, i % 4, has_runs && i % 4 == 0, members);
    }
}

Test(roaring, every_kind_of_container_and_header)
{
    static struct stored set;
    static struct members members;

    for (uint32_t n = 0; n < 10; n++) {
        for (int has_runs = 0; has_runs <= (n > 0); has_runs++) {
            write_set(&set, n, has_runs, &members);
            expect_members(&set, members.values, members.count);
            expect_malformed(&set, set.size - 1);
        }
    }
}
