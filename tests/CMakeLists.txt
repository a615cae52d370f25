pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)

# A Criterion program that sees the private headers and links the static libraries.
function(tamis_add_test name)
    add_executable(${name} ${ARGN})
    tamis_configure(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE tamis-static PkgConfig::criterion)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(folder kernels core formats)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()
