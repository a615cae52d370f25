/* A borrowed range of bytes: a pointer and a size. */
#ifndef TAMIS_BASE_BYTES_H
#define TAMIS_BASE_BYTES_H

#include "base/bits.h"

struct tam_bytes {
    const uint8_t *data;
    size_t size;
};

/* Spare bytes at the end of every pooled buffer. A kernel whose contract says that it "needs slack"
 * may overwrite this many bytes after its output. */
#define TAM_SLACK 64

#endif
