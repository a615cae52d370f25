# tamis_add_proto(<name>.proto)
# Compiles a folder's messages into libtamis-formats, to be included as "<folder>/<name>.pb-c.h".
# The code is generated while configuring, so that every target and the linters find it.
function(tamis_add_proto proto)
    cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR
               BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
    cmake_path(GET proto STEM name)
    set(stem ${folder}/${name})
    set(fresh ${CMAKE_CURRENT_BINARY_DIR}/fresh)
    set(generated ${PROJECT_BINARY_DIR}/generated)

    file(MAKE_DIRECTORY ${fresh} ${generated}/${folder})
    execute_process(COMMAND ${tamis_protoc} --proto_path=. --c_out=${fresh} ${stem}.proto
                    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
    foreach(file ${stem}.pb-c.c ${stem}.pb-c.h)
        file(COPY_FILE ${fresh}/${file} ${generated}/${file} ONLY_IF_DIFFERENT)
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${proto})

    string(REPLACE / - target tamis-${stem}-proto)
    tamis_add_objects(tamis-formats ${target} ${generated}/${stem}.pb-c.c)
    set_source_files_properties(${generated}/${stem}.pb-c.c PROPERTIES COMPILE_OPTIONS -w)
endfunction()
