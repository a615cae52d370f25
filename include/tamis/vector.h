/* Columns of embedding vectors. One is stored as a fixed-size list, as a list whose rows have one
 * length, or as binary of any kind with a descriptor; docs/vectors.md says how it is recognized.
 *
 * All functions are thread-safe. An error names the column, and the row where there is one. A
 * dimension of 0 is EINVAL, and one above 1,048,576 is EOVERFLOW. */
#ifndef TAMIS_VECTOR_H
#define TAMIS_VECTOR_H

#include <tamis/arrow.h>
#include <tamis/kernels.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Room for any descriptor, with its NUL. */
#define TAMIS_VECTOR_DESCRIPTOR_SIZE 32

/* Reads `VECTOR(dimension[, FLOAT|DOUBLE|INT8[, FIXED_BYTES]])`. */
TAMIS_API int tamis_vector_parse(const char *descriptor, int64_t *dimension, tamis_element *element,
                                 tamis_error *error);

/* Writes it without the defaults, as Hudi does. ENOTSUP for elements that it cannot name. */
TAMIS_API int tamis_vector_print(int64_t dimension, tamis_element element,
                                 char descriptor[TAMIS_VECTOR_DESCRIPTOR_SIZE], tamis_error *error);

typedef enum tamis_vector_target {
    TAMIS_VECTOR_LANCE,   /* fixed-size lists, of float32 or float64 only */
    TAMIS_VECTOR_PARQUET, /* fixed-size binary */
} tamis_vector_target;

/* The schema to write a table with: its vectors have the target's type, and descriptors in both
 * their fields and the schema. ENOTSUP for a vector that the target cannot hold. The caller
 * releases *out. */
TAMIS_API int tamis_vector_prepare_schema(const struct ArrowSchema *schema,
                                          tamis_vector_target target, struct ArrowSchema *out,
                                          tamis_error *error);

/* The schema of a table that was read, with a descriptor in each vector's field again. No type
 * changes. The caller releases *out. */
TAMIS_API int tamis_vector_restore_schema(const struct ArrowSchema *schema, struct ArrowSchema *out,
                                          tamis_error *error);

typedef struct tamis_convert_options {
    size_t size;
    tamis_isa isa;
    const tamis_allocator *allocator;
} tamis_convert_options;

/* Converts a column or a batch to a type that differs only in its vectors, each of which becomes a
 * fixed-size list or fixed-size binary. Their elements stay, or become float32 or float64. Binary
 * without a descriptor is read by that of its new field. Takes `array`, even on failure, and shares
 * its buffers where it can. EINVAL for a row of the wrong size. The caller releases *out, which may
 * be *array. */
TAMIS_API int tamis_vector_convert(const struct ArrowSchema *from, struct ArrowArray *array,
                                   const struct ArrowSchema *to,
                                   const tamis_convert_options *options, struct ArrowArray *out,
                                   tamis_error *error);

/* The same for each batch of a stream, as it is read. Takes `stream`, even on failure. The caller
 * releases *out, which one thread at a time may use. */
TAMIS_API int tamis_vector_convert_stream(struct ArrowArrayStream *stream,
                                          const struct ArrowSchema *to,
                                          const tamis_convert_options *options,
                                          struct ArrowArrayStream *out, tamis_error *error);

typedef struct tamis_vector_options {
    size_t size;
    tamis_isa isa;
    tamis_element element; /* of the matrix: float32, the default, or float64 */

    /* If the arrays are batches or structs, the name or path of the vector; NULL if they have one
     * child. A null parent makes it null. */
    const char *column;
    const char *descriptor; /* for a field that lacks one */
    int64_t dimension;      /* if not 0, the only one that will do */

    /* NULL, or a bitmap over the rows of all the arrays. The other rows are never looked at. */
    const uint8_t *selection;

    /* NULL, or where to put the matrix. Before any of it is written, EOVERFLOW if it is short, and
     * EINVAL if it holds the selected rows. */
    void *buffer;
    size_t buffer_size;

    /* Writes `fill` for a null vector or element, which otherwise is an error. */
    bool fill_nulls;
    double fill;
} tamis_vector_options;

/* Later releases may add members. */
typedef struct tamis_matrix {
    /* Row after row. Unless a buffer was given, they may be the array's own: see `is_borrowed`. */
    const void *values;
    int64_t rows, dimension;
    bool is_borrowed; /* then they last only as long as the array */

    /* Bitmaps over the rows, and over the elements of valid rows; NULL if none is null. */
    const uint8_t *validity, *element_validity;
} tamis_matrix;

/* The selected rows of a column, which may come in several arrays, as one dense matrix. The caller
 * frees *out with tamis_free(), and with it the bitmaps and any values that are neither borrowed
 * nor in `buffer`. EINVAL if the column is no vector, or a row has the wrong size; ENOTSUP if it
 * lies under a dictionary or runs. */
TAMIS_API int tamis_vector_decode(const struct ArrowSchema *schema, const struct ArrowArray *arrays,
                                  size_t n_arrays, const tamis_vector_options *options,
                                  tamis_matrix **out, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
