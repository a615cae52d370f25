#include "cache.h"

#include <jni.h>

#define CACHED_DATASETS 2 /* each keeps idle buffers too */

static tamis_dataset_cache *cache;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
    return tamis_dataset_cache_new(CACHED_DATASETS, &cache, NULL) ? JNI_ERR : JNI_VERSION_1_8;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved)
{
    tamis_dataset_cache_free(cache);
}

tamis_dataset_cache *shared_cache(void)
{
    return cache;
}
