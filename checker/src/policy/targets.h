// Finds and measures the targets of one run.
#pragma once

#include "policy/gate_state.h"

// Finds the targets, and applies --only. Fails if there are none.
bool gate_find_targets(struct gate *gate, struct error *error);
// Measures the target, and loads its baseline.
bool gate_load_target(struct gate *gate, struct target *target);
// NULL if this run does not check it.
const struct target *gate_target(const struct gate *gate, const char *name);

// A shallow copy of the measurement, with the baseline's parts where it has none.
const struct model *gate_complete_model(struct gate *gate, const struct target *target);
