/* Fails each allocation of a job in turn, and at times all that follow it too. The job must give
 * its usual answer, or else ENOMEM and no change to its files. The sanitizers find what it leaks.
 * Prints to stderr how many allocations and threads the job takes. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/life/jobs.h"
#include "tests/support/scarcity.h"

enum { LASTING_STRIDE = 5 };

/* Files are replaced, never written into, so their names and inodes tell all. */
static char *list_folder(const char *path)
{
    struct dirent **entries;
    char *text;
    size_t size;
    FILE *to = open_memstream(&text, &size);
    const int n = scandir(path, &entries, NULL, alphasort);

    REQUIRE(to && n >= 0, "cannot list %s", path);
    for (int i = 0; i < n; i++) {
        fprintf(to, "%s=%llu ", entries[i]->d_name, (unsigned long long)entries[i]->d_ino);
        free(entries[i]);
    }
    free((void *)entries);
    fclose(to);
    return text;
}

static size_t count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    size_t count = 0;

    REQUIRE(folder, "cannot list the descriptors");
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static struct usage attempt(const struct order *order, size_t failing, bool lasts,
                            const char *expected)
{
    const struct job *job = order->job;
    char *files = list_folder("out");
    struct desk *desk = new_desk();

    scarcity_begin(failing, lasts);

    const int status = job->run(order, desk);

    clear_desk(desk);
    await_storages();

    const struct usage usage = scarcity_end();

    REQUIRE(!status || (status == ENOMEM && usage.ran_out && strstr(desk->error.message, "memory")),
            "allocation %zu: status %d, %s", failing, status, desk->error.message);
    REQUIRE(!usage.mappings && !bytes_lent, "allocation %zu: a mapping or buffer is left", failing);
    if (status) {
        free(take_answer(desk));
        require_answer(list_folder("out"), files);
    } else if (job->set_up) {
        free(take_answer(desk));
        require_answer(answer_of(job->inspect, order), expected);
        free(answer_of(job->set_up, order));
    } else {
        require_answer(take_answer(desk), expected);
    }
    free(files);
    return usage;
}

int main(int argc, char **argv)
{
    const struct order order = read_order(argc, argv);
    const size_t descriptors = count_descriptors();
    char *expected = do_job(&order);

    if (order.job->set_up)
        free(answer_of(order.job->set_up, &order));

    const struct usage usual = attempt(&order, NO_FAILURE, false, expected);

    for (size_t i = 0; attempt(&order, i, false, expected).ran_out; i++)
        if (i % LASTING_STRIDE == 0)
            attempt(&order, i, true, expected);
    REQUIRE(count_descriptors() == descriptors, "a descriptor is left open");
    fprintf(stderr, "%zu %zu\n", usual.allocations, usual.threads);
    return hand_in(expected);
}
