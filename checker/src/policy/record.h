// What `accept` writes: baselines, layout files, and the waived changes that they took in.
#pragma once

#include "policy/gate_state.h"

// Once a waived break is in the baseline, no comparison shows that its waiver was needed.
#define ACCEPTED_FILE "accepted.ini"

// Each entry of `accepted->waivers` is one change to one subject. `accepted` must be zeroed, and
// needs config_deinit on failure too.
bool record_read_accepted(const struct gate *gate, struct config *accepted, struct error *error);
// The entry's change, which borrows from it.
struct finding record_change(const struct waiver *entry);

// Writes all of the files, or none if another run has changed a baseline since this one read it.
void record_targets(struct gate *gate);
