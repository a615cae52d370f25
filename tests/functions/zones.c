/* Named time zones against the C library, on the system's files and on made-up ones. */
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "functions/tzif.h"
#include "tests/functions/call.h"

#define SYSTEM_FOLDER "/usr/share/zoneinfo"
#define YEAR          INT64_C(31556952)

static const tamis_catalog *catalog;
static size_t n_zones;

static void set_up(void)
{
    catalog = tamis_standard_catalog();
    unsetenv("TZDIR");
}

TestSuite(zones, .init = set_up);

static long libc_offset(int64_t seconds)
{
    struct tm parts = {0};

    localtime_r(&(time_t){seconds}, &parts);
    return parts.tm_gmtoff;
}

/* The periods must adjoin, and have libc's offset at both ends and between. */
static void compare_years(const void *zone, const char *setting, int64_t first, int64_t last)
{
    const int64_t end = (last - 1970) * YEAR;
    int64_t at = (first - 1970) * YEAR;
    tamis_time_zone_period period = catalog->find_period(zone, at);

    setenv("TZ", setting, 1);
    tzset();
    for (;;) {
        const int64_t until = TAM_MIN(period.end, end) - 1;
        const tamis_time_zone_period same = catalog->find_period(zone, until);
        bool is_right = period.start <= at && at <= until && same.start == period.start &&
                        same.end == period.end && libc_offset(until) == period.offset;

        for (int64_t time = at; time < until; time += YEAR / 3)
            is_right &= libc_offset(time) == period.offset;
        if (!is_right)
            cr_assert_fail("%s from %lld", setting, (long long)at);
        if (period.end >= end)
            return;
        at = period.end;
        period = catalog->find_period(zone, at);
        if (period.start != at || period.offset == same.offset)
            cr_assert_fail("%s at %lld", setting, (long long)at);
    }
}

static void expect_ends(const void *zone)
{
    const tamis_time_zone_period first = catalog->find_period(zone, INT64_MIN);
    const tamis_time_zone_period last = catalog->find_period(zone, INT64_MAX);

    cr_assert(first.start == INT64_MIN && first.end > INT64_MIN);
    cr_assert(last.start < INT64_MAX && last.end == INT64_MAX);
}

static int compare_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    const char *name = path + strlen(SYSTEM_FOLDER "/");
    void *zone;

    (void)status;
    if (!place->level)
        return FTW_CONTINUE;
    /* The names of zones start with a capital, unlike those of copies and tables. */
    if (*name >= 'a')
        return kind == FTW_D ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
    if (kind != FTW_F || strchr(name, '.'))
        return FTW_CONTINUE;
    OK(catalog->open_zone(name, &zone, &error));
    compare_years(zone, name, 1840, 2110);
    compare_years(zone, name, 2365, 2375);
    compare_years(zone, name, 99998, 100002);
    expect_ends(zone);
    catalog->close_zone(zone);
    n_zones++;
    return FTW_CONTINUE;
}

Test(zones, all_of_the_system_are_as_in_libc)
{
    cr_assert_eq(nftw(SYSTEM_FOLDER, compare_file, 8, FTW_PHYS | FTW_ACTIONRETVAL), 0);
    cr_expect_gt(n_zones, 300);
}

Test(zones, known_periods)
{
    void *zone;

    setenv("TZ", "Asia/Tokyo", 1);
    OK(catalog->open_zone("Europe/Paris", &zone, &error));

    /* From 31 March to 27 October 2024, at 01:00 UTC. */
    const tamis_time_zone_period summer = catalog->find_period(zone, 1720000000);

    cr_expect(summer.start == 1711846800 && summer.end == 1729990800 && summer.offset == 7200);
    cr_expect_eq(catalog->find_period(zone, INT64_MIN).offset, 9 * 60 + 21);
    /* The last second is on 4 December. */
    cr_expect_eq(catalog->find_period(zone, INT64_MAX).offset, 3600);
    cr_expect_str_eq(getenv("TZ"), "Asia/Tokyo");
    catalog->close_zone(zone);
}

struct file {
    uint8_t bytes[256];
    size_t size;
};

static void put(struct file *file, uint64_t value, size_t width)
{
    while (width--)
        file->bytes[file->size++] = (uint8_t)(value >> 8 * width);
}

/* Offsets of 0 and 3600, which swap at each time. Without a rule, it is of the first version. */
static struct file make_file(const int64_t *times, size_t n, const char *rule)
{
    struct file file = {0};

    for (size_t width = 4; width <= (rule ? 8 : 4); width += 4) {
        memcpy(file.bytes + file.size, rule ? "TZif3" : "TZif", 5);
        file.size += 32;
        put(&file, n, 4);
        put(&file, 2, 4);
        put(&file, 1, 4);
        for (size_t i = 0; i < n; i++)
            put(&file, (uint64_t)times[i], width);
        for (size_t i = 0; i < n; i++)
            put(&file, (i + 1) % 2, 1);
        put(&file, 0, 6);
        put(&file, 3600 << 16, 6);
        put(&file, 0, 1);
    }
    if (rule)
        file.size += (size_t)sprintf((char *)file.bytes + file.size, "\n%s\n", rule);
    return file;
}

static int parse(struct file file, struct tam_named_zone **zone)
{
    return tam_tzif_parse((struct tam_bytes){file.bytes, file.size}, zone, &error);
}

Test(zones, rules_are_as_in_libc)
{
    static const char *const rules[] = {
        "AAA-5:45:30",
        "AAA3BBB,J59,J60/12:30",
        "AAA+3BBB1,59/0,300/-1:15",
        "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
        "AAA-1BBB0,M10.5.0,M2.5.6/1",
        "<-02>2<-01>,M3.5.0/-167,M12.1.3/167",
    };
    struct tam_named_zone *zone;

    for (size_t i = 0; i < TAM_COUNT(rules); i++) {
        OK(parse(make_file(NULL, 0, rules[i]), &zone));
        compare_years(zone, rules[i], 1971, 2800);
        expect_ends(zone);

        const tamis_time_zone_period now = catalog->find_period(zone, 15000000);
        const tamis_time_zone_period before = catalog->find_period(zone, 15000000 - 4000 * YEAR);

        cr_expect(before.offset == now.offset && (!i || before.end == now.end - 4000 * YEAR));
        free(zone);
    }
}

static void expect_period(struct file file, int64_t time, tamis_time_zone_period want)
{
    struct tam_named_zone *zone;

    OK(parse(file, &zone));

    const tamis_time_zone_period got = catalog->find_period(zone, time);

    cr_expect(got.start == want.start && got.end == want.end && got.offset == want.offset,
              "at %lld: %d from %lld to %lld", (long long)time, got.offset, (long long)got.start,
              (long long)got.end);
    expect_ends(zone);
    free(zone);
}

Test(zones, unusual_files)
{
    static const int64_t times[] = {-5, 70}, extremes[] = {INT64_MIN, INT64_MAX};
    static const char rule[] = "AAA0BBB,J10/0,J20/1";

    expect_period(make_file(times, 2, NULL), 0, (tamis_time_zone_period){-5, 70, 3600});
    expect_period(make_file(times, 1, ""), 0, (tamis_time_zone_period){-5, INT64_MAX, 3600});
    expect_period(make_file(times, 2, rule), 70, (tamis_time_zone_period){70, 777600, 0});
    expect_period(make_file(extremes, 2, rule), 0,
                  (tamis_time_zone_period){INT64_MIN, INT64_MAX, 3600});
    /* Summer time all year. */
    expect_period(make_file(NULL, 0, "EST5EDT,0/0,J365/25"), 0,
                  (tamis_time_zone_period){INT64_MIN, INT64_MAX, -4 * 3600});
}

static void expect_damage(struct file file, const char *words)
{
    struct tam_named_zone *zone;

    cr_assert_eq(parse(file, &zone), EINVAL, "%s", words);
    cr_expect(strstr(error.message, words), "%s", error.message);
}

Test(zones, damaged_files)
{
    static const char *const rules[] = {
        "AAA",
        "5",
        "<AAA5",
        "AAA25",
        "AAA1:60",
        "AAA99999999999",
        "AAA1BBB",
        "AAA1BBB,J1",
        "AAA1BBB,J0,J9",
        "AAA1BBB,366,9",
        "AAA1BBB,M13.1.0,9",
        "AAA1BBB,M1.6.0,9",
        "AAA1BBB,M1.1.7,9",
        "AAA1BBB,1/168,9",
        "AAA1BBB,1,9,",
    };
    const struct file sound = make_file((const int64_t[]){5}, 1, NULL);
    struct file file = make_file((const int64_t[]){5}, 1, "AAA-1");

    while (file.size--)
        expect_damage(file, "damaged");
    for (size_t i = 0; i < TAM_COUNT(rules); i++)
        expect_damage(make_file(NULL, 0, rules[i]), "rule");
    expect_damage(make_file((const int64_t[]){5, 5}, 2, ""), "out of order");
    file = sound;
    file.bytes[39] = 0;
    expect_damage(file, "no offsets");
    file = sound;
    file.bytes[48] = 2;
    expect_damage(file, "a change has no offset");
    file = sound;
    file.bytes[49] = 0x80;
    expect_damage(file, "out of range");

    struct tam_named_zone *zone;

    file = sound;
    file.bytes[31] = 1;
    file.size += 8;
    cr_expect_eq(parse(file, &zone), ENOTSUP);
}

static void expect_refusal(const char *name, const char *words)
{
    void *zone;

    cr_assert_eq(catalog->open_zone(name, &zone, &error), EINVAL, "%s", name);
    cr_expect(strstr(error.message, name) && strstr(error.message, words), "%s", error.message);
}

static void write_file(const char *path, struct file file)
{
    FILE *out = fopen(path, "wb");

    cr_assert(out && fwrite(file.bytes, 1, file.size, out) == file.size && !fclose(out));
}

Test(zones, names_stay_in_their_folder)
{
    static const char *const files[] = {"Outside", "in/Sound", "in/localtime", "in/Cut", "in/Text",
                                        "in/Pipe", "in"};
    const struct file sound = make_file(NULL, 0, "AAA-7");
    struct file cut = sound;
    char folder[] = "/tmp/tamis-zones-XXXXXX";
    void *zone;

    cr_assert(mkdtemp(folder) && !chdir(folder) && !mkdir("in", 0700) && !mkfifo("in/Pipe", 0600));
    for (size_t i = 0; i < 3; i++)
        write_file(files[i], sound);
    cut.size--;
    write_file("in/Cut", cut);
    write_file("in/Text", (struct file){"# zones", 7});

    expect_refusal("Europe/Atlantis", "unknown time zone");
    expect_refusal("Europe", "unknown time zone");
    setenv("TZDIR", text("%s/in", folder), 1);
    OK(catalog->open_zone("Sound", &zone, &error));
    cr_expect_eq(catalog->find_period(zone, 0).offset, 7 * 3600);
    catalog->close_zone(zone);
    expect_refusal("Cut", "damaged");

    static const char *const unknown[] = {"../Outside", "/Sound", "localtime", "Text",
                                          "Pipe",       "",       "Sound/x",   "Europe/Paris"};

    for (size_t i = 0; i < TAM_COUNT(unknown); i++)
        expect_refusal(unknown[i], "unknown time zone");
    for (size_t i = 0; i < TAM_COUNT(files); i++)
        cr_expect_eq(remove(files[i]), 0);
    expect_refusal("Sound", "install tzdata");
    cr_expect_eq(rmdir(folder), 0);
}
