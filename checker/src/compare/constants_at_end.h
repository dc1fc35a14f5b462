// Macros such as X_CODEC_MAX, which only mark the end of a list.
#pragma once

#include "compare/differ.h"

// Whether an integer constant changed only because its list has grown.
bool is_moved_end_marker(struct differ *differ, const struct constant *older,
                         const struct constant *newer);
