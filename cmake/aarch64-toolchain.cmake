# Builds for 64-bit Arm on Debian for x86-64, and runs the tests under qemu. The Arm libraries are
# those that tests/support/unpack-arm64 puts in build/arm64-root.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/arm64-root)
set(CMAKE_FIND_ROOT_PATH ${root})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

set(libraries ${root}/usr/lib/aarch64-linux-gnu:${root}/lib/aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT "\"-Wl,-rpath-link,${libraries}\"")

# Options go through the environment, so that the processes which a test starts inherit them.
set(CMAKE_CROSSCOMPILING_EMULATOR
    env TAMIS_TEST_QEMU=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    QEMU_SET_ENV=LD_LIBRARY_PATH=${libraries} qemu-aarch64)
