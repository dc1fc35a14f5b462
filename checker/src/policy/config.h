// abigate.ini. docs/config.md describes it.
#pragma once

#include "compare/compare.h"
#include "headers/headers.h"

struct config {
    struct arena arena;
    struct public_patterns patterns;
    struct layout_request tracked; // from [track] and every [pad]
};

// `config` must be zeroed, and needs config_deinit on failure too.
bool config_read(const char *path, struct config *config, struct error *error);
void config_deinit(struct config *config);
