/* The struct behind tamis_descriptor: the JSON document, and the values parsed from it.
 * docs/descriptors.md lists the fields. */
#ifndef TAMIS_FORMATS_DESCRIPTOR_DESCRIPTOR_H
#define TAMIS_FORMATS_DESCRIPTOR_DESCRIPTOR_H

#include <tamis/descriptor.h>

#include "arrow/field.h"
#include "formats/json/json.h"
#include "formats/listing.h"

#define TAM_DESCRIPTOR_VERSION 1
#define TAM_IDENTITY_DIGITS    32

struct tamis_descriptor {
    struct tam_arena arena;
    json_t *json, *table_schema; /* references */

    const char *path;
    bool is_remote; /* a run needs a storage */
    tamis_open_options open;
    tamis_scan_options query; /* with all the splits, but without the output's schema */
    tamis_session session;
    tamis_builder *builder;             /* of its parameters */
    const tamis_split *splits_by_index; /* a sorted copy of the query's */
    struct tam_field output;

    struct tam_pinned_files pinned;       /* none for a Lance dataset */
    struct tam_pinned_files schema_files; /* those of them that every task opens */
    bool has_identity;
    uint64_t identity[2];       /* of a Lance dataset, from tam_lance_identify_version() */
    tamis_dataset_cache *cache; /* for runs that bring none */

    /* What planning found, which the JSON does not hold. */
    bool is_planned;
    tamis_estimate estimate;
    const char **warnings;
    size_t n_warnings;
};

/* Keeps the estimate, and the warnings of the scan by which the descriptor was planned. */
TAM_MUST_USE int tam_descriptor_note_plan(tamis_descriptor *descriptor, const tamis_scan *scan,
                                          tamis_estimate estimate, tamis_error *error);

/* Fills in the rest from `json`. */
TAM_MUST_USE int tam_descriptor_read(tamis_descriptor *descriptor, tamis_error *error);

TAM_MUST_USE int tam_descriptor_new(tamis_descriptor **out, tamis_error *error);

/* Passes a status on. If it is a failure, first frees *descriptor and sets it to NULL. */
TAM_MUST_USE int tam_descriptor_settle(int status, tamis_descriptor **descriptor);

#endif
