tamis_add_objects(tamis-formats tamis-formats-core file_input.c file_output.c write.c)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/text/CMakeLists.txt)
    add_subdirectory(text)
endif()
