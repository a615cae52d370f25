tamis_require(hwy HEADER hwy/highway.h LIBRARY hwy PACKAGE libhwy-dev WITHOUT TAMIS_HIGHWAY)

# GCC copies the shuffle tables of Highway 1.0 to the stack for each vector, so Clang builds these.
find_program(TAMIS_CLANGXX clang++ REQUIRED)
add_custom_command(OUTPUT rivals.o
    COMMAND ${TAMIS_CLANGXX} -std=c++14 -O3 -DNDEBUG -fPIC -Wall -Wextra
            -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include
            -idirafter ${TAMIS_HWY_INCLUDE_DIR} -c ${CMAKE_CURRENT_SOURCE_DIR}/rivals.cc -o rivals.o
    DEPENDS rivals.cc rivals.h VERBATIM)

add_executable(tamis-highway EXCLUDE_FROM_ALL
               cases.c rivals.o ../shim.cc ../main.c ../job.c ../read.c)
tamis_configure(tamis-highway)
target_compile_features(tamis-highway PRIVATE cxx_std_14)
target_include_directories(tamis-highway PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tamis-highway PRIVATE tamis-static tamis-benchmark tamis-hwy Threads::Threads)
