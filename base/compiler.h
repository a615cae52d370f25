/* What Tamis asks of the compiler beyond C11. */
#ifndef TAMIS_BASE_COMPILER_H
#define TAMIS_BASE_COMPILER_H

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "Tamis needs a 64-bit little-endian CPU"
#endif

/* For shared loops, whose constant arguments must fold away. */
#define TAM_INLINE   inline __attribute__((always_inline))
#define TAM_NOINLINE __attribute__((noinline))
#define TAM_MUST_USE __attribute__((warn_unused_result))

/* Before a loop of a constant, short length, so that its arrays live in registers. Under ASan,
 * GCC takes far too long over the result. */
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

#define TAM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define TAM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TAM_MIN(a, b)    ((a) < (b) ? (a) : (b))
#define TAM_MAX(a, b)    ((a) > (b) ? (a) : (b))

#endif
