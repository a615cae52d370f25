/* What the rest of a scan may know of a source of batches. */
#ifndef TAMIS_SCAN_BATCHES_H
#define TAMIS_SCAN_BATCHES_H

#include "scan/source.h"
#include "zonemap/zonemap.h"

/* False if the zonemap is sure to cover none of a one-pass source. It pulls no batch. */
bool tam_stream_may_be_covered(const tamis_source *source, const tamis_zonemap *zonemap);

#endif
