// Finds the waivers that have expired, and those that nothing needs any more.
#pragma once

#include "policy/gate_state.h"

// Runs after all comparisons, which mark the waivers that they use.
void audit_waivers(struct gate *gate);
