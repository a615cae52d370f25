find_package(Java 17 QUIET COMPONENTS Development)
if(NOT Java_FOUND)
    message(WARNING "The jar for Spark is not built, as there is no JDK of Java 17 or later. "
                    "To get it, install one (default-jdk-headless on Debian) and build again.")
    return()
endif()
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
cmake_path(SET jdk NORMALIZE ${javac}/../..)
set(javac_flags --release 17 -encoding UTF-8 -proc:none -Xlint:all,-path,-classfile
    $<$<BOOL:${TAMIS_WERROR}>:-Werror>)
set(java ${CMAKE_CURRENT_SOURCE_DIR}/java)
set(resources ${CMAKE_CURRENT_SOURCE_DIR}/resources)
file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS ${java}/*.java)

# The prototypes that the C compiler holds jni/ to. They need none of Spark's classes.
set(generated ${PROJECT_BINARY_DIR}/generated/spark)
add_custom_command(OUTPUT ${generated}/tamis_spark_Native.h
    COMMAND ${javac} ${javac_flags} -h ${generated} -d prototypes ${java}/tamis/spark/Native.java
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/tamis_spark_Native.h
    DEPENDS ${java}/tamis/spark/Native.java
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(tamis-spark-prototypes DEPENDS ${generated}/tamis_spark_Native.h)

add_library(tamis-jni MODULE EXCLUDE_FROM_ALL
    jni/cache.c jni/call.c jni/descriptor.c jni/run.c jni/store.c)
tamis_configure(tamis-jni)
add_dependencies(tamis-jni tamis-spark-prototypes)
target_include_directories(tamis-jni SYSTEM PRIVATE ${generated} ${jdk}/include ${jdk}/include/linux)
# JNI fixes the signatures of methods.
target_compile_options(tamis-jni PRIVATE -Wno-unused-parameter)
target_link_libraries(tamis-jni PRIVATE tamis-formats-static)
# The libraries that it needs lie beside it. The old kind of rpath serves theirs too.
target_link_options(tamis-jni PRIVATE LINKER:--exclude-libs,ALL LINKER:--disable-new-dtags)
set_target_properties(tamis-jni PROPERTIES BUILD_RPATH $ORIGIN)
# The folder has Java's name for the processor.
string(REGEX REPLACE "^x86_64$" amd64 processor ${CMAKE_SYSTEM_PROCESSOR})

# pip builds a wheel before it installs PySpark. The jar then has the sources in place of the
# classes, and tamis.spark compiles those at first use.
if(TAMIS_SPARK_JARS)
    set(name tamis-spark.jar)
    set(code classes)
    set(compile COMMAND ${CMAKE_COMMAND} -E rm -rf classes
                COMMAND ${javac} ${javac_flags} -cp ${TAMIS_SPARK_JARS}/* -d classes ${java_sources})
else()
    set(name tamis-spark-sources.jar)
    set(code ${java})
endif()
# Where the Python package of this build looks for it.
set(jar ${PROJECT_BINARY_DIR}/python/tamis/${name})
add_custom_command(OUTPUT ${jar} ${compile}
    COMMAND ${CMAKE_COMMAND} -Dmodule=$<TARGET_FILE:tamis-jni>
            -Dfolder=native/tamis/spark/${processor} -P ${CMAKE_CURRENT_SOURCE_DIR}/Gather.cmake
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/python/tamis
    COMMAND ${Java_JAR_EXECUTABLE} --create --file ${jar} -C ${code} . -C ${resources} . -C native .
            -C ${PROJECT_BINARY_DIR} NOTICES
    DEPENDS tamis-jni Gather.cmake ${java_sources}
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(tamis-spark DEPENDS ${jar})

if(SKBUILD)
    add_dependencies(tamis-python tamis-spark)
    install(FILES ${jar} DESTINATION tamis)
endif()
