/* Whole uses of the public interface, which the programs of this folder put under strain. Each
 * takes the arguments JOB PATH WHERE COLUMN THREADS, and prints the job's answer for pytest to
 * check. The text of WHERE may be long, so it names a file. */
#ifndef TAMIS_TESTS_LIFE_JOBS_H
#define TAMIS_TESTS_LIFE_JOBS_H

#include <stdatomic.h>

#include <tamis/descriptor.h>
#include <tamis/tamis.h>

#include "base/error.h"

/* Ends the program unless the condition holds. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, __VA_ARGS__))
#define OK(call)                REQUIRE(!(call), "%s", error.message)

_Noreturn TAM_PRINTF(3) void give_up(const char *file, int line, const char *format, ...);

struct order {
    const struct job *job;
    const char *path, *where;
    const char *column; /* for a zonemap, or of vectors */
    int threads;
    const tamis_parameter *parameters; /* of WHERE */
    size_t n_parameters;
};

enum { MOST_BATCHES = 256, MOST_OF_A_KIND = 4 };

/* What a job has made so far, so that it can return at any point. Starts zeroed. */
struct desk {
    int answer; /* a file in memory */
    tamis_error error;
    tamis_source *file, *source;
    tamis_scan *reading, *scan;
    tamis_builder *builder;
    tamis_pushdown *pushdown;
    tamis_filter *filter;
    tamis_set *set;
    tamis_bloom *blooms[MOST_OF_A_KIND];
    tamis_threshold *threshold;
    tamis_zonemap *zonemaps[MOST_OF_A_KIND];
    tamis_descriptor *planned, *parsed;
    tamis_store_change *change;
    struct ArrowArrayStream stream;
    struct ArrowSchema schemas[MOST_OF_A_KIND];
    struct ArrowArray batches[MOST_BATCHES];
    size_t n_batches;
    char *text;
    void *bytes;
    int64_t *ids;
    tamis_matrix *matrix;
};

typedef int step(const struct order *order, struct desk *desk);

/* A job that changes the folder "out" does so in `run`, at most once and as its last act. It has a
 * step to set that folder up, and one to give the answer. */
struct job {
    const char *name;
    step *run, *set_up, *inspect;
};

/* Steps that the programs use as well. */
step open_file;      /* sets `source` */
step open_in_memory; /* the same, with the file's batches */
int plan_scan(const struct order *order, tamis_source *source, const tamis_zonemap *zonemap,
              tamis_scan **out, tamis_error *error);
step read_batches;                     /* sets `batches`, and the first schema to theirs */
int filter_batches(struct desk *desk); /* answers with their rows that pass `filter` */
TAM_PRINTF(2) void say(struct desk *desk, const char *format, ...);
int write_rows(tamis_scan *scan, struct desk *desk);
int build_store(const struct order *order, struct desk *desk, tamis_store_layout layout,
                int64_t rows_per_zone);

/* NULL for an unknown name. */
const struct job *find_job(const char *name);

/* In Paris, with the standard catalog. Its now() is the start of 2025. */
tamis_session session_of(const struct order *order);

/* joins.c: the jobs whose WHERE has `$keys`, made of the first column of the file "keys". */

step scan_with_set, scan_with_bloom, scan_with_threshold, filter_with_clone, judge_statistics;

/* host.c */

/* As tamis_source_open(), through a storage if the path starts with "host://". */
int open_place(const char *path, tamis_open_options options, tamis_source **out,
               tamis_error *error);

/* Waits until all storages are closed, which calls that nobody waits for may delay. */
void await_storages(void);

/* Scans once for each call of the storage, with that call failing. Answers with how many scans
 * failed, and then with the rows. */
step fail_each_call;

/* desk.c */

struct order read_order(int argc, char **argv);

/* The allocator of every scan and filter, and the bytes that it has lent. */
extern const tamis_allocator lender;
extern atomic_size_t bytes_lent;

struct desk *new_desk(void);

/* Frees all on the desk but the answer and the error. */
void clear_desk(struct desk *desk);

/* Frees the desk. The caller frees its answer. */
char *take_answer(struct desk *desk);

/* The answer of a step that must succeed. */
char *answer_of(step *run, const struct order *order);

/* The same for all the steps of the order's job. */
char *do_job(const struct order *order);

/* Frees `found`. */
void require_answer(char *found, const char *expected);

/* Prints and frees the answer, and returns the exit status. */
int hand_in(char *answer);

#endif
