/* What surrounds a job: its arguments, its memory and its answer. */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/life/jobs.h"

void give_up(const char *file, int line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

/* Closes the file. */
static char *read_all(int fd)
{
    const off_t size = lseek(fd, 0, SEEK_END);
    char *text = size < 0 ? NULL : calloc((size_t)size + 1, 1);

    REQUIRE(text && pread(fd, text, (size_t)size, 0) == size, "cannot read a file");
    close(fd);
    return text;
}

struct order read_order(int argc, char **argv)
{
    static char *volatile where; /* so that it is no leak */

    REQUIRE(argc == 6 && find_job(argv[1]), "usage: %s JOB PATH WHERE COLUMN THREADS", *argv);
    where = read_all(open(argv[3], O_RDONLY));
    return (struct order){find_job(argv[1]), argv[2], where, argv[4],
                          .threads = (int)strtol(argv[5], NULL, 10)};
}

atomic_size_t bytes_lent;

/* Relaxed, as an order between threads would hide races. */
static void *lend(void *context, size_t size)
{
    void *memory = malloc(size);

    (void)context;
    atomic_fetch_add_explicit(&bytes_lent, memory ? size : 0, memory_order_relaxed);
    return memory;
}

static void take_back(void *context, void *memory, size_t size)
{
    (void)context;
    atomic_fetch_sub_explicit(&bytes_lent, size, memory_order_relaxed);
    free(memory);
}

const tamis_allocator lender = {.size = sizeof lender, .allocate = lend, .deallocate = take_back};

struct desk *new_desk(void)
{
    struct desk *desk = calloc(1, sizeof *desk);

    REQUIRE(desk && (desk->answer = memfd_create("answer", 0)) >= 0, "no room for an answer");
    return desk;
}

void say(struct desk *desk, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    REQUIRE(vdprintf(desk->answer, format, arguments) >= 0, "cannot answer");
    va_end(arguments);
}

void clear_desk(struct desk *desk)
{
    tamis_store_change_free(desk->change);
    tamis_source_free(desk->file);
    tamis_source_free(desk->source);
    tamis_scan_free(desk->reading);
    tamis_scan_free(desk->scan);
    tamis_builder_free(desk->builder);
    tamis_pushdown_free(desk->pushdown);
    tamis_filter_free(desk->filter);
    tamis_set_free(desk->set);
    tamis_threshold_free(desk->threshold);
    tamis_descriptor_free(desk->planned);
    tamis_descriptor_free(desk->parsed);
    tamis_free(desk->text);
    tamis_free(desk->bytes);
    tamis_free(desk->ids);
    tamis_free(desk->matrix);
    if (desk->stream.release)
        desk->stream.release(&desk->stream);
    for (size_t i = 0; i < MOST_OF_A_KIND; i++) {
        tamis_zonemap_free(desk->zonemaps[i]);
        tamis_bloom_free(desk->blooms[i]);
        if (desk->schemas[i].release)
            desk->schemas[i].release(&desk->schemas[i]);
    }
    for (size_t i = 0; i < desk->n_batches; i++)
        if (desk->batches[i].release)
            desk->batches[i].release(&desk->batches[i]);
    *desk = (struct desk){.answer = desk->answer, .error = desk->error};
}

char *take_answer(struct desk *desk)
{
    char *answer = read_all(desk->answer);

    clear_desk(desk);
    free(desk);
    return answer;
}

char *answer_of(step *run, const struct order *order)
{
    struct desk *desk = new_desk();

    REQUIRE(!run(order, desk), "%s", desk->error.message);
    return take_answer(desk);
}

char *do_job(const struct order *order)
{
    const struct job *job = order->job;

    if (!job->set_up)
        return answer_of(job->run, order);
    free(answer_of(job->set_up, order));
    free(answer_of(job->run, order));
    return answer_of(job->inspect, order);
}

void require_answer(char *found, const char *expected)
{
    size_t same = 0;

    while (found[same] && found[same] == expected[same])
        same++;
    REQUIRE(found[same] == expected[same], "from byte %zu the answer is \"%.200s\", not \"%.200s\"",
            same, found + same, expected + same);
    free(found);
}

int hand_in(char *answer)
{
    await_storages();
    const bool failed = fputs(answer, stdout) < 0 || fflush(stdout);

    free(answer);
    REQUIRE(!bytes_lent, "the allocator is owed %zu bytes", (size_t)bytes_lent);
    return failed;
}
