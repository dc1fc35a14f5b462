// Makes one allocation of the calling thread fail, in Open MPI's libraries too.
#pragma once

#include <stdbool.h>

// The next allocation is number 1. With 0, none fails.
void fail_allocation(int number);

// Stops counting, and tells whether an allocation has failed.
bool allocation_failed(void);
