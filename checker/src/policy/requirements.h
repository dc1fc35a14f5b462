// The entries of the config, and the options, that match nothing.
#pragma once

#include "policy/gate_state.h"

// Those that would check nothing, and so pass for ever, leave the run unchecked.
void require_matches(struct gate *gate);
// The others get a note.
void note_idle_entries(struct gate *gate);
