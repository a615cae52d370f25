# tamis_add_tier(<name> <folder> FILES <file>... [FLAGS <flag>...])
# Only these files get the flags, so one binary runs on every CPU.
function(tamis_add_tier name folder)
    cmake_parse_arguments(PARSE_ARGV 2 tier "" "" "FILES;FLAGS")
    list(TRANSFORM tier_FILES PREPEND ${folder}/)
    # Only dispatch/ names their symbols, so one compilation serves both kinds of library.
    tamis_add_objects_to(tamis "static;shared" tamis-${name} ${tier_FILES})
    target_compile_options(tamis-${name} PRIVATE ${tier_FLAGS} -Wno-psabi
        $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
    # The loops count on constants folding away. Unoptimized, they are huge and slow to build.
    if(NOT TAMIS_SANITIZE)
        target_compile_options(tamis-${name} PRIVATE
            $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
    elseif(TAMIS_SANITIZE MATCHES address)
        # Tracking the scope of each inlined temporary would take over half of the build.
        target_compile_options(tamis-${name} PRIVATE -fno-sanitize-address-use-after-scope)
    endif()
    # A kernel's branches tell a fuzzer nothing about a parser, and counting them is slow.
    if(TAMIS_SANITIZE MATCHES fuzzer)
        target_compile_options(tamis-${name} PRIVATE -fno-sanitize=fuzzer-no-link)
    endif()
endfunction()

# The families that every tier has.
set(families
    range.c member.c pair.c strings.c bitmap.c compact.c compact_strings.c minmax.c convert.c
    unpack.c expand.c packed.c fastlanes.c selection.c arithmetic.c bloom.c)

# The tests build these two lists again, on any CPU, over a model of the instructions.
set(avx512_files ${families})
set(vbmi2_files member.c bitmap.c compact.c strings.c expand.c packed.c fastlanes.c)

tamis_add_objects(tamis tamis-kernels positions.c string_table.c)
tamis_add_tier(scalar scalar FILES ${families})

if(NOT TAMIS_SIMD)
    return()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    tamis_add_tier(neon neon FILES ${families} compact_bits.c)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    set(sse4 -msse4.2 -mpopcnt)
    set(avx2 ${sse4} -mavx2 -mbmi -mbmi2 -mf16c)
    set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    set(vbmi2 ${avx512} -mavx512vbmi -mavx512vbmi2 -mavx512vpopcntdq)

    tamis_add_tier(portable neon FILES ${families} compact_bits.c FLAGS -DTAM_PORTABLE ${sse4})
    tamis_add_tier(avx2 avx2 FILES ${families} compact_bits.c pext.c FLAGS ${avx2})
    tamis_add_tier(streams avx2 FILES range.c minmax.c compact.c FLAGS -DTAM_STREAMS_LAYER ${avx2})
    tamis_add_tier(avx512 avx512 FILES ${avx512_files} FLAGS ${avx512})
    tamis_add_tier(vbmi2 avx512 FILES ${vbmi2_files} FLAGS ${vbmi2})
else()
    tamis_add_tier(portable neon FILES ${families} compact_bits.c FLAGS -DTAM_PORTABLE)
endif()
