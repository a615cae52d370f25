/* The entry points of libFuzzer, and changes that suit any file. */
#include "tests/fuzz/mutate.h"

#include <stdlib.h>

#include "base/bits.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static const struct target *target;
static unsigned chance;

size_t below(size_t n)
{
    return (size_t)rand_r(&chance) % n;
}

uint64_t other_number(uint64_t number)
{
    switch (below(5)) {
    case 0:
        return below(20);
    case 1:
        return number + below(17) - 8;
    case 2:
        return below(2) ? number << (1 + below(3)) : number >> (1 + below(3));
    case 3:
        return (UINT64_C(1) << below(64)) - below(2);
    default:
        return (below(2) ? UINT64_MAX : UINT32_MAX) / (1 + below(8)) - below(9);
    }
}

void change_in_place(uint8_t *data, size_t size)
{
    if (!size)
        return;

    const size_t width = (size_t)1 << below(4), at = below(size) / width * width;

    if (below(2) && width <= size - at) {
        const uint64_t old = tam_load_uint(data + at, 0, width), number = other_number(old);
        /* A length often stands in several places that must agree. */
        const bool is_everywhere = old && width >= 4 && !below(3);

        memcpy(data + at, &number, width);
        for (size_t i = 0; is_everywhere && i < size / width; i++)
            if (tam_load_uint(data, i, width) == old)
                memcpy(data + i * width, &number, width);
    } else {
        const size_t length = TAM_MIN(size - at, (size_t)2 << (width + width / 2));

        LLVMFuzzerMutate(data + at, length, length);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    chance = seed;
    if (target->subject == SUBJECT_MANIFESTS || target->subject == SUBJECT_DATA_FILES)
        return change_dataset(data, size, room, target->subject == SUBJECT_DATA_FILES && below(16));
    if (target->subject == SUBJECT_FOOTER || target->subject == SUBJECT_PAGES)
        return change_parquet(data, size, room, target->subject == SUBJECT_FOOTER || !below(16));
    if (target->subject == SUBJECT_BYTES || !below(8))
        return LLVMFuzzerMutate(data, size, room);
    change_in_place(data, size);
    return size;
}

/* libFuzzer leaves alone a flag with two dashes. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    static const char flag[] = "--target=";
    const char *name = "";

    for (int i = 1; i < *argc; i++)
        if (tam_bytes_start_with(tam_bytes_of((*argv)[i]), flag))
            name = (*argv)[i] + strlen(flag);
    target = find_target(name);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target->run((struct tam_bytes){data, size});
    return 0;
}
