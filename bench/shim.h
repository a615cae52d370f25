/* As much of Google Benchmark as C needs. */
#ifndef TAMIS_BENCH_SHIM_H
#define TAMIS_BENCH_SHIM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shim_state shim_state;

/* Copies the name. `run` loops on shim_keep_running(), and gives each iteration's time. */
void shim_register(const char *name, void (*run)(shim_state *state, const void *argument),
                   const void *argument);

bool shim_keep_running(shim_state *state);
void shim_set_seconds(shim_state *state, double seconds);
void shim_set_counter(shim_state *state, const char *name, double value);

/* Runs what the --benchmark_* options select, and returns the exit status. */
int shim_main(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
