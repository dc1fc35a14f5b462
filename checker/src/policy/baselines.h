// Loads the baselines and dumps of one run, each once. Files with the same text give the same
// model.
#pragma once

#include "policy/gate_state.h"

// From the disk if `commit` is NULL. NULL on failure.
const struct model *gate_load_file(struct gate *gate, const struct commit *commit, const char *path,
                                   struct error *error);

const char *promised_path(struct arena *arena, const struct snapshot *snapshot,
                          const struct promise *promise);

// On failure these return NULL, and `section` is left unchecked.
const struct model *gate_load_baseline(struct gate *gate, const struct snapshot *snapshot,
                                       const char *name, struct section *section);
const struct model *gate_load_promised(struct gate *gate, const struct snapshot *snapshot,
                                       const struct promise *promise, struct section *section);

// Whether this run loaded the file, and found that text in it.
bool gate_file_is_as_loaded(const struct gate *gate, const char *path, const char *text);
