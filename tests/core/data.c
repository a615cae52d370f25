/* Makes arrays. */
#include "tests/core/data.h"

#include <stdlib.h>
#include <string.h>

#include "tests/core/layout.h"

static void *allocate(size_t size)
{
    void *memory = calloc(1, TAM_MAX(size, 1));

    if (!memory)
        abort();
    return memory;
}

static void *copy_of(const void *bytes, size_t size)
{
    return size ? memcpy(allocate(size), bytes, size) : allocate(0);
}

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i <= schema->n_children; i++) {
        struct ArrowSchema *below = i ? schema->children[i - 1] : schema->dictionary;

        if (below && below->release)
            below->release(below);
        free(below);
    }
    free(schema->children);
    free((void *)schema->name);
    free((void *)schema->format);
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i <= array->n_children; i++) {
        struct ArrowArray *below = i ? array->children[i - 1] : array->dictionary;

        if (below && below->release)
            below->release(below);
        free(below);
    }
    for (int64_t i = 0; i < array->n_buffers; i++)
        free((void *)array->buffers[i]);
    free(array->buffers);
    free(array->children);
    array->release = NULL;
}

void data_free(struct data *data)
{
    if (data->schema.release)
        data->schema.release(&data->schema);
    if (data->array.release)
        data->array.release(&data->array);
}

static uint8_t *pack(const bool *flags, size_t n)
{
    uint8_t *bits = allocate((n + 7) / 8);

    for (size_t i = 0; i < n; i++)
        bits[i / 8] |= flags[i] << i % 8;
    return bits;
}

static struct data new_data(const char *name, const char *format, const bool *valid, size_t n,
                            int64_t n_buffers)
{
    struct data data = {{.format = copy_of(format, strlen(format) + 1),
                         .name = copy_of(name, strlen(name) + 1),
                         .flags = ARROW_FLAG_NULLABLE,
                         .release = release_schema},
                        {.length = (int64_t)n,
                         .n_buffers = n_buffers,
                         .buffers = allocate((size_t)n_buffers * sizeof(void *)),
                         .release = release_array}};

    for (size_t i = 0; valid && i < n; i++)
        data.array.null_count += !valid[i];
    if (data.array.null_count && n_buffers)
        data.array.buffers[0] = pack(valid, n);
    return data;
}

static struct data with_children(struct data data, const struct data *children, size_t n)
{
    data.schema.n_children = data.array.n_children = (int64_t)n;
    data.schema.children = allocate(n * sizeof(void *));
    data.array.children = allocate(n * sizeof(void *));
    for (size_t i = 0; i < n; i++) {
        data.schema.children[i] = copy_of(&children[i].schema, sizeof children->schema);
        data.array.children[i] = copy_of(&children[i].array, sizeof children->array);
    }
    return data;
}

static void fill_strings(const void **buffers, const char *const *strings, size_t n, size_t width)
{
    uint8_t *offsets = allocate((n + 1) * width);
    size_t total = 0;

    for (size_t i = 0; i < n; i++)
        total += strlen(strings[i]);

    char *bytes = allocate(total);

    total = 0;
    for (size_t i = 0; i < n; i++) {
        for (const char *at = strings[i]; *at; at++)
            bytes[total++] = *at;
        memcpy(offsets + (i + 1) * width, &total, width);
    }
    buffers[1] = offsets;
    buffers[2] = bytes;
}

/* The view of a null points nowhere. */
static void fill_views(const void **buffers, const char *const *strings, const bool *valid,
                       size_t n)
{
    uint32_t(*views)[4] = allocate(n * sizeof *views);
    int64_t total = 0;

    fill_strings(buffers, strings, n, 4);
    free((void *)buffers[1]);
    for (size_t i = 0; i < n; i++) {
        const size_t size = strlen(strings[i]);

        views[i][0] = (uint32_t)size;
        views[i][3] = size > 12 ? (uint32_t)total : 0;
        memcpy(&views[i][1], strings[i], size > 12 ? 4 : size);
        if (valid && !valid[i])
            memset(views[i], 0x5a, sizeof *views);
        total += (int64_t)size;
    }
    buffers[1] = views;
    buffers[3] = copy_of(&total, sizeof total);
}

struct data column_of(const char *name, const char *format, const void *values, const bool *valid,
                      size_t n)
{
    const int64_t n_buffers = *format == 'n' ? 0 : *format == 'v' ? 4 : 2 + is_string(format);
    struct data data = new_data(name, format, valid, n, n_buffers);

    if (*format == 'b')
        data.array.buffers[1] = pack(values, n);
    else if (*format == 'v')
        fill_views(data.array.buffers, values, valid, n);
    else if (is_string(format))
        fill_strings(data.array.buffers, values, n, width_of(format));
    else if (n_buffers)
        data.array.buffers[1] = copy_of(values, n * width_of(format));
    return data;
}

struct words {
    char *text;
    const char **at;
    bool *valid;
    size_t n;
};

static struct words split(const char *text)
{
    const size_t size = strlen(text) + 1;
    struct words words = {copy_of(text, size), allocate(size * sizeof(char *)), allocate(size), 0};

    for (char *rest, *word = strtok_r(words.text, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest)) {
        words.valid[words.n] = strcmp(word, "_") != 0;
        words.at[words.n++] = !strcmp(word, "_") ? "junk" : !strcmp(word, "''") ? "" : word;
    }
    return words;
}

static void free_words(struct words *words)
{
    free(words->text);
    free(words->at);
    free(words->valid);
}

static void parse_value(uint8_t *to, const char *format, size_t width, const char *word)
{
    const double real = strtod(word, NULL);
    const float narrow = strtof(word, NULL);
    uint64_t limbs[4] = {0};

    if (*format == 'w') {
        cr_assert_eq(strlen(word), width);
        memcpy(to, word, width);
    } else if (*format == 'f' || *format == 'g') {
        memcpy(to, *format == 'f' ? (const void *)&narrow : &real, width);
    } else {
        for (const char *at = word + (*word == '-'); *at; at++) {
            cr_assert(*at >= '0' && *at <= '9', "'%s' is not an integer", word);
            tam_limbs_multiply_add(limbs, 4, 10, (uint64_t)(*at - '0'));
        }
        if (*word == '-')
            tam_limbs_negate(limbs, 4);
        memcpy(to, limbs, width);
    }
}

struct data column(const char *name, const char *format, const char *values)
{
    struct words words = split(values);
    const size_t width = width_of(format);
    uint8_t *stored = allocate(words.n * width);

    for (size_t i = 0; !is_string(format) && i < words.n; i++) {
        if (*format == 'b')
            stored[i] = words.valid[i] ? *words.at[i] == 'T' : i % 2;
        else if (words.valid[i])
            parse_value(stored + i * width, format, width, words.at[i]);
        else
            memset(stored + i * width, i % 2 ? 0xff : 0x5a, width);
    }

    const struct data data = column_of(
        name, format, is_string(format) ? (const void *)words.at : stored, words.valid, words.n);

    free(stored);
    free_words(&words);
    return data;
}

struct data struct_of(const char *name, const char *valid, const struct data *children, size_t n)
{
    struct words words = split(valid ? valid : "");
    const size_t rows = n && !valid ? (size_t)children->array.length : words.n;
    const struct data data = new_data(name, "+s", valid ? words.valid : NULL, rows, 1);

    free_words(&words);
    return with_children(data, children, n);
}

struct data list_of(const char *name, const char *format, const char *sizes, struct data items)
{
    struct words words = split(sizes);
    const struct data data = new_data(name, format, words.valid, words.n, format[1] == 'w' ? 1 : 2);

    if (format[1] != 'w') {
        const size_t width = width_of(format);
        uint8_t *offsets = allocate((words.n + 1) * width);

        for (size_t i = 0, end = 0; i < words.n; i++) {
            end += strtoul(words.at[i], NULL, 10);
            memcpy(offsets + (i + 1) * width, &end, width);
        }
        data.array.buffers[1] = offsets;
    }
    free_words(&words);
    return with_children(data, &items, 1);
}

struct data dictionary_of(struct data codes, struct data values)
{
    codes.schema.dictionary = copy_of(&values.schema, sizeof values.schema);
    codes.array.dictionary = copy_of(&values.array, sizeof values.array);
    return codes;
}

struct data runs_of(const char *name, const char *ends, struct data values)
{
    const struct data children[] = {column("run_ends", "i", ends), values};
    const int32_t *stored = children->array.buffers[1];
    const size_t rows = children->array.length ? (size_t)stored[children->array.length - 1] : 0;

    return with_children(new_data(name, "+r", NULL, rows, 0), children, 2);
}

struct data slice(struct data data, size_t start, size_t length)
{
    cr_assert_leq(start + length, (size_t)data.array.length);
    data.array.offset += (int64_t)start;
    data.array.length = (int64_t)length;
    data.array.null_count = data.array.null_count ? -1 : 0;
    return data;
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t x = *state += UINT64_C(0x9e3779b97f4a7c15);

    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

tamis_isa next_isa(tamis_isa isa)
{
    while (isa < TAMIS_ISA_AVX512)
        if (tamis_isa_available(++isa))
            return isa;
    return TAMIS_ISA_BEST;
}
