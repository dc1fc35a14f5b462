#include "util/progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "util/parallel.h"

static pthread_t thread;
static sem_t finished;
static unsigned depth;
static bool running;

static void *show_progress(void *unused)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    unsigned seconds = 0;
    for (deadline.tv_sec++; sem_timedwait(&finished, &deadline) != 0; deadline.tv_sec++) {
        size_t done, total;
        parallel_progress(&done, &total);
        fprintf(stderr, "\rabigate: reading, %zu of %zu steps, %u s\033[K", done, total, ++seconds);
    }
    if (seconds)
        fputs("\r\033[K", stderr);
    return unused;
}

void progress_begin(void)
{
    if (depth++ == 0)
        running = isatty(STDERR_FILENO) && sem_init(&finished, 0, 0) == 0 &&
                  pthread_create(&thread, NULL, show_progress, NULL) == 0;
}

void progress_end(void)
{
    if (--depth == 0 && running) {
        sem_post(&finished);
        pthread_join(thread, NULL);
        sem_destroy(&finished);
    }
}
