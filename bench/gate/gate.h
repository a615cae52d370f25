/* What the files of the gate's driver share. */
#ifndef TAMIS_BENCH_GATE_GATE_H
#define TAMIS_BENCH_GATE_GATE_H

#include <tamis/arrow.h>

#include "bench/bench.h"

enum { ORDER_BATCHES = 4, ORDER_BATCH_ROWS = 16384 };

/* Made-up orders, the same on every machine. They last as long as the program. */
const struct ArrowSchema *orders_schema(void);
struct ArrowArray orders_batch(size_t index);

/* Whole filters, scans and zonemap builds. They read orders.lance and orders.parquet in the working
 * folder, and write orders.arrow there. */
extern const struct bench scan_benches[];
extern const size_t scan_bench_count;

/* Prints a line for each slot of the best tier that none of the benchmarks calls, and for each that
 * falls back to a lower tier. */
void print_odd_slots(const struct bench *benches, size_t count);

#endif
