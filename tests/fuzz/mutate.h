/* Changes to inputs that get further than libFuzzer's own. Files are full of positions and lengths,
 * so a change keeps the size, or mends what encloses it. */
#ifndef TAMIS_TESTS_FUZZ_MUTATE_H
#define TAMIS_TESTS_FUZZ_MUTATE_H

#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* At random. */
size_t below(size_t n);
uint64_t other_number(uint64_t number);

void change_in_place(uint8_t *data, size_t size);

/* Changes the bundle of a Lance dataset, and returns its new size. */
size_t change_dataset(uint8_t *data, size_t size, size_t room, bool wants_data_file);

/* Changes a Parquet file, and returns its new size. */
size_t change_parquet(uint8_t *data, size_t size, size_t room, bool wants_footer);

#endif
