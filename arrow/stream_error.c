#include "arrow/stream_error.h"

#include <tamis/base.h>

const char *tam_stream_last_error(struct ArrowArrayStream *stream)
{
    const tamis_error *error = stream->private_data;

    return *error->message ? error->message : NULL;
}

const tamis_error *tamis_stream_error(const struct ArrowArrayStream *stream)
{
    if (!stream->release || stream->get_last_error != tam_stream_last_error)
        return NULL;

    const tamis_error *error = stream->private_data;

    return *error->message ? error : NULL;
}
