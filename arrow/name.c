#include "arrow/name.h"

#include <string.h>

#include "base/utf8.h"

size_t tam_quoted_length(const char *text)
{
    for (const char *at = text + 1; (at = strchr(at, text[0])); at += 2)
        if (at[1] != text[0])
            return (size_t)(at - text) + 1;
    return 0;
}

struct tam_bytes tam_unquote(struct tam_arena *arena, const char *text, size_t length)
{
    uint8_t *data = tam_arena_alloc(arena, length - 1, 1);
    size_t size = 0;

    for (size_t i = 1; data && i < length - 1; i += 1 + (text[i] == text[0]))
        data[size++] = (uint8_t)text[i];
    return (struct tam_bytes){data, size};
}

void tam_quote(struct tam_text *text, struct tam_bytes bytes, char quote)
{
    const size_t longest = 60;
    size_t at = 0;

    tam_text_append(text, &quote, 1);
    for (size_t used; at < TAM_MIN(bytes.size, longest); at += used) {
        char shown[TAM_PRINTABLE_MAX];

        tam_text_append(text, shown,
                        tam_utf8_printable(shown, bytes.data + at, bytes.size - at, &used));
        tam_text_append(text, &quote, bytes.data[at] == (uint8_t)quote);
    }
    tam_text_append(text, &quote, 1);
    tam_text_puts(text, at < bytes.size ? "..." : "");
}

void tam_name_print(struct tam_text *text, const char *name)
{
    static const char word[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const size_t size = strlen(name);

    if (size && strspn(name, word) == size && !tam_is_digit(*name))
        tam_text_puts(text, name);
    else
        tam_quote(text, (struct tam_bytes){(const uint8_t *)name, size}, '"');
}

static const char *skip_spaces(const char *text)
{
    while (tam_is_space(*text))
        text++;
    return text;
}

/* Reads one name and the spaces around it. Returns NULL if there is none. */
static const char *read_name(struct tam_arena *arena, const char *text, struct tam_name *name)
{
    text = skip_spaces(text);
    name->exact = *text == '"' || *text == '`';

    size_t length = name->exact ? tam_quoted_length(text) : strcspn(text, ".");

    if (!length)
        return NULL;
    while (tam_is_space(text[length - 1]))
        length--;
    name->text = name->exact ? (const char *)tam_unquote(arena, text, length).data
                             : tam_arena_copy(arena, text, length);
    return skip_spaces(text + length);
}

const struct tam_field *tam_child_named(const struct tam_field *parent, const char *name)
{
    const struct tam_field *child = NULL;

    do
        child = tam_next_child_ignoring_case(parent, tam_bytes_of(name), child);
    while (child && strcmp(child->name, name) != 0);
    return child;
}

int tam_path_parse(struct tam_arena *arena, const struct tam_field *schema, const char *text,
                   struct tam_path *out, tamis_error *error)
{
    *out = (struct tam_path){0};
    if (!text)
        return TAM_FAIL(error, EINVAL, "the name of a column is NULL");

    const bool is_column = tam_child_named(schema, text);

    for (const char *at = text;; at++) {
        if (!(out->names = tam_arena_grow(arena, out->names, out->length, sizeof *out->names)))
            return tam_out_of_memory(error);

        struct tam_name *name = &out->names[out->length++];

        if (is_column) {
            *name = (struct tam_name){text, true};
            return 0;
        }
        at = read_name(arena, at, name);
        if (!at || (*at && *at != '.'))
            return TAM_FAIL(error, EINVAL, "'%s' is neither a column nor a path such as a.b", text);
        if (!name->text)
            return tam_out_of_memory(error);
        if (!*at)
            return 0;
    }
}

static bool same_letter(char a, char b)
{
    return tam_to_lower(a) == tam_to_lower(b);
}

size_t tam_edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    const size_t m = strnlen(a, LONGEST), n = strnlen(b, LONGEST);
    uint8_t edits[LONGEST + 1][LONGEST + 1] = {{0}};

    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            int least = (int)TAM_MAX(i, j);

            if (i && j)
                least = TAM_MIN(edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]),
                                TAM_MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = TAM_MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[m][n];
}

/* A name that holds the other whole, as `l_quantity` holds `quantity`, is one slip away. */
static size_t name_distance(const char *wanted, const char *name)
{
    const size_t edits = tam_edit_distance(wanted, name);

    return strlen(wanted) > 2 && strstr(name, wanted) ? TAM_MIN(edits, 2) : edits;
}

static int not_found(const struct tam_field *parent, const char *name, tamis_error *error)
{
    const char *nearest = NULL;
    size_t least = 3 + strlen(name) / 3; /* a name with this many edits is no slip */
    struct tam_text message = {0};

    if (!error)
        return EINVAL;
    for (size_t i = 0; i < parent->n_children; i++) {
        const size_t distance = name_distance(name, parent->children[i].name);

        if (distance < least) {
            least = distance;
            nearest = parent->children[i].name;
        }
    }
    tam_text_printf(&message, "unknown %s '%.200s'", parent->id ? "field" : "column", name);
    if (parent->id)
        tam_text_printf(&message, " in '%.200s'", parent->name);
    if (nearest)
        tam_text_printf(&message, "; did you mean '%.200s'?", nearest);
    tam_error_set(error, "%s", tam_text_string(&message));
    tam_text_free(&message);
    return EINVAL;
}

/* A hash table with a bucket for each child. Both members are a child's index plus 1, or 0. */
struct tam_name_link {
    size_t first_of_bucket, next_of_child;
};

static size_t bucket_of(const struct tam_field *parent, struct tam_bytes name)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < name.size; i++)
        hash = (hash + (uint64_t)tam_to_lower(name.data[i])) * 0x9e3779b97f4a7c15;
    return (size_t)((hash >> 32) % parent->n_children);
}

int tam_index_names(struct tam_arena *arena, struct tam_field *field, tamis_error *error)
{
    enum { FEW_CHILDREN = 16 }; /* which are as quickly compared one by one */

    if (field->dictionary)
        return tam_index_names(arena, field->dictionary, error);
    for (size_t i = 0; i < field->n_children; i++)
        if (field->children[i].n_children || field->children[i].dictionary)
            TAM_TRY(tam_index_names(arena, &field->children[i], error));
    if (field->n_children <= FEW_CHILDREN)
        return 0;

    struct tam_name_link *links = tam_arena_alloc(arena, field->n_children, sizeof *links);

    if (!(field->names = links))
        return tam_out_of_memory(error);
    for (size_t i = field->n_children; i--;) {
        const size_t bucket = bucket_of(field, tam_bytes_of(field->children[i].name));

        links[i].next_of_child = links[bucket].first_of_bucket;
        links[bucket].first_of_bucket = i + 1;
    }
    return 0;
}

const struct tam_field *tam_next_child_ignoring_case(const struct tam_field *parent,
                                                     struct tam_bytes name,
                                                     const struct tam_field *last)
{
    const struct tam_name_link *links = parent->names;

    for (size_t at = last ? (size_t)(last - parent->children) + 1 : 0;;) {
        at = !links ? at + 1
             : at   ? links[at - 1].next_of_child
                    : links[bucket_of(parent, name)].first_of_bucket;
        if (!at || at > parent->n_children)
            return NULL;
        if (tam_equal_ignoring_case((const char *)name.data, name.size,
                                    parent->children[at - 1].name))
            return &parent->children[at - 1];
    }
}

int tam_find_child(const struct tam_field *parent, struct tam_name name,
                   const struct tam_field **out, tamis_error *error)
{
    const struct tam_bytes text = tam_bytes_of(name.text);

    for (int ignore_case = 0; ignore_case <= !name.exact; ignore_case++) {
        const struct tam_field *match = NULL;

        for (const struct tam_field *child = NULL;
             (child = tam_next_child_ignoring_case(parent, text, child));) {
            if (!ignore_case && strcmp(name.text, child->name) != 0)
                continue;
            if (match)
                return TAM_FAIL(
                    error, EINVAL,
                    "'%s' is ambiguous: it matches '%s' at position %zu and '%s' at %zu", name.text,
                    match->name, match->position, child->name, child->position);
            match = child;
        }
        if (match) {
            *out = match;
            return 0;
        }
    }
    return not_found(parent, name.text, error);
}
