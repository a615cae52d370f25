cmake_minimum_required(VERSION 3.25)
project(filter_file C)

if(TAMIS_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(tamis GIT_REPOSITORY ${TAMIS_GIT_URL} GIT_TAG HEAD)
    FetchContent_MakeAvailable(tamis)
else()
    find_package(tamis 0.1 REQUIRED COMPONENTS formats)
endif()

add_executable(filter_file filter_file.c)
target_link_libraries(filter_file PRIVATE tamis::formats)
