/* Compiler attributes and pragmas beyond C11, and a few small macros. */
#ifndef TAMIS_BASE_COMPILER_H
#define TAMIS_BASE_COMPILER_H

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "Tamis needs a 64-bit little-endian CPU"
#endif

/* Forces inlining, so that the constant arguments of a shared loop are folded away. */
#define TAM_INLINE   inline __attribute__((always_inline))
#define TAM_NOINLINE __attribute__((noinline))
#define TAM_MUST_USE __attribute__((warn_unused_result))

/* Fully unrolls the next loop, which must have a short constant length, so that its arrays can live
 * in registers. It does nothing under ASan, where GCC takes far too long to compile the result. */
#if defined(__SANITIZE_ADDRESS__)
#define TAM_UNROLL
#elif defined(__clang__)
#define TAM_UNROLL _Pragma("clang loop unroll(full)")
#else
#define TAM_UNROLL _Pragma("GCC unroll 32")
#endif

/* Hides what the compiler knows of a size. Given a bound of a few KiB, GCC inlines memset() and
 * memcpy() as `rep` instructions, which are several times slower than libc. */
#define TAM_HIDE_SIZE(size) __asm__("" : "+r"(size))

/* A condition that is as often true as false, so that a select is better than a branch. */
#define TAM_UNPREDICTABLE(condition) __builtin_expect_with_probability(!!(condition), 1, 0.5)

#define TAM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define TAM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TAM_MIN(a, b)    ((a) < (b) ? (a) : (b))
#define TAM_MAX(a, b)    ((a) > (b) ? (a) : (b))

#endif
