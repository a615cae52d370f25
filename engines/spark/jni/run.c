/* The natives of Run.java. */
#include <stdio.h>
#include <stdlib.h>

#include <tamis/descriptor.h>

#include "cache.h"
#include "call.h"

/* A stream, with the batch that Java is reading. Only one thread at a time uses it. */
struct run {
    tamis_scan *scan; /* NULL in a list of zonemaps */
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray batch;
    struct watch watch; /* that of the call in progress */
};

static void release_batch(struct run *run)
{
    if (run->batch.release)
        run->batch.release(&run->batch);
}

static void free_run(struct run *run)
{
    release_batch(run);
    if (run->schema.release)
        run->schema.release(&run->schema);
    if (run->stream.release)
        run->stream.release(&run->stream);
    tamis_scan_free(run->scan);
    free(run);
}

/* Ends a call that makes a run. */
static jlong hand_over(struct call *call, struct run *run)
{
    if (run && call->status) {
        free_run(run);
        run = NULL;
    }
    call_end(call);
    return handle_of(run);
}

static void note_stream_status(struct call *call, struct run *run, int status)
{
    if (!(call->status = status))
        return;

    const tamis_error *error = tamis_stream_error(&run->stream);

    if (error)
        call->error = *error;
    else
        (void)snprintf(call->error.message, sizeof call->error.message, "%s",
                       run->stream.get_last_error(&run->stream));
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_scan(JNIEnv *env, jclass type, jlong descriptor,
                                                     jint threads, jobject task)
{
    struct call call = {.env = env};
    struct run *run = call_new_handle(&call, sizeof *run);

    if (run) {
        const tamis_run_options options = {
            sizeof options,         .threads = threads,      .interrupted = is_cancelled,
            .context = &run->watch, .cache = shared_cache(), .skip_value_check = true};

        run->watch = watch_task(env, task);
        call.status =
            tamis_descriptor_scan(pointer_of(descriptor), &options, &run->scan, &call.error);
        if (!call.status)
            call.status = tamis_scan_stream(run->scan, &run->stream, &call.error);
        run->watch.task = NULL;
    }
    return hand_over(&call, run);
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_listZonemaps(JNIEnv *env, jclass type, jlong source)
{
    struct call call = {.env = env};
    struct run *run = call_new_handle(&call, sizeof *run);

    if (run)
        call.status = tamis_store_list(pointer_of(source), &run->stream, &call.error);
    return hand_over(&call, run);
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_batchSchema(JNIEnv *env, jclass type, jlong handle)
{
    struct call call = {.env = env};
    struct run *run = pointer_of(handle);

    if (!run->schema.release)
        note_stream_status(&call, run, run->stream.get_schema(&run->stream, &run->schema));
    call_end(&call);
    return handle_of(&run->schema);
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_nextBatch(JNIEnv *env, jclass type, jlong handle,
                                                          jobject task)
{
    struct call call = {.env = env};
    struct run *run = pointer_of(handle);

    release_batch(run);
    run->watch = watch_task(env, task);
    note_stream_status(&call, run, run->stream.get_next(&run->stream, &run->batch));
    run->watch.task = NULL;
    call_end(&call);
    return run->batch.release ? handle_of(&run->batch) : 0;
}

JNIEXPORT jlong JNICALL Java_tamis_spark_Native_count(JNIEnv *env, jclass type, jlong handle,
                                                      jobject task)
{
    struct call call = {.env = env};
    struct run *run = pointer_of(handle);
    int64_t count;

    run->watch = watch_task(env, task);
    call.status = tamis_scan_count(run->scan, &count, &call.error);
    run->watch.task = NULL;
    call_end(&call);
    return count;
}

JNIEXPORT jlongArray JNICALL Java_tamis_spark_Native_rowsReadAndSkipped(JNIEnv *env, jclass type,
                                                                        jlong handle)
{
    struct call call = {.env = env};
    const struct run *run = pointer_of(handle);
    tamis_scan_stats stats = {.size = sizeof stats};

    call.status = tamis_scan_get_stats(run->scan, &stats, &call.error);

    jlongArray rows = call_new_numbers(&call, (int64_t[]){stats.rows_read, stats.rows_skipped}, 2);

    call_end(&call);
    return rows;
}

JNIEXPORT void JNICALL Java_tamis_spark_Native_freeRun(JNIEnv *env, jclass type, jlong handle)
{
    free_run(pointer_of(handle));
}
