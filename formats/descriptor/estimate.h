/* How much a descriptor's splits hold, as far as metadata tells. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_ESTIMATE_H
#define TAMIS_FORMATS_DESCRIPTOR_ESTIMATE_H

#include <tamis/descriptor.h>

#include "scan/fragment_list.h"

/* Of the part at `index` of a fragment's list. It gets the share of the fragment's bytes that it
 * has of its rows. */
tamis_estimate tam_estimate_part(const tamis_source *source,
                                 const struct tam_listed_fragment *fragment,
                                 const struct tam_part_list *parts, size_t index);

void tam_estimate_add(tamis_estimate *total, tamis_estimate more);

#endif
