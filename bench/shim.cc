#include "bench/shim.h"

#include <benchmark/benchmark.h>

struct shim_state {
    benchmark::State &benchmark;
};

void shim_register(const char *name, void (*run)(shim_state *state, const void *argument),
                   const void *argument)
{
    const auto call = [=](benchmark::State &benchmark) {
        shim_state state = {benchmark};

        run(&state, argument);
    };

    benchmark::RegisterBenchmark(name, call)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

bool shim_keep_running(shim_state *state)
{
    return state->benchmark.KeepRunning();
}

void shim_set_seconds(shim_state *state, double seconds)
{
    state->benchmark.SetIterationTime(seconds);
}

void shim_set_counter(shim_state *state, const char *name, double value)
{
    state->benchmark.counters[name] = value;
}

int shim_main(int argc, char **argv)
{
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;

    const bool matched = benchmark::RunSpecifiedBenchmarks() != 0;
    benchmark::Shutdown();
    return matched ? 0 : 1;
}
