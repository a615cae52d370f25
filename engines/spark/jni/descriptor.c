/* The natives of Descriptor.java and SqlWriter.java. */
#include <stdlib.h>

#include <tamis/descriptor.h>

#include "cache.h"
#include "call.h"

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_plan(JNIEnv *env, jclass type, jbyteArray path,
                                                     jlong version, jbyteArray tag,
                                                     jbyteArray index_folder, jboolean uses_index,
                                                     jobjectArray columns, jint vector_bits,
                                                     jbyteArray where, jbyteArray time_zone,
                                                     jint batch_size)
{
    struct call call = {.env = env};
    const char *place = call_text(&call, path);
    const tamis_open_options open = {sizeof open, .index_folder = call_text(&call, index_folder),
                                     .version = (uint64_t)version, .tag = call_text(&call, tag),
                                     .spark_times = true};
    const tamis_session session = {sizeof session, .time_zone = call_text(&call, time_zone),
                                   .catalog = tamis_standard_catalog()};
    tamis_scan_options query = {sizeof query,
                                .where = call_text(&call, where),
                                .columns = call_texts(&call, columns),
                                .n_columns = call_length(&call, columns),
                                .vectors_as_lists = vector_bits >= 0,
                                .batch_size = batch_size,
                                .ignore_stored_zonemaps = !uses_index,
                                .session = &session};
    tamis_descriptor *descriptor = NULL;

    if (vector_bits > 0)
        query.vector_element = vector_bits == 32 ? TAMIS_ELEMENT_FLOAT32 : TAMIS_ELEMENT_FLOAT64;
    if (!call.status)
        call.status = tamis_descriptor_plan(place, &open, &query, &descriptor, &call.error);
    call_end(&call);
    return handle_of(descriptor);
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_narrow(JNIEnv *env, jclass type, jlong descriptor,
                                                       jbyteArray where, jbyteArray schema,
                                                       jlong limit, jlong split_bytes,
                                                       jint parallelism)
{
    struct call call = {.env = env};
    const tamis_narrow_options options = {sizeof options,
                                          .where = call_text(&call, where),
                                          .schema_json = call_text(&call, schema),
                                          .has_limit = limit >= 0,
                                          .limit = limit,
                                          .split_bytes = split_bytes,
                                          .parallelism = parallelism};
    const tamis_run_options run = {sizeof run, .cache = shared_cache()};
    tamis_descriptor *narrow = NULL;

    if (!call.status)
        call.status =
            tamis_descriptor_narrow(pointer_of(descriptor), &options, &run, &narrow, &call.error);
    call_end(&call);
    return handle_of(narrow);
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_fromJson(JNIEnv *env, jclass type, jbyteArray json)
{
    struct call call = {.env = env};
    const char *text = call_text(&call, json);
    tamis_descriptor *descriptor = NULL;

    if (!call.status)
        call.status =
            tamis_descriptor_from_json(text, call_length(&call, json), &descriptor, &call.error);
    call_end(&call);
    return handle_of(descriptor);
}

JNIEXPORT jbyteArray JNICALL Java_tamis_spark_Native_toJson(JNIEnv *env, jclass type,
                                                            jlong descriptor)
{
    struct call call = {.env = env};
    char *text = NULL;

    call.status = tamis_descriptor_to_json(pointer_of(descriptor), &text, &call.error);

    jbyteArray json = call_new_text(&call, text);

    tamis_free(text);
    call_end(&call);
    return json;
}

JNIEXPORT jint JNICALL Java_tamis_spark_Native_countSplits(JNIEnv *env, jclass type,
                                                           jlong descriptor)
{
    size_t count;

    tamis_descriptor_splits(pointer_of(descriptor), &count);
    return (jint)count;
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_extractSplit(JNIEnv *env, jclass type,
                                                             jlong descriptor, jint split)
{
    struct call call = {.env = env};
    tamis_descriptor *part;

    call.status = tamis_descriptor_extract_split(pointer_of(descriptor), split, &part, &call.error);
    call_end(&call);
    return handle_of(part);
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_estimateRows(JNIEnv *env, jclass type,
                                                             jlong descriptor)
{
    return tamis_descriptor_estimate(pointer_of(descriptor)).rows;
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_estimateBytes(JNIEnv *env, jclass type,
                                                              jlong descriptor)
{
    return tamis_descriptor_estimate(pointer_of(descriptor)).bytes;
}

JNIEXPORT jbyteArray JNICALL Java_tamis_spark_Native_warning(JNIEnv *env, jclass type,
                                                             jlong descriptor, jint index)
{
    struct call call = {.env = env};
    jbyteArray text =
        call_new_text(&call, tamis_descriptor_warning(pointer_of(descriptor), (size_t)index));

    call_end(&call);
    return text;
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_freeDescriptor(JNIEnv *env, jclass type,
                                                              jlong descriptor)
{
    tamis_descriptor_free(pointer_of(descriptor));
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_sourceSchema(JNIEnv *env, jclass type,
                                                             jlong descriptor)
{
    struct call call = {.env = env};
    const tamis_run_options run = {sizeof run, .cache = shared_cache()};
    struct ArrowSchema *schema = call_new_handle(&call, sizeof *schema);

    if (schema && (call.status = tamis_descriptor_source_schema(pointer_of(descriptor), &run,
                                                                schema, &call.error))) {
        free(schema);
        schema = NULL;
    }
    call_end(&call);
    return handle_of(schema);
}

JNIEXPORT jboolean JNICALL Java_tamis_spark_Native_compiles(JNIEnv *env, jclass type, jlong schema,
                                                            jbyteArray where)
{
    struct call call = {.env = env};
    const char *text = call_text(&call, where);
    tamis_filter *filter = NULL;
    const bool compiles =
        text && !tamis_filter_compile(pointer_of(schema), text, NULL, &filter, NULL);

    tamis_filter_free(filter);
    call_end(&call);
    return compiles;
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_freeSchema(JNIEnv *env, jclass type, jlong handle)
{
    struct ArrowSchema *schema = pointer_of(handle);

    schema->release(schema);
    free(schema);
}
