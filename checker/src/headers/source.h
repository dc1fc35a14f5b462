// The headers, preprocessed and scanned.
#pragma once

#include "headers/compiler.h"
#include "headers/outline.h"

struct public_file {
    const char *path; // resolved
    char *written;    // its text before preprocessing, or NULL if that cannot be read
};

struct header_source {
    struct compiler compiler;
    text_buffer text; // with its macro definitions blanked, so that it compiles as it is
    token_list tokens;
    struct name_table names;
    VEC(struct public_file) public_files;
    struct name_map file_numbers; // by path, as tokens have them
    struct outline outline;       // of C++
    bool by_clang, is_cxx;
};

void source_deinit(struct header_source *source);

// Fills `part` from the source. If the compiler refuses the headers, it is called again with
// another.
typedef bool source_consumer(struct header_source *source, const void *context, struct part *part,
                             struct architecture *architecture, struct error *error);

// Finds the language and the order in which the request's headers compile.
bool source_consume(const struct header_request *request, source_consumer *consume,
                    const void *context, struct part *part, struct architecture *architecture,
                    struct error *error);

// `source` must be zeroed, and needs source_deinit on failure too.
bool source_read(struct header_source *source, const struct header_set *set, struct error *error);
