// Fetches debug files from the servers in $DEBUGINFOD_URLS, once the user has asked for that.
#pragma once

#include <stdint.h>

#include "util/error.h"

// Before any thread starts.
bool fetching_enable(struct error *error);
bool fetching_is_enabled(void);

// The path of the file in libdebuginfod's cache, or NULL.
const char *fetch_debug_file(const uint8_t *build_id, size_t length, struct arena *arena,
                             struct error *error);
