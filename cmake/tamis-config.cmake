# find_package(tamis [COMPONENTS formats])
#
# tamis::tamis and tamis::formats are shared if BUILD_SHARED_LIBS is on, and static otherwise.
# With -static or -shared after it, a target's name chooses for itself.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
# The targets find the headers by going up, which fails from a link such as /lib to /usr/lib.
get_filename_component(_tamis_targets ${CMAKE_CURRENT_LIST_DIR}/tamis-targets.cmake REALPATH)
include(${_tamis_targets})

foreach(_tamis_name tamis formats)
    if(TARGET tamis::${_tamis_name}-static AND NOT TARGET tamis::${_tamis_name})
        add_library(tamis::${_tamis_name} INTERFACE IMPORTED)
        if(BUILD_SHARED_LIBS)
            target_link_libraries(tamis::${_tamis_name} INTERFACE tamis::${_tamis_name}-shared)
        else()
            target_link_libraries(tamis::${_tamis_name} INTERFACE tamis::${_tamis_name}-static)
        endif()
    endif()
endforeach()

foreach(_tamis_name IN LISTS tamis_FIND_COMPONENTS)
    if(TARGET tamis::${_tamis_name})
        set(tamis_${_tamis_name}_FOUND TRUE)
    elseif(tamis_FIND_REQUIRED_${_tamis_name})
        set(tamis_FOUND FALSE)
        set(tamis_NOT_FOUND_MESSAGE "This copy of Tamis has no component \"${_tamis_name}\".")
    endif()
endforeach()
