// A function that can fail returns false and leaves one line in the caller's error.
#pragma once

#include <stdbool.h>

#include "util/memory.h"

enum status { STATUS_PASS = 0, STATUS_FAIL = 1, STATUS_UNCHECKED = 2 };

struct error {
    char message[2048];
};

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);
// Puts "CONTEXT: " before the message.
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

// Both are false, so that `return FAIL(error, ...)` ends a function.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_IN(...) (error_prefix(__VA_ARGS__), false)
