// Which exports the headers make public without a declaration that the headers part could hold.
#pragma once

#include "headers/probe.h"

// Sets `forced_public`, and clears `is_copy` on instances that programs cannot make for themselves.
// The probe must have run, and `headers` be finished.
void mark_public_exports(const struct header_source *source, const struct probe *probe,
                         const struct part *headers, struct part *exports);
