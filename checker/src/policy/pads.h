// Pad budgets: a struct must fit its limit, and its padded form must keep the promised size.
#pragma once

#include "policy/config.h"
#include "policy/result.h"

// The bytes that a record of the part may use, or 0 if no [pad] is about it. Where the part lacks
// the limit's macro, as a library does, the promised size stands in.
uint64_t pad_limit_for(const struct config *config, const struct part *part, type_id record);

struct pad_check {
    const char *target;
    const struct model *model;
    const struct model *earlier;  // to tell which members grew; may be NULL
    const struct model *budgeted; // a model whose limit holds if it is lower; may be NULL
};

// False if the pad could not be measured, which is then among the comparison's unchecked.
bool pad_check(const struct pad_check *check, const struct pad *pad, struct comparison *comparison,
               struct pad_usage *usage);
