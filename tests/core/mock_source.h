/* An engine's source that makes up its rows, and records what a scan asks of it.
 *
 * Its int64 columns are `id`, the row's number in the whole source; `day`, id / 1000; and `dice`,
 * a number from 0 to 5 without a pattern. */
#ifndef TAMIS_TESTS_CORE_MOCK_SOURCE_H
#define TAMIS_TESTS_CORE_MOCK_SOURCE_H

#include <pthread.h>
#include <stdatomic.h>

#include "tests/core/data.h"

enum { ID, DAY, DICE, MOCK_COLUMNS };

struct mock {
    int64_t n_fragments, fragment_rows, chunk_rows;
    bool hides_rows, hides_fragments, one_pass;
    bool has_falling_ids; /* -index */
    bool reads_selected_only;
    bool deletes_every_seventh;
    bool decodes;          /* gives `dice` as codes where it may, and junk in rows not needed */
    int64_t unreadable;    /* if not 0, the fragment whose `dice` its check refuses */
    uint64_t day_identity; /* if set, stands for `identity` in the column `day` */
    uint64_t identity;     /* if set, added to the fragment's index to make its identity */
    bool identity_is_a_version; /* so two fragments may have the same */
    int64_t first_fragment;     /* those before it are left out */
    int64_t failing_row;        /* if not 0, reading its `dice` fails */
    int64_t failing_open;       /* if not 0, the fragment that cannot be opened */
    int64_t extra_rows_read;    /* a fault: added to each answer */
    int64_t long_rows[2];       /* the ids [first, end) of rows that claim a MiB each */
    bool reads_in_pairs;        /* no read ends before reads of two columns have begun */

    pthread_t owner;
    atomic_uint columns_begun; /* a bit for each */
    atomic_llong rows_read[MOCK_COLUMNS], coded_reads, reads_refused, reads_off_thread,
        descriptions;
    int64_t fragments_opened, open_fragments, most_open_fragments, chunks_opened, open_chunks;
    bool closed;
};

int64_t mock_value(int column, int64_t id);

/* The source borrows the mock. */
tamis_source *mock_source(struct mock *mock);

#endif
