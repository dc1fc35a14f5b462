// Tells a library's version number, which changes with each release, from constants such as
// X_ERR_VERSION and X_OPT_HTTP_VERSION, which must not.
#pragma once

#include <regex.h>

#include "headers/tokens.h"

struct version_names {
    const struct name_table *names;
    regex_t version_suffix, bare_part, qualifier, selector, joined_selector, numbered_part;
    struct name_map constants_by_prefix; // how many public macros start with those words
    struct arena arena;
};

void version_names_init(struct version_names *versions, const struct name_table *names);
void version_names_deinit(struct version_names *versions);
bool is_version_name(struct version_names *versions, const char *name);
