// Macros such as X_CODEC_MAX, which only mark the end of a list.
#pragma once

#include "compare/differ.h"

// Whether an integer constant changed only because its list has grown.
bool is_moved_end_marker(struct differ *differ, const struct constant *older,
                         const struct constant *newer);
// As X_ALL does, if it has every flag X_* and nothing else.
bool is_widened_mask(struct differ *differ, const struct constant *older,
                     const struct constant *newer);

// Whether it is an end that programs name: SEEK_END beside SEEK_CUR, or EV_STREAM_END with a start
// of its own, after an enumerator `previous` that is no EV_STREAM_*.
bool is_real_end(struct differ *differ, const char *name, const char *previous);
