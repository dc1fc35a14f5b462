// Finds the globs of [public] that match nothing, which are most likely slips.
#pragma once

#include "policy/config.h"
#include "policy/result.h"

typedef VEC(const struct model *) model_list;

// Adds a note for each key that has any. A key is judged only if a model has what it is about.
void note_unmatched_globs(const struct config *config, const model_list *models,
                          struct section *section);
