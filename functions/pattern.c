#include "functions/pattern.h"

#include <string.h>

#include "base/utf8.h"

#define DIGITS  "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum token {
    LITERAL, /* the byte just taken stands for itself */
    OTHER_ITEM,
    OPEN,
    CLOSE,
    BAR,
    AT_LEAST_ONCE,
    MAYBE_NEVER,
    COUNTED,
    UNKNOWN,
};

struct scanner {
    const char *at, *end;
    bool may_ignore_case;
};

static bool take_one_of(struct scanner *s, const char *set)
{
    const bool is_found = s->at < s->end && *s->at && strchr(set, *s->at);

    s->at += is_found;
    return is_found;
}

static bool take_some_of(struct scanner *s, const char *set)
{
    const char *start = s->at;

    while (take_one_of(s, set))
        continue;
    return s->at > start;
}

static enum token take_escape(struct scanner *s)
{
    if (take_one_of(s, "dDwWsShHvVbBAzZaefnrt"))
        return OTHER_ITEM;
    if (take_one_of(s, "pPx")) {
        const bool is_hex = s->at[-1] == 'x';

        if (take_one_of(s, "{"))
            return take_some_of(s, LETTERS DIGITS "_^") && take_one_of(s, "}") ? OTHER_ITEM
                                                                               : UNKNOWN;
        for (int i = 0; i < (is_hex ? 2 : 1); i++)
            if (!take_one_of(s, is_hex ? DIGITS "abcdefABCDEF" : LETTERS))
                return UNKNOWN;
        return OTHER_ITEM;
    }
    if (s->at == s->end || take_one_of(s, LETTERS DIGITS))
        return UNKNOWN;
    s->at++;
    return LITERAL;
}

/* What follows a `[` inside a class: a name such as [:alpha:], or nothing special. */
static bool take_class_name(struct scanner *s)
{
    if (!take_one_of(s, ":.="))
        return true;
    take_one_of(s, "^");
    return take_some_of(s, LETTERS) && take_one_of(s, ":") && take_one_of(s, "]");
}

static enum token take_class(struct scanner *s)
{
    take_one_of(s, "^");
    take_one_of(s, "]"); /* is a member if it comes first */
    while (s->at < s->end) {
        const char c = *s->at++;

        if (c == ']')
            return OTHER_ITEM;
        if ((c == '\\' && take_escape(s) == UNKNOWN) || (c == '[' && !take_class_name(s)))
            break;
    }
    return UNKNOWN;
}

static enum token take_group_start(struct scanner *s)
{
    if (take_one_of(s, "*"))
        return UNKNOWN;
    if (!take_one_of(s, "?"))
        return OPEN;
    while (take_one_of(s, "imsU-"))
        s->may_ignore_case |= s->at[-1] == 'i';
    if (take_one_of(s, ":"))
        return OPEN;
    return take_one_of(s, ")") ? OTHER_ITEM : UNKNOWN;
}

/* Releases of PCRE2 disagree on whether other forms, such as {,3}, are counts. */
static enum token take_count(struct scanner *s)
{
    if (!take_some_of(s, DIGITS))
        return UNKNOWN;
    if (take_one_of(s, ","))
        take_some_of(s, DIGITS);
    return take_one_of(s, "}") ? COUNTED : UNKNOWN;
}

static enum token take_token(struct scanner *s)
{
    switch (*s->at++) {
    case '\\':
        return take_escape(s);
    case '[':
        return take_class(s);
    case '(':
        return take_group_start(s);
    case ')':
        return CLOSE;
    case '|':
        return BAR;
    case '+':
        return AT_LEAST_ONCE;
    case '*':
    case '?':
        return MAYBE_NEVER;
    case '{':
        return take_count(s);
    case '.':
    case '^':
    case '$':
        return OTHER_ITEM;
    default:
        return LITERAL;
    }
}

static void drop_last_character(tamis_string *run)
{
    while (run->size && tam_utf8_is_continuation((uint8_t)run->data[--run->size]))
        continue;
}

static tamis_string longer(tamis_string a, tamis_string b)
{
    return b.size > a.size ? b : a;
}

/* Only runs of literals outside all groups count, as a group may be optional or hold a choice. */
struct tam_pattern_facts tam_pattern_study(tamis_string pattern, char *room)
{
    struct scanner s = {pattern.data, pattern.data + pattern.size, false};
    struct tam_pattern_facts facts = {.is_memoryless = true};
    tamis_string run = {room, 0};
    enum token last = OTHER_ITEM;
    bool has_choice = false;
    size_t depth = 0;

    while (s.at < s.end) {
        const enum token token = take_token(&s);

        if (token == UNKNOWN)
            return (struct tam_pattern_facts){0};
        if (token == AT_LEAST_ONCE || token == MAYBE_NEVER || token == COUNTED) {
            const bool is_possessive = take_one_of(&s, "?+") && s.at[-1] == '+';

            if (last == CLOSE && (is_possessive || token == COUNTED))
                facts.is_memoryless = false;
            if (token != AT_LEAST_ONCE)
                drop_last_character(&run);
        }
        if (token == LITERAL && !depth) {
            *room++ = s.at[-1];
            run.size++;
        } else {
            facts.required = longer(facts.required, run);
            run = (tamis_string){room, 0};
        }
        has_choice |= token == BAR && !depth;
        depth = depth + (token == OPEN) - (token == CLOSE);
        last = token;
    }
    facts.required =
        has_choice || s.may_ignore_case ? (tamis_string){0} : longer(facts.required, run);
    return facts;
}

size_t tam_pattern_group_repeats(tamis_string pattern, char *out)
{
    struct scanner s = {pattern.data, pattern.data + pattern.size, false};
    size_t size = 0, item = 0;
    enum token last = OPEN;

    while (s.at < s.end) {
        const char *start = s.at;
        const enum token token = take_token(&s);
        const bool is_possessive = s.at < s.end && *s.at == '+';

        if ((*start == '*' || *start == '+') && !is_possessive &&
            (last == LITERAL || last == OTHER_ITEM)) {
            memmove(out + item + 3, out + item, size - item);
            out[item] = '(';
            out[item + 1] = '?';
            out[item + 2] = ':';
            out[size + 3] = ')';
            size += 4;
        }
        if (!tam_utf8_is_continuation((uint8_t)*start))
            item = size;
        while (start < s.at)
            out[size++] = *start++;
        last = token;
    }
    return size;
}
