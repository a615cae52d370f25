enable_language(CXX)
tamis_require(benchmark HEADER benchmark/benchmark.h LIBRARY benchmark
              PACKAGE libbenchmark-dev WITHOUT TAMIS_BENCHMARKS)

# A file of benchmarks needs only its name here: see bench.h.
set(benchmarks
    range.c sets.c latency.c minmax.c bitmap.c compact.c convert.c strings.c encodings.c
    packed.c selection.c arithmetic.c bloom.c)

add_executable(tamis-bench shim.cc main.c job.c read.c ${benchmarks})
tamis_configure(tamis-bench)
target_compile_features(tamis-bench PRIVATE cxx_std_14)
target_include_directories(tamis-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tamis-bench PRIVATE tamis-static tamis-benchmark Threads::Threads)

add_test(NAME benchmarks-run
         COMMAND tamis-bench "--benchmark_filter=/L1/|five-terms|1024-rows" --benchmark_min_time=0.00001)

option(TAMIS_HIGHWAY "Add the target tamis-highway, which compares kernels with Highway" OFF)
if(TAMIS_HIGHWAY)
    add_subdirectory(highway)
endif()
