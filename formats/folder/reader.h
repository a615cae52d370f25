/* The reader of a source of several files. It passes each call on to the reader of the file, with
 * the columns matched by name, and supplies those that the file lacks. */
#ifndef TAMIS_FORMATS_FOLDER_READER_H
#define TAMIS_FORMATS_FOLDER_READER_H

#include "formats/folder/members.h"

/* The state of such a source. Several sources may share the members, each with its own schema. */
struct tam_folder {
    struct tam_members *members;     /* a reference */
    const struct tam_field *schema;  /* the source's */
    bool has_every_schema;           /* it suits every file, not just those that were looked at */
    _Atomic(tamis_source *) unified; /* for `unify`: a reference to such a source, or NULL */
    atomic_bool failed_to_unify;
};

/* Returns the reader, in which the caller sets `unify` and `close_source`. */
struct tam_source_reader tam_folder_reader(const struct tam_members *members);

#endif
