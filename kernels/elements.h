/* Where the elements of embedding vectors lie in memory. */
#ifndef TAMIS_KERNELS_ELEMENTS_H
#define TAMIS_KERNELS_ELEMENTS_H

#include <tamis/kernels.h>

#define TAM_MAX_DIMENSION 1048576

/* Slots by element are indexed by tamis_element. */
enum { TAM_ELEMENTS = TAMIS_ELEMENT_INT8 + 1 };

static inline size_t tam_element_width(tamis_element element)
{
    switch (element) {
    case TAMIS_ELEMENT_FLOAT64:
        return 8;
    case TAMIS_ELEMENT_FLOAT32:
        return 4;
    case TAMIS_ELEMENT_INT8:
        return 1;
    default:
        return 2;
    }
}

/* Rows of `dim` elements, of any alignment. Row i starts at data + i * stride. */
struct tam_vectors {
    const uint8_t *data;
    size_t dim, stride;
    /* 0 if each element's bytes lie together. Otherwise they are byte-stream-split: byte k of
     * element j of row i is at data + k * plane + i * stride + j. */
    size_t plane;
};

#endif
