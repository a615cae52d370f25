find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(tamis-python MODULE
    src/addresses.c src/arguments.c src/array.c src/capsule.c src/descriptor.c src/dlpack.c
    src/errors.c src/filter.c src/handle.c src/iterator.c src/matrix.c src/module.c src/pushdown.c
    src/scan.c src/schema.c src/selection.c src/session.c src/snapshot.c
    src/source.c src/storage.c src/store.c src/stream.c src/vector.c
    src/zonemap.c)
tamis_configure(tamis-python)
target_compile_definitions(tamis-python PRIVATE Py_LIMITED_API=0x030b0000)
# Python fixes the signatures of methods.
target_compile_options(tamis-python PRIVATE -Wno-unused-parameter)
target_link_libraries(tamis-python PRIVATE Python::Module tamis-formats-static)
target_link_options(tamis-python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(tamis-python PROPERTIES
    OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tamis)

if(SKBUILD)
    install(TARGETS tamis-python DESTINATION tamis)
    install(TARGETS tamis-cli DESTINATION tamis/bin)
    install(FILES ${tamis_notices} DESTINATION tamis)
else()
    # With links to the sources beside the extension, this folder serves as a PYTHONPATH.
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
         tamis/*.py* tamis/engines tamis/spark tamis/sql)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tamis)
    foreach(source IN LISTS sources)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source}
             SYMBOLIC)
    endforeach()
endif()
