// What `accept` writes: baselines, layout files, and the waived changes that they took in.
#pragma once

#include "policy/gate_state.h"

// Once a waived break is in the baseline, no comparison shows that its waiver was needed.
#define ACCEPTED_FILE "accepted.ini"

// Each entry of `accepted->waivers` is one change to one subject. `accepted` must be zeroed, and
// needs config_deinit on failure too.
bool record_read_accepted(const struct gate *gate, struct config *accepted, struct error *error);
// Whether the waiver is for that entry's change.
bool record_uses(const struct waiver *entry, const struct waiver *waiver);

void record_targets(struct gate *gate);
