// The headers, preprocessed and scanned.
#pragma once

#include "headers/compiler.h"
#include "headers/tokens.h"

struct unit {
    struct compiler compiler;
    text_buffer text; // with its macro definitions blanked, so that it compiles as it is
    token_list tokens;
    struct name_table names;
    bool by_clang;
};

// `unit` must be zeroed, and needs unit_deinit on failure too.
bool unit_read(struct unit *unit, const struct header_request *request, struct error *error);
void unit_deinit(struct unit *unit);
