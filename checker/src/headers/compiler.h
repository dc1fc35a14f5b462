// The user's compiler: $CC with $CFLAGS, or $CXX with $CXXFLAGS. It may be a cross compiler, since
// nothing that it builds is run.
#pragma once

#include "headers/header_set.h"
#include "util/process.h"

struct compiler {
    struct arena arena;
    const struct header_set *set;
    string_list command;          // without the flags that would change where or how it writes
    const char *folder;           // temporary
    const char *source, *object;  // in that folder
    struct process_output output; // of the last run
};

// `compiler` must be zeroed, and needs compiler_deinit on failure too.
bool compiler_init(struct compiler *compiler, const struct header_set *set, struct error *error);
void compiler_deinit(struct compiler *compiler);

// Both fail only if the compiler cannot be run; `output.status` says whether it was content.
// `flags` ends with NULL.

// Preprocesses the set's headers and then `text`, to `output.out`.
bool compiler_preprocess(struct compiler *compiler, const char *text, const char *const *flags,
                         struct error *error);
// Compiles preprocessed text to `object`, with debug information.
bool compiler_compile(struct compiler *compiler, const char *text, const char *const *flags,
                      struct error *error);

// Whether a line of the compiler's messages reports an error.
bool is_error_message(const char *line, size_t length);
// Sets the error to the last run's first complaint, and is false.
bool compiler_failure(const struct compiler *compiler, struct error *error);
