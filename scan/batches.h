/* The reader of a host's record batches, from a list or a stream. Each batch is a fragment of one
 * chunk. */
#ifndef TAMIS_SCAN_BATCHES_H
#define TAMIS_SCAN_BATCHES_H

#include "scan/source.h"
#include "zonemap/zonemap.h"

/* Whether the zonemap may cover any fragment of a one-pass source. Pulls no batch to tell. */
bool tam_stream_may_be_covered(const tamis_source *source, const tamis_zonemap *zonemap);

#endif
