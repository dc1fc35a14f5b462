// Runs other programs. No shell sees the arguments.
#pragma once

#include "util/error.h"
#include "util/text.h"

struct process_output {
    int status; // the exit status, or 128 + the signal
    text_buffer out, err;
};

// Fails only if the program cannot be started. It runs in the C locale, so that its messages can
// be parsed. `output` must be zeroed or used before.
bool process_run(const string_list *arguments, struct process_output *output, struct error *error);
void process_output_deinit(struct process_output *output);
