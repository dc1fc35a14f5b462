// --against: holds a branch to the baselines, budgets and promises of the commit it merges into.
#pragma once

#include "policy/gate_state.h"

// Fills `gate->base`. `config` must be zeroed, and needs config_deinit on failure too.
bool against_open(struct gate *gate, struct config *config, struct error *error);

// The target's baseline in the commit, or NULL.
const struct model *against_baseline(struct gate *gate, const struct target *target,
                                     struct section *section);

// Checks the commit's pads that the branch has dropped or loosened.
struct pad_check;
void against_check_pads(struct gate *gate, const struct pad_check *check, struct section *section);
// Compares the target with its baseline and the promised releases, as the commit has them.
void against_check_target(struct gate *gate, const struct target *target);
// Finds what the branch no longer checks, and lists the waivers that it adds.
void against_check_config(struct gate *gate);
