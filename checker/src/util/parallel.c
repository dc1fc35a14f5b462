#include "util/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

struct work {
    parallel_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
};

struct worker {
    struct work *work;
    unsigned number;
    pthread_t thread;
    size_t failed_item;
    struct error error;
};

static atomic_size_t items_done, items_total;

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct work *work = worker->work;
    // Items are taken in order, so all below a failing one still run.
    for (size_t item; !work->failed && (item = work->next++) < work->count; items_done++) {
        if (!work->task(work->context, item, worker->number, &worker->error)) {
            worker->failed_item = item;
            work->failed = true;
        }
    }
    return NULL;
}

bool parallel_for(size_t count, unsigned jobs, parallel_task *task, void *context,
                  struct error *error)
{
    struct work work = {.task = task, .context = context, .count = count};
    items_total += count;
    jobs = (unsigned)MAX(MIN(jobs, count), 1);
    AUTO_FREE struct worker *workers = allocate(jobs, sizeof *workers);
    for (unsigned i = 0; i < jobs; i++)
        workers[i] = (struct worker){.work = &work, .number = i, .failed_item = count};

    unsigned started = 1;
    while (started < jobs &&
           pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]) == 0)
        started++;
    run_worker(&workers[0]);

    const struct worker *first = &workers[0];
    for (unsigned i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        if (workers[i].failed_item < first->failed_item)
            first = &workers[i];
    }
    if (work.failed)
        *error = first->error;
    return !work.failed;
}

unsigned available_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return (unsigned)MIN(CPU_COUNT(&cores), MAX_JOBS);
}

void parallel_progress(size_t *done, size_t *total)
{
    *done = items_done;
    *total = items_total;
}
