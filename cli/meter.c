/* The progress meter: one line on standard error, which appears once a command has run for a while,
 * and is wiped before anything else is printed. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"

enum { FIRST_AFTER_MS = 300, THEN_EVERY_MS = 100, BAR_CELLS = 20 };

#define ERASE_LINE "\r\033[K"
/* A line that wrapped could not be erased. */
#define NO_WRAP "\033[?7l"
#define WRAP    "\033[?7h"

static int64_t due_ms = INT64_MAX;
static atomic_bool is_drawn;
static tamis_scan *watched;

static int64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void start_meter(tamis_scan *scan)
{
    if (!isatty(STDERR_FILENO))
        return;
    watched = scan;
    due_ms = now_ms() + FIRST_AFTER_MS;
    handle_ending_signals(end_by_signal);
}

void wipe_meter(void)
{
    if (atomic_exchange(&is_drawn, false))
        (void)!write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1);
}

void stop_meter(void)
{
    watched = NULL;
    due_ms = INT64_MAX;
    wipe_meter();
}

/* A job in the background would draw over the shell's prompt. */
static bool is_due(void)
{
    if (due_ms == INT64_MAX || now_ms() < due_ms)
        return false;
    due_ms = now_ms() + THEN_EVERY_MS;

    const pid_t foreground = tcgetpgrp(STDERR_FILENO);

    return foreground < 0 || foreground == getpgrp();
}

/* A negative `share` draws no bar. */
static void draw(double share, const char *text)
{
    char bar[BAR_CELLS * sizeof "█" + sizeof " 100%  "] = "", *end = bar;

    for (int cell = 1; share >= 0 && cell <= BAR_CELLS; cell++)
        end += sprintf(end, "%s", cell <= share * BAR_CELLS ? "█" : "·");
    if (share >= 0)
        sprintf(end, " %3u%%  ", (uint8_t)(100 * share));
    is_drawn = true;
    fprintf(stderr, ERASE_LINE NO_WRAP "%s%s" WRAP, bar, text);
}

void show_scan_progress(void)
{
    tamis_scan_stats stats = {.size = sizeof stats};
    char text[80];

    if (!watched || !is_due())
        return;
    tamis_scan_get_stats(watched, &stats, NULL);
    snprintf(text, sizeof text, "%" PRId64 " rows read, %" PRId64 " kept", stats.rows_read,
             stats.rows_out);
    draw(stats.progress, text);
}

void show_build_progress(void *unused, int64_t done, int64_t fragments, int64_t rows)
{
    char text[96];

    (void)unused;
    if (!is_due())
        return;
    snprintf(text, sizeof text, "%" PRId64 " of %" PRId64 " fragments, %" PRId64 " rows", done,
             fragments, rows);
    draw(fragments > 0 ? (double)done / (double)fragments : -1, text);
}
