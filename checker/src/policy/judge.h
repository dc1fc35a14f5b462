// Decides which findings of a `diff` fail, and what to say about them.
#pragma once

#include "policy/config.h"
#include "policy/result.h"

struct judging {
    struct config *config;                 // zeroed if there is none
    const struct compare_options *compare; // as the sections were compared
    enum verdict fail_on;
    bool allow_soname_bump;
};

// Applies the waivers and the soname to every section, and notes what of the config went unused.
void judge_diff(struct result *result, const struct judging *judging);
