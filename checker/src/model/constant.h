// A value that programs compile in.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct constant {
    const char *name;
    uint64_t value; // two's complement if `negative`
    bool negative;
};
