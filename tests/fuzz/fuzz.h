/* The fuzz targets, and what they share. libFuzzer and the replay in the tests run the same ones.
 */
#ifndef TAMIS_TESTS_FUZZ_FUZZ_H
#define TAMIS_TESTS_FUZZ_FUZZ_H

#include <tamis/descriptor.h>
#include <tamis/tamis.h>

#include "arrow/field.h"

/* Each returns whether the library accepted the input, and aborts if it misbehaves. */
bool fuzz_filter(struct tam_bytes input);
bool fuzz_ipc(struct tam_bytes input);
bool fuzz_lance(struct tam_bytes input);
bool fuzz_parquet(struct tam_bytes input);
bool fuzz_snappy(struct tam_bytes input);
bool fuzz_folder(struct tam_bytes input);
bool fuzz_zonemap(struct tam_bytes input);
bool fuzz_descriptor(struct tam_bytes input);
bool fuzz_vector(struct tam_bytes input);
bool fuzz_tzif(struct tam_bytes input);

/* What libFuzzer changes of an input. */
enum subject {
    SUBJECT_BYTES,
    SUBJECT_IN_PLACE,
    SUBJECT_MANIFESTS,
    SUBJECT_DATA_FILES,
    SUBJECT_FOOTER,
    SUBJECT_PAGES
};

struct target {
    const char *name;
    bool (*run)(struct tam_bytes input);
    enum subject subject;
};

/* Exits if there is none of that name. */
const struct target *find_target(const char *name);

/* The latest failure of the library. */
extern tamis_error failure;

#define REQUIRE(holds) ((holds) ? (void)0 : broken(#holds, __FILE__, __LINE__))
_Noreturn void broken(const char *what, const char *file, int line);

/* Whether a call succeeded. If not, requires a status that bad input may cause, and a message. */
bool accepted(int status);

/* The caller frees either. The first has no byte to spare, so that ASan sees a read past it. */
void *copy_bytes(struct tam_bytes bytes);
char *copy_text(struct tam_bytes bytes);

/* A real file. The caller frees its data. */
struct tam_bytes read_file(const char *path);

/* files.c: the only files that the library sees, whatever path an input names. */

#define ROOT "/fuzz"

/* A bundle is files one after the other, each after this, its path below ROOT and a newline. */
#define FILE_MARK "\n==> "

struct file {
    struct tam_bytes name, bytes;
};

/* Takes the first file off a bundle. */
bool next_file(struct tam_bytes *bundle, struct file *out);

/* The files are borrowed until they are replaced. */
void mount_bundle(struct tam_bytes bundle);
void mount_file(const char *name, struct tam_bytes bytes);
void mount_another(struct file file);

/* What a buffer may decompress to: far less than libFuzzer lets one allocation take. */
enum { MAX_BUFFER_SIZE = 1 << 20 };

bool open_source(const char *path, tamis_source **out);

/* rows.c */

/* What a stream gave. `hash` is of the values, however they are laid out or cut into batches. */
struct rows {
    bool is_whole; /* it did not fail, and was not too large to look at */
    int64_t count;
    uint64_t hash;
};

/* Takes the stream, and requires that every array is valid. */
struct rows read_rows(struct ArrowArrayStream *stream);

/* scans.c */

/* On one thread, for a limited number of rows and steps. The caller releases *out. */
bool start_scan(tamis_source *source, tamis_scan_options options, struct ArrowArrayStream *out);
struct rows scan_rows(tamis_source *source, tamis_scan_options options);

/* Counts and explains. If `expected` is whole, the count must be its. */
void count_rows(tamis_source *source, tamis_scan_options options, struct rows expected);

/* What may follow the name of a column of this type in a filter. */
const char *test_for(enum tam_type type);

/* Scans all the rows, and returns those; then some, by filters that suit the schema. A source whose
 * values do not depend on how they are asked for `is_steady`. */
struct rows scan_every_way(tamis_source *source, bool is_steady);

/* sample.c */

#define SAMPLE_NAME "sample.arrow"
enum { SAMPLE_ROWS = 130 };

struct sample {
    struct tam_bytes file;
    tamis_source *source; /* of that file in ROOT */
    struct ArrowSchema schema;
    struct ArrowArray batch;
};

/* The first call mounts it. */
const struct sample *the_sample(void);

/* The file that seeds/queries.py writes under the sample's path and a suffix. The caller frees it.
 */
struct tam_bytes read_beside_sample(const char *suffix);

#endif
