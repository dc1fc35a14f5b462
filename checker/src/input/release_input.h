// A release together with what reading its libraries takes: its own headers and include folders.
#pragma once

#include "input/input.h"
#include "input/release.h"

struct release_input {
    const char *name; // as the user gave it
    struct release release;
    struct input input;                                     // without a path
    string_list headers, include_dirs, defines, debug_dirs; // that `input` borrows
    string_list header_roots;                               // such as usr/include
    struct name_map header_words;
};

// Opens one, or the two sides of a comparison: a path in either then means the same path in both.
// Each has only its `name` set, and needs release_input_deinit on failure too.
bool release_inputs_open(struct release_input *sides, size_t count, const struct input *given,
                         struct error *error);
void release_input_deinit(struct release_input *side);

// Takes all the headers that it ships. As nobody has said which macros they need, an export counts
// as public if they so much as name it. Fails if there are too many.
bool release_input_use_all_headers(struct release_input *side, struct error *error);
void release_input_use_no_headers(struct release_input *side);
