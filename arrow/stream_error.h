/* Lets callers get the whole tamis_error of our Arrow streams, and not only its message. */
#ifndef TAMIS_ARROW_STREAM_ERROR_H
#define TAMIS_ARROW_STREAM_ERROR_H

#include <tamis/arrow.h>

/* The get_last_error callback of a stream whose private data starts with a zero-initialized
 * tamis_error. tamis_stream_error() recognizes a stream by this callback. */
const char *tam_stream_last_error(struct ArrowArrayStream *stream);

#endif
