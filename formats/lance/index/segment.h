/* Loads a segment, which is the part of a Lance zonemap index that one build wrote. It keeps only
 * the zones of fragments whose data has not changed since. */
#ifndef TAMIS_FORMATS_LANCE_INDEX_SEGMENT_H
#define TAMIS_FORMATS_LANCE_INDEX_SEGMENT_H

#include "formats/lance/dataset.h"
#include "formats/lance/index/index.pb-c.h"
#include "zonemap/index.h"

/* A version of a dataset with its fragments by rising id. */
struct tam_lance_version_view {
    const struct tam_lance_dataset *dataset;
    const struct tam_lance_fragment **fragments;
};

/* What the segments of one dataset share. Starts zeroed but for now.dataset. */
struct tam_lance_segments {
    struct tam_arena arena;
    struct tam_lance_version_view now;
    /* The version that the last segment was built on. It has no dataset if that is gone. */
    uint64_t past_version;
    struct tam_lance_dataset *past_dataset;
    struct tam_lance_version_view past;
};

void tam_lance_segments_clear(struct tam_lance_segments *segments);

/* Adds to an index the fragments that it lacks and that a segment of one field is sure to cover. */
TAM_MUST_USE int tam_lance_segment_read(struct tam_lance_segments *segments,
                                        const TamLanceIndex__Segment *segment,
                                        bool parents_may_be_null, struct tam_index *index,
                                        tamis_error *error);

#endif
