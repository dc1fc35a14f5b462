// Spreads numbered items over threads.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

enum { MAX_JOBS = 256 };

// `worker` is below `jobs`, and no two calls with the same one overlap.
typedef bool parallel_task(void *context, size_t item, unsigned worker, struct error *error);

// On failure `error` is that of the lowest item that fails, whatever the number of jobs.
bool parallel_for(size_t count, unsigned jobs, parallel_task *task, void *context,
                  struct error *error);

unsigned available_cores(void);

// Items of every parallel_for so far, for a progress display on another thread.
void parallel_progress(size_t *done, size_t *total);
