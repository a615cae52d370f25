/* Recognizes files in formats that Tamis does not read, so that an error can say what a file is. */
#ifndef TAMIS_FORMATS_SNIFF_H
#define TAMIS_FORMATS_SNIFF_H

#include "formats/io/file.h"

/* How many bytes of the start of a file are looked at. */
#define TAM_SNIFF_SIZE 512

/* Fails for a file that is not Arrow IPC, given its start: with EINVAL, and what to do instead if
 * its format is known. */
TAM_MUST_USE int tam_refuse_format(struct tam_bytes bytes, tamis_error *error);

/* Fails as tam_refuse_format() does, and also knows the formats that are told by their end. */
TAM_MUST_USE int tam_refuse_file(struct tam_file *file, tamis_error *error);

/* Sets *out to whether a file starts as text does, or as a checksum of Hadoop's. */
TAM_MUST_USE int tam_is_text_or_checksum(struct tam_file *file, bool *out, tamis_error *error);

#endif
