/* The natives of Zonemaps.java. */
#include <tamis/formats.h>

#include "call.h"

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_openSource(JNIEnv *env, jclass type,
                                                           jbyteArray path, jlong version)
{
    struct call call = {.env = env};
    const char *place = call_text(&call, path);
    const tamis_open_options options = {sizeof options, .version = (uint64_t)version,
                                        .spark_times = true};
    tamis_source *source = NULL;

    if (!call.status)
        call.status = tamis_source_open(place, &options, &source, &call.error);
    call_end(&call);
    return handle_of(source);
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_freeSource(JNIEnv *env, jclass type, jlong source)
{
    tamis_source_free(pointer_of(source));
}

JNIEXPORT jlongArray JNICALL Java_tamis_spark_Native_fragmentIds(JNIEnv *env, jclass type,
                                                                 jlong source)
{
    struct call call = {.env = env};
    jlongArray copy = NULL;
    int64_t *ids;
    size_t n_ids;

    if (!(call.status = tamis_source_fragment_ids(pointer_of(source), &ids, &n_ids, &call.error))) {
        copy = call_new_numbers(&call, ids, n_ids);
        tamis_free(ids);
    }
    call_end(&call);
    return copy;
}

/* The zonemap's bytes, or the name of the segment that it was written as. */
static jbyteArray deliver(struct call *call, const tamis_source *source,
                          const tamis_zonemap *zonemap, bool as_segment)
{
    char name[TAMIS_SEGMENT_NAME_SIZE] = "";
    void *bytes;
    size_t size;

    if (as_segment) {
        call->status = tamis_store_write_segment(source, zonemap, name, &call->error);
        return call_new_text(call, name);
    }
    if ((call->status = tamis_zonemap_to_bytes(zonemap, &bytes, &size, &call->error)))
        return NULL;

    jbyteArray copy = call_new_bytes(call, bytes, size);

    tamis_free(bytes);
    return copy;
}

JNIEXPORT jbyteArray JNICALL Java_tamis_spark_Native_buildZonemap(
    JNIEnv *env, jclass type, jlong source, jobjectArray columns, jlong rows_per_zone,
    jlongArray fragments, jint threads, jboolean as_segment, jobject task)
{
    struct call call = {.env = env};
    struct watch watch = watch_task(env, task);
    const char *const *names = call_texts(&call, columns);
    const tamis_zonemap_options options = {sizeof options,
                                           .rows_per_zone = rows_per_zone,
                                           .threads = threads,
                                           .fragment_ids = call_numbers(&call, fragments),
                                           .n_fragment_ids = call_length(&call, fragments),
                                           .interrupted = is_cancelled,
                                           .context = &watch};
    tamis_zonemap *zonemap = NULL;

    if (!call.status)
        call.status = tamis_zonemap_build(pointer_of(source), names, call_length(&call, columns),
                                          &options, &zonemap, &call.error);

    jbyteArray result = zonemap ? deliver(&call, pointer_of(source), zonemap, as_segment) : NULL;

    tamis_zonemap_free(zonemap);
    call_end(&call);
    return result;
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_beginChange(JNIEnv *env, jclass type, jlong source,
                                                            jbyteArray name)
{
    struct call call = {.env = env};
    const char *text = call_text(&call, name);
    tamis_store_change *change = NULL;

    if (!call.status)
        call.status = tamis_store_begin(pointer_of(source), text, &change, &call.error);
    call_end(&call);
    return handle_of(change);
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_commitSegments(JNIEnv *env, jclass type,
                                                              jlong change, jobjectArray segments)
{
    struct call call = {.env = env};
    const char *const *names = call_texts(&call, segments);

    if (!call.status)
        call.status = tamis_store_commit_segments(pointer_of(change), names,
                                                  call_length(&call, segments), &call.error);
    call_end(&call);
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_commitZonemaps(JNIEnv *env, jclass type,
                                                              jlong change, jobjectArray zonemaps)
{
    struct call call = {.env = env};
    const size_t count = call_length(&call, zonemaps);
    const char *const *bytes = call_texts(&call, zonemaps);
    tamis_zonemap **parts = call_allocate(&call, count, sizeof *parts);

    for (size_t i = 0; !call.status && i < count; i++) {
        jbyteArray array = (*env)->GetObjectArrayElement(env, zonemaps, (jsize)i);

        call.status =
            tamis_zonemap_from_bytes(bytes[i], call_length(&call, array), &parts[i], &call.error);
        (*env)->DeleteLocalRef(env, array);
    }
    if (!call.status)
        call.status = tamis_store_commit(pointer_of(change), (const tamis_zonemap *const *)parts,
                                         count, &call.error);
    for (size_t i = 0; parts && i < count; i++)
        tamis_zonemap_free(parts[i]);
    call_end(&call);
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_freeChange(JNIEnv *env, jclass type, jlong change)
{
    tamis_store_change_free(pointer_of(change));
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_dropZonemap(JNIEnv *env, jclass type, jlong source,
                                                           jbyteArray name)
{
    struct call call = {.env = env};
    const char *text = call_text(&call, name);

    if (!call.status)
        call.status = tamis_store_drop(pointer_of(source), text, &call.error);
    call_end(&call);
}
