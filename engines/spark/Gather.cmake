# Copies ${module} to ${folder} with the libraries that it needs, since an executor may have only
# Java and the C runtime. The file `libraries` lists them for Native.java.
set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM linux+elf)
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s)[.]")

file(REMOVE_RECURSE ${folder})
foreach(library IN LISTS module needed)
    cmake_path(GET library FILENAME name)
    file(APPEND ${folder}/libraries "${name}\n")
    file(COPY_FILE ${library} ${folder}/${name})
endforeach()
