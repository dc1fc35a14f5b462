// Watches the point-to-point calls that Open MPI's collective algorithms make in this process.
#pragma once

#include <stdint.h>

typedef struct {
    int most_sends, most_receives; // the most that were outstanding at one time
    uint64_t pattern;              // a hash of who was sent how much, in any order
} Traffic;

void start_spying(void);
Traffic stop_spying(void);
