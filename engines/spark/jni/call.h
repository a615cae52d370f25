/* One call from Java: its arguments as C has them, and its failure as an exception.
 *
 * Text crosses as UTF-8 in a byte array, since JNI's own strings are in another encoding. A failure
 * is remembered in the call, after which its functions do nothing and return NULL. */
#ifndef TAMIS_ENGINES_SPARK_CALL_H
#define TAMIS_ENGINES_SPARK_CALL_H

#include <tamis/base.h>
#include <tamis_spark_Native.h>

struct call {
    JNIEnv *env;
    int status;
    struct block *blocks; /* what call_allocate() has handed out */
    tamis_error error;
};

/* Frees the call's memory. If it has failed, throws a TamisException, unless JNI has thrown. */
void call_end(struct call *call);

/* Zeroed memory that lasts until call_end(). */
void *call_allocate(struct call *call, size_t count, size_t size);

/* Copies of arguments, which last until call_end(). A null array gives NULL. */
const char *call_text(struct call *call, jbyteArray text);
const char *const *call_texts(struct call *call, jobjectArray texts);
const int64_t *call_numbers(struct call *call, jlongArray numbers);

/* The length of an array, or 0 for null. */
size_t call_length(const struct call *call, jarray array);

/* Copies of results. A NULL text gives null. */
jbyteArray call_new_bytes(struct call *call, const void *bytes, size_t size);
jbyteArray call_new_text(struct call *call, const char *text);
jlongArray call_new_numbers(struct call *call, const int64_t *numbers, size_t count);

/* Zeroed memory that outlives the call, for free(). */
void *call_new_handle(struct call *call, size_t size);

/* A BooleanSupplier that tells whether the calling task was cancelled. It is valid for one call. */
struct watch {
    JNIEnv *env;
    jobject task; /* NULL for none */
    jmethodID method;
};

struct watch watch_task(JNIEnv *env, jobject task);

/* An `interrupted` callback, whose context is a watch. */
bool is_cancelled(void *context);

/* Java holds a pointer as a long. */
static inline jlong handle_of(const void *pointer)
{
    return (jlong)(intptr_t)pointer;
}

static inline void *pointer_of(jlong handle)
{
    return (void *)(intptr_t)handle;
}

#endif
