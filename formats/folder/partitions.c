#include "formats/folder/partitions.h"

#include <stdlib.h>
#include <time.h>

#include "base/bits.h"
#include "base/utf8.h"
#include "formats/uri.h"

#define HIVE_NULL "__HIVE_DEFAULT_PARTITION__"

enum { SECONDS_PER_DAY = 86400, MOST_KEYS = 256 };

static bool parse_integer(const char *text, const struct tam_field *type, uint8_t room[8])
{
    const uint64_t least = type->type == TAM_TYPE_INT ? -(UINT64_C(1) << (8 * type->width - 1)) : 0;
    char *end;

    errno = 0;

    const int64_t value = strtoll(text, &end, 10);

    tam_store_int(room, 0, 8, value);
    return tam_is_digit(text[*text == '-']) && !*end && !errno && value >= (int64_t)least &&
           (uint64_t)value - least <= tam_low_bits(8 * type->width);
}

static bool parse_date(const char *text, uint8_t room[8])
{
    struct tm date = {0};
    char spelled[sizeof "2024-01-31"];

    if (!strptime(text, "%F", &date))
        return false;
    tam_store_int(room, 0, 8, timegm(&date) / SECONDS_PER_DAY);
    /* A day that its month lacks has been moved to the next. */
    return strftime(spelled, sizeof spelled, "%F", &date) == sizeof spelled - 1 &&
           !strcmp(spelled, text);
}

bool tam_partition_value(const struct tam_partition *partition, const struct tam_field *type,
                         uint8_t room[8], struct tam_bytes *out)
{
    const bool is_integer = type->type == TAM_TYPE_INT || type->type == TAM_TYPE_UINT;
    const bool is_date = type->type == TAM_TYPE_DATE && type->width == 4;
    const char *text = partition->value;

    *out = (struct tam_bytes){0};
    if (type->dictionary || !(is_integer || is_date || type->type == TAM_TYPE_STRING))
        return false;
    /* Some writers spell a null so, which only a string could mean as it stands. */
    if (!text || (type->type != TAM_TYPE_STRING && !strcmp(text, "NULL")))
        return type->flags & ARROW_FLAG_NULLABLE;
    if (type->type == TAM_TYPE_STRING) {
        *out = tam_bytes_of(text);
        return true;
    }
    *out = (struct tam_bytes){room, type->width};
    return is_date ? parse_date(text, room) : parse_integer(text, type, room);
}

const struct tam_partition *tam_partition_of(struct tam_partitions partitions, const char *key)
{
    for (size_t i = partitions.count; i--;)
        if (!strcmp(partitions.items[i].key, key))
            return &partitions.items[i];
    return NULL;
}

static int unescape(struct tam_arena *arena, const char *start, const char *end, const char **out,
                    tamis_error *error)
{
    const char *text = tam_arena_copy(arena, start, (size_t)(end - start));

    TAM_TRY(text ? tam_uri_unescape(arena, text, out, error) : tam_out_of_memory(error));
    return tam_is_utf8(*out, strlen(*out))
               ? 0
               : TAM_FAIL(error, EINVAL, "the name of its partition is not UTF-8");
}

/* Whether a later `..` in a name leaves the folder whose slash is at `end`. */
static bool is_left_again(const char *end)
{
    size_t depth = 1;

    for (const char *name = end + 1; depth && (end = strchr(name, '/')); name = end + 1) {
        if (!strncmp(name, "../", 3))
            depth--;
        else if (end > name && strncmp(name, "./", 2) != 0)
            depth++;
    }
    return !depth;
}

static int parse_name(struct tam_arena *arena, const char *name, struct tam_partitions *out,
                      tamis_error *error)
{
    for (const char *end; (end = strchr(name, '/')); name = end + 1) {
        const char *sign = memchr(name, '=', (size_t)(end - name));

        if (!sign || sign == name || is_left_again(end))
            continue;
        if (!(out->items = tam_arena_grow(arena, out->items, out->count, sizeof *out->items)))
            return tam_out_of_memory(error);

        struct tam_partition *partition = &out->items[out->count++];

        TAM_TRY(unescape(arena, name, sign, &partition->key, error));
        TAM_TRY(unescape(arena, sign + 1, end, &partition->value, error));
        if (!strcmp(partition->value, HIVE_NULL))
            partition->value = NULL;
    }
    return 0;
}

static const struct tam_field key_types[] = {
    {.format = "i", .type = TAM_TYPE_INT, .width = 4, .flags = ARROW_FLAG_NULLABLE},
    {.format = "l", .type = TAM_TYPE_INT, .width = 8, .flags = ARROW_FLAG_NULLABLE},
    {.format = "tdD", .type = TAM_TYPE_DATE, .width = 4, .flags = ARROW_FLAG_NULLABLE},
    {.format = "u", .type = TAM_TYPE_STRING, .width = 4, .flags = ARROW_FLAG_NULLABLE},
};

/* The keys so far, and for each a mask of the key_types that hold all its values. */
struct inference {
    struct tam_field *keys;
    unsigned fitting[MOST_KEYS];
};

static int infer(struct tam_arena *arena, struct inference *in,
                 const struct tam_partition *partition, struct tam_data_file *file,
                 tamis_error *error)
{
    struct tam_field *keys = in->keys;
    unsigned fitting = 0;
    size_t k = 0;

    for (size_t i = 0; i < TAM_COUNT(key_types); i++)
        fitting |= (unsigned)tam_partition_value(partition, &key_types[i], (uint8_t[8]){0},
                                                 &(struct tam_bytes){0})
                   << i;
    while (k < keys->n_children && strcmp(keys->children[k].name, partition->key) != 0)
        k++;
    if (k == keys->n_children) {
        if (k == MOST_KEYS)
            return TAM_FAIL(error, EOVERFLOW, "the partitions have more than %zu keys", k);
        keys->children = tam_arena_grow(arena, keys->children, k, sizeof *keys->children);
        if (!keys->children)
            return tam_out_of_memory(error);
        keys->n_children++;
        in->fitting[k] = ~0U;
    }
    if (in->fitting[k] & ~fitting) {
        in->fitting[k] &= fitting;
        keys->children[k] = key_types[tam_lowest_bit(in->fitting[k])];
        keys->children[k].name = partition->key;
        file->gives_schema = true;
    }
    return 0;
}

static int add_file(struct tam_arena *arena, struct inference *in, struct tam_data_file *file,
                    struct tam_partitions *out, tamis_error *error)
{
    TAM_TRY(parse_name(arena, file->name, out, error));
    for (size_t i = 0; i < out->count; i++)
        TAM_TRY(infer(arena, in, &out->items[i], file, error));
    return 0;
}

int tam_partitions_parse(struct tam_arena *arena, struct tam_listing *listing,
                         struct tam_partitions *of_files, struct tam_field *keys,
                         tamis_error *error)
{
    struct inference in = {.keys = keys};

    *keys = (struct tam_field){0};
    for (size_t i = 0; i < listing->count; i++) {
        const int status = add_file(arena, &in, &listing->files[i], &of_files[i], error);

        if (status) {
            tam_error_prefix(error, "%s", listing->files[i].path);
            return status;
        }
    }
    return 0;
}
