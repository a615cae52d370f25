#include "functions/zone_rule.h"

#include "base/utf8.h"

enum { HOUR = 3600, DAY = 24 * HOUR };

static int peek(const struct tam_bytes *text)
{
    return text->size ? text->data[0] : -1;
}

static void skip(struct tam_bytes *text)
{
    text->data++;
    text->size--;
}

static bool take(struct tam_bytes *text, int c)
{
    if (peek(text) != c)
        return false;
    skip(text);
    return true;
}

static bool take_number(struct tam_bytes *text, int32_t least, int32_t most, int32_t *out)
{
    if (!tam_is_digit(peek(text)))
        return false;
    for (*out = 0; tam_is_digit(peek(text)) && *out <= most; skip(text))
        *out = *out * 10 + (peek(text) - '0');
    return *out >= least && *out <= most;
}

/* Letters, or in angle brackets also digits and signs. */
static bool take_name(struct tam_bytes *text)
{
    const bool is_quoted = take(text, '<');
    size_t length = 0;

    for (;; skip(text), length++) {
        const int c = tam_to_lower(peek(text));

        if ((c < 'a' || c > 'z') && !(is_quoted && (tam_is_digit(c) || c == '+' || c == '-')))
            return length && (!is_quoted || take(text, '>'));
    }
}

/* [+-]h[:m[:s]] */
static bool take_seconds(struct tam_bytes *text, int32_t most_hours, int32_t *out)
{
    const bool is_negative = !take(text, '+') && take(text, '-');
    int32_t hours, minutes = 0, seconds = 0;

    if (!take_number(text, 0, most_hours, &hours) ||
        (take(text, ':') && !take_number(text, 0, 59, &minutes)) ||
        (take(text, ':') && !take_number(text, 0, 59, &seconds)))
        return false;
    *out = (hours * HOUR + minutes * 60 + seconds) * (is_negative ? -1 : 1);
    return true;
}

/* POSIX counts hours behind UTC. */
static bool take_offset(struct tam_bytes *text, int32_t *out)
{
    if (!take_seconds(text, 24, out))
        return false;
    *out = -*out;
    return true;
}

static bool take_day(struct tam_bytes *text, struct tam_rule_time *out)
{
    if (take(text, 'M')) {
        out->form = TAM_RULE_DAY_OF_WEEK;
        return take_number(text, 1, 12, &out->month) && take(text, '.') &&
               take_number(text, 1, 5, &out->week) && take(text, '.') &&
               take_number(text, 0, 6, &out->day);
    }
    out->form = take(text, 'J') ? TAM_RULE_DAY_FROM_1 : TAM_RULE_DAY_FROM_0;
    return take_number(text, out->form == TAM_RULE_DAY_FROM_1, 365, &out->day);
}

/* TZif extends POSIX here: the time may lie up to a week before or after the day. */
static bool take_time(struct tam_bytes *text, struct tam_rule_time *out)
{
    out->seconds = 2 * HOUR;
    return take(text, ',') && take_day(text, out) &&
           (!take(text, '/') || take_seconds(text, 167, &out->seconds));
}

bool tam_zone_rule_parse(struct tam_bytes text, struct tam_zone_rule *out)
{
    *out = (struct tam_zone_rule){0};
    if (!take_name(&text) || !take_offset(&text, &out->standard))
        return false;
    out->summer = out->standard;
    if (!text.size)
        return true;
    out->summer += HOUR;
    return take_name(&text) && (peek(&text) == ',' || take_offset(&text, &out->summer)) &&
           take_time(&text, &out->to_summer) && take_time(&text, &out->to_standard) && !text.size;
}

/* In days since 1970. Month 13 is the next January. */
static int32_t first_of_month(int year, int32_t month)
{
    const int32_t years = year - (month < 3), months = month < 3 ? month + 9 : month - 3;

    return years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 719468;
}

static int32_t day_in(const struct tam_rule_time *time, int year)
{
    enum { MARCH_1 = 60, THURSDAY = 4 };

    if (time->form == TAM_RULE_DAY_FROM_0)
        return first_of_month(year, 1) + time->day;
    if (time->form == TAM_RULE_DAY_FROM_1)
        return time->day < MARCH_1 ? first_of_month(year, 1) + time->day - 1
                                   : first_of_month(year, 3) + time->day - MARCH_1;

    const int32_t first = first_of_month(year, time->month);
    const int32_t day = first + ((time->day - THURSDAY - first) % 7 + 7) % 7 + 7 * (time->week - 1);

    return day < first_of_month(year, time->month + 1) ? day : day - 7;
}

int64_t tam_rule_time_in(const struct tam_rule_time *time, int year, int32_t offset)
{
    return (int64_t)day_in(time, year) * DAY + time->seconds - offset;
}
