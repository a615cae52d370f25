/* Works around a fault in Jansson. Its parser copies each token to a buffer, and ignores a failure
 * to grow that buffer. If the token's last byte is lost that way, it aborts or writes past a
 * string.
 *
 * The buffer never shrinks, though. So TEXT is parsed as `[" ",\n TEXT]`, with a blank string that
 * is longer than any token. That string grows the buffer once and for all, and is left unclosed if
 * memory has run out. */
#include "formats/json/jansson_load.h"

/* Jansson keeps the character after a token with it. */
enum { LOOKAHEAD = 8 };

struct outline {
    size_t depth, longest_token;
    size_t end; /* of the first value */
    bool is_closed;
};

static struct outline outline_of(struct tam_bytes text)
{
    struct outline outline = {.end = text.size};
    size_t level = 0, token = 0;
    bool is_quoted = false, is_escaped = false;

    for (size_t i = 0; i < text.size; i++) {
        const char c = (char)text.data[i];

        token++;
        outline.longest_token = TAM_MAX(outline.longest_token, token);
        if (is_quoted || c == '"') {
            is_quoted = !is_quoted || is_escaped || c != '"';
            is_escaped = !is_escaped && c == '\\';
        } else if (c == '[' || c == '{') {
            level++;
            outline.depth = TAM_MAX(outline.depth, level);
        } else if ((c == ']' || c == '}') && level && !--level && !outline.is_closed) {
            outline.end = i + 1;
            outline.is_closed = true;
        } else if (c == ',' || c == ' ' || c == '\n') {
            token = 0;
        }
    }
    outline.is_closed |= !level && !is_quoted;
    return outline;
}

/* Pieces of text. One without data is blank. */
struct feed {
    struct tam_bytes pieces[6];
    size_t next;
};

static size_t feed_piece(void *buffer, size_t room, void *state)
{
    struct feed *feed = state;

    while (feed->next < TAM_COUNT(feed->pieces) && !feed->pieces[feed->next].size)
        feed->next++;
    if (feed->next == TAM_COUNT(feed->pieces) || errno == ENOMEM)
        return 0;

    struct tam_bytes *piece = &feed->pieces[feed->next];
    const size_t size = TAM_MIN(piece->size, room);

    if (piece->data) {
        memcpy(buffer, piece->data, size);
        piece->data += size;
    } else {
        memset(buffer, ' ', size);
    }
    piece->size -= size;
    return size;
}

int tam_jansson_load(struct tam_bytes text, size_t flags, json_t **out, json_error_t *fault)
{
    const struct outline outline = outline_of(text);
    const uint8_t *start = text.size ? text.data : (const uint8_t *)"";

    /* The buffer grows at powers of two, so never for the last byte of an odd length. */
    struct feed feed = {.pieces = {tam_bytes_of("[\""),
                                   {NULL, (outline.longest_token + LOOKAHEAD) | 1},
                                   tam_bytes_of("\",\n"),
                                   {start, outline.end},
                                   tam_bytes_of(outline.is_closed ? "]" : ""),
                                   {start + outline.end, text.size - outline.end}}};

    *out = NULL;
    if (outline.depth > TAM_MAX_JSON_DEPTH)
        return EOVERFLOW;
    errno = 0;

    json_t *pair = json_load_callback(feed_piece, &feed, flags, fault);

    if (!pair) {
        fault->line--;
        return errno == ENOMEM ? ENOMEM : EINVAL;
    }
    *out = json_incref(json_array_get(pair, 1));
    json_decref(pair);
    return 0;
}
