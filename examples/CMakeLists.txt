# A project of its own, as an engine's would be. Against an installed Tamis:
#     cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=<prefix>
# or with Tamis fetched and built along with it:
#     cmake -S examples -B build/examples -DTAMIS_GIT_URL=<url> [-DTAMIS_GIT_TAG=<revision>]
cmake_minimum_required(VERSION 3.25)
project(tamis-example C)

if(TAMIS_GIT_URL)
    include(FetchContent)
    set(TAMIS_GIT_TAG HEAD CACHE STRING "The revision of Tamis to fetch")
    set(TAMIS_FORMATS OFF) # these programs read no files
    FetchContent_Declare(tamis GIT_REPOSITORY ${TAMIS_GIT_URL} GIT_TAG ${TAMIS_GIT_TAG})
    FetchContent_MakeAvailable(tamis)
elseif(NOT TARGET tamis::tamis)
    find_package(tamis 0.2 REQUIRED)
endif()

foreach(example filter_batch engine_vectors)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE tamis::tamis)
endforeach()

if(TARGET tamis::formats)
    add_executable(own_storage own_storage.c)
    target_link_libraries(own_storage PRIVATE tamis::formats)
endif()
