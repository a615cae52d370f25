/* Columns of embedding vectors. Such a column is stored as a fixed-size list, as a list whose rows
 * all have the same length, or as any binary type with a vector descriptor. A vector descriptor is
 * Hudi's name for the type, such as `VECTOR(96)`. docs/vectors.md says how vector columns are
 * recognized.
 *
 * All functions are thread-safe. An error message names the column, and the row if one is at fault.
 * A dimension of 0 gives EINVAL, and one above 1,048,576 gives EOVERFLOW. */
#ifndef TAMIS_VECTOR_H
#define TAMIS_VECTOR_H

#include <tamis/arrow.h>
#include <tamis/kernels.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The size of a buffer for any vector descriptor, including the NUL. */
#define TAMIS_VECTOR_DESCRIPTOR_SIZE 32

/* Parses a vector descriptor, `VECTOR(dimension[, FLOAT|DOUBLE|INT8[, FIXED_BYTES]])`, into its
 * dimension and its element type. */
TAMIS_API int tamis_vector_parse(const char *descriptor, int64_t *dimension, tamis_element *element,
                                 tamis_error *error);

/* Writes a vector descriptor, leaving out the default arguments as Hudi does. Returns ENOTSUP for
 * an element type that descriptors have no name for. */
TAMIS_API int tamis_vector_print(int64_t dimension, tamis_element element,
                                 char descriptor[TAMIS_VECTOR_DESCRIPTOR_SIZE], tamis_error *error);

typedef enum tamis_vector_target {
    TAMIS_VECTOR_LANCE,   /* fixed-size lists, of float32 or float64 only */
    TAMIS_VECTOR_PARQUET, /* fixed-size binary */
} tamis_vector_target;

/* Sets *out to the schema with which to write a table of `schema` in the target format. Each vector
 * gets the target's type, and its descriptor is recorded in the metadata of both the field and the
 * schema. Returns ENOTSUP for a vector that the target cannot hold. The caller releases *out. */
TAMIS_API int tamis_vector_prepare_schema(const struct ArrowSchema *schema,
                                          tamis_vector_target target, struct ArrowSchema *out,
                                          tamis_error *error);

/* Given the schema of a table that was read back, sets *out to a copy in which each vector's field
 * has its descriptor again. Types do not change. The caller releases *out. */
TAMIS_API int tamis_vector_restore_schema(const struct ArrowSchema *schema, struct ArrowSchema *out,
                                          tamis_error *error);

typedef struct tamis_convert_options {
    size_t size;
    tamis_isa isa;
    const tamis_allocator *allocator;
} tamis_convert_options;

/* Converts a column or a batch from the type `from` to the type `to`. The types may differ only in
 * their vectors, each of which becomes a fixed-size list or fixed-size binary. Elements either keep
 * their type or become float32 or float64. A binary field without a descriptor is interpreted by
 * the descriptor of its field in `to`.
 *
 * Takes ownership of `array`, even on failure, and shares its buffers where possible. Returns
 * EINVAL for a row of the wrong size. The caller releases *out. `out` may be the same pointer as
 * `array`. */
TAMIS_API int tamis_vector_convert(const struct ArrowSchema *from, struct ArrowArray *array,
                                   const struct ArrowSchema *to,
                                   const tamis_convert_options *options, struct ArrowArray *out,
                                   tamis_error *error);

/* Wraps `stream` in one that applies tamis_vector_convert() to each batch as it is read. Takes
 * ownership of `stream`, even on failure. The caller releases *out. Only one thread at a time may
 * use it. */
TAMIS_API int tamis_vector_convert_stream(struct ArrowArrayStream *stream,
                                          const struct ArrowSchema *to,
                                          const tamis_convert_options *options,
                                          struct ArrowArrayStream *out, tamis_error *error);

typedef struct tamis_vector_options {
    size_t size;
    tamis_isa isa;
    tamis_element element; /* of the matrix: float32, the default, or float64 */

    /* If the arrays are batches or structs, the name or path of the vector column. It may be NULL
     * if they have only one child. A vector is null where a parent struct is null. */
    const char *column;
    const char *descriptor; /* the vector descriptor, if the field has none */
    int64_t dimension;      /* if not 0, any other dimension is an error */

    /* NULL for all rows, or a bitmap of the rows to decode, which spans all the arrays end to end.
     * Unselected rows are never read. */
    const uint8_t *selection;

    /* NULL, or the caller's memory for the matrix. The call returns EOVERFLOW if the buffer is too
     * small, and EINVAL if it overlaps the selected input rows. In both cases nothing is written to
     * it. */
    void *buffer;
    size_t buffer_size;

    /* If `fill_nulls` is set, `fill` is written in place of each null element, and of each element
     * of a null vector. Otherwise a null is an error. */
    bool fill_nulls;
    double fill;
} tamis_vector_options;

/* The result of tamis_vector_decode(). Later releases may add members. */
typedef struct tamis_matrix {
    /* The elements, in row-major order. If no buffer was given, this may point into the input
     * array: see `is_borrowed`. */
    const void *values;
    int64_t rows, dimension;
    bool is_borrowed; /* if set, `values` is valid only as long as the input array */

    /* `validity` has a bit for each row. `element_validity` has a bit for each element, which is
     * meaningful only in valid rows. Each is NULL if it would mark no null. */
    const uint8_t *validity, *element_validity;
} tamis_matrix;

/* Decodes the selected rows of a vector column into one dense matrix. The column may be given as
 * several arrays.
 *
 * The caller frees *out with tamis_free(). That also frees the bitmaps, and the values unless they
 * are borrowed or in `buffer`. Returns EINVAL if the column is not a vector or a row has the wrong
 * size, and ENOTSUP if the column is under dictionary or run-end encoding. */
TAMIS_API int tamis_vector_decode(const struct ArrowSchema *schema, const struct ArrowArray *arrays,
                                  size_t n_arrays, const tamis_vector_options *options,
                                  tamis_matrix **out, tamis_error *error);

#ifdef __cplusplus
}
#endif

#endif
