// The headers, preprocessed and scanned.
#pragma once

#include "headers/compiler.h"
#include "headers/tokens.h"

struct header_source {
    struct compiler compiler;
    text_buffer text; // with its macro definitions blanked, so that it compiles as it is
    token_list tokens;
    struct name_table names;
    bool by_clang;
};

// `source` must be zeroed, and needs source_deinit on failure too.
bool source_read(struct header_source *source, const struct header_request *request,
                 struct error *error);
void source_deinit(struct header_source *source);
