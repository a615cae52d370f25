#include "call.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct block {
    struct block *next;
    max_align_t data[];
};

static void *check_memory(struct call *call, void *memory)
{
    if (!memory && !call->status) {
        call->status = ENOMEM;
        call->error = (tamis_error){"out of memory"};
    }
    return memory;
}

void *call_new_handle(struct call *call, size_t size)
{
    return call->status ? NULL : check_memory(call, calloc(1, size));
}

void *call_allocate(struct call *call, size_t count, size_t size)
{
    struct block *block = call_new_handle(call, sizeof *block + count * size);

    if (!block)
        return NULL;
    block->next = call->blocks;
    call->blocks = block;
    return block->data;
}

size_t call_length(const struct call *call, jarray array)
{
    return array ? (size_t)(*call->env)->GetArrayLength(call->env, array) : 0;
}

const char *call_text(struct call *call, jbyteArray text)
{
    const size_t size = call_length(call, text);
    char *copy = text ? call_allocate(call, size + 1, 1) : NULL;

    if (copy)
        (*call->env)->GetByteArrayRegion(call->env, text, 0, (jsize)size, (jbyte *)copy);
    return copy;
}

const char *const *call_texts(struct call *call, jobjectArray texts)
{
    const size_t count = call_length(call, texts);
    const char **copies = texts ? call_allocate(call, count, sizeof *copies) : NULL;

    for (size_t i = 0; copies && i < count; i++) {
        jbyteArray text = (*call->env)->GetObjectArrayElement(call->env, texts, (jsize)i);

        copies[i] = call_text(call, text);
        (*call->env)->DeleteLocalRef(call->env, text);
    }
    return copies;
}

const int64_t *call_numbers(struct call *call, jlongArray numbers)
{
    const size_t count = call_length(call, numbers);
    int64_t *copy = numbers ? call_allocate(call, count, sizeof *copy) : NULL;

    if (copy)
        (*call->env)->GetLongArrayRegion(call->env, numbers, 0, (jsize)count, copy);
    return copy;
}

/* Java's arrays have 31 bits of length, so a longer result is as a lack of memory. */
static bool may_return(struct call *call, size_t length)
{
    if (length > INT32_MAX)
        check_memory(call, NULL);
    return !call->status;
}

jbyteArray call_new_bytes(struct call *call, const void *bytes, size_t size)
{
    JNIEnv *env = call->env;
    jbyteArray array = may_return(call, size) ? (*env)->NewByteArray(env, (jsize)size) : NULL;

    if (check_memory(call, array))
        (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, bytes);
    return array;
}

jbyteArray call_new_text(struct call *call, const char *text)
{
    return text ? call_new_bytes(call, text, strlen(text)) : NULL;
}

jlongArray call_new_numbers(struct call *call, const int64_t *numbers, size_t count)
{
    JNIEnv *env = call->env;
    jlongArray array = may_return(call, count) ? (*env)->NewLongArray(env, (jsize)count) : NULL;

    if (check_memory(call, array))
        (*env)->SetLongArrayRegion(env, array, 0, (jsize)count, numbers);
    return array;
}

/* Each step of JNI that fails has thrown an error of its own. */
static void throw_failure(JNIEnv *env, int status, const tamis_error *error)
{
    struct call thrower = {.env = env};
    jbyteArray message = call_new_text(&thrower, error->message);
    jbyteArray reason = call_new_text(&thrower, tamis_reason_name(tamis_error_reason(error)));
    jclass type = thrower.status ? NULL : (*env)->FindClass(env, "tamis/spark/TamisException");
    jmethodID make = type ? (*env)->GetMethodID(env, type, "<init>", "(I[B[B)V") : NULL;
    jthrowable failure = make ? (*env)->NewObject(env, type, make, status, message, reason) : NULL;

    if (failure)
        (*env)->Throw(env, failure);
}

void call_end(struct call *call)
{
    for (struct block *next; call->blocks; call->blocks = next) {
        next = call->blocks->next;
        free(call->blocks);
    }
    if (call->status && !(*call->env)->ExceptionCheck(call->env))
        throw_failure(call->env, call->status, &call->error);
}

struct watch watch_task(JNIEnv *env, jobject task)
{
    return (struct watch){
        env, task,
        (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "getAsBoolean", "()Z")};
}

/* An exception counts too, and stays the cause of the failure. */
bool is_cancelled(void *context)
{
    const struct watch *watch = context;
    JNIEnv *env = watch->env;

    if (!watch->task)
        return false;

    const bool answer =
        !(*env)->ExceptionCheck(env) && (*env)->CallBooleanMethod(env, watch->task, watch->method);

    return (*env)->ExceptionCheck(env) || answer;
}
